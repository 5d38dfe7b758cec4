package gdp

import (
	"encoding/hex"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// Revisions yields every figure of one country and year, and whether it is retracted. The winner comes first, then
// the others in the order in which each would take over if those before it were undone, then the retracted ones.
func (s *State) Revisions(country Country, year Year) iter.Seq2[Figure, bool] {
	return func(yield func(Figure, bool) bool) {
		h := s.countries[country]
		if h == nil || h.registers[year.slot()] == nil {
			return
		}
		r := h.registers[year.slot()]
		rest := r.standing
		for m, ok := rest.winner(); ok; m, ok = rest.winner() {
			if !yield(m.figure(), false) {
				return
			}
			lane := m.lane()
			clear(rest[lane : lane+1])
			for e := range r.lanes[lane].descend(s.table.from(m)) {
				rest.offer(s.table.markIn(lane, e))
				break
			}
		}
		for e := range r.undone.descend(never) {
			if !yield(s.table.mark(e).figure(), true) {
				return
			}
		}
	}
}

// Newest yields the ingestions, latest stamp first, starting after a cursor or, if that is empty, at the top.
func (s *State) Newest(cursor string) (iter.Seq[*Ingestion], error) {
	passed := never[uint32]
	if cursor != "" {
		last, ok := parseCursor(cursor)
		if !ok {
			return nil, fmt.Errorf("%q is not the next of an earlier page", cursor)
		}
		passed = s.stampedFrom(last)
	}
	return func(yield func(*Ingestion) bool) {
		for place := range s.byStamp.descend(passed) {
			if !yield(s.table[place]) {
				return
			}
		}
	}, nil
}

// Cursor is the ingestion's place in [State.Newest], on any node.
func (in *Ingestion) Cursor() string { return fmt.Sprintf("%d.%x.%s", in.Stamp, in.hash, in.ID) }

func parseCursor(cursor string) (*Ingestion, bool) {
	stampText, rest, _ := strings.Cut(cursor, ".")
	hashText, id, _ := strings.Cut(rest, ".")
	stamp, stampErr := strconv.ParseInt(stampText, 10, 64)
	hash, hashErr := hex.DecodeString(hashText)
	in := &Ingestion{ID: id, Acceptance: Acceptance{Stamp: Date(stamp)}}
	return in, stampErr == nil && hashErr == nil && copy(in.hash[:], hash) == len(in.hash)
}
