package crdt

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"gdprank/crdt/pack"
)

const (
	envelopeVersion = 1
	checksumSize    = 4
	// LeastRecord is the size of the smallest encoded record.
	LeastRecord = 13
	// LargestRecord is more than any encoded record takes.
	LargestRecord = 16 << 20
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A Kind says what a record's payload means. Storage and gossip carry every kind, known or not.
type Kind uint8

// StandIn is the kind of a record that only holds another's number, in a log that has a part of the records.
// Under one dot it has other bytes than the original, so it must never reach a log that is whole.
const StandIn Kind = 127

// A Record is one event, sealed by its origin. It is stored and relayed as the same bytes: the msgpack array
// [version, origin, number, kind, payload, checksum], where the checksum is the CRC-32C of all bytes before its four.
type Record struct {
	Dot
	Kind    Kind
	Payload []byte // a part of Encoded
	Encoded []byte
}

// Seal makes a record.
func Seal(dot Dot, kind Kind, payload []byte) Record {
	w := pack.NewWriter(len(payload) + 32)
	w.Array(6)
	w.Uint(envelopeVersion)
	w.Uint(uint64(dot.Origin))
	w.Uint(dot.Number)
	w.Uint(uint64(kind))
	w.Bytes(payload)
	w.Text("\x00\x00\x00\x00")
	encoded := w.Packed()
	end := len(encoded) - checksumSize
	binary.BigEndian.PutUint32(encoded[end:], crc32.Checksum(encoded[:end], castagnoli))
	end -= 2 // the checksum's msgpack header
	return Record{dot, kind, encoded[end-len(payload) : end : end], encoded}
}

// Unseal verifies and reads a record, which then shares the given bytes.
func Unseal(encoded []byte) (Record, error) {
	end := len(encoded) - checksumSize
	if end < 0 || binary.BigEndian.Uint32(encoded[end:]) != crc32.Checksum(encoded[:end], castagnoli) {
		return Record{}, errors.New("a record's checksum is wrong")
	}
	record := Record{Encoded: encoded}
	r := pack.NewReader(encoded)
	r.Fields(6)
	if version := r.Uint(math.MaxUint64); version != envelopeVersion {
		r.Fail(fmt.Errorf("its format version is %d, and this release reads %d", version, envelopeVersion))
	}
	record.Origin = Origin(r.Uint(math.MaxUint64))
	record.Number = r.Uint(math.MaxInt64)
	record.Kind = Kind(r.Uint(math.MaxUint8))
	record.Payload = r.Bytes()
	if len(r.Bytes()) != checksumSize || record.Number == 0 {
		r.Fail(errors.New("it lacks a number or a checksum"))
	}
	r.End()
	if err := r.Err(); err != nil {
		return Record{}, fmt.Errorf("a record is unreadable: %w", err)
	}
	return record, nil
}

// WriteFramed writes a record after its length, as 4 big-endian bytes.
func (r Record) WriteFramed(w *bufio.Writer) error {
	_, _ = w.Write(binary.BigEndian.AppendUint32(w.AvailableBuffer(), uint32(len(r.Encoded)))) // w keeps its first error
	_, err := w.Write(r.Encoded)
	return err
}

// ReadFramed reads and verifies what WriteFramed wrote.
func ReadFramed(r io.Reader) (Record, error) {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return Record{}, err
	}
	encoded := make([]byte, min(size, LargestRecord))
	if _, err := io.ReadFull(r, encoded); err != nil {
		return Record{}, err
	}
	return Unseal(encoded)
}
