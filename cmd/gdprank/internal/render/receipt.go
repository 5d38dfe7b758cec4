package render

import (
	"fmt"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/wire"
)

// movesInALine keeps a line of moves within a usual terminal.
const movesInALine = 3

// Receipt says what was stored, skipped, replaced and superseded, and how to undo it.
func Receipt(p *Page, label string, r wire.Receipt, command func(args ...string) string) {
	figures := Count(r.Accepted, "figure") + textIf(r.Projected > 0, fmt.Sprintf(" (%s projected)", Number(r.Projected)))
	figures += textIf(r.Board != gdp.DefaultBoard, " of "+r.Board)
	disks := textIf(r.Replicas > 1, " on "+Count(r.Replicas, "disk"))
	switch {
	case r.Unchanged:
		p.Done("%s: unchanged; this release of %s is already held, as %s%s", label, figures, r.ID, disks)
	case r.DryRun:
		p.Paint(Bold, "%s: would store %s; this dry run stored nothing", label, figures)
	default:
		p.Done("%s: stored %s as %s%s", label, figures, r.ID, disks)
	}
	if r.Read != nil {
		reading(p, *r.Read)
	}
	if r.Unchanged {
		p.Fact("Note", "the held release keeps its own date, whatever this file's is")
	}
	if r.Read != nil && r.DryRun {
		columns(p, r.Read.Columns)
	}
	s := r.Skipped
	p.Fact("Skipped", textIf(s.Aggregates > 0, Number(s.Aggregates)+" of aggregates"), textIf(s.Blank > 0, Number(s.Blank)+" blank"),
		textIf(s.OtherSeries > 0, Number(s.OtherSeries)+" of other series"), textIf(s.Invalid > 0, Count(s.Invalid, "bad row")))
	for _, row := range r.Errors {
		p.Caution("  %s", BadRow(row))
	}
	changes(p, r)
	Corrections(p, r)
	moves(p, r.Moves)
	superseded(p, r, command)
	if r.Withdrawn > 0 {
		p.Warning("Withdrawn", "%s of this ingestion, for good", Count(r.Withdrawn, "figure"))
		p.More("To restore one, send it with gdprank put, and its --year, --source and --as-of.")
	}
	switch {
	case r.DryRun:
		p.Say("")
		p.Table(rankingTable(wire.Ranking{Board: r.Board, Ranking: r.Preview}, false))
	case !r.Unchanged: // an unchanged release has the id of an earlier send
		p.Fact("Undo", command("retract", r.ID))
		if r.Twins != nil {
			p.Warning("", "That would also undo %s, with the same figures.", List(r.Twins, listed))
		}
	}
}

func columns(p *Page, columns []wire.Column) {
	if len(columns) == 0 {
		return
	}
	p.Fact("Columns", "were taken as follows:")
	t := NewTable("NAME", "TAKEN AS", "WHY")
	for _, column := range columns {
		t.Add("", 0, Shorten(column.Name), column.Role, AsFlags(column.Why))
	}
	p.Inset(t)
}

func changes(p *Page, r wire.Receipt) {
	if r.Replaced == 0 {
		return
	}
	title := "Replaced"
	if r.DryRun {
		title = "Replaces"
	}
	p.Fact(title, Count(r.Replaced, "figure")+textIf(r.Replaced > len(r.Changes), "; these change the most")+":")
	t := NewTable("COUNTRY", "YEAR", "FROM ", "TO ")
	for _, change := range r.Changes {
		from, to := UnitOf(r.Board).Apart(change.From, change.To)
		t.Add("", 0, change.Name, YearIfAny(change.Year), from, to)
	}
	p.Inset(t)
}

// Corrections names every figure that was sent by itself and that a table replaces.
func Corrections(p *Page, r wire.Receipt) {
	if len(r.Corrections) == 0 {
		return
	}
	verb := "replaced"
	if r.DryRun {
		verb = "would replace"
	}
	p.Warning("Overturned", "It %s %s sent apart from any table:", verb, Count(len(r.Corrections), "correction"))
	t := NewTable("COUNTRY", "YEAR", "FROM ", "TO ", "SENT AS")
	for _, c := range r.Corrections {
		from, to := UnitOf(r.Board).Apart(c.From, c.To)
		t.Add("", 0, c.Name, YearIfAny(c.Year), from, to, c.Ingestion)
	}
	p.Inset(t)
}

