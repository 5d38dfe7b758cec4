// Package index is an ordered map that lives on a disk, takes its changes in memory, and notices damage.
//
// Changes gather in memory, which [Index.Freeze] sets aside and [Index.Save] writes in the background.
// A [View] sees memory and disk as they were when it began, and locks only to sort. On disk, entries lie in checksummed
// blocks that tile the space of keys, so a block that is missing is noticed as surely as one that is changed.
// One that has gone back to an earlier state is noticed only by [Index.Check].
//
// One goroutine calls Batch, Commit, Freeze and Clear. Save may run beside it, and View anywhere.
// Keys must not be empty, or start with the byte 0x00 or 0xff.
package index

import (
	"errors"
	"sync"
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

// A Reader must be closed soon, since it keeps the disk from reusing space.
type Reader interface {
	Seeker
	Close()
}

// A Writer sees its own changes.
type Writer interface {
	Seeker
	Put(key string, block []byte) error
	Delete(key string) error
}

// An Entry is a key and its value, which is never empty. In memory, an empty value marks a deleted key.
type Entry struct{ Key, Value string }

// entryOverhead is about what an entry takes in memory beside its bytes.
const entryOverhead = 64

// An Index is an open index.
type Index struct {
	disk  Disk
	piles piles // only the batch under way uses them

	mu      sync.Mutex
	recent  changes // since the last Freeze
	size    int     // the memory that recent takes
	frozen  changes // on their way to the disk
	written bool    // the disk has blocks
}

// New returns an index over a disk, on which either Load or Clear must be called first.
func New(disk Disk) *Index { return &Index{disk: disk} }

// Load takes up what the disk holds.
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
	x.written = true
	view := View{blocks: blocks{from: reader}}
	rest, _ := view.Get(restKey)
	if view.Err() != nil {
		return view.Err()
	}
	batch := x.NewBatch()
	defer batch.Close()
	for _, entry := range readEntries(nil, rest) {
		batch.Put(entry.Key, entry.Value)
	}
	x.Commit(batch)
	return nil
}

// Clear empties the index. No Save may be under way.
func (x *Index) Clear() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.recent, x.size, x.frozen, x.written = nil, 0, nil, false
	return x.disk.Clear()
}

// View returns the index as it is now. The caller must close it.
func (x *Index) View() *View {
	x.mu.Lock()
	defer x.mu.Unlock()
	view := &View{recent: x.recent, frozen: x.frozen}
	if x.written {
		view.reader, view.blocks.err = x.disk.Read()
		view.blocks.from = view.reader
	}
	return view
}

// Backlog returns about how many bytes of memory the changes since the last Freeze take.
func (x *Index) Backlog() int {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.size
}

// Freeze sets the changes so far aside for Save. Those of the last Freeze must have been saved.
func (x *Index) Freeze() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.frozen, x.recent, x.size = x.recent, nil, 0
}
