package feed

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"testing"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger/naive"
)

func TestACursorReadsBackAndAnyChangeToItIsRefused(t *testing.T) {
	for _, passed := range []crdt.Vector{{}, {0: 1}, {math.MaxUint64: math.MaxInt64, 7: 128}} {
		text := FormatCursor(passed)
		if got, err := ParseCursor(text); err != nil || !maps.Equal(got, passed) {
			t.Errorf("%v came back as %v, %v", passed, got, err)
		}
		for _, bad := range []string{"", text[:len(text)-2], text[1:], text + "AAAA", "B" + text[1:], text + "="} {
			if got, err := ParseCursor(bad); err == nil {
				t.Errorf("%q, made of %q, was read as %v", bad, text, got)
			}
		}
	}
}

func TestThePartitionsAreFromZeroAndShareOutEachCountryOnce(t *testing.T) {
	for text, valid := range map[string]bool{
		"0/1": true, "2/3": true, "1023/1024": true, "3/3": false, "0/0": false, "0/1025": false, "-1/3": false, "1": false, "": false,
	} {
		if _, err := ParsePartition(text); (err == nil) != valid {
			t.Errorf("%q gave the error %v", text, err)
		}
	}
	for code, want := range map[string]uint32{"USA": 1, "CHN": 2, "DEU": 2, "JPN": 1} { // consumers count on these for ever
		for number := range uint32(3) {
			if has := (Partition{number, 3}).Has(gdp.Code(code)); has != (number == want) {
				t.Errorf("%s in %d/3: %v", code, number, has)
			}
		}
	}
}

func TestAnUndoGoesToEveryBoard(t *testing.T) {
	usa := gdp.Code("USA")
	content, _ := event.Pack(event.Board{ID: "population"}, []gdp.Observation{{Country: usa, Value: 1}})
	events := []event.Event{&event.Ingestion{Content: content}, event.Withdrawal{Register: event.Register{Country: usa}}, event.Retraction{}}
	mine, others := Partition{0, 2}, Partition{1, 2}
	if !mine.Has(usa) {
		mine, others = others, mine
	}
	for selection, want := range map[Selection]string{
		{}: "[true true true]", {"population", mine}: "[true true true]", {Board: "gdp"}: "[false true true]", {Partition: others}: "[false false true]",
	} {
		if got := fmt.Sprint([]bool{selection.Wants(events[0]), selection.Wants(events[1]), selection.Wants(events[2])}); got != want {
			t.Errorf("%+v wants %s of an ingestion, a withdrawal and a retraction", selection, got)
		}
	}
}

func TestOriginsAreMergedByStampAndEachKeepsItsOrder(t *testing.T) {
	var log naive.Log
	for origin, stamps := range map[crdt.Origin][]gdp.Date{1: {10, 40, 20}, 2: {10, 30}, 3: {50}} { // the first one's clock goes back
		for i, stamp := range stamps {
			log.Append(event.Retraction{Acceptance: event.Acceptance{Dot: crdt.Dot{Origin: origin, Number: uint64(i + 1)}, Stamp: stamp}}.Record())
		}
	}
	for want, between := range map[string][2]crdt.Vector{
		"1.1 2.1 2.2 1.2 1.3 3.1 ": {nil, log.Held},
		"1.3 2.2 ":                 {{1: 2, 2: 1, 3: 1}, log.Held},
		"":                         {{1: 9, 2: 2, 3: 1, 4: 1}, log.Held}, // the consumer has been to a node that is ahead
		"1.1 ":                     {nil, {1: 1}},
		"3.1 fault ":               {nil, {3: 2}},
	} {
		got := ""
		for change, err := range New(&log).Between(between[0], between[1]) {
			if err != nil {
				got += "fault "
			} else {
				got += fmt.Sprintf("%d.%d ", change.Accepted().Dot.Origin, change.Accepted().Dot.Number)
			}
		}
		if got != want {
			t.Errorf("from %v to %v it gave %q, want %q", between[0], between[1], got, want)
		}
	}
}

func TestAKindThatIsUnknownReachesOnlyAMirrorOfEveryBoard(t *testing.T) {
	newer := crdt.Seal(crdt.Dot{Origin: 1, Number: 1}, 99, []byte("figures of some board"))
	if whole := limitTo(nil, newer); !bytes.Equal(whole.Encoded, newer.Encoded) {
		t.Errorf("it is relayed as %q", whole.Encoded)
	}
	standIn := limitTo([]string{"gdp"}, newer)
	if _, unapplied := event.Decode(standIn).(event.Unapplied); !unapplied || standIn.Dot != newer.Dot || len(standIn.Payload) > 0 {
		t.Errorf("its stand-in is %+v", standIn)
	}
}
