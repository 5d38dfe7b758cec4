package intake

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"gdprank/node/gdp"
)

// A draft is the part of a figure that has to wait for the end of the table.
type draft struct {
	text       string
	line       int32
	scale      scale // from the row
	stated     bool  // that scale is from a unit column, and stands whatever the request says
	dated      bool  // the row or the column gives the year, or says that there is none
	micronesia bool
	plain      bool // the text is only digits and a sure decimal point, as most are
}

func (d *draft) amount() amount {
	if d.plain {
		return amount{digits: d.text, marks: 1, shows: decimalPoint}
	}
	a, _ := scanAmount(d.text)
	return a
}

// readRow reads one row of the body.
func (t *table) readRow(r row) *Refusal {
	place := t.places.of(r)
	if place.Kind == gdp.IsUnknown {
		return t.readStray(r)
	}
	if t.strays.count > 0 {
		t.bad.merge(t.strays)
		t.strays = badRows{}
	}
	l, series := t.layout, t.series.of(r)
	switch {
	case t.separator != 0 && l.overflows(r):
		t.reject(r, faultf(r.text(), "has more cells than the header or the other rows: put quotes round a cell that holds %q", t.separator))
		return nil
	case series.other:
		t.series.passOver(series)
		t.skipped.OtherSeries += t.passOver(r)
		return nil
	case place.Kind == gdp.IsAggregate:
		figures := t.passOver(r)
		t.skipped.Aggregates += figures
		t.skipped.Blank += len(l.values) - figures
		return nil
	}
	for _, column := range l.others {
		if !isBlank(r.cell(column)) {
			t.skipped.OtherSeries++
		}
	}
	t.reject(r, t.readFigures(r, place, series))
	if len(t.figures) > gdp.MaxFigures {
		return tooManyFigures()
	}
	return nil
}

// overflows reports whether a separator inside a cell has pushed the cells after it out of their columns.
// A footnote's letter or digit may stand in a last column that has no name.
func (l *layout) overflows(r row) bool {
	if l.header.cells == nil {
		return len(r.cells) > l.header.width
	}
	if len(r.cells) <= l.named {
		return false
	}
	unnamed := r.cell(l.named)
	return r.width > l.header.width || len(unnamed) > 1 && isAmount(unnamed) && l.values[len(l.values)-1].index == l.named-1
}

func (t *table) reject(r row, f fault) {
	if f.err != nil {
		t.bad.add(r.line, f.value, f.err)
	}
}

// passOver counts the figures of a row that is not stored. They still show how the table writes its numbers.
func (t *table) passOver(r row) (figures int) {
	for i := range t.layout.values {
		if cell := r.cell(t.layout.values[i].index); !isBlank(cell) {
			figures++
			if t.hints.points+t.hints.commas >= headRows {
				continue
			} else if a, ok := scanAmount(cell); ok {
				t.hints.count(a)
			}
		}
	}
	return figures
}

var (
	errUnnamedSeries = errors.New("the row does not name its series, though other rows do: fill it in")
	// A table of each country's latest figure marks the older ones: "1,234 (2021)".
	ownYear = regexp.MustCompile(`^(.*\S)\s*\((\d{4})(?: est\.?)?\)$`)
)

// readFigures drafts the figures of a country's row. The fault is the whole row's; a bad cell spoils only itself.
func (t *table) readFigures(r row, place rowPlace, series *rowSeries) fault {
	l := t.layout
	base := gdp.Observation{Country: place.Country}
	d := draft{line: int32(r.line), scale: series.scale, stated: series.stated, micronesia: place.micronesia}
	if f := t.readDetails(r, &base, &d); f.err != nil {
		return f
	}
	lastActual, err := parseLastActual(r.cell(l.lastActual))
	if err != nil {
		return fault{r.cell(l.lastActual), err}
	}
	t.series.named = t.series.named || !series.unnamed
	for i := range l.values {
		v, o, d := &l.values[i], base, d
		if d.text = r.cell(v.index); isBlank(d.text) {
			t.skipped.Blank++
			continue
		}
		if v.year != gdp.NoYear && d.dated && v.year != o.Year {
			return faultf(r.cell(l.year), "is the row's year, but the header of its figure is %s: is that a base year of constant prices?", quote(v.label))
		} else if v.year != gdp.NoYear {
			o.Year, d.dated = v.year, true
		}
		a, ok := scanAmount(d.text)
		if !ok && len(l.values) == 1 && l.year < 0 {
			if m := ownYear.FindStringSubmatch(withoutFootnotes(d.text)); m != nil {
				if o.Year, d.dated = plainYear(m[2]); d.dated {
					d.text = m[1]
					a, ok = scanAmount(d.text)
				}
			}
		}
		switch {
		case !ok:
			t.bad.add(r.line, d.text, notAnAmount(d.text))
			continue
		case a.zero:
			t.skipped.Blank++
			continue
		case series.fault.err != nil:
			return series.fault
		case series.unnamed && (t.series.named || len(t.series.others) > 0):
			return fault{d.text, errUnnamedSeries}
		case o.Claim != gdp.Unstated:
		case v.forecast || series.forecast || lastActual != gdp.NoYear && o.Year > lastActual:
			o.Claim = gdp.Projection
		case lastActual != gdp.NoYear:
			o.Claim = gdp.Actual
		}
		t.marks.count(a)
		d.plain = a.plain() && len(a.digits) == len(d.text)
		t.series.kept = cmp.Or(t.series.kept, series)
		t.figures, t.drafts = append(t.figures, o), append(t.drafts, d)
	}
	return fault{}
}

// readDetails reads the cells that apply to every figure of a row.
func (t *table) readDetails(r row, o *gdp.Observation, d *draft) fault {
	l := t.layout
	var err error
	if cell := r.cell(l.year); !isBlank(cell) {
		if o.Year, err = t.parseYear(cell); err != nil {
			return fault{cell, err}
		}
		d.dated, t.years = true, true
	}
	if cell := r.cell(l.asOf); !isBlank(cell) {
		if cell != t.asOfText {
			date, err := t.q.parseAsOf(t.sheet, cell)
			if err != nil {
				return fault{cell, err}
			}
			t.asOfText, t.asOf = cell, date
		}
		o.AsOf = t.asOf
	}
	if cell := r.cell(l.projected); !isBlank(cell) {
		if o.Claim, err = parseClaim(cell); err != nil {
			return fault{cell, err}
		}
	}
	if r.cell(l.source) != "" {
		if o.Source, err = t.sourceOf(r.cells[l.source]); err != nil {
			return fault{r.cell(l.source), err}
		}
	}
	return fault{}
}

// sourceOf makes one copy of each source, which the figures share.
func (t *table) sourceOf(cell string) (string, error) {
	if source, ok := t.sources[cell]; ok {
		return source, nil
	}
	source := strings.Clone(strings.ToValidUTF8(restore(cell), "\ufffd"))
	if err := checkSource(source); err != nil {
		return "", err
	}
	if len(t.sources) < gdp.MaxFigures {
		t.sources[cell] = source
	}
	return source, nil
}

// parseLastActual reads "2021" or "FY2021/22". The earlier year is taken, so that no forecast is shown as fact.
func parseLastActual(cell string) (gdp.Year, error) {
	if isBlank(cell) || cell == "0" {
		return gdp.NoYear, nil
	}
	digits := strings.TrimLeft(cell, "FY ")
	if year, ok := plainYear(digits[:min(len(digits), 4)]); ok {
		return year, nil
	}
	return gdp.NoYear, fmt.Errorf("%s should be the last year before the forecasts start: write that year", quote(cell))
}
