package ranking

import (
	"math/bits"
	"slices"

	"gdprank/crdt"
	"gdprank/node/gdp"
)

// Figures are figures of one country and class, at most one for a year, in order of year. A yearless one comes first.
type Figures []Figure

// At returns the figure of a year.
func (figures Figures) At(year gdp.Year) Figure {
	if place, found := figures.search(year); found {
		return figures[place]
	}
	return Figure{}
}

// search returns how many figures come before a year, and whether the next is of that year.
func (figures Figures) search(year gdp.Year) (place int, found bool) {
	if len(figures) == 0 || year < figures[0].Year {
		return 0, false
	}
	// Most series have no gaps, and then the year's place can be counted back from the end.
	guess := len(figures) - 1 - int(figures[len(figures)-1].Year) + int(year)
	if guess >= 0 && guess < len(figures) && figures[guess].Year == year {
		return guess, true
	}
	return slices.BinarySearchFunc(figures, year, func(m Figure, year gdp.Year) int { return int(m.Year) - int(year) })
}

// After returns the figures of the years after one.
func (figures Figures) After(year gdp.Year) Figures {
	place, _ := figures.search(year + 1)
	return figures[place:]
}

// joined returns the better figure of each year, in a new list. The other has at least one.
func (figures Figures) joined(other Figures) Figures {
	all := make(Figures, 0, max(len(figures), len(other)))
	unopposed, _ := figures.search(other[0].Year)
	all, figures = append(all, figures[:unopposed]...), figures[unopposed:]
	for len(figures) > 0 && len(other) > 0 {
		switch {
		case figures[0].Year < other[0].Year:
			all, figures = append(all, figures[0]), figures[1:]
		case other[0].Year < figures[0].Year:
			all, other = append(all, other[0]), other[1:]
		default:
			all = append(all, crdt.Greater(figures[0], other[0]))
			figures, other = figures[1:], other[1:]
		}
	}
	all = append(all, figures...)
	return append(all, other...)
}

// A BestFigures is one country's best figure of each class and year. Every ranking is worked out from standings.
// Its lists are replaced and never changed, so a copy shares them safely.
type BestFigures [Classes]Figures

// Add lets a row's figures compete.
func (s *BestFigures) Add(row CountryRow) {
	s.joinClass(row.Class, row.Figures)
}

// Join implements [crdt.Lattice].
func (s *BestFigures) Join(other BestFigures) {
	for class, figures := range other {
		s.joinClass(Class(class), figures)
	}
}

func (s *BestFigures) joinClass(class Class, figures Figures) {
	if len(figures) > 0 {
		s[class] = s[class].joined(figures)
	}
}

// Evidence returns the standing as it would be if only tables had been sent.
func (s *BestFigures) Evidence() (tabled BestFigures) {
	copy(tabled[InTable:], s[InTable:])
	return tabled
}

// Empty reports whether there is no figure.
func (s *BestFigures) Empty() bool {
	return !slices.ContainsFunc(s[:], func(figures Figures) bool { return len(figures) > 0 })
}

// Winner is rule 1: the figure that a register shows. Projections count only while there is no actual figure.
func (s *BestFigures) Winner(year gdp.Year) Figure {
	if actual := s.winnerAmong(0, year); actual.Exists() {
		return actual
	}
	return s.winnerAmong(Projected, year)
}

// winnerAmong returns the later of the best undated and the best dated figure, of the actual or the projected classes.
func (s *BestFigures) winnerAmong(kind Class, year gdp.Year) Figure {
	switch {
	case s.lacks(kind):
		return s.best(kind|Dated, year)
	case s.lacks(kind | Dated):
		return s.best(kind, year)
	}
	return Better(s.best(kind, year), s.best(kind|Dated, year))
}

// lacks reports whether a class and its twin for tables are both empty, as most are.
func (s *BestFigures) lacks(class Class) bool { return len(s[class])+len(s[class|InTable]) == 0 }

// best returns the best figure of a class and its twin for tables.
func (s *BestFigures) best(class Class, year gdp.Year) Figure {
	alone, tabled := s[class], s[class|InTable]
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
func (s *BestFigures) Latest() Figure {
	latestActual, earliestProjected := gdp.NoYear, gdp.LastYear
	for class, figures := range s {
		switch {
		case len(figures) == 0:
		case Class(class).Is(Projected):
			earliestProjected = min(earliestProjected, figures[0].Year)
		default:
			latestActual = max(latestActual, figures[len(figures)-1].Year)
		}
	}
	if actual := Better(s.winnerAmong(0, latestActual), s.winnerAmong(0, gdp.NoYear)); actual.Exists() {
		return actual
	}
	return s.winnerAmong(Projected, earliestProjected)
}

// Years returns the years that have a figure, in order, and gdp.NoYear first if there is a yearless one.
func (s *BestFigures) Years() []gdp.Year {
	var has yearSet
	has.add(s)
	return has.list()
}

// A yearSet has a bit for each year.
type yearSet [gdp.LastYear/64 + 1]uint64

func (set *yearSet) add(s *BestFigures) {
	for _, figures := range s {
		for _, m := range figures {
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
func (s *BestFigures) Winners() (winners []Figure) {
	for _, year := range s.Years() {
		winners = append(winners, s.Winner(year))
	}
	if len(winners) > 0 && winners[0].Year == gdp.NoYear {
		winners = append(winners[1:], winners[0])
	}
	return winners
}

// Hides reports whether a winner is a yearless figure that the default ranking does not show.
func (s *BestFigures) Hides(winner Figure) bool {
	return winner.Year == gdp.NoYear && s.Latest() != winner
}

// Row returns the figure by which the country is ranked in a year. With gdp.NoYear, it is that of the default
// ranking, which has no former states.
func (s *BestFigures) Row(year gdp.Year) Figure {
	if year != gdp.NoYear {
		return s.Winner(year)
	}
	current := s.Latest()
	if current.Exists() && current.Country.Former() {
		return Figure{}
	}
	return current
}
