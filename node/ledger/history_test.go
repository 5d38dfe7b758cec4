package ledger

import (
	"testing"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
)

func TestAnEntryKeepsThePlacesOfItsFiguresAndStoresEqualStepsOnce(t *testing.T) {
	for stored, positions := range map[int][]uint32{1: {7}, 2: {9, 8, 7, 6, 5}, 3: {4, 0, 214, 428, 642}, 4: {0, 1, 2, 9}} {
		row := ranking.CountryRow{Provenance: new(ranking.Provenance)}
		for i, place := range positions {
			row.Figures = append(row.Figures, ranking.Figure{Value: float64(i), Position: place, Year: gdp.Year(2000 + i)})
		}
		read := unpackHistory(packHistory("gdp", row))
		for i, figure := range read.row().Figures {
			if figure.Position != positions[i] || figure.Value != float64(i) || len(read.positions) != stored*positionSize {
				t.Errorf("of %v, figure %d is %v at %d, and %d bytes of positions are stored", positions, i, figure.Value, figure.Position, len(read.positions))
			}
		}
	}
}
