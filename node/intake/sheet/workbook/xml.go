package workbook

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"

	"golang.org/x/net/html/charset"

	"gdprank/node/intake/refusal"
)

const (
	maxXML         = 100 << 20 // bytes that are read of one workbook
	maxSettingsXML = 16 << 20  // of one part that holds no cells
	maxXMLElement  = 1 << 20   // of one cell, tag, comment or text
	maxXMLDepth    = 64
)

// An xmlReader streams one part of a workbook. Whatever the part holds, it keeps no more than one cell in memory.
type xmlReader struct {
	*xlsx
	from    io.Reader
	decoder *xml.Decoder
	depth   int
	read    int    // bytes since the element that elements yielded last
	chars   []byte // of text in them
}

// An element is one whose start tag has just been read.
type element struct {
	*xmlReader
	name       string
	attributes []xml.Attr
}

// elements yields the elements of a part, if there is one and it is within a limit, less those that the caller has read.
func (x *xlsx) elements(name string, limit uint64) iter.Seq[element] {
	return func(yield func(element) bool) {
		switch part := x.parts[name]; {
		case part == nil:
		case part.UncompressedSize64 > x.left:
			x.fail(refusal.OverLimit("the workbook has over %d MiB of XML", maxXML>>20))
		case part.UncompressedSize64 > limit:
			x.fail(refusal.OverLimit("the workbook's part %s is over %d MiB", refusal.Quote(part.Name), limit>>20))
		default:
			x.left -= part.UncompressedSize64
			packed, err := part.Open() // it holds only memory, so it needs no closing
			x.fail(err)
			r := &xmlReader{xlsx: x, from: packed}
			r.decoder = xml.NewDecoder(r)
			r.decoder.CharsetReader = charset.NewReaderLabel
			for e := range r.inside {
				if r.read, r.chars = 0, r.chars[:0]; !yield(e) {
					return
				}
			}
		}
	}
}

// Read feeds the decoder. It stops that in an element that is too long, and when the context ends.
func (r *xmlReader) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	if r.read += n; r.read > maxXMLElement {
		return 0, refusal.OverLimit("a cell of the workbook, or a tag or text in it, is over %d MiB", maxXMLElement>>20)
	}
	return n, cmp.Or(r.ctx.Err(), err)
}

// inside yields the elements at any depth within the current one, and so reads to its end.
func (r *xmlReader) inside(yield func(element) bool) {
	for outer := r.depth; r.err == nil && r.depth >= outer; {
		token, err := r.decoder.RawToken()
		if errors.Is(err, io.EOF) {
			if r.depth == 0 {
				return
			}
			err = io.ErrUnexpectedEOF
		}
		r.fail(err)
		switch token := token.(type) {
		case xml.StartElement:
			if r.depth++; r.depth > maxXMLDepth {
				r.fail(refusal.OverLimit("the workbook's XML is nested more than %d deep", maxXMLDepth))
			}
			if !yield(element{r, token.Name.Local, token.Attr}) {
				return
			}
		case xml.CharData:
			r.chars = append(r.chars, token...)
		case xml.EndElement:
			if r.depth--; r.depth < 0 {
				r.fail(errors.New("a tag closes that was not open"))
			}
		}
	}
}

// text reads the current element to its end, and returns the text in it.
func (r *xmlReader) text() string {
	r.chars = r.chars[:0]
	for range r.inside {
	}
	return string(r.chars)
}

// attribute returns the value of an attribute in any namespace, or nothing.
func (e element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// number returns an attribute that is the number of a style or a format. Without one, that is the default, 0.
func (e element) number(name string) (n int) {
	if text := e.attribute(name); text != "" {
		n, _ = strconv.Atoi(text)
	}
	return n
}
