// Package sheet is the first stage of the reader. It turns bytes into sheets of text cells: it unpacks archives and
// forms, decodes text, and reads CSV, workbooks and JSON. It does not know what the cells mean.
//
// [Open] says what a body is. Rows are read only when [Sheet.Each] asks for them. All that is opened from one body
// shares one allowance of bytes, and so belongs to one goroutine.
package sheet

import (
	"slices"
	"strings"

	"gdprank/node/intake/refusal"
)

// Info is what a file's format says about a sheet, apart from its cells.
type Info struct {
	Format    string // such as "csv", "xlsx" or "csv in zip"
	Size      int    // in bytes, if the sheet is text
	Separator byte   // between cells, if the sheet is text
	Keyed     bool   // it comes from JSON: its first row is the keys, and it has no titles or footers

	// Remarks and Footers are complete once the last row has been read.
	Remarks []string // for the receipt, such as "page 1 of 3"
	Footers []string // what the format says beside the rows, such as the date of a release
}

// The formats that only one publisher has.
const (
	WorldBankJSON  = "World Bank JSON"
	DataMapperJSON = "IMF DataMapper JSON"
	EurostatTSV    = "Eurostat TSV"
)

// A Sheet is rows of cells that can be read once.
type Sheet struct {
	Info

	// NotATable, if it is set, is a reason to think that the bytes are no table at all.
	// It is the better refusal if nothing can be made of the rows.
	NotATable error

	allowance *allowance
	scan      func(visit func(Row) error) error
}

// Each calls visit for each row that holds something, until it returns an error.
// The row's slices are reused, so a caller that keeps a row must [Row.Clone] it.
func (s *Sheet) Each(visit func(Row) error) error {
	isFirst := true
	return s.scan(func(row Row) error {
		row.Width = len(row.Cells)
		if err := s.allowance.row(&row, s.Separator != 0); err != nil {
			return err
		}
		for len(row.Cells) > 0 && row.Cell(len(row.Cells)-1) == "" {
			row.Cells = row.Cells[:len(row.Cells)-1]
		}
		switch {
		case len(row.Cells) == 0:
			return nil
		case len(row.Cells) > MaxColumns && isFirst && s.Separator != 0:
			return lostLineEnds(row.Text())
		case len(row.Cells) > MaxColumns:
			return refusal.OverLimit("line %d has more than %d columns", row.Line, MaxColumns)
		}
		isFirst = false
		return visit(row)
	})
}

// A Row is one line of a sheet.
type Row struct {
	Line  int      // counted from 1
	Cells []string // without the empty ones at the end
	Width int      // the number of cells with those

	Unended bool // it is the last of a text, and has no line end

	Formats []*NumberFormat // by column, if the row is from a workbook
}

// Format returns the format of a number that a workbook shows as more or less than it is, and otherwise nil.
func (r *Row) Format(column int) *NumberFormat {
	if column >= len(r.Formats) {
		return nil
	}
	return r.Formats[column]
}

// Cell returns a cell without the space round it, and nothing for a column that the row lacks.
func (r *Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	cell := r.Cells[column]
	if cell == "" || isVisibleASCII(cell[0]) && isVisibleASCII(cell[len(cell)-1]) { // a quick way out for most
		return cell
	}
	return strings.TrimSpace(cell)
}

func isVisibleASCII(b byte) bool { return '!' <= b && b <= '~' }

// Filled returns the cells that hold something.
func (r *Row) Filled() (cells []string) {
	for i := range r.Cells {
		if cell := r.Cell(i); cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Text returns the row as one line of prose.
func (r *Row) Text() string { return strings.Join(r.Filled(), ", ") }

// Clone returns a row that stays valid after the next one is read. Its text is a copy, since a cell is a slice of
// a block of the body and would keep all of that block in memory.
func (r *Row) Clone() Row {
	clone := Row{Line: r.Line, Width: r.Width, Unended: r.Unended, Cells: make([]string, len(r.Cells)), Formats: slices.Clone(r.Formats)}
	text := strings.Join(r.Cells, "")
	if len(r.Cells) == 1 { // Join has made no copy
		text = strings.Clone(text)
	}
	for i, cell := range r.Cells {
		clone.Cells[i], text = text[:len(cell)], text[len(cell):]
	}
	return clone
}

func lostLineEnds(text string) error {
	return refusal.New(refusal.Malformed, "the body is one line (%s), so it is neither JSON nor a table: "+
		"curl -d drops a file's line ends, so send it with --data-binary", refusal.Quote(refusal.Clip(text, 60)))
}
