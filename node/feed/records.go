package feed

import (
	"slices"

	"gdprank/crdt"
	"gdprank/node/event"
)

// Records returns records that held covers and passed does not, as they are stored, until they pass a budget of bytes.
// If boards are named, a stand-in takes the place of each record that may tell of another's figures.
func (f *Feed) Records(passed, held crdt.Vector, boards []string, budget int) (records []crdt.Record, _ error) {
	origins, err := f.behind(passed, held)
	if err != nil {
		return nil, err
	}
	for _, o := range origins {
		for o.next.Number <= o.last && budget > 0 {
			read, err := f.log.Read(o.next, o.last, budget)
			if err != nil {
				return nil, err
			}
			o.next.Number += uint64(len(read))
			for _, record := range read {
				budget -= len(record.Encoded)
				records = append(records, limitTo(boards, record))
			}
		}
	}
	return records, nil
}

// limitTo lets every undo through, since it may come before its ingestion, when its board is not known.
func limitTo(boards []string, record crdt.Record) crdt.Record {
	if len(boards) == 0 {
		return record
	}
	e := event.Decode(record)
	switch e := e.(type) {
	case event.Retraction, event.Withdrawal:
		return record
	case *event.Ingestion:
		if slices.Contains(boards, e.Board.ID) {
			return record
		}
	}
	return event.StandIn(e)
}
