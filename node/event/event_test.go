package event_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"gdprank/crdt"
	"gdprank/crdt/pack/packtest"
	. "gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ledger/naive"
	"gdprank/store/index"
)

var (
	usa      = gdp.Code("USA")
	accepted = Acceptance{Dot: crdt.Dot{Origin: 1, Number: 1}, Stamp: naive.Day(2025, 6, 1)}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ingestion(board Board, note string) *Ingestion {
	body := []gdp.Observation{{Country: usa, Year: 2023, Value: -1.5, Source: "a", AsOf: accepted.Stamp}, {Country: usa, Value: 2}}
	return &Ingestion{ID: "first", Acceptance: accepted, Content: must(Pack(board, body)), Raised: []Raise{{usa, accepted.Stamp + 1}}, Note: note}
}

// The bytes are frozen: every later release must read them, so never make them anew.
var samples = []struct {
	event interface {
		Event
		Record() crdt.Record
	}
	frozen string
}{
	{ingestion(Board{ID: gdp.DefaultBoard}, "gdp.csv"), "9601010101c46d97c4056669727374cf00e2f6765341c000c410ff22a0480e2e14b0b68922b117e194a89292c40161cf00e2f6765341c00092c40000c420000000000000f8bfa4367000000000000000000000000040a43600000100000092cd36a4cf00e2f6765341c001c4076764702e637376c4048727ea6c"},
	{ingestion(Board{"EN.ATM.CO2E.KT", "CO2 emissions", "kt"}, ""), "9601010103c48894c40e454e2e41544d2e434f32452e4b54c40d434f3220656d697373696f6e73c4026b7496c4056669727374cf00e2f6765341c000c4105a9d3d1cf6d640ee9541ca909bf32bb99292c40161cf00e2f6765341c00092c40000c420000000000000f8bfa4367000000000000000000000000040a43600000100000092cd36a4cf00e2f6765341c001c4046493a920"},
	{Retraction{ID: "first", Acceptance: accepted}, "9601010102c41192c4056669727374cf00e2f6765341c000c404ad103750"},
	{Retraction{ID: "first", Acceptance: accepted, Cancel: true}, "9601010102c41293c4056669727374cf00e2f6765341c00001c404973b8223"},
	{Withdrawal{"first", accepted, Register{usa, 2023}}, "9601010104c41794c4056669727374cf00e2f6765341c000cd36a4cd07e7c404b6f948a5"},
}

func TestEachKindKeepsItsBytes(t *testing.T) {
	for _, sample := range samples {
		if got := hex.EncodeToString(sample.event.Record().Encoded); got != sample.frozen {
			t.Errorf("%T is written as\n%s", sample.event, got)
			continue
		}
		if got := Decode(must(crdt.Unseal(must(hex.DecodeString(sample.frozen))))); !reflect.DeepEqual(got, Event(sample.event)) {
			t.Errorf("%+v is read as %+v", sample.event, got)
		}
	}
}

func TestTheBoardIsPartOfTheIdentityAndItsTitleIsNot(t *testing.T) {
	plain, other, titled := ingestion(Board{ID: gdp.DefaultBoard}, ""), ingestion(Board{ID: "x"}, ""), ingestion(Board{"x", "X", "t"}, "note")
	if plain.Hash == other.Hash || other.Hash != titled.Hash || plain.Record().Kind == other.Record().Kind {
		t.Errorf("the hashes are %x, %x and %x", plain.Hash, other.Hash, titled.Hash)
	}
}

func TestPackRefusesWhatNoRecordHolds(t *testing.T) {
	many, wordy := make([]gdp.Observation, gdp.MaxFigures+1), make([]gdp.Observation, 20_000)
	for i := range wordy {
		wordy[i].Source = strings.Repeat("x", 490) + fmt.Sprint(i)
	}
	for _, observations := range [][]gdp.Observation{many, wordy} {
		if _, err := Pack(Board{ID: gdp.DefaultBoard}, observations); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%d observations gave %v", len(observations), err)
		}
	}
}

// FuzzDecode shows that no payload can harm a node: each is applied whole, or counted as unapplied.
func FuzzDecode(f *testing.F) {
	for _, sample := range samples {
		f.Add(uint8(sample.event.Record().Kind), sample.event.Record().Payload)
	}
	f.Add(uint8(1), []byte("\x96\xc4\x01a\x01\xc4\x00\xdd\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, kind uint8, payload []byte) {
		record := crdt.Seal(accepted.Dot, crdt.Kind(kind), payload)
		var event Event
		packtest.Frugal(t, payload, func() { event = Decode(record) })
		draft := ledger.New(new(naive.Log), new(index.MemoryDisk)).Draft()
		draft.Apply(event)
		in, ok := event.(*Ingestion)
		if !ok {
			return
		}
		if again := Decode(in.Record()); !reflect.DeepEqual(again, event) {
			t.Errorf("%+v came back as %+v", event, again)
		}
		draft.Board(ledger.Filter{Board: in.Board.ID, AsOf: accepted.Stamp}).RankDefault(in.Board.ID)
		draft.Apply(Retraction{ID: in.ID, Acceptance: accepted})
		if left := draft.Board(ledger.Filter{Board: in.Board.ID}).Export(); len(left) > 0 || draft.Err() != nil {
			t.Errorf("a retraction left %v: %v", left, draft.Err())
		}
	})
}
