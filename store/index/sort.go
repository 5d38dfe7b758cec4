package index

import (
	"slices"
	"strings"
)

// sorted orders changes in their place. Of those to one key, the last counts.
func sorted(entries []Entry) []Entry {
	sortFrom(0, entries, nil)
	kept := entries[:0]
	for i, entry := range entries {
		if i == len(entries)-1 || entry.Key != entries[i+1].Key {
			kept = append(kept, entry)
		}
	}
	return kept
}

// sortFrom is a stable radix sort of entries whose keys agree up to a place. Keys are long and mostly differ in a few
// early bytes, after which they come in order, so this takes half the time of the library's sort.
func sortFrom(place int, entries, spare []Entry) {
	const few = 32
	if len(entries) <= few {
		slices.SortStableFunc(entries, compareKeys)
		return
	}
	if slices.IsSortedFunc(entries, compareKeys) {
		return
	}
	place = firstDifference(place, entries)
	var starts [258]int // of the entries with each digit, and then the end
	for _, entry := range entries {
		starts[digit(entry.Key, place)+1]++
	}
	for d := 1; d < len(starts); d++ {
		starts[d] += starts[d-1]
	}
	if spare == nil {
		spare = make([]Entry, len(entries))
	}
	next := starts
	for _, entry := range entries {
		d := digit(entry.Key, place)
		spare[next[d]] = entry
		next[d]++
	}
	copy(entries, spare)
	for d := range len(starts) - 1 {
		sortFrom(place+1, entries[starts[d]:starts[d+1]], spare)
	}
}

// digit is a key's byte plus one, or 0 past its end.
func digit(key string, place int) int {
	if place >= len(key) {
		return 0
	}
	return int(key[place]) + 1
}

// firstDifference returns the length of what all keys start with, which is at least from.
func firstDifference(from int, entries []Entry) int {
	shared := entries[0].Key[from:]
	for _, entry := range entries {
		for !strings.HasPrefix(entry.Key[from:], shared) {
			shared = shared[:len(shared)-1]
		}
	}
	return from + len(shared)
}
