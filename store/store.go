// Package store is a node's two bbolt files: the durable log, of records keyed by origin and number, and the
// disposable [IndexFile].
//
// A record is stored only after the one before it, and is never changed or removed. A damaged log is never
// misread, and is not written to once the damage is known. One goroutine may call [Store.Append] while any number
// call [Store.Read].
package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"

	"gdprank/crdt"
	"gdprank/store/durable"
)

// FileName is the store's name in a data directory.
const FileName = "records.db"

// The file has one bucket, whose name holds the format version and whose sequence counts the records.
const bucketPrefix = "gdprank records, format "

var bucket = []byte(bucketPrefix + "1")

// ErrFull means that there was no room for a commit. Nothing of it was stored, and a later one may succeed.
var ErrFull = errors.New("the disk is full")

// A DamageError means that a file is not as it was written.
type DamageError struct {
	Path string
	Err  error
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("%s is damaged (%v), and was left as it is: move its directory aside and start again with --seed to refill "+
		"from the cluster, restore a backup with gdprank restore, or recover its sound records with gdprank salvage", e.Path, e.Err)
}

// A Store is an open log.
type Store struct {
	db      *bolt.DB
	path    string
	checked time.Time // when the file was last seen at path
	file    *os.File  // bbolt's own
	padded  int64     // the file has blocks up to here
}

// Create makes an empty store in dir. The file appears whole or not at all, so an empty one always means damage.
func Create(dir string) error { return build(dir, func(*Store) error { return nil }) }

func build(dir string, fill func(*Store) error) error {
	return durable.WriteFile(filepath.Join(dir, FileName), func(file *os.File) error {
		db, err := bolt.Open(file.Name(), 0o600, &bolt.Options{NoFreelistSync: true})
		if err != nil {
			return err
		}
		err = db.Update(func(tx *bolt.Tx) error {
			_, err := tx.CreateBucket(bucket)
			return err
		})
		if err == nil {
			err = fill(&Store{db: db, file: file, path: file.Name()})
		}
		return errors.Join(err, db.Close())
	})
}

// Open checks the structure of the store in dir, and returns it with the vector of what it holds. It leaves the
// records' own checksums, and the leaves of a large store, to [Store.Read], so that a start need not read them all.
func Open(dir string) (*Store, crdt.Vector, error) {
	path := filepath.Join(dir, FileName)
	held, err := inspect(path, nil)
	if err != nil {
		return nil, nil, err
	}
	s := &Store{path: path}
	options := &bolt.Options{NoFreelistSync: true, Timeout: lockWait, InitialMmapSize: mapSize(), OpenFile: keepIn(&s.file)}
	if s.db, err = bolt.Open(path, 0o600, options); err != nil {
		return nil, nil, openError(path, err)
	}
	s.db.AllocSize = 4 << 20
	if err := s.repeatLastCommit(); err != nil && !noRoom(err) {
		return nil, nil, errors.Join(fmt.Errorf("flush %s: %w", path, err), s.db.Close())
	}
	return s, held, nil
}

// keepIn returns a function with which bbolt opens its file, and which keeps that in a variable.
func keepIn(file **os.File) func(string, int, os.FileMode) (*os.File, error) {
	return func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		*file, err = os.OpenFile(name, flag, mode)
		return *file, err
	}
}

// mapSize is how much of a file bbolt maps at first. Growing the map waits for every reader, and only takes addresses.
func mapSize() int {
	if runtime.GOOS == "windows" { // there, the file itself would grow to this size
		return 0
	}
	return min(32<<30, math.MaxInt/8)
}

// repeatLastCommit makes sure that all that can be read is on the disk, before a retry is answered from it. The last
// run may have died between writing its meta page and flushing it, or that flush may have failed, after which the
// system takes the page for clean. So the page is written again. Unlike an empty commit, that needs no room, and
// changes no byte of a file whose records are yet to be verified.
func (s *Store) repeatLastCommit() error {
	newest, err := newestMeta(s.file)
	if err != nil {
		return err
	}
	page := make([]byte, newest.pageSize)
	offset := int64(newest.txid % 2 * newest.pageSize)
	if _, err := s.file.ReadAt(page, offset); err != nil {
		return err
	}
	if _, err := s.file.WriteAt(page, offset); err != nil {
		return err
	}
	return s.file.Sync()
}

