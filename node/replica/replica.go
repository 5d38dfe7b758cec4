// Package replica turns commands into records, and committed records into state.
//
// It is the part of a node that decides, with no goroutine, disk or socket of its own, so the simulator runs the very
// code that a node runs. One goroutine calls [Replica.Begin], [Replica.Fill] and [Round.Close], commits the
// round's records and calls [Replica.End].
// Try is safe for concurrent use.
package replica

import (
	"slices"
	"time"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
)

// A Replica is one node's state and the numbering of its records.
type Replica struct {
	ledger    *ledger.Ledger
	machine   *protocol.Machine
	clock     func() time.Time
	newOrigin func() crdt.Origin

	last    crdt.Dot      // the last record made here, or number 0 of a fresh origin
	arrived []crdt.Record // taken from the machine, and in no round yet
	busy    bool
}

// New returns a replica over the ledger and the machine of one log. newOrigin must never return the same origin twice.
func New(l *ledger.Ledger, machine *protocol.Machine, clock func() time.Time, newOrigin func() crdt.Origin) *Replica {
	return &Replica{ledger: l, machine: machine, clock: clock, newOrigin: newOrigin, last: crdt.Dot{Origin: newOrigin()}}
}

// A Round is all that goes into one commit.
type Round struct {
	// Records are those that came from peers, and then those made here.
	Records []crdt.Record
	// Arrived are the events of the records that came from peers.
	Arrived []event.Event

	draft    *ledger.Draft
	requests []Request
	results  []Result
	last     crdt.Dot // of the records made here
}

// Begin starts a round with records that have arrived from peers. If they are many, the rest wait for the next, so
// that this node's own writes go on during a catch-up.
func (r *Replica) Begin() *Round {
	round := &Round{draft: r.ledger.Draft()}
	r.busy = len(r.arrived) > 0 // the machine may have more, and will not say so again
	if !r.busy {
		r.arrived = r.machine.Take()
	}
	taken := 0
	for ; taken < len(r.arrived) && round.draft.Work() < ledger.StepWork; taken++ {
		e := event.Decode(r.arrived[taken])
		round.draft.Apply(e)
		round.Arrived = append(round.Arrived, e)
	}
	round.Records, r.arrived = r.arrived[:taken:taken], r.arrived[taken:]
	if len(r.arrived) == 0 {
		r.arrived = nil // which frees their bytes
	}
	return round
}

// Fill takes requests from next into a round, until there are no more or they have been work enough.
// Each command is decided by all that comes before it.
func (r *Replica) Fill(round *Round, next func() (Request, bool)) {
	start, judged := round.draft.Work(), 0
	for round.draft.Work()-start+judged < ledger.StepWork {
		request, more := next()
		if !more {
			return
		}
		result := Result{Outcomes: make([]Outcome, len(request.Commands))}
		for i, command := range request.Commands {
			result.Outcomes[i] = r.do(round, command)
		}
		round.requests, round.results = append(round.requests, request), append(round.results, result)
		judged += len(request.Commands) + request.figures()/10
	}
}

func (r *Replica) do(round *Round, command Command) Outcome {
	next := event.Acceptance{Dot: crdt.Dot{Origin: r.last.Origin, Number: r.last.Number + 1}, Stamp: gdp.DateOf(r.clock())}
	d := command.decide(round.draft.Snapshot, next)
	if !d.makesRecords() {
		return d.Outcome
	}
	r.last, round.last = d.Dot, d.Dot
	if d.ingestion != nil {
		round.draft.Ingest(d.ingestion, d.held, d.rows, d.updates)
		round.Records = append(round.Records, d.ingestion.Record())
		return d.Outcome
	}
	before := slices.Clone(round.draft.Board(ledger.Filter{Board: d.Board})) // a draft changes its boards in place
	for _, undo := range d.undos {
		round.draft.Apply(undo)
		round.Records = append(round.Records, undo.Record())
	}
	d.Effect.Moves = ranking.DefaultMoves(d.Board, before, round.draft.Board(ledger.Filter{Board: d.Board}))
	return d.Outcome
}

// Close ends the deciding. An error means that the index or the log could not be read, and the round must then be
// ended with it, uncommitted.
func (round *Round) Close() error {
	round.draft.Close()
	return round.draft.Err()
}

// Busy reports whether records from peers may be waiting, so that the next round should begin at once.
func (r *Replica) Busy() bool { return r.busy || len(r.arrived) > 0 }

// End finishes a round whose records are on disk or, if err is not nil, of which nothing was stored.
// It returns the result of each request, in order.
func (r *Replica) End(round *Round, err error) []Result {
	if err != nil {
		r.last = crdt.Dot{Origin: r.newOrigin()} // so that no number is skipped, and none can mean two records
		r.arrived = nil
		r.machine.Failed()
		r.decideAgain(round, err)
		round.Records, round.last = nil, crdt.Dot{}
	} else if len(round.Records) > 0 {
		r.ledger.Commit(round.draft)
	}
	var waiters []*protocol.Waiter
	for i, request := range round.requests {
		if request.Replicas > 1 {
			waiters = append(waiters, round.results[i].await(request.Replicas)...)
		}
	}
	// Peers hear of a record only now, so one that is confirmed can also be read here.
	r.machine.Committed(round.Records, round.last, waiters)
	return round.results
}

// decideAgain gives the commands of a failed round their outcomes. Those that need no record, such as the retry of
// a write that is already on disk, are answered all the same.
func (r *Replica) decideAgain(round *Round, failure error) {
	for i, request := range round.requests {
		for j, command := range request.Commands {
			outcome, needsRecord := r.Try(command)
			if needsRecord {
				outcome = Outcome{Err: failure}
			}
			round.results[i].Outcomes[j] = outcome
		}
	}
}

// await makes a result's waiters.
func (result *Result) await(replicas int) (waiters []*protocol.Waiter) {
	var last crdt.Vector
	for _, outcome := range result.Outcomes {
		if outcome.Err == nil {
			last.Raise(outcome.Dot)
		}
	}
	result.Waiters = make(map[crdt.Origin]*protocol.Waiter, len(last))
	for _, dot := range last.Dots() {
		result.Waiters[dot.Origin] = protocol.NewWaiter(dot, replicas)
		waiters = append(waiters, result.Waiters[dot.Origin])
	}
	return waiters
}

// Try returns the outcome that a command would have now, and whether that would take a record. It stores nothing.
func (r *Replica) Try(command Command) (outcome Outcome, needsRecord bool) {
	var d decision
	err := r.ledger.Read(func(s *ledger.Snapshot) { d = command.decide(s, event.Acceptance{Stamp: gdp.DateOf(r.clock())}) })
	if err != nil {
		return Outcome{Err: err}, false
	}
	return d.Outcome, d.makesRecords()
}
