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
	// Healing is set for a log that has lost records, to the number of peers that the node had. It then catches up
	// only from a peer that has caught up, or from as many others.
	Healing int
	Rand    *rand.Rand
	Clock   func() time.Time // to compare clocks and to time links, never for a deadline
	Arrived func()           // Take has records to commit
}

// A Machine is one node's side of the protocol.
type Machine struct {
	config Config

	mu     sync.Mutex
	now    int    // in ticks
	serial uint64 // of the last request that was made

	held holdings // what is on disk
	own  crdt.Dot // the last record that this process made

	peers []*peer // the quickest to confirm first; no map, so that a seed replays a run
	byID  map[ID]*peer

	inbox      inbox
	repair     repair
	readiness  readiness
	waiters    []*Waiter
	probeRound chan struct{} // nil unless ProbePeers waits for answers
	handOver   *handOver     // nil unless a hand-over waits for a peer
}

// New returns a machine with no peers.
func New(config Config) *Machine {
	m := &Machine{config: config, byID: map[ID]*peer{}, held: newHoldings(config.Held), inbox: newInbox(config.Held)}
	m.repair.claimed = crdt.Set[crdt.Origin]{}
	m.readiness.done = make(chan struct{})
	m.readiness.set(Stranded)
	return m
}

// Join adds a peer, and probes it at once.
func (m *Machine) Join(joined Peer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.forget(joined.ID)
	p := &peer{Peer: joined, pushed: m.own, link: newLink()}
	m.peers = append(m.peers, p)
	m.byID[p.ID] = p
	m.probe(p)
}

// Leave removes a peer that failed or left.
func (m *Machine) Leave(id ID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.forget(id)
	m.endProbeRound()
	m.repairAll()
}

func (m *Machine) forget(id ID) {
	p := m.byID[id]
	if p == nil {
		return
	}
	delete(m.byID, id)
	m.peers = slices.DeleteFunc(m.peers, func(other *peer) bool { return other == p })
	m.endPull(p)
	m.dropConfirmations(p)
}

// Receive takes a message from another node.
func (m *Machine) Receive(message Message) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.accept(message) // records are good even if news of their sender has yet to arrive
	m.noteArrival(message)
	p := m.byID[message.From]
	if p == nil {
		return
	}
	p.stage, p.link.theirBudget = message.Stage, message.Budget
	if message.Streams {
		p.contact.peerWantsTCPUntil = m.now + tcpFallback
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
	case Compare:
		p.owed.detailFor = new(message)
		p.Wake()
	case Detail:
		m.onDetail(p, message)
	case Offer:
		m.learn(p, message.Spans...)
	case Pull:
		p.owed.supplyFor = new(message)
		p.Wake()
	case Supply:
		m.onSupply(p, message)
	}
	m.repairFrom(p)
}

func (m *Machine) onPush(p *peer, push Message) {
	if len(push.Records) == 0 {
		m.learn(p, push.Spans...) // a bare request to confirm: the push was lost, or there was none
	} else if first := push.Records[0].Dot; first.Number > push.Behind {
		// Records of the same burst may still be on their way; only those before it are surely missing.
		m.learn(p, Span{first.Origin, 1, first.Number - push.Behind - 1})
	}
	for _, span := range push.Spans {
		p.toConfirm.add(span)
	}
	m.wakeToConfirm(p)
}

// Tick moves time on.
func (m *Machine) Tick() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.now++
	if !m.linkBusy() {
		m.expireProbes()
		m.expireCompares()
		m.expirePulls()
		m.inbox.expire(m.now)
	}
	if m.now%second == 0 || m.handOver != nil {
		m.probeAny()
	}
	m.repairAll()
	m.askAgain()
	m.judgeReadiness()
}

// Committed tells the machine that records are on disk: those from Take, and any that this process made, of which
// own is the last. It starts the waiters in the same step, so that a push carries its own request to confirm.
func (m *Machine) Committed(records []crdt.Record, own crdt.Dot, waiters []*Waiter) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.held.add(records)
	m.inbox.accepted.Raise(own)
	m.inbox.takenBytes = 0
	made := own.Number > 0
	if made {
		m.own = own
	}
	for _, w := range waiters {
		m.waiters = append(m.waiters, w)
		m.ask(w)
	}
	for _, p := range m.peers {
		if made {
			p.WakeSoon()
		}
		m.wakeToConfirm(p)
	}
	m.repairAll()
	m.judgeReadiness()
}

// Held returns a copy of the vector of what is on disk.
func (m *Machine) Held() crdt.Vector {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.held.vector)
}

func (m *Machine) nextSerial() uint64 {
	m.serial++
	return m.serial
}
