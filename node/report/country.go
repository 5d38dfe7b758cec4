package report

import (
	"slices"

	"gdprank/node/board"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// Country returns a country's winner of each year with its rank there, and its row in the default ranking.
// Ranks are among some of the board's countries. A hidden figure has the rank that it would have.
func Country(b board.Board, all ranking.Board, among gdp.Set, code gdp.Country) wire.Country {
	countries, country, byDefault := all.Only(among), all.Country(code), all.Reference(b.ID).Pick
	winners := country.Best.Winners()
	b = describedBy(describedBy(b, all.Rank(ranking.Latest)), winners)
	reply := wire.Country{Board: b.ID, Title: b.Title, Unit: b.Unit, Country: code.String(), Name: code.Name(), Years: []wire.Row{}}
	rowOf := func(f ranking.Figure, pick ranking.Pick) wire.Row {
		rank, of := countries.Place(f, pick)
		row := wire.Row{Rank: rank, Of: of, Figure: Figure(b.ID, f)}
		row.Unit = otherUnit(b, f)
		if b.Sums && pick(country) == f {
			row.Share = f.Value / total(countries, pick)
		}
		return row
	}
	if current := byDefault(country); current.Exists() {
		reply.Current = new(rowOf(current, byDefault))
	}
	for i, winner := range winners {
		pick := ranking.InYear(winner.Year)
		if winner.Year == gdp.NoYear {
			pick = byDefault
		}
		row := rowOf(winner, pick)
		row.Hidden, row.Spliced = country.Best.Hides(winner), i > 0 && spliced(winners[i-1], winner)
		reply.Years = append(reply.Years, row)
	}
	reply.Units = mixedUnits(b, reply.Years)
	return reply
}

// total adds up the picked figures. It counts no territory twice: a part of a state that has a figure adds nothing.
func total(countries ranking.Board, pick ranking.Pick) (sum float64) {
	for _, c := range countries {
		if _, covered := wholeOf(countries, pick, c.Code); !covered {
			sum += pick(c).Value
		}
	}
	return sum
}

// wholeOf returns the state whose picked figure covers a country's.
func wholeOf(countries ranking.Board, pick ranking.Pick, part gdp.Country) (whole gdp.Country, covered bool) {
	for _, whole := range part.Wholes() {
		if pick(countries.Country(whole)).Exists() {
			return whole, true
		}
	}
	return 0, false
}

// isCounted reports whether a picked figure is a country's own, or covers it.
func isCounted(countries ranking.Board, pick ranking.Pick, code gdp.Country) bool {
	_, covered := wholeOf(countries, pick, code)
	return covered || pick(countries.Country(code)).Exists()
}

// Group returns the sum of a group's members in each year, on a board that sums. Shares are of the countries given.
func Group(b board.Board, countries ranking.Board, group gdp.Group) wire.Country {
	members, present := countries.Only(group.Members), slices.DeleteFunc(group.Members.Countries(), gdp.Country.Former)
	reply := wire.Country{
		Board: b.ID, Title: b.Title, Unit: b.Unit, Country: group.Name, Name: group.Name, Years: []wire.Row{},
		Members: len(present), MembersAsOf: group.Date,
	}
	before := map[gdp.Country]ranking.Figure{}
	for _, year := range members.Years() {
		pick := ranking.InYear(year)
		figures := members.Rank(pick)
		sum := figures[0] // which has the provenance of the largest member
		sum.Value = total(members, pick)
		row := wire.Row{Figure: Figure(b.ID, sum), Share: sum.Value / total(countries, pick)}
		row.Country, row.Name = group.Name, group.Name
		for _, f := range figures {
			row.Projected, row.Mixed = row.Projected || f.Projected(), row.Mixed || spliced(sum, f)
			row.Spliced = row.Spliced || before[f.Country].Exists() && spliced(before[f.Country], f)
			before[f.Country] = f
		}
		for _, code := range present {
			if isCounted(members, pick, code) {
				row.Members++
			}
		}
		reply.Years = append(reply.Years, row)
	}
	return reply
}

// Revisions returns a page of the figures of one register.
func Revisions(s *ledger.Snapshot, b board.Board, page []ranking.Figure) []wire.Revision {
	revisions := make([]wire.Revision, len(page))
	for i, m := range page {
		revisions[i] = wire.Revision{Figure: Figure(b.ID, m), Stamp: m.Stamp.Time(), Retracted: m.UndoneAt != 0}
		revisions[i].Unit = otherUnit(b, m)
		if m.UndoneAt != 0 {
			withdrawal, found := s.Withdrawal(m.ID, event.Register{Country: m.Country, Year: m.Year})
			revisions[i].Withdrawn = found && withdrawal.Stamp <= m.UndoneAt
		}
	}
	return revisions
}
