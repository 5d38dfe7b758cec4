package node

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"gdprank/crdt"
	"gdprank/node/ledger"
	"gdprank/store"
	"gdprank/store/index"
)

const (
	// The changes that only memory holds are saved once they are saveEvery old or take saveBacklog bytes. So that memory
	// and the next start's replay stay bounded, writes wait while maxBacklog bytes gather behind a save.
	saveEvery   = time.Second
	saveBacklog = 12 << 20
	maxBacklog  = 24 << 20
	// maxUnsaved is how much of the index a replay keeps in memory when the disk is full. So a small store is still
	// served, and a large one waits for room.
	maxUnsaved = 4 * maxBacklog

	// progressEvery is how often the log tells of a long replay.
	progressEvery = 5 * time.Second
	// indexPatience is how long a request waits for the index to be built.
	indexPatience = 5 * time.Second
)

// ErrIndexing is wrapped by the refusal of a node that is bringing its index up to date.
var ErrIndexing = errors.New("this node is building its index from its log")

const needsRoom = "the disk is full, and " + store.IndexName + " needs up to two and a half times the size of " + store.FileName

// An indexer owns the index's life. It loads the index at the start, checks it, saves its changes in the background,
// and builds it anew from the log if it is missing or damaged.
//
// Any goroutine may call Use, Progress and Wait. The other methods with capitals are the writer's, since they change
// the ledger. Those in lower case are the indexer's own.
type indexer struct {
	ledger   *ledger.Ledger
	prefetch func(context.Context) // reads the index's file into the system's cache
	held     func() crdt.Vector    // what the log holds
	queue    *queue
	checks   *checks
	saveTime prometheus.Observer
	logger   *slog.Logger
	dir      string

	wanted atomic.Pointer[build] // the build that the ledger has, or is about to have
	closed chan struct{}         // closed by Close

	// Only the writer uses these.
	begun    *build     // the last that Build took up
	saving   chan error // gives the outcome of the save under way; nil if there is none
	saveErr  error      // why the last checkpoint is not on disk
	lastSave time.Time  // when it began
}

// A build is one making of the ledger from the index and the log: at the start, or after the index proved damaged.
type build struct {
	damage      error         // why the index is to be dropped; nil at the start
	done        chan struct{} // closed once the ledger is up to date
	read, total atomic.Uint64 // records
	paused      atomic.Bool   // for want of room
}

func newBuild(damage error) *build { return &build{damage: damage, done: make(chan struct{})} }

// progress returns nil once the build is done, and until then an error that says how far it is.
func (b *build) progress() error {
	select {
	case <-b.done:
		return nil
	default:
	}
	err := fmt.Errorf("%w: %d of %d records are read", ErrIndexing, b.read.Load(), b.total.Load())
	if b.paused.Load() {
		return fmt.Errorf("%w, but %s", err, needsRoom)
	}
	return err
}

// Progress returns nil if the ledger is up to date, and otherwise an error that says how far its build is.
func (x *indexer) Progress() error { return x.wanted.Load().progress() }

// Wait waits until the ledger is up to date, or for a time at most, and then returns what Progress would.
func (x *indexer) Wait(patience time.Duration) error { return x.waitFor(x.wanted.Load(), patience) }

func (x *indexer) waitFor(b *build, patience time.Duration) error {
	if b.progress() == nil {
		return nil
	}
	select {
	case <-b.done:
	case <-time.After(patience):
	case <-x.closed:
		return ErrStopping
	}
	return b.progress()
}

// Use calls use once the ledger is up to date. If use finds the index damaged, it is called again after a rebuild.
func (x *indexer) Use(use func() error) error {
	for {
		b := x.wanted.Load()
		if err := x.waitFor(b, indexPatience); err != nil {
			return err
		}
		err := use()
		if !errors.Is(err, index.ErrDamaged) && !errors.Is(err, ledger.ErrBehind) {
			return err
		}
		x.requestRebuild(b, err)
	}
}

// Damaged tells the indexer of damage that the writer has met. The next Build mends it.
func (x *indexer) Damaged(damage error) { x.requestRebuild(x.begun, damage) }

// requestRebuild asks for a build to be replaced. Of all who find one build damaged, only the first has any effect.
func (x *indexer) requestRebuild(damaged *build, damage error) {
	if x.wanted.CompareAndSwap(damaged, newBuild(damage)) {
		x.queue.wake()
	}
}

// Build brings the ledger up to date if a build is wanted, and reports whether one was.
func (x *indexer) Build() (bool, error) {
	b := x.wanted.Load()
	if b == x.begun {
		return false, nil
	}
	x.begun = b
	if b.damage != nil {
		return true, x.rebuild(b, b.damage)
	}
	if err := x.load(b); err != nil {
		return true, x.rebuild(b, err)
	}
	err := x.replay(b)
	if errors.Is(err, index.ErrDamaged) {
		return true, x.rebuild(b, err)
	}
	return true, err
}

