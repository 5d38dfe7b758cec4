package ledger

import (
	"testing"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
)

func TestAnEntryKeepsThePlacesOfItsFiguresAndStoresEqualStepsOnce(t *testing.T) {
	for stored, places := range map[int][]uint32{1: {7}, 2: {9, 8, 7, 6, 5}, 3: {4, 0, 214, 428, 642}, 4: {0, 1, 2, 9}} {
		row := ranking.CountryRow{Provenance: new(ranking.Provenance)}
		for i, place := range places {
			row.Figures = append(row.Figures, ranking.Figure{Value: float64(i), Place: place, Year: gdp.Year(2000 + i)})
		}
		read := unpackFiled(historyEntry("gdp", row))
		for i, m := range read.row().Figures {
			if m.Place != places[i] || m.Value != float64(i) || len(read.places) != stored*placeSize {
				t.Errorf("of %v, figure %d is %v at %d, and %d bytes of places are stored", places, i, m.Value, m.Place, len(read.places))
			}
		}
	}
}
