package intake

import (
	"regexp"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// A head has headRows rows, unless they are so large that judging them all would be slow.
const (
	headRows  = 200
	headCells = 50_000
	headBytes = 1 << 20
)

// A head is the first rows of a sheet, held back to make its plan from.
type head struct {
	rows         []sheet.Row
	cells, bytes int
}

func (h *head) add(row sheet.Row) {
	h.rows = append(h.rows, row.Clone())
	h.cells += len(row.Cells)
	for _, cell := range row.Cells {
		h.bytes += len(cell)
	}
}

func (h *head) isFull() bool {
	return len(h.rows) >= headRows || h.cells >= headCells || h.bytes >= headBytes
}

func isPlace(cell string) bool {
	return !meaning.StartsWithDigit(cell) && meaning.Place(cell).Kind != gdp.IsUnknown
}

func isCountry(cell string) bool {
	return cell != "NA" && !meaning.StartsWithDigit(cell) && meaning.Place(cell).Kind == gdp.IsCountry
}

// yearOf returns the year of a cell that is nothing but a year or a date.
func yearOf(cell string) (y gdp.Year) {
	if meaning.StartsWithDigit(cell) {
		y, _ = meaning.ParseYear(cell)
	}
	return y
}

func isYear(cell string) bool { return yearOf(cell) != gdp.NoYear }

// number matches a number of any series, in any dress and with any flag: "(9)", "-2.1%", "268e9 (est)".
var number = regexp.MustCompile(`^\(?[-−–+]?\.?[\d.,]*\d(?:[eE]\+?\d+)?%?\)?%?(?:-|\*|[a-z]| ?\([\w. ]+\))?$`)

func isNumber(cell string) bool {
	return meaning.HasDigit(cell) && (meaning.IsAmount(cell) || number.MatchString(cell))
}

// isFigure reports whether a cell is a number that cannot be part of a header.
func isFigure(cell string) bool {
	return isNumber(cell) && !isYear(cell) && meaning.Read(cell).Years == nil && cell != "(000)"
}

func has(row sheet.Row, test func(cell string) bool) bool {
	return slices.ContainsFunc(row.Filled(), test)
}

// isNote reports whether a row begins as only a title or a footer does.
func isNote(row sheet.Row) bool { return noteStart.MatchString(meaning.Opening(row.Filled()[0])) }

// namesColumn reports whether a header gives a role, or says what the figures are.
func namesColumn(cell string) bool {
	return roleOf(cell) != noRole || readWords(cell).Said.Has(meaning.Subjects|meaning.Measures|meaning.Moneys)
}

func namesCountries(row sheet.Row) bool {
	isLabelAndValue := strings.HasSuffix(row.Filled()[0], ":") // "Country:, France"
	return len(row.Cells) > 1 && !isLabelAndValue && has(row, func(cell string) bool { return roleOf(cell) == country })
}

// isData reports whether a row has a place and a number. In a header, "No" and "ID" are not countries.
func isData(row sheet.Row) bool {
	return has(row, isNumber) && !isNote(row) &&
		has(row, func(cell string) bool { return isPlace(cell) && (roleOf(cell) == noRole || has(row, isFigure)) })
}

// split sorts the first rows into titles, header and body. The header is the row that names a column of countries, or
// else the likeliest above the first place with a number. A table has none only if nothing else could be one.
func split(rows []sheet.Row) (titles, header, body []sheet.Row, err error) {
	first, main := -1, -1
	for i, row := range rows {
		if namesCountries(row) && (!isData(row) || !has(row, isFigure)) {
			first, main = len(rows), i
			break
		}
		if isData(row) && first < 0 {
			first = i
		}
		if first >= 0 && has(row, isCountry) && has(row, isNumber) { // a total may stand above the header, but no country
			break
		}
	}
	if first < 0 {
		return nil, nil, nil, noCountries(rows)
	}
	top, end := first, first
	if main < 0 {
		main = likeliestHeader(rows[:first])
	}
	if main >= 0 {
		if row := rows[main]; has(row, meaning.HasDigit) && !has(row, namesColumn) && row.Cell(0) != "" && !hasRunOfYears(row) {
			return nil, nil, nil, notClearlyHeader(row)
		}
		top, end = main, main+1
		if main > 0 && isGroupRow(rows[main-1], rows[main]) {
			top--
		}
		for end < min(first, main+3) && isSubheader(rows[end], rows[main]) {
			end++
		}
	}
	for _, row := range rows[:top] {
		if len(row.Filled()) > 1 && has(row, isFigure) && !isNote(row) && !has(row, isPlace) {
			return nil, nil, nil, notClearlyHeader(row)
		}
	}
	return rows[:top], rows[top:end], rows[end:], nil
}

// likeliestHeader returns the last of the rows that name the most columns, or -1 if none has several cells.
func likeliestHeader(rows []sheet.Row) int {
	index, most := -1, 0
	for i, row := range rows {
		cells := row.Filled()
		named := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !isYear(cell) && !namesColumn(cell) }))
		mayBeHeader := len(row.Cells) > 1 && (named > 0 || len(cells) > 1) && (named > 2 || !isNote(row))
		if mayBeHeader && named >= most && !has(row, isFigure) {
			index, most = i, named
		}
	}
	return index
}

