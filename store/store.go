package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"gdprank/crdt"
	"gdprank/store/durable"
)

// FileName is the store's name in a data directory.
const FileName = "records.db"

// The file has one bucket, whose name holds the format version and whose sequence counts the records.
const bucketPrefix = "gdprank records, format "

// keySize is that of a record's key, which is its dot.
const keySize = 16

var bucket = []byte(bucketPrefix + "1")

// ErrFull means that there was no room for a commit. Nothing of it was stored, and a later one may succeed.
var ErrFull = errors.New("the disk is full")

// ErrPartial is the refusal to read or write a stand-in in a log that should be whole.
var ErrPartial = errors.New("these records are those of a mirror of only some boards, and can serve no other node: use a member's")

// A DamageError means that a file is not as it was written.
type DamageError struct {
	Path string
	Err  error
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("%s is damaged (%v), and was left as it is: move its directory aside and start again with --seed to refill "+
		"from the cluster, restore a backup with gdprank restore, or recover its sound records with gdprank salvage; "+
		"a mirror needs only a new directory", e.Path, e.Err)
}

// A Store is an open log.
type Store struct {
	// Partial lets the log have stand-ins. Set it before any other use.
	Partial bool
	// Damaged, if set, is told of the damage that any read meets. Set it before other goroutines read.
	Damaged func(error)

	*handle
	path    string
	checked time.Time // when the file was last seen at path
	padded  int64     // the file has blocks up to here
}

// Create makes an empty store in dir. The file appears whole or not at all, so an empty one always means damage.
func Create(dir string) error { return build(dir, func(*Store) error { return nil }) }

func build(dir string, fill func(*Store) error) error {
	return durable.WriteFile(filepath.Join(dir, FileName), func(file *os.File) error {
		s, err := openStore(file.Name(), bolt.Options{NoFreelistSync: true})
		if err != nil {
			return err
		}
		err = s.db.Update(func(tx *bolt.Tx) error {
			_, err := tx.CreateBucket(bucket)
			return err
		})
		if err == nil {
			err = fill(s)
		}
		return errors.Join(err, s.Close())
	})
}

func openStore(path string, options bolt.Options) (*Store, error) {
	h, err := openHandle(path, options, func(cause error) error { return &DamageError{path, cause} })
	return &Store{handle: h, path: path}, err
}

// Open checks the structure of the store in dir, and returns it with the vector of what it holds. It leaves the
// records' own checksums, and the leaves of a large store, to [Store.Read], so that a start need not read them all.
func Open(dir string) (*Store, crdt.Vector, error) {
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return nil, nil, &DamageError{path, errors.New("it is missing")}
	}
	held, err := inspect(path, nil)
	if err != nil {
		return nil, nil, err
	}
	s, err := openStore(path, bolt.Options{NoFreelistSync: true, InitialMmapSize: mapSize()})
	if err != nil {
		return nil, nil, openError(path, err)
	}
	s.db.AllocSize = allocSize
	if err := s.resyncLastCommit(); err != nil && !noRoom(err) {
		return nil, nil, errors.Join(fmt.Errorf("flush %s: %w", path, err), s.db.Close())
	}
	return s, held, nil
}

// allocSize is the step by which a file that is in use grows.
const allocSize = 4 << 20

// mapSize is how much of a file bbolt maps at first. Growing the map would wait for every reader, and a large one costs
// only address space.
func mapSize() int {
	if runtime.GOOS == "windows" { // there, the file itself would grow to this size
		return 0
	}
	return min(32<<30, math.MaxInt/8)
}

// resyncLastCommit makes sure that all that can be read is on the disk, before a retry is answered from it. The last
// process may have died between writing its meta page and flushing it, or that flush may have failed, after which the
// system takes the page for clean. So the page is written again. Unlike an empty commit, that needs no room, and
// changes no byte of a file whose records are yet to be verified.
func (s *Store) resyncLastCommit() error {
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
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("%s is in use: stop the node that has it open", path)
	case errors.As(err, new(syscall.Errno)):
		return fmt.Errorf("open the store: %w", err)
	}
	return &DamageError{path, err}
}

var errChanged = errors.New("it changed while it was open")

// recoverFault turns a panic of bbolt's, or a memory fault in its map of the file, into the error that damaged makes.
// Defer it with debug.SetPanicOnFault(true) as its last argument, and it restores the old setting.
func recoverFault(err *error, damaged func(error) error, panicOnFault bool) {
	debug.SetPanicOnFault(panicOnFault)
	if recover() != nil {
		*err = damaged(errChanged)
	}
}

// Read returns verified copies of one origin's records, from first to number last, all of which must be held.
// It stops before the record that would take it over budget bytes, but returns at least one.
func (s *Store) Read(first crdt.Dot, last uint64, budget int) (records []crdt.Record, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		cursor := tx.Bucket(bucket).Cursor()
		key, value := cursor.Seek(first.Append(nil))
		for want := first; want.Number <= last; want.Number++ {
			if stored, _ := dotOf(key); stored != want {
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
			if record.Kind == crdt.StandIn && !s.Partial {
				return ErrPartial
			}
			records = append(records, record)
			key, value = cursor.Next()
		}
		return nil
	})
	if _, damaged := errors.AsType[*DamageError](err); damaged && s.Damaged != nil {
		s.Damaged(err)
	}
	return records, err
}

