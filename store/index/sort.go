package index

import (
	"slices"
	"strings"
)

// sortAndDedupe sorts changes in place, and keeps only the last one to each key.
func sortAndDedupe(entries []Entry) []Entry {
	radixSort(0, entries, nil)
	kept := entries[:0]
	for i, entry := range entries {
		if i == len(entries)-1 || entry.Key != entries[i+1].Key {
			kept = append(kept, entry)
		}
	}
	return kept
}

// radixSort is a stable sort, most significant byte first, of entries whose keys share their first depth bytes.
// Keys are long, and those with the same first few bytes mostly come in order, so it takes half the time of the library's.
func radixSort(depth int, entries, scratch []Entry) {
	const few = 32
	if len(entries) <= few {
		slices.SortStableFunc(entries, compareKeys)
		return
	}
	if slices.IsSortedFunc(entries, compareKeys) {
		return
	}
	depth = commonPrefixLength(depth, entries)
	var starts [258]int // where each digit's bucket starts, and last where the final one ends
	for _, entry := range entries {
		starts[digit(entry.Key, depth)+1]++
	}
	for d := 1; d < len(starts); d++ {
		starts[d] += starts[d-1]
	}
	if scratch == nil {
		scratch = make([]Entry, len(entries))
	}
	next := starts
	for _, entry := range entries {
		d := digit(entry.Key, depth)
		scratch[next[d]] = entry
		next[d]++
	}
	copy(entries, scratch)
	for d := range len(starts) - 1 {
		radixSort(depth+1, entries[starts[d]:starts[d+1]], scratch)
	}
}

// digit is a key's byte plus one, or 0 past its end.
func digit(key string, depth int) int {
	if depth >= len(key) {
		return 0
	}
	return int(key[depth]) + 1
}

// commonPrefixLength returns how many leading bytes all keys share, given that they share the first from.
func commonPrefixLength(from int, entries []Entry) int {
	shared := entries[0].Key[from:]
	for _, entry := range entries {
		for !strings.HasPrefix(entry.Key[from:], shared) {
			shared = shared[:len(shared)-1]
		}
	}
	return from + len(shared)
}
