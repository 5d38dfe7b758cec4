package gdp

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"gdprank/crdt"
	"gdprank/crdt/pack"
)

// The kinds of record that this release applies.
const (
	kindIngestion  crdt.Kind = 1
	kindRetraction crdt.Kind = 2
)

// An Event is a record's meaning: an *[Ingestion], a [Retraction] or [Unapplied].
type Event interface {
	// Facts returns the state that holds this event alone.
	Facts() Facts
}

// An Ingestion is the observations of one accepted request.
type Ingestion struct {
	ID string
	Acceptance
	Content
}

// A Retraction undoes every ingestion with its id, for good.
type Retraction struct {
	ID string
	Acceptance
}

// Unapplied is a record that this release cannot read. It is kept and relayed for a release that can.
type Unapplied crdt.Dot

// An Acceptance says where and when a request became a record.
type Acceptance struct {
	Dot   crdt.Dot
	Stamp Date
}

// Compare makes the earliest acceptance win, so that a late retry is not a new write.
func (a Acceptance) Compare(other Acceptance) int {
	return cmp.Or(cmp.Compare(other.Stamp, a.Stamp), other.Dot.Compare(a.Dot))
}

// A raise gives an ingestion's figures for one country a time later than its stamp.
type raise struct {
	country Country
	time    Date
}

// TimeOf returns the time of the ingestion's figures for a country: its stamp, unless that was raised.
func (in *Ingestion) TimeOf(country Country) Date {
	if len(in.raised) > 0 {
		if i, found := slices.BinarySearchFunc(in.raised, country, func(r raise, c Country) int { return cmp.Compare(r.country, c) }); found {
			return in.raised[i].time
		}
	}
	return in.Stamp
}

// compareIdentity orders ingestions by id, then by the hash of their content. Retries of one request tie.
func (in *Ingestion) compareIdentity(other *Ingestion) int {
	return cmp.Or(strings.Compare(in.ID, other.ID), bytes.Compare(in.hash[:], other.hash[:]))
}

// Record seals the ingestion. Its payload is [id, stamp, hash, labels, figures, raises].
func (in *Ingestion) Record() crdt.Record {
	return crdt.Seal(in.Dot, kindIngestion, pack.Write(len(in.ID)+len(in.figures)+96, func(w *pack.Writer) {
		w.Array(6)
		w.Text(in.ID)
		w.Uint(uint64(in.Stamp))
		w.Bytes(in.hash[:])
		writeLabels(w, in.labels)
		w.Text(in.figures)
		w.Array(2 * len(in.raised))
		for _, r := range in.raised {
			w.Uint(uint64(r.country))
			w.Uint(uint64(r.time))
		}
	}))
}

// Record seals the retraction. Its payload is [id, stamp].
func (re Retraction) Record() crdt.Record {
	return crdt.Seal(re.Dot, kindRetraction, pack.Write(len(re.ID)+16, func(w *pack.Writer) {
		w.Array(2)
		w.Text(re.ID)
		w.Uint(uint64(re.Stamp))
	}))
}

// Decode gives a record its meaning, and never refuses one. The event shares no memory with the record.
func Decode(record crdt.Record) Event {
	var event Event
	err := pack.Read(record.Payload, func(r *pack.Reader) {
		switch record.Kind {
		case kindIngestion:
			event = readIngestion(r, record.Dot)
		case kindRetraction:
			r.Fields(2)
			event = Retraction{string(r.Bytes()), Acceptance{record.Dot, Date(r.Uint(uint64(lastDate)))}}
		}
	})
	if event == nil || err != nil {
		return Unapplied(record.Dot)
	}
	return event
}

func readIngestion(r *pack.Reader, dot crdt.Dot) *Ingestion {
	r.Fields(6)
	in := &Ingestion{ID: string(r.Bytes()), Acceptance: Acceptance{dot, Date(r.Uint(uint64(lastDate)))}}
	sound := copy(in.hash[:], r.Bytes()) == len(in.hash)
	labels := readLabels(r)
	in.figures = string(r.Bytes())
	raised := make([]raise, r.Array(5)/2)
	for i := range raised {
		raised[i] = raise{Country(r.Uint(countryCodes)), Date(r.Uint(uint64(Forever)))}
		sound = sound && raised[i].time > in.Stamp && (i == 0 || raised[i-1].country < raised[i].country)
	}
	in.notes = notesOf(labels, raised)
	if !sound || !in.wellFormed() {
		r.Fail(errors.New("malformed ingestion"))
	}
	return in
}
