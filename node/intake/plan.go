package intake

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// none is the index of a column that a table lacks. A row's cell at that index is empty.
const none = -1

// A column is one column of a sheet.
type column struct {
	index int
	label string // from all the rows of the header, top to bottom
	role  role
	why   string // it has that role, if the reason is not its header

	// Of a column with no role.
	says meaning.Words
	year gdp.Year
}

// name returns the label, or failing that the column's number.
func (c column) name() string {
	if c.label == "" {
		return fmt.Sprintf("column %d", c.index+1)
	}
	return refusal.Clip(c.label, 120)
}

// A plan says how to read the rows of one sheet. It is made from the first of them.
type plan struct {
	layout     *layout
	transposed *transposition

	titles, header []sheet.Row
	body           []sheet.Row // the rest of the head
	sample         []sheet.Row // the same, unfolded
	corner         string      // what stands above the countries, if it does not name their column
	width          int         // the cells of the header or, if there is none, of the first row
	labelled       int         // the columns up to the last one with a label

	columns    []column
	countries  []column // codes before names
	describers []column // those that say which series a row is of, or in what scale
	footnotes  []int    // the columns in which a figure's footnote may stand
	dates      []int    // of the release; the latest counts
	earlyYears []int    // the columns of years before gdp.FirstYear

	year, source, projected, lastActual int // indexes, or none

	choice
}

func makePlan(r *request, info *sheet.Info, rows []sheet.Row) (p *plan, err error) {
	p = &plan{}
	if err := p.findHeader(rows, info.Keyed); err != nil {
		return nil, err
	}
	p.label(info.Format)
	if !p.findCountries() {
		return nil, noCountries(rows)
	}
	p.findRolesByCells(r.Series)
	if err := p.checkTypos(info.Keyed); err != nil {
		return nil, err
	}
	if err := p.chooseValues(r); err != nil {
		return nil, err
	}
	p.locate(r.Series)
	return p, nil
}

func (p *plan) findHeader(rows []sheet.Row, keyed bool) (err error) {
	t, at, header := findTransposition(rows)
	switch {
	case t != nil:
		p.transposed, p.titles, p.header, p.body = t, rows[:at], []sheet.Row{header}, rows[at+1:]
		for i := 0; i < len(p.body) && len(p.sample) < headRows; i++ {
			_ = t.unfold(p.body[i], func(row sheet.Row) error { // it fails only if this function does
				p.sample = append(p.sample, row.Clone())
				return nil
			})
		}
		return nil
	case keyed && len(rows) > 0:
		p.header, p.body = rows[:1], rows[1:]
	default:
		p.titles, p.header, p.body, err = split(rows)
	}
	// A heading or a footer among the rows says nothing about a column.
	p.sample = slices.DeleteFunc(slices.Clone(p.body), func(row sheet.Row) bool { return len(row.Cells) == 1 && len(p.body) > 1 })
	return err
}

// label gives each column its label, and the role that this has in the table's layout.
func (p *plan) label(format string) {
	most := 0
	for i, row := range slices.Concat(p.header, p.body[:min(len(p.body), 1)], p.sample) {
		if i < max(len(p.header), 1) {
			p.width = max(p.width, row.Width)
		}
		most = max(most, len(row.Cells))
	}
	p.columns = labelColumns(p.header, most)
	keys := make([]string, most)
	for i, c := range p.columns {
		if keys[i] = keyOf(c.label); c.label != "" {
			p.labelled = i + 1
		}
	}
	p.layout = findLayout(format, keys)
	for i, c := range p.columns {
		if own := p.layout.roleOf(c.label, keys[i], c.role); own != c.role {
			p.assign(i, own, "the publisher's layout says so")
		}
	}
}

// assign gives a column a role for a reason other than its header.
func (p *plan) assign(column int, r role, why string) {
	p.columns[column].role, p.columns[column].why = r, why
}

// share returns how many of a column's first cells pass a test, and how many hold something.
func (p *plan) share(c column, test func(cell string) bool) (passed, filled int) {
	last, passes := "", false // long tables repeat a cell many times over
	for i := range p.sample {
		cell := p.sample[i].Cell(c.index)
		if meaning.IsBlank(cell) && cell != "NA" { // NA may be Namibia
			continue
		}
		if cell != last {
			last, passes = cell, test(cell)
		}
		if filled++; passes {
			passed++
		}
	}
	return passed, filled
}

func (p *plan) any(c column, test func(cell string) bool) bool {
	last := ""
	return slices.ContainsFunc(p.sample, func(row sheet.Row) bool {
		cell, before := row.Cell(c.index), last
		last = cell
		return cell != "" && cell != before && test(cell)
	})
}

