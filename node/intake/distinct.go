package intake

import (
	"slices"

	"gdprank/node/gdp"
)

// keepLast drops each figure whose country, year and as_of come again later. It calls replaced for each such pair
// before it moves anything.
func keepLast(figures []gdp.Observation, replaced func(earlier, later int)) []gdp.Observation {
	if len(figures) < 2 || inRuns(figures) {
		return figures
	}
	type key struct {
		asOf          gdp.Date
		countryOfYear uint64
	}
	latest := make(map[key]int32, len(figures))
	dropped := make([]bool, len(figures))
	for i, o := range figures {
		k := key{o.AsOf, uint64(o.Country)<<16 | uint64(o.Year)}
		if earlier, ok := latest[k]; ok {
			replaced(int(earlier), i)
			dropped[earlier] = true
		}
		latest[k] = int32(i)
	}
	return without(figures, dropped)
}

// inRuns reports whether each country comes in one run, whose years only rise or only fall.
// Published tables do, which shows them free of repeats at a fraction of a map's cost.
func inRuns(figures []gdp.Observation) bool {
	var seen [1 << 16 / 64]uint64
	for i, o := range figures {
		if i == 0 || figures[i-1].Country != o.Country {
			word, bit := &seen[o.Country/64], uint64(1)<<(o.Country%64)
			if *word&bit != 0 {
				return false
			}
			*word |= bit
			continue
		}
		last := figures[i-1].Year
		if last == o.Year || i > 1 && figures[i-2].Country == o.Country && (figures[i-2].Year < last) != (last < o.Year) {
			return false
		}
	}
	return true
}

func without(figures []gdp.Observation, dropped []bool) []gdp.Observation {
	kept := figures[:0]
	for i, o := range figures {
		if !dropped[i] {
			kept = append(kept, o)
		}
	}
	return slices.Clip(kept)
}
