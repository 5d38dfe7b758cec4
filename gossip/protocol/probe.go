package protocol

import (
	"maps"
	"slices"
	"time"

	"gdprank/crdt"
)

const (
	// streamSpell is how long a peer is spoken to over TCP alone after two probes in a row went unanswered.
	// Where a firewall passes only TCP, memberlist still finds the peer alive, and the two must not stay apart.
	streamSpell = 10 * second
	// muteAfter unanswered probes, over UDP and TCP, a peer that is still thought alive cannot be merely slow.
	muteAfter = 15
	// A report that took longer than slowestReport says nothing about clocks.
	slowestReport = 5 * time.Second
	// A clock that moves by more than clockJump may be this node's, so every peer is compared again.
	clockJump = time.Minute
)

var emptyDigest = crdt.Vector{}.Digest()

// A Standing is how a peer compared with this node when it last answered a probe.
type Standing struct {
	// Answered is false until the peer first answers, and while a survey waits for it.
	Answered bool
	// Mute is true while it has long left every probe unanswered.
	Mute bool
	// Behind counts records that it lacked; Ahead, records that only it had.
	Behind, Ahead uint64
	// Offset is its clock less this node's, if Timed.
	Offset time.Duration
	Timed  bool
}

// contact is what probing has shown of one peer.
type contact struct {
	Standing
	heard          bool        // it has answered at least once
	goal           crdt.Vector // what it held then
	probeDeadline  int         // 0 unless a probe is unanswered
	unanswered     int         // probes in a row
	strikes        int
	askByStream    int // ticks until which TCP is used
	answerByStream int
}

// watch is what probing has shown of the whole cluster.
type watch struct {
	caughtUp bool
	survey   chan struct{}
}

func (m *Machine) probe(p *peer) {
	p.probe = true
	if p.probeDeadline == 0 {
		p.probeDeadline = m.now + second
	}
	p.Wake()
}

func (m *Machine) tickProbes() {
	for _, p := range m.peers {
		if p.probeDeadline != 0 && m.now >= p.probeDeadline {
			if p.strikes++; p.strikes >= 2 {
				p.askByStream = m.now + streamSpell
			}
			p.unanswered++
			p.probeDeadline, p.Answered, p.Mute = 0, false, p.unanswered >= muteAfter
			m.probe(p)
		}
	}
	if m.now%second == 0 && len(m.peers) > 0 {
		m.probe(m.peers[m.Rand.IntN(len(m.peers))])
	}
}

func (m *Machine) onProbe(p *peer, probe Message) {
	p.report = &Message{Digest: probe.Digest, Clock: probe.Clock}
	if !p.heard { // this node's first probe may have come before the peer knew of it
		m.probe(p)
	}
	p.Wake()
}

func (m *Machine) onReport(p *peer, report Message) {
	p.Answered, p.Mute, p.Behind, p.Ahead = true, false, 0, 0
	p.probeDeadline, p.unanswered = 0, 0
	if m.now >= p.askByStream {
		p.strikes = 0
	}
	var theirs crdt.Vector
	if len(report.Spans) > 0 || report.Digest == emptyDigest {
		for _, span := range report.Spans {
			theirs.Raise(span.last())
		}
		p.Behind, p.Ahead = m.durable.Beyond(theirs), theirs.Beyond(m.durable)
		m.learn(p, report.Spans...)
	}
	if p.Behind > 0 {
		p.offer = true
		p.Wake()
	}
	if !p.heard && !m.caughtUp {
		p.goal = theirs
	}
	p.heard = true
	m.compareClocks(p, report)
	m.closeSurvey()
}

func (m *Machine) compareClocks(p *peer, report Message) {
	sent := time.UnixMicro(report.Echo)
	trip := m.Clock().Sub(sent)
	if trip < 0 || trip > slowestReport {
		return
	}
	offset := time.UnixMicro(report.Clock).Sub(sent.Add(trip / 2))
	if p.Timed && (offset/2-p.Offset/2).Abs() > clockJump/2 { // halved, since an offset can be centuries
		for _, other := range m.peers {
			m.probe(other)
		}
	}
	p.Offset, p.Timed = offset, true
}

// Survey probes every peer. The channel is closed when all have answered.
func (m *Machine) Survey() <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.survey == nil {
		m.survey = make(chan struct{})
	}
	for _, p := range m.peers {
		p.Answered = false
		m.probe(p)
	}
	defer m.closeSurvey()
	return m.survey
}

func (m *Machine) closeSurvey() {
	if m.survey != nil && !slices.ContainsFunc(m.peers, func(p *peer) bool { return !p.Answered }) {
		close(m.survey)
		m.survey = nil
	}
}

// Standings returns how each peer compares with this node.
func (m *Machine) Standings() map[ID]Standing {
	m.mu.Lock()
	defer m.mu.Unlock()
	standings := make(map[ID]Standing, len(m.peers))
	for _, p := range m.peers {
		standings[p.ID] = p.Standing
	}
	return standings
}

// Skew reports whether this node's clock is more than limit from those of most of its peers, given two or more.
// If so, it also returns how far the clock is ahead of one of those.
func (m *Machine) Skew(limit time.Duration) (ahead time.Duration, skewed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.ContainsFunc(m.peers, func(p *peer) bool { return p.Offset.Abs() > limit }) {
		return 0, false
	}
	offsets := map[string]time.Duration{} // by directory: a restarted or copied node has one vote, that of its newest run
	for _, p := range m.peers {
		if p.Timed {
			offsets[p.Directory] = p.Offset
		}
	}
	far := slices.DeleteFunc(slices.Sorted(maps.Values(offsets)), func(offset time.Duration) bool { return offset.Abs() <= limit })
	if len(offsets) < 2 || 2*len(far) <= len(offsets) {
		return 0, false
	}
	return -far[len(far)/2], true
}

// CaughtUp reports whether the node has no peers, or holds all that those that have answered held when they first did.
// Once true, it stays true, so call it only after the first attempt to find peers.
func (m *Machine) CaughtUp() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.caughtUp {
		heard := slices.ContainsFunc(m.peers, func(p *peer) bool { return p.heard })
		lacking := slices.ContainsFunc(m.peers, func(p *peer) bool { return p.goal.Beyond(m.durable) > 0 })
		m.caughtUp = len(m.peers) == 0 || heard && !lacking
	}
	return m.caughtUp
}
