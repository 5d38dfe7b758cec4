package intake

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gdprank/node/gdp"
)

// finish settles what had to wait for the last row. One refusal names all that is missing.
func (t *table) finish() (Result, *Refusal) {
	if t.layout == nil {
		if refusal := t.start(); refusal != nil {
			return Result{}, refusal
		}
	}
	if refusal := t.checkSeries(); refusal != nil {
		return Result{}, refusal
	}
	refusal := &Refusal{Kind: Wrong, found: t.found(), Columns: t.layout.rivals}
	if rivals := t.layout.rivals; len(rivals) == 1 {
		refusal.add("column", "it is not clear that %s is GDP in current US dollars: if it is, pass column=%s", quote(rivals[0]), quote(rivals[0]))
	} else if len(rivals) > 1 {
		refusal.add("column", "several columns may hold GDP: pass column=NAME with one of %s", quoteAll(rivals))
	}
	all := defaults{decimal: t.decimalMark(), year: t.defaultYear(refusal), asOf: t.defaultAsOf(refusal), source: t.defaultSource()}
	all.scale, all.forced = t.defaultScale(refusal)
	sizes := t.complete(all)
	t.checkScale(sizes, refusal)
	t.checkForecasts(refusal)
	if t.bad.count > 0 && t.layout.rivals == nil && (!t.q.SkipInvalid || len(t.figures) == 0) {
		t.bad.explain(refusal, len(t.figures) > 0)
	}
	if t.layout.rivals == nil {
		t.dropRepeats(refusal)
	}
	switch {
	case refusal.Detail != "":
		return Result{}, refusal
	case len(t.figures) == 0:
		return Result{}, refuse(Wrong, "the table holds no GDP figure for any country: it has %d for aggregates, %d of other series and %d blanks",
			t.skipped.Aggregates, t.skipped.OtherSeries, t.skipped.Blank)
	}
	t.skipped.Invalid = t.bad.count
	return Result{t.figures, t.skipped, t.bad.first, t.describe(all, sizes)}, nil
}

// checkSeries refuses a table that says it holds something else. A header or a row that spells out
// "GDP, current, US dollars" outweighs the notes, which may be about other rows and columns.
func (t *table) checkSeries() *Refusal {
	if len(t.figures) == 0 && t.bad.count == 0 && len(t.series.others) > 0 {
		return otherSeries("it holds", t.series.others)
	}
	header, kept := t.layout.values[0].meaning, cmp.Or(t.series.kept, noSeries)
	if header.explicit() || kept.explicit {
		return nil
	}
	var lines []string
	for _, m := range t.notes.measures {
		if !slices.Contains(t.layout.measures, m.term) {
			lines = union(lines, m.line)
		}
	}
	if t.notes.form != "" && t.layout.others == nil && t.series.others == nil {
		lines = union(lines, t.notes.form)
	}
	saysGDP := header.gdp || kept.gdp
	if corner := meaningOf(t.layout.corner); !saysGDP && (corner.other || corner.unknown && (corner.gdp || corner.dollars || corner.scale != unscaled)) {
		lines = union(lines, t.layout.corner)
	}
	if !saysGDP && t.notes.series == "" && t.notes.subject != "" {
		lines = union(lines, t.notes.subject)
	}
	if lines != nil {
		return otherSeries("it says", lines)
	}
	return nil
}

// sizes describes the figures once they have values.
type sizes struct {
	scales    []scale // of the bare numbers
	largest   float64 // of the bare numbers that neither the request nor a unit column vouches for
	text      string  // that figure as it was written
	countries []gdp.Country
}

var errNoYear = errors.New("the row has no year, though other rows do: fill it in, write none, or pass one in the form year=2023")

// complete gives each draft its value and its defaults, and drops those that turn out bad or not to be countries.
func (t *table) complete(all defaults) (s sizes) {
	var (
		bad     badRows
		starred []gdp.Year
		kept    int
	)
	for _, v := range t.layout.values {
		if t.notes.starAhead && v.year != gdp.NoYear && strings.Contains(v.label, "*") {
			starred = append(starred, v.year)
		}
	}
	for i, d := range t.drafts {
		o := t.figures[i]
		if d.micronesia && t.places.pacific {
			t.skipped.Aggregates++
			continue
		}
		// Rows with scales of their own must not hide a row that lacks one.
		byDefault := !d.stated && (all.forced || d.scale == unscaled)
		if byDefault {
			d.scale = all.scale
		}
		if !d.dated {
			o.Year = all.year
		}
		if !d.dated && o.Year != gdp.NoYear && o.Year == t.notes.yearAhead || slices.Contains(starred, o.Year) {
			o.Claim = cmp.Or(o.Claim, gdp.Projection)
		}
		o.AsOf, o.Source = cmp.Or(o.AsOf, all.asOf), cmp.Or(o.Source, all.source)
		a := d.amount()
		var err error
		switch o.GDP, err = a.dollars(d.text, all.decimal, d.scale); {
		case err != nil:
		case o.Year == gdp.NoYear && !d.dated && t.years:
			err = errNoYear
		case o.Year == gdp.NoYear && o.Claim == gdp.Projection:
			err = errYearlessProjection
		}
		if err != nil {
			bad.add(int(d.line), d.text, err)
			continue
		}
		if a.scale == unscaled {
			s.scales = union(s.scales, max(d.scale, ones))
			if byDefault && t.q.scale == unscaled {
				s.count(o, d.text)
			}
		}
		t.figures[kept], t.drafts[kept] = o, d
		kept++
	}
	t.figures, t.drafts = t.figures[:kept], t.drafts[:kept]
	t.bad.merge(bad)
	return s
}

