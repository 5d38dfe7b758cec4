package ledger_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gdprank/crdt"
	"gdprank/crdt/crdttest"
	"gdprank/node/event"
	"gdprank/node/gdp"
	. "gdprank/node/ledger"
	"gdprank/node/ledger/naive"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var gdpBoard = Filter{Board: gdp.DefaultBoard}

// A node is a ledger with its log and its index's disk.
type node struct {
	*Ledger
	log  naive.Log
	disk *index.MemoryDisk
}

func newNode() *node {
	n := &node{disk: new(index.MemoryDisk)}
	n.restart()
	return n
}

// restart forgets all that is only in memory, and returns the number of records that it had to replay.
func (n *node) restart() (replayed uint64) {
	n.Ledger = New(&n.log, n.disk)
	if n.Load(n.log.Held) != nil {
		must(0, n.Reset())
	}
	must(0, n.Replay(n.log.Held, func(done, _ uint64) error {
		replayed = done
		return nil
	}))
	return replayed
}

func (n *node) commit(records ...crdt.Record) {
	draft := n.Draft()
	defer draft.Close()
	for _, record := range records {
		draft.Apply(event.Decode(record))
	}
	must(0, draft.Err())
	n.log.Append(records...)
	n.Commit(draft)
}

func (n *node) save() {
	n.Checkpoint()
	must(0, n.Save())
}

func (n *node) board(f Filter) (board ranking.Board) {
	must(0, n.Read(func(s *Snapshot) { board = s.Board(f) }))
	return board
}

// ingestion is what a node makes of a body.
func (n *node) ingestion(id string, board event.Board, body []gdp.Observation, accepted event.Acceptance) *event.Ingestion {
	in := &event.Ingestion{ID: id, Acceptance: accepted, Content: must(event.Pack(board, body))}
	n.board(Filter{Board: board.ID}).Time(in, ranking.Split(in))
	return in
}

// A history is the records that several nodes with wrong clocks would make, each having seen some of the others'.
// Ids, contents and stamps are few, so there are retries, clashes and ties.
type history struct {
	records []crdt.Record
	model   naive.Model
}

func newHistory(r *rand.Rand, length int) (h history) {
	type request struct {
		board event.Board
		body  []gdp.Observation
	}
	requests := make([]request, length/2+1)
	for i := range requests {
		requests[i] = request{naive.Board(r), naive.Observations(r, 5)}
	}
	nodes, seen, writes := []*node{newNode(), newNode(), newNode()}, make([]naive.Model, 3), map[crdt.Dot]naive.Write{}
	hear := func(at int, record crdt.Record) {
		if nodes[at].log.Held[record.Origin]+1 == record.Number {
			nodes[at].commit(record)
			if write, isWrite := writes[record.Dot]; isWrite {
				seen[at].Writes = append(seen[at].Writes, write)
			}
		}
	}
	for range length {
		at, pick := r.IntN(len(nodes)), r.IntN(len(requests))
		id, request := fmt.Sprint("id", (pick+r.IntN(5)/4)%len(requests)), requests[pick]
		stamp := []gdp.Date{naive.Day(2023, 3, 1), naive.Day(2024, 3, 1), naive.Day(2031, 1, 1)}[r.IntN(3)] + gdp.Date(r.IntN(4))
		accepted := event.Acceptance{Dot: crdt.Dot{Origin: crdt.Origin(at), Number: nodes[at].log.Held[crdt.Origin(at)] + 1}, Stamp: stamp}
		var record crdt.Record
		switch r.IntN(8) {
		case 0:
			retraction := event.Retraction{ID: id, Acceptance: accepted}
			record, h.model.Retractions = retraction.Record(), append(h.model.Retractions, retraction)
		case 1:
			o := request.body[r.IntN(len(request.body))]
			withdrawal := event.Withdrawal{ID: id, Acceptance: accepted, Register: event.Register{Country: o.Country, Year: o.Year}}
			record, h.model.Withdrawals = withdrawal.Record(), append(h.model.Withdrawals, withdrawal)
		default:
			in := nodes[at].ingestion(id, request.board, request.body, accepted)
			writes[in.Dot] = seen[at].Timed(naive.Write{ID: id, Board: request.board.ID, Hash: in.Hash, Acceptance: accepted, Sent: request.body})
			record, h.model.Writes = in.Record(), append(h.model.Writes, writes[in.Dot])
		}
		h.records = append(h.records, record)
		hear(at, record)
		other := r.IntN(len(nodes))
		for _, record := range h.records[:r.IntN(len(h.records)+1)] {
			hear(other, record)
		}
	}
	h.records = append(h.records, crdt.Seal(crdt.Dot{Origin: 9, Number: 1}, 77, nil))
	return h
}

