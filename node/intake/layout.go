package intake

import (
	"cmp"
	"fmt"
	"slices"

	"gdprank/node/gdp"
)

// A layout says which column holds what. An index of -1 is a column that the table lacks.
type layout struct {
	header    row
	named     int      // the number of columns up to the last with a label
	corner    string   // what stands above the countries of a wide table, if it describes the figures
	countries []int    // letter codes before names
	groups    []string // names of aggregates that stand beside a country's code
	series    []column

	year, source, asOf, projected, lastActual int

	choice
}

func (t *table) findLayout(h header) (*layout, *Refusal) {
	l := &layout{header: h.row}
	countries := h.countryColumns()
	if len(countries) == 0 {
		return nil, noCountries(t.head)
	}
	if refusal := h.checkCodes(countries, &t.reading); refusal != nil {
		return nil, refusal
	}
	l.groups = h.groupsWithCodes(countries)
	for _, c := range countries {
		if c.role == noRole && c.label != "" {
			l.corner = c.label
		}
		l.countries = append(l.countries, c.index)
		h.columns[c.index].role = countryRole
	}
	h.settleRoles()
	for _, c := range h.columns {
		if c.label != "" {
			l.named = c.index + 1
		}
		if slices.Contains([]role{seriesRole, seriesCodeRole, unitRole, scaleRole, remarkRole, commentRole}, c.role) {
			l.series = append(l.series, c)
		}
	}
	l.source, l.asOf = h.first(sourceRole), h.first(asOfRole)
	l.projected, l.lastActual = h.first(projectedRole), h.first(lastActualRole)

	var refusal *Refusal
	if l.choice, refusal = h.chooseValues(t.q.Column); refusal != nil {
		return nil, refusal
	}
	l.year = -1
	t.reading.Shape, t.reading.CountryColumn = "wide", clip(countries[0].name(), 120)
	if l.corner != "" && countries[0].label == l.corner {
		t.reading.CountryColumn = column{index: countries[0].index}.name()
	}
	if !l.wide() {
		t.reading.Shape, t.reading.ValueColumn = "long", clip(l.values[0].name(), 120)
		if l.year = h.yearColumn(l.values[0].index); l.year >= 0 {
			t.reading.YearColumn = clip(h.columns[l.year].name(), 120)
		}
	}
	return l, nil
}

func (c column) name() string { return cmp.Or(c.label, fmt.Sprintf("column %d", c.index+1)) }

// settleRoles corrects the roles that a label cannot give.
func (h *header) settleRoles() {
	isYear := func(cell string) bool { return yearOfLabel(cell) != gdp.NoYear }
	isFigure := func(cell string) bool { _, err := parseClaim(cell); return err != nil && isAmount(cell) }
	isSeries := knownAs(func(m meaning) bool { return m.gdp })
	isMoney := knownAs(func(m meaning) bool { return m.scale != unscaled || m.moneys != nil })
	for i, c := range h.columns {
		switch {
		case c.role == projectedRole && h.mostly(c, isFigure):
			h.columns[i].role = noRole
		case c.role == noRole && c.label != "" && h.first(seriesRole) < 0 && h.first(seriesCodeRole) < 0 && !h.any(c, isAmount) && h.any(c, isSeries):
			h.columns[i].role = seriesRole
		case c.role == noRole && c.label == "" && !h.any(c, isAmount) && h.any(c, isMoney):
			h.columns[i].role = commentRole
		case c.role == noRole && c.label == "" && h.first(yearRole) < 0:
			if passed, all := h.share(c, isYear); passed > 0 && passed == all {
				h.columns[i].role = dateRole
			}
		}
	}
}

// knownAs makes a test for a cell whose words are all in the vocabulary, and have the given meaning.
func knownAs(test func(meaning) bool) func(cell string) bool {
	return func(cell string) bool {
		if len(cell) < 2 || isBlank(cell) {
			return false
		}
		m := meaningOf(cell)
		return !m.unknown && test(m)
	}
}

func (h *header) first(r role) int {
	return slices.IndexFunc(h.columns, func(c column) bool { return c.role == r })
}

// yearColumn returns the column that dates a column of values. Where each of several sources has its own,
// it lies on the same side of its values as the first does.
func (h *header) yearColumn(value int) int {
	filled := func(string) bool { return true }
	for _, r := range []role{yearRole, dateRole} {
		var before, after []int
		for _, c := range h.columns {
			if c.role == r && h.any(c, filled) && c.index < value {
				before = append(before, c.index)
			} else if c.role == r && h.any(c, filled) {
				after = append(after, c.index)
			}
		}
		switch {
		case len(after) > 0 && (len(before) == 0 || after[0] == value+1 && before[0] > 0 && h.holdsValues(h.columns[before[0]-1])):
			return after[0]
		case len(before) > 0:
			return before[len(before)-1]
		}
	}
	return max(h.first(yearRole), h.first(dateRole))
}

func (h *header) holdsValues(c column) bool { return c.role == noRole && h.any(c, isAmount) }
