package node

import (
	"errors"
	"runtime"
	"time"

	"gdprank/node/event"
	"gdprank/node/replica"
	"gdprank/store"
	"gdprank/store/index"
)

// ErrFull means that there was no room for a write. Nothing of it was stored, and a later one may succeed.
var ErrFull = store.ErrFull

// smallRound is the number of records up to which a round's time goes mostly to the commit's fixed cost.
const smallRound = 256

// The writer is the one goroutine that commits to the log and changes the ledger. Only it uses these fields.
type writer struct {
	*Node
	indexer indexer
	// broken is set once nothing more may be written. After a failed fsync, nothing is known of the disk.
	broken error

	toldFull      time.Time // when the log last said that the disk is full
	owesRoom      bool      // and it has not since said that there is room
	toldUnapplied bool
}

func (w *writer) run() {
	ticker := time.NewTicker(saveEvery)
	defer ticker.Stop()
	for {
		if w.broken == nil {
			w.note(w.indexer.build())
		}
		w.warnOfUnapplied()
		busy, open := w.queue.state()
		if !busy && !open {
			break
		}
		if !busy && !w.replica.Busy() {
			w.awaitWork(ticker.C)
		}
		runtime.Gosched() // lets requests that are all but ready join this round
		requests, records := w.serve()
		if w.broken == nil {
			w.note(w.indexer.keepUp())
		}
		if records <= smallRound {
			w.queue.awaitCrowd(requests)
		}
	}
	w.indexer.finish(w.broken == nil)
}

// awaitWork also looks for room if the disk is full: a node that is not ready may be sent no write that finds it.
func (w *writer) awaitWork(tick <-chan time.Time) {
	select {
	case <-w.queue.work:
	case <-tick:
		if w.full.Load() {
			w.setFull(!w.store.HasRoom())
		}
	}
}

// serve commits one round: records from peers, and requests from each line of the queue. It returns the round's size.
func (w *writer) serve() (requests, records int) {
	round, tickets := w.gather()
	err := errors.Join(w.broken, round.Close())
	if err == nil && len(round.Records) > 0 {
		err = w.queue.onDisk(func() error { return w.commit(round) })
		w.setFull(errors.Is(err, ErrFull))
	}
	w.note(err)
	for i, result := range w.replica.End(round, err) {
		tickets[i].result = result
		if errors.Is(err, index.ErrDamaged) {
			tickets[i].err = err // so that it is made again, once the index is sound
		}
		close(tickets[i].done)
	}
	if err == nil && len(round.Records) > 0 {
		w.changed.notify()
		w.timeArrivals(round.Arrived)
	}
	return len(tickets), len(round.Records)
}

func (w *writer) gather() (round *replica.Round, tickets []*ticket) {
	round = w.replica.Begin()
	for line := range lines {
		w.replica.Fill(round, func() (replica.Request, bool) {
			t := w.queue.next(line)
			if t == nil {
				return replica.Request{}, false
			}
			tickets = append(tickets, t)
			return t.request, true
		})
	}
	return round, tickets
}

func (w *writer) commit(round *replica.Round) error {
	if err := w.indexer.makeRoom(); err != nil {
		return err
	}
	start := time.Now()
	err := w.store.Append(round.Records)
	w.metrics.commit.Observe(time.Since(start).Seconds())
	return err
}

// note acts on an error of the log or the index.
func (w *writer) note(err error) {
	switch {
	case err == nil, w.broken != nil, errors.Is(err, ErrFull):
	case errors.Is(err, index.ErrDamaged):
		w.condemn(w.indexer.built, err)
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
	case full && !w.owesRoom && time.Since(w.toldFull) > time.Minute:
		w.config.Logger.Error("the disk is full: refusing writes until there is room", "data", w.config.Dir)
		w.toldFull, w.owesRoom = time.Now(), true
	case !full && w.owesRoom:
		w.config.Logger.Info("the disk has room again")
		w.owesRoom = false
	}
}

func (w *writer) timeArrivals(arrived []event.Event) {
	now := w.Now()
	for _, e := range arrived {
		if _, unapplied := e.(event.Unapplied); !unapplied {
			w.metrics.arrival.Observe(max(now.Sub(e.Accepted().Stamp.Time()).Seconds(), 0))
		}
	}
}

func (w *writer) warnOfUnapplied() {
	if unapplied := w.ledger.Counts().Unapplied; unapplied > 0 && !w.toldUnapplied {
		w.config.Logger.Warn(UnappliedWarning, "records", unapplied)
		w.toldUnapplied = true
	}
}