// manyCountries is how many it takes to be sure that one has a GDP of a billion.
const manyCountries = 10

func (s *sizes) count(o gdp.Observation, text string) {
	if o.GDP > s.largest {
		s.largest, s.text = o.GDP, text
	}
	if len(s.countries) < manyCountries {
		s.countries = union(s.countries, o.Country)
	}
}

// checkScale refuses figures too small to be GDP in dollars.
func (t *table) checkScale(s sizes, refusal *Refusal) {
	if s.largest == 0 || s.largest >= 1e9 || s.largest >= 1e6 && len(s.countries) < manyCountries || slices.Contains(refusal.Needs, "unit") {
		return
	}
	refusal.add("unit", "the largest figure, %s, is too small for a GDP in dollars: if the table holds GDP and not GDP per capita, %s",
		quote(s.text), passUnit)
	if t.figures[0].Year == gdp.NoYear && !t.drafts[0].dated && !slices.Contains(refusal.Needs, "year") {
		refusal.Detail += " (it names no year either: to give it one, pass it in the form year=2023)"
	}
}

// checkForecasts refuses an undated table that runs into the future, since nothing tells where its forecasts start.
func (t *table) checkForecasts(refusal *Refusal) {
	if t.layout.projected >= 0 || slices.Contains(refusal.Needs, "as_of") {
		return
	}
	thisYear := gdp.Year(t.q.Now.UTC().Year())
	for _, o := range t.figures {
		if o.Year > thisYear && o.AsOf == gdp.Undated && o.Claim == gdp.Unstated {
			refusal.add("as_of", "the table has figures for %d but no release date, so nothing tells where its forecasts start: "+
				"pass the date of publication, not of download, in the form as_of=2024-04", o.Year)
			return
		}
	}
}

// dropRepeats keeps one of two equal figures. Two values for one country and year usually mean two series,
// so they refuse the table even with skip_invalid.
func (t *table) dropRepeats(refusal *Refusal) {
	var conflicts badRows
	t.figures = keepLast(t.figures, func(earlier, later int) {
		if o, a, b := t.figures[later], t.drafts[earlier], t.drafts[later]; o.GDP != t.figures[earlier].GDP {
			what := o.Country.Name()
			if o.Year != gdp.NoYear {
				what += fmt.Sprint(" in ", o.Year)
			}
			conflicts.add(int(b.line), b.text, fmt.Errorf("%s has two values, %s on line %d and %s on line %d: keep one",
				what, quote(a.text), a.line, quote(b.text), b.line))
		}
	})
	if conflicts.count > 0 {
		refusal.add("", "%s", conflicts.first[0].Message)
		conflicts.merge(badRows{first: refusal.BadRows})
		refusal.BadRows = conflicts.first
	}
}

func (t *table) describe(all defaults, s sizes) *Reading {
	r, header := t.reading, t.layout.values[0]
	r.Source, r.AsOf = t.figures[0].Source, t.figures[0].AsOf
	for _, o := range t.figures {
		if o.Year != gdp.NoYear {
			r.FirstYear, r.LastYear = min(cmp.Or(r.FirstYear, o.Year), o.Year), max(r.LastYear, o.Year)
		}
		if o.Source != r.Source {
			r.Source = all.source
		}
		if o.AsOf != r.AsOf {
			r.AsOf = all.asOf
		}
	}
	switch kept := cmp.Or(t.series.kept, noSeries); {
	case kept.gdp:
		r.Series = kept.name
	case header.gdp:
		r.Series = t.layout.values.name()
	default:
		r.Series = clip(t.notes.series, 200)
	}
	var units []string
	for _, unit := range s.scales {
		units = append(units, unit.String())
	}
	r.Unit = cmp.Or(strings.Join(units, ", "), ones.String())
	if o := t.figures[0]; t.notes.forecasts != "" && o.AsOf == gdp.Undated && o.Claim == gdp.Unstated {
		r.note("the table says %s but has no release date, so no figure counts as a projection: as_of=2024-04 gives one", quote(t.notes.forecasts))
	}
	if r.Series == "" {
		r.note("the table does not say what it holds: taken as GDP in current US dollars")
	}
	return &r
}
