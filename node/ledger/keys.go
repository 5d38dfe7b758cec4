package ledger

import (
	"encoding/binary"
	"math"
	"strings"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/store/index"
)

// indexVersion must change with anything in this package's keys or values, and with any rule that decides what they
// hold. An index of another version is rebuilt.
const indexVersion = 6

// The first byte of each kind of key. An identity is an id, a zero byte and a hash, which sorts as rule 1 breaks ties.
const (
	keyTotals     = 'a' // → version, counts, last stamp, fingerprint, sketch
	keyBoard      = 'b' // board → its extent, and a hash of its countries, at the last checkpoint
	keyCovered    = 'c' // origin → the number of its last record that is applied
	keyPublished  = 'd' // board, as_of, identity → a Release; while not retracted
	keyHistory    = 'h' // group, as_of, time, identity → one country's figures; see history.go
	keyListing    = 'l' // stamp, identity → a Summary
	keyNewest     = 'n' // hash of board and sources, as_of, stamp, identity → a Release; while not retracted
	keySource     = 'p' // board, publisher, hash of the source, as_of, identity → the source; while not retracted
	keyRelease    = 'r' // digest of the figures, identity → a Release
	keyCountry    = 's' // board, country → its best figures at the last checkpoint
	keyTitle      = 't' // board, stamp, identity → title and unit; while not retracted
	keyWithdrawal = 'w' // id, country, year → the earliest withdrawal
	keyID         = 'z' // id → a Held; sorts last, so that random ids are what overflows into a save's journal
)

// A packer builds a key or a value. Its fixed-size numbers are big-endian, so that keys sort by them.
// A text follows its length. A name ends in a zero byte instead, so that keys sort by it, and can be a prefix.
type packer []byte

func (p packer) byte(b byte) packer                      { return append(p, b) }
func (p packer) uint16(n uint16) packer                  { return binary.BigEndian.AppendUint16(p, n) }
func (p packer) uint32(n uint32) packer                  { return binary.BigEndian.AppendUint32(p, n) }
func (p packer) uint64(n uint64) packer                  { return binary.BigEndian.AppendUint64(p, n) }
func (p packer) count(n int) packer                      { return binary.AppendUvarint(p, uint64(n)) }
func (p packer) date(d gdp.Date) packer                  { return p.uint64(uint64(d)) }
func (p packer) float(f float64) packer                  { return p.uint64(math.Float64bits(f)) }
func (p packer) raw(s string) packer                     { return append(p, s...) }
func (p packer) text(s string) packer                    { return p.count(len(s)).raw(s) }
func (p packer) name(id string) packer                   { return p.raw(id).byte(0) }
func (p packer) hash(h event.Hash) packer                { return append(p, h[:]...) }
func (p packer) identity(id string, h event.Hash) packer { return p.name(id).hash(h) }

func (p packer) flag(set bool) packer {
	if set {
		return p.byte(1)
	}
	return p.byte(0)
}

// newKey starts a key, with room for most.
func newKey(kind byte) packer { return append(make(packer, 0, 128), kind) }

// newValue starts a value, with room for most.
func newValue() packer { return make(packer, 0, 128) }

func entryOf(key, value packer) index.Entry {
	return index.Entry{Key: string(key), Value: string(value)}
}

// An unpacker reads what a packer wrote. The index has verified the bytes, so it checks nothing.
type unpacker struct{ rest string }

func (u *unpacker) take(n int) string {
	taken := u.rest[:n]
	u.rest = u.rest[n:]
	return taken
}

func (u *unpacker) more() bool       { return u.rest != "" }
func (u *unpacker) byte() byte       { return u.take(1)[0] }
func (u *unpacker) flag() bool       { return u.byte() == 1 }
func (u *unpacker) uint16() uint16   { return binary.BigEndian.Uint16([]byte(u.take(2))) }
func (u *unpacker) uint32() uint32   { return binary.BigEndian.Uint32([]byte(u.take(4))) }
func (u *unpacker) uint64() uint64   { return binary.BigEndian.Uint64([]byte(u.take(8))) }
func (u *unpacker) date() gdp.Date   { return gdp.Date(u.uint64()) }
func (u *unpacker) float() float64   { return math.Float64frombits(u.uint64()) }
func (u *unpacker) text() string     { return u.take(u.count()) }
func (u *unpacker) hash() event.Hash { return event.Hash([]byte(u.take(len(event.Hash{})))) }

func (u *unpacker) count() int {
	n, size := binary.Uvarint([]byte(u.rest[:min(len(u.rest), binary.MaxVarintLen64)]))
	u.take(size)
	return int(n)
}

func (u *unpacker) name() string {
	name := u.take(strings.IndexByte(u.rest, 0))
	u.take(1)
	return name
}
