package render

import (
	"cmp"
	"fmt"
	"slices"

	"gdprank/node/wire"
)

// The kinds of change, in the order in which a diff lists them.
const (
	revised = "revised"
	added   = "added"
	Dropped = "dropped"
)

// KindOf returns the kind of a change.
func KindOf(d wire.Difference) string {
	switch {
	case d.From == nil:
		return added
	case d.To == nil:
		return Dropped
	}
	return revised
}

// OfKind returns the changes of one kind.
func OfKind(kind string, changes []wire.Difference) []wire.Difference {
	return slices.DeleteFunc(slices.Clone(changes), func(d wire.Difference) bool { return KindOf(d) != kind })
}

// Release names an ingestion: its id, and then its note, publisher and date.
func Release(in wire.Ingestion) string {
	var from string
	if in.First != nil {
		from = publisher(*in.First)
	}
	return withFacts(in.ID, Shorten(in.Note), from, Date(in.AsOf), textIf(in.Retracted, "retracted"))
}

// withFacts gives an id, and in brackets the facts that are not empty.
func withFacts(id string, facts ...string) string {
	if text := joinNonEmpty(facts...); text != "" {
		return id + " (" + text + ")"
	}
	return id
}

// NotLater says why an ingestion does not seem to be a later release of an old one.
func NotLater(id string, old wire.Predecessor) string {
	return fmt.Sprintf("%s does not seem to be a later release of %s (%s)", id, old.Ingestion, old.WhyNot)
}

// Uncovered gives "12 figures, since ID does not cover 2019, 2020" for the uncovered changes, or "" if there are none.
func Uncovered(id string, changes []wire.Difference) string {
	var years []string
	for _, d := range changes {
		if d.Uncovered {
			years = append(years, cmp.Or(YearIfAny(d.Year), "yearless figures"))
		}
	}
	if len(years) == 0 {
		return ""
	}
	slices.Sort(years)
	return fmt.Sprintf("%s, since %s does not cover %s", Count(len(years), "figure"), id, List(slices.Compact(years), 4))
}

// Diff adds the names of the two sides of a diff, its counts, its moves, and the changes that it lists.
func Diff(p *Page, d wire.Diff, oldName, newName string) {
	p.Paint(Bold, "%s%s", d.Board, textIf(d.Year != nil, " in "+YearIfAny(d.Year)))
	p.Fact("Old", oldName)
	p.Fact("New", newName)
	p.Fact("Figures", Number(d.Revised)+" revised", Number(d.Added)+" added", Number(d.Dropped)+" dropped",
		Number(d.Unchanged)+" unchanged")
	if d.Superseded > 0 {
		p.Fact("Superseded", Number(d.Superseded)+" of the revised lost to what the node held, such as a later release")
	}
	moves(p, d.Moves)
	unit := UnitOf(d.Board)
	differences(p, "Revised", unit, OfKind(revised, d.Changes), d.Revised)
	differences(p, "Added", unit, OfKind(added, d.Changes), d.Added)
	differences(p, "Dropped", unit, OfKind(Dropped, d.Changes), d.Dropped)
}

// differences adds a table of changes, which are the largest of total.
func differences(p *Page, heading string, unit Unit, changes []wire.Difference, total int) {
	if len(changes) == 0 {
		return
	}
	t := NewTable("COUNTRY", "YEAR", "FROM ", "TO ", "CHANGE ", "SINCE THEN")
	for _, d := range changes {
		var from, to, change string
		switch KindOf(d) {
		case added:
			to = unit.Short(*d.To)
		case Dropped:
			from = unit.Short(*d.From)
		default:
			from, to = unit.Apart(*d.From, *d.To)
			change = unit.Change(*d.From, *d.To)
		}
		undone := joinNonEmpty(textIf(d.FromUndone, "old one undone"), textIf(d.ToUndone, "new one undone"))
		t.Add("", 0, d.Name, YearIfAny(d.Year), from, to, change, undone)
	}
	p.Say("")
	p.Fact(heading, Count(total, "figure")+textIf(total > len(changes), "; the largest")+":")
	p.Inset(t)
}

// DiffSheet is [Diff] as CSV.
func DiffSheet(s *Sheet, diff wire.Diff) {
	s.Add("change", "country", "name", "year", "from", "to", "from_ingestion", "from_undone", "to_undone", "board")
	for _, d := range diff.Changes {
		s.Add(KindOf(d), d.Country, d.Name, d.Year, d.From, d.To, d.FromIngestion, d.FromUndone, d.ToUndone, diff.Board)
	}
}
