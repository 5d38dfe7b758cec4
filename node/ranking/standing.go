package ranking

import (
	"math/bits"
	"slices"

	"gdprank/crdt"
	"gdprank/node/gdp"
)

// Marks are figures of one country and lane, at most one for a year, in order of year. A yearless one comes first.
type Marks []Mark

// At returns the figure of a year.
func (marks Marks) At(year gdp.Year) Mark {
	if place, found := marks.search(year); found {
		return marks[place]
	}
	return Mark{}
}

// search returns how many figures come before a year, and whether the next is of that year.
func (marks Marks) search(year gdp.Year) (place int, found bool) {
	if len(marks) == 0 || year < marks[0].Year {
		return 0, false
	}
	// Most series have no gaps, and then the year's place can be counted back from the end.
	guess := len(marks) - 1 - int(marks[len(marks)-1].Year) + int(year)
	if guess >= 0 && guess < len(marks) && marks[guess].Year == year {
		return guess, true
	}
	return slices.BinarySearchFunc(marks, year, func(m Mark, year gdp.Year) int { return int(m.Year) - int(year) })
}

// After returns the figures of the years after one.
func (marks Marks) After(year gdp.Year) Marks {
	place, _ := marks.search(year + 1)
	return marks[place:]
}

// joined returns the better figure of each year, in a new list. The other has at least one.
func (marks Marks) joined(other Marks) Marks {
	all := make(Marks, 0, max(len(marks), len(other)))
	unopposed, _ := marks.search(other[0].Year)
	all, marks = append(all, marks[:unopposed]...), marks[unopposed:]
	for len(marks) > 0 && len(other) > 0 {
		switch {
		case marks[0].Year < other[0].Year:
			all, marks = append(all, marks[0]), marks[1:]
		case other[0].Year < marks[0].Year:
			all, other = append(all, other[0]), other[1:]
		default:
			all = append(all, crdt.Greater(marks[0], other[0]))
			marks, other = marks[1:], other[1:]
		}
	}
	all = append(all, marks...)
	return append(all, other...)
}

// A Standing is one country's best figure of each lane and year. Every ranking is worked out from standings.
// Its lists are replaced and never changed, so a copy shares them safely.
type Standing [Lanes]Marks

// Add lets a strand's figures compete.
func (s *Standing) Add(strand Strand) {
	s.joinLane(strand.Lane, strand.Marks)
}

// Join implements [crdt.Lattice].
func (s *Standing) Join(other Standing) {
	for lane, marks := range other {
		s.joinLane(Lane(lane), marks)
	}
}

func (s *Standing) joinLane(lane Lane, marks Marks) {
	if len(marks) > 0 {
		s[lane] = s[lane].joined(marks)
	}
}

// Evidence returns the standing as it would be if only tables had been sent.
func (s *Standing) Evidence() (tabled Standing) {
	copy(tabled[Tabled:], s[Tabled:])
	return tabled
}

// Empty reports whether there is no figure.
func (s *Standing) Empty() bool {
	return !slices.ContainsFunc(s[:], func(marks Marks) bool { return len(marks) > 0 })
}

// Winner is rule 1: the figure that a register shows. Projections count only while there is no actual figure.
func (s *Standing) Winner(year gdp.Year) Mark {
	if actual := s.winnerAmong(0, year); actual.Exists() {
		return actual
	}
	return s.winnerAmong(Projected, year)
}

// winnerAmong returns the later of the best undated and the best dated figure, of the actual or the projected lanes.
func (s *Standing) winnerAmong(kind Lane, year gdp.Year) Mark {
	switch {
	case s.lacks(kind):
		return s.best(kind|Dated, year)
	case s.lacks(kind | Dated):
		return s.best(kind, year)
	}
	return Better(s.best(kind, year), s.best(kind|Dated, year))
}

// lacks reports whether a lane and its twin for tables are both empty, as most are.
func (s *Standing) lacks(lane Lane) bool { return len(s[lane])+len(s[lane|Tabled]) == 0 }

// best returns the best figure of a lane and its twin for tables.
func (s *Standing) best(lane Lane, year gdp.Year) Mark {
	alone, tabled := s[lane], s[lane|Tabled]
	switch {
	case len(alone) == 0:
		return tabled.At(year)
	case len(tabled) == 0:
		return alone.At(year)
	}
	return Better(alone.At(year), tabled.At(year))
}

// Current is rule 7: the figure that the default ranking shows. It is that of the latest actual year, so that one
// early figure for a new year drops nobody from the list, unless a yearless figure beats it. With neither, it is the
// earliest projection.
func (s *Standing) Current() Mark {
	latestActual, earliestProjected := gdp.NoYear, gdp.LastYear
	for lane, marks := range s {
		switch {
		case len(marks) == 0:
		case Lane(lane).Is(Projected):
			earliestProjected = min(earliestProjected, marks[0].Year)
		default:
			latestActual = max(latestActual, marks[len(marks)-1].Year)
		}
	}
	if actual := Better(s.winnerAmong(0, latestActual), s.winnerAmong(0, gdp.NoYear)); actual.Exists() {
		return actual
	}
	return s.winnerAmong(Projected, earliestProjected)
}

// Years returns the years that have a figure, in order, and gdp.NoYear first if there is a yearless one.
func (s *Standing) Years() []gdp.Year {
	var has yearSet
	has.add(s)
	return has.list()
}

// A yearSet has a bit for each year.
type yearSet [gdp.LastYear/64 + 1]uint64

func (set *yearSet) add(s *Standing) {
	for _, marks := range s {
		for _, m := range marks {
			set[m.Year/64] |= 1 << (m.Year % 64)
		}
	}
}

func (set *yearSet) list() (years []gdp.Year) {
	for i, word := range set {
		for ; word != 0; word &= word - 1 {
			years = append(years, gdp.Year(64*i+bits.TrailingZeros64(word)))
		}
	}
	return years
}

// Winners returns the winner of each year, in order, and then the yearless one.
func (s *Standing) Winners() (winners []Mark) {
	for _, year := range s.Years() {
		winners = append(winners, s.Winner(year))
	}
	if len(winners) > 0 && winners[0].Year == gdp.NoYear {
		winners = append(winners[1:], winners[0])
	}
	return winners
}

// Hides reports whether a winner is a yearless figure that the default ranking does not show.
func (s *Standing) Hides(winner Mark) bool { return winner.Year == gdp.NoYear && s.Current() != winner }

// Row returns the figure by which the country is ranked in a year. With gdp.NoYear, it is that of the default
// ranking, which has no former states.
func (s *Standing) Row(year gdp.Year) Mark {
	if year != gdp.NoYear {
		return s.Winner(year)
	}
	current := s.Current()
	if current.Exists() && current.Country.Former() {
		return Mark{}
	}
	return current
}
