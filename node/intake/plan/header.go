package plan

import (
	"cmp"
	"slices"
	"strings"

	"gdprank/node/intake/meaning"
	"gdprank/node/intake/sheet"
)

// parts is a head sorted into titles, header and the start of the body.
type parts struct {
	titles []sheet.Row
	header []sheet.Row // empty if the table has none
	main   *sheet.Row  // the row of the header that names most
	body   []sheet.Row
}

const maxSubheaders = 2

// splitKeyed sorts the head of JSON, whose first row is its keys.
func splitKeyed(head []sheet.Row) parts {
	return parts{header: head[:1], main: &head[0], body: head[1:]}
}

// split sorts the head of a table that people may have laid out in any way.
func split(head []sheet.Row, series *meaning.Series) (parts, error) {
	firstData := slices.IndexFunc(head, func(row sheet.Row) bool { return isData(&row, series) || isMisspelt(&row, series) })
	if firstData < 0 {
		firstData = slices.IndexFunc(head, func(row sheet.Row) bool { return looksLikeData(&row, series) })
	}
	above := head
	if firstData >= 0 {
		above = head[:firstData]
	}
	main, score := bestHeader(above, series)
	if score < namesCountries { // the header may stand below a total
		firstCountry := max(len(above), slices.IndexFunc(head, func(row sheet.Row) bool { return hasCountry(&row) || isMisspelt(&row, series) }))
		if lower, better := bestHeader(head[:firstCountry], series); better >= namesCountries {
			above, main, score = head[:firstCountry], lower, better
		}
	}
	if firstData < 0 && score < namesCountries {
		return parts{}, noCountries(head, series)
	}
	if score == 0 {
		// The first row with a figure starts the body, even if its country is misspelt.
		start := slices.IndexFunc(head, func(row sheet.Row) bool {
			hasNumber := isNameAndNumber(&row, series) || len(row.Filled()) > 1 && hasFigure(&row, series)
			return isData(&row, series) || looksLikeData(&row, series) || isMisspelt(&row, series) || hasNumber
		})
		return parts{titles: head[:start], body: head[start:]}, nil
	}
	top, end := main, main+1
	if main > 0 && isGroupRow(&head[main-1], &head[main], series) {
		top--
	}
	for end < len(above) && end <= main+maxSubheaders && isSubheader(&head[end], &head[main], series) {
		end++
	}
	return parts{titles: head[:top], header: head[top:end], main: &head[main], body: head[end:]}, nil
}

// bestHeader returns the index and score of the row that looks most like a header. A tie goes to the upper of two
// rows that name the countries, and otherwise to the row nearer the data.
func bestHeader(rows []sheet.Row, series *meaning.Series) (index, best int) {
	for i := range rows {
		score := headerScore(&rows[i], series)
		if score > best || score == best && score < namesCountries {
			index, best = i, score
		}
	}
	return index, best
}

// width returns the number of cells that a row should have.
func (p *parts) width(series *meaning.Series) int {
	if p.main != nil {
		return p.main.Width
	}
	width := sheet.MaxColumns
	for i := range p.body {
		if isData(&p.body[i], series) || looksLikeData(&p.body[i], series) {
			width = min(width, p.body[i].Width)
		}
	}
	return width
}

// columns gives each column its label, and the role that its header names.
func (p *parts) columns() []Column {
	width := 0
	for _, row := range slices.Concat(p.header, p.body) {
		width = max(width, len(row.Cells))
	}
	columns := make([]Column, width)
	carried := make([]string, len(p.header))
	for i := range columns {
		columns[i] = Column{Index: i, Label: p.label(i, carried), Role: p.role(i)}
	}
	return columns
}

// label joins the cells above a column. A cell that spans columns is stored only in its first, so it is carried to
// the right for as long as a lower row has names there. Carried holds that cell for each row of the header.
func (p *parts) label(column int, carried []string) string {
	hasName := func(row sheet.Row) bool { return row.Cell(column) != "" }
	var words []string
	for level := range p.header {
		cell := p.header[level].Cell(column)
		switch {
		case roleOf(cell) != noRole:
			carried[level] = ""
		case cell != "":
			carried[level] = cell
		case slices.ContainsFunc(p.header[level+1:], hasName):
			cell = carried[level]
		}
		if !meaning.IsBlank(cell) && !slices.Contains(words, cell) {
			words = append(words, cell)
		}
	}
	return strings.Join(strings.Fields(meaning.Opening(strings.Join(words, " "))), " ")
}

// role returns the role that the lowest row of the header gives a column.
func (p *parts) role(column int) (role Role) {
	if len(p.header) == 0 {
		return noRole
	}
	// "Year" may stand above a row of years, whose columns hold figures.
	lowest := &p.header[len(p.header)-1]
	hasSeveral := firstFilled(lowest) < len(lowest.Cells)-1
	if hasSeveral && isYear(lowest.Cell(column)) {
		return noRole
	}
	for i := range p.header {
		role = cmp.Or(roleOf(p.header[i].Cell(column)), role)
	}
	return role
}
