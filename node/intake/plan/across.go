package plan

import (
	"slices"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/sheet"
)

// An Across describes a table with a column for each country and a row for each year. Each of its rows is unfolded
// into a row for each country, and the rest of the plan is about those:
//
//	year,France,Italy        year,country,value
//	2023,3030,2255      →    2023,France,3030
//	                         2023,Italy,2255
type Across struct {
	header sheet.Row
	shared []int // the columns that are about a whole row, such as the year
	places []int // all the others
}

// findAcross returns the unfolding of a table that has its countries in columns, and the index of its header.
// For any other table it returns nil.
func findAcross(head []sheet.Row, series *meaning.Series) (*Across, int) {
	for i := range head {
		row := &head[i]
		if slices.ContainsFunc(row.Cells, series.IsFigure) {
			if hasFigure(row, series) {
				break
			}
			continue
		}
		below := slices.IndexFunc(head[i+1:], func(r sheet.Row) bool { return len(r.Cells) > 1 })
		if below < 0 {
			break
		}
		if across := acrossUnder(row, &head[i+1+below]); across != nil {
			return across, i
		}
	}
	return nil, 0
}

// acrossUnder tries a row as a header of countries. The first row of figures must have a year and no country.
func acrossUnder(header, first *sheet.Row) *Across {
	if !slices.ContainsFunc(first.Filled(), isYear) || slices.ContainsFunc(first.Filled(), namesPlace) {
		return nil
	}
	a := &Across{header: *header}
	countries := 0
	for i := range header.Cells {
		cell := header.Cell(i)
		kind := meaning.Place(cell).Kind
		beforeAllPlaces := a.places == nil && kind == gdp.IsUnknown
		if beforeAllPlaces || cell == "" || roleOf(cell) != noRole {
			a.shared = append(a.shared, i)
			continue
		}
		a.places = append(a.places, i)
		if kind == gdp.IsCountry {
			countries++
		}
	}
	if 2*countries < len(a.places) || countries == 0 || a.yearColumn(first) == None {
		return nil
	}
	return a
}

// yearColumn returns the shared column that has the year of a row.
func (a *Across) yearColumn(row *sheet.Row) int {
	for _, i := range a.shared {
		if isYear(row.Cell(i)) {
			return i
		}
	}
	return None
}

// parts returns the head as it would be if it had been written unfolded.
func (a *Across) parts(titles, body []sheet.Row) parts {
	p := parts{titles: titles}
	years := None
	for _, row := range body {
		if years == None {
			years = a.yearColumn(&row)
		}
		if len(p.body) < headRows {
			_ = a.Unfold(row, func(unfolded sheet.Row) error { // it fails only if this function does
				if len(p.body) < headRows {
					p.body = append(p.body, unfolded.Clone())
				}
				return nil
			})
		}
	}
	var labels []string
	valueLabel := "value"
	for _, i := range a.shared {
		label := a.header.Cell(i)
		if role := roleOf(label); i == years && role != Year && role != Date {
			if role == noRole && label != "" { // a corner such as "GDP (US$ billion)"
				valueLabel = label
			}
			label = "year"
		}
		labels = append(labels, label)
	}
	labels = append(labels, "country", valueLabel)
	p.header = []sheet.Row{{Line: a.header.Line, Cells: labels, Width: len(labels)}}
	p.main = &p.header[0]
	return p
}

// Unfold calls visit with a row for each country. A footer is passed on as it is.
func (a *Across) Unfold(row sheet.Row, visit func(sheet.Row) error) error {
	if len(row.Cells) == 1 || IsNote(&row) {
		return visit(row)
	}
	var cells []string
	for _, i := range a.shared {
		cells = append(cells, row.Cell(i))
	}
	place, value := len(cells), len(cells)+1
	cells = append(cells, "", "")
	if len(row.Cells) > len(a.header.Cells) { // each unfolded row is then too long as well, and is refused
		cells = append(cells, row.Cell(len(row.Cells)-1))
	}
	formats := make([]*sheet.NumberFormat, len(cells))
	for _, i := range a.places {
		cells[place], cells[value] = a.header.Cell(i), row.Cell(i)
		formats[value] = row.Format(i)
		if err := visit(sheet.Row{Line: row.Line, Cells: cells, Width: len(cells), Formats: formats}); err != nil {
			return err
		}
	}
	return nil
}
