package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
)

// A Reading says how a table was understood, so that a person can check it.
type Reading struct {
	Format        string // such as "csv", "xlsx" or "csv in zip"
	Shape         string // "long", "wide" or "transposed", which has a column for each country
	CountryColumn string
	YearColumn    string // empty for a wide table, and for one without years
	ValueColumn   string // empty for a wide table
	Series        string // what the table says that it holds
	Unit          string // the scale of its bare numbers
	Source        string
	FirstYear     gdp.Year
	LastYear      gdp.Year
	AsOf          gdp.Date
	Columns       []Explanation
	Notes         []string // such as: page 1 of 3
}

// An Explanation says what one column, or a group of columns, was taken as.
type Explanation struct {
	Name, Role, Why string
}

func (r *Reading) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// reading describes a table that gave some figures. Its source and date are those that all share, or else the defaults.
func (f *finisher) reading() *Reading {
	first := f.figures[0]
	r := &Reading{
		Format: f.info.Format, Shape: "wide", Series: f.nameOfSeries(&f.description), Columns: f.explain(f.Series),
		Source: first.Source, AsOf: first.AsOf, Notes: f.remarks,
	}
	countries := f.countries[0]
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
	for i := range f.figures {
		o := &f.figures[i]
		if o.Year != gdp.NoYear {
			r.FirstYear, r.LastYear = min(cmp.Or(r.FirstYear, o.Year), o.Year), max(r.LastYear, o.Year)
		}
		if o.Source != r.Source {
			r.Source = f.defaults.Source
		}
		if o.AsOf != r.AsOf {
			r.AsOf = f.defaults.AsOf
		}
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
		r.note("the table says %s but has no release date, so no figure counts as a projection: to give it one, undo this and send it with as_of=YYYY-MM",
			refusal.Quote(f.notes.lines[forecast].text))
	}
	if r.Series == "" {
		r.note("the table does not say what it holds: taken as %s", f.Series.Title)
	}
	return r
}

// explain lists the columns for a receipt. Columns that differ only in their year are one entry, and a long list leaves
// out those that were not read.
func (p *plan) explain(wanted *meaning.Series) (all []Explanation) {
	const most = 40
	groups := map[int]columnGroup{} // by their first column, and nil for their others
	for _, r := range slices.Concat(p.groups, []columnGroup{p.values}) {
		for _, c := range r {
			groups[c.index] = nil
		}
		groups[r[0].index] = r
	}
	for _, c := range p.columns {
		e := Explanation{c.name(), roleNames[c.role], cmp.Or(c.why, "its header says so")}
		switch r, isInGroup := groups[c.index]; {
		case c.index == p.values[0].index:
			e = Explanation{r.span(), "value", p.why}
		case isInGroup && r == nil, c.label == "" && c.role == noRole:
			continue
		case isInGroup && r.score(wanted) == ruledOut:
			e = Explanation{r.span(), "other_series", "its header names something else"}
		case isInGroup:
			e = Explanation{r.span(), "ignored", "it is not the column of figures"}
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
		all = slices.DeleteFunc(all, func(e Explanation) bool { return e.Role == "ignored" || e.Role == "other_series" })
		all = all[:min(len(all), most-1)]
		all = append(all, Explanation{fmt.Sprint(count-len(all), " more"), "ignored", "there are too many to list"})
	}
	return all
}
