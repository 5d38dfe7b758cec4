package plan

import (
	"regexp"
	"slices"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// This file tells when a header may as well be the first row of a table that has none. "Rossiya,2021" may give the
// year of the figures below it, or Russia's GDP in billions. A wrong guess would lose a row and misdate all others.

// Figures among which a year would not stand out.
var (
	writtenLikeYear = regexp.MustCompile(`^\d{3,4}$`)
	sizedLikeYear   = regexp.MustCompile(`^\d{3,4}([.,]\d+)?$`)
)

// checkHeader refuses a table whose header names none of its columns and is written like the rows below it.
func (t *sample) checkHeader(header *sheet.Row, countries Column, asked gdp.Year) error {
	name := header.Cell(countries.Index)
	if name == "" || isKnownHeader(name, t.series) || namesAnyColumn(header.Filled(), t.series) {
		return nil
	}
	var numbered []Column
	for _, c := range t.columns {
		if meaning.StartsWithDigit(header.Cell(c.Index)) {
			numbered = append(numbered, c)
		}
	}
	if !t.mayBeRow(name, numbered, asked) {
		return nil
	}
	return refusal.New(refusal.Wrong, "it is not clear whether line %d, %s, is a header or a row of figures: "+
		"if it is a header, change %s to Country; if not, mend it so that it has a known country and plain numbers",
		header.Line, refusal.Quote(header.Text()), refusal.Quote(name)).Having(refusal.FoundFigures)
}

// mayBeRow judges a header by the name above the countries and by the columns above which it has a number.
func (t *sample) mayBeRow(name string, numbered []Column, asked gdp.Year) bool {
	if len(numbered) == 0 {
		return false
	}
	if isCountry(name) {
		return true
	}
	if len(numbered) > 1 { // a wide table's header, unless one of them stands above nothing but years
		return slices.ContainsFunc(numbered, func(c Column) bool { return t.only(c, isYear) })
	}
	years := t.series.Read(numbered[0].Label).Years
	if len(years) != 1 {
		return false
	}
	if asked != gdp.NoYear {
		return asked != years[0] && t.any(numbered[0], sizedLikeYear.MatchString)
	}
	return t.any(numbered[0], writtenLikeYear.MatchString)
}
