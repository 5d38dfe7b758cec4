package ledger

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

// IsRelease reports whether an ingestion, whose rows these are, is a dated table.
func IsRelease(in *event.Ingestion, rows []ranking.CountryRow) bool {
	return rows[0].Class.Is(ranking.InTable) && in.Dated()
}

// A Release is what tells one table from another, whatever its id. Two with the same figures are twins.
type Release struct {
	ID string
	Variant
	AsOf gdp.Date // the latest of its dates

	figures [2]uint64 // a digest of its board and of each figure's source, country, year and value, in any order
	sources uint64    // a digest of its board and its sources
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
		r.figures[0] += mix(register ^ value)
		r.figures[1] += mix(register + mix(value))
	}
	for _, source := range slices.Compact(slices.Sorted(slices.Values(sources))) {
		r.sources += source
	}
	return r
}

func (r Release) twinsPrefix() packer {
	return newKey(keyRelease).uint64(r.figures[0]).uint64(r.figures[1])
}

func (r Release) sourcesPrefix() packer { return newKey(keyNewest).uint64(r.sources) }

func (r Release) entries(retracted bool, put func(index.Entry)) {
	value := newValue().identity(r.ID, r.Hash).date(r.Stamp).date(r.AsOf).uint64(r.figures[0]).uint64(r.figures[1]).uint64(r.sources)
	put(entryOf(r.twinsPrefix().identity(r.ID, r.Hash), value))
	if !retracted {
		put(entryOf(r.sourcesPrefix().date(r.AsOf).date(r.Stamp).identity(r.ID, r.Hash), value))
	}
}

func unpackRelease(entry index.Entry) Release {
	u := unpacker{entry.Value}
	return Release{u.name(), Variant{u.hash(), u.date()}, u.date(), [2]uint64{u.uint64(), u.uint64()}, u.uint64()}
}

// Twins returns the held releases that have the same figures as one, retracted or not, and itself if it is held.
func (s *Snapshot) Twins(r Release) (twins []Release) {
	for entry := range s.view.All(string(r.twinsPrefix())) {
		twins = append(twins, unpackRelease(entry))
	}
	return twins
}

// IsNewest reports whether a held release is not retracted, and no other of its board and sources is later: by its
// date, and then by its stamp.
func (s *Snapshot) IsNewest(r Release) bool {
	prefix := string(r.sourcesPrefix())
	entry, found := s.view.Before(prefix, index.End(prefix))
	return found && unpackRelease(entry) == r
}

// ReleaseAt returns an ingestion that Lookup gave, if it is a release.
func (s *Snapshot) ReleaseAt(id string, held Held, v Variant) (Release, bool) {
	if summary, ok := s.Summary(id, v); !ok || !summary.First.Class.Is(ranking.InTable) {
		return Release{}, false
	}
	state, ok := s.ingestionState(id, held, v)
	if !ok || !state.ingestion.Dated() {
		return Release{}, false
	}
	return ReleaseOf(state.ingestion), true
}
