package plan

import (
	"iter"
	"slices"

	"gdprank/node/intake/meaning"
	"gdprank/node/intake/sheet"
)

// A sample is the columns of a table with their first cells, by which a column is judged where its header says little.
type sample struct {
	series  *meaning.Series
	keyed   bool // the table is JSON
	columns []Column
	header  []sheet.Row
	body    []sheet.Row
}

// verdicts yields whether each of a column's cells passes a test, but for those that say nothing.
func (t *sample) verdicts(c Column, test func(cell string) bool) iter.Seq[bool] {
	return func(yield func(bool) bool) {
		last, lastPassed := "", false // long tables repeat a cell many times over
		for i := range t.body {
			row := &t.body[i]
			cell := row.Cell(c.Index)
			isBlank := meaning.IsBlank(cell) && cell != "NA" // NA may be Namibia
			isHeading := len(row.Cells) == 1 && len(t.body) > 1
			if isBlank || isHeading {
				continue
			}
			if cell != last {
				last, lastPassed = cell, test(cell)
			}
			if !yield(lastPassed) {
				return
			}
		}
	}
}

// share returns how many of a column's cells pass a test, and how many were tested.
func (t *sample) share(c Column, test func(cell string) bool) (passed, tested int) {
	for passes := range t.verdicts(c, test) {
		tested++
		if passes {
			passed++
		}
	}
	return passed, tested
}

// mostly reports whether over half of a column's cells pass a test.
func (t *sample) mostly(c Column, test func(cell string) bool) bool {
	passed, tested := t.share(c, test)
	return 2*passed > tested
}

// only reports whether a column has cells, and all of them pass a test.
func (t *sample) only(c Column, test func(cell string) bool) (hasCells bool) {
	for passes := range t.verdicts(c, test) {
		if !passes {
			return false
		}
		hasCells = true
	}
	return hasCells
}

// any reports whether some cell of a column passes a test.
func (t *sample) any(c Column, test func(cell string) bool) bool {
	last := ""
	for i := range t.body {
		cell := t.body[i].Cell(c.Index)
		if cell == "" || cell == last {
			continue
		}
		if test(cell) {
			return true
		}
		last = cell
	}
	return false
}

// first returns the index of the first column with a role, or None.
func (t *sample) first(role Role) int {
	return slices.IndexFunc(t.columns, func(c Column) bool { return c.Role == role })
}

// assign gives a column a role for a reason other than its header.
func (t *sample) assign(column int, role Role, why string) {
	t.columns[column].Role, t.columns[column].Why = role, why
}

// settleRoles gives the roles that only the cells can show.
func (t *sample) settleRoles() {
	for i, c := range t.columns {
		switch {
		case c.Role == Projected || c.Role == Breakdown || c.Role == Cohort: // "Forecast", "Industry" and "Age" may also head figures
			if t.mostly(c, t.isFigure) {
				t.assign(i, noRole, "")
			}
		case (c.Role == Country || c.Role == noRole) && t.only(c, isCohort) && t.any(c, isPartOfPeople):
			t.assign(i, Cohort, "its cells name parts of the population")
		case c.Role != noRole || isYear(c.Label):
		case t.namesBasis(c.Label) && t.only(c, isYesOrNo):
			t.assign(i, Flag, "its cells say yes or no to its header")
		case c.Label != "":
			t.settleUnknownLabel(c)
		case t.isText(c) && t.any(c, t.namesMoney):
			t.assign(i, Comment, "its cells name a scale or a currency")
		case t.first(Year) == None && t.only(c, isYear):
			t.assign(i, Date, "its cells are years")
		}
	}
}

func (t *sample) settleUnknownLabel(c Column) {
	if !t.isText(c) {
		return
	}
	hasSeries := t.first(Series) != None || t.first(SeriesCode) != None
	switch {
	case !hasSeries && t.any(c, t.namesSeries):
		t.assign(c.Index, Series, "its cells name series")
	case t.keyed && t.mostly(c, t.namesCurrency):
		t.assign(c.Index, Currency, "its values are currencies")
	}
}

func isPartOfPeople(cell string) bool {
	return slices.Contains([]string{"male", "males", "men", "female", "females", "women", "urban", "rural"}, meaning.Key(cell))
}

func isCohort(cell string) bool {
	return isPartOfPeople(cell) || slices.Contains([]string{"total", "all", "both", "both sexes"}, meaning.Key(cell))
}

// namesBasis reports whether a header is only such words as "PPP", "is_ppp" or "per capita".
func (t *sample) namesBasis(label string) bool {
	said := t.wholeMeaning(label).Said
	return said.Has(meaning.PPP|meaning.Constant|meaning.PerCapita) && !said.Has(meaning.DomesticProduct|meaning.Growth)
}

func isYesOrNo(cell string) bool {
	_, err := meaning.ParseClaim(cell)
	return err == nil
}

func (t *sample) namesCurrency(cell string) bool {
	return t.wholeMeaning(cell).Said.Has(meaning.Dollars | meaning.Currency)
}

func (t *sample) isFigure(cell string) bool {
	_, notAClaim := meaning.ParseClaim(cell)
	return notAClaim != nil && t.series.IsFigure(cell)
}

func (t *sample) isText(c Column) bool { return !t.any(c, t.series.IsFigure) }

// wholeMeaning returns the meaning of a cell whose words are all in the vocabulary, and none for any other.
func (t *sample) wholeMeaning(cell string) meaning.Meaning {
	if len(cell) > 1 && !meaning.IsBlank(cell) {
		if m := t.series.Read(cell); !m.Unknown {
			return m
		}
	}
	return meaning.Meaning{}
}

func (t *sample) namesSeries(cell string) bool {
	return t.wholeMeaning(cell).Said.Has(meaning.DomesticProduct | t.series.Subject&meaning.Population)
}

func (t *sample) namesMoney(cell string) bool {
	m := t.wholeMeaning(cell)
	return m.Scale != meaning.Unscaled || m.Moneys != nil
}

// yearColumn returns the column that dates a column of figures. Where each of several sources has its own,
// it lies on the same side of its figures as the first one does.
func (t *sample) yearColumn(figures int) int {
	for _, role := range []Role{Year, Date} {
		filled := t.filledColumns(role)
		if len(filled) == 0 {
			continue
		}
		next, _ := slices.BinarySearch(filled, figures) // the first to the right of the figures
		if next == 0 {
			return filled[0]
		}
		yearsFollowFigures := filled[0] > 0 && t.holdsFigures(t.columns[filled[0]-1])
		if yearsFollowFigures && next < len(filled) && filled[next] == figures+1 {
			return filled[next]
		}
		return filled[next-1]
	}
	return max(t.first(Year), t.first(Date))
}

// filledColumns returns the indexes of the columns that have a role and some cell.
func (t *sample) filledColumns(role Role) (indexes []int) {
	for _, c := range t.columns {
		if c.Role == role && t.any(c, func(string) bool { return true }) {
			indexes = append(indexes, c.Index)
		}
	}
	return indexes
}

func (t *sample) holdsFigures(c Column) bool { return c.Role == noRole && !t.isText(c) }
