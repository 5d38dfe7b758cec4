package index

import (
	"maps"
	"slices"
	"sync"
)

// A memtable holds the changes that are only in memory, by keyspace. A keyspace is all keys with one first byte.
// They are kept apart because the keys of one keyspace often come in order, and then need no sorting.
//
// A memtable that a view may have is never changed. A commit makes a new one, which shares the old one's runs.
// A copy-on-write B-tree would do that too, but it copies a path for each key, and takes three times as long.
type memtable map[byte]runs

// sortedEntries returns the newest change to each key, in order of key. It sorts all changes at once, which makes a
// tenth of the garbage that merging the runs would.
func (m memtable) sortedEntries() []Entry {
	size := 0
	for _, all := range m {
		for _, r := range all {
			size += r.size
		}
	}
	entries := make([]Entry, 0, size)
	for _, keyspace := range slices.Sorted(maps.Keys(m)) {
		entries = m[keyspace].appendUnsorted(entries)
	}
	return sortAndDedupe(entries)
}

// runs are the changes to one keyspace, the oldest run first. Each is over twice as long as the next, so n changes
// are in at most log n runs.
type runs []*run

// with returns a copy of the list with a newer run at its end. Runs that are then too close in size are merged.
func (all runs) with(newest *run) runs {
	for len(all) > 0 && all[len(all)-1].size <= 2*newest.size {
		older := all[len(all)-1]
		newest = &run{size: older.size + newest.size, maxKey: max(older.maxKey, newest.maxKey), toMerge: runs{older, newest}}
		all = all[:len(all)-1]
	}
	return append(slices.Clip(all), newest)
}

// get returns the newest change to a key.
func (all runs) get(key string) (value string, changed bool) {
	for _, r := range slices.Backward(all) {
		if key > r.maxKey { // so looking up a new id that sorts by time sorts no run
			continue
		}
		entries := r.sorted()
		if position, found := search(entries, key); found {
			return entries[position].Value, true
		}
	}
	return "", false
}

// before returns the newest change to the greatest key that is less than a bound, or the zero Entry.
func (all runs) before(bound string) (last Entry) {
	for _, r := range all {
		entries := r.sorted()
		if position, _ := search(entries, bound); position > 0 && entries[position-1].Key >= last.Key {
			last = entries[position-1]
		}
	}
	return last
}

// appendUnsorted appends all changes without sorting any run. Of two changes to one key, the newer comes later.
func (all runs) appendUnsorted(entries []Entry) []Entry {
	for _, r := range all {
		r.mu.Lock()
		entries = r.toMerge.appendUnsorted(append(entries, r.entries...))
		r.mu.Unlock()
	}
	return entries
}

// A run is an immutable list of changes, sorted by key. The sorting, or the merging of the two runs that it is made
// of, is put off until it is first read. Most runs are saved before anyone reads them, so a commit sorts nothing.
type run struct {
	size   int // at least the number of entries
	maxKey string

	mu       sync.Mutex
	isSorted bool
	entries  []Entry // until isSorted: in the order in which they were put, or nil if toMerge is set
	toMerge  runs    // until isSorted: an older run and a newer one, or nil
}

// sorted returns the newest change to each key, in order of key.
func (r *run) sorted() []Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.isSorted:
	case r.toMerge == nil:
		r.entries = sortAndDedupe(r.entries)
	default:
		r.entries = appendMerged(make([]Entry, 0, r.size), r.toMerge[0].sorted(), r.toMerge[1].sorted())
	}
	r.toMerge, r.isSorted = nil, true
	return r.entries
}
