package index

import "maps"

// entryOverhead is about what an entry takes in memory beside its bytes.
const entryOverhead = 64

// A Batch is a view that can be changed, and reads its own changes. Nobody else sees them until they are committed.
type Batch struct {
	*View
	size int // about how many bytes its changes take
}

// NewBatch starts a batch, which the caller must close, before or after Commit. Only one may be open.
func (x *Index) NewBatch() *Batch {
	view := x.View()
	private := memtable{} // other views share the index's, so the batch adds its segments to a copy
	maps.Copy(private, view.active)
	view.active, view.pending = private, map[byte]*segment{}
	return &Batch{View: view}
}

// Put sets a key's value. An empty value deletes the key.
func (b *Batch) Put(key, value string) {
	newest := b.pending[key[0]]
	if newest == nil {
		newest = new(segment)
		b.pending[key[0]] = newest
	}
	newest.add(Entry{key, value})
	b.size += len(key) + len(value) + entryOverhead
}

// Commit makes a batch's changes visible to later views.
func (x *Index) Commit(b *Batch) {
	for keyspace := range b.pending {
		b.flush(keyspace)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.active = b.active
	x.activeSize += b.size
}
