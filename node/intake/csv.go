package intake

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
)

const (
	blockSize   = 32 << 10
	maxRowBytes = 1 << 20
)

var csvFormats = map[byte]string{',': "csv", ';': "csv with semicolons", '\t': "tsv", '|': "csv with bars"}

// separatorOf picks the separator that most often sets a country, or the header of one, in a cell of its own.
// Counting marks would not do: decimal commas can outnumber semicolons.
func separatorOf(peek []byte) byte {
	candidates := slices.DeleteFunc([]byte("\t;|,"), func(b byte) bool { return bytes.IndexByte(peek, b) < 0 })
	if len(candidates) == 1 {
		return candidates[0]
	}
	best, most := byte(','), 0
	for _, separator := range candidates {
		s, score := splitter{from: bytes.NewReader(peek), separator: separator}, 0
		for n := 0; n < 40 && s.next() == nil; n++ {
			if len(s.cells) > 1 && slices.ContainsFunc(s.cells, isAboutCountry) {
				score++
			}
		}
		if score > most {
			best, most = separator, score
		}
	}
	return best
}

func isAboutCountry(cell string) bool {
	return cell != "" && !isDigit(cell[0]) && (isPlace(cell) || roleOf(cell) == countryRole)
}

// readCSV streams the rows of a text of the given size into a table.
func (q *request) readCSV(text io.Reader, separator byte, size int) (Result, *Refusal) {
	t := newTable(q, sheet{format: csvFormats[separator], size: size, separator: separator})
	s := splitter{from: text, separator: separator}
	for {
		switch err := s.next(); {
		case err == nil:
			if refusal := t.add(s.line, s.cells); refusal != nil {
				return Result{}, refusal
			}
		case errors.Is(err, io.EOF):
			return t.finish()
		default:
			return Result{}, refuse(Malformed, "line %d: %v", s.line, err).having(t.found())
		}
	}
}

var (
	errOpenQuote = errors.New("a quote opens and is not closed: close it, or if the file was cut short, download it again")
	errLongRow   = errors.New("the row is over 1 MiB long: look for a quote that is not closed")
)

// A splitter cuts text into rows of cells, which are slices of the text.
//
// It stands in for encoding/csv, which knows no lone \r, changes \r\n inside a cell, and allocates for every row.
// Nor can that package both take the bare quotes of the IMF's notes and refuse an open quote that swallows rows.
type splitter struct {
	from      io.Reader // nil once it is used up
	separator byte
	block     []byte
	text      string // read and not yet split
	lineEnds  int    // before text

	line  int // on which the row starts
	cells []string
}

// next reads a row, or returns io.EOF.
func (s *splitter) next() error {
	for s.line = s.lineEnds + 1; ; {
		done, err := s.split()
		switch {
		case done || err != nil:
			return err
		case s.from == nil && s.text == "":
			return io.EOF
		case s.from == nil:
			return errOpenQuote
		case len(s.text) > maxRowBytes:
			return errLongRow
		}
		s.block = slices.Grow(append(s.block[:0], s.text...), blockSize)
		n, err := io.ReadFull(s.from, s.block[len(s.block):cap(s.block)])
		if s.block = s.block[:len(s.block)+n]; err != nil { // decoding has no error but the end
			s.from, s.block = nil, append(s.block, '\n')
		}
		s.text = string(s.block)
	}
}

// split takes a row off the text, if a whole one is there.
func (s *splitter) split() (done bool, err error) {
	text, separator, lineEnds := s.text, s.separator, 1
	s.cells = s.cells[:0]
	for {
		cell, end := "", 0
		if inner := trimSpaces(text); inner != "" && inner[0] == '"' {
			var rest string
			if cell, rest, done = cutQuoted(inner[1:]); !done {
				return false, nil
			}
			breaks := countLineEnds(cell)
			if lineEnds, end = lineEnds+breaks, len(text)-len(rest); breaks > 0 && !endsCell(rest[0], separator) {
				return false, errOpenQuote
			}
		}
		closed := end
		for end < len(text) && !endsCell(text[end], separator) {
			end++
		}
		if end == len(text) || text[end] == '\r' && end+1 == len(text) {
			return false, nil
		}
		if closed == 0 || end > closed { // its quotes, if any, are just part of it
			cell = text[:end]
		}
		s.cells = append(s.cells, cell)
		if text[end] == separator {
			text = text[end+1:]
			continue
		}
		if text[end] == '\r' && text[end+1] == '\n' {
			end++
		}
		s.text, s.lineEnds = text[end+1:], s.lineEnds+lineEnds
		return true, nil
	}
}

func endsCell(b, separator byte) bool { return b == separator || b == '\n' || b == '\r' }

func trimSpaces(text string) string {
	for text != "" && text[0] == ' ' {
		text = text[1:]
	}
	return text
}

// cutQuoted cuts a text at its closing quote. It is done only if something other than spaces follows.
func cutQuoted(text string) (cell, rest string, done bool) {
	for end := 0; ; end += 2 {
		i := strings.IndexByte(text[end:], '"')
		if i < 0 {
			return "", "", false
		}
		escaped := end > 0
		if end += i; strings.HasPrefix(text[end+1:], `"`) {
			continue
		}
		if cell, rest = text[:end], trimSpaces(text[end+1:]); escaped {
			cell = strings.ReplaceAll(cell, `""`, `"`)
		}
		return cell, rest, rest != ""
	}
}

func countLineEnds(text string) int {
	if returns := strings.Count(text, "\r"); returns > 0 {
		return returns + strings.Count(text, "\n") - strings.Count(text, "\r\n")
	}
	return strings.Count(text, "\n")
}
