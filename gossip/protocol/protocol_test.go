package protocol

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"gdprank/crdt"
	"gdprank/crdt/pack/packtest"
)

// madeUp is a log in which every record exists.
type madeUp struct{}

func record(origin crdt.Origin, number uint64) crdt.Record {
	return crdt.Seal(crdt.Dot{Origin: origin, Number: number}, 1, make([]byte, 70))
}

func (madeUp) Read(first crdt.Dot, last uint64, _ int) (records []crdt.Record, _ error) {
	for number := first.Number; number <= last; number++ {
		records = append(records, record(first.Origin, number))
	}
	return records, nil
}

// pair returns two machines that know each other, with their first probes still to send.
func pair(heldByA, heldByB crdt.Vector) (a, b *Machine) {
	machine := func(self, peer ID, held crdt.Vector) *Machine {
		m := New(Config{Self: self, Directory: string(rune('a' + self)), Log: madeUp{}, Held: held, Rand: rand.New(rand.NewPCG(1, 1)),
			Clock: func() time.Time { return time.Unix(1e9, 0) }, Arrived: func() {}})
		m.Join(Peer{ID: peer, Directory: string(rune('a' + peer)), Wake: func() {}, WakeSoon: func() {}})
		return m
	}
	return machine(1, 2, heldByA), machine(2, 1, heldByB)
}

func next(from, to *Machine) []Outgoing {
	messages, _ := from.Next(to.config.Self)
	return messages
}

// settle delivers and commits until both are quiet, and returns the bytes sent.
func settle(a, b *Machine) (bytes int) {
	for before := -1; bytes != before; {
		before = bytes
		for _, way := range [][2]*Machine{{a, b}, {b, a}} {
			for _, message := range next(way[0], way[1]) {
				bytes += len(message.Encode())
				way[1].Receive(message.Message)
			}
			way[1].Committed(way[1].Take(), crdt.Dot{}, nil)
		}
	}
	return bytes
}

func write(m *Machine, first, last uint64, waiters ...*Waiter) {
	records, _ := madeUp{}.Read(crdt.Dot{Origin: 7, Number: first}, last, 0)
	m.Committed(records, crdt.Dot{Origin: 7, Number: last}, waiters)
}

func TestRepairCostsTheDifferenceNotTheHistory(t *testing.T) {
	whole, lacking := crdt.Vector{}, crdt.Vector{}
	for origin := range crdt.Origin(100) {
		whole[origin<<56+1], lacking[origin<<56+1] = 10_000, 10_000
	}
	lacking[1]--
	a, b := pair(whole, lacking)
	a.peers[0].contact.heard, b.peers[0].contact.heard, b.peers[0].owed.probe = true, true, false // one round, which the node that has it starts
	bytes := settle(a, b)
	if t.Logf("one record among a million, of 100 origins: %d bytes", bytes); bytes >= 10_000 || b.Held().Digest() != whole.Digest() {
		t.Errorf("want under 10 kB, and the record repaired: %d are missing", whole.Beyond(b.Held()))
	}
}

func TestAComparisonFindsExactlyWhatDiffers(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		ours, theirs := crdt.Vector{0: 1, math.MaxUint64: 2}, crdt.Vector{}
		differing := random.Float64() * random.Float64()
		for range random.IntN(2000) {
			origin := crdt.Origin(random.Uint64() >> (seed % 56)) // in some runs, crowded together
			ours[origin], theirs[origin] = 2, 2
			if random.Float64() < differing {
				theirs[origin] = random.Uint64N(4)
			}
		}
		maps.DeleteFunc(theirs, func(_ crdt.Origin, number uint64) bool { return number == 0 })
		a, b := pair(ours, theirs)
		for _, m := range []*Machine{a, b} { // so that each has recent origins to single out
			for origin := range crdt.Origin(random.IntN(20)) {
				origin = -origin * crdt.Origin(1+seed%2<<58)
				m.Committed([]crdt.Record{record(origin, m.Held()[origin]+1)}, crdt.Dot{}, nil)
			}
		}
		ours, theirs = a.Held(), b.Held()
		settle(a, b)
		ours.Join(theirs)
		if a.Held().Digest() != ours.Digest() || b.Held().Beyond(ours) > 0 || ours.Beyond(b.Held()) > 0 {
			t.Fatalf("seed %d: the two lack %d and %d records", seed, ours.Beyond(a.Held()), ours.Beyond(b.Held()))
		}
	}
}

