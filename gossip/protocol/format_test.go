package protocol

import (
	"bytes"
	"encoding/hex"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gdprank/crdt"
)

// frozen is what each line of testdata/format1.hex means. Those messages are the first release's, which end after
// their records. They still fix how every message begins, so never make them anew.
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

// frozenSections is the same for testdata/format1-sections.hex, whose lines every later release must read.
var frozenSections = []Message{
	{Kind: Probe, From: 2, Clock: 1729728000000000, Digest: crdt.Vector{7: 5}.Digest(), Budget: 16 << 10, Stage: Stranded},
	{Kind: Report, From: 2, Spans: []Span{{7, 1, 5}}, Budget: 4 << 20, Stage: CaughtUp, Sections: []Section{{0, 6, 1}, {7, 7, 0}, {8, 1<<64 - 1, 1 << 63}}},
	{Kind: Compare, From: 2, Budget: 16 << 10, Stage: CatchingUp, Serial: 300, Sections: []Section{{8, 1<<64 - 1, 1 << 63}}},
	{Kind: Detail, From: 2, Spans: []Span{{9, 1, 2}}, Budget: 16 << 10, Stage: CaughtUp, Serial: 300, Sections: []Section{{8, 1<<64 - 1, 0}}},
	{Kind: Pull, From: 2, Spans: []Span{{9, 1, 2}}, Budget: 16 << 10, Stage: CatchingUp, Serial: 301, Part: Part{Offset: 70_000}},
	{Kind: Supply, From: 2, Spans: []Span{{9, 1, 1}}, Budget: 16 << 10, Stage: CaughtUp, Serial: 301, Part: Part{70_000, 70_003, []byte{1, 2, 3}}},
}

func samples(t *testing.T, name string, count int) (samples [][]byte) {
	text, err := os.ReadFile("testdata/" + name)
	for line := range strings.FieldsSeq(string(text)) {
		sample, _ := hex.DecodeString(line)
		samples = append(samples, sample)
	}
	if err != nil || len(samples) != count {
		t.Fatalf("%s has %d samples: %v", name, len(samples), err)
	}
	return samples
}

func TestFormatOneIsStillRead(t *testing.T) {
	for i, encoded := range samples(t, "format1-sections.hex", len(frozenSections)) {
		withNewField := append(slices.Clone(encoded), 0xc0)
		withNewField[2]++ // the count of fields
		for _, sample := range [][]byte{encoded, withNewField} {
			if got, err := Decode(sample); err != nil || !reflect.DeepEqual(got, frozenSections[i]) {
				t.Errorf("line %d reads as %+v: %v", i+1, got, err)
			}
		}
	}
}

func TestAMessageOfTheFirstReleaseIsRefused(t *testing.T) {
	for i, sample := range samples(t, "format1.hex", len(frozen)) {
		if got, err := Decode(sample); err == nil {
			t.Errorf("line %d reads as %+v", i+1, got)
		}
	}
}

func TestAMessageStillBeginsAsTheFirstReleaseWroteIt(t *testing.T) {
	for i, sample := range samples(t, "format1.hex", len(frozen)) {
		if fields := frozen[i].Encode()[3:]; !bytes.HasPrefix(fields, sample[1:]) { // each without its count of fields
			t.Errorf("line %d is now written as %x", i+1, fields)
		}
	}
}

// Two nodes must come to the same sum for a section, whichever releases they run.
func TestTheSumOfASectionIsFrozen(t *testing.T) {
	held := newHoldings(crdt.Vector{3: 1, 7: 5, 9: 2})
	if sum := held.summed(4, 8).Sum; sum != 0xce4561620426d04c {
		t.Errorf("it is now %#x", sum)
	}
}
