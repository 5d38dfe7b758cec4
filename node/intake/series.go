package intake

import (
	"cmp"
	"slices"
	"strings"
)

// A rowSeries is what the series, unit and scale cells of a row say about its figures.
type rowSeries struct {
	name     string
	other    bool // not GDP in current US dollars
	gdp      bool // it says GDP
	explicit bool // and current US dollars
	unnamed  bool // the table has a column that names series, and it is empty here
	forecast bool
	scale    scale
	stated   bool // the scale is a word of the unit option, in a unit column
	fault    fault
}

// A seriesFinder works out each distinct series once.
type seriesFinder struct {
	layout *layout
	key    []byte
	known  map[string]*rowSeries

	kept   *rowSeries // the first that held GDP
	named  bool       // some row names its series
	others []string   // the names of those passed over, the ones nearest to GDP first
}

// maxSeries is generous, since some publishers put the country in a series code.
const maxSeries = 100_000

var noSeries = &rowSeries{}

func (f *seriesFinder) of(r row) *rowSeries {
	if len(f.layout.series) == 0 {
		return noSeries
	}
	f.key = f.key[:0]
	for _, c := range f.layout.series {
		cell := r.cell(c.index)
		f.key = append(append(f.key, cell[:min(len(cell), maxText)]...), 0)
	}
	s, ok := f.known[string(f.key)]
	if !ok {
		s = f.describe(r)
		f.known[string(f.key)] = s
	}
	return s
}

func (f *seriesFinder) describe(r row) *rowSeries {
	var (
		s                       rowSeries
		names, codes            []string
		all                     meaning
		certain, unknown, named bool
		foreignCode             bool
	)
	for _, c := range f.layout.series {
		cell := r.cell(c.index)
		s.unnamed = s.unnamed || c.role == seriesRole || c.role == seriesCodeRole
		if isBlank(cell) {
			continue
		}
		text, isCode := seriesCodes[cell]
		if !isCode || c.role == scaleRole || c.role == remarkRole || c.role == commentRole {
			text, isCode = cell, embeddedCode.FindString(cell) == cell
		}
		m := meaningOf(text)
		switch c.role {
		case scaleRole:
			s.takeScale(cell, scaleOfCell(cell, m))
			continue
		case remarkRole, commentRole:
			if c.role == commentRole && m.unknown {
				continue
			}
			if len(cell) > 1 && m.scale != unscaled && !m.unknown && !m.scaleUnclear { // one letter is a footnote's
				s.takeScale(cell, m.scale)
			}
			s.forecast = s.forecast || m.forecast || c.role == remarkRole && cell == "F" // as SDMX marks one
			if len(m.rulesOut()) > 0 || m.stem == "real" {
				all.other, names = true, append(names, cell)
			}
			continue
		case seriesCodeRole:
			codes = append(codes, cell)
			if m.unknown && !isCode {
				all.other = all.other || otherCode.MatchString(spellOut(cell))
				foreignCode = true
				continue
			}
		case unitRole:
			if unit, err := parseUnit(cell); err == nil && keyOf(c.label) == "unit" {
				m.scale, s.stated = unit, true
			}
			names = append(names, cell)
			all.other = all.other || m.unknown || len(m.years) > 0
		default:
			if names, named = append(names, cell), true; isCode && m.other {
				names[len(names)-1] += " (" + text + ")"
			}
			unknown = unknown || m.unknown
		}
		certain = certain || isCode && m.explicit()
		all.gdp, all.dollars, all.current = all.gdp || m.gdp, all.dollars || m.dollars, all.current || m.current
		all.other, s.forecast = all.other || m.other, s.forecast || m.forecast
		if m.scaleUnclear {
			s.takeScale(cell, unscaled)
		} else if m.scale != unscaled {
			s.takeScale(cell, m.scale)
		}
	}
	s.unnamed = s.unnamed && !named && len(codes) == 0
	// A known code vouches for a name in any language; a code that is not known leaves it to the name.
	s.other = all.other || !certain && (unknown || foreignCode && !named)
	s.gdp, s.explicit = all.gdp, all.explicit()
	if !named {
		names = append(codes, names...)
	}
	s.name = clip(strings.Join(slices.Compact(names), "; "), 200)
	return &s
}

func (s *rowSeries) takeScale(cell string, found scale) {
	if found == unscaled || s.scale > ones && found > ones && found != s.scale {
		s.fault = faultf(cell, "does not give one clear scale: write %s", strings.Join(unitNames[ones:], ", "))
	}
	s.scale = max(s.scale, found)
}

// scaleOfCell reads a scale column: a word, a power of ten as in SDMX, or a factor.
func scaleOfCell(cell string, m meaning) scale {
	for s := ones; s <= trillions; s++ {
		if zeros := strings.Repeat("0", s.power()); cell == formatNumber(float64(s.power())) || strings.ReplaceAll(cell, ",", "") == "1"+zeros {
			return s
		}
	}
	if m.unknown || m.other || m.scaleUnclear {
		return unscaled
	}
	return cmp.Or(m.scale, ones)
}

// passOver notes a series that is not GDP, for a refusal to quote.
func (f *seriesFinder) passOver(s *rowSeries) {
	const most = 10
	switch {
	case len(f.others) >= most && !s.gdp || len(f.others) >= 2*most || slices.Contains(f.others, s.name):
	case s.gdp:
		f.others = slices.Insert(f.others, 0, s.name)
	default:
		f.others = append(f.others, s.name)
	}
}
