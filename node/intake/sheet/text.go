package sheet

import (
	"bufio"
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

// openText opens JSON or a table. A byte-order mark outweighs the charset.
func (o *opener) openText(f file, charset string) (Content, error) {
	// Without a charset there is no decoder: all that follows reads bytes that are not UTF-8 as U+FFFD.
	declared, err := htmlindex.Get(charset)
	if charset == "" {
		declared = encoding.Nop
	} else if err != nil {
		return nil, refusal.New(refusal.Unsupported, "the charset %s is not known: send UTF-8", refusal.Quote(charset))
	}
	text := bufio.NewReaderSize(transform.NewReader(f.stream, unicode.BOMOverride(declared.NewDecoder())), peekSize)
	peek, err := text.Peek(peekSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	start := bytes.TrimSpace(peek)
	switch {
	case len(start) == 0:
		return nil, refusal.New(refusal.Malformed, "the body is empty: send a file, or JSON")
	case IsJSON(start):
		data, err := o.hold(file{stream: text, size: f.size})
		if err != nil {
			return nil, err
		}
		return JSON{data, f.within}, nil
	case start[0] == '<':
		return nil, refusal.NotRead("HTML or XML")
	case !bytes.ContainsAny(peek, "\r\n\x00"):
		return nil, lostLineEnds(string(start))
	}
	rows := &splitter{from: text, separator: separatorOf(peek, o.isKey)}
	s := &Sheet{Info: Info{Format: csvFormats[rows.separator], Size: int(f.size)}, NotATable: whatElse(start), allowance: o.allowance, scan: rows.scan}
	if eurostatHeader.Match(start) {
		s.Format, rows.separator = EurostatTSV, '\t'
		s.scan = func(visit func(Row) error) error {
			return rows.scan(func(row Row) error { return visit(splitEurostat(row)) })
		}
	}
	s.Format, s.Separator = s.Format+f.within, rows.separator
	return s, nil
}

// whatElse returns what the start of a text may be, if not a table.
func whatElse(start []byte) error {
	_, afterFirstLine, _ := bytes.Cut(start, []byte("\n"))
	switch {
	case bytes.IndexByte(start, 0) >= 0:
		return refusal.NotRead("binary data of an unknown kind")
	case IsJSON(afterFirstLine):
		return refusal.New(refusal.Malformed, "the body has a line before its JSON, such as a comment or a code fence: remove it")
	}
	return nil
}
