package intake

import (
	"cmp"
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

	columns    []*column
	countries  []*column // codes before names
	describers []*column // those that say which series a row is of, or in what scale
	footnotes  []int     // the columns in which a figure's footnote may stand
	dates      []*column // of the release; the latest counts
	earlyYears []int     // the columns of years before gdp.FirstYear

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
		c.sample = p.sample
		if keys[i] = keyOf(c.label); c.label != "" {
			p.labelled = i + 1
		}
	}
	p.layout = findLayout(format, keys)
	for i, c := range p.columns {
		if own := p.layout.roleOf(c.label, keys[i], c.role); own != c.role {
			c.assign(own, "the publisher's layout says so")
		}
	}
}

func (p *plan) where(test func(c *column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(p.columns), func(c *column) bool { return !test(c) })
}

func (p *plan) first(r role) int {
	return slices.IndexFunc(p.columns, func(c *column) bool { return c.role == r })
}

// findCountries tries the surest signs of a column of countries first, and stops at the first that some column shows.
func (p *plan) findCountries() bool {
	isCode := func(cell string) bool { return len(cell) <= 3 }
	isNames := func(c *column) bool {
		return c.role <= country && c.mostly(isCountry) && !c.mostly(isCode)
	}
	for _, c := range p.where(func(c *column) bool { return c.role <= country && !isYear(c.label) }) {
		if c.any(partOfPeople.MatchString) && !c.any(isCountry) { // as under UNdata's "Area"
			c.assign(cohort, "its cells name parts of the population")
		}
		if !c.any(isCountry) || !c.only(isCode) || !c.isConstant() {
			continue
		}
		// One code throughout, such as FAOSTAT's domain MK, is no country if the names are of others.
		code := meaning.Place(p.sample[0].Cell(c.index))
		if names := p.where(isNames); len(names) > 0 && names[0].any(func(name string) bool { return contradicts(name, code) }) {
			c.assign(ignored, "it has one code throughout, and the names are of other countries")
		}
	}
	for _, shows := range []func(c *column) bool{
		func(c *column) bool {
			return c.role == country && c.any(isPlace) || c.label == "" && c.mostly(isPlace)
		},
		func(c *column) bool {
			return (c.role == noRole || c.role == ignored && c.why == "") && c.mostly(isCountry)
		},
		func(c *column) bool { return c.role == country },
		func(c *column) bool { return c.role != source && c.any(isPlace) },
	} {
		if p.countries = p.where(shows); len(p.countries) > 0 {
			break
		}
	}
	if slices.ContainsFunc(p.countries, func(c *column) bool { return c.mostly(isCountry) }) { // others may give each one's region
		isGroup := func(cell string) bool { return meaning.Place(cell).Kind == gdp.IsAggregate }
		p.countries = slices.DeleteFunc(p.countries, func(c *column) bool { return c.mostly(isGroup) })
	}
	var codes, names []*column
	for _, c := range p.countries {
		if c.role == noRole {
			p.corner = cmp.Or(c.label, p.corner)
		}
		if c.role != country {
			c.assign(country, "its cells are countries")
		}
		if c.mostly(isCode) {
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
	isUnsaid := !slices.ContainsFunc(p.columns, func(c *column) bool {
		return c.role <= country && !isYear(c.label) && readWords(c.label).Said.Has(meaning.Subjects)
	})
	for i, c := range p.columns {
		switch {
		case c.why != "" || isYear(c.label):
		case c.role == projected || c.role == breakdown || c.role == cohort: // "Forecast", "Industry" and "Age" may also head figures
			if c.mostly(func(cell string) bool { return isFigure(cell) && !isYesOrNo(cell) }) && !slices.Contains(periods, keyOf(c.label)) {
				c.assign(noRole, "")
			}
		case c.role != noRole:
		case says(meaning.PPP|meaning.Constant|meaning.PerCapita)(c.label) && !says(meaning.Subjects)(c.label) && c.only(isYesOrNo):
			c.assign(yesOrNo, "its cells say yes or no to its header")
		case c.label == "" && p.first(year) == none && p.first(date) == none && c.only(isYear) && i+1 < len(p.columns) && p.columns[i+1].hasDigits():
			c.assign(date, "its cells are years")
		case c.any(isNumber):
		case !slices.ContainsFunc(p.columns, func(c *column) bool { return c.role.namesSeries() }) &&
			(c.any(says(meaning.DomesticProduct|wanted.Subject&meaning.Population)) ||
				isUnsaid && c.isConstant() && c.any(func(cell string) bool { return strings.Contains(cell, " ") && !isPlace(cell) })):
			c.assign(seriesName, "its cells name series")
		case c.label == "" && c.any(says(meaning.Moneys)):
			c.assign(comment, "its cells name a scale or a currency")
		case c.mostly(func(cell string) bool { return says(meaning.Dollars|meaning.Currency)(cell) && !isPlace(cell) }):
			c.assign(currency, "its cells are currencies")
		}
	}
}

// periods head the columns that say which part of a year a row is about.
var periods = []string{"quarter", "qtr", "month"}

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
	inDollars := figures.says.Said.Has(meaning.Dollars) || figures.mostly(func(cell string) bool { return strings.Contains(cell, "$") })
	for i, c := range p.columns {
		if c.role == currency && (inDollars || !wanted.IsMoney() && figures.says.Said.Has(wanted.Subject)) {
			c.assign(ignored, "it describes the country, since the figures say what they are in")
		} else if c.role.describesFigures() {
			p.describers = append(p.describers, c)
		}
		if c.role == comment || c.role == footnote || c.role == noRole && c.label == "" && i > figures.index {
			p.footnotes = append(p.footnotes, i)
		} else if c.role == asOf {
			p.dates = append(p.dates, c)
		}
	}
	p.source, p.projected, p.lastActual = p.first(source), p.first(projected), p.first(lastActual)
	p.year = none
	if len(p.values) == 1 {
		p.year = p.yearColumn(figures.index)
	}
}

// yearColumn returns the column that dates a column of figures. Where each of several sources has its own,
// it lies on the same side of its figures as the first one does.
func (p *plan) yearColumn(figures int) int {
	for _, r := range []role{year, date} {
		filled := p.where(func(c *column) bool { return c.role == r && c.hasDigits() })
		if len(filled) == 0 {
			continue
		}
		chosen := filled[0].index
		followsFigures := chosen > 0 && p.columns[chosen-1].role == noRole
		for _, c := range filled {
			if c.index < figures || followsFigures && c.index == figures+1 {
				chosen = c.index
			}
		}
		return chosen
	}
	return max(p.first(year), p.first(date))
}

// hasOneFigureEach reports whether a table has one column of figures and none of years. Such a table often gives
// each country's latest figure, and has a footnote on each that is older than the rest.
func (p *plan) hasOneFigureEach() bool { return len(p.values) == 1 && p.year == none }
