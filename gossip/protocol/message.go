package protocol

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"gdprank/crdt"
	"gdprank/crdt/pack"
)

const (
	messageVersion = 1
	spanSize       = 24
	// datagramSize is the largest message that goes as one UDP packet. With memberlist's label and encryption
	// it still fits an Ethernet frame.
	datagramSize = 1200
	// envelopeSize is the most that a message takes beside its spans and records; each record adds recordFrame.
	envelopeSize = 64
	recordFrame  = 5
)

// A Kind says what a message is for. A message of an unknown kind is ignored.
type Kind uint8

// The kinds of message. Each can be lost, repeated, delayed or replayed without harm.
const (
	Push    Kind = iota + 1 // Records that the sender just made, and Spans that it wants confirmed
	Confirm                 // Spans that the sender has on disk
	Probe                   // the sender's Digest and Clock
	Report                  // the answer to a probe: Digest, Clock, Echo and, if the digests differ, the vector as Spans
	Offer                   // the sender's vector as Spans, when a report showed that the receiver lacks something
	Pull                    // Spans that the sender lacks
	Supply                  // Records that answer a pull
	Goodbye                 // the sender is leaving on purpose
)

// A Span is the records of one origin from First to Last.
type Span struct {
	Origin      crdt.Origin
	First, Last uint64
}

// A Message is what nodes say to each other. It is a msgpack array of the format version and these fields in order;
// a later release may add more.
type Message struct {
	Kind Kind
	From ID
	// Streams asks for answers over TCP, because the sender's datagrams go unanswered.
	Streams bool
	// Behind counts the records sent just before these in other datagrams, which these may well overtake.
	Behind      uint64
	Clock, Echo int64 // microseconds since 1970: the sender's clock, and the probe's
	Digest      crdt.Digest
	Spans       []Span
	Records     []crdt.Record
}

// size is at least the length of the encoded message.
func (m Message) size() int {
	size := envelopeSize + spanSize*len(m.Spans)
	for _, record := range m.Records {
		size += len(record.Encoded) + recordFrame
	}
	return size
}

// Encode returns the message's bytes.
func (m Message) Encode() []byte {
	return pack.Write(m.size(), func(w *pack.Writer) {
		w.Array(10)
		w.Uint(messageVersion)
		w.Uint(uint64(m.Kind))
		w.Uint(uint64(m.From))
		if m.Streams {
			w.Uint(1)
		} else {
			w.Uint(0)
		}
		w.Uint(m.Behind)
		w.Uint(uint64(m.Clock))
		w.Uint(uint64(m.Echo))
		w.Bytes(m.Digest[:])
		spans := make([]byte, 0, spanSize*len(m.Spans))
		for _, span := range m.Spans {
			spans = binary.BigEndian.AppendUint64(crdt.Dot{Origin: span.Origin, Number: span.First}.Append(spans), span.Last)
		}
		w.Bytes(spans)
		w.Array(len(m.Records))
		for _, record := range m.Records {
			w.Bytes(record.Encoded)
		}
	})
}

// Decode reads a message and verifies its records, which then share the given bytes.
func Decode(encoded []byte) (m Message, err error) {
	err = pack.Read(encoded, func(r *pack.Reader) {
		r.Fields(10)
		if version := r.Uint(math.MaxUint64); version != messageVersion {
			r.Fail(fmt.Errorf("its format version is %d, and this release reads %d", version, messageVersion))
		}
		m.Kind, m.From = Kind(r.Uint(math.MaxUint8)), ID(r.Uint(math.MaxUint64))
		m.Streams, m.Behind = r.Uint(1) == 1, r.Uint(math.MaxUint32)
		m.Clock, m.Echo = int64(r.Uint(math.MaxUint64)), int64(r.Uint(math.MaxUint64))
		copy(m.Digest[:], r.Bytes())
		m.Spans = readSpans(r)
		m.Records = readRecords(r)
	})
	return m, err
}

func readSpans(r *pack.Reader) []Span {
	packed := r.Bytes()
	if len(packed) == 0 {
		return nil
	}
	spans, word := make([]Span, len(packed)/spanSize), binary.BigEndian.Uint64
	for i := range spans {
		spans[i] = Span{crdt.Origin(word(packed)), word(packed[8:]), word(packed[16:])}
		if s := spans[i]; s.First == 0 || s.First > s.Last || s.Last > math.MaxInt64 {
			r.Fail(errors.New("a span is empty"))
		}
		packed = packed[spanSize:]
	}
	return spans
}

// readRecords grows its result only for records that are sound, never by the declared count.
func readRecords(r *pack.Reader) (records []crdt.Record) {
	for range r.Array(crdt.LeastRecord) {
		record, err := crdt.Unseal(r.Bytes())
		if err != nil {
			r.Fail(err)
			return nil
		}
		records = append(records, record)
	}
	return records
}

func spansOf(vector crdt.Vector) (spans []Span) {
	for _, dot := range vector.Dots() {
		spans = append(spans, Span{dot.Origin, 1, dot.Number})
	}
	return spans
}

func (s Span) last() crdt.Dot { return crdt.Dot{Origin: s.Origin, Number: s.Last} }

// widen adds a span to a list that has one span for each origin.
func widen(spans []Span, add Span) []Span {
	for i, span := range spans {
		if span.Origin == add.Origin {
			spans[i] = Span{add.Origin, min(span.First, add.First), max(span.Last, add.Last)}
			return spans
		}
	}
	return append(spans, add)
}
