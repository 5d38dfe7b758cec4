package index

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// A run is changes in order of key, with no key twice. It is never changed.
//
// It is sorted or merged only when it is first read. As a rule that is by a save, so a commit does neither.
type run struct {
	entries  func() []Entry
	size     int // at least the number of entries
	greatest string
}

// runs are changes in memory to keys of one kind, the oldest first. Each is over twice as long as the next, so they
// are few. Copies share the runs safely, which makes a view free. A copy-on-write B-tree does that too, but it copies
// a path for each key of a commit, which takes three times as long.
type runs []run

// changes are the runs of each kind of key, which is its first byte. A map that a view may have is not changed.
type changes map[byte]runs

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

func merged(older, newer run) run {
	size := older.size + newer.size
	merge := func() []Entry { return appendMerged(make([]Entry, 0, size), older.entries(), newer.entries()) }
	return run{sync.OnceValue(merge), size, max(older.greatest, newer.greatest)}
}

// with returns the runs and a newer one.
func (all runs) with(newest run) runs {
	for len(all) > 0 && all[len(all)-1].size <= 2*newest.size {
		all, newest = all[:len(all)-1], merged(all[len(all)-1], newest)
	}
	return append(slices.Clip(all), newest)
}

// inOrder merges all the runs of all kinds.
func (c changes) inOrder() []Entry {
	var kinds [][]Entry
	for _, kind := range slices.Sorted(maps.Keys(c)) {
		all := c[kind]
		one := all[len(all)-1]
		for _, older := range slices.Backward(all[:len(all)-1]) {
			one = merged(older, one)
		}
		kinds = append(kinds, one.entries())
	}
	return slices.Concat(kinds...)
}

// get returns the newest change to a key.
func (all runs) get(key string) (value string, changed bool) {
	for _, r := range slices.Backward(all) {
		if key > r.greatest { // as a new id is, if it sorts by time
			continue
		}
		if place, found := search(r.entries(), key); found {
			return r.entries()[place].Value, true
		}
	}
	return "", false
}

// before returns the newest change to the greatest key that is less than a bound, or the zero Entry.
func (all runs) before(bound string) (last Entry) {
	for _, r := range all {
		entries := r.entries()
		if place, _ := search(entries, bound); place > 0 && entries[place-1].Key >= last.Key {
			last = entries[place-1]
		}
	}
	return last
}
