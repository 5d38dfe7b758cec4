package ledger

import (
	"slices"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
)

// A Follower ranks one view again and again, and works out anew only the countries that have changed.
type Follower struct {
	Filter Filter
	Years  []gdp.Year // each as for [ranking.Board.Rank]

	countries map[gdp.Country]followed
}

// followed is a country's row for each year, and the state of the country that they were worked out from.
type followed struct {
	from *ranking.Country
	rows []ranking.Figure
}

// Rank returns the view's ranking for each year.
func (f *Follower) Rank(s *Snapshot) map[gdp.Year][]ranking.Figure {
	ranked := make(map[gdp.Year][]ranking.Figure, len(f.Years))
	if !f.Filter.NeedsHistory() || f.Filter.Ingestion != "" {
		board := s.Board(f.Filter)
		for _, year := range f.Years {
			ranked[year] = board.Rank(year)
		}
		return ranked
	}
	f.catchUp(s)
	for i, year := range f.Years {
		rows := make([]ranking.Figure, 0, len(f.countries))
		for _, country := range f.countries {
			if country.rows[i].Exists() {
				rows = append(rows, country.rows[i])
			}
		}
		slices.SortFunc(rows, ranking.ByRank)
		ranked[year] = rows
	}
	if s.Err() != nil {
		f.countries = nil // some of them may be wrong
	}
	return ranked
}

func (f *Follower) catchUp(s *Snapshot) {
	fold, board := s.newFold(f.Filter), s.countries(f.Filter)
	if f.countries == nil {
		f.countries = make(map[gdp.Country]followed, len(board))
	}
	for _, country := range slices.Backward(board) { // as the index is read, so that each block is read once
		if f.countries[country.Code].from == country {
			continue
		}
		standing, rows := fold.standing(country, f), make([]ranking.Figure, len(f.Years))
		for i, year := range f.Years {
			rows[i] = standing.Row(year)
		}
		f.countries[country.Code] = followed{country, rows}
	}
}

// nextReach implements reading. Once the default ranking has an actual figure, earlier years cannot change it.
func (f *Follower) nextReach(g group, standing *ranking.BestFigures) (next gdp.Year) {
	for _, year := range f.Years {
		switch {
		case year == gdp.NoYear:
			if current := standing.Latest(); !current.Exists() || current.Projected() || g.reach >= current.Year {
				return g.reach
			}
		case year > g.reach:
		case g.lone:
			next = max(next, year)
		default:
			return g.reach
		}
	}
	return next
}

// needed reads only the figures of a row that can be in one of the follower's rankings.
func (f *Follower) needed(row *filed) ranking.CountryRow {
	years := append(make([]gdp.Year, 0, 8), f.Years...)
	years = append(years, row.group.nearest())
	slices.Sort(years)
	return row.part(slices.Compact(years)...)
}
