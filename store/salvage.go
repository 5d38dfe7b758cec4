package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"time"

	"gdprank/crdt"
)

// ErrNothingToSalvage means that a file holds no record whose checksum holds.
var ErrNothingToSalvage = errors.New("it holds no sound record")

// Salvaged says what became of a damaged file's records. Its JSON is part of what gdprank salvage prints.
type Salvaged struct {
	Held       crdt.Vector `json:"-"` // by the new store
	Recovered  uint64      `json:"recovered"`
	Renumbered uint64      `json:"renumbered"` // of those recovered: they followed a gap, and have a new origin
	// Unconfirmed is how many of those recovered are missing from the only list of commits that survives. They are of
	// the last commit, or of one that failed.
	Unconfirmed uint64 `json:"unconfirmed"`
	Uncommitted uint64 `json:"uncommitted"`      // sound records that were left out, since their commit is known to have failed
	Lost        uint64 `json:"lost"`             // at least
	Exact       bool   `json:"exact"`            // the file says just what was committed, so no more than Lost are lost
	Gaps        []Gap  `json:"gaps"`             // the lost records whose numbers are known
	Unreadable  int64  `json:"unreadable_bytes"` // that the disk did not deliver
}

// A Gap is a range of one origin's records that is lost.
type Gap struct {
	Origin string `json:"origin"` // as [crdt.Origin] spells it
	First  uint64 `json:"first"`
	Last   uint64 `json:"last"`
	// After and Before are the times of the records on either side, or zero where there is none.
	After  time.Time `json:"after,omitzero"`
	Before time.Time `json:"before,omitzero"`
}

// Salvage makes the store in dir from every sound record in a store's file, wherever it lies. The new file appears
// whole or not at all. It reads the file twice, and remembers only where each extent of records lies.
func Salvage(ctx context.Context, damaged io.ReaderAt, size int64, dir string, timeOf func(crdt.Record) time.Time) (Salvaged, error) {
	file := &failingFile{file: damaged, size: size, unreadable: map[int64]bool{}}
	source := &scanner{file: file}
	extents, seen, err := findExtents(ctx, source)
	if err != nil {
		return Salvaged{}, err
	}
	listed := readListing(file)
	if hasOtherOrigin(listed.held, seen) && hasOtherOrigin(seen, listed.held) {
		listed.held = nil // the key of an origin's only record may be damaged
	}
	exact := listed.held != nil && listed.newest
	if len(extents) == 0 && (!exact || listed.count > 0) {
		return Salvaged{}, ErrNothingToSalvage
	}
	c := copier{source: source, listed: listed.held, timeOf: timeOf, report: Salvaged{Held: crdt.Vector{}, Exact: exact}}
	expected := listed.held
	if !exact {
		seen.Join(listed.held)
		expected = seen
	}
	err = build(dir, func(s *Store) error {
		c.store = s
		return c.copyAll(ctx, extents, expected)
	})
	if listed.count > c.report.Recovered {
		c.report.Lost = max(c.report.Lost, listed.count-c.report.Recovered)
	}
	c.report.Unreadable = int64(len(file.unreadable)) * diskBlock
	return c.report, err
}

// A listing is what a damaged file's tree still says of the records that were committed.
type listing struct {
	count  uint64      // of the records, or 0 if that is unknown
	held   crdt.Vector // nil unless the whole tree is sound
	newest bool        // it is known to be that of the last commit
}

// readListing walks the tree of the newest meta page that is sound.
func readListing(file *failingFile) listing {
	var metas []meta
	for offset := uint64(0); offset <= 64<<10; offset = max(2*offset, diskBlock) { // the second lies one page in
		if m, err := readMeta(file.file, offset); err == nil && (offset == 0 || offset == m.pageSize) {
			metas = append(metas, m)
		}
	}
	if len(metas) == 0 {
		return listing{}
	}
	m, other := metas[0], metas[len(metas)-1]
	if other.txid > m.txid {
		m, other = other, m
	}
	keys := keyCheck{held: crdt.Vector{}}
	tree := newWalk(file, m.pageSize, min(m.pages, uint64(file.size)/m.pageSize+1), allLeaves, keys.add)
	err := tree.tree(m.root, nil, 0)
	if tree.bucketName != string(bucket) {
		return listing{}
	}
	found := listing{count: tree.bucketSequence, newest: m.txid == other.txid+1}
	if found.count > m.pages*m.pageSize/crdt.LeastRecord {
		found.count = 0 // which is itself damaged
	}
	if err == nil && keys.err == nil && keys.held.Beyond(nil) == found.count {
		found.held = keys.held
	}
	return found
}

// hasOtherOrigin reports whether one vector has an origin that the other lacks.
func hasOtherOrigin(v, other crdt.Vector) bool {
	for origin := range v {
		if other[origin] == 0 {
			return true
		}
	}
	return false
}

// An extent is a part of the file in which the sound records are those of one origin, in order and with none missing.
// Extents overlap in their numbers, since free pages keep old copies.
type extent struct {
	first      crdt.Dot
	last       uint64
	start, end int64
}

