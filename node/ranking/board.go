package ranking

import (
	"cmp"
	"slices"
	"sort"

	"gdprank/node/event"
	"gdprank/node/gdp"
)

// A Country is what is kept in memory for one country on one board. Any change to its history makes a new one.
type Country struct {
	Code     gdp.Country
	Standing Standing
	Shown    Mark     // its row in the default ranking; set by Stand
	Latest   gdp.Date // the greatest time in any record, whether or not it counts
	Lead     gdp.Date // the most by which a time was raised above its stamp
}

// Stand gives a country that is not yet shared its standing.
func (c *Country) Stand(standing Standing) {
	c.Standing = standing
	c.Shown = standing.Row(gdp.NoYear)
}

// Row is [Standing.Row], with no work for the default ranking.
func (c *Country) Row(year gdp.Year) Mark {
	if year == gdp.NoYear {
		return c.Shown
	}
	return c.Standing.Row(year)
}

// Saw takes note of the time of some figures.
func (c *Country) Saw(p *Provenance) {
	c.Latest = max(c.Latest, p.Time)
	c.Lead = max(c.Lead, p.Time-p.Stamp)
}

// A Board is the countries that have had a figure of one series, in order of code.
type Board []*Country

// search is on the path of every write, and sort.Search is inlined where slices.BinarySearchFunc is not.
func (b Board) search(code gdp.Country) (int, bool) {
	i := sort.Search(len(b), func(i int) bool { return b[i].Code >= code })
	return i, i < len(b) && b[i].Code == code
}

// Country returns a country, which is empty if the board lacks it.
func (b Board) Country(code gdp.Country) *Country {
	if i, found := b.search(code); found {
		return b[i]
	}
	return &Country{Code: code}
}

// Set puts a country on a board that is not shared.
func (b *Board) Set(country *Country) {
	if i, found := b.search(country.Code); found {
		(*b)[i] = country
	} else {
		*b = slices.Insert(*b, i, country)
	}
}

// Time is rule 2, for a new ingestion and its strands. A figure's time is its stamp, raised if need be just above every
// time held for its country, so that a write replaces even one from a clock that ran years ahead.
func (b Board) Time(in *event.Ingestion, strands []Strand) {
	for _, strand := range strands {
		if latest := b.Country(strand.Country).Latest; latest >= in.Stamp {
			strand.Time = latest + 1
			in.Raised = append(in.Raised, event.Raise{Country: strand.Country, Time: strand.Time})
		}
	}
	in.Raised = slices.Compact(in.Raised) // a country may have several strands
}

// A Contest is one country before and after the figures of an ingestion.
type Contest struct {
	Sent          []Strand
	Before, After *Country
}

// Contests lets strands, which are in order of country, compete with what the board holds. It changes nothing.
func (b Board) Contests(strands []Strand) (contests []Contest) {
	for len(strands) > 0 {
		before := b.Country(strands[0].Country)
		after := *before
		count := 0
		for count < len(strands) && strands[count].Country == before.Code {
			after.Standing.Add(strands[count])
			after.Saw(strands[count].Provenance)
			count++
		}
		after.Stand(after.Standing)
		contests = append(contests, Contest{strands[:count], before, &after})
		strands = strands[count:]
	}
	return contests
}

// After returns a copy of the board with the outcomes of some contests.
func (b Board) After(contests []Contest) Board {
	after := slices.Clone(b)
	for _, contest := range contests {
		after.Set(contest.After)
	}
	return after
}

// BoardOf returns the board that holds some strands alone.
func BoardOf(strands []Strand) Board {
	var empty Board
	return empty.After(empty.Contests(strands))
}

// Rank returns a figure for each country that has one, the greatest first. With a year, it ranks that year alone,
// former states and projections included. With gdp.NoYear, it ranks each present-day country by its current figure.
func (b Board) Rank(year gdp.Year) []Mark {
	rows := make([]Mark, 0, len(b))
	for _, country := range b {
		if row := country.Row(year); row.Exists() {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, ByRank)
	return rows
}

// ByRank puts the greater value first. Equal values go by code.
func ByRank(a, b Mark) int {
	if a.Value != b.Value {
		return cmp.Compare(b.Value, a.Value)
	}
	return cmp.Compare(a.Country, b.Country)
}

// Place returns the rank that a figure has, or would have, in its year, and the number of countries ranked with it.
func (b Board) Place(figure Mark, year gdp.Year) (rank, of int) {
	rank, of = 1, 1
	for _, country := range b {
		rival := country.Row(year)
		if !rival.Exists() || rival.Country == figure.Country {
			continue
		}
		of++
		if ByRank(rival, figure) < 0 {
			rank++
		}
	}
	return rank, of
}

// Export returns the winner of every register, by country and year. It leaves out hidden yearless figures,
// which would show if they were loaded together with the rest.
func (b Board) Export() (winners []Mark) {
	for _, country := range b {
		winners = append(winners, slices.DeleteFunc(country.Standing.Winners(), country.Standing.Hides)...)
	}
	return winners
}

// Years returns the years that have a figure, in order.
func (b Board) Years() []gdp.Year {
	var has yearSet
	for _, country := range b {
		has.add(&country.Standing)
	}
	return slices.DeleteFunc(has.list(), func(year gdp.Year) bool { return year == gdp.NoYear })
}
