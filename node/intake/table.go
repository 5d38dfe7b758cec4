package intake

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gdprank/node/gdp"
)

const (
	headRows   = 200 // held back to find the header and tell the columns apart
	maxColumns = 2000
	maxRows    = 5_000_000
)

// A sheet is what a container knows about its rows.
type sheet struct {
	format    string
	size      int       // in bytes, if it is text
	separator byte      // if it is text
	epoch     time.Time // if it is a workbook, whose dates are counts of days
}

// A row is a line of a table that holds something.
type row struct {
	line  int
	cells []string // without the empty ones at the end
	width int      // with them
}

// cell returns a cell without the space round it, and nothing for a column that the row or the table lacks.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return trim(r.cells[column])
}

// trim is strings.TrimSpace, with a quick way out for the many cells that need none.
func trim(cell string) string {
	if cell == "" || cell[0]-'!' <= '~'-'!' && cell[len(cell)-1]-'!' <= '~'-'!' {
		return cell
	}
	return strings.TrimSpace(cell)
}

// filled returns the cells that hold something.
func (r row) filled() (cells []string) {
	for i := range r.cells {
		if cell := r.cell(i); cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

func (r row) text() string { return strings.Join(r.filled(), ", ") }

// A table takes the rows of any container, once and in order, and turns them into observations.
// A footer may give the scale, the year and the date, and any number may settle the decimal mark,
// so each figure stays a draft until finish.
type table struct {
	sheet
	q    *request
	rows int
	head []row // until there is a layout

	layout  *layout
	places  placeFinder
	series  seriesFinder
	notes   notes
	reading Reading

	figures []gdp.Observation
	drafts  []draft   // one for each figure
	marks   markTally // of the figures
	hints   markTally // of the numbers passed over
	years   bool      // some row has a year
	skipped Skipped
	bad     badRows
	strays  badRows // bad if a country follows them, and footnotes if none does

	asOfText string // the last as_of cell, and its date
	asOf     gdp.Date
	sources  map[string]string // by cell
}

func newTable(q *request, s sheet) *table {
	t := &table{sheet: s, q: q, sources: map[string]string{}, reading: Reading{Format: s.format}}
	t.notes.sheet = s
	return t
}

// add takes the next row. It keeps no hold on the slice.
func (t *table) add(line int, cells []string) *Refusal {
	r := row{line, cells, len(cells)}
	for len(r.cells) > 0 && r.cell(len(r.cells)-1) == "" {
		r.cells = r.cells[:len(r.cells)-1]
	}
	switch t.rows++; {
	case t.rows > maxRows:
		return refuse(TooLarge, "the table has more than %d rows: send only its GDP series", maxRows)
	case len(t.series.known) > maxSeries:
		return refuse(TooLarge, "the table has more than %d series: send only its GDP series", maxSeries)
	case t.bad.count > gdp.MaxFigures:
		return tooManyFigures()
	case len(r.cells) == 0:
		return nil
	case len(r.cells) > maxColumns && t.rows == 1 && t.separator != 0:
		return lostLineEnds([]byte(r.text()))
	case len(r.cells) > maxColumns:
		return refuse(TooLarge, "line %d has more than %d columns: send only the GDP series", line, maxColumns)
	case t.layout != nil:
		return t.readRow(r)
	}
	r.cells = slices.Clone(r.cells)
	if t.head = append(t.head, r); len(t.head) < headRows {
		return nil
	}
	return t.start()
}

// start finds the layout from the rows held back, and then reads them.
func (t *table) start() *Refusal {
	h, refusal := findHeader(t.head)
	if refusal != nil {
		return refusal
	}
	if t.layout, refusal = t.findLayout(h); refusal != nil {
		return refusal
	}
	t.places = placeFinder{columns: t.layout.countries, groups: t.layout.groups}
	t.series = seriesFinder{layout: t.layout, known: map[string]*rowSeries{}}
	label := t.layout.values[0].label
	t.notes.marked = withoutFootnotes(label) != label
	for _, title := range h.titles {
		t.notes.read(title.text(), true)
	}
	t.notes.read(t.layout.corner, true)
	t.reserve(h.body)
	t.head = nil
	for _, r := range h.body {
		if refusal := t.readRow(r); refusal != nil {
			return refusal
		}
	}
	return nil
}

// reserve makes room for as many figures as the first rows promise, since growing would be most of the garbage.
func (t *table) reserve(body []row) {
	bytes, figures := 1, 0
	for _, r := range body {
		for _, cell := range r.cells {
			bytes += len(cell) + 1
		}
		for _, v := range t.layout.values {
			if r.cell(v.index) != "" {
				figures++
			}
		}
	}
	room := min(int(float64(figures)*max(1, float64(t.size)/float64(bytes))), gdp.MaxFigures)
	t.figures, t.drafts = make([]gdp.Observation, 0, room), make([]draft, 0, room)
}

// found is how near the table has come to holding GDP.
func (t *table) found() finding {
	switch {
	case t.layout == nil && t.start() != nil, t.layout.guessed:
		return foundNothing
	case len(t.figures) == 0:
		return foundOtherSeries
	}
	return foundGDP
}

func (r *Reading) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}
