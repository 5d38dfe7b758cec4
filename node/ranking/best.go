package ranking

import (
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
	return slices.BinarySearchFunc(figures, year, func(f Figure, year gdp.Year) int { return int(f.Year) - int(year) })
}

// After returns the figures of the years after one.
func (figures Figures) After(year gdp.Year) Figures {
	place, _ := figures.search(year + 1)
	return figures[place:]
}

// joined returns the better figure of each year, in a new list.
func (figures Figures) joined(other Figures) Figures {
	all := make(Figures, 0, max(len(figures), len(other)))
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

// BestFigures are one country's best figure of each class and year. Every ranking is worked out from them.
// The lists are replaced and never changed, so a copy shares them safely.
type BestFigures [Classes]Figures

// Add lets a row's figures compete.
func (b *BestFigures) Add(row CountryRow) { b[row.Class] = b[row.Class].joined(row.Figures) }

// Join implements [crdt.Lattice].
func (b *BestFigures) Join(other BestFigures) {
	for class, figures := range other {
		if len(figures) > 0 {
			b[class] = b[class].joined(figures)
		}
	}
}

// Evidence returns the best figures as they would be if only tables had been sent.
func (b *BestFigures) Evidence() (inTable BestFigures) {
	copy(inTable[InTable:], b[InTable:])
	return inTable
}

// Empty reports whether there is no figure.
func (b *BestFigures) Empty() bool {
	return !slices.ContainsFunc(b[:], func(figures Figures) bool { return len(figures) > 0 })
}

// Winner is rule 1: the figure that a register shows. Projections count only while there is no actual figure.
func (b *BestFigures) Winner(year gdp.Year) Figure {
	if actual := b.winnerAmong(0, year); actual.Exists() {
		return actual
	}
	return b.winnerAmong(Projected, year)
}

// winnerAmong returns the later of the best undated and the best dated figure, of the actual or the projected classes.
func (b *BestFigures) winnerAmong(kind Class, year gdp.Year) Figure {
	switch {
	case b.lacks(kind):
		return b.best(kind|Dated, year)
	case b.lacks(kind | Dated):
		return b.best(kind, year)
	}
	return Better(b.best(kind, year), b.best(kind|Dated, year))
}

// lacks reports whether a class and its counterpart in tables are both empty, as most are. Passing over empty classes,
// here and in best, saves two fifths of the instructions in finding a country's rank in each year.
func (b *BestFigures) lacks(class Class) bool { return len(b[class])+len(b[class|InTable]) == 0 }

// best returns the best figure of a class and its counterpart in tables.
func (b *BestFigures) best(class Class, year gdp.Year) Figure {
	alone, inTable := b[class], b[class|InTable]
	switch {
	case len(alone) == 0:
		return inTable.At(year)
	case len(inTable) == 0:
		return alone.At(year)
	}
	return Better(alone.At(year), inTable.At(year))
}

// Latest returns the country's last known figure. It is that of the latest actual year, unless a yearless figure
// beats it. With neither, it is the earliest projection.
func (b *BestFigures) Latest() Figure {
	latestActual, earliestProjected := gdp.NoYear, gdp.LastYear
	for class, figures := range b {
		switch {
		case len(figures) == 0:
		case Class(class).Is(Projected):
			earliestProjected = min(earliestProjected, figures[0].Year)
		default:
			latestActual = max(latestActual, figures[len(figures)-1].Year)
		}
	}
	if actual := Better(b.winnerAmong(0, latestActual), b.winnerAmong(0, gdp.NoYear)); actual.Exists() {
		return actual
	}
	return b.winnerAmong(Projected, earliestProjected)
}

// Shown returns a year's winner or, for gdp.NoYear, the latest figure, which is what a yearless one competes with.
func (b *BestFigures) Shown(year gdp.Year) Figure {
	if year == gdp.NoYear {
		return b.Latest()
	}
	return b.Winner(year)
}

// Years returns the years that have a figure, in order, and gdp.NoYear first if there is a yearless one.
func (b *BestFigures) Years() []gdp.Year {
	all, _ := b.yearSets()
	return all.list()
}

// yearSets returns the years that have any figure, and those that have an actual one.
func (b *BestFigures) yearSets() (all, actual yearSet) {
	for class, figures := range b {
		set := &actual
		if Class(class).Is(Projected) {
			set = &all
		}
		for _, f := range figures {
			set.add(f.Year)
		}
	}
	all.join(actual)
	return all, actual
}

// Winners returns the winner of each year, in order, and then the yearless one.
func (b *BestFigures) Winners() (winners []Figure) {
	for _, year := range b.Years() {
		winners = append(winners, b.Winner(year))
	}
	if len(winners) > 0 && winners[0].Year == gdp.NoYear {
		winners = append(winners[1:], winners[0])
	}
	return winners
}

// Hides reports whether a winner is a yearless figure that no ranking shows.
func (b *BestFigures) Hides(winner Figure) bool {
	return winner.Year == gdp.NoYear && b.Latest() != winner
}

// Nearest returns the winner of the year nearest to one, or of the earlier of two as near. It returns the latest figure
// for gdp.NoYear, or if no figure has a year.
func (b *BestFigures) Nearest(year gdp.Year) Figure {
	years, _ := b.yearSets()
	for distance := gdp.Year(0); year != gdp.NoYear && distance <= gdp.LastYear-gdp.FirstYear; distance++ {
		for _, near := range [...]gdp.Year{year - distance, year + distance} {
			if near >= gdp.FirstYear && near <= gdp.LastYear && years.has(near) {
				return b.Winner(near)
			}
		}
	}
	return b.Latest()
}
