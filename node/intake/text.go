package intake

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// peekSize is how much of a text decides what kind it is.
const peekSize = 32 << 10

// readText reads JSON or a table from text in the given charset, or in the one that a byte-order mark names.
func (q *request) readText(data []byte, charset string) (Result, *Refusal) {
	// Bytes that are not UTF-8 need no decoder: all that follows reads them as U+FFFD.
	declared, err := encoding.Nop, error(nil)
	if charset != "" {
		declared, err = htmlindex.Get(charset)
	}
	if err != nil {
		return Result{}, refuse(Unsupported, "the charset %s is not known: send UTF-8", quote(charset))
	}
	text := io.Reader(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(declared.NewDecoder())))
	peek := make([]byte, min(peekSize, 3*len(data)))
	n, _ := io.ReadFull(text, peek) // a short text is no error, and decoding has none
	peek = peek[:n]
	text = io.MultiReader(bytes.NewReader(peek), text)

	start := bytes.TrimSpace(peek)
	switch {
	case len(start) == 0:
		return Result{}, refuse(Malformed, `the body is empty: send a file, or JSON such as {"country": "DEU", "gdp": 4.5e12}`)
	case isJSON(start):
		return q.readDecodedJSON(text)
	case start[0] == '<':
		return Result{}, unsupported("HTML or XML")
	case !bytes.ContainsAny(peek, "\r\n\x00"):
		return Result{}, lostLineEnds(start)
	}
	result, refusal := q.readCSV(text, separatorOf(peek), len(data))
	switch {
	case refusal == nil || refusal.found != foundNothing:
	case bytes.IndexByte(peek, 0) >= 0:
		refusal = unsupported("binary data of an unknown kind")
	case isJSON(start[bytes.IndexByte(start, '\n')+1:]):
		refusal = refuse(Malformed, "the body has a line before its JSON, such as a comment or a code fence: remove it")
	}
	return result, refusal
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
