package index

import (
	"maps"
	"slices"
	"sync"
)

// A run is some changes, which are read in order of key and with no key twice. What is read never changes.
//
// It is put in order only when it is first read. Most never are before their save, so a commit sorts nothing.
type run struct {
	size     int // at least the number of entries
	greatest string

	mu      sync.Mutex
	entries []Entry // in the order in which they were made, unless inOrder
	parts   runs    // in place of entries: an older run and a newer one
	inOrder bool
}

func (r *run) read() []Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.inOrder:
	case r.parts == nil:
		r.entries = sorted(r.entries)
	default:
		r.entries = appendMerged(make([]Entry, 0, r.size), r.parts[0].read(), r.parts[1].read())
	}
	r.parts, r.inOrder = nil, true
	return r.entries
}

// appendTo appends the runs' changes as they lie. Of two to one key, the newer comes later.
func (all runs) appendTo(entries []Entry) []Entry {
	for _, r := range all {
		r.mu.Lock()
		entries = r.parts.appendTo(append(entries, r.entries...))
		r.mu.Unlock()
	}
	return entries
}

// runs are changes in memory to keys of one kind, the oldest first. Each is over twice as long as the next, so they
// are few. Copies share the runs safely, which makes a view free. A copy-on-write B-tree does that too, but it copies
// a path for each key of a commit, which takes three times as long.
type runs []*run

// changes are the runs of each kind of key, which is its first byte. A map that a view may have is not changed.
type changes map[byte]runs

// with returns the runs and a newer one.
func (all runs) with(newest *run) runs {
	for len(all) > 0 && all[len(all)-1].size <= 2*newest.size {
		older := all[len(all)-1]
		newest = &run{size: older.size + newest.size, greatest: max(older.greatest, newest.greatest), parts: runs{older, newest}}
		all = all[:len(all)-1]
	}
	return append(slices.Clip(all), newest)
}

// inOrder returns the changes of all kinds as one list. One sort makes a tenth of the garbage that reading each run would.
func (c changes) inOrder() []Entry {
	size := 0
	for _, all := range c {
		for _, r := range all {
			size += r.size
		}
	}
	entries := make([]Entry, 0, size)
	for _, kind := range slices.Sorted(maps.Keys(c)) {
		entries = c[kind].appendTo(entries)
	}
	return sorted(entries)
}

// get returns the newest change to a key.
func (all runs) get(key string) (value string, changed bool) {
	for _, r := range slices.Backward(all) {
		if key > r.greatest { // as a new id is, if it sorts by time
			continue
		}
		entries := r.read()
		if place, found := search(entries, key); found {
			return entries[place].Value, true
		}
	}
	return "", false
}

// before returns the newest change to the greatest key that is less than a bound, or the zero Entry.
func (all runs) before(bound string) (last Entry) {
	for _, r := range all {
		entries := r.read()
		if place, _ := search(entries, bound); place > 0 && entries[place-1].Key >= last.Key {
			last = entries[place-1]
		}
	}
	return last
}
