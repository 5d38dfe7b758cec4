package gdp

import (
	"cmp"

	"gdprank/crdt"
)

// A mark is one figure, with all that decides whether it wins.
type mark struct {
	asOf, time Date
	ingestion  *Ingestion
	index      uint32
	yearless   bool
	projected  bool
}

// Compare orders figures that are both dated or both undated: an older release never replaces a newer one.
func (m mark) Compare(other mark) int {
	if m.asOf != other.asOf {
		return cmp.Compare(m.asOf, other.asOf)
	}
	return m.compareTime(other)
}

// compareTime is last-writer-wins. Within one ingestion a yearless figure wins, and then the later in the body.
func (m mark) compareTime(other mark) int {
	switch {
	case m.time != other.time:
		return cmp.Compare(m.time, other.time)
	case m.ingestion != other.ingestion:
		return m.ingestion.compareIdentity(other.ingestion)
	case m.yearless == other.yearless:
		return cmp.Compare(m.index, other.index)
	case m.yearless:
		return 1
	}
	return -1
}

// A register's figures fall into four lanes. Within a lane they have a total order; across lanes they do not,
// since a newer undated figure beats a dated one that in turn beats a still newer figure of an older release.
const (
	actualLanes     = 0 // undated, then dated
	projectionLanes = 2
	laneCount       = 4
)

func (m mark) lane() (lane int) {
	if m.projected {
		lane = projectionLanes
	}
	if m.asOf != Undated {
		lane++
	}
	return lane
}

// A standing is the best figure of each lane.
type standing [laneCount]crdt.Register[mark]

func (s *standing) offer(m mark) bool { return s[m.lane()].Offer(m) }

// winner is the later of the best dated and the best undated figure. Projections count only while there is no actual.
func (s *standing) winner() (mark, bool) {
	for lane := actualLanes; lane < laneCount; lane += 2 {
		undated, hasUndated := s[lane].Get()
		dated, hasDated := s[lane+1].Get()
		if hasUndated && (!hasDated || undated.compareTime(dated) > 0) {
			return undated, true
		} else if hasDated {
			return dated, true
		}
	}
	return mark{}, false
}

// An entry is a mark in 8 bytes with no pointer, which the garbage collector need not read.
type entry struct{ ingestion, index uint32 }

// A register holds every figure of one country and year. The lanes are in order, so an undo finds the next best
// without a scan.
type register struct {
	standing
	lanes  [laneCount]sorted[entry]
	undone sorted[entry]
}

// A table resolves entries: it lists the ingestions in the order in which they arrived.
type table []*Ingestion

// mark leaves projected unset, which no comparison needs.
func (t table) mark(e entry) mark {
	in := t[e.ingestion]
	o := in.Observation(int(e.index))
	return mark{asOf: o.AsOf, time: in.TimeOf(o.Country), ingestion: in, index: e.index, yearless: o.Year == NoYear}
}

func (t table) markIn(lane int, e entry) mark {
	m := t.mark(e)
	m.projected = lane >= projectionLanes
	return m
}

func (t table) from(m mark) func(entry) bool {
	return func(e entry) bool { return t.mark(e).Compare(m) >= 0 }
}

func (r *register) add(t table, e entry, m mark) {
	if r.offer(m) {
		r.lanes[m.lane()].push(e)
	} else {
		r.lanes[m.lane()].insert(e, t.from(m))
	}
}

func (r *register) remove(t table, m mark) entry {
	lane := m.lane()
	removed := r.lanes[lane].remove(t.from(m))
	r.standing[lane] = crdt.Register[mark]{}
	if best, ok := r.lanes[lane].last(); ok {
		r.offer(t.markIn(lane, best))
	}
	return removed
}

// winnerAt is the winner among the figures whose as_of, or if undated whose stamp, is no later than limit.
// No figure's time is more than lead after its stamp.
func (r *register) winnerAt(t table, limit, lead Date) (mark, bool) {
	if r == nil {
		return mark{}, false
	} else if limit == Forever {
		return r.winner()
	}
	var then standing
	for lane, entries := range r.lanes {
		tooLate := func(e entry) bool {
			m := t.mark(e)
			return m.asOf > limit || m.asOf == Undated && m.time-lead > limit
		}
		for e := range entries.descend(tooLate) {
			if m := t.markIn(lane, e); m.asOf != Undated || m.ingestion.Stamp <= limit {
				then.offer(m)
				break
			}
		}
	}
	return then.winner()
}
