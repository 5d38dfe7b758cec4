package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// An Order is how the rows of a ranking are sorted.
type Order uint8

// The orders. All but the first go by what has happened since a year: places gained, places lost, or the change in value.
const (
	ByRank Order = iota
	ByRise
	ByFall
	ByChange
)

// A Question is what is asked of a ranking, beside which figures count.
type Question struct {
	Year    gdp.Year // or gdp.NoYear, for the default ranking
	Latest  bool     // with no year: rank each country's last known figure instead
	Since   gdp.Year // or gdp.NoYear
	Order   Order
	Reverse bool
	Top     int

	Group         gdp.Group // or zero; the filter has its members
	MinPopulation int       // or 0
}

// Ranking answers a question for the filter's countries. All of a board's countries decide the reference year.
// The board of population is needed only for q.MinPopulation.
func Ranking(b board.Board, q Question, filter ledger.Filter, all, population ranking.Board) wire.Ranking {
	reply := wire.Ranking{Board: b.ID, Year: Year(q.Year), Since: Year(q.Since), Group: q.Group.Name}
	reply.Source = cmp.Or(filter.Publisher.String(), filter.Source)
	reference := all.Reference(b.ID)
	pick := reference.Pick
	if q.Year != gdp.NoYear {
		pick = ranking.InYear(q.Year)
	} else if q.Latest {
		pick = ranking.Latest
	}
	countries, unplaced := q.admit(all, filter.Countries, population, pick)
	ranked := countries.Rank(pick)
	reply.Unplaced = unplaced
	if q.Year != gdp.NoYear {
		byDefault := countries.Rank(reference.Pick)
		reply.Sparse = 2*len(ranked) < len(byDefault)
		for _, f := range byDefault[:min(len(byDefault), ranking.Top)] {
			if !isCounted(countries, pick, f.Country) {
				reply.Absent = append(reply.Absent, f.Country.Name())
			}
		}
	} else if !q.Latest {
		reply.ReferenceYear = Year(reference.Year)
		for _, f := range countries.Rank(reference.Stale) {
			reply.Stale = append(reply.Stale, wire.Stale{Country: f.Country.String(), Name: f.Country.Name(), Year: int(f.Year)})
		}
	}
	year := reply.Year
	if year == nil && filter.AsOf != gdp.Undated {
		year = reply.ReferenceYear
	}
	if year != nil && q.Group.Date > strconv.Itoa(*year+1) { // the members are listed for a day after that year
		reply.MembersAsOf = q.Group.Date
	}
	if b.Coded { // if no ranked figure describes the board, the view's latest ones do
		b = describedBy(describedBy(b, all.Rank(ranking.Latest)), ranked)
	}
	reply.Title, reply.Unit, reply.Countries, reply.Ranking = b.Title, b.Unit, len(ranked), rowsOn(b, ranked)
	addBasis(&reply.Basis, ranked)
	var total float64 // it counts no territory twice: a row that is part of another adds nothing
	for i, f := range ranked {
		if whole, covered := wholeOf(countries, pick, f.Country); covered {
			reply.Ranking[i].PartOf, reply.Ranking[i].PartOfName = whole.String(), whole.Name()
		} else {
			total += f.Value
		}
	}
	if b.Sums {
		reply.Total = &total
		for i, f := range ranked {
			reply.Ranking[i].Share = f.Value / total
		}
	}
	if q.Since != gdp.NoYear {
		reply.Compared = new(addPrevious(b, reply.Ranking, ranked, countries.Rank(ranking.InYear(q.Since))))
		reply.ChangeIn = "percent"
		if b.Notation().Rate {
			reply.ChangeIn = "points"
		}
	}
	reply.Units = mixedUnits(b, reply.Ranking)
	sortRows(reply.Ranking, q.Order, q.Reverse)
	reply.Ranking = reply.Ranking[:min(q.Top, len(ranked))]
	return reply
}

// maxSources is how many sources a ranking names.
const maxSources = 10

func addBasis(basis *wire.Basis, ranked []ranking.Figure) {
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
}

// byCount returns the keys with the highest count first, and of equal ones the greatest.
func byCount[K cmp.Ordered](counts map[K]int) []K {
	return slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(b, a)) })
}

// addPrevious returns the number of countries that have both figures. A move counts places among those alone, or a
// country would seem to fall whenever another joins the list above it.
func addPrevious(b board.Board, rows []wire.Row, ranked, earlier []ranking.Figure) (compared int) {
	notation := b.Notation()
	for i, then := range earlier {
		now := slices.IndexFunc(ranked, func(f ranking.Figure) bool { return f.Country == then.Country })
		if now < 0 || !precedes(then, ranked[now]) {
			continue
		}
		compared++
		rows[now].Previous = &wire.Previous{
			Year: int(then.Year), Rank: i + 1, Of: len(earlier), Move: compared, Value: then.Value, Projected: then.Projected(),
			Unit: otherUnit(b, then), Source: orNull(then.Source), Spliced: spliced(then, ranked[now]),
			Publisher: gdp.PublisherOf(then.Source).String(),
		}
		if strings.EqualFold(rows[now].Previous.Unit, rows[now].Unit) {
			rows[now].Previous.Change = notation.Step(then.Value, ranked[now].Value)
		}
	}
	placeNow := 0
	for _, row := range rows {
		if row.Previous != nil {
			placeNow++
			row.Previous.Move -= placeNow // from its place then
		}
	}
	return compared
}

// precedes reports whether there is a move from one figure to another. A yearless figure is of the present, and so
// comes before any projection.
func precedes(then, now ranking.Figure) bool {
	if now.Year == gdp.NoYear {
		return !then.Projected()
	}
	return then.Year < now.Year
}

// sortRows puts the greatest of some measure first, or with reverse the least. Rows that lack it come last either way.
func sortRows(rows []wire.Row, order Order, reverse bool) {
	if reverse {
		slices.Reverse(rows)
	}
	if order == ByRank {
		return
	}
	place := func(row wire.Row) float64 {
		var measure float64
		switch {
		case row.Previous == nil, order == ByChange && row.Previous.Change == nil:
			return math.Inf(1)
		case order == ByChange:
			measure = *row.Previous.Change
		case order == ByRise:
			measure = float64(row.Previous.Move)
		case order == ByFall:
			measure = -float64(row.Previous.Move)
		}
		if reverse {
			return measure
		}
		return -measure
	}
	slices.SortStableFunc(rows, func(a, b wire.Row) int { return cmp.Compare(place(a), place(b)) })
}

// admit returns the countries that a question is about. It also names those that pick would rank, and that are left out
// because their income group or their population is not known.
func (q Question) admit(all ranking.Board, among gdp.Set, population ranking.Board, pick ranking.Pick) (admitted ranking.Board, unplaced []string) {
	var unknown ranking.Board
	for _, c := range all {
		switch {
		case q.Group.MayHave(c.Code):
			unknown = append(unknown, c)
		case !among.Has(c.Code):
		case q.MinPopulation == 0:
			admitted = append(admitted, c)
		default:
			people := population.Country(c.Code).Best.Nearest(cmp.Or(q.Year, pick(c).Year, c.Latest.Year))
			if !people.Exists() {
				unknown = append(unknown, c)
			} else if people.Value >= float64(q.MinPopulation) {
				admitted = append(admitted, c)
			}
		}
	}
	for _, f := range unknown.Rank(pick) {
		unplaced = append(unplaced, f.Country.Name())
	}
	return admitted, unplaced
}
