package gdp

import (
	"cmp"
	"iter"
)

// A State is a node's facts and the registers folded from them. Its zero value is empty.
// Any number of readers may use it at once, but none beside [State.Apply].
type State struct {
	facts        Facts
	table        table
	byStamp      sorted[uint32] // places in table of the ingestions that count
	countries    map[Country]*history
	ingestions   int
	observations int
}

// A history is all that is held for one country.
type history struct {
	registers [LastYear - FirstYear + 2]*register // by Year.slot
	latest    Date                                // the greatest time of any figure
	lead      Date                                // the most that any time was raised
}

// Apply joins the event's facts into the state and brings the registers up to date.
// Applying an event again changes nothing.
func (s *State) Apply(event Event) {
	switch event := event.(type) {
	case *Ingestion:
		s.ingest(event)
	case Retraction:
		if _, done := s.Retraction(event.ID); !done {
			for _, in := range s.Ingestions(event.ID) {
				for r, m := range s.marks(in) {
					r.undone.insert(r.remove(s.table, m), s.table.from(m))
				}
			}
		}
		s.facts.Join(event.Facts())
	default:
		s.facts.Join(event.Facts())
	}
}

func (s *State) ingest(in *Ingestion) {
	var copied *Ingestion
	for _, held := range s.Ingestions(in.ID) {
		if held.hash == in.hash {
			copied = held
		}
	}
	s.facts.ingest(in)
	_, retracted := s.Retraction(in.ID)
	switch {
	case copied == nil:
		s.ingestions++
		s.observations += in.Len()
	case in.Compare(copied.Acceptance) > 0:
		s.unfold(copied, retracted)
	default:
		return
	}
	s.fold(in, retracted)
}

// fold files an ingestion's figures in their registers.
func (s *State) fold(in *Ingestion, retracted bool) {
	place := uint32(len(s.table))
	s.table = append(s.table, in)
	s.byStamp.insert(place, s.stampedFrom(in))
	for r, m := range s.marks(in) {
		if e := (entry{place, m.index}); retracted {
			r.undone.insert(e, s.table.from(m))
		} else {
			r.add(s.table, e, m)
		}
	}
}

// unfold takes out an ingestion of which an earlier copy has arrived.
func (s *State) unfold(in *Ingestion, retracted bool) {
	for r, m := range s.marks(in) {
		if retracted {
			r.undone.remove(s.table.from(m))
		} else {
			r.remove(s.table, m)
		}
	}
	s.table[s.byStamp.remove(s.stampedFrom(in))] = nil
}

func (s *State) stampedFrom(in *Ingestion) func(uint32) bool {
	return func(place uint32) bool {
		return cmp.Or(cmp.Compare(s.table[place].Stamp, in.Stamp), s.table[place].compareIdentity(in)) >= 0
	}
}

// marks yields each figure of an ingestion with its register, which it makes if need be.
func (s *State) marks(in *Ingestion) iter.Seq2[*register, mark] {
	return func(yield func(*register, mark) bool) {
		var h *history
		var country Country
		for o, m := range in.marks() {
			if h == nil || o.Country != country {
				country, h = o.Country, s.ensure(o.Country)
				h.latest, h.lead = max(h.latest, m.time), max(h.lead, m.time-in.Stamp)
			}
			r := &h.registers[o.Year.slot()]
			if *r == nil {
				*r = new(register)
			}
			if !yield(*r, m) {
				return
			}
		}
	}
}

func (in *Ingestion) marks() iter.Seq2[Observation, mark] {
	return func(yield func(Observation, mark) bool) {
		accepted := in.Stamp.year()
		for i := range in.Len() {
			o := in.Observation(i)
			if !yield(o, mark{o.AsOf, in.TimeOf(o.Country), in, uint32(i), o.Year == NoYear, o.ProjectedAt(accepted)}) {
				return
			}
		}
	}
}

func (s *State) ensure(country Country) *history {
	h := s.countries[country]
	if h == nil {
		if s.countries == nil {
			s.countries = map[Country]*history{}
		}
		h = new(history)
		s.countries[country] = h
	}
	return h
}

// Ingestions returns the ingestions under an id: one, unless two sides of a split used it for different content.
func (s *State) Ingestions(id string) []*Ingestion { return s.facts.Ingestions[id].all() }

// Retraction returns the earliest retraction of an id.
func (s *State) Retraction(id string) (Acceptance, bool) { return s.facts.Retractions[id].Get() }

// Counts is the size of a state. Retracted ingestions count; retries do not.
type Counts struct{ Ingestions, Observations, Retractions, Unapplied int }

// Counts returns the size of the state.
func (s *State) Counts() Counts {
	return Counts{s.ingestions, s.observations, len(s.facts.Retractions), len(s.facts.Unapplied)}
}

// DistinctFigures estimates how many different (country, year, GDP) figures were ever sent. It decides nothing.
func (s *State) DistinctFigures() int { return min(s.facts.Figures.Estimate(), s.observations) }
