package gdp

import (
	"cmp"
	"slices"
)

// A Stamper turns content into ingestions that are later than all that a state holds, and than each other.
// One serves one commit: it remembers the times that it gave, which the state has yet to see.
type Stamper struct {
	state *State
	given map[Country]given
}

// given is the last time that a stamper gave for a country, and to whom.
type given struct {
	time Date
	to   *Ingestion
}

// Stamper returns a stamper for the next commit.
func (s *State) Stamper() Stamper { return Stamper{s, map[Country]given{}} }

// Stamp makes an ingestion. A figure's time is the stamp, raised if need be just above every time held for its
// country, so that a write replaces even one from a clock that ran years ahead.
func (st Stamper) Stamp(id string, content Content, accepted Acceptance) *Ingestion {
	in := &Ingestion{ID: id, Acceptance: accepted, Content: content}
	var raised []raise
	previous := Country(countryCodes)
	for i := range in.Len() {
		country := in.Observation(i).Country
		if country == previous {
			continue
		}
		last := st.given[country]
		if previous = country; last.to == in {
			continue
		}
		if h := st.state.countries[country]; h != nil {
			last.time = max(last.time, h.latest)
		}
		if last.time >= in.Stamp {
			raised = append(raised, raise{country, last.time + 1})
		}
		st.given[country] = given{max(in.Stamp, last.time+1), in}
	}
	if raised != nil {
		slices.SortFunc(raised, func(a, b raise) int { return cmp.Compare(a.country, b.country) })
		in.notes = notesOf(in.labels, raised)
	}
	return in
}

// An Effect is how an ingestion's figures fare against the others that a state holds.
type Effect struct {
	Accepted, Projected int
	Superseded          int      // figures that lose to another ingestion's
	SupersededBy        []string // the ids of up to ten such ingestions
}

// Weigh returns an ingestion's effect, whether or not it is applied yet. A yearless figure is superseded also
// when it wins its own register but the ranking does not show it.
func (s *State) Weigh(in *Ingestion) Effect {
	effect := Effect{Accepted: in.Len()}
	var h *history
	var country Country
	for o, m := range in.marks() {
		if m.projected {
			effect.Projected++
		}
		if h == nil || o.Country != country {
			country, h = o.Country, s.countries[o.Country]
		}
		if h == nil {
			continue
		}
		var contest standing
		if r := h.registers[o.Year.slot()]; r != nil {
			contest = r.standing
		}
		contest.offer(m)
		winner, _ := contest.winner()
		if m.yearless && winner == m {
			winner = s.againstYears(h, m, Forever)
		}
		if winner.ingestion != in && winner.ingestion.compareIdentity(in) != 0 {
			effect.Superseded++
			if len(effect.SupersededBy) < 10 && !slices.Contains(effect.SupersededBy, winner.ingestion.ID) {
				effect.SupersededBy = append(effect.SupersededBy, winner.ingestion.ID)
			}
		}
	}
	return effect
}
