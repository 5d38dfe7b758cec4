package main

import (
	"fmt"
	"slices"
	"strings"

	"gdprank/node/wire"
)

// receipt says what was stored, skipped and superseded, and how to undo it.
func (p *page) receipt(label string, r wire.Receipt, nodes *nodeFlags) {
	figures := count(r.Accepted, "figure") + when(r.Projected > 0, fmt.Sprintf(" (%s projected)", number(r.Projected)))
	if r.DryRun {
		p.say(bold, "%s: would store %s; this dry run stored nothing", label, figures)
	} else {
		p.say(green, "%s: stored %s as %s%s", label, figures, r.ID, when(r.Replicas > 1, " on "+count(r.Replicas, "disk")))
	}
	if r.Read != nil {
		p.reading(*r.Read)
	}
	s := r.Skipped
	p.fact("Skipped", when(s.Aggregates > 0, number(s.Aggregates)+" of aggregates"), when(s.Blank > 0, number(s.Blank)+" blank"),
		when(s.OtherSeries > 0, number(s.OtherSeries)+" of other series"), when(s.Invalid > 0, count(s.Invalid, "bad row")))
	for _, row := range r.Errors {
		p.say(yellow, "  %s", badRow(row))
	}
	if r.Superseded > 0 {
		p.say(yellow, "  %-10s  %s, by what the node holds from %s", "Superseded", count(r.Superseded, "figure"), strings.Join(r.SupersededBy, ", "))
		p.say("", "  %-10s  To make them win, send them with a later --as-of, or retract what beat them.", "")
		if r.Projected > 0 {
			p.say("", "  %-10s  A projection never beats an actual figure.", "")
		}
	}
	if r.DryRun {
		p.say("", "")
		p.table(rankingTable(r.Preview))
	} else {
		p.fact("Undo", nodes.command("retract", r.ID))
	}
}

func (p *page) reading(r wire.Reading) {
	named := func(what, name string) string { return when(name != "", what+" "+name) }
	column := func(what, name string) string { return when(name != "", fmt.Sprintf("%s in %q", what, name)) }
	years := fmt.Sprint(r.FirstYear, when(r.LastYear != r.FirstYear, fmt.Sprint(" to ", r.LastYear)))
	p.fact("Read", r.Format, when(r.Shape != "", r.Shape+" table"),
		column("countries", r.CountryColumn), column("years", r.YearColumn), column("values", r.ValueColumn))
	p.fact("Series", r.Series, named("unit", r.Unit), when(r.FirstYear != 0, years))
	p.fact("Source", r.Source, named("as of", date(r.AsOf)))
	for _, note := range r.Notes {
		p.fact("Note", asFlags(note))
	}
}

// fact adds a titled line of the parts that are not empty, if there are any.
func (p *page) fact(title string, parts ...string) {
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) > 0 {
		p.say("", "  %-10s  %s", title, strings.Join(parts, ", "))
	}
}
