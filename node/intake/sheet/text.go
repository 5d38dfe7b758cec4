package sheet

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gdprank/node/intake/refusal"
)

// peekSize is how much of a text decides what kind it is.
const peekSize = 32 << 10

// decode returns a file's text in UTF-8. A byte-order mark outweighs the charset.
func decode(f file, charset string) (io.Reader, error) {
	// Without a charset there is no decoder: all that follows reads bytes that are not UTF-8 as U+FFFD.
	declared := encoding.Nop
	if charset != "" {
		var err error
		if declared, err = htmlindex.Get(charset); err != nil {
			return nil, refusal.New(refusal.Unsupported, "the charset %s is not known: send UTF-8", refusal.Quote(charset))
		}
	}
	return transform.NewReader(f.reader(), unicode.BOMOverride(declared.NewDecoder())), nil
}

// openText opens JSON or a table.
func (o *opener) openText(f file, charset string) (Content, error) {
	text, err := decode(f, charset)
	if err != nil {
		return Content{}, err
	}
	peek := make([]byte, min(peekSize, 3*f.size)) // decoding makes at most three bytes of one
	n, err := io.ReadFull(text, peek)
	if err != nil && !isEnd(err) {
		return Content{}, err
	}
	peek = peek[:n]
	text = io.MultiReader(bytes.NewReader(peek), text)

	start := bytes.TrimSpace(peek)
	switch {
	case len(start) == 0:
		return Content{}, refusal.New(refusal.Malformed, "the body is empty: send a file, or JSON")
	case IsJSON(start):
		data, err := o.hold(file{stream: text, size: f.size})
		return Content{JSON: data, Within: f.within}, err
	case start[0] == '<':
		return Content{}, unsupported("HTML or XML")
	case !bytes.ContainsAny(peek, "\r\n\x00"):
		return Content{}, lostLineEnds(string(start))
	}
	if eurostatHeader.Match(start) {
		return Content{Sheet: o.eurostatSheet(text, f)}, nil
	}
	separator := separatorOf(peek, o.config.IsKey)
	return Content{Sheet: &Sheet{
		Info:      Info{Format: csvFormats[separator] + f.within, Size: int(f.size), Separator: separator},
		NotATable: whatElse(start),
		allowance: o.allowance,
		scan:      (&splitter{from: text, separator: separator}).scan,
	}}, nil
}

// isEnd reports whether io.ReadFull stopped only because the text did.
func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// whatElse returns what the start of a text may be, if not a table.
func whatElse(start []byte) error {
	_, afterFirstLine, _ := bytes.Cut(start, []byte("\n"))
	switch {
	case bytes.IndexByte(start, 0) >= 0:
		return unsupported("binary data of an unknown kind")
	case IsJSON(afterFirstLine):
		return refusal.New(refusal.Malformed, "the body has a line before its JSON, such as a comment or a code fence: remove it")
	}
	return nil
}