// load starts the ledger from the saved index, or says why that is of no use.
func (x *indexer) load(b *build) error {
	if err := x.ledger.Load(x.held()); err != nil {
		return err
	}
	check := func(ctx context.Context) error {
		x.prefetch(ctx)
		return x.ledger.CheckIndex(ctx)
	}
	return x.checks.run(check, func(damage error) { x.requestRebuild(b, damage) })
}

// rebuild drops the index, and replays the whole log.
func (x *indexer) rebuild(b *build, cause error) error {
	start, records := time.Now(), x.held().Beyond(nil)
	if records > 0 {
		x.logger.Info("building the index from the log", "cause", cause, "records", records)
	}
	_ = x.awaitSave() // its outcome no longer matters
	x.saveErr = nil
	if err := x.ledger.Reset(); err != nil {
		return fmt.Errorf("remove the index: %w", err)
	}
	err := x.replay(b)
	switch {
	case errors.Is(err, index.ErrDamaged): // not wrapped, since building it once more would go the same way
		return fmt.Errorf("cannot build the index in %s: %s", x.dir, err.Error())
	case err == nil && records > 0:
		x.logger.Info("built the index", "records", records, "took", time.Since(start).Round(time.Millisecond))
	}
	return err
}

// replay applies the records that the ledger lacks, and ends the build.
func (x *indexer) replay(b *build) error {
	logged := time.Now()
	err := x.ledger.Replay(x.held(), func(read, total uint64) error {
		b.read.Store(read)
		b.total.Store(total)
		if time.Since(logged) > progressEvery {
			x.logger.Info("bringing the index up to date", "read", read, "records", total)
			logged = time.Now()
		}
		if b.damage != nil {
			x.queue.rejectAll(ledger.ErrBehind) // writes from before the damage was found go back to wait in Use
		}
		return x.saveDuringReplay(b)
	})
	if err == nil {
		close(b.done)
	}
	return err
}

// saveDuringReplay keeps a replay's memory bounded. If the disk is full, it pauses the replay until there is room.
func (x *indexer) saveDuringReplay(b *build) error {
	defer b.paused.Store(false)
	for {
		if _, open := x.queue.state(); !open {
			return ErrStopping
		}
		err := errors.Join(x.queue.onDisk(x.Throttle), x.SaveIfDue())
		if !errors.Is(err, ErrFull) {
			return err
		}
		if x.ledger.Backlog() < maxUnsaved {
			return nil
		}
		if !b.paused.Swap(true) {
			x.logger.Error("cannot go on building the index: "+needsRoom, "data", x.dir)
		}
		time.Sleep(saveEvery)
	}
}

// SaveIfDue starts a save if one is due, and returns the error of one that has just ended. It does not wait.
func (x *indexer) SaveIfDue() (err error) {
	if x.saving != nil {
		if len(x.saving) == 0 {
			return nil
		}
		err = x.awaitSave()
	}
	if (err == nil || errors.Is(err, ErrFull)) && x.saveIsDue() {
		x.startSave()
	}
	return err
}

func (x *indexer) saveIsDue() bool {
	old := time.Since(x.lastSave) >= saveEvery
	if x.saveErr != nil {
		return old
	}
	backlog := x.ledger.Backlog()
	return backlog >= saveBacklog || backlog > 0 && old
}

// Throttle comes before each commit. If too many changes are unsaved, it waits for the save, and returns its error.
func (x *indexer) Throttle() error {
	if x.ledger.Backlog() < maxBacklog {
		return nil
	}
	return x.awaitSave()
}

// OutOfRoom reports whether Throttle refuses every commit, until a save finds room.
func (x *indexer) OutOfRoom() bool {
	return errors.Is(x.saveErr, ErrFull) && x.ledger.Backlog() >= maxBacklog
}

// startSave writes a new checkpoint in the background, or the last one again if that failed.
func (x *indexer) startSave() {
	if x.saveErr == nil {
		x.ledger.Checkpoint()
	}
	outcome, start := make(chan error, 1), time.Now()
	x.saving, x.lastSave = outcome, start
	go func() {
		err := x.ledger.Save()
		x.saveTime.Observe(time.Since(start).Seconds())
		outcome <- err
	}()
}

// awaitSave waits for the save under way, if any, and returns nil if the last checkpoint is on disk.
func (x *indexer) awaitSave() error {
	if x.saving == nil {
		return x.saveErr
	}
	err := <-x.saving
	if errors.Is(err, ErrFull) && x.saveErr == nil {
		x.logger.Warn("the disk has no room for the index, so its changes wait in memory", "data", x.dir)
	}
	x.saveErr, x.saving = err, nil
	return err
}

// Close waits for the save under way, and saves the rest if asked to. What is not saved is replayed at the next start.
func (x *indexer) Close(saveRest bool) {
	defer close(x.closed)
	if x.awaitSave() == nil && saveRest && x.ledger.Backlog() > 0 {
		x.startSave()
		_ = x.awaitSave()
	}
}
