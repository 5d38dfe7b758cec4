package protocol

import (
	"maps"
	"slices"

	"gdprank/crdt"
)

const (
	// sectionCost is about the most that the answer for one section takes, and so what it uses of a budget.
	sectionCost = 1 << 10
	// compareTries is how often one Compare is sent before the comparison is given up.
	compareTries = 3
	// A comparison with more than maxNarrow open sections is wide: the vectors differ in hundreds of origins.
	maxNarrow = 8
	// smallBacklog is the most origins that a peer may have on offer while a wide comparison goes on.
	smallBacklog = 64
)

var emptyDigest = crdt.Vector{}.Digest()

// A comparison finds where a peer's vector differs from this node's, at a cost that follows the difference.
// The peer describes its vector in sections. Of a listed section, each entry is compared. Of a summed one that does
// not match, this node asks for the detail, and gets smaller sections. It ends when none is left open.
type comparison struct {
	stage Stage // the peer's, when it reported
	echo  int64 // this node's clock, when it probed

	open     []Section // those that differ and have not been asked about, in order
	asked    *Message  // the Compare that awaits its Detail, or nil; its sections come before the open ones
	wide     bool      // asked was sent while the comparison was wide
	deadline int       // for the Detail
	tries    int       // of asked

	// What it has found so far.
	behind, ahead uint64
	lacking       []Span // records that only the peer has
	toOffer       []Span // the first of those that only this node has
	lacksHandOver bool   // the peer lacks something that is being handed over
}

// compare starts a comparison from a report, unless one is under way and the report does not settle it.
func (m *Machine) compare(p *peer, report Message) {
	sections := report.Sections
	if sections == nil && (report.Spans != nil || report.Digest == emptyDigest) {
		sections = []Section{wholeVector}
	}
	if p.comparison != nil && sections != nil {
		return
	}
	p.comparison = &comparison{stage: report.Stage, echo: report.Echo}
	m.examine(p, sections, report.Spans)
}

func (m *Machine) onDetail(p *peer, detail Message) {
	c := p.comparison
	if c == nil || c.asked == nil || c.asked.Serial != detail.Serial {
		return
	}
	c.asked = nil
	m.examine(p, detail.Sections, detail.Spans)
}

// examine compares a peer's description of some sections with what this node holds.
func (m *Machine) examine(p *peer, sections []Section, listed []Span) {
	c := p.comparison
	var theirs crdt.Vector
	for _, span := range listed {
		theirs.Raise(span.last())
		if held := m.held.vector[span.Origin]; held < span.Last {
			c.ahead += span.Last - held
			c.lacking = append(c.lacking, span)
		}
	}
	m.learn(p, listed...)

	var differing []Section
	for _, s := range sections {
		if s.listed() {
			m.noteWhatPeerLacks(p, within(m.held.dots(), s), theirs)
		} else if !m.held.matches(s) {
			differing = append(differing, s)
		}
	}
	c.open = append(differing, c.open...)
	if len(c.open) == 0 {
		m.endComparison(p)
	}
}

func (m *Machine) noteWhatPeerLacks(p *peer, ours []crdt.Dot, theirs crdt.Vector) {
	c := p.comparison
	for _, dot := range ours {
		number := theirs[dot.Origin]
		if number >= dot.Number {
			continue
		}
		c.behind += dot.Number - number
		if len(c.toOffer) < spansFor(p.link.theirBudget) { // it finds the rest when it compares for itself
			c.toOffer = append(c.toOffer, Span{dot.Origin, 1, dot.Number})
		}
		if m.handOver != nil && number < m.handOver.records[dot.Origin] {
			c.lacksHandOver = true
		}
	}
}

// askForDetail sends the next Compare, if the peer's comparison is due one.
func (m *Machine) askForDetail(p *peer) {
	c := p.comparison
	if c == nil || c.asked != nil {
		return
	}
	wide := len(c.open) > maxNarrow
	if wide && !m.roomForWideComparison() {
		return
	}
	var sections []Section
	for len(c.open) > 0 && len(sections) < p.link.budget/sectionCost {
		if s := c.open[0]; !m.held.matches(s) { // it may have been repaired meanwhile
			sections = append(sections, s)
		}
		c.open = c.open[1:]
	}
	if sections == nil {
		m.endComparison(p)
		return
	}
	c.asked = &Message{Kind: Compare, Serial: m.nextSerial(), Sections: sections}
	c.wide, c.tries = wide, 0
	m.sendCompare(p)
}

// roomForWideComparison lets one peer at a time list many origins, and only once the last lot has been pulled.
// Otherwise every peer would tell a new node of the same origins, over the one link that the records need.
func (m *Machine) roomForWideComparison() bool {
	return !slices.ContainsFunc(m.peers, func(p *peer) bool {
		listing := p.comparison != nil && p.comparison.asked != nil && p.comparison.wide
		return listing || len(p.offered) > smallBacklog
	})
}

func (m *Machine) sendCompare(p *peer) {
	c := p.comparison
	c.deadline = m.now + second<<c.tries
	c.tries++
	p.owed.compare = c.asked
	p.Wake()
}

func (m *Machine) expireCompares() {
	for _, p := range m.peers {
		c := p.comparison
		if c == nil || c.asked == nil || m.now < c.deadline {
			continue
		}
		if c.tries < compareTries {
			m.sendCompare(p)
		} else {
			p.comparison = nil
			m.probe(p)
		}
	}
}

func (m *Machine) endComparison(p *peer) {
	c := p.comparison
	p.comparison = nil
	p.agreement.Answered = true
	p.agreement.Behind, p.agreement.Ahead = c.behind, c.ahead
	for _, span := range c.toOffer {
		p.owed.offer.add(span)
	}
	if len(c.toOffer) > 0 {
		p.Wake()
	}
	m.endProbeRound()
	m.closeHandOver(p, c)
	m.setGoal(p, c)
}

// A handOver waits for a peer to hold all that this node held at some moment.
type handOver struct {
	records crdt.Vector
	since   int64 // this node's clock at that moment: an answer to an earlier probe may be from a disk that is gone
	done    chan struct{}
}

// HandOver returns a channel that is closed once a peer with another data directory has all that is on disk now.
// Until then the machine probes ten times as often. It is for a node that is about to stop.
func (m *Machine) HandOver() <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	done := make(chan struct{})
	if len(m.held.vector) == 0 {
		close(done)
		return done
	}
	m.handOver = &handOver{records: maps.Clone(m.held.vector), since: m.config.Clock().UnixMicro(), done: done}
	for _, p := range m.peers {
		p.comparison = nil
		m.probe(p)
	}
	return done
}

func (m *Machine) closeHandOver(p *peer, c *comparison) {
	if m.handOver == nil || c.lacksHandOver || c.echo < m.handOver.since || p.Directory == m.config.Directory {
		return
	}
	close(m.handOver.done)
	m.handOver = nil
}
