// Package replica turns commands into records, and committed records into state.
//
// It is the part of a node that decides, with no goroutine, disk or socket of its own, so the simulator runs the very
// code that a node runs. One goroutine calls [Replica.Begin], commits the batch's records and calls [Replica.End];
// the other methods are safe for concurrent use.
package replica

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
	"gdprank/node/gdp"
)

// applyAtOnce bounds the figures applied under one hold of the lock, so that reads go on during a catch-up.
const applyAtOnce = 1000

// A Replica is one node's state and the numbering of its records.
type Replica struct {
	machine   *protocol.Machine
	clock     func() time.Time
	newOrigin func() crdt.Origin
	last      crdt.Dot // the last record made here, or number 0 of a fresh origin

	mu      sync.RWMutex
	state   *gdp.State
	version atomic.Uint64
}

// New returns a replica over the state and the machine of one log. newOrigin must never return the same origin twice.
func New(state *gdp.State, machine *protocol.Machine, clock func() time.Time, newOrigin func() crdt.Origin) *Replica {
	return &Replica{state: state, machine: machine, clock: clock, newOrigin: newOrigin, last: crdt.Dot{Origin: newOrigin()}}
}

// View calls read with the state, which does not change meanwhile. Commits wait for it, so it must not block.
func (r *Replica) View(read func(*gdp.State)) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	read(r.state)
}

// Version grows whenever the state changes. It does not move during a View.
func (r *Replica) Version() uint64 { return r.version.Load() }

// A Batch is all that goes into one commit.
type Batch struct {
	Records []crdt.Record
	// Arrived are the events of the records that came from peers.
	Arrived  []gdp.Event
	commands []*Command
	last     crdt.Dot // of the records made here
}

// Begin decides each command, and gathers their records with those that have arrived from peers.
func (r *Replica) Begin(commands []*Command) Batch {
	b := Batch{Records: r.machine.Take(), commands: commands}
	for _, record := range b.Records {
		b.Arrived = append(b.Arrived, gdp.Decode(record))
	}
	if len(commands) == 0 {
		return b
	}
	b.Records = slices.Grow(b.Records, len(commands))
	d := r.decider(len(commands)) // only this goroutine changes the state, so it reads without the lock
	for _, c := range commands {
		next := crdt.Dot{Origin: r.last.Origin, Number: r.last.Number + 1}
		if d.decide(c, gdp.Acceptance{Dot: next, Stamp: gdp.DateOf(r.clock())}); c.made != nil {
			b.Records = append(b.Records, c.made.Record())
			r.last, b.last = next, next
		}
	}
	return b
}

// End finishes a batch whose records are on disk or, if err is not nil, of which nothing was stored.
// Each command's outcome is then final.
func (r *Replica) End(b Batch, err error) {
	if err != nil {
		r.last = crdt.Dot{Origin: r.newOrigin()} // so that no number is skipped, and none can mean two records
		r.machine.Failed()
		for _, c := range b.commands {
			c.Outcome = Outcome{Err: err}
		}
		return
	}
	for rest := b.Arrived; len(rest) > 0; {
		r.change(func() {
			for until := size(r.state) + applyAtOnce; len(rest) > 0 && size(r.state) < until; rest = rest[1:] {
				r.state.Apply(rest[0])
			}
		})
	}
	var waiters []*protocol.Waiter
	for _, c := range b.commands {
		if c.ingestion != nil {
			c.Effect = r.state.Weigh(c.ingestion)
		}
		if c.made != nil {
			r.change(func() { r.state.Apply(c.made) })
		}
		if c.Err == nil && c.Replicas > 1 {
			c.Waiter = protocol.NewWaiter(c.Dot, c.Replicas)
			waiters = append(waiters, c.Waiter)
		}
	}
	// Peers hear of a record only now, so one that is confirmed can also be read here.
	r.machine.Committed(b.Records, b.last, waiters)
}

func size(state *gdp.State) int {
	counts := state.Counts()
	return counts.Observations + counts.Retractions
}

func (r *Replica) change(apply func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	apply()
	r.version.Add(1)
}

// Try gives a command the outcome that it would have now, and stores nothing.
func (r *Replica) Try(c *Command) {
	r.View(func(state *gdp.State) {
		if r.decider(1).decide(c, gdp.Acceptance{Stamp: gdp.DateOf(r.clock())}); c.ingestion != nil {
			c.Effect = state.Weigh(c.ingestion)
		}
	})
}
