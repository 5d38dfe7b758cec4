package store

import (
	bolt "go.etcd.io/bbolt"

	"gdprank/crdt"
)

const (
	smallCommit = 32 << 10 // bytes of records
	spareBytes  = 1 << 20
	sampleEvery = 3 << 10 // less than a leaf holds
	leafEntry   = 32      // what a record takes in a leaf beside its own bytes: a key and an element
)

// sparePages keeps free pages in the file for small commits. A commit that must go past the last page has a slower
// fsync, since that also writes what the file system knows of the file: its new blocks and, because bbolt has asked for
// its size, its time of change.
//
// bbolt cannot reserve pages, but it frees those that it rewrites. So once small commits have added a mebibyte, one of
// them puts a record of each of those leaves again, unchanged. The leaves move to the end of the file in one piece, and
// the next hundred commits use the pages that they leave.
type sparePages struct {
	used    int        // bytes that small commits have added since the last move
	samples []crdt.Dot // of their records, up to one for each sampleEvery
}

// renew takes note of the records of a small commit, and adds a move to that commit if one is due.
func (s *sparePages) renew(b *bolt.Bucket, records []crdt.Record) error {
	for _, record := range records {
		if s.used/sampleEvery >= len(s.samples) {
			s.samples = append(s.samples, record.Dot)
		}
		s.used += len(record.Encoded) + leafEntry
	}
	if s.used < spareBytes {
		return nil
	}
	samples := s.samples
	*s = sparePages{}
	for _, dot := range samples {
		key := dot.Append(nil)
		if held := b.Get(key); held != nil { // or its commit failed
			if err := b.Put(key, held); err != nil {
				return err
			}
		}
	}
	return nil
}
