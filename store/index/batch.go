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
	view.active, view.buffers = private, new(writeBuffers)
	return &Batch{View: view}
}

// Put sets a key's value. An empty value deletes the key.
func (b *Batch) Put(key, value string) {
	b.buffers.forKey(key).add(Entry{key, value})
	b.size += len(key) + len(value) + entryOverhead
}

// Commit makes a batch's changes visible to later views.
func (x *Index) Commit(b *Batch) {
	for _, buffer := range *b.buffers {
		buffer.flushTo(b.active)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.active = b.active
	x.activeSize += b.size
}

// A writeBuffer holds a batch's changes to one keyspace, until they become a segment of its memtable. While the keys
// come in ascending order, a lookup is a binary search. Otherwise the first lookup builds a hash table.
type writeBuffer struct {
	keyspace byte
	entries  []Entry // in the order in which they were put
	maxKey   string
	unsorted bool

	positions map[string]int // the last entry with each key, among entries[:hashed]
	hashed    int
}

// writeBuffers has a buffer for each keyspace that has been used.
type writeBuffers []*writeBuffer

func (all *writeBuffers) forKey(key string) *writeBuffer {
	for _, buffer := range *all {
		if buffer.keyspace == key[0] {
			return buffer
		}
	}
	buffer := &writeBuffer{keyspace: key[0]}
	*all = append(*all, buffer)
	return buffer
}

func (w *writeBuffer) add(entry Entry) {
	if entry.Key > w.maxKey {
		w.maxKey = entry.Key
	} else {
		w.unsorted = true
	}
	w.entries = append(w.entries, entry)
}

// get returns the last change to a key.
func (w *writeBuffer) get(key string) (value string, changed bool) {
	if key > w.maxKey {
		return "", false
	}
	position, changed := w.find(key)
	if !changed {
		return "", false
	}
	return w.entries[position].Value, true
}

func (w *writeBuffer) find(key string) (position int, found bool) {
	if !w.unsorted {
		return search(w.entries, key)
	}
	if w.positions == nil {
		w.positions = map[string]int{}
	}
	for ; w.hashed < len(w.entries); w.hashed++ {
		w.positions[w.entries[w.hashed].Key] = w.hashed
	}
	position, found = w.positions[key]
	return position, found
}

// flushTo moves the buffer's changes into a memtable, as its newest segment.
func (w *writeBuffer) flushTo(table memtable) {
	if len(w.entries) == 0 {
		return
	}
	newest := &segment{size: len(w.entries), maxKey: w.maxKey, entries: w.entries, isSorted: !w.unsorted}
	table[w.keyspace] = table[w.keyspace].with(newest)
	*w = writeBuffer{keyspace: w.keyspace}
}
