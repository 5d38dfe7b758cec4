package index

import (
	"encoding/binary"
	"slices"
)

// blockSize lets two blocks share a page of 4 KiB. An entry that is larger has a block to itself.
const blockSize = 1900

// blocksAtOnce bounds the stored blocks that one transaction rewrites, since the disk holds them all in memory until
// it commits. Changes to random keys each touch a block of their own.
const blocksAtOnce = 2000

// restKey holds the changes that the first transaction of a Save had no room for, until the last has written them.
// So the disk holds all of a Freeze or none of it, whenever the process dies.
const restKey = "\x00"

// Save writes the frozen changes to the disk. If it fails they stay in memory, and it may be called again.
func (x *Index) Save() error {
	x.mu.Lock()
	frozen, written := x.frozen, x.written
	x.mu.Unlock()
	changes := frozen.inOrder()
	for first := true; len(changes) > 0; first = false {
		err := x.disk.Write(func(w Writer) error {
			e, err := newEditor(w, written)
			if err == nil {
				changes, err = e.saveSome(changes, first)
			}
			if err != nil {
				return err
			}
			return w.Put(sumKey, binary.LittleEndian.AppendUint64(nil, e.sum))
		})
		if err != nil {
			return err
		}
		written = true
		x.mu.Lock()
		x.written = true
		x.mu.Unlock()
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.frozen = nil
	return nil
}

// An editor changes blocks in one transaction, and keeps the sum of all their checksums.
type editor struct {
	w   Writer
	sum uint64
}

// newEditor gives a disk that was never written its one empty block.
func newEditor(w Writer, written bool) (*editor, error) {
	e := &editor{w: w}
	if !written {
		return e, e.put(block{upper: lastKey}, 0)
	}
	var err error
	e.sum, err = storedSum(w)
	return e, err
}

// take loads the block that covers a key, which the caller must then put back or delete.
func (e *editor) take(b *block, key string) error {
	err := b.load(e.w, key)
	e.sum -= b.checksum
	return err
}

func (e *editor) put(b block, size int) error {
	encoded := b.encode(size)
	e.sum += b.checksum
	return e.w.Put(b.upper, encoded)
}

// saveSome is one transaction of a Save. It returns the changes that are left for the next.
func (e *editor) saveSome(changes []Entry, first bool) (rest []Entry, err error) {
	rest, err = e.merge(changes)
	switch {
	case err != nil:
	case first && len(rest) > 0:
		_, err = e.merge([]Entry{{restKey, string(appendEntries(nil, rest))}})
	case len(rest) == 0:
		err = e.dropRest()
	}
	return rest, err
}

func (e *editor) dropRest() error {
	stored := blocks{from: e.w}
	if stored.get(restKey) == "" {
		return stored.err
	}
	_, err := e.merge([]Entry{{Key: restKey}})
	return err
}

// merge applies changes, which are in order, to up to blocksAtOnce blocks. It returns those that it did not reach.
func (e *editor) merge(changes []Entry) (rest []Entry, err error) {
	var stored block
	var entries []Entry
	for count := 0; count < blocksAtOnce && len(changes) > 0; count++ {
		if err := e.take(&stored, changes[0].Key); err != nil {
			return nil, err
		}
		within := 0
		for within < len(changes) && changes[within].Key <= stored.upper {
			within++
		}
		entries = slices.Grow(entries[:0], len(stored.entries)+within)
		entries = slices.DeleteFunc(appendMerged(entries, stored.entries, changes[:within]), func(e Entry) bool { return e.Value == "" })
		changes = changes[within:]
		if err := e.replace(block{lower: stored.lower, upper: stored.upper, entries: entries}); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// replace stores a block in place of the one with its bounds. An empty block gives its keys to the next.
func (e *editor) replace(b block) error {
	if len(b.entries) > 0 || b.upper == lastKey {
		return e.putInPieces(b)
	}
	var next block
	if err := e.take(&next, b.upper+"\x00"); err != nil {
		return err
	}
	if err := e.w.Delete(b.upper); err != nil {
		return err
	}
	next.lower = b.lower
	return e.putInPieces(next)
}

// putInPieces cuts a block into pieces of about equal size. Filling each in turn would leave a tiny last one whenever
// an entry is added to a full block.
func (e *editor) putInPieces(b block) error {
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
			return e.put(b, size)
		}
		piece := block{lower: b.lower, upper: b.entries[count-1].Key, entries: b.entries[:count]}
		if err := e.put(piece, size); err != nil {
			return err
		}
		b.lower, b.entries = piece.upper, b.entries[count:]
	}
}
