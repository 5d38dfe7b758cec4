package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/wire"
)

// reading describes a table that gave some figures. Its source and date are those that all share, or else the defaults.
func (f *finisher) reading() *wire.Reading {
	first := f.figures[0]
	r := &wire.Reading{
		Format: f.info.Format, Shape: "wide", Series: f.nameOfSeries(&f.description), Columns: f.explain(f.Series),
		Source: first.Source,
	}
	countries := *f.countries[0]
	if countries.label == f.corner { // that label is about the figures
		countries.label = ""
	}
	if f.transposed != nil {
		r.Shape = "transposed"
	} else if r.CountryColumn = countries.name(); len(f.values) == 1 {
		r.Shape, r.ValueColumn = "long", f.values[0].name()
	}
	if f.year != none {
		r.YearColumn = f.columns[f.year].name()
	}
	asOf := first.AsOf
	for _, o := range f.figures {
		if year := int(o.Year); o.Year != gdp.NoYear {
			r.FirstYear, r.LastYear = min(cmp.Or(r.FirstYear, year), year), max(r.LastYear, year)
		}
		if o.Source != r.Source {
			r.Source = f.defaults.Source
		}
		if o.AsOf != asOf {
			asOf = f.defaults.AsOf
		}
	}
	if asOf != gdp.Undated {
		r.AsOf = new(asOf.Time())
	}
	var units []string
	for s, isUsed := range f.sizes.scales {
		if isUsed {
			units = append(units, f.Series.UnitFor(gdp.Scale(s)))
		}
	}
	r.Unit = cmp.Or(strings.Join(units, ", "), f.Series.UnitFor(gdp.Ones))

	forecast := slices.IndexFunc(f.notes.lines, func(l note) bool { return l.words.Said.Has(meaning.Forecast) })
	if forecast >= 0 && first.AsOf == gdp.Undated && first.Claim == gdp.Unstated {
		f.remark("the table says %s but has no release date, so no figure counts as a projection: to give it one, undo this and send it with as_of=YYYY-MM",
			refusal.Quote(f.notes.lines[forecast].text))
	}
	if r.Series == "" {
		f.remark("the table does not say what it holds: taken as %s", f.Series.Title)
	}
	r.Notes = f.remarks
	return r
}

// explain lists the columns for a receipt. Columns that differ only in their year are one entry, and a long list leaves
// out those that were not read.
func (p *plan) explain(wanted *meaning.Series) (all []wire.Column) {
	const most = 40
	groups := map[int]columnGroup{} // by their first column, and nil for their others
	for _, r := range slices.Concat(p.groups, []columnGroup{p.values}) {
		for _, c := range r {
			groups[c.index] = nil
		}
		groups[r[0].index] = r
	}
	for _, c := range p.columns {
		e := wire.Column{Name: c.name(), Role: roleNames[c.role], Why: cmp.Or(c.why, "its header says so")}
		switch r, isInGroup := groups[c.index]; {
		case c.index == p.values[0].index:
			e.Name, e.Role, e.Why = r.span(), "value", p.why
		case isInGroup && r == nil, c.label == "" && c.role == noRole:
			continue
		case isInGroup && r.score(wanted) == ruledOut:
			e.Name, e.Role, e.Why = r.span(), "other_series", "its header names something else"
		case isInGroup:
			e.Name, e.Role, e.Why = r.span(), "ignored", "it is not the column of figures"
		case c.role == noRole:
			e.Role, e.Why = "ignored", "its header gives it no role"
		case e.Role == "year" && c.index != p.year:
			e.Role, e.Why = "ignored", "the years come from elsewhere"
		case c.role == country && p.transposed != nil:
			e.Name, e.Why = "the header", "the table has a column for each country"
		}
		all = append(all, e)
	}
	if count := len(all); count > most {
		all = slices.DeleteFunc(all, func(e wire.Column) bool { return e.Role == "ignored" || e.Role == "other_series" })
		all = all[:min(len(all), most-1)]
		all = append(all, wire.Column{Name: fmt.Sprint(count-len(all), " more"), Role: "ignored", Why: "there are too many to list"})
	}
	return all
}
