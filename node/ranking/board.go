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
	LatestTime gdp.Date // the greatest time in any record, whether or not it counts
	MaxRaise   gdp.Date // the most by which a time was raised above its stamp
	LatestUndo gdp.Date // no figure was undone later than this

	// SetBest sets these.
	Best               BestFigures
	Latest             Figure // Best.Latest(), or no figure for a former state
	years, actualYears yearSet
}

// SetBest gives a country that is not yet shared its best figures.
func (c *Country) SetBest(best BestFigures) {
	c.Best, c.Latest = best, Figure{}
	if !c.Code.Former() {
		c.Latest = best.Latest()
	}
	c.years, c.actualYears = best.yearSets()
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

// KeepsYears reports whether the update leaves the country with figures, and actual ones, for the same years.
// It then cannot change the reference year.
func (u CountryUpdate) KeepsYears() bool {
	return u.Before.years == u.After.years && u.Before.actualYears == u.After.actualYears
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

// After returns a copy of the board with some updates made.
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

// Only returns the countries that are in a set.
func (b Board) Only(set gdp.Set) Board {
	if set == (gdp.Set{}) {
		return b
	}
	return slices.DeleteFunc(slices.Clone(b), func(c *Country) bool { return !set.Has(c.Code) })
}

// A Pick chooses the figure by which a country is ranked, or no figure to leave it out.
type Pick func(*Country) Figure

// InYear picks the winner of one year. Former states and projections count.
func InYear(year gdp.Year) Pick {
	return func(c *Country) Figure { return c.Best.Winner(year) }
}

// Latest picks each present-day country's last known figure, however old it is.
func Latest(c *Country) Figure { return c.Latest }

// Rank returns the picked figures, the greatest first.
func (b Board) Rank(pick Pick) []Figure {
	ranked := make([]Figure, 0, len(b))
	for _, country := range b {
		if figure := pick(country); figure.Exists() {
			ranked = append(ranked, figure)
		}
	}
	slices.SortFunc(ranked, ByRank)
	return ranked
}

// ByRank puts the greater value first. Equal values go by code.
func ByRank(a, b Figure) int {
	if a.Value != b.Value {
		return cmp.Compare(b.Value, a.Value)
	}
	return cmp.Compare(a.Country, b.Country)
}

// Place returns the rank that a figure has, or would have, among the picked ones, and the number of countries ranked.
func (b Board) Place(figure Figure, pick Pick) (rank, of int) {
	rank, of = 1, 1
	for _, country := range b {
		rival := pick(country)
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

// An Extent is how much a board holds.
type Extent struct {
	Countries, Registers int      // that have a winner
	FirstYear, LastYear  gdp.Year // gdp.NoYear if no figure has a year
}

// Extent returns how much the board holds.
func (b Board) Extent() (e Extent) {
	for _, country := range b {
		if registers := country.years.len(); registers > 0 {
			e.Countries++
			e.Registers += registers
		}
	}
	if years := b.Years(); len(years) > 0 {
		e.FirstYear, e.LastYear = years[0], years[len(years)-1]
	}
	return e
}

// Years returns the years that have a figure, in order.
func (b Board) Years() []gdp.Year {
	var all yearSet
	for _, country := range b {
		all.join(country.years)
	}
	return all.withoutYearless().list()
}
