package reference

import (
	"math"
	"slices"

	"gdprank/node/gdp"
)

// The package comment gives the measurements behind these bounds. Each is a ratio, the larger figure over the smaller.
const (
	near    = 1.3  // the median of a table that matches
	certain = 1.15 // one that is so near its own series is of no other
	nearer  = 1.25 // one is of another series only if it is at least so near that

	// FarOff is the bound for one figure from steadyFrom on. Before that year, honest ones are off by any amount.
	FarOff              = 25
	steadyFrom gdp.Year = 2000

	// maxSample is about how many figures the median is taken of.
	maxSample = 500
)

// A Match is how some figures compare with one series.
type Match struct {
	Board     string
	Power     int // of a thousand, by which the figures must be multiplied to come nearest
	Countries int // that have a reference
	Figures   int // of those countries, in the sample

	distance float64  // the logarithm of the median ratio
	close    int      // figures of the sample that are near
	year     gdp.Year // that fits best, if the figures have none
}

// IsNear reports whether the figures match the series, once they are multiplied.
func (m Match) IsNear() bool { return m.distance <= math.Log(near) }

// Identify compares figures with the series of a board. If another series is much nearer, it returns the match with
// that. For a board with no reference it compares nothing.
func Identify(board string, figures []gdp.Observation) Match {
	if !slices.Contains(Boards, board) {
		return Match{Board: board, distance: math.Inf(1)}
	}
	sample := sampleOf(figures)
	own := bestMatch(board, sample)
	best := own
	for _, other := range Boards {
		if own.distance <= math.Log(certain) || other == board {
			continue
		}
		m := bestMatch(other, sample)
		bound := nearer
		if m.year != gdp.NoYear { // with any year to choose from, chance comes nearer
			bound = certain
		}
		if m.distance <= math.Log(bound) && m.distance < own.distance/2 && m.distance < best.distance {
			best = m
		}
	}
	return best
}

// sampleOf picks figures evenly from the years that are compared. Yearless ones count only if there are no others.
func sampleOf(figures []gdp.Observation) (sample []gdp.Observation) {
	first, last := FirstYear, load().lastYear
	if !slices.ContainsFunc(figures, func(o gdp.Observation) bool { return o.Year != gdp.NoYear }) {
		first = gdp.NoYear
	}
	var compared []int32
	for i := range figures {
		if year := figures[i].Year; first <= year && year <= last {
			compared = append(compared, int32(i))
		}
	}
	// A whole step could pick the same year of each country, so the step is a fraction.
	for at, step := 0.0, max(1, float64(len(compared))/maxSample); int(at) < len(compared); at += step {
		sample = append(sample, figures[compared[int(at)]])
	}
	return sample
}

// bestMatch tries yearless figures in each year, from the latest back, until one is a certain match.
func bestMatch(board string, sample []gdp.Observation) Match {
	best := compare(board, sample, gdp.NoYear)
	if len(sample) > 0 && sample[0].Year == gdp.NoYear {
		for year := load().lastYear; year >= FirstYear && best.distance > math.Log(certain)/2; year-- {
			if m := compare(board, sample, year); m.distance < best.distance {
				best = m
			}
		}
	}
	return best
}

func compare(board string, sample []gdp.Observation, yearOfYearless gdp.Year) Match {
	m := Match{Board: board, distance: math.Inf(1), year: yearOfYearless}
	gaps, countries := make([]float64, 0, len(sample)), make([]gdp.Country, 0, len(sample))
	histories := load().series[board]
	for _, o := range sample {
		known := histories[o.Country].at(max(o.Year, yearOfYearless))
		if gap := known - math.Log(o.Value); !math.IsNaN(gap) {
			gaps, countries = append(gaps, gap), append(countries, o.Country)
		}
	}
	if len(gaps) == 0 {
		return m
	}
	slices.Sort(countries)
	m.Figures, m.Countries = len(gaps), len(slices.Compact(countries))
	m.Power = int(math.Round(median(gaps) / math.Log(1000)))
	for i := range gaps {
		if gaps[i] = math.Abs(gaps[i] - float64(m.Power)*math.Log(1000)); gaps[i] <= math.Log(near) {
			m.close++
		}
	}
	m.distance = median(gaps)
	return m
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// Outliers returns the figures that are over FarOff times from the reference, if a third of the others are near it.
// Figures of which fewer are near, as made-up ones, have nothing to do with it.
func (m Match) Outliers(figures []gdp.Observation) (outliers []gdp.Observation) {
	if m.Figures == 0 || 3*m.close < m.Figures {
		return nil
	}
	histories, bound := load().series[m.Board], math.Log(FarOff)
	var known history
	for i := range figures {
		o := &figures[i]
		if i == 0 || o.Country != figures[i-1].Country {
			known = histories[o.Country]
		}
		if year := max(o.Year, m.year); year >= steadyFrom && math.Abs(known.at(year)-math.Log(o.Value)) > bound {
			outliers = append(outliers, *o)
		}
	}
	return outliers
}
