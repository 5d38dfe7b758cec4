package rows

import (
	"cmp"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/plan"
	"gdprank/node/intake/sheet"
)

// HasOneFigureEach reports whether a table has one column of figures and none of years. Such a table often gives
// each country's latest figure, and has a footnote on each that is older than the rest.
func HasOneFigureEach(p *plan.Plan) bool { return len(p.Values) == 1 && p.Year == plan.None }

// A Footnote is what a row has that may give its figure a year.
type Footnote struct {
	year  gdp.Year // from a note in the row itself
	marks []string // of notes below the table
}

// FootnoteOf looks for marks on a row's country and figure, and for marks and notes in cells of their own.
func FootnoteOf(row *sheet.Row, p *plan.Plan) (note Footnote, found bool) {
	const longestMark = 4
	note.marks = meaning.FootnoteMarks(row.Cell(p.Values[0].Index))
	for _, column := range p.Countries {
		note.marks = append(note.marks, meaning.FootnoteMarks(row.Cell(column.Index))...)
	}
	for _, column := range p.Footnotes {
		cell := row.Cell(column)
		if cell == "" {
			continue
		}
		if year, ok := meaning.YearOfNote(cell); ok {
			note.year = year
		} else if len(cell) <= longestMark && len(note.marks) < 10 {
			note.marks = append(note.marks, meaning.MarkKey(cell))
		}
	}
	return note, note.year != gdp.NoYear || note.marks != nil
}

// YearBy returns the year that a footnote gives, if it gives one.
func (f Footnote) YearBy(yearsOfMarks map[string]gdp.Year) (gdp.Year, bool) {
	year := f.year
	for _, mark := range f.marks {
		year = cmp.Or(year, yearsOfMarks[mark])
	}
	return year, year != gdp.NoYear
}
