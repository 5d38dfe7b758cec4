package index

import (
	"slices"
	"strings"
)

func compareKeys(a, b Entry) int { return strings.Compare(a.Key, b.Key) }

// search returns the place of the first entry whose key is not less than the given one.
func search(entries []Entry, key string) (place int, found bool) {
	return slices.BinarySearchFunc(entries, Entry{Key: key}, compareKeys)
}

// appendMerged appends two ordered lists as one. Of two entries with one key, that of the newer counts.
func appendMerged(merged, older, newer []Entry) []Entry {
	if len(newer) > 0 { // keys often come in order, and then this takes all that are older
		untouched, _ := search(older, newer[0].Key)
		merged, older = append(merged, older[:untouched]...), older[untouched:]
	}
	for len(older) > 0 && len(newer) > 0 {
		order := compareKeys(older[0], newer[0])
		if order < 0 {
			merged = append(merged, older[0])
		} else {
			merged, newer = append(merged, newer[0]), newer[1:]
		}
		if order <= 0 {
			older = older[1:]
		}
	}
	return append(append(merged, older...), newer...)
}
