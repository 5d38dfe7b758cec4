package ranking

import (
	"cmp"
	"math"
	"slices"

	"gdprank/node/gdp"
)

// A Change is what became of one register. From is no figure if it was added, and To if it was dropped.
type Change struct{ From, To Figure }

// Size is by how much the value changes.
func (c Change) Size() float64 { return math.Abs(c.To.Value - c.From.Value) }

// Figure returns the new figure, or the old one if it was dropped.
func (c Change) Figure() Figure {
	if c.To.Exists() {
		return c.To
	}
	return c.From
}

// A Diff compares the winners of two boards. Each list has the largest change first.
type Diff struct {
	Revised, Added, Dropped []Change
	Unchanged               int
}

// Compare returns how one board differs from an older one, in one year or, with gdp.NoYear, in all.
func Compare(older, newer Board, year gdp.Year) (d Diff) {
	winners := func(b Board) (all []Figure) {
		for _, country := range b {
			all = append(all, country.Best.Winners()...)
		}
		return slices.DeleteFunc(all, func(f Figure) bool { return year != gdp.NoYear && f.Year != year })
	}
	for _, to := range winners(newer) {
		from := older.Country(to.Country).Best.Winner(to.Year)
		switch {
		case !from.Exists():
			d.Added = append(d.Added, Change{To: to})
		case from.Value != to.Value:
			d.Revised = append(d.Revised, Change{from, to})
		default:
			d.Unchanged++
		}
	}
	for _, from := range winners(older) {
		if !newer.Country(from.Country).Best.Winner(from.Year).Exists() {
			d.Dropped = append(d.Dropped, Change{From: from})
		}
	}
	for _, changes := range [][]Change{d.Revised, d.Added, d.Dropped} {
		slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(b.Size(), a.Size()) })
	}
	return d
}

// Top is the number of places in which moves count.
const Top = 10

// A Move is a country whose rank changes. A rank of 0 is none.
type Move struct {
	Country  gdp.Country
	From, To int
}

// DefaultMoves returns the moves in the default ranking of a board with an id.
func DefaultMoves(id string, before, after Board) []Move {
	return Moves(before.RankDefault(id), after.RankDefault(id))
}

// Moves lists the countries of either top ten whose rank differs between two rankings, by their new rank.
// Those that are no longer ranked come last.
func Moves(before, after []Figure) (moves []Move) {
	rankIn := func(rows []Figure, country gdp.Country) int {
		return 1 + slices.IndexFunc(rows, func(f Figure) bool { return f.Country == country })
	}
	for _, row := range slices.Concat(after[:min(len(after), Top)], before[:min(len(before), Top)]) {
		move := Move{row.Country, rankIn(before, row.Country), rankIn(after, row.Country)}
		if move.From != move.To && !slices.Contains(moves, move) {
			moves = append(moves, move)
		}
	}
	slices.SortStableFunc(moves, func(a, b Move) int { return cmp.Compare(cmp.Or(a.To, math.MaxInt), cmp.Or(b.To, math.MaxInt)) })
	return moves
}
