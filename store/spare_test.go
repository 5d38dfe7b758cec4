package store

import (
	"bytes"
	"reflect"
	"testing"

	"gdprank/crdt"
)

func TestSmallCommitsSeldomMakeTheFileGrowAndMovedRecordsStayAsTheyWere(t *testing.T) {
	const commits, each, payload = 200, 100, 200 // some five moves
	dir := t.TempDir()
	must(0, Create(dir))
	s, _, _, _ := load(dir)
	s.spare.samples = []crdt.Dot{{Origin: 7, Number: 1}} // as after a commit that failed
	var want [2][][]byte
	grew, size := 0, 0
	for commit := range commits {
		var records []crdt.Record
		for i := range each {
			dot := crdt.Dot{Origin: crdt.Origin(1 + commit%2), Number: uint64(commit/2*each + i + 1)}
			record := crdt.Seal(dot, 1, bytes.Repeat([]byte{byte(commit), byte(i)}, payload/2))
			records, want[commit%2] = append(records, record), append(want[commit%2], record.Encoded)
			size += len(record.Encoded) + leafEntry
		}
		before := s.Size()
		must(0, s.Append(records))
		if commit >= commits/2 && s.Size() > before {
			grew++
		}
	}
	if used := int(s.Size()); grew > commits/10 || used > size*11/10+spareBytes {
		t.Errorf("%d of the last %d commits made the file grow, to %d bytes for %d", grew, commits/2, used, size)
	}
	must(0, s.Close())
	s, _, got, err := load(dir)
	if err != nil || !reflect.DeepEqual(got, append(want[0], want[1]...)) {
		t.Fatalf("%d records came back: %v", len(got), err)
	}
	must(0, s.Close())
}
