package report

import (
	"cmp"
	"slices"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// An Order is how the rows of a ranking are sorted.
type Order uint8

// The orders. The last two are by places gained or lost since a year, and put countries that had no rank then last.
const (
	ByRank Order = iota
	ByRise
	ByFall
)

// A Question is what is asked of a ranking, beside which figures count.
type Question struct {
	Year  gdp.Year // or gdp.NoYear, for each country's current figure
	Since gdp.Year // or gdp.NoYear
	Order Order
	Top   int
}

// Years returns the years whose rankings the answer needs.
func (q Question) Years() []gdp.Year {
	years := []gdp.Year{gdp.NoYear}
	for _, year := range []gdp.Year{q.Year, q.Since} {
		if !slices.Contains(years, year) {
			years = append(years, year)
		}
	}
	return years
}

// Ranking answers a question from the rankings of its years.
func Ranking(b board.Board, q Question, ranked map[gdp.Year][]ranking.Figure) wire.Ranking {
	all := ranked[q.Year]
	reply := wire.Ranking{Board: b.ID, Title: b.Title, Unit: b.Unit, Year: Year(q.Year), Countries: len(all)}
	reply.Basis = basisOf(all)
	if q.Year != gdp.NoYear {
		reply.Absent, reply.Sparse = absent(all, ranked[gdp.NoYear]), 2*len(all) < len(ranked[gdp.NoYear])
	}
	if q.Order == ByRank {
		reply.Ranking = Rows(b.ID, all, q.Top)
	} else {
		reply.Ranking = Rows(b.ID, all, len(all))
	}
	if b.Sums {
		addShares(&reply, all)
	}
	if q.Since != gdp.NoYear {
		reply.Since = Year(q.Since)
		addPrevious(reply.Ranking, all, ranked[q.Since])
	}
	if q.Order != ByRank {
		sortByMoves(reply.Ranking, q.Order)
		reply.Ranking = reply.Ranking[:min(q.Top, len(all))]
	}
	return reply
}

// maxSources is how many sources a ranking names.
const maxSources = 10

func basisOf(ranked []ranking.Figure) (basis wire.Basis) {
	bySource, byYear := map[string]int{}, map[gdp.Year]int{}
	for _, m := range ranked {
		bySource[m.Source]++
		byYear[m.Year]++
		basis.Mixed = basis.Mixed || spliced(ranked[0], m)
	}
	basis.Sources, basis.Years = []wire.SourceCount{}, []wire.YearCount{}
	for _, source := range byCount(bySource) {
		if len(basis.Sources) < maxSources {
			publisher := orNull(gdp.PublisherOf(source).String())
			basis.Sources = append(basis.Sources, wire.SourceCount{Source: orNull(source), Publisher: publisher, Countries: bySource[source]})
		}
	}
	for _, year := range byCount(byYear) {
		basis.Years = append(basis.Years, wire.YearCount{Year: Year(year), Countries: byYear[year]})
	}
	return basis
}

// byCount returns the keys with the highest count first, and of equal ones the greatest.
func byCount[K cmp.Ordered](counts map[K]int) (keys []K) {
	for key := range counts {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, func(a, b K) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(b, a)) })
	return keys
}

func placeOf(ranked []ranking.Figure, country gdp.Country) int {
	return slices.IndexFunc(ranked, func(m ranking.Figure) bool { return m.Country == country })
}

// absent names the countries of the default top ten that have no figure in a year's ranking.
func absent(year, current []ranking.Figure) (names []string) {
	for _, m := range current[:min(len(current), ranking.Top)] {
		if _, covered := wholeOf(year, m.Country); !covered && placeOf(year, m.Country) < 0 {
			names = append(names, m.Country.Name())
		}
	}
	return names
}

// wholeOf returns the state in a ranking whose figure covers a country's.
func wholeOf(ranked []ranking.Figure, country gdp.Country) (gdp.Country, bool) {
	for _, whole := range country.Wholes() {
		if placeOf(ranked, whole) >= 0 {
			return whole, true
		}
	}
	return 0, false
}

// addShares counts no territory twice: a country whose figure another's covers adds nothing to the total.
func addShares(reply *wire.Ranking, ranked []ranking.Figure) {
	total := 0.0
	for i, m := range ranked {
		whole, covered := wholeOf(ranked, m.Country)
		if !covered {
			total += m.Value
		} else if i < len(reply.Ranking) {
			reply.Ranking[i].PartOf = whole.String()
		}
	}
	reply.Total = &total
	for i := range reply.Ranking {
		reply.Ranking[i].Share = ranked[i].Value / total
	}
}

func addPrevious(rows []wire.Row, ranked, earlier []ranking.Figure) {
	for i := range rows {
		place := placeOf(earlier, ranked[i].Country)
		if place < 0 || !precedes(earlier[place], ranked[i]) {
			continue
		}
		then := earlier[place]
		rows[i].Previous = &wire.Previous{
			Year: int(then.Year), Rank: place + 1, Of: len(earlier), Value: then.Value, Projected: then.Projected(),
			Source: orNull(then.Source), Spliced: spliced(then, ranked[i]),
		}
	}
}

// precedes keeps a move from running backwards. A yearless figure is of the present, and so comes before any projection.
func precedes(then, now ranking.Figure) bool {
	if now.Year == gdp.NoYear {
		return !then.Projected()
	}
	return then.Year <= now.Year
}

func sortByMoves(rows []wire.Row, order Order) {
	slices.SortStableFunc(rows, func(a, b wire.Row) int {
		switch {
		case a.Previous == nil && b.Previous == nil:
			return 0
		case a.Previous == nil:
			return 1
		case b.Previous == nil:
			return -1
		case order == ByFall:
			a, b = b, a
		}
		return cmp.Compare(b.Previous.Rank-b.Rank, a.Previous.Rank-a.Rank)
	})
}
