package simulator

import (
	"errors"
	"fmt"
	"time"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger/naive"
	"gdprank/node/replica"
)

// ingest returns the command to store a body on the default board.
func (w *world) ingest(id string, body []gdp.Observation) *replica.Ingest {
	return w.ingestOn(event.Board{ID: gdp.DefaultBoard}, id, body)
}

func (w *world) ingestOn(board event.Board, id string, body []gdp.Observation) *replica.Ingest {
	content, err := event.Pack(board, body)
	w.require(err == nil, "pack: %v", err)
	w.sent[content.Hash] = body
	command := &replica.Ingest{ID: id, Content: content}
	command.Checks.Force = true
	return command
}

// submit sends a command whose outcome nobody waits for.
func (p *process) submit(command replica.Command) {
	p.requests = append(p.requests, request{replica.Request{Commands: []replica.Command{command}}, func(replica.Result) {}})
	p.write()
}

// client sends a few commands under ids that other clients use too, with the same or with other content.
// Some go together, as in a batch.
func (w *world) client(number int) {
	body := naive.Observations(w.Rand, []int{1, 1, 4, 200}[w.IntN(4)])
	id := fmt.Sprint("id-", number-w.IntN(8)/7)
	commands := []replica.Command{w.ingestOn(naive.Board(w.Rand), id, body)}
	var undo replica.Command = &replica.Retract{ID: id}
	if w.chance(0.4) {
		undo = &replica.Withdraw{ID: id, Register: event.Register{Country: body[0].Country, Year: body[0].Year}}
	}
	switch w.IntN(12) {
	case 0:
		commands = append(commands, undo)
	case 1:
		commands = append(commands, w.ingest(id+"-next", naive.Observations(w.Rand, 1)), commands[0])
	case 2, 3, 4:
		w.after(w.upTo(time.Second), func() { w.try(replica.Request{Commands: []replica.Command{undo}, Replicas: 1 + w.IntN(2)}, 4) })
	}
	w.try(replica.Request{Commands: commands, Replicas: 1 + w.IntN(3)}, 4)
}

// try sends a request to any node, and again to another if it fails or the answer is lost.
func (w *world) try(sent replica.Request, tries int) {
	answered, start := false, w.now
	w.after(time.Second, func() {
		if (!answered || w.chance(0.1)) && tries > 1 && w.now < stormTime {
			w.try(sent, tries-1)
		}
	})
	p := w.anyHost().process
	if p == nil {
		return
	}
	var await func(replica.Result)
	await = func(result replica.Result) {
		if w.now < start+time.Second && anyWaits(result.Waiters) {
			p.after(10*time.Millisecond, func() { await(result) })
			return
		}
		answered = true
		for i, outcome := range result.Outcomes {
			if outcome.Err != nil {
				answered = answered && !errors.Is(outcome.Err, errFull)
				continue
			}
			replicas := 1
			if waiter := result.Waiters[outcome.Dot.Origin]; waiter != nil {
				replicas = p.machine.End(waiter)
			}
			w.acknowledge(sent.Commands[i], outcome.Dot, replicas, start)
			answered = answered && replicas >= sent.Replicas
		}
	}
	p.requests = append(p.requests, request{sent, await})
	p.write()
}

func anyWaits(waiters map[crdt.Origin]*protocol.Waiter) bool {
	for _, waiter := range waiters {
		select {
		case <-waiter.Done():
		default:
			return true
		}
	}
	return false
}

// acknowledge checks that a command is on as many disks as its reply says. Disks only grow, so that then holds at
// every later step. A disk that was lost while its confirmation could be in flight counts: no protocol can know better.
func (w *world) acknowledge(command replica.Command, dot crdt.Dot, replicas int, start time.Duration) {
	directories := crdt.Set[string]{}
	for _, d := range w.disks {
		if d.held.Covers(dot) && (d.lostAt == 0 || d.lostAt >= start-3*(w.latency+w.jitter)) {
			directories.Add(d.directory)
		}
	}
	w.require(len(directories) >= replicas, "%v was acknowledged with %d replicas, and is on %d disks", dot, replicas, len(directories))
	w.require(standsFor(event.Decode(w.records[dot]), command), "%v was given for a command that it does not stand for", dot)
	w.acked++
}

func standsFor(e event.Event, command replica.Command) bool {
	switch command := command.(type) {
	case *replica.Ingest:
		in, ok := e.(*event.Ingestion)
		return ok && in.ID == command.ID && in.Hash == command.Content.Hash
	case *replica.Retract:
		retraction, ok := e.(event.Retraction)
		return ok && retraction.ID == command.ID
	case *replica.Withdraw:
		withdrawal, ok := e.(event.Withdrawal)
		return ok && withdrawal.ID == command.ID && withdrawal.Register == command.Register
	}
	return false
}
