package sheet

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"gdprank/node/intake/refusal"
)

const blockSize = 32 << 10

var csvFormats = map[byte]string{',': "csv", ';': "csv with semicolons", '\t': "tsv", '|': "csv with bars"}

// separatorOf picks the separator that most often sets a key in a cell of its own.
// Counting marks would not do: decimal commas can outnumber semicolons.
func separatorOf(peek []byte, isKey func(cell string) bool) byte {
	const rowsTried = 40
	candidates := slices.DeleteFunc([]byte("\t;|,"), func(b byte) bool { return bytes.IndexByte(peek, b) < 0 })
	if len(candidates) == 1 {
		return candidates[0]
	}
	best, most := byte(','), 0
	for _, separator := range candidates {
		s := splitter{from: bytes.NewReader(peek), separator: separator}
		rows, keyed := 0, 0
		_ = s.scan(func(row Row) error { // the rows before a fault still count
			if len(row.Cells) > 1 && slices.ContainsFunc(row.Cells, isKey) {
				keyed++
			}
			if rows++; rows == rowsTried {
				return io.EOF
			}
			return nil
		})
		if keyed > most {
			best, most = separator, keyed
		}
	}
	return best
}

// A splitter cuts text into rows of cells, which are slices of the text.
//
// It stands in for encoding/csv, which knows no lone \r, changes \r\n inside a cell, and allocates for every row.
// Nor can that package both take the bare quotes of the IMF's notes and refuse an open quote that swallows rows.
type splitter struct {
	from      io.Reader // nil once it is used up
	separator byte
	block     bytes.Buffer // for reading
	text      string       // read and not yet split
	lineEnds  int          // the number before text
	unended   bool         // the last line has no end

	line  int // on which the current row starts
	cells []string
}

func (s *splitter) scan(visit func(Row) error) error {
	for {
		s.line = s.lineEnds + 1
		done, err := s.split()
		switch {
		case err != nil:
		case done:
			err = visit(Row{Line: s.line, Cells: s.cells, Unended: s.unended && s.text == ""})
		case s.from == nil && s.text == "":
			return nil
		case s.from == nil:
			err = s.openQuote()
		case len(s.text) > maxRowBytes:
			err = refusal.New(refusal.Malformed, "line %d: the row is over 1 MiB long: look for a quote that is not closed", s.line)
		default:
			err = s.readMore()
		}
		if err != nil {
			return err
		}
	}
}

func (s *splitter) openQuote() error {
	return refusal.New(refusal.Malformed,
		"line %d: a quote opens and is not closed: close it, or if the file was cut short, download it again", s.line)
}

// readMore adds a block to the text. After the last one it adds a line end, so that every row has one.
func (s *splitter) readMore() error {
	s.block.Reset()
	s.block.WriteString(s.text)
	_, err := io.CopyN(&s.block, s.from, int64(max(blockSize, len(s.text)/2))) // a long row is split again after each block, so its blocks grow
	if s.text = s.block.String(); !errors.Is(err, io.EOF) {
		return err
	}
	s.from, s.unended = nil, strings.TrimRight(s.text, "\r\n") == s.text
	s.text += "\n"
	return nil
}

// split takes a row off the text, if a whole one is there.
func (s *splitter) split() (done bool, err error) {
	text, separator := s.text, s.separator
	lineEnds := 1
	s.cells = s.cells[:0]
	for {
		cell, quotedEnd := "", 0
		if inner := trimSpaces(text); inner != "" && inner[0] == '"' {
			quoted, rest, closed := cutQuoted(inner[1:])
			if !closed {
				return false, nil
			}
			// A stray quote inside one line is text. One that runs over lines has swallowed rows.
			breaks := countLineEnds(quoted)
			if breaks > 0 && !endsCell(rest[0], separator) {
				return false, s.openQuote()
			}
			lineEnds += breaks
			cell, quotedEnd = quoted, len(text)-len(rest)
		}
		end := quotedEnd + cellLength(text[quotedEnd:], separator)
		// A \r at the end of the text may be the first half of \r\n.
		if end == len(text) || text[end] == '\r' && end+1 == len(text) {
			return false, nil
		}
		if end > quotedEnd { // the cell goes on after its quotes, if it has any, so they are just part of it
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
		s.text = text[end+1:]
		s.lineEnds += lineEnds
		return true, nil
	}
}

func endsCell(b, separator byte) bool { return b == separator || b == '\n' || b == '\r' }

// cellLength returns how many bytes come before the first that ends a cell.
func cellLength(text string, separator byte) int {
	for i := range len(text) {
		if b := text[i]; b == separator || b <= '\r' && endsCell(b, separator) { // most bytes need just two tests
			return i
		}
	}
	return len(text)
}

// trimSpaces is strings.TrimLeft at a fraction of its cost, since it runs for every cell.
func trimSpaces(text string) string {
	for text != "" && text[0] == ' ' {
		text = text[1:]
	}
	return text
}

// cutQuoted cuts a text at its closing quote. The quote counts as closed only if something other than spaces
// follows, since the next block might begin with a second quote.
func cutQuoted(text string) (cell, rest string, closed bool) {
	end, hasDoubled := 0, false
	for {
		i := strings.IndexByte(text[end:], '"')
		if i < 0 {
			return "", "", false
		}
		end += i
		if !strings.HasPrefix(text[end+1:], `"`) {
			break
		}
		end += len(`""`)
		hasDoubled = true
	}
	cell, rest = text[:end], trimSpaces(text[end+1:])
	if hasDoubled {
		cell = strings.ReplaceAll(cell, `""`, `"`)
	}
	return cell, rest, rest != ""
}

func countLineEnds(text string) int {
	if returns := strings.Count(text, "\r"); returns > 0 {
		return returns + strings.Count(text, "\n") - strings.Count(text, "\r\n")
	}
	return strings.Count(text, "\n")
}
