package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gdprank/crdt"
	"gdprank/store"
	"gdprank/store/durable"
)

// healEvery is the least time between two healings. A disk that spoils a file more often needs a person.
const healEvery = 24 * time.Hour

// A damage is one time that a directory's store was found damaged.
type damage struct {
	At       time.Time `json:"at"`
	Cause    string    `json:"cause"`
	Salvaged bool      `json:"salvaged"` // until then, the store is not to be opened
	Lost     uint64    `json:"lost"`     // records, at least
}

// keptPath is where the damaged file lies until a person removes it.
func (d *directory) keptPath(found damage) string {
	return d.storePath() + ".damaged-" + found.At.UTC().Format("20060102T150405Z")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// heal replaces a damaged store. It first writes down that it means to, so that the next start finishes it.
func (d *directory) heal(cause *store.DamageError, now time.Time) error {
	if memory := d.saved().Mirror; memory != nil { // it has nothing of its own to salvage
		noted := func(id *identity) { id.Damages = []damage{{At: now, Cause: cause.Err.Error(), Salvaged: true}} }
		return cmp.Or(d.emptyMirror(memory.Boards), d.update(noted))
	}
	err := d.update(func(id *identity) {
		stillKept := slices.DeleteFunc(slices.Clone(id.Damages), func(old damage) bool { return !exists(d.keptPath(old)) })
		id.Damages = append(stillKept, damage{At: now, Cause: cause.Err.Error()})
		id.Healing = max(len(id.Peers), 1)
	})
	if err != nil {
		return fmt.Errorf("%w; it cannot heal itself: %w", cause, err)
	}
	return d.finishHealing()
}

// finishHealing moves the damaged file aside and salvages it, if that is still to be done. Each step may be repeated.
// If one fails, the file is put back, and the next start tries again.
func (d *directory) finishHealing() error {
	damages := slices.Clone(d.saved().Damages)
	if len(damages) == 0 || damages[len(damages)-1].Salvaged {
		return nil
	}
	found := &damages[len(damages)-1]
	kept := d.keptPath(*found)
	salvaged, err := d.salvageBeside(kept)
	if err == nil {
		found.Salvaged, found.Lost = true, salvaged.Lost
		return d.update(func(id *identity) { id.Damages = damages })
	}
	_ = os.Rename(kept, d.storePath()) // under either name, the next start finds it
	return fmt.Errorf("%w; it cannot heal itself: %w", &store.DamageError{Path: d.storePath(), Err: errors.New(found.Cause)}, err)
}

func (d *directory) salvageBeside(kept string) (salvaged store.Salvaged, err error) {
	if !exists(kept) && exists(d.storePath()) {
		if err := errors.Join(os.Rename(d.storePath(), kept), durable.SyncDir(d.path)); err != nil {
			return salvaged, err
		}
	}
	durable.RemoveUnfinished(d.storePath())
	file, err := os.OpenFile(kept, os.O_RDONLY|os.O_CREATE, 0o600) // a store that is missing is kept as an empty file
	if err != nil {
		return salvaged, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return salvaged, err
	}
	salvaged, err = store.Salvage(context.Background(), file, info.Size(), d.path, stampOf)
	if errors.Is(err, store.ErrNothingToSalvage) {
		err = store.Create(d.path)
	}
	return salvaged, err
}

// damageWarnings tells of each damaged file that is still kept.
func (d *directory) damageWarnings() (warnings []string) {
	for _, found := range d.saved().Damages {
		if kept := d.keptPath(found); exists(kept) {
			warnings = append(warnings, fmt.Sprintf("this node's store was damaged (%s), and it made a new one from the sound records. "+
				"Its peers supply the others, of which there are at least %d; any that only this node held are lost, and may be retractions. "+
				"Check the disk, and remove %s to end this warning", found.Cause, found.Lost, filepath.Base(kept)))
		}
	}
	return warnings
}

// openStore opens and checks the store. If that finds damage, or the last run did, it heals the store where it may.
func (n *Node) openStore() (held crdt.Vector, err error) {
	if err := n.directory.finishHealing(); err != nil {
		return nil, err
	}
	if err = n.config.Damage; err == nil {
		held, err = n.openSoundStore()
	}
	if cause, _ := errors.AsType[*store.DamageError](err); n.MayHeal(err) {
		n.config.Logger.Error("the store is damaged, so this node makes a new one, and serves no reads until it has caught up",
			"file", cause.Path, "cause", cause.Err)
		if err = n.directory.heal(cause, n.Now()); err == nil {
			held, err = n.openSoundStore()
		}
	}
	return held, err
}

// MayHeal reports whether a node that is closed, and started again with an error as [Config.Damage], will mend it.
func (n *Node) MayHeal(err error) bool {
	_, damaged := errors.AsType[*store.DamageError](err)
	saved := n.directory.saved()
	recent := func(earlier damage) bool { return n.Now().Sub(earlier.At) < healEvery }
	return damaged && (saved.Mirror != nil || len(saved.Peers)+len(saved.Left) > 0) && !slices.ContainsFunc(saved.Damages, recent)
}
