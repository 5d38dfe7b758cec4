package intake

import (
	"bytes"
	"cmp"
	"io"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// peekSize is how much of a text decides what kind it is.
const peekSize = 32 << 10

// readText reads JSON or a table from text in the given charset, or in the one that a byte-order mark names.
func (q *request) readText(data []byte, charset string) (Result, *Refusal) {
	encoding, err := htmlindex.Get(cmp.Or(charset, "utf-8"))
	if err != nil {
		return Result{}, refuse(Unsupported, "the charset %s is not known: send UTF-8", quote(charset))
	}
	text := io.Reader(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(encoding.NewDecoder())))
	peek := make([]byte, min(peekSize, 3*len(data)))
	n, _ := io.ReadFull(text, peek) // a short text is no error, and decoding has none
	peek = peek[:n]
	text = io.MultiReader(bytes.NewReader(peek), text)

	start := bytes.TrimSpace(peek)
	lineEnd := bytes.IndexAny(start, "\r\n")
	switch {
	case len(start) == 0:
		return Result{}, refuse(Malformed, `the body is empty: send a file, or JSON such as {"country": "DEU", "gdp": 4.5e12}`)
	case isJSON(start):
		return q.readDecodedJSON(text)
	case start[0] == '<':
		return Result{}, unsupported("HTML or XML")
	case !bytes.ContainsAny(peek, "\r\n\x00"):
		return Result{}, lostLineEnds(start)
	case lineEnd >= 0 && start[lineEnd] == '\r' && !bytes.HasPrefix(bytes.TrimLeft(start[lineEnd:], "\r"), []byte("\n")):
		// encoding/csv does not know the old Mac line end.
		text = transform.NewReader(text, runes.Map(returnToNewline))
		peek = bytes.Map(returnToNewline, peek)
	}
	result, refusal := q.readCSV(text, separatorOf(peek), len(data))
	if refusal != nil && refusal.found == foundNothing && bytes.IndexByte(peek, 0) >= 0 {
		refusal = unsupported("binary data of an unknown kind")
	}
	return result, refusal
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

func lostLineEnds(text []byte) *Refusal {
	return refuse(Malformed, "the body is one line (%s), so it is neither JSON nor a table: "+
		"curl -d drops a file's line ends, so send it with --data-binary", quote(clip(string(text), 60)))
}

func (q *request) readDecodedJSON(text io.Reader) (Result, *Refusal) {
	data, err := io.ReadAll(io.LimitReader(text, q.room+1))
	if err != nil {
		return Result{}, damaged("text", err)
	}
	if refusal := q.spend(int64(len(data))); refusal != nil {
		return Result{}, refusal
	}
	return q.readJSON(data)
}
