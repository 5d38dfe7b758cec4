package protocol

import (
	"encoding/hex"
	"os"
	"reflect"
	"strings"
	"testing"

	"gdprank/crdt"
)

// frozen is what each line of testdata/format1.hex means. Every later release must read those lines,
// so never make them anew.
var frozen = []Message{
	{Kind: Push, From: 1 << 63, Behind: 3, Spans: []Span{{7, 4, 5}}, Records: []crdt.Record{record(7, 4), record(7, 5)}},
	{Kind: Confirm, From: 2, Spans: []Span{{7, 1, 5}}},
	{Kind: Probe, From: 2, Streams: true, Clock: 1729728000000000, Digest: crdt.Vector{7: 5}.Digest()},
	{Kind: Report, From: 2, Clock: -1, Echo: 1729728000000000, Digest: crdt.Vector{7: 5, 1 << 63: 70_000}.Digest(), Spans: []Span{{7, 1, 5}, {1 << 63, 1, 70_000}}},
	{Kind: Offer, From: 2, Spans: []Span{{7, 1, 5}}},
	{Kind: Pull, From: 2, Spans: []Span{{1 << 63, 300, 70_000}}},
	{Kind: Supply, From: 2, Records: []crdt.Record{record(1<<63, 300)}},
	{Kind: Goodbye, From: 2},
}

func TestFormatOneIsStillRead(t *testing.T) {
	text, err := os.ReadFile("testdata/format1.hex")
	lines := strings.Fields(string(text))
	if err != nil || len(lines) != len(frozen) {
		t.Fatalf("%d samples: %v", len(lines), err)
	}
	for i, line := range lines {
		encoded, _ := hex.DecodeString(line)
		withNewField := append(append([]byte{encoded[0] + 1}, encoded[1:]...), 0xc0)
		for _, sample := range [][]byte{encoded, withNewField} {
			if got, err := Decode(sample); err != nil || !reflect.DeepEqual(got, frozen[i]) {
				t.Errorf("line %d reads as %+v: %v", i+1, got, err)
			}
		}
	}
}
