package client

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gdprank/node/wire"
	"gdprank/store/durable"
)

// The files of an outbox, which any number of processes may share. The empty Outbox takes every write and keeps nothing.
//
// A send or a batch has two files. The first is its only state, and the second is locked for as long as a process
// works on it. A batch's file is never changed. Those of its sends that need more work are first copied to files of
// their own, and nobody works on such a copy until the batch's file is gone.
const (
	entrySuffix = ".send"
	lockSuffix  = ".send-lock"

	flushLockFile = "flush-lock"
)

const (
	// lockPatience outlasts the moment for which [Outbox.Busy] holds a lock.
	lockPatience = 100 * time.Millisecond
	// leftoverAge is far longer than any process takes between locking a send and recording it.
	leftoverAge = time.Hour
)

// A format is the first line of a file, less the SHA-256 of all that follows the line. A release leaves alone a file
// of a format that it does not know.
type format string

const (
	// format1 is followed by the entry as a line of JSON, and then the body.
	format1 format = "gdprank outbox entry, format 1, sha256 "
	// format2 is laid out in the same way. It is for an entry with a board or withdrawals, which a release that knows
	// only format 1 would take for GDP or for a retraction.
	format2 format = "gdprank outbox entry, format 2, sha256 "
	// format3 is too. It is for many retractions, which an earlier release would take for an empty write.
	format3 format = "gdprank outbox entry, format 3, sha256 "
	// batchFormat is followed, for each send, by the entry as a line of JSON, the body's size on a line, and the body.
	batchFormat format = "gdprank outbox batch, format 1, sha256 "
)

var errDamaged = errors.New("its file is damaged, or from a newer release")

func formatOf(s *send) format {
	if len(s.RetractAll) > 0 {
		return format3
	}
	if s.Options.Board != "" || len(s.Withdraw) > 0 {
		return format2
	}
	return format1
}

func (f format) firstLine(content []byte) string {
	return fmt.Sprintf("%s%x", f, sha256.Sum256(content))
}

func encodeFile(f format, sends []*send) ([]byte, error) {
	var content bytes.Buffer
	entries := json.NewEncoder(&content)
	for _, s := range sends {
		if err := entries.Encode(&s.Entry); err != nil {
			return nil, err
		}
		if f == batchFormat {
			fmt.Fprintln(&content, len(s.body))
		}
		content.Write(s.body)
	}
	return append([]byte(f.firstLine(content.Bytes())+"\n"), content.Bytes()...), nil
}

// decodeFile returns the sends in the file of a name, which are at least one.
func decodeFile(name string, file []byte) (sends []*send, err error) {
	first, content, _ := bytes.Cut(file, []byte("\n"))
	f := format(first[:bytes.LastIndexByte(first, ' ')+1])
	known := f == format1 || f == format2 || f == format3 || f == batchFormat
	if !known || string(first) != f.firstLine(content) || len(content) == 0 {
		return nil, errDamaged
	}
	for len(content) > 0 {
		entry, rest, _ := bytes.Cut(content, []byte("\n"))
		s, size := &send{Entry: Entry{name: name}}, len(rest)
		if json.Unmarshal(entry, &s.Entry) != nil || !wire.ValidID(s.ID) {
			return nil, errDamaged
		}
		if f == batchFormat {
			var sizeLine []byte
			sizeLine, rest, _ = bytes.Cut(rest, []byte("\n"))
			if size, err = strconv.Atoi(string(sizeLine)); err != nil || size < 0 || size > len(rest) {
				return nil, errDamaged
			}
			s.name, s.batch = s.ID, name
		}
		s.body, content = rest[:size], rest[size:]
		sends = append(sends, s)
	}
	return sends, nil
}

func (o Outbox) path(file string) string { return filepath.Join(string(o), file) }

// names returns the names of the sends and batches that have a file.
func (o Outbox) names() (names []string, err error) {
	files, err := os.ReadDir(string(o))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), entrySuffix); ok {
			names = append(names, name)
		}
	}
	return names, err
}

func (o Outbox) lacks(name string) bool {
	_, err := os.Stat(o.path(name + entrySuffix))
	return errors.Is(err, fs.ErrNotExist)
}

// load returns the sends in a file, which are at least one. It fails only for a file that is gone. Any other fault
// is the Damage of a single entry.
func (o Outbox) load(name string) (sends []*send, err error) {
	file, err := os.ReadFile(o.path(name + entrySuffix))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err == nil {
		sends, err = decodeFile(name, file)
	}
	if err != nil {
		sends = []*send{{Entry: Entry{name: name, ID: name, Damage: err.Error()}}}
	}
	return sends, nil
}

