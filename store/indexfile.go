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

	mu   sync.Mutex
	db   *bolt.DB // nil until the file is needed
	file *os.File // bbolt's own
}

// NewIndexFile returns the index in dir. It does no I/O.
func NewIndexFile(dir string) *IndexFile { return &IndexFile{path: filepath.Join(dir, IndexName)} }

// open returns the database, or nil if there is no file and none is to be made.
func (f *IndexFile) open(create bool) (*bolt.DB, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.db != nil {
		return f.db, nil
	}
	err := checkPages(f.path, nil, 0) // all keys count as of one prefix
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && !create:
		return nil, nil
	case err != nil && !missing:
		return nil, err
	}
	db, err := bolt.Open(f.path, 0o600, &bolt.Options{
		Timeout: lockWait, InitialMmapSize: mapSize(), FreelistType: bolt.FreelistMapType, OpenFile: captureFile(&f.file),
	})
	if err != nil {
		_ = os.Remove(f.path) // it may be half made
		return nil, err
	}
	db.AllocSize = 4 << 20
	f.db = db
	return db, nil
}

func damagedIndex(cause error) error { return fmt.Errorf("%w: %w", index.ErrDamaged, cause) }

// classify gives an error its meaning for the index. An error of the system is not damage, since a rebuild would not mend it.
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
func (f *IndexFile) Read() (_ index.Reader, err error) {
	defer func() { err = classify(err) }()
	defer recoverFault(&err, damagedIndex, debug.SetPanicOnFault(true))
	db, err := f.open(false)
	if err != nil {
		return nil, err
	}
	if db == nil {
		return &indexTx{}, nil
	}
	tx, err := db.Begin(false)
	if err != nil {
		return nil, err
	}
	return &indexTx{tx: tx}, nil
}

// Write implements [index.Disk].
func (f *IndexFile) Write(change func(index.Writer) error) (err error) {
	defer func() { err = classify(err) }()
	defer recoverFault(&err, damagedIndex, debug.SetPanicOnFault(true))
	db, err := f.open(true)
	if err != nil {
		return err
	}
	tx, err := db.Begin(true)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // after a commit it does nothing
	b, err := tx.CreateBucketIfNotExists(indexBucket)
	if err != nil {
		return err
	}
	b.FillPercent = 1
	if err := change(&indexTx{tx: tx, bucket: b}); err != nil {
		return err
	}
	return tx.Commit()
}

// Prefetch brings the file into the system's cache, which makes a check of every block several times quicker.
func (f *IndexFile) Prefetch(ctx context.Context) {
	f.mu.Lock()
	file := f.file
	f.mu.Unlock()
	prefetch(ctx, file)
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

// Close releases the file, once all readers are closed.
func (f *IndexFile) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.db == nil {
		return nil
	}
	db := f.db
	f.db = nil
	return db.Close()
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
		_ = t.tx.Rollback() // it fails only if it is called twice
	}
}
