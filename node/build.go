package node

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"gdprank/node/ledger"
	"gdprank/store"
	"gdprank/store/index"
)

const (
	// progressEvery is how often the log tells of a long replay.
	progressEvery = 5 * time.Second
	// maxUnsaved is how much of the index a replay keeps in memory when the disk is full. So a small store is still
	// served, and a large one waits for room.
	maxUnsaved = 4 * maxBacklog
)

// ErrIndexing is wrapped by the refusal of a node that is bringing its index up to date.
var ErrIndexing = errors.New("this node is building its index from its log")

const needsRoom = "the disk is full, and " + store.IndexName + " needs up to two and a half times the size of " + store.FileName

// A build is one making of the ledger from the index and the log: at the start, or after the index proved damaged.
type build struct {
	damage      error         // why the index is to be dropped; nil at the start
	done        chan struct{} // closed once the ledger is up to date
	read, total atomic.Uint64 // records
	paused      atomic.Bool   // for want of room
}

// unfinished returns nil once the build is done, and until then its progress.
func (b *build) unfinished() error {
	select {
	case <-b.done:
		return nil
	default:
	}
	progress := fmt.Errorf("%w: %d of %d records are read", ErrIndexing, b.read.Load(), b.total.Load())
	if b.paused.Load() {
		return fmt.Errorf("%w, but %s", progress, needsRoom)
	}
	return progress
}

// condemn asks for the index of a build to be made anew, unless that has been asked for already.
func (n *Node) condemn(b *build, damage error) {
	if n.build.CompareAndSwap(b, &build{damage: damage, done: make(chan struct{})}) {
		n.queue.wake()
	}
}

// build carries out the node's build, if it is yet to be done.
func (x *indexer) build() error {
	b := x.node.build.Load()
	if b == x.built {
		return nil
	}
	x.built = b
	if b.damage != nil {
		return x.rebuild(b, b.damage)
	}
	if useless := x.load(b); useless != nil {
		return x.rebuild(b, useless)
	}
	err := x.replay(b)
	if errors.Is(err, index.ErrDamaged) {
		return x.rebuild(b, err)
	}
	return err
}

// load takes up the index, or says why it is of no use. Like the log, a large one is read in full only in the background.
func (x *indexer) load(b *build) error {
	n := x.node
	if err := n.ledger.Load(n.Vector()); err != nil {
		return err
	}
	check := func(ctx context.Context) error {
		n.index.Prefetch(ctx)
		return n.ledger.CheckIndex(ctx)
	}
	return n.checks.run(check, func(damage error) { n.condemn(b, damage) })
}

func (x *indexer) rebuild(b *build, cause error) error {
	n, start := x.node, time.Now()
	records := n.Vector().Beyond(nil)
	if records > 0 {
		n.config.Logger.Info("building the index from the log", "cause", cause, "records", records)
	}
	_ = x.await() // its outcome no longer matters
	x.unsaved = nil
	if err := n.ledger.Reset(); err != nil {
		return fmt.Errorf("remove the index: %w", err)
	}
	err := x.replay(b)
	switch {
	case errors.Is(err, index.ErrDamaged): // not wrapped, since building it once more would go the same way
		return fmt.Errorf("cannot build the index in %s: %s", n.config.Dir, err.Error())
	case err == nil && records > 0:
		n.config.Logger.Info("built the index", "records", records, "took", time.Since(start).Round(time.Millisecond))
	}
	return err
}

func (x *indexer) replay(b *build) error {
	n, told := x.node, time.Now()
	err := n.ledger.Replay(n.Vector(), func(read, total uint64) error {
		b.read.Store(read)
		b.total.Store(total)
		if time.Since(told) > progressEvery {
			n.config.Logger.Info("bringing the index up to date", "read", read, "records", total)
			told = time.Now()
		}
		if b.damage != nil {
			n.queue.turnAway(ledger.ErrBehind) // they were queued before the damage was found, and now wait as others do
		}
		return x.saveAlong(b)
	})
	if err == nil {
		close(b.done)
		n.changed.notify()
	}
	return err
}

// saveAlong keeps the index saved during a replay.
func (x *indexer) saveAlong(b *build) error {
	n := x.node
	defer b.paused.Store(false)
	for {
		if _, open := n.queue.state(); !open {
			return ErrStopping
		}
		err := errors.Join(n.queue.onDisk(x.makeRoom), x.keepUp())
		if !errors.Is(err, ErrFull) {
			return err
		}
		if n.ledger.Backlog() < maxUnsaved {
			return nil
		}
		if !b.paused.Swap(true) {
			n.config.Logger.Error("cannot go on building the index: "+needsRoom, "data", n.config.Dir)
		}
		time.Sleep(saveEvery)
	}
}
