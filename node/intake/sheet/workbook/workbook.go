// Package workbook belongs to the first stage of the reader. It reads the cells of xlsx and xls files as they are
// shown: with their merged ranges, number formats and dates.
//
// What it holds in memory is bounded, whatever a file declares. An error is a refusal if the file is past a bound
// or of a kind that is not read, and otherwise says how it is damaged.
package workbook

import (
	"cmp"
	"strings"

	"gdprank/node/intake/refusal"
)

// The bounds of what one workbook holds in memory. It cannot be streamed: its merged cells are listed last.
const (
	maxSheets = 200
	maxItems  = 1_500_000 // filled cells, shared strings and merged ranges
	maxStyles = 1<<16 - 1 // Excel allows a few less
	maxText   = 24 << 20
)

// A Sheet is one sheet of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
	Read   func() (*Grid, error)
}

// A book is what the sheets of one workbook share, in either format. Reading stops at its first error, so the steps
// of that need not check each other.
type book struct {
	sheets   []Sheet
	texts    strings.Builder // of all cells, which so hold no pointers for the collector to follow
	shared   []span          // the texts that cells name by their number
	from1904 bool            // its dates are counted from that year

	styles  []int                 // the number of each style's format
	codes   map[int]string        // of the workbook's own formats, by number
	formats map[int]*NumberFormat // those that have been parsed

	items int
	err   error
}

func newBook() *book { return &book{codes: map[int]string{}, formats: map[int]*NumberFormat{}} }

// fail ends the reading, unless the error is nil.
func (b *book) fail(err error) { b.err = cmp.Or(b.err, err) }

// charge accounts for one more item in memory.
func (b *book) charge() {
	if b.items++; b.items > maxItems || b.texts.Len() > maxText {
		b.fail(refusal.OverLimit("the file has more than %d filled cells, shared texts and merged ranges, or over %d MiB of text in them", maxItems, maxText>>20))
	}
}

func (b *book) addSheet(s Sheet) {
	if b.sheets = append(b.sheets, s); len(b.sheets) > maxSheets {
		b.fail(refusal.OverLimit("the workbook has more than %d sheets", maxSheets))
	}
}

// A span is one of a book's texts.
type span struct{ start, end uint32 }

func (b *book) keep(text string) span {
	start := b.texts.Len()
	b.texts.WriteString(text)
	return span{uint32(start), uint32(b.texts.Len())}
}

func (b *book) share(text string) {
	b.shared = append(b.shared, b.keep(text))
	b.charge()
}

func (b *book) addStyle(format int) {
	if b.styles = append(b.styles, format); len(b.styles) > maxStyles {
		b.fail(refusal.OverLimit("the workbook has more than %d styles", maxStyles))
	}
}

// format returns the number format of a style, or nil if that shows nothing but the number.
func (b *book) format(style int) *NumberFormat {
	if style < 0 || style >= len(b.styles) {
		return nil
	}
	number := b.styles[style]
	if _, ok := b.formats[number]; !ok {
		b.formats[number] = parseFormat(cmp.Or(b.codes[number], builtInFormats[number]))
	}
	return b.formats[number]
}
