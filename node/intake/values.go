package intake

import (
	"fmt"
	"slices"
	"strings"

	"gdprank/node/gdp"
)

// A valueColumn may hold figures.
type valueColumn struct {
	column
	meaning
	year gdp.Year // from its label
}

// A candidate is the columns of one series: one column, or several that differ only in their year.
type candidate []valueColumn

// A choice is the candidate that a table is read from.
type choice struct {
	values   candidate
	others   []int    // columns of other series
	measures []string // what those hold, which a title may mention without meaning the figures
	rivals   []string // if the request must say which column is meant: the names to choose from
	guessed  bool     // nothing in the header suggests that the values are GDP
}

func (c choice) wide() bool { return len(c.values) > 1 && c.values[0].year != gdp.NoYear }

// A fit is how well a candidate's label says that it is GDP.
type fit uint8

const (
	unknownFit fit = iota // "Score"
	plainFit              // "Value", "US$ million", "IMF (2024)"
	namedFit              // "GDP", or a bare year
)

func (c candidate) fit() fit {
	switch v := c[0]; {
	case v.gdp || v.stem == "" && v.year != gdp.NoYear:
		return namedFit
	case !v.unknown && (v.stem != "" || len(v.label) > 2): // not "#" or "X", which number the rows
		return plainFit
	}
	return unknownFit
}

func (c candidate) name() string {
	if len(c) > 1 && c[0].stem != "" {
		label := strings.ReplaceAll(c[0].label, fmt.Sprint(c[0].year), "")
		return clip(strings.Trim(strings.ReplaceAll(label, "()", ""), " _-,"), 120)
	}
	return clip(c[0].name(), 120)
}

func (h *header) candidates() (all []candidate) {
	byStem := map[string]int{}
	for _, c := range h.columns {
		if c.role != noRole {
			continue
		}
		v := valueColumn{column: c, meaning: meaningOf(c.label)}
		if year := yearOfLabel(c.label); year != gdp.NoYear {
			v.meaning, v.year = meaning{}, year
		} else if len(v.years) == 1 {
			v.year = v.years[0]
		} else if len(v.years) > 1 {
			v.unknown = true
		}
		if i, ok := byStem[v.stem]; ok && v.year != gdp.NoYear {
			all[i] = append(all[i], v)
			continue
		} else if v.year != gdp.NoYear {
			byStem[v.stem] = len(all)
		}
		all = append(all, candidate{v})
	}
	return all
}

// chooseValues picks the columns of GDP, or the ones that the request names. If it cannot tell, it still picks one,
// so that the rest of the table is checked and one refusal can name all that is missing.
func (h *header) chooseValues(wanted string) (choice, *Refusal) {
	var (
		ch        choice
		usable    []candidate
		otherwise []string
	)
	all := h.candidates()
	for _, c := range all {
		numeric := slices.ContainsFunc(c, func(v valueColumn) bool { return h.any(v.column, hasDigit) })
		switch {
		case c[0].other:
			// A title's PPP may be about a column of GDP (PPP), but is not only about one of GDP per capita (PPP).
			if ch.measures = append(ch.measures, c[0].measures...); c[0].measures == nil && !c[0].subject {
				ch.measures = append(ch.measures, c[0].moneys...)
			}
			for _, v := range c {
				ch.others = append(ch.others, v.index)
			}
			if numeric {
				otherwise = append(otherwise, c[0].label)
			}
		case c.fit() == namedFit || c.fit() == plainFit && (numeric || c[0].stem == "value") || h.mostly(c[0].column, isAmount):
			usable = append(usable, c)
		}
	}
	if wanted != "" {
		return ch.withWanted(wanted, all, usable)
	}
	best := unknownFit
	for _, c := range usable {
		best = max(best, c.fit())
	}
	usable = slices.DeleteFunc(usable, func(c candidate) bool { return c.fit() < best })
	if filled := slices.DeleteFunc(slices.Clone(usable), h.isEmpty); len(filled) > 0 {
		usable = filled
	}
	switch {
	case len(otherwise) > 0 && best == unknownFit:
		return ch, otherSeries("its columns hold", otherwise)
	case len(usable) == 0:
		return ch, refuse(Wrong, "no column of GDP figures was found among %s: name it gdp", quoteAll(h.labels()))
	}
	ch.values, ch.guessed = usable[0], best == unknownFit && h.row.cells != nil
	if len(usable) > 1 || ch.guessed || ch.values[0].unknown {
		ch.rivals = namesOf(usable)
	}
	return ch, nil
}

func hasDigit(cell string) bool { return strings.ContainsAny(cell, "0123456789") }

func (h *header) isEmpty(c candidate) bool {
	return !slices.ContainsFunc(c, func(v valueColumn) bool { return h.any(v.column, hasDigit) })
}

func namesOf(candidates []candidate) (names []string) {
	for _, c := range candidates[:min(len(candidates), 50)] {
		names = append(names, c.name())
	}
	return names
}

// withWanted picks the column with the given label, or the columns that have it beside their years.
func (ch choice) withWanted(wanted string, all, usable []candidate) (choice, *Refusal) {
	var matches []candidate
	key := keyOf(wanted)
	for _, c := range all {
		if keyOf(c.name()) == key && c[0].stem != "" {
			matches = append(matches, c)
			continue
		}
		for _, v := range c {
			if keyOf(v.name()) == key {
				matches = append(matches, candidate{v})
			}
		}
	}
	switch {
	case len(matches) == 0:
		refusal := &Refusal{Kind: Wrong, Columns: namesOf(usable), found: foundOtherSeries}
		if len(usable) == 0 {
			refusal.Columns, refusal.found = namesOf(all), foundNothing
		}
		refusal.add("column", "no column of values is called %s: pass column=NAME with one of %s", quote(wanted), quoteAll(refusal.Columns))
		return ch, refusal
	case len(matches) > 1:
		return ch, refuse(Wrong, "%d columns are called %s: give each a header of its own", len(matches), quote(wanted)).having(foundGDP)
	case matches[0][0].other:
		return ch, otherSeries("that column holds", []string{matches[0][0].label})
	}
	ch.values = matches[0]
	return ch, nil
}

func otherSeries(says string, texts []string) *Refusal {
	return refuse(Wrong, "the table has no series of GDP in current US dollars: %s %s. Download GDP at current prices in US dollars "+
		"(NY.GDP.MKTP.CD at the World Bank, NGDPD at the IMF)", says, quoteAll(texts)).having(foundOtherSeries)
}
