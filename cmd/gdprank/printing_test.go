package main

import (
	"strings"
	"testing"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/wire"
)

func TestMoney(t *testing.T) {
	for dollars, want := range map[float64]string{
		27360935000000: "$27.36 T", 999.996e9: "$1.00 T", 999.99e9: "$999.99 B", 62.28e6: "$62.28 M", 1e15: "$1000.00 T",
		123456.5: "$123,456.50", 10: "$10", 4.23: "$4.23", 0.001: "$0.001",
		77.065e9: "$77.07 B", 1.125e12: "$1.13 T", 2.675: "$2.68", 999.995e9: "$1.00 T",
	} {
		if got := render.UnitOf("gdp").Short(dollars); got != want {
			t.Errorf("%v is %s, want %s", dollars, got, want)
		}
	}
}

func TestValuesAreSpelledInTheirBoardsUnit(t *testing.T) {
	for board, want := range map[string]string{
		"": "$1.43 B $0 -$3.20 -25.0%", "gdp-ppp": "Int$1.43 B Int$0 -Int$3.20 -25.0%", "population": "1.43 B 0 -3.20 -25.0%",
		"gdp-growth": "1428627663.00% 0.00% -3.20% -1.00 pt", "EN.ATM.CO2E.KT": "1.43 B 0 -3.20 -25.0%",
	} {
		u := render.UnitOf(board)
		if got := strings.Join([]string{u.Short(1428627663), u.Short(0), u.Short(-3.2), u.Change(4, 3)}, " "); got != want {
			t.Errorf("%s: got %s, want %s", board, got, want)
		}
	}
}

func TestAChangeRoundsAHalfUpAsItsFiguresDo(t *testing.T) {
	growth, dollars := render.UnitOf("gdp-growth"), render.UnitOf("gdp")
	got := strings.Join([]string{growth.Change(2, 2.125), growth.Change(2.675, 2), dollars.Change(8e9, 8.5e9)}, " ")
	if want := "+0.13 pt -0.68 pt +6.3%"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNegativeBarsGoLeftOfZero(t *testing.T) {
	figures := render.NewTable("N ")
	for _, value := range []float64{4, 0, -1.5, -4} {
		figures.Add("", value, "x")
	}
	p := render.Page{Terminal: render.Terminal{Width: 13}}
	p.Table(figures)
	if got, want := strings.Join(p.Lines, "\n"), "N\nx      ████\nx\nx    ▐█\nx  ████"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOptionsAreSpelledAsFlagsOutsideQuotes(t *testing.T) {
	for message, want := range map[string]string{
		`pass unit=million or as_of=2024-04 (skip_invalid=true stores)`: `pass --unit million or --as-of 2024-04 (--skip-invalid stores)`,
		`"unit=\"x\" year=1" is odd: pass column="year=2"`:              `"unit=\"x\" year=1" is odd: pass --column "year=2"`,
		`after_undo: bad, or pass force=true`:                           `--after-undo: bad, or pass --force`,
		`as_of: bad; year: bad`:                                         `--as-of: bad; --year: bad`,
	} {
		if got := render.AsFlags(message); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestADryRunSaysWhatEachColumnWasTakenAs(t *testing.T) {
	read := &wire.Reading{Columns: []wire.Column{{Name: "Land", Role: "country", Why: "it holds countries"}}}
	for _, dryRun := range []bool{true, false} {
		var p render.Page
		render.Receipt(&p, "file", wire.Receipt{DryRun: dryRun, Read: read}, new(NodeFlags).Command)
		if got := strings.Join(p.Lines, "\n"); strings.Contains(got, "Land  country   it holds countries") != dryRun {
			t.Errorf("with a dry run %v:\n%s", dryRun, got)
		}
	}
}

func TestATableFitsItsTerminal(t *testing.T) {
	figures := render.NewTable("NAME", "EMPTY", "N ")
	figures.Add("", 2, "日本", "", "20")
	figures.Add("", 1, "Côte", "", "1")
	p := render.Page{Terminal: render.Terminal{Colour: true, Width: 14}}
	p.Table(figures)
	want := "\x1b[1mNAME   N\x1b[0m\n日本  20  \x1b[36m███\x1b[0m\nCôte   1  \x1b[36m█▌\x1b[0m"
	if got := strings.Join(p.Lines, "\n"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStatusClaimsAgreementOnlyOfThoseWhoAnswered(t *testing.T) {
	self := wire.Member{Name: "a", State: "alive", Self: true, Agrees: new(true)}
	same := wire.Member{Name: "b", State: "alive", Agrees: new(true)}
	for want, others := range map[string][]wire.Member{
		"This node is the only live member.":                             {{Name: "c", State: "left"}},
		"All 2 live members agree.":                                      {same},
		"Not compared: c did not answer.":                                {{Name: "c", State: "alive"}},
		"The 2 members that answered agree. Not compared: c has failed.": {same, {Name: "c", State: "failed"}},
		"The members differ: c lacks 3 records that a has; a lacks 1 record that c has. " +
			"While writes go on, a few records are always on their way.": {same, {Name: "c", State: "alive", Agrees: new(false), Behind: 3, Ahead: 1}},
	} {
		var p render.Page
		render.Status(&p, wire.Status{Name: "a", Members: append(others, self)})
		const linesAboveMembers = 4
		if got := strings.Join(p.Lines[linesAboveMembers+len(others)+2:], " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
