package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gdprank/node/client"
	"gdprank/node/wire"
)

// Log lists ingestions. One with no note is told apart by its first figure.
func Log(p *Page, log wire.Ingestions) {
	t := NewTable("ID", "ACCEPTED", "FIGURES ", "STATE", "FIRST FIGURE", "SOURCE", "BOARD", "RELEASED", "YEARS", "NOTE")
	for _, in := range log.Ingestions {
		var accepted, first, source string
		if f := in.First; f != nil && in.Stamp != nil {
			accepted, source = LocalTime(*in.Stamp), Source(*f)
			first = f.Country + " " + UnitOf(in.Board).Short(f.Value) + textIf(f.Year != nil, " in "+Year(*f))
		}
		t.Add(textIf(in.Retracted, Faint), 0, in.ID, accepted, Number(in.Accepted), stateOfIngestion(in),
			textIf(in.Note == "" || in.Accepted == 1, first), source, in.Board, Date(in.AsOf), Years(in.FirstYear, in.LastYear), Shorten(in.Note))
	}
	p.Table(t)
}

func stateOfIngestion(in wire.Ingestion) string {
	return joinNonEmpty(textIf(in.Retracted, "retracted"), textIf(!in.Retracted && in.Withdrawn > 0, Number(in.Withdrawn)+" withdrawn"),
		textIf(in.Variants > 1, Count(in.Variants, "variant")))
}

// LogSheet is [Log] as CSV.
func LogSheet(s *Sheet, log wire.Ingestions) {
	s.Add("id", "stamp", "figures", "retracted", "withdrawn", "board", "source", "as_of", "first_year", "last_year", "note")
	for _, in := range log.Ingestions {
		s.Add(in.ID, in.Stamp, in.Accepted, in.Retracted, in.Withdrawn, in.Board, in.Source, in.AsOf, in.FirstYear, in.LastYear, in.Note)
	}
}

// Boards lists the series.
func Boards(p *Page, boards wire.Boards) {
	t := NewTable("BOARD", "TITLE", "UNIT", "YEARS", "COUNTRIES ")
	for _, b := range boards.Boards {
		t.Add(textIf(b.Countries == 0, Faint), 0, b.ID, Shorten(b.Title), Shorten(b.Unit), Years(b.FirstYear, b.LastYear), strconv.Itoa(b.Countries))
	}
	p.Table(t)
}

// BoardsSheet is [Boards] as CSV.
func BoardsSheet(s *Sheet, boards wire.Boards) {
	s.Add("id", "title", "unit", "first_year", "last_year", "countries", "sums")
	for _, b := range boards.Boards {
		s.Add(b.ID, b.Title, b.Unit, b.FirstYear, b.LastYear, b.Countries, b.Sums)
	}
}

// Sources lists a board's sources in full, since --source needs the exact text.
func Sources(p *Page, sources wire.Sources) {
	if len(sources.Sources) == 0 {
		p.Say("No figure of %s states a source.", sources.Board)
		return
	}
	t := NewTable("PUBLISHER", "LATEST RELEASE", "SOURCE")
	for _, s := range sources.Sources {
		t.Add("", 0, Text(s.Publisher), Date(s.AsOf), s.Source)
	}
	p.Table(t)
}

// SourcesSheet is [Sources] as CSV.
func SourcesSheet(s *Sheet, sources wire.Sources) {
	s.Add("publisher", "source", "as_of", "board")
	for _, source := range sources.Sources {
		s.Add(source.Publisher, source.Source, source.AsOf, sources.Board)
	}
}

// codesInALine keeps a group's members within a usual terminal.
const codesInALine = 14

// Groups lists the groups with their members.
func Groups(p *Page, groups wire.Groups) {
	t := NewTable("GROUP", "COUNTRIES ", "AS OF", "MEMBERS")
	for _, g := range groups.Groups {
		name, size, date := g.Name, strconv.Itoa(len(g.Countries)), g.AsOf
		for codes := range slices.Chunk(g.Countries, codesInALine) {
			t.Add("", 0, name, size, date, strings.Join(codes, " "))
			name, size, date = "", "", ""
		}
	}
	p.Table(t)
}

// GroupsSheet is [Groups] as CSV, with a row for each member.
func GroupsSheet(s *Sheet, groups wire.Groups) {
	s.Add("group", "country", "as_of")
	for _, g := range groups.Groups {
		for _, country := range g.Countries {
			s.Add(g.Name, country, g.AsOf)
		}
	}
}

