package intake

import (
	"cmp"
	"slices"
	"strings"

	"gdprank/node/intake/sheet"
)

// A transposition describes a table with a column for each country and a row for each year. Each of its rows is
// unfolded into a row for each country, and the plan is about those:
//
//	year,France,Italy        year,country,value
//	2023,3030,2255      →    2023,France,3030
//	                         2023,Italy,2255
type transposition struct {
	header sheet.Row
	shared int // the number of columns before the first place, which are about a whole row
}

// maxShared bounds the cells that are repeated for each country.
const maxShared = 20

// findTransposition looks for a row that is mostly countries, above one with a year and no place. It returns that
// row's index, and the header of the unfolded rows.
func findTransposition(rows []sheet.Row) (t *transposition, at int, header sheet.Row) {
	for at = 0; at+1 < len(rows) && !has(rows[at], isFigure); at++ {
		row, next := rows[at], rows[at+1]
		shared := slices.IndexFunc(row.Cells, func(cell string) bool { return isPlace(cell) && roleOf(cell) == noRole })
		years := slices.IndexFunc(next.Cells, func(cell string) bool { return isYear(strings.TrimSpace(cell)) })
		if years < 0 || years >= shared || shared > maxShared || has(next, isPlace) || has(row, isNumber) {
			continue
		}
		labels := append(slices.Clone(row.Cells[:shared]), "country", "value")
		if corner := row.Cell(years); roleOf(corner) == noRole { // such as "GDP (US$ billion)"
			labels[years], labels[shared+1] = "year", cmp.Or(corner, "value")
		}
		return &transposition{row, shared}, at, sheet.Row{Line: row.Line, Cells: labels, Width: len(labels)}
	}
	return nil, 0, header
}

// unfold calls visit with a row for each country. A footer is passed on as it is.
func (t *transposition) unfold(row sheet.Row, visit func(sheet.Row) error) error {
	if len(row.Cells) == 1 || isNote(row) {
		return visit(row)
	}
	place, value := t.shared, t.shared+1
	cells := make([]string, value+1)
	copy(cells[:place], row.Cells)
	if len(row.Cells) > len(t.header.Cells) { // each unfolded row is then too long as well, and is refused
		cells = append(cells, row.Cell(len(row.Cells)-1))
	}
	formats := make([]*sheet.NumberFormat, len(cells))
	for i := t.shared; i < len(t.header.Cells); i++ {
		cells[place], cells[value], formats[value] = t.header.Cell(i), row.Cell(i), row.Format(i)
		if cells[place] == "" && cells[value] == "" {
			continue
		}
		if err := visit(sheet.Row{Line: row.Line, Cells: cells, Width: len(cells), Formats: formats}); err != nil {
			return err
		}
	}
	return nil
}