func TestAHandOverAsksEachPeerOnce(t *testing.T) {
	held := crdt.Vector{}
	for origin := range crdt.Origin(2000) {
		held[origin] = 1
	}
	a, _ := pair(held, nil)
	for id := range ID(1000) {
		a.Join(Peer{ID: 10 + id, Directory: fmt.Sprint(id), Wake: func() {}, WakeSoon: func() {}})
	}
	now := a.config.Clock().UnixMicro()
	done := a.HandOver()
	for id := range ID(1000) {
		if messages, _ := a.Next(10 + id); len(messages) != 1 || messages[0].size() > envelopeSize {
			t.Fatalf("a peer is sent %+v", messages)
		}
	}
	a.Receive(Message{Kind: Report, From: 10, Digest: held.Digest(), Echo: now - 1})
	if progress(done) != "waits" {
		t.Error("the answer to an earlier probe counted")
	}
	a.Receive(Message{Kind: Report, From: 10, Digest: held.Digest(), Echo: now})
	if progress(done) != "is done" {
		t.Error("a peer with the same digest did not count")
	}
}

func TestARecordWithADamagedPartIsPulledAnew(t *testing.T) {
	a, b := pair(nil, nil)
	whole := record(7, 1).Encoded
	supply := func(offset int, bytes []byte) {
		b.Receive(Message{Kind: Supply, From: a.config.Self, Spans: []Span{{7, 1, 1}}, Part: Part{offset, len(whole), bytes}})
	}
	supply(0, make([]byte, 40))
	supply(40, whole[40:])
	if taken := b.Take(); len(taken) > 0 {
		t.Fatalf("it took %v", taken)
	}
	supply(40, whole[40:]) // out of turn
	supply(0, whole[:40])
	supply(0, whole[:40])
	supply(40, whole[40:])
	if taken := b.Take(); len(taken) != 1 || !slices.Equal(taken[0].Encoded, whole) {
		t.Errorf("of sound parts it made %v", taken)
	}
}

func TestAStreamThatNeverEndsHoldsUpRepairOnlySoLong(t *testing.T) {
	a, b := pair(crdt.Vector{7: 1}, nil)
	for range longestBusy + second {
		b.Arriving()
		a.Tick()
		b.Tick()
		settle(a, b)
	}
	if b.Held()[7] != 1 {
		t.Error("the record was never pulled")
	}
}

func TestABurstMayArriveBackwardsAndIsConfirmedOnlyFromDisk(t *testing.T) {
	a, b := pair(nil, nil)
	settle(a, b)
	waiter := NewWaiter(crdt.Dot{Origin: 7, Number: 50}, 2)
	write(a, 1, 50, waiter)
	burst := next(a, b)
	for _, message := range slices.Backward(burst) {
		if b.Receive(message.Message); message.Stream || len(burst) < 2 {
			t.Fatalf("50 small records went as %d messages, or by stream", len(burst))
		}
		if answer := next(b, a); len(answer) > 0 {
			t.Fatalf("before its commit, the peer sent %+v", answer[0])
		}
	}
	b.Committed(b.Take(), crdt.Dot{}, nil)
	if settle(a, b); a.End(waiter) != 2 || b.Held()[7] != 50 {
		t.Errorf("%d replicas, and the peer holds %v", a.End(waiter), b.Held())
	}
}

func TestTheBacklogIsBounded(t *testing.T) {
	a, b := pair(nil, nil)
	for number := range uint64(100) {
		for _, origin := range []crdt.Origin{1, 2} { // in order, and after a gap
			big := crdt.Record{Dot: crdt.Dot{Origin: origin, Number: number + uint64(origin)}, Encoded: make([]byte, 1<<20)}
			b.Receive(Message{Kind: Push, From: a.config.Self, Records: []crdt.Record{big}})
		}
	}
	if early, waiting := len(b.inbox.early), len(b.Take()); early != maxEarly>>20 || waiting != maxBacklog>>20 {
		t.Errorf("%d MiB wait for a gap, and %d for the disk", early, waiting)
	}
}