// Outbox lists the sends that wait.
func Outbox(p *Page, outbox client.Outbox, entries []client.Entry) {
	if len(entries) == 0 {
		p.Say("The outbox is empty.")
		return
	}
	t := NewTable("ID", "CREATED", "SEND", "OPTIONS", "STATE", "DEADLINE", "CLUSTER", "NODES")
	for _, e := range entries {
		if e.Damage != "" {
			t.Add(Red, 0, e.ID, "", "", "", e.Damage, "", "", "")
			continue
		}
		state := "not sent"
		if outbox.Busy(e) {
			state = "being sent"
		} else if e.Tried() {
			state = "unconfirmed"
		}
		t.Add("", 0, e.ID, LocalTime(e.Created), Shorten(SendLabel(e)), Shell(Flags(e.Options.Query())...), state,
			textIf(!e.Deadline.IsZero(), LocalTime(e.Deadline)), e.Cluster, strings.Join(e.Nodes, ","))
	}
	p.Table(t)
}

// SendLabel says in a few words what a send is.
func SendLabel(e client.Entry) string {
	if e.Retract {
		return "retraction" + textIf(e.Label != "", " of "+e.Label)
	}
	if len(e.RetractAll) > 0 {
		return "retraction of " + Count(len(e.RetractAll), "ingestion")
	}
	switch len(e.Withdraw) {
	case 0:
		return cmp.Or(e.Label, e.ID)
	case 1:
		return "withdrawal of " + e.Withdraw[0].Country + " in " + e.Withdraw[0].Year
	}
	return "withdrawal of " + Count(len(e.Withdraw), "figure")
}

// Status lists the members, and says whether they agree.
func Status(p *Page, s wire.Status) {
	p.Paint(Bold, "Node %s of the cluster %s, version %s", s.Name, s.Cluster, s.Version)
	p.Say("%s, %s, %s%s; digest %.12s", Count(s.Ingestions, "ingestion"), Count(s.Observations, "observation"),
		Count(s.Retractions, "retraction"), textIf(s.Withdrawals > 0, ", "+Count(s.Withdrawals, "withdrawal")), s.Digest)
	p.Say("")
	if s.Mirror == nil {
		members(p, s)
	} else {
		p.Say("It is a mirror of %s%s.", strings.Join(s.Mirror.Upstreams, ", "),
			textIf(len(s.Mirror.Boards) > 0, ", and holds only "+strings.Join(s.Mirror.Boards, ", ")))
	}
	for _, warning := range s.Warnings {
		p.Caution("Warning: %s", warning)
	}
}

// members compares each member's records with those of the node that answered. Only those that answered can agree.
func members(p *Page, s wire.Status) {
	t := NewTable("NAME", "ADDRESS", "STATE", "RECORDS", "CLOCK ", "VERSION")
	var lags, unknown []string
	lacks := func(who string, records uint64, other string) {
		if records > 0 {
			lags = append(lags, fmt.Sprintf("%s lacks %s that %s has", who, Count(records, "record"), other))
		}
	}
	agreeing := 0
	for _, m := range s.Members {
		var records, clock, colour string
		switch {
		case m.Self:
			records = "this node"
			agreeing++
		case m.State == "left":
			colour = Faint
		case m.State != "alive":
			colour = Red
			unknown = append(unknown, m.Name+" has failed")
		case m.Agrees == nil:
			records, colour = "no answer", Yellow
			unknown = append(unknown, m.Name+" did not answer")
		case *m.Agrees:
			records = "the same"
			agreeing++
		default:
			records, colour = joinNonEmpty(textIf(m.Behind > 0, fmt.Sprint(m.Behind, " behind")), textIf(m.Ahead > 0, fmt.Sprint(m.Ahead, " ahead"))), Yellow
			lacks(m.Name, m.Behind, s.Name)
			lacks(s.Name, m.Ahead, m.Name)
		}
		if m.ClockOffset != nil && math.Abs(*m.ClockOffset) >= 1 {
			clock = fmt.Sprintf("%+.0f s", *m.ClockOffset)
		}
		t.Add(colour, 0, m.Name, m.Address, m.State, records, clock, m.Version)
	}
	p.Table(t)
	p.Say("")
	switch {
	case len(lags) > 0:
		p.Caution("The members differ: %s.", strings.Join(lags, "; "))
		p.Say("While writes go on, a few records are always on their way.")
	case agreeing > 1 && len(unknown) == 0:
		p.Done("All %d live members agree.", agreeing)
	case agreeing > 1:
		p.Say("The %d members that answered agree.", agreeing)
	case len(unknown) == 0:
		p.Say("This node is the only live member.")
	}
	if len(unknown) > 0 {
		p.Paint(Red, "Not compared: %s.", strings.Join(unknown, "; "))
	}
}

// Retractions names the copies that went with some ingestions, and the ids that the node has not seen.
func Retractions(p *Page, replies []wire.Retraction) {
	var twins, unseen []string
	for _, r := range replies {
		twins = append(twins, r.Twins...)
		if !r.Seen {
			unseen = append(unseen, r.ID)
		}
	}
	if twins != nil {
		p.Fact("Copies", List(twins, listed), "undone too")
	}
	if unseen != nil {
		p.Warning("Not seen", "%s: the node has no such ingestion, and nothing sent under these ids will ever count", List(unseen, listed))
	}
}
