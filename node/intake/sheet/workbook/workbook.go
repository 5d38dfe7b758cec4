// Package workbook belongs to the first stage of the reader. It reads the cells of xlsx and xls files as they are
// shown: with their merged ranges, number formats and dates.
//
// What it holds in memory is bounded, whatever a file declares. An error is a refusal if the file is past a bound,
// and otherwise says how it is damaged.
package workbook

import (
	"gdprank/node/intake/refusal"
)

// A Sheet is one sheet of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
	Read   func() (*Grid, error)
}

// A Row is one row of a grid. Its slices are reused for the next.
type Row struct {
	Line    int // counted from 1
	Cells   []string
	Formats []*NumberFormat // by column; nil where the cell is no number, or shows only the number
}

const maxSheets = 200

func tooManySheets() error {
	return refusal.OverLimit("the workbook has more than %d sheets", maxSheets)
}
