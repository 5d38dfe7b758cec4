package protocol

import (
	"maps"
	"slices"

	"gdprank/crdt"
)

const (
	maxPullSpans = 1000
	maxPatience  = 3 // doublings of the wait for a supply
	earlyLife    = 10 * second
)

// Repair asks one peer at a time for each origin's missing records.
type repair struct {
	pullAfter int // the tick until which pulling is paused
	patience  int // a slow link earns a longer wait, or each second would ask one more peer for the same chunk
}

// learn notes records that a peer holds.
func (m *Machine) learn(p *peer, held ...Span) {
	for _, span := range held {
		if !m.accepted.Covers(span.last()) {
			p.offered.Raise(span.last())
		}
	}
}

// pullFrom asks a peer for what it has, this node lacks, and no other peer is being asked for.
func (m *Machine) pullFrom(p *peer) {
	if len(p.offered) == 0 {
		return
	}
	maps.DeleteFunc(p.offered, func(origin crdt.Origin, number uint64) bool { return m.accepted[origin] >= number })
	if len(p.offered) == 0 || p.pulling != nil || m.now < m.pullAfter || m.full() {
		return
	}
	claimed := crdt.Set[crdt.Origin]{}
	for _, other := range m.peers {
		for _, span := range other.pulling {
			claimed.Add(span.Origin)
		}
	}
	for _, dot := range p.offered.Dots() {
		if _, taken := claimed[dot.Origin]; !taken && len(p.pulling) < maxPullSpans {
			p.pulling = append(p.pulling, Span{dot.Origin, m.accepted[dot.Origin] + 1, dot.Number})
		}
	}
	if p.pulling != nil {
		p.pull, p.pullDeadline = slices.Clone(p.pulling), m.now+second<<m.patience
		p.Wake()
	}
}

func (m *Machine) pullMissing() {
	for _, p := range m.peers {
		m.pullFrom(p)
	}
}

func (m *Machine) onSupply(p *peer) {
	if p.pulling != nil {
		p.pulling, m.patience = nil, max(m.patience-1, 0)
	}
}

func (m *Machine) tickPulls() {
	for _, p := range m.peers {
		if p.pulling != nil && m.now >= p.pullDeadline {
			// Until this peer is heard from again, others get their turn.
			p.pulling, p.offered, m.patience = nil, nil, min(m.patience+1, maxPatience)
		}
	}
	if len(m.early) > 0 && m.now >= m.earlySince+earlyLife {
		m.early, m.earlyBytes = nil, 0
	}
	m.pullMissing()
}
