package index

import "slices"

// A MemoryDisk is a [Disk] for tests, which can fail a write or copy it at any moment. It is for one goroutine.
// Its zero value is empty.
type MemoryDisk struct {
	blocks []Entry // in order of key; replaced, never changed
	// Fail, if set, is called before each write takes effect, and may fail it.
	Fail func() error
	// Seeks counts the blocks that were read.
	Seeks int
}

// Copy returns a disk with the same blocks.
func (d *MemoryDisk) Copy() *MemoryDisk { return &MemoryDisk{blocks: d.blocks} }

// Read implements [Disk].
func (d *MemoryDisk) Read() (Reader, error) { return &memoryTx{d, d.blocks}, nil }

// Write implements [Disk].
func (d *MemoryDisk) Write(change func(Writer) error) error {
	tx := &memoryTx{d, slices.Clone(d.blocks)}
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

type memoryTx struct {
	disk   *MemoryDisk
	blocks []Entry
}

func (t *memoryTx) Seek(key string) (found, block string, _ error) {
	t.disk.Seeks++
	if i, _ := search(t.blocks, key); i < len(t.blocks) {
		found, block = t.blocks[i].Key, t.blocks[i].Value
	}
	return found, block, nil
}

func (t *memoryTx) Put(key string, block []byte) error {
	i, found := search(t.blocks, key)
	if !found {
		t.blocks = slices.Insert(t.blocks, i, Entry{Key: key})
	}
	t.blocks[i].Value = string(block)
	return nil
}

func (t *memoryTx) Delete(key string) error {
	if i, found := search(t.blocks, key); found {
		t.blocks = slices.Delete(t.blocks, i, i+1)
	}
	return nil
}

func (*memoryTx) Close() {}
