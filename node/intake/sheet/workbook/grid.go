package workbook

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"time"

	"gdprank/node/intake/refusal"
)

// excelColumns is the width of a sheet in Excel.
const excelColumns = 1 << 14

// A position is where a cell is, counted from 0.
type position struct{ row, column int32 }

// A gridCell takes 16 bytes. With a position for its first two fields, it would take 20.
type gridCell struct {
	row           int32
	column, style uint16
	span
}

func (c gridCell) position() position { return position{c.row, int32(c.column)} }

// noStyle is that of a cell that shows only its text or its number. It is past the last that a book can have.
const noStyle = maxStyles

// A Grid is the filled cells of one sheet, which may be put in any order.
type Grid struct {
	*book
	cells    []gridCell
	lastRows map[position]int32 // of the merged ranges, by their first cell
}

func (b *book) newGrid() *Grid { return &Grid{book: b, lastRows: map[position]int32{}} }

// NewGrid returns an empty grid with bounds of its own, for a table whose cells do not come in rows.
func NewGrid() *Grid { return newBook().newGrid() }

// Put fills a cell, whose row and column count from 0. It fails once the grid is past its bounds.
func (g *Grid) Put(row, column int, text string) error {
	g.putText(position{int32(row), int32(column)}, text)
	return g.err
}

func (g *Grid) putText(at position, text string) { g.put(at, g.keep(text), noStyle) }

func (g *Grid) put(at position, text span, style uint16) {
	switch {
	case at.row < 0 || at.column < 0:
		g.fail(errors.New("a cell has no place in its sheet"))
	case at.column >= excelColumns:
		g.fail(refusal.OverLimit("line %d has more than %d columns", at.row+1, excelColumns))
	case text.start < text.end:
		g.cells = append(g.cells, gridCell{at.row, uint16(at.column), style, text})
		g.charge()
	}
}

func (g *Grid) putShared(at position, i int) {
	if i < 0 || i >= len(g.shared) {
		g.fail(errors.New("a cell names a text that is not there"))
		return
	}
	g.put(at, g.shared[i], noStyle)
}

// putNumber puts a number as a day if its format shows one, and otherwise as the shortest digits that give it.
// So 20.292999999999999 is 20.293 again, and a scale applies to it exactly.
func (g *Grid) putNumber(at position, number float64, style int) {
	// A smaller count is a year in a cell that has a date's format by mistake. A larger one is past the year 9999.
	const firstDay, lastDay, daysBefore1904 = 3000, 2_958_465, 1462
	switch format := g.format(style); {
	case format == nil:
		g.putText(at, formatNumber(number))
	case !format.isDate:
		g.put(at, g.keep(formatNumber(number)), uint16(style))
	case firstDay <= number && number <= lastDay:
		if g.from1904 {
			number += daysBefore1904
		}
		g.putText(at, time.Date(1899, 12, 30+int(number), 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	default:
		g.putText(at, formatNumber(number))
	}
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// merge records a merged range. Its value will be repeated in each of its rows, but not in each of its columns:
// that would turn a title into a header, and one figure into several.
func (g *Grid) merge(first position, lastRow int32) {
	if lastRow > first.row {
		g.lastRows[first] = lastRow
		g.charge()
	}
}

// A Row is one row of a grid. Its slices are reused for the next.
type Row struct {
	Line    int // counted from 1
	Cells   []string
	Formats []*NumberFormat // by column; nil where the cell is no number, or shows only the number
}

func (g *Grid) place(r *Row, cell gridCell) {
	for len(r.Cells) <= int(cell.column) {
		r.Cells, r.Formats = append(r.Cells, ""), append(r.Formats, nil)
	}
	r.Cells[cell.column], r.Formats[cell.column] = g.texts.String()[cell.start:cell.end], g.format(int(cell.style))
}

// Scan visits the rows from top to bottom.
func (g *Grid) Scan(visit func(Row) error) error {
	slices.SortFunc(g.cells, func(a, b gridCell) int { return cmp.Compare(a.row, b.row) })
	repeating := map[uint16]gridCell{} // the first cells of the merged ranges that are open, by column
	var row Row
	for rest := g.cells; len(rest) > 0; {
		number := rest[0].row
		row = Row{int(number) + 1, row.Cells[:0], row.Formats[:0]}
		for column, above := range repeating {
			if g.lastRows[above.position()] < number {
				delete(repeating, column)
			} else {
				g.place(&row, above)
			}
		}
		for ; len(rest) > 0 && rest[0].row == number; rest = rest[1:] {
			cell := rest[0]
			if _, isCovered := repeating[cell.column]; isCovered {
				continue // a value that was left behind in a merged range is not shown
			}
			g.place(&row, cell)
			if g.lastRows[cell.position()] > number {
				repeating[cell.column] = cell
			}
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}
