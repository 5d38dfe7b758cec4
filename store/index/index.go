package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// ErrDamaged is wrapped by every error that means that the disk does not hold what was written to it.
var ErrDamaged = errors.New("the index is damaged")

// A Disk holds blocks in order of key, and changes them atomically.
type Disk interface {
	// Read starts to read the disk as it is now.
	Read() (Reader, error)
	// Write makes all of a function's changes durable, or none.
	Write(change func(Writer) error) error
	// Clear drops every block, once all readers are closed.
	Clear() error
}

// A Seeker finds the first block at or after a key. If there is none, it returns empty strings.
type Seeker interface {
	Seek(key string) (found, block string, err error)
}

// A Reader is a snapshot of a disk. It must be closed soon, since it keeps the disk from reusing space.
type Reader interface {
	Seeker
	Close()
}

// A Writer is a transaction on a disk. It sees its own changes.
type Writer interface {
	Seeker
	Put(key string, block []byte) error
	Delete(key string) error
}

// An Entry is a key and its value. An empty value is a tombstone: it marks a deleted key in a batch or a memtable, and
// is never returned or stored in a block.
type Entry struct{ Key, Value string }

func compareKeys(a, b Entry) int { return strings.Compare(a.Key, b.Key) }

// search returns the position of the first of some sorted entries whose key is not less than the given one.
func search(entries []Entry, key string) (position int, found bool) {
	return slices.BinarySearchFunc(entries, Entry{Key: key}, compareKeys)
}

// appendMerged appends two sorted lists as one. If both have a key, the newer list's entry is kept.
func appendMerged(merged, older, newer []Entry) []Entry {
	if len(newer) > 0 { // keys often come in order, and then this copies the whole older list at once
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

// An Index is an open index.
type Index struct {
	disk       Disk
	hasBlocks  atomic.Bool // false until the disk's first write
	activeSize int         // about how many bytes the active memtable takes; only for the goroutine that commits

	mu     sync.Mutex
	active memtable // the changes since the last Freeze
	frozen memtable // the changes that Save is to write
}

// New returns an index over a disk. Call either Load or Clear first.
func New(disk Disk) *Index { return &Index{disk: disk} }

// Load opens what the disk holds. If a Save was cut short, the changes in its journal go back into memory.
func (x *Index) Load() error {
	reader, err := x.disk.Read()
	if err != nil {
		return err
	}
	defer reader.Close()
	first, _, err := reader.Seek("")
	if err != nil || first == "" {
		return err
	}
	x.hasBlocks.Store(true)
	batch := x.NewBatch()
	defer batch.Close()
	journal, _ := batch.Get(journalKey)
	for _, entry := range decodeEntries(nil, journal) {
		batch.Put(entry.Key, entry.Value)
	}
	x.Commit(batch)
	return batch.Err()
}

// Clear empties the index. No Save may be under way.
func (x *Index) Clear() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.active, x.activeSize, x.frozen = nil, 0, nil
	x.hasBlocks.Store(false)
	return x.disk.Clear()
}

// View returns a snapshot of the index. The caller must close it.
func (x *Index) View() *View {
	x.mu.Lock()
	defer x.mu.Unlock()
	view := &View{active: x.active, frozen: x.frozen}
	if x.hasBlocks.Load() {
		view.reader, view.blocks.err = x.disk.Read()
		view.blocks.from = view.reader
	}
	return view
}

// Backlog returns about how many bytes of memory the changes since the last Freeze take.
func (x *Index) Backlog() int { return x.activeSize }

// Freeze sets the changes so far aside for Save, and starts an empty memtable. The last Freeze must have been saved.
func (x *Index) Freeze() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.frozen, x.active, x.activeSize = x.active, nil, 0
}

// Check reads every block, until ctx ends, and verifies each checksum and their total. It may run beside anything.
func (x *Index) Check(ctx context.Context) error {
	view := x.View()
	defer view.Close()
	if view.reader == nil {
		return view.Err()
	}
	total, err := storedTotal(view.reader)
	if err != nil {
		return err
	}
	for b := (block{}); b.upper != lastKey; total -= b.checksum {
		if ctx.Err() != nil {
			return nil
		}
		if err := b.load(view.reader, b.upper+"\x00"); err != nil {
			return err
		}
	}
	if total != 0 {
		return fmt.Errorf("%w: some of its blocks are older than the rest", ErrDamaged)
	}
	return nil
}
