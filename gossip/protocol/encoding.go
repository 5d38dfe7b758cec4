package protocol

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"gdprank/crdt"
	"gdprank/crdt/pack"
)

// A message is a msgpack array of the format version and the fields of [Message] in order, with those of its Part
// last. A later release may add more. Spans and sections are packed as binary data, three 64-bit words each.
const (
	messageVersion = 1
	messageFields  = 17
)

const (
	// datagramSize is the largest message that goes as one UDP packet. With memberlist's label and encryption
	// it still fits an Ethernet frame.
	datagramSize = 1200
	// envelopeSize is the most that a message takes beside its spans, sections, records and part.
	envelopeSize = 104
	tripleSize   = 24 // a span or a section
	recordFrame  = 5  // what a record takes beside its own bytes
	// maxRecord bounds the size that a part may declare. It is well over the largest record that a node makes.
	maxRecord = 64 << 20
)

// size is at least the length of the encoded message.
func (m Message) size() int {
	return envelopeSize + tripleSize*(len(m.Spans)+len(m.Sections)) + sizeOf(m.Records) + len(m.Part.Bytes)
}

func sizeOf(records []crdt.Record) (size int) {
	for _, record := range records {
		size += len(record.Encoded) + recordFrame
	}
	return size
}

// Encode returns the message's bytes.
func (m Message) Encode() []byte {
	var streams uint64
	if m.Streams {
		streams = 1
	}
	var spans, sections []byte
	for _, s := range m.Spans {
		spans = appendTriple(spans, uint64(s.Origin), s.First, s.Last)
	}
	for _, s := range m.Sections {
		sections = appendTriple(sections, uint64(s.First), uint64(s.Last), s.Sum)
	}
	w := pack.NewWriter(m.size())
	w.Array(messageFields)
	w.Uint(messageVersion)
	w.Uint(uint64(m.Kind))
	w.Uint(uint64(m.From))
	w.Uint(streams)
	w.Uint(m.Behind)
	w.Uint(uint64(m.Clock))
	w.Uint(uint64(m.Echo))
	w.Bytes(m.Digest[:])
	w.Bytes(spans)
	w.Array(len(m.Records))
	for _, record := range m.Records {
		w.Bytes(record.Encoded)
	}
	w.Uint(uint64(m.Budget))
	w.Uint(uint64(m.Stage))
	w.Uint(m.Serial)
	w.Bytes(sections)
	w.Uint(uint64(m.Part.Offset))
	w.Uint(uint64(m.Part.Size))
	w.Bytes(m.Part.Bytes)
	return w.Packed()
}

// Decode reads a message and verifies its records, which then share the given bytes.
func Decode(encoded []byte) (m Message, err error) {
	r := pack.NewReader(encoded)
	if fields := r.Array(1); fields < messageFields {
		r.Fail(fmt.Errorf("%d fields, where %d are needed", fields, messageFields))
	}
	if version := r.Uint(math.MaxUint64); version != messageVersion {
		r.Fail(fmt.Errorf("its format version is %d, and this release reads %d", version, messageVersion))
	}
	m.Kind = Kind(r.Uint(math.MaxUint8))
	m.From = ID(r.Uint(math.MaxUint64))
	m.Streams = r.Uint(1) == 1
	m.Behind = r.Uint(math.MaxUint32)
	m.Clock = int64(r.Uint(math.MaxUint64))
	m.Echo = int64(r.Uint(math.MaxUint64))
	copy(m.Digest[:], r.Bytes())
	m.Spans = readSpans(r)
	m.Records = readRecords(r)
	m.Budget = int(r.Uint(math.MaxInt32))
	m.Stage = Stage(r.Uint(math.MaxUint8))
	m.Serial = r.Uint(math.MaxUint64)
	m.Sections = readSections(r)
	m.Part = readPart(r)
	return m, r.Err()
}

func appendTriple(to []byte, a, b, c uint64) []byte {
	to = binary.BigEndian.AppendUint64(to, a)
	to = binary.BigEndian.AppendUint64(to, b)
	return binary.BigEndian.AppendUint64(to, c)
}

func readTriples[T any](r *pack.Reader, build func(a, b, c uint64) T) []T {
	packed := r.Bytes()
	if len(packed) < tripleSize {
		return nil
	}
	values := make([]T, 0, len(packed)/tripleSize)
	for ; len(packed) >= tripleSize; packed = packed[tripleSize:] {
		word := binary.BigEndian.Uint64
		values = append(values, build(word(packed), word(packed[8:]), word(packed[16:])))
	}
	return values
}

func readSpans(r *pack.Reader) []Span {
	spans := readTriples(r, func(origin, first, last uint64) Span { return Span{crdt.Origin(origin), first, last} })
	for _, s := range spans {
		if s.First == 0 || s.First > s.Last || s.Last > math.MaxInt64 {
			r.Fail(errors.New("a span is empty"))
			return nil
		}
	}
	return spans
}

func readSections(r *pack.Reader) []Section {
	sections := readTriples(r, func(first, last, sum uint64) Section { return Section{crdt.Origin(first), crdt.Origin(last), sum} })
	for i, s := range sections {
		if s.First > s.Last || i > 0 && s.First <= sections[i-1].Last {
			r.Fail(errors.New("its sections are out of order"))
			return nil
		}
	}
	return sections
}

func readRecords(r *pack.Reader) (records []crdt.Record) {
	count := r.Array(crdt.LeastRecord)
	records = slices.Grow(records, count)
	for range count {
		record, err := crdt.Unseal(r.Bytes())
		if err != nil {
			r.Fail(err)
			return nil
		}
		records = append(records, record)
	}
	return records
}

func readPart(r *pack.Reader) (part Part) {
	part.Offset = int(r.Uint(maxRecord))
	part.Size = int(r.Uint(maxRecord))
	if bytes := r.Bytes(); len(bytes) > 0 {
		part.Bytes = bytes
	}
	return part
}