func (p *plan) mostly(c column, test func(cell string) bool) bool {
	passed, filled := p.share(c, test)
	return 2*passed > filled
}

func (p *plan) only(c column, test func(cell string) bool) bool {
	passed, filled := p.share(c, test)
	return passed > 0 && passed == filled
}

// isConstant reports whether a column has one text throughout.
func (p *plan) isConstant(c column) bool {
	return p.only(c, func(cell string) bool { return cell == p.sample[0].Cell(c.index) })
}

func (p *plan) where(test func(c column) bool) []column {
	return slices.DeleteFunc(slices.Clone(p.columns), func(c column) bool { return !test(c) })
}

// withRole returns the indexes of the columns that have a role.
func (p *plan) withRole(r role) (indexes []int) {
	for _, c := range p.columns {
		if c.role == r {
			indexes = append(indexes, c.index)
		}
	}
	return indexes
}

func (p *plan) first(r role) int {
	return slices.IndexFunc(p.columns, func(c column) bool { return c.role == r })
}

// findCountries tries the surest signs of a column of countries first, and stops at the first that some column shows.
func (p *plan) findCountries() bool {
	isCode := func(cell string) bool { return len(cell) <= 3 }
	isNames := func(c column) bool {
		return c.role <= country && p.any(c, isCountry) && p.mostly(c, isCountry) && !p.mostly(c, isCode)
	}
	for _, c := range p.where(func(c column) bool { return c.role <= country && !isYear(c.label) }) {
		if p.any(c, partOfPeople.MatchString) && !p.any(c, isCountry) { // as under UNdata's "Area"
			p.assign(c.index, cohort, "its cells name parts of the population")
		}
		if !p.any(c, isCountry) || !p.only(c, isCode) || !p.isConstant(c) {
			continue
		}
		// One code throughout, such as FAOSTAT's domain MK, is no country if the names are of others.
		code := meaning.Place(p.sample[0].Cell(c.index))
		if names := p.where(isNames); len(names) > 0 && p.any(names[0], func(name string) bool { return contradicts(name, code) }) {
			p.assign(c.index, ignored, "it has one code throughout, and the names are of other countries")
		}
	}
	for _, shows := range []func(c column) bool{
		func(c column) bool {
			return c.role == country && p.any(c, isPlace) || c.label == "" && p.any(c, isPlace) && p.mostly(c, isPlace)
		},
		func(c column) bool {
			return (c.role == noRole || c.role == ignored && c.why == "") && p.mostly(c, isCountry)
		},
		func(c column) bool { return c.role == country },
		func(c column) bool { return c.role != source && p.any(c, isPlace) },
	} {
		if p.countries = p.where(shows); len(p.countries) > 0 {
			break
		}
	}
	if slices.ContainsFunc(p.countries, func(c column) bool { return p.mostly(c, isCountry) }) { // others may give each one's region
		isGroup := func(cell string) bool { return meaning.Place(cell).Kind == gdp.IsAggregate }
		p.countries = slices.DeleteFunc(p.countries, func(c column) bool { return p.mostly(c, isGroup) })
	}
	var codes, names []column
	for _, c := range p.countries {
		if c.role == noRole {
			p.corner = cmp.Or(c.label, p.corner)
		}
		if c.role != country {
			p.assign(c.index, country, "its cells are countries")
		}
		if p.mostly(c, isCode) {
			codes = append(codes, c)
		} else {
			names = append(names, c)
		}
	}
	p.countries = append(codes, names...)
	return len(p.countries) > 0
}

var partOfPeople = regexp.MustCompile(`(?i)^(?:males?|men|females?|women|urban|rural)$`)

