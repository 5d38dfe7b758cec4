package gdp

import (
	"cmp"
	"maps"
	"slices"
)

// A Figure is an observation that a state holds.
type Figure struct {
	Observation
	Projected bool
	Ingestion *Ingestion
}

// Figure returns the ingestion's i-th figure.
func (in *Ingestion) Figure(i int) Figure {
	o := in.Observation(i)
	return Figure{o, o.ProjectedAt(in.Stamp.year()), in}
}

func (m mark) figure() Figure { return m.ingestion.Figure(int(m.index)) }

func compareRank(a, b Figure) int {
	return cmp.Or(cmp.Compare(b.GDP, a.GDP), cmp.Compare(a.Country, b.Country))
}

// Ranking returns a figure for each country, the greatest first. With a year, it ranks that year alone, former
// states and projections included. With NoYear, it ranks each present-day country by its current figure.
// Only figures whose as_of, or if undated whose stamp, is no later than limit count; pass [Forever] for all.
func (s *State) Ranking(year Year, limit Date) []Figure {
	figures := make([]Figure, 0, len(s.countries))
	for country, h := range s.countries {
		var m mark
		var ok bool
		if year != NoYear {
			m, ok = s.winner(h, year.slot(), limit)
		} else if !country.Former() {
			m, ok = s.current(h, limit)
		}
		if ok {
			figures = append(figures, m.figure())
		}
	}
	slices.SortFunc(figures, compareRank)
	return figures
}

func (s *State) winner(h *history, slot int, limit Date) (mark, bool) {
	return h.registers[slot].winnerAt(s.table, limit, h.lead)
}

// current is a country's yearless figure while that is its last word, else its latest actual year, so that one
// stray figure for a new year drops nobody from the list, else its earliest projection.
func (s *State) current(h *history, limit Date) (mark, bool) {
	if m, ok := s.winner(h, NoYear.slot(), limit); ok && s.againstYears(h, m, limit) == m {
		return m, true
	}
	var earliest mark
	for slot := LastYear.slot(); slot >= FirstYear.slot(); slot-- {
		if h.registers[slot] == nil {
			continue
		}
		if m, ok := s.winner(h, slot, limit); ok && !m.projected {
			return m, true
		} else if ok {
			earliest = m
		}
	}
	return earliest, earliest.ingestion != nil
}

// againstYears returns the winner among a yearless figure and the winners of its country's actual years.
func (s *State) againstYears(h *history, yearless mark, limit Date) mark {
	var contest standing
	contest.offer(yearless)
	for slot := FirstYear.slot(); slot <= LastYear.slot(); slot++ {
		if h.registers[slot] == nil {
			continue
		}
		if m, ok := s.winner(h, slot, limit); ok && !m.projected {
			contest.offer(m)
		}
	}
	winner, _ := contest.winner()
	return winner
}

// A Placing is a register's winner and its rank in its year.
type Placing struct {
	Figure
	Rank int
	// Hidden marks a yearless figure that the default ranking does not show. Its rank is the one that it would have.
	Hidden bool
}

// Placings returns a country's winner of each year, in order, the yearless one last.
func (s *State) Placings(country Country) (placings []Placing) {
	for _, p := range s.winners(country) {
		p.Rank = 1
		for _, rival := range s.Ranking(p.Year, Forever) {
			if rival.Country != country && compareRank(rival, p.Figure) < 0 {
				p.Rank++
			}
		}
		placings = append(placings, p)
	}
	return placings
}

// Export returns the winner of every register, by country and year. It leaves out hidden yearless figures,
// which would show if they were loaded together with the rest.
func (s *State) Export() (figures []Figure) {
	for _, country := range slices.Sorted(maps.Keys(s.countries)) {
		for _, p := range s.winners(country) {
			if !p.Hidden {
				figures = append(figures, p.Figure)
			}
		}
	}
	return figures
}

func (s *State) winners(country Country) (winners []Placing) {
	h := s.countries[country]
	if h == nil {
		return nil
	}
	for slot := FirstYear.slot(); slot <= LastYear.slot(); slot++ {
		if m, ok := s.winner(h, slot, Forever); ok {
			winners = append(winners, Placing{Figure: m.figure()})
		}
	}
	if m, ok := s.winner(h, NoYear.slot(), Forever); ok {
		winners = append(winners, Placing{Figure: m.figure(), Hidden: s.againstYears(h, m, Forever) != m})
	}
	return winners
}

// Years returns the years that have a figure, in order.
func (s *State) Years() (years []Year) {
	for year := FirstYear; year <= LastYear; year++ {
		for _, h := range s.countries {
			if _, ok := s.winner(h, year.slot(), Forever); ok {
				years = append(years, year)
				break
			}
		}
	}
	return years
}
