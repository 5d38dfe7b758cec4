package protocol

import (
	"slices"
	"time"

	"gdprank/crdt"
)

const (
	// maxPulls bounds the pulls under way at once, whose supplies may all share one link.
	maxPulls = 4
	// maxBackoff bounds the doublings of the wait for a supply.
	maxBackoff = 3
)

// repair is what the pulls from all peers share.
type repair struct {
	pulls   int                   // how many peers have one under way
	claimed crdt.Set[crdt.Origin] // the origins of those pulls: each is asked of one peer at a time
	// backoff doubles the wait for a supply. A pull that times out adds one, and one that is answered takes one off.
	backoff     int
	pausedUntil int // the tick before which nothing is pulled, after a failed commit

	busySince, busyUntil int // the ticks between which a slow stream is arriving
}

// A pull is a request for records that has not been answered.
type pull struct {
	serial   uint64
	spans    []Span
	sent     time.Time
	deadline int
}

// learn notes records that a peer holds.
func (m *Machine) learn(p *peer, held ...Span) {
	for _, span := range held {
		if !m.inbox.accepted.Covers(span.last()) {
			p.offered.add(span)
		}
	}
}

func (m *Machine) repairAll() {
	for _, p := range m.peers {
		m.repairFrom(p)
	}
}

// repairFrom sends a peer whichever requests are due.
func (m *Machine) repairFrom(p *peer) {
	if len(p.offered) > 0 && p.pull == nil && m.mayPull() {
		m.startPull(p)
	}
	m.askForDetail(p)
}

func (m *Machine) mayPull() bool {
	return m.repair.pulls < maxPulls && m.now >= m.repair.pausedUntil && !m.inbox.full() && !m.linkBusy()
}

func (m *Machine) startPull(p *peer) {
	spans := m.chooseSpans(p)
	if len(spans) == 0 {
		return
	}
	request := &Message{Kind: Pull, Serial: m.nextSerial(), Spans: spans}
	// Only the first record of a pull can come in parts, so one that has partly arrived goes first.
	if i := slices.IndexFunc(spans, func(s Span) bool { return m.inbox.receivedBytes(s.first()) > 0 }); i >= 0 {
		spans[0], spans[i] = spans[i], spans[0]
		request.Part.Offset = m.inbox.receivedBytes(spans[0].first())
	}
	for _, span := range spans {
		m.repair.claimed.Add(span.Origin)
	}
	m.repair.pulls++
	p.pull = &pull{serial: request.Serial, spans: spans, sent: m.config.Clock(), deadline: m.now + second<<m.repair.backoff}
	p.owed.pull = request
	p.Wake()
}

// chooseSpans returns the first of what a peer has, this node lacks, and no other peer is being asked for.
// On the way it drops the offers that are no longer needed.
func (m *Machine) chooseSpans(p *peer) (spans []Span) {
	seen, kept := 0, 0
	for ; seen < len(p.offered) && len(spans) < spansFor(p.link.budget); seen++ {
		offer := p.offered[seen]
		accepted := m.inbox.accepted[offer.Origin]
		if accepted >= offer.Last {
			continue
		}
		p.offered[kept] = offer
		kept++
		if _, claimed := m.repair.claimed[offer.Origin]; !claimed {
			spans = append(spans, Span{offer.Origin, accepted + 1, offer.Last})
		}
	}
	p.offered = slices.Delete(p.offered, kept, seen)
	return spans
}

func (m *Machine) onSupply(p *peer, supply Message) {
	if p.pull == nil || supply.Serial != p.pull.serial {
		return // it came too late, though its records were taken
	}
	p.link.noteSupply(supply, m.config.Clock().Sub(p.pull.sent))
	m.repair.backoff = max(m.repair.backoff-1, 0)
	m.endPull(p)
}

func (m *Machine) endPull(p *peer) {
	if p.pull == nil {
		return
	}
	for _, span := range p.pull.spans {
		delete(m.repair.claimed, span.Origin)
	}
	m.repair.pulls--
	p.pull = nil
}

func (m *Machine) expirePulls() {
	for _, p := range m.peers {
		if p.pull == nil || m.now < p.pull.deadline {
			continue
		}
		m.endPull(p)
		p.offered = nil // until this peer is heard from again, others get their turn
		p.link.noteLoss()
		m.repair.backoff = min(m.repair.backoff+1, maxBackoff)
		m.probe(p)
	}
}
