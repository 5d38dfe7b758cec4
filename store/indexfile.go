package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"syscall"

	bolt "go.etcd.io/bbolt"

	"gdprank/store/index"
)

// IndexName is the index's name in a data directory.
const IndexName = "index.db"

var indexBucket = []byte("gdprank index")

// An IndexFile is an [index.Disk] in a bbolt file. The file is made by the first write, so that a node can start on a
// full disk. An error is [ErrFull], a failure of the system, or else wraps [index.ErrDamaged].
type IndexFile struct {
	path string

	mu     sync.Mutex
	handle *handle // nil until the file is needed
}

// apply makes a transaction's changes, or rolls it back.
func (h *handle) apply(tx *bolt.Tx, change func(index.Writer) error) (err error) {
	defer recoverFault(&err, h.abandonAsDamaged, debug.SetPanicOnFault(true))
	b, err := tx.CreateBucketIfNotExists(indexBucket)
	if err == nil {
		b.FillPercent = 1
		err = change(&indexTx{tx: tx, bucket: b})
	}
	if err != nil {
		_ = tx.Rollback() // it fails only for a transaction that has ended
	}
	return err
}

// commit gives up waiting if the handle is abandoned meanwhile.
func (h *handle) commit(tx *bolt.Tx) error {
	outcome := make(chan error, 1)
	go func() {
		var err error
		defer func() { outcome <- err }()
		defer recoverFault(&err, h.abandonAsDamaged, debug.SetPanicOnFault(true))
		err = tx.Commit()
	}()
	select {
	case err := <-outcome:
		return err
	case <-h.abandoned.Done():
		return damagedIndex(errChanged)
	}
}

// NewIndexFile returns the index in dir. It does no I/O.
func NewIndexFile(dir string) *IndexFile { return &IndexFile{path: filepath.Join(dir, IndexName)} }

// begin starts a transaction, and opens the file if need be. To read a file that does not exist, it returns nil.
func (f *IndexFile) begin(writable bool) (*handle, *bolt.Tx, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.handle == nil {
		if err := f.open(writable); err != nil || f.handle == nil {
			return nil, nil, err
		}
	}
	tx, err := f.handle.begin(writable)
	return f.handle, tx, err
}

// open sets the handle, unless there is no file and none is to be made.
func (f *IndexFile) open(create bool) (err error) {
	defer recoverFault(&err, damagedIndex, debug.SetPanicOnFault(true))
	file, err := os.Open(f.path)
	if err == nil {
		err = errors.Join(checkPages(file, 0, func([]byte) {}), file.Close()) // all keys count as of one prefix
	}
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && !create:
		return nil
	case err != nil && !missing:
		return err
	}
	f.handle, err = openHandle(f.path, bolt.Options{InitialMmapSize: mapSize(), FreelistType: bolt.FreelistMapType}, damagedIndex)
	if err != nil {
		_ = os.Remove(f.path) // it may be half made
		return err
	}
	f.handle.db.AllocSize = allocSize
	return nil
}

func damagedIndex(cause error) error { return fmt.Errorf("%w: %w", index.ErrDamaged, cause) }

// classify gives an error its meaning for the index. A system error is not damage: no rebuild would mend it.
func classify(err error) error {
	switch {
	case err == nil || errors.Is(err, index.ErrDamaged):
		return err
	case noRoom(err):
		return ErrFull
	case errors.As(err, new(syscall.Errno)):
		return fmt.Errorf("use %s: %w", IndexName, err)
	}
	return damagedIndex(err)
}

// Read implements [index.Disk].
func (f *IndexFile) Read() (index.Reader, error) {
	_, tx, err := f.begin(false)
	if err != nil {
		return nil, classify(err)
	}
	return &indexTx{tx: tx}, nil
}

// Write implements [index.Disk].
func (f *IndexFile) Write(change func(index.Writer) error) error {
	h, tx, err := f.begin(true)
	if err == nil {
		err = h.apply(tx, change)
	}
	if err == nil {
		err = h.commit(tx)
	}
	return classify(err)
}

// Prefetch brings the file into the system's cache, which makes a check of every block several times quicker.
func (f *IndexFile) Prefetch(ctx context.Context) {
	f.mu.Lock()
	h := f.handle
	f.mu.Unlock()
	if h != nil {
		prefetch(ctx, h.file)
	}
}

// Clear implements [index.Disk].
func (f *IndexFile) Clear() error {
	if err := f.Close(); err != nil {
		return err
	}
	if err := os.Remove(f.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Close releases the file, once all readers are closed. An abandoned handle is not closed, since a commit that nobody
// waits for may still use its descriptor. Its file is only emptied, to give back the space.
func (f *IndexFile) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	h := f.handle
	f.handle = nil
	switch {
	case h == nil:
		return nil
	case h.abandoned.Err() != nil:
		return h.file.Truncate(0)
	}
	return h.Close()
}

// An indexTx is a transaction. Its zero value reads a file that does not exist.
type indexTx struct {
	tx     *bolt.Tx
	bucket *bolt.Bucket // nil until it is needed
	cursor *bolt.Cursor
}

// Seek copies the block, so that nothing touches the file's memory without a guard against faults.
func (t *indexTx) Seek(key string) (found, block string, err error) {
	defer recoverFault(&err, damagedIndex, debug.SetPanicOnFault(true))
	if t.bucket == nil && t.tx != nil {
		t.bucket = t.tx.Bucket(indexBucket)
	}
	if t.bucket == nil {
		return "", "", nil
	}
	if t.cursor == nil {
		t.cursor = t.bucket.Cursor()
	}
	k, v := t.cursor.Seek([]byte(key))
	if int64(len(k)+len(v)) > t.tx.Size() && !t.tx.Writable() {
		return "", "", damagedIndex(errors.New("a block is larger than the file"))
	}
	return string(k), string(v), nil
}

func (t *indexTx) Put(key string, block []byte) error { return t.bucket.Put([]byte(key), block) }

func (t *indexTx) Delete(key string) error { return t.bucket.Delete([]byte(key)) }

func (t *indexTx) Close() {
	if t.tx != nil {
		endRead(t.tx)
	}
}