// shuffled returns the records in a random order that keeps each origin's.
func (h history) shuffled(r *rand.Rand) (order []crdt.Record) {
	left := slices.Clone(h.records)
	for len(left) > 0 {
		origin := left[r.IntN(len(left))].Origin
		first := slices.IndexFunc(left, func(record crdt.Record) bool { return record.Origin == origin })
		order, left = append(order, left[first]), slices.Delete(left, first, first+1)
	}
	return order
}

// deliver commits the records a few at a time. In between, the node saves its index, fails to, crashes, or loses it.
func (h history) deliver(r *rand.Rand) *node {
	n, unsaved := newNode(), false
	for left := h.shuffled(r); len(left) > 0; {
		count := 1 + r.IntN(min(len(left), 4))
		n.commit(left[:count]...)
		left = left[count:]
		switch r.IntN(12) {
		case 0, 1, 2, 3:
			if !unsaved {
				n.Checkpoint()
			}
			unsaved = r.IntN(3) == 0 || n.Save() != nil
		case 4:
			n.restart()
			unsaved = false
		case 5:
			if r.IntN(4) == 0 {
				n.disk, unsaved = new(index.MemoryDisk), false
				n.restart()
			}
		}
	}
	return n
}

// everything prints all that a ledger shows beside its rankings.
func everything(n *node) string {
	shown := fmt.Sprintln(n.Counts(), n.DistinctFigures(), n.Figures())
	must(0, n.Read(func(s *Snapshot) {
		for summary := range must(s.Newest("", gdp.Forever)) {
			shown += fmt.Sprintln(summary.Cursor(), summary.Board, len(summary.Copies), summary.Figures, s.Lookup(summary.ID))
			for _, twin := range s.Twins(summary.Digest) {
				shown += fmt.Sprintln(twin, s.IsNewest(twin))
			}
		}
		for _, board := range naive.Boards {
			f := Filter{Board: board}
			shown += fmt.Sprintln(s.LastStamp(), slices.Collect(s.Sources(board)))
			shown += fmt.Sprintln(s.LastPublished(board))
			shown += fmt.Sprintln(s.Extent(board))
			shown += fmt.Sprintln(s.Board(f).Years(), naive.Rows(s.Board(f).Export()))
			for _, country := range s.Board(f) {
				shown += fmt.Sprintln(country.Code, country.LatestTime, country.MaxRaise)
				for _, year := range naive.Years {
					page, _, _ := s.Revisions(f, event.Register{Country: country.Code, Year: year}, "", 1000)
					for _, figure := range page {
						shown += fmt.Sprintln(*figure.Provenance, figure.Value)
					}
				}
			}
		}
	}))
	return shown
}

func TestAnyOrderOfRecordsGivesTheModelsRanking(t *testing.T) {
	for seed := range uint64(300) {
		r, length := rand.New(rand.NewPCG(seed, 0)), 1+int(seed%40)
		if seed == 0 {
			length = 600 // enough for groups that span blocks of the index
		}
		h := newHistory(r, length)
		a, b := h.deliver(r), h.deliver(r)
		var filters []Filter
		for range 8 {
			filters = append(filters, h.model.Filter(r))
		}
		if err := h.model.Check(a.Ledger, filters...); err != nil || a.Counts().Unapplied != 1 {
			t.Fatalf("seed %d: %v, with the counts %+v", seed, err, a.Counts())
		}
		if everything(a) != everything(b) {
			t.Fatalf("seed %d: two orders show\n%s\nand\n%s", seed, everything(a), everything(b))
		}
	}
}

