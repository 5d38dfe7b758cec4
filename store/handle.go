package store

import (
	"context"
	"os"
	"runtime/debug"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// A handle is a file, opened by bbolt.
//
// bbolt reads the meta pages with its locks held, and does not release them if that panics, as it does once the file's
// head is lost. Whatever then needs those locks waits for ever: to begin, to commit, to end a read, to close. So a
// handle that has panicked is abandoned. No transaction begins on it, and nobody waits for a call that may need a lock.
type handle struct {
	db        *bolt.DB
	file      *os.File          // bbolt's own
	damaged   func(error) error // makes the error for damage to this file
	beginning sync.Mutex        // or a second call of Begin could wait for the lock with which the first panics
	abandoned context.Context
	abandon   context.CancelFunc
}

func openHandle(path string, options bolt.Options, damaged func(error) error) (_ *handle, err error) {
	defer recoverFault(&err, func(cause error) error { return cause }, debug.SetPanicOnFault(true))
	h := &handle{damaged: damaged}
	options.Timeout = lockWait
	options.OpenFile = func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		h.file, err = os.OpenFile(name, flag, mode)
		return h.file, err
	}
	if h.db, err = bolt.Open(path, 0o600, &options); err != nil {
		return nil, err
	}
	h.abandoned, h.abandon = context.WithCancel(context.Background())
	return h, nil
}

// abandonAsDamaged is for [recoverFault].
func (h *handle) abandonAsDamaged(cause error) error {
	h.abandon()
	return h.damaged(cause)
}

func (h *handle) begin(writable bool) (_ *bolt.Tx, err error) {
	h.beginning.Lock()
	defer h.beginning.Unlock()
	defer recoverFault(&err, h.abandonAsDamaged, debug.SetPanicOnFault(true))
	if h.abandoned.Err() != nil {
		return nil, h.damaged(errChanged)
	}
	return h.db.Begin(writable)
}

// view is [bolt.DB.View], with a fault as an error.
func (h *handle) view(read func(*bolt.Tx) error) (err error) {
	tx, err := h.begin(false)
	if err != nil {
		return err
	}
	defer endRead(tx)
	defer recoverFault(&err, h.damaged, debug.SetPanicOnFault(true))
	return read(tx)
}

// endRead does not wait, since a rollback never returns if the handle is abandoned just now.
func endRead(tx *bolt.Tx) { go func() { _ = tx.Rollback() }() }

// Close releases the file, once all reads have ended.
func (h *handle) Close() error {
	if h.abandoned.Err() != nil {
		return h.file.Close()
	}
	return h.db.Close()
}
