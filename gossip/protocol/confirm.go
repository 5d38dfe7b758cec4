package protocol

import (
	"slices"

	"gdprank/crdt"
)

// askEvery is how long a request to confirm may go unanswered before it is sent again.
const askEvery = 3

// A Waiter waits until a record is in a number of distinct data directories, this node's included.
// It counts only confirmations that come after it starts, since an older one may be from a disk that is gone.
type Waiter struct {
	dot       crdt.Dot
	need      int
	done      chan struct{}
	asked     int     // the tick of the last request
	confirmed []*peer // each of another directory
}

// NewWaiter returns a waiter to pass to [Machine.Committed]. The need must be 2 or more.
func NewWaiter(dot crdt.Dot, need int) *Waiter {
	return &Waiter{dot: dot, need: need, done: make(chan struct{})}
}

// Done is closed when enough peers have confirmed.
func (w *Waiter) Done() <-chan struct{} { return w.done }

// End stops a waiter if it is not done, and returns the number of directories that hold its record.
func (m *Machine) End(w *Waiter) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	if w.lacks() > 0 {
		m.waiters = slices.DeleteFunc(m.waiters, func(other *Waiter) bool { return other == w })
	}
	return 1 + len(w.confirmed)
}

// lacks returns how many more peers must confirm.
func (w *Waiter) lacks() int { return w.need - 1 - len(w.confirmed) }

// isNewReplica reports whether a confirmation from the peer would be from one more directory.
func (m *Machine) isNewReplica(w *Waiter, p *peer) bool {
	counted := slices.ContainsFunc(w.confirmed, func(c *peer) bool { return c.Directory == p.Directory })
	return !counted && p.Directory != m.config.Directory
}

// ask asks every peer to confirm, but wakes at once only as many as are needed, the quickest first.
// If one of those is slow, another answers once its next push is due, and takes its place.
func (m *Machine) ask(w *Waiter) {
	w.asked = m.now
	needed := w.lacks()
	for _, p := range m.peers {
		if !m.isNewReplica(w, p) {
			continue
		}
		p.owed.asks.add(Span{w.dot.Origin, w.dot.Number, w.dot.Number})
		if needed > 0 {
			p.Wake()
		} else {
			p.WakeSoon()
		}
		needed--
	}
}

// prefer moves a peer forward to a place, unless it is that far already.
func (m *Machine) prefer(p *peer, place int) {
	if from := slices.Index(m.peers, p); from > place {
		copy(m.peers[place+1:], m.peers[place:from])
		m.peers[place] = p
	}
}

func (m *Machine) askAgain() {
	for _, w := range m.waiters {
		if m.now-w.asked >= askEvery {
			m.ask(w)
		}
	}
}

func (m *Machine) onConfirm(p *peer, held []Span) {
	m.waiters = slices.DeleteFunc(m.waiters, func(w *Waiter) bool {
		covers := func(s Span) bool { return s.Origin == w.dot.Origin && s.Last >= w.dot.Number }
		if !slices.ContainsFunc(held, covers) || !m.isNewReplica(w, p) {
			return false
		}
		// Another process at the same address has ended, perhaps to have its disk wiped.
		w.confirmed = slices.DeleteFunc(w.confirmed, func(c *peer) bool { return c.Address == p.Address })
		w.confirmed = append(w.confirmed, p)
		m.prefer(p, len(w.confirmed)-1)
		if w.lacks() > 0 {
			return false
		}
		close(w.done)
		return true
	})
}

// dropConfirmations forgets the confirmations of a peer that is gone.
func (m *Machine) dropConfirmations(p *peer) {
	for _, w := range m.waiters {
		w.confirmed = slices.DeleteFunc(w.confirmed, func(c *peer) bool { return c == p })
	}
}

func (m *Machine) wakeToConfirm(p *peer) {
	if slices.ContainsFunc(p.toConfirm, func(s Span) bool { return m.held.vector[s.Origin] >= s.First }) {
		p.Wake()
	}
}

// confirmable returns what can be confirmed to a peer now, and keeps the rest of what it asked about.
func (m *Machine) confirmable(p *peer) (held []Span) {
	rest := p.toConfirm[:0]
	for _, span := range p.toConfirm {
		if number := m.held.vector[span.Origin]; number >= span.First {
			held = append(held, Span{span.Origin, 1, number})
			span.First = number + 1
		}
		if span.First <= span.Last {
			rest = append(rest, span)
		}
	}
	p.toConfirm = rest
	return held
}
