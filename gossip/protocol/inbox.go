package protocol

import (
	"maps"
	"slices"

	"gdprank/crdt"
)

const (
	// maxBacklog bounds the bytes of records that wait for the disk. Past it they are dropped, and pulled later.
	maxBacklog = 32 << 20
	// recordOverhead is about what a waiting record costs beside its bytes, in lists that grow. For a small one that is
	// most of the cost.
	recordOverhead = 320
	// maxEarly bounds the bytes of records that wait for an earlier one, and earlyTimeout how long they wait.
	maxEarly     = 16 << 20
	earlyTimeout = 10 * second
	// partialTimeout is how long the first parts of a record are kept while no more come.
	partialTimeout = 600 * second
)

// The inbox puts arriving records together and in order, once each, for the node to commit.
type inbox struct {
	accepted     crdt.Vector // on disk, or on the way there
	waiting      []crdt.Record
	waitingBytes int
	takenBytes   int // of the records that are being committed

	// Datagrams overtake each other as a rule: memberlist hands over its backlog newest first.
	early      map[crdt.Dot]crdt.Record
	earlyBytes int
	earlySince int

	// partials are records that are coming in parts. Every peer has the same bytes, so any can supply the rest.
	partials map[crdt.Dot]partial
}

type partial struct {
	bytes []byte // from the start of the encoded record
	grew  int    // the tick of its last part
}

func newInbox(held crdt.Vector) inbox {
	return inbox{accepted: maps.Clone(held), partials: map[crdt.Dot]partial{}}
}

func (in *inbox) full() bool { return in.waitingBytes+in.takenBytes >= maxBacklog }

// accept takes whatever a message has of records.
func (m *Machine) accept(message Message) {
	in := &m.inbox
	if in.full() {
		return
	}
	before := len(in.waiting)
	in.waiting = slices.Grow(in.waiting, len(message.Records))
	for _, record := range message.Records {
		in.add(record, m.now)
	}
	if len(message.Part.Bytes) > 0 && len(message.Spans) == 1 {
		in.addPart(message.Spans[0].first(), message.Part, m.now)
	}
	if len(in.waiting) > before {
		m.config.Arrived()
	}
}

func (in *inbox) add(record crdt.Record, now int) {
	next := in.accepted[record.Origin] + 1
	if record.Number > next {
		in.keepEarly(record, now)
	}
	for found := record.Number == next; found; {
		in.accepted.Raise(record.Dot)
		in.waiting = append(in.waiting, record)
		in.waitingBytes += len(record.Encoded) + recordOverhead
		record, found = in.takeEarly(crdt.Dot{Origin: record.Origin, Number: record.Number + 1})
	}
}

func (in *inbox) keepEarly(record crdt.Record, now int) {
	if _, kept := in.early[record.Dot]; kept || in.earlyBytes >= maxEarly {
		return
	}
	if len(in.early) == 0 {
		in.early, in.earlySince = map[crdt.Dot]crdt.Record{}, now
	}
	in.early[record.Dot] = record
	in.earlyBytes += len(record.Encoded)
}

func (in *inbox) takeEarly(dot crdt.Dot) (crdt.Record, bool) {
	record, found := in.early[dot]
	delete(in.early, dot)
	in.earlyBytes -= len(record.Encoded)
	return record, found
}

// receivedBytes returns how many bytes of a record have come in parts.
func (in *inbox) receivedBytes(dot crdt.Dot) int { return len(in.partials[dot].bytes) }

// addPart takes a part that starts just where the last one ended. A record whose checksum then fails is pulled anew.
func (in *inbox) addPart(dot crdt.Dot, part Part, now int) {
	if in.accepted.Covers(dot) || part.Offset != in.receivedBytes(dot) {
		return
	}
	bytes := append(in.partials[dot].bytes, part.Bytes...)
	if len(bytes) < part.Size {
		in.partials[dot] = partial{bytes: bytes, grew: now}
		return
	}
	delete(in.partials, dot)
	if record, err := crdt.Unseal(bytes); err == nil {
		in.add(record, now)
	}
}

// expire drops what has waited in vain.
func (in *inbox) expire(now int) {
	if now >= in.earlySince+earlyTimeout {
		in.early, in.earlyBytes = nil, 0
	}
	maps.DeleteFunc(in.partials, func(dot crdt.Dot, p partial) bool {
		return in.accepted.Covers(dot) || now >= p.grew+partialTimeout
	})
}

// Take returns the records that have arrived, each right after the last of its origin.
// The caller commits them, and then calls Committed or Failed before it takes more.
func (m *Machine) Take() []crdt.Record {
	m.mu.Lock()
	defer m.mu.Unlock()
	in := &m.inbox
	records := in.waiting
	in.takenBytes = in.waitingBytes
	in.waiting, in.waitingBytes = nil, 0
	return records
}

// Failed tells the machine that a commit stored nothing. It forgets all that has arrived, and after a pause pulls
// it again.
func (m *Machine) Failed() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inbox = newInbox(m.held.vector)
	m.repair.pausedUntil = m.now + second
}

// Accepted returns the vector of what is on disk or on the way there, and whether much more would be taken now.
func (m *Machine) Accepted() (accepted crdt.Vector, room bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.inbox.accepted), m.inbox.waitingBytes+m.inbox.takenBytes < maxBacklog/2
}
