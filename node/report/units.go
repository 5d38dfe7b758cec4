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

// describedBy gives a board the unit that most of some figures are in, and the title that came with it last.
// It leaves the board as it is if none of them says.
func describedBy(b board.Board, figures []ranking.Figure) board.Board {
	counts := map[string]int{}
	var titled []ranking.Figure
	for _, f := range figures {
		if f.Title != "" {
			titled = append(titled, f)
		}
		if f.Title != "" || f.Unit != "" {
			counts[f.Unit]++
		}
	}
	if len(counts) == 0 {
		return b
	}
	b.Unit = byCount(counts)[0]
	if titled = slices.DeleteFunc(titled, func(f ranking.Figure) bool { return f.Unit != b.Unit }); len(titled) > 0 {
		b.Title = slices.MaxFunc(titled, func(x, y ranking.Figure) int { return cmp.Compare(x.Stamp, y.Stamp) }).Title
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
