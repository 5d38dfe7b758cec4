package intake

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"gdprank/node/gdp"
)

// maxRowBytes bounds what encoding/csv holds at once, which is some forty times a row of bare separators.
const maxRowBytes = 1 << 20

var csvFormats = map[rune]string{',': "csv", ';': "csv with semicolons", '\t': "tsv", '|': "csv with bars"}

func newCSVReader(text io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t'
	r.LazyQuotes = true // the IMF's notes hold bare quotes
	return r
}

// separatorOf picks the separator that most often sets a country, or the header of one, in a cell of its own.
// Counting marks would not do: decimal commas can outnumber semicolons.
func separatorOf(peek []byte) rune {
	candidates := slices.DeleteFunc([]rune{'\t', ';', '|', ','}, func(r rune) bool { return !bytes.ContainsRune(peek, r) })
	if len(candidates) == 1 {
		return candidates[0]
	}
	best, most := ',', 0
	for _, separator := range candidates {
		r, score := newCSVReader(bytes.NewReader(peek), separator), 0
		for range 40 {
			if cells, _ := r.Read(); len(cells) > 1 && slices.ContainsFunc(cells, isAboutCountry) {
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
	return cell != "" && !isDigit(cell[0]) && (findPlace(cell).Kind != gdp.IsUnknown || roleOf(cell) == countryRole)
}

// readCSV streams the rows of a text of the given size into a table.
func (q *request) readCSV(text io.Reader, separator rune, size int) (Result, *Refusal) {
	t := newTable(q, sheet{format: csvFormats[separator], size: size, separator: separator})
	var (
		seen    bytes.Buffer // read by encoding/csv, and not yet part of a row
		offset  int64
		limited = &io.LimitedReader{R: io.TeeReader(text, &seen)}
		r       = newCSVReader(limited, separator)
	)
	for {
		limited.N = maxRowBytes
		cells, err := r.Read()
		switch {
		case limited.N == 0:
			return Result{}, refuse(TooLarge, "a row is over %d MiB long: look for a quote that is never closed", maxRowBytes>>20)
		case err == io.EOF:
			return t.finish()
		case err != nil:
			return Result{}, damaged("table", err)
		}
		line, _ := r.FieldPos(0)
		raw := bytes.TrimLeft(seen.Next(int(r.InputOffset()-offset)), "\r\n")
		offset = r.InputOffset()
		// Lazy quotes would let an open quote swallow the rows below it, or pass a last cell that was cut short.
		if bytes.IndexByte(raw, '\n') != len(raw)-1 || seen.Len() == 0 {
			if !quotesClose(raw, separator) {
				return Result{}, refuse(Malformed, "line %d: a quote opens and is not properly closed: "+
					"close it, or if the file was cut short, download it again", line).having(t.found())
			}
			restoreReturns(cells, raw)
		}
		if refusal := t.add(line, cells); refusal != nil {
			return Result{}, refusal
		}
	}
}

func quotesClose(raw []byte, separator rune) bool {
	if bytes.IndexByte(raw, '"') < 0 {
		return true
	}
	strict := newCSVReader(bytes.NewReader(raw), separator)
	strict.LazyQuotes = false
	_, err := strict.Read()
	oneLine := !bytes.ContainsRune(bytes.TrimSpace(raw), '\n')
	return err == nil || oneLine && (errors.Is(err, csv.ErrBareQuote) || bytes.Count(raw, []byte{'"'})%2 == 0)
}

// restoreReturns puts back the \r that encoding/csv drops before a \n inside quotes, so that a source loads back exactly.
func restoreReturns(cells []string, raw []byte) {
	for i, cell := range cells {
		lines := strings.Split(cell, "\n")
		for j := range lines[1:] {
			var line []byte
			if line, raw, _ = bytes.Cut(raw, []byte("\n")); bytes.HasSuffix(line, []byte("\r")) {
				lines[j] += "\r"
			}
		}
		cells[i] = strings.Join(lines, "\n")
	}
}
