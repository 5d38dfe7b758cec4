package index

import (
	"maps"
	"slices"
	"sync"
)

// A memtable holds the changes that are only in memory, by keyspace. A keyspace is all keys with one first byte.
// They are kept apart because the keys of one keyspace often come in order, and then need no sorting.
//
// A memtable that a view may have is never changed. A commit makes a new one, which shares the old one's segments.
// A copy-on-write B-tree would do that too, but it copies a path for each key. With segments, batches are a sixth faster.
type memtable map[byte]segments

// sortedEntries returns the newest change to each key, in order of key. It sorts all changes at once, which makes a
// tenth of the garbage that merging the segments would.
func (m memtable) sortedEntries() (entries []Entry) {
	for _, keyspace := range slices.Sorted(maps.Keys(m)) {
		entries = m[keyspace].appendUnsorted(entries)
	}
	return sortAndDedupe(entries)
}

// segments are the changes to one keyspace, oldest first. Each is over twice as long as the next, so n changes
// are in at most log n segments.
type segments []*segment

// with returns a copy of the list with a newer segment at its end. Any that are then too close in size are merged.
func (all segments) with(newest *segment) segments {
	for len(all) > 0 && all[len(all)-1].size <= 2*newest.size {
		older := all[len(all)-1]
		newest = &segment{size: older.size + newest.size, maxKey: max(older.maxKey, newest.maxKey), toMerge: segments{older, newest}}
		all = all[:len(all)-1]
	}
	return append(slices.Clip(all), newest)
}

// get returns the newest change to a key.
func (all segments) get(key string) (value string, changed bool) {
	for _, s := range slices.Backward(all) {
		if key > s.maxKey { // so looking up a new id that sorts by time sorts no segment
			continue
		}
		entries := s.sorted()
		if position, found := search(entries, key); found {
			return entries[position].Value, true
		}
	}
	return "", false
}

// before returns the newest change to the greatest key that is less than a bound, or the zero Entry.
func (all segments) before(bound string) (last Entry) {
	for _, s := range all {
		entries := s.sorted()
		if position, _ := search(entries, bound); position > 0 && entries[position-1].Key >= last.Key {
			last = entries[position-1]
		}
	}
	return last
}

// appendUnsorted appends all changes without sorting any segment. Of two changes to one key, the newer comes later.
func (all segments) appendUnsorted(entries []Entry) []Entry {
	for _, s := range all {
		s.mu.Lock()
		entries = s.toMerge.appendUnsorted(append(slices.Grow(entries, s.size), s.entries...))
		s.mu.Unlock()
	}
	return entries
}

// A segment is an immutable list of changes, sorted by key. The sorting, or the merging of the two that it is made
// of, is put off until it is first read. Most segments are saved before anyone reads them, so a commit sorts nothing.
type segment struct {
	size   int // at least the number of entries
	maxKey string

	mu       sync.Mutex
	isSorted bool
	entries  []Entry  // until isSorted: in the order in which they were put, or nil if toMerge is set
	toMerge  segments // until isSorted: an older segment and a newer one, or nil
}

// add puts a change in a segment that is in no memtable yet.
func (s *segment) add(entry Entry) {
	s.entries, s.size, s.maxKey = append(s.entries, entry), s.size+1, max(s.maxKey, entry.Key)
}

// sorted returns the newest change to each key, in order of key.
func (s *segment) sorted() []Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.isSorted:
	case s.toMerge == nil:
		s.entries = sortAndDedupe(s.entries)
	default:
		s.entries = appendMerged(make([]Entry, 0, s.size), s.toMerge[0].sorted(), s.toMerge[1].sorted())
	}
	s.toMerge, s.isSorted = nil, true
	return s.entries
}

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