func TestABoardCacheKeepsUpWithEveryChange(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 4))
		h, n := newHistory(r, 30), newNode()
		var cache BoardCache
		filter := h.model.Filter(r)
		for i, record := range h.shuffled(r) {
			n.commit(record)
			must(0, n.Read(func(s *Snapshot) {
				if got, want := naive.Rows(cache.Board(s, filter).Export()), naive.Rows(s.Board(filter).Export()); !slices.Equal(got, want) {
					t.Fatalf("seed %d, record %d: it shows %v, and should show %v", seed, i, got, want)
				}
			}))
		}
	}
}

// facts is the specification of the replicated state. It is a join-semilattice, because each of its fields is one.
type facts struct {
	Ingestions  crdt.Map[identity, copies, *copies]
	Retractions crdt.Map[string, earliest, *earliest]
	Withdrawals crdt.Map[withdrawn, earliest, *earliest]
}

type (
	identity struct {
		id   string
		hash event.Hash
	}
	withdrawn struct {
		id string
		event.Register
	}
	earliest = crdt.Register[event.Acceptance]
	copies   struct{ merged *event.Ingestion }
)

func (c *copies) Join(other copies) {
	if c.merged == nil {
		*c = other
	} else if other.merged != nil {
		c.merged = event.Merge(c.merged, other.merged)
	}
}

func (f *facts) Join(other facts) { crdttest.JoinFields(f, other) }

func factsOf(record crdt.Record) (f facts) {
	e := event.Decode(record)
	var accepted earliest
	accepted.Offer(e.Accepted())
	switch e := e.(type) {
	case *event.Ingestion:
		f.Ingestions.JoinAt(identity{e.ID, e.Hash}, copies{e})
	case event.Retraction:
		f.Retractions.JoinAt(e.ID, accepted)
	case event.Withdrawal:
		f.Withdrawals.JoinAt(withdrawn{e.ID, e.Register}, accepted)
	}
	return f
}

// eachAlone returns, for each figure of a country that is not undone, the best figures that hold it alone.
func (f facts) eachAlone(board string, country gdp.Country) (all []ranking.BestFigures) {
	for _, c := range f.Ingestions {
		for _, row := range ranking.Split(c.merged) {
			for _, figure := range row.Figures {
				_, retracted := f.Retractions[figure.ID]
				_, isWithdrawn := f.Withdrawals[withdrawn{figure.ID, event.Register{Country: figure.Country, Year: figure.Year}}]
				if c.merged.Board.ID == board && figure.Country == country && !retracted && !isWithdrawn {
					var alone ranking.BestFigures
					alone[figure.Class] = ranking.Figures{figure}
					all = append(all, alone)
				}
			}
		}
	}
	return all
}

func TestTheStateKeepsTheThreeLawsAndApplyingIsJoining(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 1))
		h := newHistory(r, 20)
		var parts [3]facts
		var joined facts
		for _, record := range h.records {
			parts[r.IntN(3)].Join(factsOf(record))
			parts[r.IntN(3)].Join(factsOf(record))
			joined.Join(factsOf(record))
		}
		if err := crdttest.CheckLaws(parts[0], parts[1], parts[2]); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		board := h.deliver(r).board(gdpBoard)
		for _, country := range naive.Countries {
			var parts [3]ranking.BestFigures
			var want ranking.BestFigures
			for _, alone := range joined.eachAlone(gdp.DefaultBoard, country) {
				parts[r.IntN(3)].Join(alone)
				want.Join(alone)
			}
			if err := crdttest.CheckLaws(parts[0], parts[1], parts[2]); err != nil {
				t.Fatalf("seed %d: of best figures, %v", seed, err)
			}
			if !reflect.DeepEqual(board.Country(country).Best, want) {
				t.Fatalf("seed %d: for %v, applying the records differs from joining their states", seed, country)
			}
		}
	}
}

