package index

import (
	"github.com/google/btree"
)

// A MemoryDisk is a [Disk] for tests, which can fail a write or copy it at any moment. It is for one goroutine.
// Its zero value is empty.
type MemoryDisk struct {
	blocks *btree.BTreeG[Entry] // replaced, never changed
	// Fail, if set, is called before each write takes effect, and may fail it.
	Fail func() error
	// Seeks counts the blocks that were read.
	Seeks int
}

// Copy returns a disk with the same blocks.
func (d *MemoryDisk) Copy() *MemoryDisk { return &MemoryDisk{blocks: d.blocks} }

// Read implements [Disk].
func (d *MemoryDisk) Read() (Reader, error) { return d.begin(), nil }

// Write implements [Disk].
func (d *MemoryDisk) Write(change func(Writer) error) error {
	tx := d.begin()
	err := change(tx)
	if err == nil && d.Fail != nil {
		err = d.Fail()
	}
	if err == nil {
		d.blocks = tx.blocks
	}
	return err
}

// Clear implements [Disk].
func (d *MemoryDisk) Clear() error {
	d.blocks = nil
	return nil
}

func (d *MemoryDisk) begin() memoryTx {
	if d.blocks == nil {
		return memoryTx{d, btree.NewG(8, func(a, b Entry) bool { return a.Key < b.Key })}
	}
	return memoryTx{d, d.blocks.Clone()}
}

type memoryTx struct {
	disk   *MemoryDisk
	blocks *btree.BTreeG[Entry]
}

func (t memoryTx) Seek(key string) (found, block string, _ error) {
	t.disk.Seeks++
	t.blocks.AscendGreaterOrEqual(Entry{Key: key}, func(entry Entry) bool {
		found, block = entry.Key, entry.Value
		return false
	})
	return found, block, nil
}

func (t memoryTx) Put(key string, block []byte) error {
	t.blocks.ReplaceOrInsert(Entry{Key: key, Value: string(block)})
	return nil
}

func (t memoryTx) Delete(key string) error {
	t.blocks.Delete(Entry{Key: key})
	return nil
}

func (memoryTx) Close() {}
