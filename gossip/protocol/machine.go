// Package protocol spreads records between nodes. It is a state machine with no network, timer or goroutine:
// messages, ticks and the outcome of commits go in, and messages and records to commit come out.
//
//   - Push: a node sends its new records to every peer, once, right after its fsync.
//   - Repair: about once a second it compares digests with one peer, and either side pulls what it lacks.
//     Repair alone is enough to converge; pushes only make it quick.
//   - Confirmation: a node that is asked says which records it has on disk.
//
// The machine queues nothing to send. It notes what each peer is owed, and [Machine.Next] reads that from the log
// when the way to that peer is free, so a slow peer costs no memory and delays nobody.
// All methods are safe for concurrent use.
package protocol

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"gdprank/crdt"
)

// TickEvery is how often [Machine.Tick] must be called. The machine measures all waiting in ticks.
const TickEvery = 100 * time.Millisecond

const second = int(time.Second / TickEvery)

// An ID names one run of a node's process.
type ID uint64

// A Log reads records that are on disk.
type Log interface {
	// Read returns one origin's records from first to number last. It stops before the record that would take it
	// over budget bytes, but returns at least one.
	Read(first crdt.Dot, last uint64, budget int) ([]crdt.Record, error)
}

// Config is all that a machine depends on. Its functions are called with the machine locked, and must not block.
type Config struct {
	Self      ID
	Directory string // the id of the node's data directory
	Log       Log
	Held      crdt.Vector // what the log holds at the start
	Rand      *rand.Rand
	Clock     func() time.Time // used only to compare clocks
	Arrived   func()           // Take has records to commit
}

// A Machine is one node's side of the protocol.
type Machine struct {
	mu sync.Mutex
	Config
	now     int // in ticks
	durable crdt.Vector
	digest  *crdt.Digest // of durable, once it was needed
	own     crdt.Dot     // the last record that this process made
	peers   []*peer
	waiters []*Waiter
	inbox
	repair
	watch
}

// A Peer is another node that is believed to be alive.
type Peer struct {
	ID        ID
	Address   string
	Directory string
	// Wake is called when Next may have something for this peer. It must not block.
	Wake func()
}

type peer struct {
	Peer
	offered crdt.Vector // records that it holds and this node lacked

	// What it is owed.
	pushed       crdt.Dot // the last of our own records that it was sent
	asks         []Span   // to ask it to confirm
	confirms     []Span   // to confirm, as they reach the disk
	pull         []Span   // to ask it for
	supply       []Span   // that it asked for
	probe, offer bool
	report       *Message // its probe, to answer

	pulling      []Span // what it was asked for and has not yet supplied
	pullDeadline int
	contact
}

// New returns a machine with no peers.
func New(config Config) *Machine {
	m := &Machine{Config: config}
	m.durable.Join(config.Held)
	m.accepted.Join(config.Held)
	return m
}

// Join adds a peer, and compares notes with it at once.
func (m *Machine) Join(joined Peer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.forget(joined.ID)
	p := &peer{Peer: joined, pushed: m.own}
	m.peers = append(m.peers, p)
	m.probe(p)
}

// Leave removes a peer that failed or left.
func (m *Machine) Leave(id ID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.forget(id)
	m.closeSurvey()
	m.pullMissing()
}

func (m *Machine) forget(id ID) {
	if p := m.peer(id); p != nil {
		m.peers = slices.DeleteFunc(m.peers, func(other *peer) bool { return other == p })
		m.discount(p)
	}
}

func (m *Machine) peer(id ID) *peer {
	for _, p := range m.peers {
		if p.ID == id {
			return p
		}
	}
	return nil
}

// Receive takes a message from another node.
func (m *Machine) Receive(message Message) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.accept(message.Records) // records are good even if news of their sender has yet to arrive
	p := m.peer(message.From)
	if p == nil {
		return
	}
	if message.Streams {
		p.answerByStream = m.now + streamSpell
	}
	switch message.Kind {
	case Push:
		m.onPush(p, message)
	case Confirm:
		m.onConfirm(p, message.Spans)
	case Probe:
		m.onProbe(p, message)
	case Report:
		m.onReport(p, message)
	case Offer:
		m.learn(p, message.Spans...)
	case Pull:
		p.supply = message.Spans
		p.Wake()
	case Supply:
		m.onSupply(p)
	}
	m.pullFrom(p)
}

func (m *Machine) onPush(p *peer, message Message) {
	if len(message.Records) == 0 {
		m.learn(p, message.Spans...) // a bare request to confirm: the push was lost, or there was none
	} else if first := message.Records[0].Dot; first.Number > message.Behind {
		// Records of the same burst may still be on their way; only those before it are surely missing.
		m.learn(p, Span{first.Origin, 1, first.Number - message.Behind - 1})
	}
	for _, span := range message.Spans {
		p.confirms = widen(p.confirms, span)
	}
	m.wakeToConfirm(p)
}

// Tick moves time on.
func (m *Machine) Tick() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.now++
	m.tickProbes()
	m.tickPulls()
	m.askAgain()
}

// Committed tells the machine that records are on disk: those from Take, and any that this process made, of which
// own is the last. It starts the waiters in the same step, so that a push carries its own request to confirm.
func (m *Machine) Committed(records []crdt.Record, own crdt.Dot, waiters []*Waiter) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, record := range records {
		m.durable.Raise(record.Dot)
	}
	m.accepted.Raise(own)
	m.digest, m.taken = nil, 0
	if own.Number > 0 {
		m.own = own
	}
	for _, w := range waiters {
		m.await(w)
	}
	for _, p := range m.peers {
		if own.Number > 0 {
			p.Wake()
		} else {
			m.wakeToConfirm(p)
		}
	}
	m.pullMissing()
}

// Held returns a copy of the vector of what is on disk.
func (m *Machine) Held() crdt.Vector {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.durable)
}

func (m *Machine) ownDigest() crdt.Digest {
	if m.digest == nil {
		m.digest = new(m.durable.Digest())
	}
	return *m.digest
}