func TestAnExportLoadedAsOneIngestionRanksTheSame(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		from, to := newHistory(r, 12).deliver(r).board(gdpBoard), newNode()
		var exported []gdp.Observation
		for _, figure := range from.Export() {
			o := gdp.Observation{Country: figure.Country, Year: figure.Year, Value: figure.Value, AsOf: figure.AsOf, Claim: gdp.Actual}
			if figure.Projected() {
				o.Claim = gdp.Projection
			}
			exported = append(exported, o)
		}
		if exported == nil {
			continue
		}
		accepted := event.Acceptance{Dot: crdt.Dot{Origin: 1, Number: 1}, Stamp: naive.Day(2025, 1, 1)}
		to.commit(to.ingestion("copy", event.Board{ID: gdp.DefaultBoard}, exported, accepted).Record())
		for _, year := range naive.Years {
			pick := ranking.InYear(year)
			if year == gdp.NoYear {
				pick = ranking.Latest
			}
			if !slices.EqualFunc(from.Rank(pick), to.board(gdpBoard).Rank(pick), func(a, b ranking.Figure) bool {
				return a.Country == b.Country && a.Year == b.Year && a.Value == b.Value && a.Projected() == b.Projected() && a.AsOf == b.AsOf
			}) {
				t.Fatalf("seed %d: year %d ranks differently after loading the export", seed, year)
			}
		}
	}
}

func TestAStartReplaysOnlyWhatTheIndexLacksAndDropsOneThatIsAhead(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 5))
	records, n := newHistory(r, 40).records, newNode()
	n.commit(records[:30]...)
	n.save()
	n.commit(records[30:]...)
	want := everything(n)
	if replayed := n.restart(); replayed != uint64(len(records)-30) || everything(n) != want {
		t.Errorf("it replayed %d records of %d, or shows something else", replayed, len(records))
	}
	older := newNode()
	older.commit(records[:20]...)
	want, older.disk = everything(older), n.disk
	if replayed := older.restart(); replayed != 20 || everything(older) != want {
		t.Errorf("beside a later index, it replayed %d records of 20, or shows something else", replayed)
	}
	must(0, older.Reset())
	if err := older.Read(func(*Snapshot) {}); !errors.Is(err, ErrBehind) {
		t.Errorf("before its replay, a read gave %v", err)
	}
}

// The work is counted in blocks read from the index, so it does not depend on the machine.
func TestAPastRankingAnUndoAndADeepPageReadNoMoreOfALongHistory(t *testing.T) {
	usa, start := gdp.Code("USA"), naive.Day(2024, 1, 1)
	seeks := func(length int) int {
		n := newNode()
		accepted := func(i int) event.Acceptance {
			return event.Acceptance{Dot: crdt.Dot{Origin: 1, Number: uint64(i + 1)}, Stamp: start + gdp.Date(10*i)}
		}
		for i := range length {
			body := []gdp.Observation{{Country: usa, Year: gdp.Year(2020 + i%3), Value: float64(i + 1)}}
			if i == length-1 {
				body[0].Year = 1900 // the only one of its year
			}
			n.commit(n.ingestion(fmt.Sprint(i), event.Board{ID: gdp.DefaultBoard}, body, accepted(i)).Record())
		}
		n.save()
		var cursor string
		must(0, n.Read(func(s *Snapshot) {
			_, cursor, _ = s.Revisions(gdpBoard, event.Register{Country: usa, Year: 2020}, "", length/4)
		}))
		n.disk.Seeks = 0
		n.commit(event.Retraction{ID: fmt.Sprint(length - 1), Acceptance: accepted(length)}.Record())
		must(0, n.Read(func(s *Snapshot) {
			page, _, _ := s.Revisions(gdpBoard, event.Register{Country: usa, Year: 2020}, cursor, 10)
			published, known := s.Board(Filter{Board: gdp.DefaultBoard, AsOf: start + 25}), s.Board(Filter{Board: gdp.DefaultBoard, KnownAt: start + 55})
			if len(page) != 10 || published.Rank(ranking.Latest)[0].Value != 3 || known.Rank(ranking.Latest)[0].Value != 6 {
				t.Errorf("among %d, the views show %v, %v and %d revisions", length, published.Rank(ranking.Latest), known.Rank(ranking.Latest), len(page))
			}
		}))
		return n.disk.Seeks
	}
	if short, long := seeks(300), seeks(9000); long > short+short/2 {
		t.Errorf("they read %d blocks of a short history, and %d of a long one", short, long)
	}
}

