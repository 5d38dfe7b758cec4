package protocol

import (
	"slices"
	"time"
)

const (
	// tcpFallback is how long a peer is spoken to over TCP alone after two probes in a row went unanswered.
	// Where a firewall passes only TCP, memberlist still finds the peer alive, and the two must not stay apart.
	tcpFallback = 10 * second
	// muteAfter is how many unanswered probes, over UDP and TCP, show that a live peer is not merely slow.
	muteAfter = 15
)

// An Agreement is how a peer compared with this node when it last answered a probe.
type Agreement struct {
	// Answered is false until the peer first answers, after a probe that it missed, and while ProbePeers waits for it.
	Answered bool
	// Mute is true while it has long left every probe unanswered.
	Mute bool
	// Stranded is true if it has never been a member, and reaches none of its own seeds.
	Stranded bool
	// Behind counts records that it lacked; Ahead, records that only it had.
	Behind, Ahead uint64
	// Offset is its clock less this node's, if Timed.
	Offset time.Duration
	Timed  bool
}

// contact is what probing has shown of the way to one peer.
type contact struct {
	heard       bool // it has answered a probe
	deadline    int  // for the answer to a probe; 0 unless one is awaited
	unanswered  int  // probes since its last answer
	udpFailures int  // unanswered probes since it last answered outside a fallback to TCP

	wantTCPUntil      int // until this tick both sides use TCP, because this node asks for it
	peerWantsTCPUntil int // until this tick this node uses TCP, because the peer asks for it
}

func (m *Machine) probe(p *peer) {
	p.owed.probe = true
	if p.contact.deadline == 0 {
		p.contact.deadline = m.now + second
	}
	p.Wake()
}

func (m *Machine) probeAll() {
	for _, p := range m.peers {
		m.probe(p)
	}
}

func (m *Machine) probeAny() {
	if len(m.peers) > 0 {
		m.probe(m.peers[m.config.Rand.IntN(len(m.peers))])
	}
}

func (m *Machine) expireProbes() {
	for _, p := range m.peers {
		c := &p.contact
		if c.deadline == 0 || m.now < c.deadline {
			continue
		}
		c.deadline = 0
		c.unanswered++
		c.udpFailures++
		if c.udpFailures >= 2 {
			c.wantTCPUntil = m.now + tcpFallback
		}
		p.agreement.Answered = false
		p.agreement.Mute = c.unanswered >= muteAfter
		m.probe(p)
	}
}

func (m *Machine) onProbe(p *peer, probe Message) {
	p.owed.reportFor = &probe
	if !p.contact.heard { // this node's first probe may have come before the peer knew of it
		m.probe(p)
	}
	p.Wake()
}

// report answers a probe.
func (m *Machine) report(probe Message) Message {
	report := Message{Kind: Report, Digest: m.held.wholeDigest(), Clock: m.config.Clock().UnixMicro(), Echo: probe.Clock}
	switch {
	case report.Digest == probe.Digest:
	case len(m.held.vector) <= listedAtMost:
		report.Spans = spansOf(m.held.dots())
	default:
		m.held.describe(wholeVector, &report)
	}
	return report
}

func (m *Machine) onReport(p *peer, report Message) {
	c := &p.contact
	c.heard = true
	c.deadline, c.unanswered = 0, 0
	if m.now >= c.wantTCPUntil {
		c.udpFailures = 0
	}
	p.agreement.Mute = false
	m.compareClocks(p, report)
	m.compare(p, report)
}

// ProbePeers probes every peer. The channel is closed when all have answered.
func (m *Machine) ProbePeers() <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.probeRound == nil {
		m.probeRound = make(chan struct{})
	}
	probeRound := m.probeRound
	for _, p := range m.peers {
		p.agreement.Answered = false
	}
	m.probeAll()
	m.endProbeRound() // if there are no peers
	return probeRound
}

func (m *Machine) endProbeRound() {
	if m.probeRound != nil && !slices.ContainsFunc(m.peers, func(p *peer) bool { return !p.agreement.Answered }) {
		close(m.probeRound)
		m.probeRound = nil
	}
}

// Agreements returns how each peer compares with this node.
func (m *Machine) Agreements() map[ID]Agreement {
	m.mu.Lock()
	defer m.mu.Unlock()
	agreements := make(map[ID]Agreement, len(m.peers))
	for _, p := range m.peers {
		agreement := p.agreement
		agreement.Stranded = p.stage == Stranded
		agreements[p.ID] = agreement
	}
	return agreements
}

const (
	// A report that took longer than slowestReport says nothing about clocks.
	slowestReport = 5 * time.Second
	// A clock that moves by more than clockJump may be this node's, so every peer is compared again.
	clockJump = time.Minute
)

// compareClocks takes the peer to have read its clock halfway between the probe and the report.
func (m *Machine) compareClocks(p *peer, report Message) {
	sent := time.UnixMicro(report.Echo)
	trip := m.config.Clock().Sub(sent)
	if trip < 0 || trip > slowestReport {
		return
	}
	p.link.noteTrip(trip)
	offset := time.UnixMicro(report.Clock).Sub(sent.Add(trip / 2))
	halfTheChange := offset/2 - p.agreement.Offset/2 // an offset can be centuries, and the whole change would overflow
	if p.agreement.Timed && halfTheChange.Abs() > clockJump/2 {
		m.probeAll()
	}
	p.agreement.Offset, p.agreement.Timed = offset, true
}

// Skew reports whether this node's clock is more than limit from those of most of its peers, given two or more.
// If so, it also returns how far the clock is ahead of one of those.
func (m *Machine) Skew(limit time.Duration) (ahead time.Duration, skewed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.ContainsFunc(m.peers, func(p *peer) bool { return p.agreement.Offset.Abs() > limit }) {
		return 0, false
	}
	votes := map[string]time.Duration{} // by directory: a restarted or copied node has one vote, that of its newest run
	for _, p := range m.peers {
		if p.agreement.Timed {
			votes[p.Directory] = p.agreement.Offset
		}
	}
	var far []time.Duration
	for _, offset := range votes {
		if offset.Abs() > limit {
			far = append(far, offset)
		}
	}
	if len(votes) < 2 || 2*len(far) <= len(votes) {
		return 0, false
	}
	slices.Sort(far)
	return -far[len(far)/2], true
}
