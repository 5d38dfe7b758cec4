// Package event says what records mean: ingestions, retractions and withdrawals, and their bytes.
//
// The layouts are frozen, since records are never rewritten. A reader ignores fields after those that it knows, so
// a new field may only describe a record. Anything that changes what a record does to a ranking needs a new kind.
// Events are immutable.
package event

import (
	"cmp"
	"slices"

	"gdprank/crdt"
	"gdprank/node/gdp"
)

// An Event is a record's meaning: an *[Ingestion], a [Retraction], a [Withdrawal], [Omitted] or [Unapplied].
type Event interface {
	// Accepted says where and when the record was made. The stamp of an unapplied one is not known.
	Accepted() Acceptance
}

// An Acceptance says where and when a request became a record.
type Acceptance struct {
	Dot   crdt.Dot
	Stamp gdp.Date
}

// Accepted implements [Event].
func (a Acceptance) Accepted() Acceptance { return a }

// Compare makes the earliest acceptance win, so that a late retry is not a new write.
func (a Acceptance) Compare(other Acceptance) int {
	return cmp.Or(cmp.Compare(other.Stamp, a.Stamp), other.Dot.Compare(a.Dot))
}

// An Ingestion is the observations of one accepted request.
type Ingestion struct {
	ID string
	Acceptance
	Content
	Raised []Raise // in order of country
	Note   string  // for people; no part of the identity
}

// A Raise gives an ingestion's figures for one country a time later than its stamp.
type Raise struct {
	Country gdp.Country
	Time    gdp.Date
}

// A Retraction undoes every ingestion with its id, for good.
type Retraction struct {
	ID string
	Acceptance
	// Cancel says that the sender only gave up on the write, and has nothing against its figures. It changes no ranking.
	Cancel bool
}

// A Withdrawal undoes, for good, the figure for one country and year in every ingestion with its id.
type Withdrawal struct {
	ID string
	Acceptance
	Register
}

// A Register names a country and a year, which may be gdp.NoYear.
type Register struct {
	Country gdp.Country
	Year    gdp.Year
}

// Omitted stands for an ingestion of a board that this node does not hold.
type Omitted struct{ Acceptance }

// Unapplied is a record that this release cannot read. It is kept and relayed for a release that can.
type Unapplied struct{ Acceptance }

// TimeOf returns the time of the ingestion's figures for a country: its stamp, unless that was raised.
func (in *Ingestion) TimeOf(country gdp.Country) gdp.Date {
	i, found := slices.BinarySearchFunc(in.Raised, country, func(r Raise, c gdp.Country) int { return cmp.Compare(r.Country, c) })
	if found {
		return in.Raised[i].Time
	}
	return in.Stamp
}

// Merge returns the one ingestion that two copies of an identity count as: the earlier, with the lesser of the two
// times for each country. The earlier copy's own time will not do. A node with a slow clock may have stamped it,
// and raised it above a correction of the very write that it repeats.
func Merge(a, b *Ingestion) *Ingestion {
	if b.Compare(a.Acceptance) > 0 {
		a, b = b, a
	}
	merged := *a
	merged.Raised = nil
	for _, raise := range a.Raised {
		raise.Time = min(raise.Time, b.TimeOf(raise.Country))
		if raise.Time > merged.Stamp {
			merged.Raised = append(merged.Raised, raise)
		}
	}
	return &merged
}
