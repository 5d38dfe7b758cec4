package crdt

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

// An Origin is the random id under which one run of a process numbers its records 1, 2, 3.
type Origin uint64

func (o Origin) String() string { return fmt.Sprintf("%016x", uint64(o)) }

// A Dot names one record.
type Dot struct {
	Origin Origin
	Number uint64
}

// Compare orders dots by origin, then number.
func (d Dot) Compare(other Dot) int {
	return cmp.Or(cmp.Compare(d.Origin, other.Origin), cmp.Compare(d.Number, other.Number))
}

// A Vector says which records are held: of each origin, those from 1 to its entry.
type Vector map[Origin]uint64

// Covers reports whether the record is held.
func (v Vector) Covers(dot Dot) bool { return v[dot.Origin] >= dot.Number }

// Raise makes the vector cover the dot.
func (v *Vector) Raise(dot Dot) {
	if v.Covers(dot) {
		return
	}
	if *v == nil {
		*v = Vector{}
	}
	(*v)[dot.Origin] = dot.Number
}

// Join takes the higher entry of each origin.
func (v *Vector) Join(other Vector) {
	for origin, number := range other {
		v.Raise(Dot{origin, number})
	}
}

// Beyond counts the records that v covers and other does not.
func (v Vector) Beyond(other Vector) (count uint64) {
	for origin, number := range v {
		count += number - min(number, other[origin])
	}
	return count
}

// Ahead returns the entries of v that are higher than other's.
func (v Vector) Ahead(other Vector) Vector {
	ahead := maps.Clone(v)
	maps.DeleteFunc(ahead, func(origin Origin, number uint64) bool { return number <= other[origin] })
	return ahead
}

// Dots returns the last record of each origin, in order of origin.
func (v Vector) Dots() []Dot {
	dots := make([]Dot, 0, len(v))
	for _, origin := range slices.Sorted(maps.Keys(v)) {
		dots = append(dots, Dot{origin, v[origin]})
	}
	return dots
}

// A Digest stands for a whole vector.
type Digest [16]byte

// Digest is equal for two vectors exactly when they cover the same records.
func (v Vector) Digest() Digest { return DigestOf(v.Dots()) }

// DigestOf returns the digest of the vector whose entries are the dots, which must be in order of origin.
func DigestOf(dots []Dot) Digest {
	entries := make([]byte, 0, 16*len(dots))
	for _, dot := range dots {
		entries = dot.Append(entries)
	}
	sum := sha256.Sum256(entries)
	return Digest(sum[:])
}

// Append adds the dot's 16 bytes, which sort as dots do.
func (d Dot) Append(to []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(to, uint64(d.Origin)), d.Number)
}
