package gdp_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gdprank/crdt"
	. "gdprank/node/gdp"
	"gdprank/node/gdp/naive"
)

// history makes records as several nodes with wrong clocks would, each having seen some of the others'.
// Ids, contents and stamps are few, so there are retries, clashes and ties.
func history(t *testing.T, r *rand.Rand, length int) (records []crdt.Record, model naive.Model) {
	var nodes [3]State
	var bodies [][]Observation
	for range length/2 + 1 {
		bodies = append(bodies, naive.Observations(r, 5))
	}
	for number := range uint64(length) {
		at, pick := r.IntN(len(nodes)), r.IntN(len(bodies))
		id := fmt.Sprint("id", (pick+r.IntN(5)/4)%len(bodies))
		stamp := []Date{naive.Day(2023, 3, 1), naive.Day(2024, 3, 1), naive.Day(2031, 1, 1)}[r.IntN(3)] + Date(r.IntN(4))
		accepted := Acceptance{Dot: crdt.Dot{Origin: crdt.Origin(at), Number: number + 1}, Stamp: stamp}
		record := Retraction{ID: id, Acceptance: accepted}.Record()
		if r.IntN(6) == 0 {
			model.Retracted = append(model.Retracted, id)
		} else {
			in := nodes[at].Stamper().Stamp(id, pack(t, bodies[pick]...), accepted)
			record, model.Writes = in.Record(), append(model.Writes, naive.Write{Ingestion: in, Sent: bodies[pick]})
		}
		records = append(records, record)
		nodes[at].Apply(Decode(record))
		nodes[r.IntN(len(nodes))].Apply(Decode(records[r.IntN(len(records))]))
	}
	return append(records, crdt.Seal(crdt.Dot{Origin: 9, Number: 1}, 77, nil)), model
}

func pack(t testing.TB, observations ...Observation) Content {
	content, err := Pack(observations)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// deliver applies the records in a random order, some of them twice.
func deliver(r *rand.Rand, records []crdt.Record) *State {
	order := slices.Clone(records)
	for range len(records) / 2 {
		order = append(order, records[r.IntN(len(records))])
	}
	r.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
	state := new(State)
	for _, record := range order {
		state.Apply(Decode(record))
	}
	return state
}

// everything prints all that a state shows beside its rankings.
func everything(state *State) string {
	shown := fmt.Sprintln(state.Counts(), state.DistinctFigures(), state.Years(), naive.Rows(state.Export()))
	newest, _ := state.Newest("")
	for in := range newest {
		shown += fmt.Sprintln(in.Cursor(), state.Weigh(in))
	}
	for _, country := range naive.Countries {
		for _, year := range naive.Years {
			for f, retracted := range state.Revisions(country, year) {
				shown += fmt.Sprintln(f.Observation, f.Ingestion.Dot, retracted)
			}
		}
	}
	return shown
}

func TestAnyOrderOfRecordsGivesTheModelsRanking(t *testing.T) {
	for seed := range uint64(300) {
		r, length := rand.New(rand.NewPCG(seed, 0)), 1+int(seed%40)
		if seed == 0 {
			length = 6000 // enough to split the chunks of a lane
		}
		records, model := history(t, r, length)
		a, b := deliver(r, records), deliver(r, records)
		if err := model.Check(a, naive.Day(2023, 3, 1)+1, naive.Day(2024, 1, 1), naive.Day(2024, 3, 1)+2); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if got := a.Counts(); got.Ingestions != len(model.Counted()) || got.Unapplied != 1 {
			t.Fatalf("seed %d: counts %+v, with %d identities", seed, got, len(model.Counted()))
		}
		if seed > 0 && everything(a) != everything(b) {
			t.Fatalf("seed %d: two orders show\n%s\nand\n%s", seed, everything(a), everything(b))
		}
	}
}

func TestFactsKeepTheThreeLawsAndApplyIsJoin(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 1))
		records, _ := history(t, r, 20)
		var parts [3]Facts
		var joined Facts
		for _, record := range records {
			parts[r.IntN(3)].Join(Decode(record).Facts())
			parts[r.IntN(3)].Join(Decode(record).Facts())
			joined.Join(Decode(record).Facts())
		}
		if err := crdt.CheckLaws(parts[0], parts[1], parts[2]); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !reflect.DeepEqual(deliver(r, records).HeldFacts(), joined) {
			t.Fatalf("seed %d: applying the records differs from joining their facts", seed)
		}
	}
}

func TestAnExportLoadedAsOneIngestionRanksTheSame(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		records, _ := history(t, r, 12)
		from, to := deliver(r, records), new(State)
		var exported []Observation
		for _, f := range from.Export() {
			if f.Claim = Actual; f.Projected {
				f.Claim = Projection
			}
			exported = append(exported, f.Observation)
		}
		if exported == nil {
			continue
		}
		to.Apply(to.Stamper().Stamp("copy", pack(t, exported...), Acceptance{Stamp: naive.Day(2025, 1, 1)}))
		for _, year := range naive.Years {
			if !slices.EqualFunc(from.Ranking(year, Forever), to.Ranking(year, Forever), func(a, b Figure) bool {
				return a.Country == b.Country && a.Year == b.Year && a.GDP == b.GDP && a.Projected == b.Projected && a.AsOf == b.AsOf
			}) {
				t.Fatalf("seed %d: year %d ranks differently after loading the export", seed, year)
			}
		}
	}
}

func TestRevisionsAreInTheOrderOfUndoing(t *testing.T) {
	for seed := range uint64(100) {
		r, state := rand.New(rand.NewPCG(seed, 3)), new(State)
		for i := range 12 {
			o := naive.Observations(r, 1)[0]
			o.Country, o.Year = Code("USA"), 2023
			state.Apply(state.Stamper().Stamp(fmt.Sprint(i), pack(t, o), Acceptance{Stamp: naive.Day(2024, 1, 1+r.IntN(9))}))
		}
		var listed, undone []string
		for f := range state.Revisions(Code("USA"), 2023) {
			listed = append(listed, f.Ingestion.ID)
		}
		for range 12 {
			undone = append(undone, state.Ranking(2023, Forever)[0].Ingestion.ID)
			state.Apply(Retraction{ID: undone[len(undone)-1], Acceptance: Acceptance{Stamp: 1}})
		}
		if !slices.Equal(listed, undone) || len(state.Ranking(2023, Forever)) > 0 {
			t.Fatalf("seed %d: listed %v, but undone in the order %v", seed, listed, undone)
		}
	}
}

// BenchmarkUndo undoes the winner of a register that holds few or many other figures.
func BenchmarkUndo(b *testing.B) {
	for _, others := range []int{1000, 1_000_000} {
		state, content, writes := new(State), pack(b, Observation{Country: Code("USA"), Year: 2023, GDP: 1}), 0
		write := func() Retraction {
			writes++
			accepted := Acceptance{Stamp: naive.Day(2024, 1, 1) + Date(writes)}
			state.Apply(state.Stamper().Stamp(fmt.Sprint(writes), content, accepted))
			return Retraction{ID: fmt.Sprint(writes), Acceptance: accepted}
		}
		for range others {
			write()
		}
		b.Run(fmt.Sprint("write and undo beside ", others), func(b *testing.B) {
			for b.Loop() {
				state.Apply(write())
			}
		})
	}
}
