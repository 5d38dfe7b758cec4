package protocol

import (
	"cmp"
	"math"
	"slices"

	"gdprank/crdt"
)

// A Kind says what a message is for. A message of an unknown kind is ignored.
type Kind uint8

// The kinds of message. Each can be lost, repeated, delayed or replayed without harm.
const (
	// Push has Records that the sender just made, and Spans that it wants confirmed.
	Push Kind = iota + 1
	// Confirm has Spans that the sender has on disk.
	Confirm
	// Probe has the sender's Digest and Clock.
	Probe
	// Report answers a probe with Digest, Clock and Echo. If the digests differ, it also describes the sender's
	// vector: as a Detail does or, with no Sections, whole as Spans.
	Report
	// Offer has Spans that the sender holds and the receiver seems to lack.
	Offer
	// Pull has Spans that the sender lacks. Part.Offset says how much of the very first record it has already.
	Pull
	// Supply answers a pull with Records, or with a Part of the one record that its Spans name.
	Supply
	// Goodbye says that the sender is leaving on purpose.
	Goodbye
	// Compare has Sections in which the two vectors differ.
	Compare
	// Detail answers a Compare with Sections that cover the same origins, and with the entries of the listed ones as Spans.
	Detail
)

// A Message is what nodes say to each other.
type Message struct {
	Kind Kind
	From ID
	// Streams asks for answers over TCP, because the sender's datagrams go unanswered.
	Streams bool
	// Behind counts the records before these that are in other datagrams of the same burst, and may yet arrive.
	Behind      uint64
	Clock, Echo int64 // microseconds since 1970: the sender's clock, and the probe's
	Digest      crdt.Digest
	Spans       []Span
	Records     []crdt.Record
	// Budget is the most bytes of records that the sender wants in one message.
	Budget int
	// Stage says how far the sender has caught up.
	Stage Stage
	// Serial numbers a Pull or a Compare, and its answer repeats it.
	Serial   uint64
	Sections []Section // in order, and not overlapping
	Part     Part
}

// A Section is the entries of a vector for the origins from First to Last.
type Section struct {
	First, Last crdt.Origin
	// Sum is a hash of the entries, or 0 if the message lists them among its Spans.
	Sum uint64
}

var wholeVector = Section{First: 0, Last: math.MaxUint64}

func (s Section) listed() bool                { return s.Sum == 0 }
func (s Section) has(origin crdt.Origin) bool { return s.First <= origin && origin <= s.Last }

// A Part is a piece of a record that is over the budget of a pull.
type Part struct {
	Offset int // of Bytes in the encoded record
	Size   int // of the whole encoded record
	Bytes  []byte
}

// A Span is the records of one origin from First to Last.
type Span struct {
	Origin      crdt.Origin
	First, Last uint64
}

func (s Span) first() crdt.Dot { return crdt.Dot{Origin: s.Origin, Number: s.First} }
func (s Span) last() crdt.Dot  { return crdt.Dot{Origin: s.Origin, Number: s.Last} }

// spansOf returns all records up to each dot.
func spansOf(dots []crdt.Dot) (spans []Span) {
	for _, dot := range dots {
		spans = append(spans, Span{dot.Origin, 1, dot.Number})
	}
	return spans
}

// A spanSet has one span for each origin, in order of origin.
type spanSet []Span

// add widens the origin's span to take in another.
func (s *spanSet) add(span Span) {
	i, found := slices.BinarySearchFunc(*s, span, func(a, b Span) int { return cmp.Compare(a.Origin, b.Origin) })
	if !found {
		*s = slices.Insert(*s, i, span)
		return
	}
	held := &(*s)[i]
	held.First = min(held.First, span.First)
	held.Last = max(held.Last, span.Last)
}
