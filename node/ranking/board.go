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
	Code       gdp.Country
	Best       BestFigures
	Latest     Figure   // its row in the default ranking; set by Stand
	LatestTime gdp.Date // the greatest time in any record, whether or not it counts
	MaxRaise   gdp.Date // the most by which a time was raised above its stamp
}

// Stand gives a country that is not yet shared its standing.
func (c *Country) SetBest(standing BestFigures) {
	c.Best = standing
	c.Latest = standing.Row(gdp.NoYear)
}

// Row is [BestFigures.Row], with no work for the default ranking.
func (c *Country) Row(year gdp.Year) Figure {
	if year == gdp.NoYear {
		return c.Latest
	}
	return c.Best.Row(year)
}

// Saw takes note of the time of some figures.
func (c *Country) Saw(p *Provenance) {
	c.LatestTime = max(c.LatestTime, p.Time)
	c.MaxRaise = max(c.MaxRaise, p.Time-p.Stamp)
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

// Time is rule 2, for a new ingestion and its rows. A figure's time is its stamp, raised if need be just above every
// time held for its country, so that a write replaces even one from a clock that ran years ahead.
func (b Board) Time(in *event.Ingestion, rows []CountryRow) {
	for _, row := range rows {
		if latest := b.Country(row.Country).LatestTime; latest >= in.Stamp {
			row.Time = latest + 1
			in.Raised = append(in.Raised, event.Raise{Country: row.Country, Time: row.Time})
		}
	}
	in.Raised = slices.Compact(in.Raised) // a country may have several rows
}

// A CountryUpdate is one country before and after the figures of an ingestion.
type CountryUpdate struct {
	Sent          []CountryRow
	Before, After *Country
}

// Updates lets rows, which are in order of country, compete with what the board holds. It changes nothing.
func (b Board) Updates(rows []CountryRow) (updates []CountryUpdate) {
	for len(rows) > 0 {
		before := b.Country(rows[0].Country)
		after := *before
		count := 0
		for count < len(rows) && rows[count].Country == before.Code {
			after.Best.Add(rows[count])
			after.Saw(rows[count].Provenance)
			count++
		}
		after.SetBest(after.Best)
		updates = append(updates, CountryUpdate{rows[:count], before, &after})
		rows = rows[count:]
	}
	return updates
}

// After returns a copy of the board with the outcomes of some updates.
func (b Board) After(updates []CountryUpdate) Board {
	after := slices.Clone(b)
	for _, update := range updates {
		after.Set(update.After)
	}
	return after
}

// BoardOf returns the board that holds some rows alone.
func BoardOf(rows []CountryRow) Board {
	var empty Board
	return empty.After(empty.Updates(rows))
}

// Rank returns a figure for each country that has one, the greatest first. With a year, it ranks that year alone,
// former states and projections included. With gdp.NoYear, it ranks each present-day country by its current figure.
func (b Board) Rank(year gdp.Year) []Figure {
	rows := make([]Figure, 0, len(b))
	for _, country := range b {
		if row := country.Row(year); row.Exists() {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, ByRank)
	return rows
}

// ByRank puts the greater value first. Equal values go by code.
func ByRank(a, b Figure) int {
	if a.Value != b.Value {
		return cmp.Compare(b.Value, a.Value)
	}
	return cmp.Compare(a.Country, b.Country)
}

// Place returns the rank that a figure has, or would have, in its year, and the number of countries ranked with it.
func (b Board) Place(figure Figure, year gdp.Year) (rank, of int) {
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
func (b Board) Export() (winners []Figure) {
	for _, country := range b {
		winners = append(winners, slices.DeleteFunc(country.Best.Winners(), country.Best.Hides)...)
	}
	return winners
}

// Years returns the years that have a figure, in order.
func (b Board) Years() []gdp.Year {
	var has yearSet
	for _, country := range b {
		has.add(&country.Best)
	}
	return slices.DeleteFunc(has.list(), func(year gdp.Year) bool { return year == gdp.NoYear })
}