// table commits a dated table of 20 countries and 50 years on a board, as the origin's next record.
func (n *node) table(id, board string, value float64) {
	var body []gdp.Observation
	for i := range 1000 {
		body = append(body, gdp.Observation{Country: gdp.Country(i / 50), Year: gdp.Year(1970 + i%50), Value: value, AsOf: naive.Day(2024, 1, 1)})
	}
	n.commit(n.ingestion(id, event.Board{ID: board}, body, n.next()).Record())
}

func (n *node) next() event.Acceptance {
	number := n.log.Held[1] + 1
	return event.Acceptance{Dot: crdt.Dot{Origin: 1, Number: number}, Stamp: naive.Day(2025, 1, 1) + gdp.Date(number)}
}

func TestOnlyTheBoardsInUseAreInMemoryAndTheOthersLoadWhole(t *testing.T) {
	const boards = 100
	n := newNode()
	for i := range boards {
		n.table(fmt.Sprint(i), fmt.Sprint("B.", i), float64(i+1))
	}
	n.save()
	n.disk.Seeks = 0
	if n.board(Filter{Board: "B.0"}); n.Figures() != 1000*boards || n.disk.Seeks > 20 {
		t.Errorf("it counts %d figures, having read %d blocks", n.Figures(), n.disk.Seeks)
	}
	for round := range 2 {
		n.disk.Seeks = 0
		for i := range boards {
			if got := n.board(Filter{Board: fmt.Sprint("B.", i)}).Export(); len(got) != 1000 || got[0].Value != float64(i+1) {
				t.Fatalf("board %d has %d figures", i, len(got))
			}
		}
		if n.disk.Seeks < boards/2 {
			t.Errorf("in round %d it read only %d blocks, so it keeps most boards in memory", round, n.disk.Seeks)
		}
	}
	n.commit(event.Retraction{ID: "0", Acceptance: n.next()}.Record())
	n.save()
	if n.restart(); n.Figures() != 1000*(boards-1) || n.board(Filter{Board: "B.0"}).Export() != nil {
		t.Errorf("after an undo on a board that was not in memory, it counts %d figures", n.Figures())
	}
}

func TestAWithdrawalTouchesOnlyItsCountry(t *testing.T) {
	n := newNode()
	n.table("table", gdp.DefaultBoard, 1)
	draft := n.Draft()
	defer draft.Close()
	draft.Apply(event.Withdrawal{ID: "table", Acceptance: n.next(), Register: event.Register{Country: 3, Year: 2000}})
	if left := len(draft.Board(gdpBoard).Export()); left != 999 || draft.Work() > 40 {
		t.Errorf("it leaves %d figures, for %d of work", left, draft.Work())
	}
}

func TestACitationReadsNoneOfTheTablesRetractedBeforeIt(t *testing.T) {
	n := newNode()
	for i := range 100 {
		n.table(fmt.Sprint(i), gdp.DefaultBoard, float64(i+1))
		if i > 0 {
			n.commit(event.Retraction{ID: fmt.Sprint(i), Acceptance: n.next()}.Record())
		}
	}
	n.save()
	n.disk.Seeks = 0
	if cited := n.board(Filter{Board: gdp.DefaultBoard, KnownAt: n.next().Stamp}).Rank(ranking.Latest); cited[0].Value != 1 || n.disk.Seeks > 60 {
		t.Errorf("it shows %v, having read %d blocks", cited[0].Value, n.disk.Seeks)
	}
}

func TestAReadOfHistoryStopsOnceItsReaderHasGone(t *testing.T) {
	n := newNode()
	n.table("table", gdp.DefaultBoard, 1)
	n.save()
	n.disk.Seeks = 0
	ctx, hangUp := context.WithCancel(t.Context())
	hangUp()
	err := n.Read(func(s *Snapshot) {
		s.StopWith(ctx)
		s.Board(Filter{Board: gdp.DefaultBoard, Publisher: gdp.IMF})
	})
	if !errors.Is(err, context.Canceled) || n.disk.Seeks > 0 {
		t.Errorf("it gave %v, having read %d blocks", err, n.disk.Seeks)
	}
}
