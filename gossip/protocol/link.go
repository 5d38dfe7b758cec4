package protocol

import "time"

const (
	// A budget is from minBudget, which takes half a second at 256 kbit/s, to maxBudget.
	minBudget = 16 << 10
	maxBudget = 4 << 20
	// fastBudget is the budget from which a peer is pushed records that need a stream. Below it, it is offered them.
	fastBudget = 1 << 20
	// growth is the most that one quick supply multiplies a budget by.
	growth = 8
	// minSample is the smallest supply whose speed says anything: a few packets cross any link at once.
	minSample = 4 << 10

	// busyTimeout is how long after its last bytes a slow stream is still taken to be arriving.
	busyTimeout = 2 * second
	// longestBusy is twice what the largest record takes at 256 kbit/s. Slow streams hold up repair for no longer.
	longestBusy = 600 * second
)

// A link is how fast the way between this node and one peer has proved to be. Each side sizes what it pulls so that
// a supply takes about half a second. Then little is lost with one, and failure detection, whose packets wait in the
// same queue, still gets its answers.
type link struct {
	// budget is the most bytes that this node asks of the peer at once. It is from minBudget to maxBudget.
	budget int
	// theirBudget is the Budget of the peer's last message, and minBudget before its first.
	theirBudget int
	// trip is the shortest time from a probe to its report, or 0 before the first.
	trip time.Duration
}

func newLink() link {
	return link{budget: minBudget, theirBudget: minBudget}
}

func (l *link) noteTrip(trip time.Duration) {
	if l.trip == 0 || trip < l.trip {
		l.trip = trip
	}
}

// noteSupply moves the budget towards what the link carries in the time that a supply should take.
func (l *link) noteSupply(supply Message, took time.Duration) {
	size := supply.size()
	// Each stream is a new connection, which needs some ten round trips to reach its speed.
	target := min(time.Second/2+10*l.trip, 3*time.Second)
	carries := float64(size) * target.Seconds() / max(took, time.Microsecond).Seconds()
	fitting := int(min(max(carries, minBudget), maxBudget))
	if took > target {
		l.budget = min(l.budget, fitting)
	} else if size >= minSample {
		l.budget = max(l.budget, min(fitting, growth*l.budget))
	}
}

func (l *link) noteLoss() {
	l.budget = max(l.budget/2, minBudget)
}

// pushLimit is the most bytes of records that the peer is sent unasked. A push does not wait for an answer, so on
// a slow link pushes would pile up, and the peer would pull the same records meanwhile.
func (l *link) pushLimit() int {
	if l.theirBudget >= fastBudget {
		return maxBudget
	}
	return maxBurst * datagramSize
}

// spansFor returns how many spans a pull or an offer may name, so that they take a small share of a budget.
func spansFor(budget int) int {
	const most = 1000
	return min(budget/256, most)
}

// Arriving tells the machine that a stream from some peer is taking long, and has just brought more bytes.
// It may be the answer that is awaited, or ahead of that on the link. So while such calls keep coming, no request
// times out and no pull starts: deadlines are on a lack of progress.
func (m *Machine) Arriving() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.now >= m.repair.busyUntil {
		m.repair.busySince = m.now
	}
	m.repair.busyUntil = m.now + busyTimeout
}

// noteArrival ends the wait that Arriving began, since this message may be the slow stream.
func (m *Machine) noteArrival(message Message) {
	switch {
	case message.Kind == Supply:
		m.repair.busyUntil = 0
	case message.size() > datagramSize: // more pushes may be behind it, and need a moment to show
		m.repair.busyUntil = min(m.repair.busyUntil, m.now+2)
	}
}

func (m *Machine) linkBusy() bool {
	return m.now < m.repair.busyUntil && m.now < m.repair.busySince+longestBusy
}
