package intake

import (
	"cmp"
	"slices"
	"strings"

	"gdprank/node/gdp"
)

// A header is the first rows of a table, sorted into titles, the names of the columns and the start of the body.
type header struct {
	titles  []row
	row     row // the main row of names; if the table has none, only the width of its narrowest row of figures
	columns []column
	body    []row
}

// A column has a label from all the rows of its header, top to bottom.
type column struct {
	index int
	label string
	role  role
}

func findHeader(head []row) (header, *Refusal) {
	firstData := slices.IndexFunc(head, isData)
	above := head
	if firstData >= 0 {
		above = head[:firstData]
	}
	at, best := -1, 0
	for i, r := range above {
		// Ties go to the upper of two rows that name the country, and otherwise to the row nearer the data.
		if score := headerScore(r); score > best || score == best && score > 0 && score < namesCountry {
			at, best = i, score
		}
	}
	if firstData < 0 && best < namesCountry {
		return header{}, noCountries(head)
	}
	var h header
	if at < 0 {
		start := slices.IndexFunc(head, func(r row) bool { return isData(r) || len(r.filled()) > 1 && hasFigure(r) })
		h.titles, h.body = head[:start], head[start:]
		h.row.width = maxColumns
		for _, r := range h.body {
			if isData(r) {
				h.row.width = min(h.row.width, r.width)
			}
		}
		h.name(nil)
		return h, nil
	}
	top, end := at, at+1
	if at > 0 && isGroupRow(head[at-1], head[at]) {
		top--
	}
	for end < len(above) && end < at+3 && isSubheader(head[end], head[at]) {
		end++
	}
	h.titles, h.row, h.body = head[:top], head[at], head[end:]
	h.name(head[top:end])
	return h, nil
}

func noCountries(head []row) *Refusal {
	if len(head) == 0 {
		return refuse(Wrong, "the table is empty, so it holds no GDP figure")
	}
	return refuse(Wrong, "no column of countries with GDP figures beside it was found in the table that begins %s: "+
		"it needs a row for each country, under a header such as country,year,gdp", quote(head[0].text()))
}

// isData reports whether a row has a place and a number. "No" and "ID" are headers as well as country codes.
func isData(r row) bool {
	cells := r.filled()
	hasNumber := slices.ContainsFunc(cells, isAmount)
	return hasNumber && !isNote(r) &&
		slices.ContainsFunc(cells, func(cell string) bool {
			return !isDigit(cell[0]) && findPlace(cell).Kind != gdp.IsUnknown && (roleOf(cell) == noRole || hasFigure(r) || len(cells) == 2)
		}) &&
		(hasFigure(r) || !slices.ContainsFunc(cells, func(cell string) bool { return roleOf(cell) == countryRole }))
}

// hasFigure reports whether a row has a number that is not a year.
func hasFigure(r row) bool {
	return slices.ContainsFunc(r.filled(), func(cell string) bool { return isAmount(cell) && yearOfLabel(cell) == gdp.NoYear })
}

// yearOfLabel returns the year of a header that is nothing but a year or a date.
func yearOfLabel(label string) gdp.Year {
	if label == "" || !isDigit(label[0]) {
		return gdp.NoYear
	}
	year, _ := sheet{}.parseYear(label)
	return year
}

// namesCountry outweighs any number of other known headers.
const namesCountry = 2 * maxColumns

// headerScore says how much a row looks like a header: 0 if it cannot be one.
func headerScore(r row) (score int) {
	cells := r.filled()
	if len(r.cells) < 2 {
		return 0
	}
	country := false
	for _, cell := range cells {
		role := roleOf(cell)
		country = country || role == countryRole
		if m := meaningOf(cell); role != noRole || m.gdp || m.dollars || len(m.years) == 1 && !m.unknown || yearOfLabel(cell) != gdp.NoYear {
			score++
		}
	}
	switch {
	case country && !strings.HasSuffix(cells[0], ":"):
		return namesCountry + score
	case hasFigure(r) || isNote(r) && score < 3 || len(cells) < 2 && score == 0:
		return 0
	}
	return 1 + score
}

// isGroupRow reports whether a row names groups of the columns in the header just below it, and is not a title.
func isGroupRow(r, header row) bool {
	left := slices.IndexFunc(header.cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
	all := len(r.filled())
	inside := all - len(row{cells: r.cells[:min(left+1, len(r.cells))]}.filled())
	// A title that is cut at its commas fills the cells from the left.
	return r.line+1 == header.line && !isNote(r) && !hasFigure(r) && inside > 0 &&
		(inside == all || inside > 1 && (all < len(r.cells)-left || len(r.cells) == len(header.cells) && r.cell(left) == header.cell(left)))
}

// isSubheader reports whether a row goes on with the header above it, as a row of units or of years does.
func isSubheader(r, header row) bool {
	for i := range r.cells {
		cell := r.cell(i)
		if roleOf(header.cell(i)) == countryRole && cell != "" && roleOf(cell) != countryRole || findPlace(cell).Kind != gdp.IsUnknown {
			return false
		}
	}
	first := r.cell(0)
	return !hasFigure(r) && len(r.cells) > 1 && (first == "" || roleOf(first) != noRole)
}

// name labels the columns. A merged cell is stored only in its first column, so it is carried to the right
// for as long as a lower row has names there.
func (h *header) name(stack []row) {
	width := 0
	for _, r := range slices.Concat(stack, h.body) {
		width = max(width, len(r.cells))
	}
	carried := make([]string, len(stack))
	for i := range width {
		c := column{index: i}
		var parts []string
		for level, r := range stack {
			cell := r.cell(i)
			if cell != "" {
				if carried[level] = cell; roleOf(cell) != noRole {
					carried[level] = ""
				}
				if c.role = cmp.Or(roleOf(cell), c.role); yearOfLabel(cell) != gdp.NoYear && level == len(stack)-1 && len(r.filled()) > 1 {
					c.role = noRole // "Year" may stand above a row of years
				}
			} else if slices.ContainsFunc(stack[level+1:], func(lower row) bool { return lower.cell(i) != "" }) {
				cell = carried[level]
			}
			if !isBlank(cell) && !slices.Contains(parts, cell) {
				parts = append(parts, cell)
			}
		}
		c.label = strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
		h.columns = append(h.columns, c)
	}
}

// share returns how many of a column's first cells pass a test, and how many are not blank.
func (h *header) share(c column, test func(cell string) bool) (passed, all int) {
	last, passes := "", false
	for _, r := range h.body {
		cell := r.cell(c.index)
		if cell != "NA" && isBlank(cell) || len(r.cells) == 1 && len(h.body) > 1 {
			continue
		}
		if cell != last {
			last, passes = cell, test(cell)
		}
		if all++; passes {
			passed++
		}
	}
	return passed, all
}

func (h *header) any(c column, test func(cell string) bool) bool {
	return slices.ContainsFunc(h.body, func(r row) bool { return r.cell(c.index) != "" && test(r.cell(c.index)) })
}

func (h *header) mostly(c column, test func(cell string) bool) bool {
	passed, all := h.share(c, test)
	return 2*passed > all
}

func (h *header) labels() (labels []string) {
	for _, c := range h.columns {
		if c.label != "" {
			labels = append(labels, c.label)
		}
	}
	return labels
}
