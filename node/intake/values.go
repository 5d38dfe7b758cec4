package intake

import (
	"fmt"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
)

// A columnGroup is the columns of one series: one column, or several whose labels differ only in their year.
type columnGroup []*column

// name returns the label of a group, without the year if that differs between its columns.
func (r columnGroup) name() string {
	if len(r) == 1 || r[0].says.Stem == "" {
		return r.span()
	}
	name := strings.ReplaceAll(r[0].name(), fmt.Sprint(r[0].year), "")
	return strings.Trim(strings.ReplaceAll(name, "()", ""), " _-,")
}

// span names a group by its first and last column: "1960 to 2023".
func (r columnGroup) span() string {
	if len(r) == 1 {
		return r[0].name()
	}
	return r[0].name() + " to " + r[len(r)-1].name()
}

// A choice is the columns that the figures are read from, and what is known of the others.
type choice struct {
	values  columnGroup
	why     string   // those were chosen
	rivals  []string // if the request must say which column is meant: the names to choose from
	guessed bool     // nothing in the header suggests that the values are the wanted series

	groups []columnGroup // all that may hold figures of any series
}

// findGroups joins the columns that have no role, and keeps those that may hold figures. The less a label says, the
// more the cells must.
func (p *plan) findGroups() (all []columnGroup) {
	byStem := map[string]int{} // indexes in all, of the groups that have years
	for _, c := range p.columns {
		if c.role != noRole {
			continue
		}
		if meaning.IsEarlyYear(c.label) && len(c.label) > 2 {
			p.earlyYears = append(p.earlyYears, c.index)
			continue
		}
		if c.year = yearOf(c.label); c.year == gdp.NoYear {
			c.says = readWords(c.label)
		}
		if len(c.says.Years) == 1 {
			c.year = c.says.Years[0]
		}
		// Several years are a span, or a change between two. "#" and "X" number the rows, and "s" may be anything.
		isTooShort := c.label != "" && len(c.label) <= 2 && c.says.Scale == gdp.Unscaled && !c.says.Said.Has(meaning.Dollars)
		c.says.Unknown = c.says.Unknown || len(c.says.Years) > 1 || isTooShort
		if i, ok := byStem[c.says.Stem]; ok && c.year != gdp.NoYear {
			all[i] = append(all[i], c)
			continue
		}
		if c.year != gdp.NoYear {
			byStem[c.says.Stem] = len(all)
		}
		all = append(all, columnGroup{c})
	}
	return slices.DeleteFunc(all, func(r columnGroup) bool {
		c := r[0]
		if c.says.Unknown && !c.says.Said.Has(meaning.Subjects) || c.label == "" {
			return !c.mostly(isNumber) && (len(p.header) > 0 || !c.any(isNumber))
		}
		return c.year == gdp.NoYear && c.says.Stem != "value" && !c.says.Said.Has(meaning.DomesticProduct|meaning.Population) && !r.hasDigits()
	})
}

func (r columnGroup) hasDigits() bool { return slices.ContainsFunc(r, (*column).hasDigits) }

// score says how well a group's label fits a series. A bare year fits as well as any words.
func (r columnGroup) score(wanted *meaning.Series) int {
	says := r[0].says
	if says.Stem == "" && r[0].year != gdp.NoYear {
		says.Said = wanted.Subject
	}
	if says.Said.Has(wanted.Subject) { // between two that name the series, only the sender can choose
		says.Unknown = false
	}
	if r[0].label == "" {
		says.Unknown = true
	}
	return scoreOf(wanted, says)
}

// chooseValues picks the columns of the wanted series, or those with the header that the request gives. If several may
// hold the figures, it picks one and lists the rivals, so that one refusal can name all that is missing. If all are of
// other series, it picks one too: the rows and footers may still show which boards would take them.
func (p *plan) chooseValues(r *request) error {
	if p.groups = p.findGroups(); len(p.groups) == 0 {
		return refusal.New(refusal.Wrong, "no column of %s figures was found among %s: if one holds them, name it %[1]s",
			r.Series.Name, refusal.QuoteAll(slices.Concat(p.header, p.body)[0].Filled()))
	}
	top := ruledOut
	for _, g := range p.groups {
		top = max(top, g.score(r.Series))
	}
	best := slices.DeleteFunc(slices.Clone(p.groups), func(g columnGroup) bool { return g.score(r.Series) < top })
	if slices.ContainsFunc(best, columnGroup.hasDigits) {
		best = slices.DeleteFunc(best, func(g columnGroup) bool { return !g.hasDigits() })
	}
	p.values, p.why = best[0], "its header fits the series best"
	if r.Column != "" {
		return p.chooseCalled(r)
	}
	// A header that says nothing known is no rival to one that names another series.
	other := slices.IndexFunc(p.groups, func(g columnGroup) bool { return g.score(r.Series) == ruledOut && !g[0].says.Said.Has(meaning.Label) })
	if top == 0 && other >= 0 {
		p.values, top = p.groups[other], ruledOut
	}
	p.guessed = top == 0 && len(p.header) > 0
	if top != ruledOut && (len(best) > 1 || p.guessed) {
		p.rivals = names(best)
	}
	if len(p.rivals) > 1 && len(slices.Compact(slices.Clone(p.rivals))) == 1 {
		return sameHeader(p.rivals[0])
	}
	return nil
}

// chooseCalled picks the column with the header that the request gives, or the columns that have it beside their years.
// The sender then answers for the unknown words in it.
func (p *plan) chooseCalled(r *request) error {
	var matches []columnGroup
	key := meaning.Key(r.Column)
	for _, whole := range p.groups {
		if meaning.Key(whole.name()) == key {
			matches = append(matches, whole)
		} else if i := slices.IndexFunc(whole, func(c *column) bool { return meaning.Key(c.name()) == key }); i >= 0 {
			matches = append(matches, whole[i:i+1])
		}
	}
	if len(matches) > 1 {
		return sameHeader(r.Column)
	}
	if len(matches) == 1 {
		p.values, p.why = matches[0], "the request names it"
		p.values[0].says.Unknown = false
		return nil
	}
	usable := names(slices.DeleteFunc(p.groups, func(g columnGroup) bool { return g.score(r.Series) == ruledOut }))
	if usable == nil {
		return refusal.New(refusal.Wrong, "no column of values is called %s, and no other holds figures", refusal.Quote(r.Column))
	}
	refused := &Refusal{Kind: refusal.Wrong, Columns: usable, Found: refusal.FoundTable}
	refused.Add("column", "no column of values is called %s: pass column=NAME with one of %s", refusal.Quote(r.Column), refusal.QuoteAll(usable))
	return refused
}

func sameHeader(header string) error {
	return refusal.New(refusal.Wrong, "several columns are called %s: give each a header of its own", refusal.Quote(header)).Having(refusal.FoundFigures)
}

// names lists groups for a sender to choose from.
func names(groups []columnGroup) (names []string) {
	const most = 50
	for _, r := range groups[:min(len(groups), most)] {
		names = append(names, r.name())
	}
	return names
}
