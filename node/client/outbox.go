package client

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// ErrBusy is the error for an entry that a running process is working on.
var ErrBusy = errors.New("a running process is sending it")

// An Outbox is a directory that holds each send from before its first try until its outcome is known.
type Outbox string

// An Entry describes a send in the outbox. It never holds the token.
type Entry struct {
	ID      string    `json:"id"`
	Retract bool      `json:"retract"` // with a Deadline, it is the undoing of a write that missed it
	Label   string    `json:"label,omitzero"`
	Created time.Time `json:"created"`
	Nodes   []string  `json:"nodes"`            // the only ones that it may go to
	Cluster string    `json:"cluster,omitzero"` // the only one that it may go to, from just before its first try
	Options Options   `json:"options"`

	// Withdraw, if not empty, is the figures of the ingestion that the entry undoes.
	Withdraw []Register `json:"withdraw,omitzero"`
	// RetractAll, if not empty, is the ingestions that the entry undoes. ID is then only its name.
	RetractAll []string  `json:"retract_all,omitzero"`
	Deadline   time.Time `json:"deadline,omitzero"`
	// Damage says why the entry's file cannot be read. ID is then the file's name, and the rest is zero.
	Damage string `json:"damage,omitzero"`

	name  string // of its own files in the outbox
	batch string // the name of a batch's file that holds it, if one does
}

// Tried reports whether a node may have stored the send.
func (e Entry) Tried() bool { return e.Cluster != "" }

// Undoes reports whether the entry is a retraction or a withdrawal, and so holds no figures.
func (e Entry) Undoes() bool { return e.Retract || len(e.Withdraw) > 0 || len(e.RetractAll) > 0 }

// compareAge puts the older of two entries first. It is the order of a flush.
func compareAge(a, b Entry) int {
	return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID))
}

// DefaultOutbox returns the outbox in the user's state directory.
func DefaultOutbox() (Outbox, error) {
	state := os.Getenv("XDG_STATE_HOME")
	var err error
	switch {
	case filepath.IsAbs(state):
	case runtime.GOOS == "windows":
		state, err = os.UserCacheDir() // LocalAppData
	case runtime.GOOS == "darwin":
		state, err = os.UserConfigDir() // Application Support
	default:
		state, err = os.UserHomeDir()
		state = filepath.Join(state, ".local", "state")
	}
	if err != nil {
		return "", err
	}
	return Outbox(filepath.Join(state, "gdprank", "outbox")), nil
}

// List returns the entries, oldest first.
func (o Outbox) List() ([]Entry, error) {
	names, err := o.names()
	byName := map[string]Entry{}
	for _, name := range names {
		sends, _ := o.load(name) // which fails only for a file that has gone since
		for _, s := range sends {
			e := s.Entry
			if other, ok := byName[e.name]; ok { // its batch is being unpacked, or was when a process was killed
				e.batch = cmp.Or(e.batch, other.batch)
			}
			byName[e.name] = e
		}
	}
	entries := slices.AppendSeq(make([]Entry, 0, len(byName)), maps.Values(byName))
	slices.SortFunc(entries, compareAge)
	return entries, err
}

// Busy reports whether a running process is working on a listed entry.
func (o Outbox) Busy(e Entry) bool {
	lock, err := o.lock(cmp.Or(e.batch, e.name), 0)
	lock.release()
	return errors.Is(err, ErrBusy)
}

// Body returns the figures that wait under an id.
func (o Outbox) Body(id string) ([]byte, error) {
	entries, err := o.find(id)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		sends, err := o.load(cmp.Or(e.batch, e.name))
		if err != nil {
			return nil, err
		}
		for _, s := range sends {
			if s.Damage != "" {
				return nil, errors.New(s.Damage)
			}
			if s.ID == id && !s.Undoes() {
				return s.body, nil
			}
		}
	}
	return nil, fmt.Errorf("%s is an undo, which holds no figures", id)
}

// Drop discards what waits under an id. It does not undo a try that was stored.
func (o Outbox) Drop(id string) (dropped []Entry, err error) {
	entries, err := o.find(id)
	if err != nil {
		return nil, err
	}
	defer o.forgetOrder()
	for _, e := range entries {
		if err := o.unpack(e.batch); err != nil {
			return dropped, err
		}
		s, err := o.claim(e.name)
		if err != nil {
			return dropped, err
		}
		err = o.remove(s.name)
		s.lock.release()
		if err != nil {
			return dropped, err
		}
		dropped = append(dropped, s.Entry)
	}
	return dropped, nil
}

func (o Outbox) find(id string) ([]Entry, error) {
	entries, err := o.List()
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.ID != id })
	if len(entries) == 0 {
		return nil, fmt.Errorf("the outbox holds nothing with the id %q", id)
	}
	return entries, nil
}
