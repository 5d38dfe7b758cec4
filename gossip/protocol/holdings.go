package protocol

import (
	"encoding/binary"
	"slices"
	"sort"

	"gdprank/crdt"
)

const (
	// A section with up to listedAtMost origins is described entry by entry, and a larger one as up to fanOut sections.
	listedAtMost = 32
	fanOut       = 16
	// recentOrigins is as many as a report can single out and still be one datagram.
	recentOrigins = 12
)

// holdings is the vector of what is on disk, with what it takes to describe any section of it.
// A commit touches only the origins that it has records of; the rest of the work waits until a peer asks.
type holdings struct {
	vector crdt.Vector
	recent []crdt.Origin // the origins that changed last, oldest first

	sorted  []crdt.Dot            // the vector in order of origin, except for the changed origins
	changed crdt.Set[crdt.Origin] // since sorted was last brought up to date
	digest  *crdt.Digest          // of the vector, or nil if nobody has needed it yet
}

func newHoldings(held crdt.Vector) holdings {
	h := holdings{sorted: held.Dots()}
	h.vector.Join(held)
	return h
}

// add takes in records, each of which is the next of its origin.
func (h *holdings) add(records []crdt.Record) {
	for i, record := range records {
		if i+1 < len(records) && records[i+1].Origin == record.Origin {
			continue
		}
		h.vector.Raise(record.Dot)
		h.changed.Add(record.Origin)
		h.digest = nil
		h.recent = slices.DeleteFunc(h.recent, func(origin crdt.Origin) bool { return origin == record.Origin })
		if len(h.recent) == recentOrigins {
			h.recent = slices.Delete(h.recent, 0, 1)
		}
		h.recent = append(h.recent, record.Origin)
	}
}

// dots returns the vector's entries in order of origin. They are valid until the next add.
func (h *holdings) dots() []crdt.Dot {
	var added []crdt.Dot
	for origin := range h.changed {
		if entry := within(h.sorted, Section{First: origin, Last: origin}); len(entry) == 1 {
			entry[0].Number = h.vector[origin]
		} else {
			added = append(added, crdt.Dot{Origin: origin, Number: h.vector[origin]})
		}
	}
	h.changed = nil
	if len(added) > 0 {
		h.sorted = append(h.sorted, added...)
		slices.SortFunc(h.sorted, crdt.Dot.Compare)
	}
	return h.sorted
}

// within returns those of the sorted dots that lie in a section.
func within(dots []crdt.Dot, s Section) []crdt.Dot {
	start := sort.Search(len(dots), func(i int) bool { return dots[i].Origin >= s.First })
	end := sort.Search(len(dots), func(i int) bool { return dots[i].Origin > s.Last })
	return dots[start:end]
}

func (h *holdings) wholeDigest() crdt.Digest {
	if h.digest == nil {
		h.digest = new(crdt.DigestOf(h.dots()))
	}
	return *h.digest
}

// summed returns the section from first to last, with the sum of what is held in it.
func (h *holdings) summed(first, last crdt.Origin) Section {
	s := Section{First: first, Last: last}
	digest := crdt.DigestOf(within(h.dots(), s))
	s.Sum = max(binary.BigEndian.Uint64(digest[:]), 1) // 0 would mean that it is listed
	return s
}

// matches reports whether a peer's summed section is the same here.
func (h *holdings) matches(s Section) bool { return h.summed(s.First, s.Last) == s }

// describe adds to an answer what is held in a section: its entries if they are few, or else smaller sections.
func (h *holdings) describe(s Section, answer *Message) {
	dots := within(h.dots(), s)
	if len(dots) <= listedAtMost {
		h.list(s, answer)
		return
	}
	recent := slices.DeleteFunc(slices.Sorted(slices.Values(h.recent)), func(origin crdt.Origin) bool { return !s.has(origin) })
	if len(recent) > 0 {
		h.listOnly(recent, s, answer)
		return
	}
	size := max(listedAtMost, (len(dots)+fanOut-1)/fanOut)
	first := s.First
	for ; len(dots) > size; dots = dots[size:] {
		next := dots[size].Origin
		answer.Sections = append(answer.Sections, h.summed(first, next-1))
		first = next
	}
	answer.Sections = append(answer.Sections, h.summed(first, s.Last))
}

func (h *holdings) list(s Section, answer *Message) {
	answer.Sections = append(answer.Sections, Section{First: s.First, Last: s.Last})
	answer.Spans = append(answer.Spans, spansOf(within(h.dots(), s))...)
}

// listOnly lists some origins of a section, and sums what lies between them. While writes go on, two vectors nearly
// always differ only in the origins that changed last, and this one answer then settles the comparison.
func (h *holdings) listOnly(origins []crdt.Origin, s Section, answer *Message) {
	first := s.First
	for _, origin := range origins {
		if first < origin {
			answer.Sections = append(answer.Sections, h.summed(first, origin-1))
		}
		h.list(Section{First: origin, Last: origin}, answer)
		if origin == s.Last {
			return
		}
		first = origin + 1
	}
	answer.Sections = append(answer.Sections, h.summed(first, s.Last))
}
