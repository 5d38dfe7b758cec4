package ledger

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/store/index"
)

// ErrBehind is the error of a snapshot that was asked for before [Ledger.Replay] had finished.
var ErrBehind = errors.New("the index is behind the log")

// A Log reads records that are on disk.
type Log interface {
	// Read returns one origin's records from first to number last. It stops before the record that would take it
	// over budget bytes, but returns at least one.
	Read(first crdt.Dot, last uint64, budget int) ([]crdt.Record, error)
}

// Counts is the size of a ledger. Retracted ingestions count; retries do not.
type Counts struct{ Ingestions, Observations, Retractions, Withdrawals, Unapplied int }

// A state is the part of a ledger that is always in memory. Once it is committed, nothing in it changes.
type state struct {
	saved     map[string]savedBoard   // by id, as of the last checkpoint
	changed   map[string]changedBoard // since then
	counts    Counts
	lastStamp gdp.Date
}

// A Ledger is one node's state.
type Ledger struct {
	// Only names the boards that the log has, if it lacks the others. Set it before any other use.
	Only []string

	log     Log
	index   *index.Index
	version atomic.Uint64
	boards  *lru.Cache[boardVersion, loadedBoard]
	// lastRead is the ingestion that was last read from the log. Withdrawals come by the thousand for one table, and
	// each takes 1.5 million instructions with this, and 3.3 million if it must decode the table again.
	lastRead atomic.Pointer[event.Ingestion]

	mu       sync.Mutex // held for moments, so that a snapshot's state and index are of one commit
	state    state
	caughtUp bool // every record of the log is applied

	sketchMu sync.Mutex
	sketch   crdt.Sketch

	// Only the goroutine that commits uses these.
	covered crdt.Vector // the records that are applied
	unsaved crdt.Vector // the entries of covered that have changed since the last checkpoint
}

// New returns a ledger over a log and the disk of its index. Call [Ledger.Load] or [Ledger.Reset], and then
// [Ledger.Replay].
func New(log Log, disk index.Disk) *Ledger {
	boards, _ := lru.New[boardVersion, loadedBoard](cachedBoards) // it fails only for a size of 0
	return &Ledger{log: log, index: index.New(disk), boards: boards}
}

// Version grows whenever the ledger changes.
func (l *Ledger) Version() uint64 { return l.version.Load() }

// Counts returns the size of the ledger.
func (l *Ledger) Counts() Counts {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state.counts
}

// A Snapshot is a ledger at one moment, for one goroutine.
type Snapshot struct {
	Only []string // as in the ledger
	state
	view   *index.View
	ledger *Ledger
	ctx    context.Context // nil, unless StopWith has set it
	err    error
	work   int // see Draft.Work
	// unlogged are the ingestions of a draft, whose records are not yet in the log.
	unlogged map[crdt.Dot]*event.Ingestion
}

// Read calls read with a snapshot, and returns the first fault that it met. A long read delays no commit, but keeps
// the index from reusing space, so read must not wait for a network.
func (l *Ledger) Read(read func(*Snapshot)) error {
	l.mu.Lock()
	if !l.caughtUp {
		l.mu.Unlock()
		return ErrBehind
	}
	snapshot := &Snapshot{Only: l.Only, state: l.state, view: l.index.View(), ledger: l}
	l.mu.Unlock()
	defer snapshot.view.Close()
	read(snapshot)
	return snapshot.Err()
}

// StopWith makes long reads of history give up once ctx ends. Its error is then the snapshot's.
func (s *Snapshot) StopWith(ctx context.Context) { s.ctx = ctx }

// stopped reports whether there is no use in reading on.
func (s *Snapshot) stopped() bool {
	if s.ctx != nil {
		s.fail(s.ctx.Err())
	}
	return s.Err() != nil
}

// Err returns the first fault in reading the index or the log. What was read from the snapshot is then not to be used.
func (s *Snapshot) Err() error { return cmp.Or(s.view.Err(), s.err) }

// fail keeps the first error that is not nil.
func (s *Snapshot) fail(err error) { s.err = cmp.Or(s.err, err) }
