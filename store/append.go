package store

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"

	"gdprank/crdt"
)

// largeStore is the size from which each commit also lists the free pages. That costs it one more page, and spares
// the next start reading all the others, which takes about a second a gigabyte.
var largeStore int64 = 256 << 20

// Append commits records in one transaction and returns after the fsync. Each must follow the last of its origin.
// Any error but [ErrFull] leaves it unknown what the disk holds, and the process must stop.
func (s *Store) Append(records []crdt.Record) (err error) {
	defer survive(&err, s.damaged, debug.SetPanicOnFault(true))
	tx, err := s.db.Begin(true) // not Update, which would answer a panic by walking the damaged tree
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
		return s.checkInPlace()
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
	keys, size := make([]byte, 0, 16*len(records)), 0
	for _, record := range records {
		keys, size = record.Append(keys), size+len(record.Encoded)
		if err := b.Put(keys[len(keys)-16:], record.Encoded); err != nil {
			return 0, err
		}
	}
	if size < smallCommit {
		s.pad(tx.Size())
	}
	count = b.Sequence() + uint64(len(records))
	return count, b.SetSequence(count)
}

// checkInPlace looks, once a second, whether commits still go to the file that the next start will open.
func (s *Store) checkInPlace() error {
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
func (s *Store) pad(used int64) {
	if s.padded = max(s.padded, used); s.padded-used < smallCommit {
		n, _ := s.file.WriteAt(padding[:], s.padded) // if there is no room, the commit will say so
		s.padded += int64(n)
	}
}

func (s *Store) count() (count uint64) {
	_ = s.db.View(func(tx *bolt.Tx) error {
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
