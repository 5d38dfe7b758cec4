package replica

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ledger/naive"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

var usa = gdp.Code("USA")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A node is a replica with a log in memory and a clock that stands still.
type node struct {
	*Replica
	log naive.Log
	now time.Time
}

func newNode(seed uint64) *node {
	n, random := &node{now: time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)}, rand.New(rand.NewPCG(seed, 0))
	clock := func() time.Time { return n.now }
	l := ledger.New(&n.log, new(index.MemoryDisk))
	must(0, l.Replay(nil, nil))
	machine := protocol.New(protocol.Config{Log: &n.log, Rand: random, Clock: clock, Arrived: func() {}})
	n.Replica = New(l, machine, clock, func() crdt.Origin { return crdt.Origin(random.Uint64()) })
	return n
}

// do commits commands, and returns their outcomes and the round's records.
func (n *node) do(commands ...Command) ([]Outcome, []crdt.Record) {
	round, _ := n.begin(Request{Commands: commands})
	n.log.Append(round.Records...)
	return n.End(round, nil)[0].Outcomes, round.Records
}

// begin starts a round, and returns the requests that it had no room for.
func (n *node) begin(requests ...Request) (*Round, []Request) {
	round := n.Begin()
	n.Fill(round, func() (next Request, more bool) {
		if len(requests) == 0 {
			return next, false
		}
		next, requests = requests[0], requests[1:]
		return next, true
	})
	must(0, round.Close())
	return round, requests
}

func (n *node) hear(records []crdt.Record) {
	n.machine.Receive(protocol.Message{Kind: protocol.Push, Records: records})
	n.do()
}

func (n *node) shown() (rows []ranking.Figure) {
	must(0, n.ledger.Read(func(s *ledger.Snapshot) {
		rows = s.Board(ledger.Filter{Board: gdp.DefaultBoard}).RankDefault(gdp.DefaultBoard)
	}))
	return rows
}

func ingest(id string, observations ...gdp.Observation) *Ingest {
	return &Ingest{ID: id, Content: must(event.Pack(event.Board{ID: gdp.DefaultBoard}, observations))}
}

// Each story is a list of writes to one country, and the GDP that the default ranking shows after each.
func TestTheRulesByExample(t *testing.T) {
	type figure = gdp.Observation
	old, recent := naive.Day(2016, 5, 2), naive.Day(2024, 10, 24)
	type step struct {
		figure
		shown      float64
		superseded int
	}
	for name, story := range map[string][]step{
		"a revision may go down": {{figure{Value: 10}, 10, 0}, {figure{Value: 4.23}, 4.23, 0}},
		"an older release never replaces a newer, but an undated figure does": {
			{figure{Year: 2012, Value: 1, AsOf: recent}, 1, 0}, {figure{Year: 2012, Value: 2, AsOf: old}, 1, 1},
			{figure{Year: 2012, Value: 3}, 3, 0}, {figure{Year: 2012, Value: 4, AsOf: old}, 3, 1},
			{figure{Year: 2012, Value: 5, AsOf: recent}, 5, 0}},
		"the latest actual year shows, or else the earliest projection": {
			{figure{Year: 2030, Value: 1}, 1, 0}, {figure{Year: 2024, Value: 2, AsOf: recent}, 2, 0},
			{figure{Year: 2020, Value: 3}, 3, 0}, {figure{Year: 2019, Value: 4}, 3, 0},
			{figure{Year: 2020, Value: 5, Claim: gdp.Projection}, 3, 1}, {figure{Year: 2025, Value: 6}, 6, 0}},
		"a yearless figure competes only with the latest actual year": {
			{figure{Year: 2023, Value: 1, AsOf: recent}, 1, 0}, {figure{Value: 2, AsOf: old}, 1, 1}, {figure{Value: 3}, 3, 0},
			{figure{Year: 2030, Value: 4}, 3, 0}, {figure{Year: 1980, Value: 5}, 3, 0}, {figure{Year: 2023, Value: 6}, 6, 0}},
	} {
		n := newNode(1)
		for i, step := range story {
			step.Country = usa
			outcomes, _ := n.do(ingest(fmt.Sprint(i), step.figure))
			if got, superseded := n.shown()[0].Value, outcomes[0].Effect.Superseded; got != step.shown || superseded != step.superseded {
				t.Errorf("%s, step %d: shows %v with %d superseded, want %v and %d", name, i, got, superseded, step.shown, step.superseded)
			}
		}
	}
}