// findExtents returns each origin's extents in order, and the highest number seen of each origin, sound or not.
func findExtents(ctx context.Context, source *scanner) (extents map[crdt.Origin][]extent, seen crdt.Vector, err error) {
	extents, seen = map[crdt.Origin][]extent{}, crdt.Vector{}
	var previous crdt.Dot
	err = source.scan(ctx, 0, source.file.size, func(f candidate) error {
		seen.Raise(f.Dot)
		if !f.sound {
			return nil
		}
		if own := extents[f.Origin]; len(own) > 0 && previous == (crdt.Dot{Origin: f.Origin, Number: f.Number - 1}) {
			own[len(own)-1].last, own[len(own)-1].end = f.Number, f.end
		} else {
			extents[f.Origin] = append(own, extent{f.Dot, f.Number, f.start, f.end})
		}
		previous = f.Dot
		return nil
	})
	for _, own := range extents {
		slices.SortFunc(own, func(a, b extent) int { return a.first.Compare(b.first) })
	}
	return extents, seen, err
}

// A copier fills the new store, one origin after another.
type copier struct {
	source *scanner
	listed crdt.Vector
	timeOf func(crdt.Record) time.Time
	store  *Store
	report Salvaged

	previous  crdt.Record // the last that was copied of this origin, as it was found; at first, just number 0
	afterGap  uint64      // the number of the first record after the last gap, or 1
	chunk     []crdt.Record
	chunkSize int
}

func (c *copier) copyAll(ctx context.Context, extents map[crdt.Origin][]extent, expected crdt.Vector) error {
	for origin, own := range extents {
		counted := expected[origin]
		for _, e := range own {
			if e.last > counted {
				c.report.Uncommitted += e.last - max(counted, e.first.Number-1)
				counted = e.last
			}
		}
	}
	for _, last := range expected.Dots() {
		c.previous, c.afterGap = crdt.Record{Dot: crdt.Dot{Origin: last.Origin}}, 1
		for _, e := range extents[last.Origin] {
			if err := c.copyExtent(ctx, e, min(e.last, last.Number)); err != nil {
				return err
			}
		}
		if c.previous.Number < last.Number {
			c.noteGap(last.Number, time.Time{})
		}
	}
	return c.flush()
}

// copyExtent copies those of an extent's records, up to a number, that no earlier extent held.
func (c *copier) copyExtent(ctx context.Context, e extent, last uint64) error {
	next := crdt.Dot{Origin: e.first.Origin, Number: max(e.first.Number, c.previous.Number+1)}
	if next.Number > last {
		return nil
	}
	err := c.source.scan(ctx, e.start, e.end, func(f candidate) error {
		if !f.sound || f.Dot != next || next.Number > last {
			return nil
		}
		next.Number++
		return c.copyRecord(f.Record)
	})
	if err == nil && next.Number <= last {
		return errors.New("the file reads differently each time: copy it to a sound disk, and salvage the copy")
	}
	return err
}

func (c *copier) copyRecord(found crdt.Record) error {
	record, err := crdt.Unseal(bytes.Clone(found.Encoded))
	if err != nil {
		return err
	}
	if record.Number > c.previous.Number+1 {
		c.noteGap(record.Number-1, c.timeOf(record))
		c.afterGap = record.Number
	}
	c.previous = record
	c.report.Recovered++
	if c.listed != nil && !c.listed.Covers(record.Dot) {
		c.report.Unconfirmed++
	}
	if c.afterGap > 1 {
		record = crdt.Seal(renumber(record.Dot, c.afterGap), record.Kind, record.Payload)
		c.report.Renumbered++
	}
	if c.report.Held.Covers(record.Dot) { // an earlier salvage made this very record
		return nil
	}
	c.report.Held.Raise(record.Dot)
	c.chunk, c.chunkSize = append(c.chunk, record), c.chunkSize+len(record.Encoded)
	if c.chunkSize < backupChunk {
		return nil
	}
	return c.flush()
}

// renumber gives a dot to a record that follows a gap, since an origin's numbers may have none. The new origin depends
// only on where the gap ends. So a new dot means the same record wherever and however often it is made, and the old
// dots stay free for a peer that still has the lost records.
func renumber(dot crdt.Dot, afterGap uint64) crdt.Dot {
	sum := sha256.Sum256(crdt.Dot{Origin: dot.Origin, Number: afterGap}.Append([]byte("gdprank salvage")))
	return crdt.Dot{Origin: crdt.Origin(binary.BigEndian.Uint64(sum[:])), Number: dot.Number - afterGap + 1}
}

// noteGap reports as lost all records after the previous one, up to a number.
func (c *copier) noteGap(last uint64, before time.Time) {
	gap := Gap{Origin: c.previous.Origin.String(), First: c.previous.Number + 1, Last: last, Before: before}
	if c.previous.Number > 0 {
		gap.After = c.timeOf(c.previous)
	}
	c.report.Gaps = append(c.report.Gaps, gap)
	c.report.Lost += gap.Last - gap.First + 1
}

func (c *copier) flush() error {
	err := c.store.Append(c.chunk)
	c.chunk, c.chunkSize = nil, 0
	return err
}
