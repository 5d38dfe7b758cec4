package workbook

import (
	"encoding/binary"
	"unicode/utf16"
)

// biffRecords is a cursor over the records of an xls. Past the end of a record it reads zeros and fails the
// book, so a caller need not check each field.
type biffRecords struct {
	*book
	data []byte // what is left of the current record
	rest []byte // the records after it
}

// next moves to the next record, and returns its type.
func (r *biffRecords) next() (id int) {
	const headerSize = 4
	end := headerSize
	if len(r.rest) >= end {
		id = int(binary.LittleEndian.Uint16(r.rest))
		end += int(binary.LittleEndian.Uint16(r.rest[2:]))
	}
	if end > len(r.rest) {
		r.fail(errCutShort)
		return 0
	}
	r.data, r.rest = r.rest[headerSize:end], r.rest[end:]
	return id
}

// uint reads a little-endian number of so many bytes, going on into a Continue record if it must.
func (r *biffRecords) uint(size uint64) (value uint64) {
	for i := range size {
		if len(r.data) == 0 && (r.next() != recordContinue || len(r.data) == 0) {
			r.fail(errCutShort)
			return 0
		}
		value |= uint64(r.data[0]) << (8 * i)
		r.data = r.data[1:]
	}
	return value
}

func (r *biffRecords) skip(bytes uint64) {
	for ; bytes > 0 && r.err == nil; bytes-- {
		r.uint(1)
	}
}

// The flags of a string.
const (
	stringIsWide       = 1 // it has a second byte for each unit
	stringHasPhonetics = 4
	stringHasFormats   = 8
)

// text reads a string of so many UTF-16 units.
func (r *biffRecords) text(length uint64) string {
	flags := r.uint(1)
	var trailer uint64 // bytes that follow the units
	if flags&stringHasFormats != 0 {
		trailer += 4 * r.uint(2)
	}
	if flags&stringHasPhonetics != 0 {
		trailer += r.uint(4)
	}
	var units []uint16
	for ; length > 0 && r.err == nil; length-- {
		if len(r.data) == 0 { // a Continue record says anew how wide the units are
			flags = r.uint(1)
		}
		units = append(units, uint16(r.uint(1+flags&stringIsWide)))
	}
	r.skip(trailer)
	return string(utf16.Decode(units))
}
