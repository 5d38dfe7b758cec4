package plan

import (
	"fmt"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
)

// A ValueColumn is a column that may hold figures.
type ValueColumn struct {
	Column
	Says meaning.Meaning // what its label means
	Year gdp.Year        // from its label
}

// A Run is the columns of one series: one column, or several whose labels differ only in their year.
type Run []ValueColumn

// Name returns the label of a run, without the year if that differs between its columns.
// A run of bare years is "1960 to 2023".
func (r Run) Name() string {
	first := r[0]
	name := first.Name()
	if len(r) > 1 && first.Says.Stem == "" {
		name = r.span()
	} else if len(r) > 1 {
		name = strings.ReplaceAll(name, fmt.Sprint(first.Year), "")
		name = strings.Trim(strings.ReplaceAll(name, "()", ""), " _-,")
	}
	return refusal.Clip(name, 120)
}

// A fit is how well a run's label says that it holds the wanted series.
type fit uint8

const (
	unknownFit fit = iota // "Score"
	plainFit              // "Value", "US$ million", "IMF (2024)"
	namedFit              // "GDP", or a bare year
)

func (r Run) fit() fit {
	first := r[0]
	isBareYear := first.Says.Stem == "" && first.Year != gdp.NoYear
	saysMoney := first.Says.InUnit || first.Says.Scale != meaning.Unscaled
	isTooShort := len(first.Label) <= 2 && !saysMoney // "#" and "X" number the rows, and "s" may be anything
	switch {
	case first.Says.Named || isBareYear:
		return namedFit
	case first.Says.Unknown || isTooShort:
		return unknownFit
	}
	return plainFit
}

// runs groups the columns that have no role.
func (t *sample) runs() (all []Run) {
	byStem := map[string]int{} // indexes in all, of the runs that have years
	for _, c := range t.columns {
		if c.Role != noRole {
			continue
		}
		v := valueColumn(c, t.series)
		if v.Year == gdp.NoYear {
			all = append(all, Run{v})
		} else if i, ok := byStem[v.Says.Stem]; ok {
			all[i] = append(all[i], v)
		} else {
			byStem[v.Says.Stem] = len(all)
			all = append(all, Run{v})
		}
	}
	return all
}

func valueColumn(c Column, series *meaning.Series) ValueColumn {
	if year := yearOfLabel(c.Label); year != gdp.NoYear {
		return ValueColumn{Column: c, Year: year}
	}
	v := ValueColumn{Column: c, Says: series.Read(c.Label)}
	v.Says.Other = v.Says.Other || series.IsMissedBy(v.Says.Said)
	if years := v.Says.Years; len(years) == 1 {
		v.Year = years[0]
	} else if len(years) > 1 { // a span of years, or a change between two
		v.Says.Unknown = true
	}
	return v
}

// hasDigits reports whether some cell of a run might be a number.
func (t *sample) hasDigits(r Run) bool {
	for _, v := range r {
		if t.any(v.Column, meaning.HasDigit) {
			return true
		}
	}
	return false
}

// mayHoldFigures reports whether a run that its label does not rule out is worth choosing from.
// The less the label says, the more the cells must.
func (t *sample) mayHoldFigures(r Run) bool {
	switch r.fit() {
	case namedFit:
		return true
	case plainFit:
		return r[0].Says.Stem == "value" || t.hasDigits(r)
	}
	return t.mostly(r[0].Column, t.series.IsFigure)
}

// mayHoldNegatives reports whether cells such as "(9)" may be the figures. They are not read, since a footnote's mark
// looks the same, but a column of ranks beside them must not be taken in their place.
func (t *sample) mayHoldNegatives(r Run) bool {
	return t.series.Above < 0 && t.mostly(r[0].Column, looksNumeric)
}

// names lists runs for a sender to choose from.
func names(runs []Run) (names []string) {
	const most = 50
	for _, r := range runs[:min(len(runs), most)] {
		names = append(names, r.Name())
	}
	return names
}
