package gdp_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"gdprank/crdt"
	"gdprank/crdt/pack/packtest"
	. "gdprank/node/gdp"
	"gdprank/node/gdp/naive"
)

var usa, now = Code("USA"), naive.Day(2025, 6, 1)

// Each story is a list of writes to one country, and the GDP that the default ranking shows after each.
func TestTheRulesByExample(t *testing.T) {
	old, recent := naive.Day(2016, 5, 2), naive.Day(2024, 10, 24)
	type step struct {
		Observation
		shown      float64
		superseded int
	}
	for name, story := range map[string][]step{
		"a revision may go down": {{Observation{GDP: 10}, 10, 0}, {Observation{GDP: 4.23}, 4.23, 0}},
		"an older release never replaces a newer, but an undated figure does": {
			{Observation{Year: 2012, GDP: 1, AsOf: recent}, 1, 0}, {Observation{Year: 2012, GDP: 2, AsOf: old}, 1, 1},
			{Observation{Year: 2012, GDP: 3}, 3, 0}, {Observation{Year: 2012, GDP: 4, AsOf: old}, 3, 1},
			{Observation{Year: 2012, GDP: 5, AsOf: recent}, 5, 0}},
		"the latest actual year shows, or else the earliest projection": {
			{Observation{Year: 2030, GDP: 1}, 1, 0}, {Observation{Year: 2024, GDP: 2, AsOf: recent}, 2, 0},
			{Observation{Year: 2020, GDP: 3}, 3, 0}, {Observation{Year: 2019, GDP: 4}, 3, 0},
			{Observation{Year: 2020, GDP: 5, Claim: Projection}, 3, 1}, {Observation{Year: 2025, GDP: 6}, 6, 0}},
		"a yearless figure shows until a later import": {
			{Observation{Year: 2023, GDP: 1, AsOf: recent}, 1, 0}, {Observation{GDP: 2, AsOf: old}, 1, 1}, {Observation{GDP: 3}, 3, 0},
			{Observation{Year: 2030, GDP: 4}, 3, 0}, {Observation{Year: 1999, GDP: 5}, 1, 0}},
	} {
		state := new(State)
		for i, step := range story {
			step.Country = usa
			in := state.Stamper().Stamp(fmt.Sprint(i), pack(t, step.Observation), Acceptance{Stamp: now})
			effect := state.Weigh(in)
			state.Apply(in)
			if got := state.Ranking(NoYear, Forever)[0].GDP; got != step.shown || effect.Superseded != step.superseded {
				t.Errorf("%s, step %d: shows %v with %d superseded, want %v and %d", name, i, got, effect.Superseded, step.shown, step.superseded)
			}
		}
	}
}

func TestAClockYearsAheadTouchesOnlyItsCountriesAndCanBeReplaced(t *testing.T) {
	state, future := new(State), naive.Day(2099, 1, 1)
	state.Apply(state.Stamper().Stamp("future", pack(t, Observation{Country: usa, GDP: 1}), Acceptance{Stamp: future}))
	in := state.Stamper().Stamp("now", pack(t, Observation{Country: usa, GDP: 3}, Observation{Country: Code("CHN"), GDP: 2}), Acceptance{Stamp: now})
	if state.Apply(in); in.TimeOf(usa) != future+1 || in.TimeOf(Code("CHN")) != now || state.Ranking(NoYear, Forever)[0].GDP != 3 {
		t.Errorf("times %v and %v, ranking %v", in.TimeOf(usa).Time(), in.TimeOf(Code("CHN")).Time(), state.Ranking(NoYear, Forever))
	}
}

func TestPackRefusesWhatNoRecordHolds(t *testing.T) {
	many, wordy := make([]Observation, MaxFigures+1), make([]Observation, 20_000)
	for i := range wordy {
		wordy[i].Source = strings.Repeat("x", 490) + fmt.Sprint(i)
	}
	for _, observations := range [][]Observation{many, wordy} {
		if _, err := Pack(observations); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%d observations gave %v", len(observations), err)
		}
	}
}

func TestParsePeriod(t *testing.T) {
	for text, want := range map[string][2]Date{
		"2024-02":                   {naive.Day(2024, 2, 1), naive.Day(2024, 3, 1) - 1},
		"1970-01-01":                {naive.Day(1970, 1, 1), naive.Day(1970, 1, 2) - 1},
		"2024-02-29T02:00:00+02:00": {naive.Day(2024, 2, 29), naive.Day(2024, 2, 29)},
		"2023-02-29":                {},
		"01/02/2024":                {},
		"0001-01-01":                {},
	} {
		if first, last, err := ParsePeriod(text); [2]Date{first, last} != want || (err != nil) != (want[0] == Undated) {
			t.Errorf("%s is %v to %v (%v)", text, first.Time(), last.Time(), err)
		}
	}
}

// FuzzDecode shows that no payload can harm a node: each is applied whole, or counted as unapplied.
func FuzzDecode(f *testing.F) {
	state, accepted := new(State), Acceptance{Dot: crdt.Dot{Origin: 1, Number: 1}, Stamp: now}
	content := pack(f, Observation{Country: usa, Year: 2023, GDP: 1, Source: "a", AsOf: now}, Observation{Country: usa, GDP: 2})
	stamper := state.Stamper()
	f.Add(uint8(1), stamper.Stamp("first", content, accepted).Record().Payload)
	f.Add(uint8(1), stamper.Stamp("raised", content, accepted).Record().Payload)
	f.Add(uint8(2), Retraction{ID: "first", Acceptance: accepted}.Record().Payload)
	f.Add(uint8(1), []byte("\x96\xc4\x01a\x01\xc4\x00\xdd\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, kind uint8, payload []byte) {
		record := crdt.Seal(accepted.Dot, crdt.Kind(kind), payload)
		var event Event
		packtest.Frugal(t, payload, func() { event = Decode(record) })
		state := new(State)
		state.Apply(event)
		if in, ok := event.(*Ingestion); ok {
			if again := Decode(in.Record()); !reflect.DeepEqual(again, event) {
				t.Errorf("%+v came back as %+v", event, again)
			}
			state.Ranking(NoYear, now)
			if state.Apply(Retraction{ID: in.ID, Acceptance: accepted}); len(state.Export()) > 0 {
				t.Errorf("a retraction left %v", state.Export())
			}
		}
	})
}
