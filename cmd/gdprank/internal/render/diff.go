package render

import (
	"cmp"
	"slices"
	"strings"

	"gdprank/node/wire"
)

// The kinds of change, in the order in which a diff lists them.
const (
	Revised = "revised"
	Added   = "added"
	Dropped = "dropped"
)

// KindOf returns the kind of a change.
func KindOf(d wire.Difference) string {
	switch {
	case d.From == nil:
		return Added
	case d.To == nil:
		return Dropped
	}
	return Revised
}

// OfKind returns the changes of one kind.
func OfKind(kind string, changes []wire.Difference) []wire.Difference {
	return slices.DeleteFunc(slices.Clone(changes), func(d wire.Difference) bool { return KindOf(d) != kind })
}

// Release names an ingestion by what people know it by.
func Release(in wire.Ingestion) string {
	var publisher string
	if in.First != nil && in.Source != nil {
		publisher = Publisher(in.First.Publisher, in.Source)
	}
	facts := []string{Shorten(in.Note), publisher, Date(in.AsOf), When(in.Retracted, "retracted")}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	return in.ID + When(len(facts) > 0, " ("+strings.Join(facts, ", ")+")")
}

// Diff adds the counts of a diff, its moves, and the changes that it lists.
func Diff(p *Page, d wire.Diff) {
	p.Fact("Figures", Number(d.Revised)+" revised", Number(d.Added)+" added", Number(d.Dropped)+" dropped",
		Number(d.Unchanged)+" unchanged")
	if d.Superseded > 0 {
		p.Fact("Superseded", Number(d.Superseded)+" of the revised lost to what the node held, such as a later release")
	}
	moves(p, d.Moves)
	Changes(p, "Revised", d.Board, OfKind(Revised, d.Changes), d.Revised)
	Changes(p, "Added", d.Board, OfKind(Added, d.Changes), d.Added)
	Changes(p, "Dropped", d.Board, OfKind(Dropped, d.Changes), d.Dropped)
}

// Changes adds the first of a total of changes, if there are any.
func Changes(p *Page, heading, board string, changes []wire.Difference, total int) {
	if len(changes) == 0 {
		return
	}
	unit := UnitOf(board)
	t := NewTable("COUNTRY", "YEAR", "FROM ", "TO ", "CHANGE ", "SINCE THEN")
	for _, d := range changes {
		var from, to, change string
		switch KindOf(d) {
		case Added:
			to = unit.Short(*d.To)
		case Dropped:
			from = unit.Short(*d.From)
		default:
			from, to = unit.Apart(*d.From, *d.To)
			change = unit.Change(*d.From, *d.To)
		}
		undone := cmp.Or(When(d.FromUndone && d.ToUndone, "both undone"), When(d.FromUndone, "old one undone"), When(d.ToUndone, "new one undone"))
		t.Add("", 0, d.Name, YearIfAny(d.Year), from, to, change, undone)
	}
	p.Say("", "")
	p.Fact(heading, Count(total, "figure")+When(total > len(changes), "; the largest")+":")
	p.Inset(t)
}

// DiffSheet is [Diff] as CSV.
func DiffSheet(s *Sheet, diff wire.Diff) {
	s.Add("change", "country", "name", "year", "from", "to", "from_ingestion", "from_undone", "to_undone", "board")
	for _, d := range diff.Changes {
		s.Add(KindOf(d), d.Country, d.Name, d.Year, d.From, d.To, d.FromIngestion, d.FromUndone, d.ToUndone, diff.Board)
	}
}
