package naive

import (
	"fmt"

	"gdprank/crdt"
)

// A Log is a [ledger.Log] for one goroutine. Its zero value is empty.
type Log struct {
	Held    crdt.Vector
	records map[crdt.Dot]crdt.Record
}

// Append adds records, in any order.
func (l *Log) Append(records ...crdt.Record) {
	if l.records == nil {
		l.records = map[crdt.Dot]crdt.Record{}
	}
	for _, record := range records {
		l.records[record.Dot] = record
		l.Held.Raise(record.Dot)
	}
}

// Read returns one record at a time.
func (l *Log) Read(first crdt.Dot, _ uint64, _ int) ([]crdt.Record, error) {
	record, held := l.records[first]
	if !held {
		return nil, fmt.Errorf("the log lacks %v", first)
	}
	return []crdt.Record{record}, nil
}
