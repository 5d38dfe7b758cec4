package index

import "slices"

// sortAndDedupe sorts changes in place, and keeps only the last one to each key.
func sortAndDedupe(entries []Entry) []Entry {
	slices.SortStableFunc(entries, compareKeys)
	kept := entries[:0]
	for i, entry := range entries {
		if i == len(entries)-1 || entry.Key != entries[i+1].Key {
			kept = append(kept, entry)
		}
	}
	return kept
}
