package node

import (
	"errors"
	"sync/atomic"
	"time"

	"gdprank/node/event"
	"gdprank/node/ledger"
	"gdprank/node/replica"
	"gdprank/store"
	"gdprank/store/index"
)

// ErrFull means that there was no room for a write. Nothing of it was stored, and a later one may succeed.
var ErrFull = store.ErrFull

// smallRound is the number of records up to which a round's time goes mostly to the commit's fixed cost.
const smallRound = 256

// The writer is the one goroutine that commits to the log and changes the ledger. It works in rounds: each takes what
// has gathered in the queue and from peers, and commits it with one fsync.
type writer struct {
	store   *store.Store
	ledger  *ledger.Ledger
	replica *replica.Replica
	queue   *queue
	indexer *indexer
	metrics metrics
	config  Config
	fail    func(error) // stops the process

	// Any goroutine may use these.
	changed atomic.Pointer[chan struct{}] // closed and replaced after each change of the ledger
	full    atomic.Bool                   // there is no room for a write
	stopped chan struct{}                 // closed when run has returned

	// broken is set once nothing more may be written. After a failed fsync, nothing is known of the disk.
	broken error

	loggedFullAt    time.Time
	loggedFull      bool // the log's last word on the disk is that it is full
	loggedUnapplied bool
}

// run returns once the queue is stopped and empty.
func (w *writer) run() {
	defer close(w.stopped)
	ticker := time.NewTicker(saveEvery)
	defer ticker.Stop()
	for {
		if w.broken == nil {
			built, err := w.indexer.Build()
			w.handle(err)
			if built {
				w.announce()
			}
		}
		w.warnOfUnapplied()
		busy, open := w.queue.state()
		if !busy && !open {
			break
		}
		if !busy && !w.replica.Busy() {
			w.awaitWork(ticker.C)
		}

		requests, records := w.serve()
		if w.broken == nil {
			w.handle(w.indexer.SaveIfDue())
		}
		if w.indexer.OutOfRoom() {
			w.setFull(true)
		}
		if records <= smallRound {
			w.queue.awaitCommitGroup(requests)
		}
	}
	w.indexer.Close(w.broken == nil)
}

// awaitWork also looks for room each second while the disk is full. A load balancer sends no writes to a node that
// is not ready, so no commit would find it.
func (w *writer) awaitWork(tick <-chan time.Time) {
	select {
	case <-w.queue.work:
	case <-tick:
		if w.full.Load() {
			w.setFull(w.indexer.OutOfRoom() || !w.store.HasRoom())
		}
	}
}

// serve commits one round: records from peers, and requests from each lane of the queue. It returns the round's size.
func (w *writer) serve() (requests, records int) {
	round, taken := w.gather()
	err := errors.Join(w.broken, round.Close())
	if err == nil && len(round.Records) > 0 {
		err = w.queue.onDisk(func() error { return w.commit(round) })
		w.setFull(errors.Is(err, ErrFull))
	}
	w.handle(err)
	for i, result := range w.replica.End(round, err) {
		taken[i].result = result
		if errors.Is(err, index.ErrDamaged) {
			taken[i].err = err // the indexer has the request sent again after the rebuild
		}
		close(taken[i].done)
	}
	if err == nil && len(round.Records) > 0 {
		w.announce()
		w.timeArrivals(round.Arrived)
	}
	return len(taken), len(round.Records)
}

func (w *writer) gather() (round *replica.Round, taken []*queuedRequest) {
	round = w.replica.Begin()
	for lane := range lanes {
		w.replica.Fill(round, func() (replica.Request, bool) {
			t := w.queue.next(lane)
			if t == nil {
				return replica.Request{}, false
			}
			taken = append(taken, t)
			return t.request, true
		})
	}
	return round, taken
}

func (w *writer) commit(round *replica.Round) error {
	if err := w.indexer.Throttle(); err != nil {
		return err
	}
	start := time.Now()
	err := w.store.Append(round.Records)
	w.metrics.commit.Observe(time.Since(start).Seconds())
	return err
}

// handle acts on an error of the log or the index.
func (w *writer) handle(err error) {
	switch {
	case err == nil, w.broken != nil, errors.Is(err, ErrFull):
	case errors.Is(err, index.ErrDamaged):
		w.indexer.Damaged(err)
	case errors.Is(err, ErrStopping):
		w.broken = err
	default:
		w.broken = err
		w.fail(err)
		w.queue.stop()
	}
}

// setFull logs at most once a minute, since a disk that is nearly full takes some commits and refuses others.
func (w *writer) setFull(full bool) {
	w.full.Store(full)
	switch {
	case full && !w.loggedFull && time.Since(w.loggedFullAt) > time.Minute:
		w.config.Logger.Error("the disk is full: refusing writes until there is room", "data", w.config.Dir)
		w.loggedFullAt, w.loggedFull = time.Now(), true
	case !full && w.loggedFull:
		w.config.Logger.Info("the disk has room again")
		w.loggedFull = false
	}
}

func (w *writer) timeArrivals(arrived []event.Event) {
	now := w.config.Clock()
	for _, e := range arrived {
		if _, unapplied := e.(event.Unapplied); !unapplied {
			w.metrics.arrival.Observe(max(now.Sub(e.Accepted().Stamp.Time()).Seconds(), 0))
		}
	}
}

func (w *writer) warnOfUnapplied() {
	if unapplied := w.ledger.Counts().Unapplied; unapplied > 0 && !w.loggedUnapplied {
		w.config.Logger.Warn(UnappliedWarning, "records", unapplied)
		w.loggedUnapplied = true
	}
}

// announce wakes all who wait for a change.
func (w *writer) announce() { close(*w.changed.Swap(new(make(chan struct{})))) }
