package protocol

import (
	"maps"

	"gdprank/crdt"
)

const (
	// maxBacklog bounds the bytes of records that wait for the disk. Past it they are dropped, and pulled later.
	maxBacklog = 32 << 20
	// maxEarly bounds the bytes of records that wait for an earlier one.
	maxEarly = 16 << 20
)

// The inbox puts arriving records in order, once each, for the node to commit.
type inbox struct {
	accepted crdt.Vector // on disk, or on the way there
	waiting  []crdt.Record
	bytes    int // in waiting
	taken    int // bytes that are being committed

	// Datagrams overtake each other as a rule: memberlist hands over its backlog newest first.
	early      map[crdt.Dot]crdt.Record
	earlyBytes int
	earlySince int
}

func (in *inbox) full() bool { return in.bytes+in.taken >= maxBacklog }

func (m *Machine) accept(records []crdt.Record) {
	if m.full() {
		return
	}
	before := len(m.waiting)
	for _, record := range records {
		if next := m.accepted[record.Origin] + 1; record.Number > next {
			m.keepEarly(record)
		} else if record.Number == next {
			for found := true; found; {
				m.accepted.Raise(record.Dot)
				m.waiting, m.bytes = append(m.waiting, record), m.bytes+len(record.Encoded)
				record, found = m.takeEarly(crdt.Dot{Origin: record.Origin, Number: record.Number + 1})
			}
		}
	}
	if len(m.waiting) > before {
		m.Arrived()
	}
}

func (m *Machine) keepEarly(record crdt.Record) {
	if _, kept := m.early[record.Dot]; kept || m.earlyBytes >= maxEarly {
		return
	}
	if len(m.early) == 0 {
		m.early, m.earlySince = map[crdt.Dot]crdt.Record{}, m.now
	}
	m.early[record.Dot] = record
	m.earlyBytes += len(record.Encoded)
}

func (in *inbox) takeEarly(dot crdt.Dot) (crdt.Record, bool) {
	record, found := in.early[dot]
	delete(in.early, dot)
	in.earlyBytes -= len(record.Encoded)
	return record, found
}

// Take returns the records that have arrived, each right after the last of its origin.
// The caller commits them, and then calls Committed or Failed before it takes more.
func (m *Machine) Take() []crdt.Record {
	m.mu.Lock()
	defer m.mu.Unlock()
	records := m.waiting
	m.waiting, m.taken, m.bytes = nil, m.bytes, 0
	return records
}

// Failed tells the machine that a commit stored nothing. It forgets all that has arrived, and after a pause pulls
// it again.
func (m *Machine) Failed() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inbox = inbox{accepted: maps.Clone(m.durable)}
	m.pullAfter = m.now + second
}