// findRolesByCells gives the roles that only the cells can show.
func (p *plan) findRolesByCells(wanted *meaning.Series) {
	says := func(some meaning.Sense) func(string) bool {
		return func(cell string) bool {
			words := readWords(cell)
			return len(cell) > 1 && !words.Unknown && (words.Said.Has(some) || some == meaning.Moneys && words.Scale != gdp.Unscaled)
		}
	}
	isYesOrNo := func(cell string) bool {
		_, err := meaning.ParseClaim(cell)
		return err == nil
	}
	// If no header says what the figures are, a column with one phrase throughout may.
	isUnsaid := !slices.ContainsFunc(p.columns, func(c column) bool {
		return c.role <= country && !isYear(c.label) && readWords(c.label).Said.Has(meaning.Subjects)
	})
	for i, c := range p.columns {
		switch {
		case c.why != "" || isYear(c.label):
		case c.role == projected || c.role == breakdown || c.role == cohort: // "Forecast", "Industry" and "Age" may also head figures
			if p.mostly(c, func(cell string) bool { return isFigure(cell) && !isYesOrNo(cell) }) && !isPeriod(c) {
				p.assign(i, noRole, "")
			}
		case c.role != noRole:
		case says(meaning.PPP|meaning.Constant|meaning.PerCapita)(c.label) && !says(meaning.Subjects)(c.label) && p.only(c, isYesOrNo):
			p.assign(i, yesOrNo, "its cells say yes or no to its header")
		case c.label == "" && p.first(year) == none && p.first(date) == none && p.only(c, isYear) && p.any(column{index: i + 1}, meaning.HasDigit):
			p.assign(i, date, "its cells are years")
		case p.any(c, isNumber):
		case !slices.ContainsFunc(p.columns, func(c column) bool { return c.role.namesSeries() }) &&
			(p.any(c, says(meaning.DomesticProduct|wanted.Subject&meaning.Population)) ||
				isUnsaid && p.isConstant(c) && p.any(c, func(cell string) bool { return strings.Contains(cell, " ") && !isPlace(cell) })):
			p.assign(i, seriesName, "its cells name series")
		case c.label == "" && p.any(c, says(meaning.Moneys)):
			p.assign(i, comment, "its cells name a scale or a currency")
		case p.mostly(c, func(cell string) bool { return says(meaning.Dollars|meaning.Currency)(cell) && !isPlace(cell) }):
			p.assign(i, currency, "its cells are currencies")
		}
	}
}

// isPeriod reports whether a column says which part of a year its row is about.
func isPeriod(c column) bool {
	return slices.Contains([]string{"quarter", "qtr", "month"}, keyOf(c.label))
}

// vitalHeaders are those whose loss to a typo would change the figures in silence.
var vitalHeaders = []string{"country", "year", "unit", "currency", "source", "as_of", "projected"}

// checkTypos refuses a header with one letter wrong, or two swapped. A table that also has the right one has lost
// nothing, unless it is JSON, where some records may have one key and some the other.
func (p *plan) checkTypos(keyed bool) error {
	for _, c := range p.columns {
		if c.role != noRole || len(c.label) > 10 || meaning.HasDigit(c.label) {
			continue
		}
		word := strings.ToLower(c.label)
		for _, right := range vitalHeaders {
			edits := levenshtein.ComputeDistance(word, right)
			isTypo := edits == 1 || edits == 2 && gdp.SameLetters(word, right)
			if isTypo && (keyed || p.first(roles[meaning.Key(right)]) == none) && meaning.Read(word).Unknown {
				return refusal.New(refusal.Wrong, "%s looks like a typo for %q: correct it, or remove it if it is something else",
					refusal.Quote(c.label), right).Having(refusal.FoundTable)
			}
		}
	}
	return nil
}

// locate records where each role has ended up, once the figures are chosen.
func (p *plan) locate(wanted *meaning.Series) {
	figures := p.values[0]
	inDollars := figures.says.Said.Has(meaning.Dollars) || p.mostly(figures, func(cell string) bool { return strings.Contains(cell, "$") })
	for i, c := range p.columns {
		if c.role == currency && (inDollars || !wanted.IsMoney() && figures.says.Said.Has(wanted.Subject)) {
			p.assign(i, ignored, "it describes the country, since the figures say what they are in")
		} else if c.role.describesFigures() {
			p.describers = append(p.describers, c)
		}
		if c.role == comment || c.role == footnote || c.role == noRole && c.label == "" && i > figures.index {
			p.footnotes = append(p.footnotes, i)
		}
	}
	p.source, p.projected, p.lastActual, p.dates = p.first(source), p.first(projected), p.first(lastActual), p.withRole(asOf)
	p.year = none
	if len(p.values) == 1 {
		p.year = p.yearColumn(figures.index)
	}
}

// yearColumn returns the column that dates a column of figures. Where each of several sources has its own,
// it lies on the same side of its figures as the first one does.
func (p *plan) yearColumn(figures int) int {
	for _, r := range []role{year, date} {
		filled := slices.DeleteFunc(p.withRole(r), func(i int) bool { return !p.any(p.columns[i], meaning.HasDigit) })
		if len(filled) == 0 {
			continue
		}
		next, _ := slices.BinarySearch(filled, figures) // the first to the right of the figures
		followsFigures := filled[0] > 0 && p.columns[filled[0]-1].role == noRole && slices.Contains(filled, figures+1)
		if next == 0 || followsFigures {
			return filled[next]
		}
		return filled[next-1]
	}
	return max(p.first(year), p.first(date))
}

// hasOneFigureEach reports whether a table has one column of figures and none of years. Such a table often gives
// each country's latest figure, and has a footnote on each that is older than the rest.
func (p *plan) hasOneFigureEach() bool { return len(p.values) == 1 && p.year == none }