func TestTwoRunsOfOnePeerHaveOneVoteOnTheClock(t *testing.T) {
	a, _ := pair(nil, nil)
	now := a.config.Clock().UnixMicro()
	a.Receive(Message{Kind: Report, From: 2, Clock: now, Echo: now})
	for id, directory := range []string{"odd", "odd", "other"} {
		a.Join(Peer{ID: ID(10 + id), Directory: directory, Wake: func() {}, WakeSoon: func() {}})
		a.Receive(Message{Kind: Report, From: ID(10 + id), Clock: now + time.Hour.Microseconds(), Echo: now})
		if ahead, skewed := a.Skew(time.Minute); skewed != (directory == "other") || skewed && ahead != -time.Hour {
			t.Errorf("with %d runs an hour ahead: %v, %v", id+1, ahead, skewed)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Message{Kind: Push, From: 1, Behind: 1, Spans: []Span{{7, 1, 2}}, Records: []crdt.Record{record(7, 1), record(7, 2)}}.Encode())
	f.Add(Message{Kind: Report, From: 1, Streams: true, Clock: -1, Echo: 1e15, Spans: []Span{{7, 1, 1 << 62}}}.Encode())
	f.Add(Message{Kind: Pull, From: 1, Spans: []Span{{5, 2, 1 << 62}}}.Encode())
	for _, message := range frozenSections {
		f.Add(message.Encode())
	}
	f.Add([]byte("\x9a\x01\x01\x01\x00\x00\x00\x00\xc4\x00\xc4\x00\xdd\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, input []byte) {
		var message Message
		var err error
		if packtest.Frugal(t, input, func() { message, err = Decode(input) }); err != nil {
			return
		}
		if again, err := Decode(message.Encode()); err != nil || len(message.Spans) > 0 && !reflect.DeepEqual(again, message) {
			t.Errorf("%+v came back as %+v: %v", message, again, err)
		}
		a, b := pair(nil, crdt.Vector{5: 3})
		b.Receive(message)
		next(b, a)
	})
}

func TestOnlyThePeersThatAWriteCountsOnAreHurried(t *testing.T) {
	a, _ := pair(nil, nil)
	a.Leave(2)
	var woken, wokenSoon []ID
	for id := ID(10); id < 13; id++ {
		a.Join(Peer{
			ID: id, Address: fmt.Sprint(id), Directory: fmt.Sprint(id),
			Wake: func() { woken = append(woken, id) }, WakeSoon: func() { wokenSoon = append(wokenSoon, id) },
		})
	}
	number := uint64(0)
	expect := func(replicas int, confirming ID, want ...ID) {
		t.Helper()
		number++
		woken, wokenSoon = nil, nil
		var waiters []*Waiter
		if replicas > 1 {
			waiters = append(waiters, NewWaiter(crdt.Dot{Origin: 7, Number: number}, replicas))
		}
		write(a, number, number, waiters...)
		if !slices.Equal(woken, want) || len(slices.Compact(slices.Sorted(slices.Values(wokenSoon)))) != 3 {
			t.Errorf("write %d wakes %v and wakes soon %v, want %v and all", number, woken, wokenSoon, want)
		}
		a.Receive(Message{Kind: Confirm, From: confirming, Spans: []Span{{7, 1, number}}})
	}
	expect(1, 11)
	expect(2, 12, 10) // the one that was hurried is slow, and another takes its place
	expect(2, 12, 12)
	expect(3, 12, 12, 10)
	a.Receive(Message{Kind: Confirm, From: 11, Spans: []Span{{7, 1, number}}})
	expect(2, 12, 12) // the second to confirm is not taken for the quickest
	expect(3, 12, 12, 11)
}

func TestABurstIsCommittedWhole(t *testing.T) {
	a, b := pair(nil, nil)
	settle(a, b)
	write(a, 1, 100)
	datagrams := next(a, b)
	for i, datagram := range datagrams {
		if taken := b.Take(); len(taken) > 0 || datagram.Stream {
			t.Errorf("%d records can be committed before datagram %d, or it is a stream", len(taken), i)
		}
		b.Receive(datagram.Message)
	}
	if taken := b.Take(); len(datagrams) != 9 || len(taken) != 100 || len(next(b, a)) > 0 {
		t.Errorf("%d datagrams, want 9, bring %d records, or are answered by a pull", len(datagrams), len(taken))
	}
}