// add gives a send a new file of its own, and the lock on it.
func (o Outbox) add(s *send) (err error) {
	s.lock, err = o.create(s.name, formatOf(s), s)
	s.recorded = err == nil
	return err
}

// save records a change to a send that the caller has locked.
func (o Outbox) save(s *send) error { return o.write(s.name, formatOf(s), s) }

// create locks a new file and writes it.
func (o Outbox) create(name string, f format, sends ...*send) (*fileLock, error) {
	if o == "" {
		return nil, nil
	}
	if err := durable.MakeDir(string(o)); err != nil {
		return nil, err
	}
	lock, err := o.lock(name, lockPatience)
	if err != nil {
		return nil, err
	}
	if err := o.write(name, f, sends...); err != nil {
		_ = o.remove(name) // in case only the last sync failed
		lock.release()
		return nil, err
	}
	return lock, nil
}

func (o Outbox) write(name string, f format, sends ...*send) error {
	if o == "" {
		return nil
	}
	content, err := encodeFile(f, sends)
	if err != nil {
		return err
	}
	return durable.WriteFile(o.path(name+entrySuffix), func(file *os.File) error {
		_, err := file.Write(content)
		return err
	})
}

// remove syncs the directory. Otherwise a power cut could bring back a confirmed write for a flush to undo at its
// deadline, or a refused one for a flush to store.
func (o Outbox) remove(name string) error {
	if err := o.removeUnsynced(name); err != nil || o == "" {
		return err
	}
	return durable.SyncDir(string(o))
}

func (o Outbox) removeUnsynced(name string) error {
	if o == "" {
		return nil
	}
	if err := os.Remove(o.path(name + entrySuffix)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// claim locks a send and then reads it, since its last holder may have changed or finished it.
func (o Outbox) claim(name string) (*send, error) {
	lock, err := o.lock(name, lockPatience)
	if err != nil {
		return nil, err
	}
	sends, err := o.load(name)
	if err != nil {
		lock.release()
		return nil, err
	}
	s := sends[0]
	s.recorded, s.lock = true, lock
	return s, nil
}

// unpack gives a file of its own to each send of a batch that a killed process left. The name may be empty, for none.
func (o Outbox) unpack(batch string) error {
	if batch == "" {
		return nil
	}
	lock, err := o.lock(batch, lockPatience)
	if err != nil {
		return err
	}
	defer lock.release()
	sends, err := o.load(batch)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, s := range sends {
		if s.Damage != "" {
			return errors.New(s.Damage)
		}
		if err := o.save(s); err != nil {
			return err
		}
	}
	return o.remove(batch)
}

// removeLeftovers deletes what a process left when it was killed just before recording a send, or just after removing
// it. That is a lock or a half-written entry, and the suffix of each starts with ".send-".
func (o Outbox) removeLeftovers() {
	files, _ := os.ReadDir(string(o))
	for _, file := range files {
		suffix := filepath.Ext(file.Name())
		info, err := file.Info()
		if !strings.HasPrefix(suffix, entrySuffix+"-") || err != nil || time.Since(info.ModTime()) < leftoverAge {
			continue
		}
		if o.lacks(strings.TrimSuffix(file.Name(), suffix)) {
			_ = os.Remove(o.path(file.Name()))
		}
	}
}

// A fileLock keeps a send or a batch to one holder, in any process. Without an outbox it is nil.
type fileLock struct {
	outbox Outbox
	name   string
	file   *flock.Flock
}

// lock fails with ErrBusy if somebody else holds the lock for longer than patience.
func (o Outbox) lock(name string, patience time.Duration) (*fileLock, error) {
	file := flock.New(o.path(name + lockSuffix))
	for start := time.Now(); ; time.Sleep(lockPatience / 10) {
		held, err := file.TryLock()
		switch {
		case err != nil:
			return nil, err
		case held:
			return &fileLock{o, name, file}, nil
		case time.Since(start) >= patience:
			return nil, ErrBusy
		}
	}
}

func (l *fileLock) release() {
	if l == nil {
		return
	}
	_ = l.file.Close()
	// Were the lock's file deleted while its entry exists, two processes could each lock a file of that name.
	if l.outbox.lacks(l.name) {
		_ = os.Remove(l.file.Path())
	}
}

// lockFlush waits until no other flush runs, and keeps the others waiting until the lock is closed.
func (o Outbox) lockFlush(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(o.path(flushLockFile))
	_, err := lock.TryLockContext(ctx, 50*time.Millisecond)
	return lock, err
}
