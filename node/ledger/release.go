package ledger

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/store/index"
)

// A Digest stands for a table's board, and for the source, country, year and value of each of its figures, in any order.
// Releases with the same digest are twins.
type Digest [2]uint64

// A Release is what tells one table from another, whatever its id.
type Release struct {
	ID string
	Variant
	AsOf gdp.Date // the latest of its dates

	Digest  Digest
	sources uint64 // a hash of its board and its sources
}

// ReleaseOf describes a table, which need not be dated or held.
func ReleaseOf(in *event.Ingestion) Release {
	r := Release{ID: in.ID, Variant: Variant{in.Hash, in.Stamp}}
	sources := make([]uint64, len(in.Labels))
	for i, label := range in.Labels {
		sources[i] = xxhash.Sum64(newValue().name(in.Board.ID).raw(label.Source))
		r.AsOf = max(r.AsOf, label.AsOf)
	}
	for i := range in.Len() {
		f := in.Figure(i)
		register, value := mix(sources[f.Label]^uint64(f.Country)<<16^uint64(f.Year)), math.Float64bits(f.Value)
		r.Digest[0] += mix(register ^ value)
		r.Digest[1] += mix(register + mix(value))
	}
	for _, source := range slices.Compact(slices.Sorted(slices.Values(sources))) {
		r.sources += source
	}
	return r
}

func (p packer) digest(d Digest) packer { return p.uint64(d[0]).uint64(d[1]) }

func (u *unpacker) digest() Digest { return Digest{u.uint64(), u.uint64()} }

func (r Release) sourcesPrefix() packer { return newKey(keyNewest).uint64(r.sources) }

func publishedPrefix(board string) packer { return newKey(keyPublished).name(board) }

func (r Release) entries(board string, retracted bool, put func(index.Entry)) {
	value := newValue().identity(r.ID, r.Hash).date(r.Stamp).date(r.AsOf).digest(r.Digest).uint64(r.sources)
	put(entryOf(newKey(keyRelease).digest(r.Digest).identity(r.ID, r.Hash), value))
	if !retracted {
		put(entryOf(r.sourcesPrefix().date(r.AsOf).date(r.Stamp).identity(r.ID, r.Hash), value))
		put(entryOf(publishedPrefix(board).date(r.AsOf).identity(r.ID, r.Hash), value))
	}
}

func unpackRelease(entry index.Entry) Release {
	u := unpacker{entry.Value}
	return Release{u.name(), Variant{u.hash(), u.date()}, u.date(), u.digest(), u.uint64()}
}

// Twins returns the releases with a digest, retracted or not, and the retracted undated tables with it.
func (s *Snapshot) Twins(digest Digest) (twins []Release) {
	for entry := range s.view.All(string(newKey(keyRelease).digest(digest))) {
		twins = append(twins, unpackRelease(entry))
	}
	return twins
}

// IsNewest reports whether a held release is not retracted, and no other of its board and sources is later: by its
// date, and then by its stamp.
func (s *Snapshot) IsNewest(r Release) bool {
	entry, found := s.view.Last(string(r.sourcesPrefix()))
	return found && unpackRelease(entry) == r
}

// LastPublished returns the date of a board's latest release that is not retracted, if it has any.
func (s *Snapshot) LastPublished(board string) (date gdp.Date, found bool) {
	entry, found := s.view.Last(string(publishedPrefix(board)))
	if !found {
		return gdp.Undated, false
	}
	return unpackRelease(entry).AsOf, true
}
