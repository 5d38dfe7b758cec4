package report

import (
	"cmp"
	"slices"
	"strings"

	"gdprank/node/board"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// A board that is not built in has no one unit: a forced release may bring another. So a view takes its title and unit
// from the figures that it shows, and says so if they differ.

// describedBy gives a board the title and unit of the last accepted of some figures that state any.
func describedBy(b board.Board, figures []ranking.Figure) board.Board {
	if !b.Coded {
		return b
	}
	byStamp := slices.SortedFunc(slices.Values(figures), func(x, y ranking.Figure) int {
		return cmp.Or(cmp.Compare(x.Stamp, y.Stamp), strings.Compare(x.ID, y.ID))
	})
	for _, f := range byStamp {
		if f.Title != "" {
			b.Title = f.Title
		}
		if f.Title != "" || f.Unit != "" {
			b.Unit = f.Unit
		}
	}
	return b
}

// otherUnit returns a figure's unit if that is not the board's.
func otherUnit(b board.Board, f ranking.Figure) string {
	if strings.EqualFold(f.Unit, b.Unit) {
		return ""
	}
	return f.Unit
}

// mixedUnits lists the units of some rows, the board's first, if there are several.
func mixedUnits(b board.Board, rows []wire.Row) []string {
	units := []string{b.Unit}
	add := func(unit string) {
		if unit != "" && !slices.Contains(units, unit) {
			units = append(units, unit)
		}
	}
	for _, row := range rows {
		add(row.Unit)
		if row.Previous != nil {
			add(row.Previous.Unit)
		}
	}
	if len(units) == 1 {
		return nil
	}
	return units
}
