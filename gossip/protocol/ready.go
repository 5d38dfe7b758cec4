package protocol

import (
	"slices"
	"sync/atomic"

	"gdprank/crdt"
)

// A Stage says how far a node is from holding what its cluster holds. Every message carries its sender's.
type Stage uint8

// The stages. A node can go back and forth between Stranded and CatchingUp, but CaughtUp is for the rest of its run.
const (
	Stranded   Stage = iota + 1 // it has never been a member, and is in touch with none of its seeds
	CatchingUp                  // it is looking for peers, comparing with them, or pulling
	CaughtUp
)

// A Search is how the search for peers stands.
type Search struct {
	// Done is true once every seed and every remembered peer has been tried.
	Done bool
	// Independent is true if the node needs no seed: its directory has been a member, or it has no seed but itself.
	Independent bool
	// Seeds are the addresses by which the seeds that have answered go among the peers.
	Seeds []string
}

type readiness struct {
	search Search
	stage  atomic.Uint32 // a Stage; written with the machine locked, and read without
	done   chan struct{} // closed at CaughtUp
}

func (r *readiness) set(stage Stage) { r.stage.Store(uint32(stage)) }

// A goal is what a peer held, and this node did not, when the two were compared.
type goal struct {
	lacking       []Span // dropped from the front as they reach the disk
	authoritative bool   // the peer had caught up itself
}

// Stage returns this node's stage. It takes no lock.
func (m *Machine) Stage() Stage { return Stage(m.readiness.stage.Load()) }

// CaughtUp returns a channel that is closed when the stage becomes CaughtUp.
func (m *Machine) CaughtUp() <-chan struct{} { return m.readiness.done }

// Searched tells the machine how the search for peers stands now.
func (m *Machine) Searched(search Search) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.readiness.search = search
	m.judgeReadiness()
}

// setGoal notes what a comparison found. A peer's first goal stays, so that steady writes cannot keep this node from
// catching up. It is replaced only once, when the peer has caught up itself.
func (m *Machine) setGoal(p *peer, c *comparison) {
	if m.Stage() == CaughtUp {
		return
	}
	authoritative := c.stage == CaughtUp
	if p.goal == nil || authoritative && !p.goal.authoritative {
		p.goal = &goal{lacking: c.lacking, authoritative: authoritative}
	}
	m.judgeReadiness()
}

func (m *Machine) judgeReadiness() {
	before := m.Stage()
	if before == CaughtUp {
		return
	}
	stage := m.currentStage()
	m.readiness.set(stage)
	if stage == CaughtUp {
		close(m.readiness.done)
	}
	if before == Stranded && stage != Stranded { // peers may be waiting for just this
		m.probeAll()
	}
}

func (m *Machine) currentStage() Stage {
	search := m.readiness.search
	anyPeer := func(is func(*peer) bool) bool { return slices.ContainsFunc(m.peers, is) }

	// A peer that has caught up holds what the cluster does, so matching that one peer is enough.
	if anyPeer(func(p *peer) bool { return m.reachedGoal(p) && p.goal.authoritative }) {
		return CaughtUp
	}
	if !search.Independent {
		isLiveSeed := func(p *peer) bool {
			return slices.Contains(search.Seeds, p.Address) && !p.agreement.Mute
		}
		if !anyPeer(isLiveSeed) {
			return Stranded
		}
		// A stranded peer knows of a seed that nobody has reached, and the records may be there.
		if anyPeer(func(p *peer) bool { return p.stage == Stranded && !p.agreement.Mute }) {
			return CatchingUp
		}
	}
	// If no peer has caught up, as when a whole cluster starts, every peer must have been heard from or have failed.
	if !search.Done || anyPeer(func(p *peer) bool { return !m.reachedGoal(p) && !p.agreement.Mute }) {
		return CatchingUp
	}
	var matched crdt.Set[string]
	for _, p := range m.peers {
		if m.reachedGoal(p) {
			matched.Add(p.Directory)
		}
	}
	if len(matched) < m.config.Healing {
		return CatchingUp
	}
	return CaughtUp
}

func (m *Machine) reachedGoal(p *peer) bool {
	if p.goal == nil {
		return false
	}
	for len(p.goal.lacking) > 0 && m.held.vector.Covers(p.goal.lacking[0].last()) {
		p.goal.lacking = p.goal.lacking[1:]
	}
	return len(p.goal.lacking) == 0
}
