package ledger

import (
	"math"

	"github.com/cespare/xxhash/v2"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/gdp"
)

// DistinctFigures estimates how many different (board, country, year, value) figures were ever sent. It decides nothing.
func (l *Ledger) DistinctFigures() int {
	var sketch crdt.Sketch // a copy, since an estimate takes long enough to delay a commit
	l.sketchMu.Lock()
	sketch.Join(l.sketch)
	l.sketchMu.Unlock()
	return min(sketch.Estimate(), l.Counts().Observations)
}

func (l *Ledger) countDistinct(ingestions map[crdt.Dot]*event.Ingestion) {
	l.sketchMu.Lock()
	defer l.sketchMu.Unlock()
	for _, in := range ingestions {
		var board uint64
		if in.Board.ID != gdp.DefaultBoard {
			board = xxhash.Sum64String(in.Board.ID)
		}
		for i := range in.Len() {
			f := in.Figure(i)
			l.sketch.Add(mix(mix(math.Float64bits(f.Value)) ^ uint64(f.Country)<<16 ^ uint64(f.Year) ^ board))
		}
	}
}

// mix is the finalizer of SplitMix64: each bit of the input changes half of those of the result.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