// lockWait lets a process that is just exiting give up the file.
const lockWait = time.Second

func openError(path string, err error) error {
	var failed *os.PathError
	var errno syscall.Errno
	switch {
	case errors.Is(err, bolt.ErrTimeout):
		return fmt.Errorf("%s is in use: stop the node that has it open", path)
	case errors.As(err, &failed) || errors.As(err, &errno):
		return fmt.Errorf("open the store: %w", err)
	}
	return &DamageError{path, err}
}

var errChanged = errors.New("it changed while it was open")

// survive is deferred, with the old setting of debug.SetPanicOnFault. It turns the panic or the fault with which bbolt
// meets a damaged file into the error that damaged gives.
func survive(err *error, damaged func(error) error, panicOnFault bool) {
	debug.SetPanicOnFault(panicOnFault)
	if recover() != nil {
		*err = damaged(errChanged)
	}
}

func (s *Store) damaged(cause error) error { return &DamageError{s.path, cause} }

// Read returns verified copies of one origin's records, from first to number last, all of which must be held.
// It stops before the record that would take it over budget bytes, but returns at least one.
func (s *Store) Read(first crdt.Dot, last uint64, budget int) (records []crdt.Record, err error) {
	defer survive(&err, s.damaged, debug.SetPanicOnFault(true))
	err = s.db.View(func(tx *bolt.Tx) error {
		cursor := tx.Bucket(bucket).Cursor()
		key, value := cursor.Seek(first.Append(nil))
		for want := first; want.Number <= last; want.Number++ {
			if filed, _ := dotOf(key); filed != want {
				return &DamageError{s.path, missing(want)}
			}
			budget -= len(value)
			if budget < 0 && len(records) > 0 {
				break
			}
			record, err := crdt.Unseal(bytes.Clone(value))
			if err == nil && record.Dot != want {
				err = missing(want)
			}
			if err != nil {
				return &DamageError{s.path, err}
			}
			if records == nil { // records of one origin are mostly of a size
				records = make([]crdt.Record, 0, min(last-first.Number, uint64(max(budget, 0)/len(value)))+1)
			}
			records = append(records, record)
			key, value = cursor.Next()
		}
		return nil
	})
	return records, err
}

func missing(dot crdt.Dot) error {
	return fmt.Errorf("record %d of origin %s is missing", dot.Number, dot.Origin)
}

// Check reads every record that a vector covers, until ctx ends, and returns the first damage that it finds.
func (s *Store) Check(ctx context.Context, held crdt.Vector) error {
	const chunk = 256 << 10
	readThrough(ctx, s.file)
	for _, last := range held.Dots() {
		for next := (crdt.Dot{Origin: last.Origin, Number: 1}); next.Number <= last.Number && ctx.Err() == nil; {
			records, err := s.Read(next, last.Number, chunk)
			if err != nil {
				return err
			}
			next.Number += uint64(len(records))
		}
	}
	return nil
}

// readThrough brings a file into the system's cache, until ctx ends or the file is closed. bbolt turns off reading
// ahead, so a walk over a file that is not there fetches each page by itself, and takes several times as long.
// A fault is left for the walk.
func readThrough(ctx context.Context, file *os.File) {
	buffer := make([]byte, 256<<10)
	for offset := int64(0); ctx.Err() == nil; offset += int64(len(buffer)) {
		if _, err := file.ReadAt(buffer, offset); err != nil {
			return
		}
	}
}

// Size returns the bytes of the file that are in use.
func (s *Store) Size() (size int64) {
	_ = s.db.View(func(tx *bolt.Tx) error { // it fails only once the store is closed
		size = tx.Size()
		return nil
	})
	return size
}

// Close releases the file.
func (s *Store) Close() error { return s.db.Close() }