func missing(dot crdt.Dot) error {
	return fmt.Errorf("record %d of origin %s is missing", dot.Number, dot.Origin)
}

// readAll yields the records that a vector covers, in chunks of up to budget bytes. It ends after an error.
func (s *Store) readAll(held crdt.Vector, budget int) iter.Seq2[[]crdt.Record, error] {
	return func(yield func([]crdt.Record, error) bool) {
		for _, last := range held.Dots() {
			for next := (crdt.Dot{Origin: last.Origin, Number: 1}); next.Number <= last.Number; {
				records, err := s.Read(next, last.Number, budget)
				if !yield(records, err) || err != nil {
					return
				}
				next.Number += uint64(len(records))
			}
		}
	}
}

// Check reads every record that a vector covers, until ctx ends, and returns the first damage that it finds.
func (s *Store) Check(ctx context.Context, held crdt.Vector) error {
	prefetch(ctx, s.file)
	for _, err := range s.readAll(held, 256<<10) {
		if err != nil || ctx.Err() != nil {
			return err
		}
	}
	return nil
}

// prefetch brings a file into the system's cache, until ctx ends or the file is closed. bbolt turns off reading
// ahead, so a walk over a file that is not there fetches each page by itself: for a log of 70 MB, it waits for the disk
// 17,700 times, and with this 1,100 times. A fault is left for the walk.
func prefetch(ctx context.Context, file *os.File) {
	buffer := make([]byte, 256<<10)
	for offset := int64(0); ctx.Err() == nil; offset += int64(len(buffer)) {
		if _, err := file.ReadAt(buffer, offset); err != nil {
			return
		}
	}
}

// Size returns the bytes of the file that are in use.
func (s *Store) Size() (size int64) {
	_ = s.view(func(tx *bolt.Tx) error { // the next read meets the same fault
		size = tx.Size()
		return nil
	})
	return size
}

// largeStore is the size from which each commit also lists the free pages. That costs it one more page, and spares
// the next start reading all the others, which takes about a second a gigabyte.
var largeStore int64 = 256 << 20

// Append commits records in one transaction and returns after the fsync. Each must follow the last of its origin.
// Any error but [ErrFull] leaves it unknown what the disk holds, and the process must stop.
func (s *Store) Append(records []crdt.Record) (err error) {
	defer recoverFault(&err, s.abandonAsDamaged, debug.SetPanicOnFault(true))
	tx, err := s.begin(true) // not Update, which would answer a panic by walking the damaged tree
	if err != nil {
		return err
	}
	s.db.NoFreelistSync = tx.Size() < largeStore
	count, err := s.put(tx, records)
	if err != nil {
		return errors.Join(err, tx.Rollback())
	}
	switch err := tx.Commit(); {
	case err == nil:
		return s.checkNotReplaced()
	case noRoom(err) && s.count() != count: // after a failed last fsync, the commit fails and yet is visible
		return ErrFull
	default:
		return fmt.Errorf("commit to %s: %w", s.path, err)
	}
}

// put returns the number of records that the store will hold.
func (s *Store) put(tx *bolt.Tx, records []crdt.Record) (count uint64, err error) {
	b := tx.Bucket(bucket)
	b.FillPercent = 1 // keys only ever append
	size := 0
	for _, record := range records {
		if record.Kind == crdt.StandIn && !s.Partial {
			return 0, ErrPartial
		}
		size += len(record.Encoded)
		if err := b.Put(record.Append(nil), record.Encoded); err != nil {
			return 0, err
		}
	}
	if size < smallCommit {
		s.pad(tx.Size())
	}
	count = b.Sequence() + uint64(len(records))
	return count, b.SetSequence(count)
}

// checkNotReplaced looks, once a second, whether commits still go to the file that the next start will open.
func (s *Store) checkNotReplaced() error {
	if time.Since(s.checked) < time.Second {
		return nil
	}
	s.checked = time.Now()
	open, err := s.file.Stat()
	if named, _ := os.Stat(s.path); err == nil && !os.SameFile(open, named) {
		return &DamageError{s.path, errors.New("it was removed or replaced while it was open")}
	}
	return nil
}

const smallCommit = 32 << 10

var padding [16 * smallCommit]byte

// pad keeps zeros written ahead of the pages in use. A commit that must allocate blocks also commits the file
// system's journal, which doubles the time of its fsync; this way only one small commit in a hundred does.
// It makes batches a tenth faster.
func (s *Store) pad(used int64) {
	if s.padded = max(s.padded, used); s.padded-used < smallCommit {
		n, _ := s.file.WriteAt(padding[:], s.padded) // if there is no room, the commit will say so
		s.padded += int64(n)
	}
}

func (s *Store) count() (count uint64) {
	_ = s.view(func(tx *bolt.Tx) error {
		count = tx.Bucket(bucket).Sequence()
		return nil
	})
	return count
}

// noRoom goes by the text, since bbolt flattens some errors to that.
func noRoom(err error) bool {
	for _, text := range []string{syscall.ENOSPC.Error(), syscall.EDQUOT.Error(), syscall.EFBIG.Error(), "not enough space on the disk"} {
		if strings.Contains(err.Error(), text) {
			return true
		}
	}
	return false
}

// HasRoom reports whether the disk takes another mebibyte.
func (s *Store) HasRoom() bool {
	path := s.path + ".probe"
	defer func() { _ = os.Remove(path) }()
	return os.WriteFile(path, make([]byte, 1<<20), 0o600) == nil
}
