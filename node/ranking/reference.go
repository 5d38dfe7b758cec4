package ranking

import (
	"math/bits"
	"slices"

	"gdprank/node/gdp"
)

// carriedYears is how much older than the reference year a figure from a table may be, and still be ranked.
const carriedYears = 2

// A Reference is the year that the default ranking is of (rule 7). Its zero value is none, and picks as [Latest] does.
type Reference struct {
	Year   gdp.Year
	oldest gdp.Year // the first year whose figure from a table may stand in for a missing one
}

// Reference returns the latest year for which half of the countries have a figure, and a tenth an actual one. It counts
// the present-day countries that have any figure with a year. The id is that of the board.
func (b Board) Reference(id string) Reference {
	counted, candidates := make([]*Country, 0, 256), yearSet{}
	for _, country := range b {
		if country.Latest.Exists() && country.years.withoutYearless() != (yearSet{}) {
			counted = append(counted, country)
			candidates.join(country.actualYears)
		}
	}
	for _, year := range slices.Backward(candidates.withoutYearless().list()) {
		withFigure, withActual := 0, 0
		for _, country := range counted {
			if country.years.has(year) {
				withFigure++
			}
			if country.actualYears.has(year) {
				withActual++
			}
		}
		if 2*withFigure < len(counted) || 10*withActual < len(counted) {
			continue
		}
		if id == gdp.GrowthBoard { // one year's rate says nothing of the next
			return Reference{Year: year, oldest: year}
		}
		return Reference{Year: year, oldest: year - carriedYears}
	}
	return Reference{}
}

// Pick is the [Pick] of the default ranking.
func (r Reference) Pick(c *Country) Figure {
	latest := c.Latest
	switch {
	case !latest.Exists() || latest.Year == gdp.NoYear || r.Year == gdp.NoYear:
		return latest
	case latest.Year >= r.Year && !latest.Projected():
		return latest
	case c.years.has(r.Year):
		return c.Best.Winner(r.Year) // a projection
	case latest.Projected() || latest.Year >= r.oldest || !latest.Class.Is(InTable):
		return latest
	}
	return Figure{}
}

// Stale picks the last known figure of each country that the default ranking leaves out.
func (r Reference) Stale(c *Country) Figure {
	if r.Pick(c).Exists() {
		return Figure{}
	}
	return c.Latest
}

// RankDefault returns the default ranking of a board with an id.
func (b Board) RankDefault(id string) []Figure { return b.Rank(b.Reference(id).Pick) }

// A yearSet has a bit for each year. The first bit is for gdp.NoYear, and the second for gdp.FirstYear.
type yearSet [(gdp.LastYear-gdp.FirstYear+1)/64 + 1]uint64

func bitOf(year gdp.Year) gdp.Year { return max(year, gdp.FirstYear-1) - (gdp.FirstYear - 1) }

func (set *yearSet) add(year gdp.Year) { set[bitOf(year)/64] |= 1 << (bitOf(year) % 64) }

func (set *yearSet) has(year gdp.Year) bool { return set[bitOf(year)/64]&(1<<(bitOf(year)%64)) != 0 }

func (set *yearSet) join(other yearSet) {
	for i := range set {
		set[i] |= other[i]
	}
}

func (set *yearSet) len() (count int) {
	for _, word := range set {
		count += bits.OnesCount64(word)
	}
	return count
}

func (set yearSet) withoutYearless() yearSet {
	set[0] &^= 1
	return set
}

func (set yearSet) list() (years []gdp.Year) {
	if set.has(gdp.NoYear) {
		years = append(years, gdp.NoYear)
	}
	for i, word := range set.withoutYearless() {
		for ; word != 0; word &= word - 1 {
			years = append(years, gdp.FirstYear-1+gdp.Year(64*i+bits.TrailingZeros64(word)))
		}
	}
	return years
}
