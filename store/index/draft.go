package index

import (
	"maps"
	"slices"
)

// A Batch is a view that can be changed. Nobody else sees the changes until they are committed.
type Batch struct {
	*View
	size int
}

// Batch starts a batch, which the caller must close, before or after Commit. Only one may be under way.
func (x *Index) NewBatch() *Batch {
	view := x.View()
	own := changes{}
	maps.Copy(own, view.recent)
	view.recent, view.piles = own, &x.piles
	for _, p := range x.piles { // a batch that was dropped may have left some
		p.empty()
	}
	return &Batch{View: view}
}

// Put sets a key's value. An empty one deletes the key.
func (d *Batch) Put(key, value string) {
	d.piles.of(key).add(Entry{key, value})
	d.size += len(key) + len(value) + entryOverhead
}

// Commit makes a batch's changes visible.
func (x *Index) Commit(d *Batch) {
	for _, p := range x.piles {
		p.moveTo(d.recent)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.recent = d.recent
	x.size += d.size
}

// A pile is a batch's latest changes to keys of one kind. Those often come in order, and then need neither sorting
// nor hashing.
type pile struct {
	kind     byte
	entries  []Entry // in the order in which they were made
	greatest string
	mixed    bool // that is not the order of their keys

	places map[string]int // of a mixed pile, once it is searched: the last entry with each key
	hashed int            // how many of the entries places has seen
}

// piles are kept from one batch to the next, for their room.
type piles []*pile

func (all *piles) of(key string) *pile {
	for _, p := range *all {
		if p.kind == key[0] {
			return p
		}
	}
	p := &pile{kind: key[0]}
	*all = append(*all, p)
	return p
}

func (p *pile) add(entry Entry) {
	if entry.Key > p.greatest {
		p.greatest = entry.Key
	} else {
		p.mixed = true
	}
	p.entries = append(p.entries, entry)
}

// get returns the last change to a key.
func (p *pile) get(key string) (value string, changed bool) {
	if key > p.greatest {
		return "", false
	}
	place, changed := p.find(key)
	if !changed {
		return "", false
	}
	return p.entries[place].Value, true
}

func (p *pile) find(key string) (place int, found bool) {
	if !p.mixed {
		return search(p.entries, key)
	}
	if p.places == nil {
		p.places = map[string]int{}
	}
	for ; p.hashed < len(p.entries); p.hashed++ {
		p.places[p.entries[p.hashed].Key] = p.hashed
	}
	place, found = p.places[key]
	return place, found
}

// moveTo makes a run of the pile, and empties it.
func (p *pile) moveTo(recent changes) {
	if len(p.entries) == 0 {
		return
	}
	newest := &run{size: len(p.entries), greatest: p.greatest, entries: slices.Clone(p.entries), inOrder: !p.mixed}
	recent[p.kind] = recent[p.kind].with(newest)
	p.empty()
}

func (p *pile) empty() {
	clear(p.entries)
	*p = pile{kind: p.kind, entries: p.entries[:0]}
}
