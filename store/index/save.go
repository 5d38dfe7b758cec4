package index

import (
	"encoding/binary"
	"slices"
)

// blockSize lets two blocks share a page of 4 KiB. An entry that is larger has a block to itself.
const blockSize = 1900

// blocksPerTransaction bounds the stored blocks that one transaction rewrites, since the disk holds them all in memory
// until it commits. Changes to random keys each touch a block of their own.
const blocksPerTransaction = 2000

// journalKey makes a Save of several transactions atomic. The first stores all the changes that it did not reach as
// the value of this one key, and the last deletes it. If the process dies in between, [Index.Load] finds them there.
const journalKey = "\x00"

// Save writes the frozen changes to the disk. If it fails they stay in memory, and it may be called again.
func (x *Index) Save() error {
	x.mu.Lock()
	frozen := x.frozen
	x.mu.Unlock()
	changes := frozen.sortedEntries()
	for first := true; len(changes) > 0; first = false {
		err := x.disk.Write(func(tx Writer) error {
			w, err := newBlockWriter(tx, x.hasBlocks.Load())
			if err == nil {
				changes, err = w.saveSome(changes, first)
			}
			if err != nil {
				return err
			}
			return tx.Put(totalKey, binary.LittleEndian.AppendUint64(nil, w.total))
		})
		if err != nil {
			return err
		}
		x.hasBlocks.Store(true)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.frozen = nil
	return nil
}

// A blockWriter changes blocks in one transaction, and keeps the total of their checksums up to date.
type blockWriter struct {
	tx    Writer
	total uint64
}

// newBlockWriter gives a disk that was never written its one empty block.
func newBlockWriter(tx Writer, hasBlocks bool) (*blockWriter, error) {
	w := &blockWriter{tx: tx}
	if !hasBlocks {
		return w, w.put(block{upper: lastKey}, 0)
	}
	var err error
	w.total, err = storedTotal(tx)
	return w, err
}

// take loads the block that covers a key, and subtracts it from the total. The caller must put it back or delete it.
func (w *blockWriter) take(b *block, key string) error {
	err := b.load(w.tx, key)
	w.total -= b.checksum
	return err
}

func (w *blockWriter) put(b block, size int) error {
	encoded := b.encode(size)
	w.total += b.checksum
	return w.tx.Put(b.upper, encoded)
}

// saveSome is one transaction of a Save. It returns the changes that are left for the next.
func (w *blockWriter) saveSome(changes []Entry, first bool) (rest []Entry, err error) {
	rest, err = w.merge(changes)
	if err == nil && (first || len(rest) == 0) { // with none left, the empty value deletes the journal
		_, err = w.merge([]Entry{{journalKey, string(appendEntries(nil, rest))}})
	}
	return rest, err
}

// merge applies changes, which are in order, to up to blocksPerTransaction blocks. It returns those that it did not reach.
func (w *blockWriter) merge(changes []Entry) (rest []Entry, err error) {
	var stored block
	var entries []Entry
	for count := 0; count < blocksPerTransaction && len(changes) > 0; count++ {
		if err := w.take(&stored, changes[0].Key); err != nil {
			return nil, err
		}
		within := 0
		for within < len(changes) && changes[within].Key <= stored.upper {
			within++
		}
		entries = slices.Grow(entries[:0], len(stored.entries)+within)
		entries = slices.DeleteFunc(appendMerged(entries, stored.entries, changes[:within]), func(e Entry) bool { return e.Value == "" })
		changes = changes[within:]
		if err := w.replace(block{lower: stored.lower, upper: stored.upper, entries: entries}); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// replace stores a block in place of the one with its range. An empty one is deleted, and the next block takes over its range.
func (w *blockWriter) replace(b block) error {
	if len(b.entries) > 0 || b.upper == lastKey {
		return w.splitAndPut(b)
	}
	var next block
	if err := w.take(&next, b.upper+"\x00"); err != nil {
		return err
	}
	if err := w.tx.Delete(b.upper); err != nil {
		return err
	}
	next.lower = b.lower
	return w.splitAndPut(next)
}

// splitAndPut stores a block, split into pieces of about equal size if it is over blockSize. Filling each piece in turn
// would leave a tiny last one whenever an entry is added to a full block.
func (w *blockWriter) splitAndPut(b block) error {
	total := 0
	for _, entry := range b.entries {
		total += sizeOf(entry)
	}
	target := total / (total/blockSize + 1)
	for {
		count, size := 0, 0
		for count < len(b.entries) && size < target && (count == 0 || size+sizeOf(b.entries[count]) <= blockSize) {
			size += sizeOf(b.entries[count])
			count++
		}
		if count == len(b.entries) {
			return w.put(b, size)
		}
		piece := block{lower: b.lower, upper: b.entries[count-1].Key, entries: b.entries[:count]}
		if err := w.put(piece, size); err != nil {
			return err
		}
		b.lower, b.entries = piece.upper, b.entries[count:]
	}
}