// moves lists who moved in the top ten. The first figures in an empty ranking move nobody.
func moves(p *Page, moves []wire.Move) {
	wasRanked := func(m wire.Move) bool { return m.From != nil }
	leads := func(m wire.Move) bool { return m.To != nil && *m.To == 1 }
	if slices.ContainsFunc(moves, leads) && !slices.ContainsFunc(moves, wasRanked) {
		return
	}
	var texts []string
	for _, m := range moves {
		switch {
		case m.From != nil && m.To != nil:
			texts = append(texts, fmt.Sprintf("%s %d → %d", m.Name, *m.From, *m.To))
		case m.To != nil:
			texts = append(texts, fmt.Sprintf("%s enters at %d", m.Name, *m.To))
		default:
			texts = append(texts, m.Name+" drops out")
		}
	}
	for line := range slices.Chunk(texts, movesInALine) {
		p.Fact("Top ten", line...)
	}
}

func superseded(p *Page, r wire.Receipt, command func(args ...string) string) {
	if r.Superseded == 0 {
		return
	}
	p.Warning("Superseded", "%s, by what the node holds from %s", Count(r.Superseded, "figure"), strings.Join(r.SupersededBy, ", "))
	if r.Unchanged {
		return
	}
	p.More("An older release never replaces a newer one" + textIf(r.Projected > 0, ", nor a projection an actual figure") + ".")
	if len(r.SupersededBy) == 1 && !r.DryRun {
		p.More("If all of that ingestion is wrong: " + command("retract", r.SupersededBy[0]))
	}
}

func reading(p *Page, r wire.Reading) {
	named := func(what, name string) string { return textIf(name != "", what+" "+name) }
	column := func(what, name string) string { return textIf(name != "", fmt.Sprintf("%s in %q", what, name)) }
	years := fmt.Sprint(r.FirstYear, textIf(r.LastYear != r.FirstYear, fmt.Sprint(" to ", r.LastYear)))
	p.Fact("Read", r.Format, textIf(r.Shape != "", r.Shape+" table"),
		column("countries", r.CountryColumn), column("years", r.YearColumn), column("values", r.ValueColumn))
	p.Fact("Series", r.Series, named("unit", r.Unit), textIf(r.FirstYear != 0, years))
	p.Fact("Source", r.Source, named("as of", Date(r.AsOf)))
	isSource := func(c wire.Column) bool { return c.Role == "source" }
	if r.Source == "" && !slices.ContainsFunc(r.Columns, isSource) {
		p.Fact("No source", "The file names none. Send it with --source, to rank that publisher alone later.")
	}
	for _, note := range r.Notes {
		p.Fact("Note", AsFlags(note))
	}
}

// Undone says which copies of a release were undone with it, and what now stands in place of its figures.
func Undone(p *Page, u wire.Undone) {
	twins(p, u.Twins)
	for _, s := range u.InPlace {
		text := Count(s.Figures, "figure") + " of " + withFacts(s.Ingestion, Shorten(Text(s.Source)), Date(s.AsOf))
		if s.Same == s.Figures {
			p.Warning("In place", "%s, with the very values that were undone", text)
		} else {
			p.Fact("In place", text, textIf(s.Same > 0, Number(s.Same)+" with the same value"))
		}
	}
	if u.Vacant > 0 {
		p.Fact("In place", "nothing for "+Count(u.Vacant, "figure"))
	}
	moves(p, u.Moves)
}

func twins(p *Page, ids []string) {
	if len(ids) > 0 {
		p.Fact("Also undone", "the same release under "+strings.Join(ids, ", "))
	}
}

// Withdrawal is [Undone] for one figure, whose successor it gives in full.
func Withdrawal(p *Page, unit Unit, w wire.Withdrawal) {
	f := w.Stands
	if f == nil {
		Undone(p, w.Undone)
		return
	}
	twins(p, w.Twins)
	text := unit.Exact(f.Value) + textIf(f.Projected, ", projected,") + " of " + withFacts(f.Ingestion, Source(*f), Date(f.AsOf))
	if len(w.InPlace) > 0 && w.InPlace[0].Same > 0 {
		p.Warning("In place", "%s, the very value that was undone", text)
	} else {
		p.Fact("In place", text)
	}
	moves(p, w.Moves)
}

// Withdrawals is [Undone] for the sum of several withdrawals. It leaves out the moves, which do not add up.
func Withdrawals(p *Page, withdrawals []wire.Withdrawal) {
	var sum wire.Undone
	for _, w := range withdrawals {
		sum.Twins = append(sum.Twins, w.Twins...)
		sum.Vacant += w.Vacant
		for _, s := range w.InPlace {
			i := slices.IndexFunc(sum.InPlace, func(other wire.Successor) bool { return other.Ingestion == s.Ingestion })
			if i < 0 {
				sum.InPlace = append(sum.InPlace, s)
			} else {
				sum.InPlace[i].Figures += s.Figures
				sum.InPlace[i].Same += s.Same
			}
		}
	}
	slices.Sort(sum.Twins)
	sum.Twins = slices.Compact(sum.Twins)
	Undone(p, sum)
}
