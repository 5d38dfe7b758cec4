package index

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestChangesAreSortedAndTheLastToAKeyCounts(t *testing.T) {
	pieces := []string{"", "\x00", "\xff", "a", "b", strings.Repeat("long", 10)} // so that keys start one another
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		var entries, want []Entry
		last, longest := map[string]string{}, 1+r.IntN(6)
		for i := range r.IntN(2000) {
			key := "k"
			for range longest {
				key += pieces[r.IntN(len(pieces))]
			}
			last[key] = fmt.Sprint(i)
			entries = append(entries, Entry{key, last[key]})
		}
		for _, key := range slices.Sorted(maps.Keys(last)) {
			want = append(want, Entry{key, last[key]})
		}
		if !slices.Equal(sortAndDedupe(entries), want) {
			t.Fatalf("seed %d: the entries are wrong", seed)
		}
	}
}
