package gdp

import (
	"bytes"
	"math"

	"gdprank/crdt"
)

// Facts is the replicated state: a join-semilattice, because each of its fields is one.
// Everything that a node shows is a function of it.
type Facts struct {
	Ingestions  crdt.Map[string, variants, *variants]
	Retractions crdt.Map[string, crdt.Register[Acceptance], *crdt.Register[Acceptance]]
	Unapplied   crdt.Set[crdt.Dot]
	Figures     crdt.Sketch
}

// Join takes in another node's facts.
func (f *Facts) Join(other Facts) { crdt.JoinFields(f, other) }

// Facts implements [Event].
func (in *Ingestion) Facts() (f Facts) {
	f.ingest(in)
	return f
}

// Facts implements [Event].
func (re Retraction) Facts() (f Facts) {
	var accepted crdt.Register[Acceptance]
	accepted.Offer(re.Acceptance)
	f.Retractions.JoinAt(re.ID, accepted)
	return f
}

// Facts implements [Event].
func (u Unapplied) Facts() (f Facts) {
	f.Unapplied.Add(crdt.Dot(u))
	return f
}

// ingest joins an ingestion's facts in place, which saves making a 16 KiB sketch for each write.
func (f *Facts) ingest(in *Ingestion) {
	f.Ingestions.JoinAt(in.ID, variants{first: in})
	for i := range in.Len() {
		o := in.Observation(i)
		f.Figures.Add(mix(mix(math.Float64bits(o.GDP)) ^ uint64(o.Country)<<16 ^ uint64(o.Year)))
	}
}

// mix is the finalizer of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// variants are the ingestions under one id, in order of hash. There are several only if two sides of a split
// accepted different content under it. Of the copies of one content, the earliest is kept.
// A list's tail is never changed, so states can share it.
type variants struct {
	first *Ingestion
	rest  *variants
}

func (v variants) all() (all []*Ingestion) {
	for at := &v; at != nil && at.first != nil; at = at.rest {
		all = append(all, at.first)
	}
	return all
}

// Join implements [crdt.Lattice].
func (v *variants) Join(other variants) {
	if other.first != nil {
		*v = v.with(other.first)
	}
	if other.rest != nil {
		v.Join(*other.rest)
	}
}

func (v variants) with(in *Ingestion) variants {
	if v.first == nil {
		return variants{first: in}
	}
	switch order := bytes.Compare(in.hash[:], v.first.hash[:]); {
	case order < 0:
		return variants{in, new(v)}
	case order > 0 && v.rest == nil:
		v.rest = &variants{first: in}
	case order > 0:
		v.rest = new(v.rest.with(in))
	case in.Compare(v.first.Acceptance) > 0:
		v.first = in
	}
	return v
}
