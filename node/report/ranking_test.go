package report

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// figures takes a list such as "USA 2023 27, CHN 0 18 IMF": a country, a year, a value and perhaps a source.
// A figure after 2025 is a projection.
func figures(list string) (b ranking.Board) {
	for text := range strings.SplitSeq(list, ",") {
		var code string
		f := ranking.Figure{Provenance: new(ranking.Provenance)}
		_, _ = fmt.Sscan(text, &code, &f.Year, &f.Value, &f.Source)
		if f.Country = gdp.Code(code); f.Year > 2025 {
			f.Class = ranking.Projected
		}
		b = b.After(b.Updates([]ranking.CountryRow{{Provenance: f.Provenance, Figures: ranking.Figures{f}}}))
	}
	return b
}

func ask(id string, q Question, list string) wire.Ranking {
	q.Top = math.MaxInt
	return Ranking(board.Held(id), q, ledger.Filter{}, figures(list), nil)
}

func TestAMoveCountsOnlyTheCountriesThatHaveBothFigures(t *testing.T) {
	for name, c := range map[string]struct {
		q          Question
		list, want string
	}{
		"a newcomer above pushes nobody down": {Question{Since: 2022}, "USA 2023 9, CHN 2022 5, CHN 2023 5", "1: USA, CHN +0"},
		"nor does a leaver lift anybody":      {Question{Year: 2023, Since: 2022}, "USA 2022 9, CHN 2022 5, CHN 2023 5", "1: CHN +0"},
		"a figure has no move from itself":    {Question{Since: 2022}, "USA 2022 2, USA 2023 9, TON 2022 5", "1: USA +0, TON"},
		"nor in its own year":                 {Question{Year: 2022, Since: 2022}, "USA 2022 2", "0: USA"},
		"nor from a later year":               {Question{Since: 2027}, "USA 2023 2, USA 2027 3", "0: USA"},
		"a year with no figures":              {Question{Since: 1900, Order: ByRise}, "USA 2023 9, CHN 2023 5", "0: USA, CHN"},
		"a yearless figure is of the present": {Question{Since: 2022}, "USA 2022 9, CHN 2022 5, USA 0 4, CHN 0 6", "2: CHN +1, USA -1"},
		"and so before a projection":          {Question{Since: 2027}, "USA 2027 9, USA 0 4", "0: USA"},
		"those with no move come last": {
			Question{Since: 2022, Order: ByFall}, "IND 2023 99, USA 2022 9, USA 2023 4, CHN 2022 5, CHN 2023 6", "2: USA -1, CHN +1, IND"},
	} {
		reply, rows := ask("gdp", c.q, c.list), []string{}
		for _, row := range reply.Ranking {
			if rows = append(rows, row.Country); row.Previous != nil {
				rows[len(rows)-1] += fmt.Sprintf(" %+d", row.Previous.Move)
			}
		}
		if got := fmt.Sprint(*reply.Compared, ": ", strings.Join(rows, ", ")); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestARowThatIsPartOfAnotherSaysSoOnEveryBoardAndIsCountedOnce(t *testing.T) {
	const list = "USA 1988 6, SUN 1988 2, RUS 1988 1, RUS 1995 1"
	for id, wantTotal := range map[string]float64{"gdp": 8, "gdp-per-capita": 0} {
		reply, total := ask(id, Question{Year: 1988}, list), 0.0
		if reply.Total != nil {
			total = *reply.Total
		}
		var csv strings.Builder
		WriteRanking(&csv, board.Held(id), reply)
		lines := strings.Split(csv.String(), "\n")
		if total != wantTotal || !strings.HasSuffix(lines[0], ",part_of") || !strings.HasSuffix(lines[2], ",") || !strings.HasSuffix(lines[3], ",SUN") {
			t.Errorf("on %s the total is %v, and the table\n%s", id, total, csv.String())
		}
	}
	if row := ask("gdp", Question{Year: 1995}, list).Ranking[0]; row.PartOf != "" || row.Share != 1 {
		t.Errorf("with no whole beside it, the row is %+v", row)
	}
}

func TestARankingSaysWhenItIsSparseOrMixed(t *testing.T) {
	for list, want := range map[string]string{
		"USA 2000 9, USA 2023 9, CHN 2023 5":                    "false [China] false",
		"USA 2000 9, USA 2023 9, CHN 2023 5, DEU 2023 4":        "true [China Germany] false",
		"SUN 2000 9, RUS 2023 9":                                "false [] false",
		"USA 2000 9 WEO, CHN 2000 5 IMF":                        "false [] false",
		"USA 2000 9 IMF, CHN 2000 5 OECD":                       "false [] true",
		"USA 2000 9 somebody, CHN 2000 5 another, CHN 2023 5 x": "false [] true",
	} {
		reply := ask("gdp", Question{Year: 2000}, list)
		if got := fmt.Sprint(reply.Sparse, reply.Absent, reply.Mixed); got != want {
			t.Errorf("of %s: sparse, absent and mixed are %s, want %s", list, got, want)
		}
	}
}

func TestAnUndoNamesTenSuccessorsAndACopyFirst(t *testing.T) {
	of := func(id string, value float64) ranking.Figure {
		return ranking.Figure{Provenance: &ranking.Provenance{ID: id}, Value: value}
	}
	gone := of("gone", 1)
	replacements := []ranking.Change{{From: gone}, {From: gone, To: of("large", 2)}, {From: gone, To: of("large", 3)}}
	for i := range 20 {
		replacements = append(replacements, ranking.Change{From: gone, To: of(fmt.Sprint(i), 2)})
	}
	undone := Undone(nil, nil, append(replacements, ranking.Change{From: gone, To: of("the-copy", 1)}))
	got := fmt.Sprint(undone.Vacant, len(undone.InPlace), undone.InPlace[:2])
	if want := "1 10 [{the-copy <nil> <nil> 1 1} {large <nil> <nil> 2 0}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