func TestAClockYearsAheadTouchesOnlyItsCountriesAndCanBeReplaced(t *testing.T) {
	n := newNode(1)
	now, future := n.now, n.now.AddDate(70, 0, 0)
	n.now = future
	n.do(ingest("future", gdp.Observation{Country: usa, Value: 1}))
	n.now = now
	n.do(ingest("now", gdp.Observation{Country: usa, Value: 3}, gdp.Observation{Country: gdp.Code("CHN"), Value: 2}))
	if rows := n.shown(); rows[0].Value != 3 || rows[0].Time != gdp.DateOf(future)+1 || rows[1].Time != gdp.DateOf(now) {
		t.Errorf("it shows %v", naive.Rows(rows))
	}
}

func TestARetryOnASlowClockDoesNotOverturnACorrection(t *testing.T) {
	a, b, slow := newNode(1), newNode(2), newNode(3)
	write := ingest("write", gdp.Observation{Country: usa, Value: 1})
	_, original := a.do(write)
	b.now = a.now.Add(time.Second)
	_, correction := b.do(ingest("correction", gdp.Observation{Country: usa, Value: 2}))
	slow.now = a.now.Add(-time.Second)
	slow.hear(correction)
	_, retry := slow.do(write)
	slow.hear(original)
	a.hear(correction)
	a.hear(retry)
	if a.shown()[0].Value != 2 || slow.shown()[0].Value != 2 {
		t.Errorf("the nodes show %v and %v", naive.Rows(a.shown()), naive.Rows(slow.shown()))
	}
}

func TestAFailedCommitSparesARetryThatWasDurable(t *testing.T) {
	n, full := newNode(1), errors.New("the disk is full")
	durable, fresh := ingest("durable", gdp.Observation{Country: usa, Value: 1}), ingest("fresh", gdp.Observation{Country: usa, Value: 2})
	n.do(durable)
	round, _ := n.begin(Request{Commands: []Command{fresh, durable, fresh, &Retract{ID: "durable"}}, Replicas: 2})
	result := n.End(round, full)[0]
	for i, want := range []error{full, nil, full, full} {
		if got := result.Outcomes[i]; !errors.Is(got.Err, want) || got.Repeated != (want == nil) {
			t.Errorf("command %d gave %+v", i, got)
		}
	}
	if len(result.Waiters) != 1 || n.shown()[0].Value != 1 {
		t.Errorf("it has %d waiters, and shows %v", len(result.Waiters), naive.Rows(n.shown()))
	}
}

func TestALongCatchUpLeavesRoomForThisNodesWrites(t *testing.T) {
	peer, n := newNode(1), newNode(2)
	var commands []Command
	for i := range ledger.StepWork / 2 {
		commands = append(commands, ingest(fmt.Sprint(i), gdp.Observation{Country: usa, Value: 1}))
	}
	_, records := peer.do(commands...)
	n.machine.Receive(protocol.Message{Kind: protocol.Supply, Records: records})
	outcomes, first := n.do(ingest("own", gdp.Observation{Country: usa, Value: 2}))
	if outcomes[0].Err != nil || len(first) > len(records)/2 {
		t.Errorf("the write gave %v, behind %d of %d records", outcomes[0].Err, len(first), len(records))
	}
	for n.Busy() {
		n.do()
	}
	if got := n.ledger.Counts().Ingestions; got != len(records)+1 {
		t.Errorf("it holds %d ingestions of %d", got, len(records)+1)
	}
}

func TestARoundTakesOnlySomeOfManyLargeUndos(t *testing.T) {
	n := newNode(1)
	var table []gdp.Observation
	for i := range 10_000 {
		table = append(table, gdp.Observation{Country: gdp.Country(i / 50), Year: gdp.Year(1970 + i%50), Value: 1})
	}
	var undos []Request
	for i := range 30 {
		n.do(ingest(fmt.Sprint(i), table...))
		undos = append(undos, Request{Commands: []Command{&Retract{ID: fmt.Sprint(i)}}})
	}
	if _, left := n.begin(undos...); len(left) < 15 || !undos[0].Heavy() || (Request{Commands: []Command{ingest("", table[0])}}).Heavy() {
		t.Errorf("it left %d of 30 for the next, or undos are not told from small writes", len(left))
	}
}
