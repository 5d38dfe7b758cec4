package sheet

import (
	"regexp"
	"strings"
)

// Eurostat's TSV joins the keys of a row in its first cell, and puts flags after a figure:
//
//	freq,indic_de,geo\TIME_PERIOD	2022	2023
//	A,JAN,AT	9000000	9100000 p
var eurostatHeader = regexp.MustCompile(`^[\w,]+\\(?:TIME_PERIOD|time) ?\t`)

// splitEurostat gives each key a column, and drops the flags but for that of a forecast, which it leaves to be refused.
func splitEurostat(row Row) Row {
	keys, _, _ := strings.Cut(row.Cells[0], `\`)
	cells := strings.Split(keys, ",")
	for _, cell := range row.Cells[1:] {
		if figure, flags, _ := strings.Cut(strings.TrimSpace(cell), " "); !strings.Contains(flags, "f") {
			cell = figure
		}
		cells = append(cells, cell)
	}
	row.Cells = cells
	return row
}