// hasRunOfYears reports whether a row has more years than figures could be by chance: three, or two that follow.
func hasRunOfYears(row sheet.Row) bool {
	years := meaning.Read(row.Text()).Years
	return len(years) > 2 || len(years) == 2 && years[1] == years[0]+1
}

// notClearlyHeader refuses a row such as "Rossiya,2021", which may give the year of the figures below it, or Russia's
// GDP in billions.
func notClearlyHeader(row sheet.Row) error {
	name := row.Filled()[0]
	advice := "give it a known country and plain numbers"
	if _, err := gdp.FindCountry(name); err != nil {
		advice = err.Error()
	}
	return refusal.New(refusal.Wrong, "it is not clear whether line %d, %s, is a header or a row of figures: "+
		"if it is a header, change %s to Country; if not, %s", row.Line, refusal.Quote(row.Text()), refusal.Quote(name), advice).Having(refusal.FoundTable)
}

func noCountries(rows []sheet.Row) error {
	if len(rows) == 0 {
		return refusal.New(refusal.Wrong, "the table is empty, so it holds no figure")
	}
	return refusal.New(refusal.Wrong, "no column of countries with figures beside it was found in the table that begins %s: "+
		"it needs a row for each country, under a header such as country,year,gdp", refusal.Quote(rows[0].Text()))
}

// isGroupRow reports whether a row names groups of the columns in the header just below it. A title starts at the
// left and has no gaps, even if it was cut at its commas.
func isGroupRow(row, header sheet.Row) bool {
	if row.Line+1 != header.Line || isNote(row) || has(row, isFigure) {
		return false
	}
	left, filled := slices.IndexFunc(header.Cells, func(cell string) bool { return cell != "" }), len(row.Filled())
	if row.Cell(left) == "" {
		return len(row.Cells) > left
	}
	return filled > 1 && row.Cell(left) == header.Cell(left) || filled > 2 && filled < len(row.Cells)-left
}

// isSubheader reports whether a row goes on with the header above it, as a row of units or of years does.
func isSubheader(row, header sheet.Row) bool {
	for i := range row.Cells {
		if cell := row.Cell(i); isFigure(cell) || isPlace(cell) || cell != "" && roleOf(header.Cell(i)) == country && roleOf(cell) != country {
			return false
		}
	}
	return len(row.Cells) > 1 && (row.Cell(0) == "" || row.Cell(0) == header.Cell(0) || roleOf(row.Cell(0)) != noRole)
}

// labelColumns gives each column the role that the lowest row of the header names, and joins the cells above it.
// A cell that spans columns is stored only in its first, so it is carried right for as long as a lower row has names.
func labelColumns(header []sheet.Row, width int) []*column {
	columns, carried := make([]*column, width), make([]string, len(header))
	for i := range columns {
		c := &column{index: i}
		var words []string
		for level, row := range header {
			cell := row.Cell(i)
			switch r := roleOf(cell); {
			case r != noRole:
				c.role, carried[level] = r, ""
			case cell != "":
				carried[level] = cell
			case slices.ContainsFunc(header[level+1:], func(row sheet.Row) bool { return row.Cell(i) != "" }):
				cell = carried[level]
			}
			if isYear(cell) && len(row.Filled()) > 1 { // "Year" may stand above a row of years
				c.role = noRole
			}
			if !meaning.IsBlank(cell) {
				words = withNew(words, cell)
			}
		}
		c.label = strings.Join(strings.Fields(meaning.Opening(strings.Join(words, " "))), " ")
		columns[i] = c
	}
	return columns
}
