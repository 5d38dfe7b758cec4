package node

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/ledger"
	"gdprank/store"
)

// Backup writes all that the node holds now. Writes go on meanwhile.
func (n *Node) Backup(to io.Writer) error {
	return n.store.Backup(to, n.Vector())
}

// Restore makes a data directory from a backup. The directory must be new or empty.
func Restore(backup io.Reader, dir string) error {
	d, err := lockEmpty(dir)
	if err != nil {
		return err
	}
	defer func() { _ = d.close() }()
	return store.Restore(backup, dir)
}

// Verify checks a data directory that no node is using, without changing it, and says what it holds.
// It goes by the log alone.
func Verify(dir string) (ledger.Counts, crdt.Digest, error) {
	if _, err := readIdentity(dir); err != nil {
		return ledger.Counts{}, crdt.Digest{}, err
	}
	var counts ledger.Counts
	var seen crdt.Set[[16]byte]
	isNew := func(format string, args ...any) bool { // a retry is a second record of the same thing
		sum, before := sha256.Sum256(fmt.Appendf(nil, format, args...)), len(seen)
		seen.Add([16]byte(sum[:]))
		return len(seen) > before
	}
	held, err := store.Verify(dir, func(record crdt.Record) {
		switch e := event.Decode(record).(type) {
		case *event.Ingestion:
			if isNew("ingestion %s %s", e.Hash[:], e.ID) {
				counts.Ingestions++
				counts.Observations += e.Len()
			}
		case event.Retraction:
			if isNew("retraction %s", e.ID) {
				counts.Retractions++
			}
		case event.Withdrawal:
			if isNew("withdrawal %s %d %s", e.Country, e.Year, e.ID) {
				counts.Withdrawals++
			}
		case event.Unapplied:
			counts.Unapplied++
		}
	})
	return counts, held.Digest(), err
}

// Salvaged says what became of a damaged data directory.
type Salvaged struct {
	store.Salvaged
	Name, Cluster string   // of the old directory, or empty if it no longer said
	Peers         []string // the addresses of the members that it knew
}

// Salvage makes a data directory from the sound records of another, which it only reads. Like a restored one,
// it has no identity until it is started, and so is a new replica that joins nobody unasked: it may lack records that
// peers know the old one to hold, and the old one may yet be started.
func Salvage(ctx context.Context, from, into string) (Salvaged, error) {
	unlock, err := lockForReading(from)
	if err != nil {
		return Salvaged{}, err
	}
	defer unlock()
	old, err := readIdentity(from)
	if err != nil && old.Format > 1 {
		return Salvaged{}, err
	} else if err != nil {
		old = identity{} // the figures are not in it
	}
	file, err := os.Open(filepath.Join(from, store.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return Salvaged{}, fmt.Errorf("%s has no %s: %w", from, store.FileName, store.ErrNothingToSalvage)
	} else if err != nil {
		return Salvaged{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return Salvaged{}, err
	}
	d, err := lockEmpty(into)
	if err != nil {
		return Salvaged{}, err
	}
	defer func() { _ = d.close() }()
	salvaged := Salvaged{Name: old.Name, Cluster: old.Cluster}
	if salvaged.Salvaged, err = store.Salvage(ctx, file, info.Size(), into, stampOf); err != nil {
		return Salvaged{}, fmt.Errorf("salvage %s: %w", file.Name(), err)
	}
	for _, peer := range old.Peers {
		salvaged.Peers = append(salvaged.Peers, peer.Address)
	}
	return salvaged, nil
}

// stampOf returns when a record was accepted, or zero for one that this release cannot read.
func stampOf(record crdt.Record) time.Time {
	stamp := event.Decode(record).Accepted().Stamp
	if stamp == 0 {
		return time.Time{}
	}
	return stamp.Time()
}
