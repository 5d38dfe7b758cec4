package ranking

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gdprank/node/event"
	"gdprank/node/gdp"
)

// boardOf takes one country's figures in each text. A figure is a year or "none", then p for a projection, and !
// if it was sent by itself. Each comes later than those before it. The countries are AAA, AAB and so on.
func boardOf(countries ...string) Board {
	var rows []CountryRow
	for i, text := range countries {
		for _, word := range strings.Fields(text) {
			p := &Provenance{Country: gdp.Country(i), Class: InTable, Time: gdp.Date(len(rows))}
			if strings.Contains(word, "!") {
				p.Class = 0
			}
			if strings.Contains(word, "p") {
				p.Class |= Projected
			}
			year, _ := strconv.Atoi(strings.TrimRight(word, "p!"))
			rows = append(rows, CountryRow{p, Figures{{Provenance: p, Year: gdp.Year(year), Value: 1}}})
		}
	}
	return BoardOf(rows)
}

func times(n int, country string) []string { return slices.Repeat([]string{country}, n) }

func TestTheReferenceYearNeedsHalfTheCountriesAndATenthActual(t *testing.T) {
	for name, c := range map[string]struct {
		countries []string
		want      gdp.Year
	}{
		"no country":                      {nil, gdp.NoYear},
		"no years":                        {times(3, "none"), gdp.NoYear},
		"only projections":                {times(3, "2030p"), gdp.NoYear},
		"no year in common":               {[]string{"2021", "2022", "2023"}, gdp.NoYear},
		"just half":                       {slices.Concat(times(5, "2022 2023"), times(5, "2022")), 2023},
		"just under half":                 {slices.Concat(times(5, "2022 2023"), times(6, "2022")), 2022},
		"just a tenth actual":             {slices.Concat(times(1, "2022 2023"), times(9, "2022 2023p")), 2023},
		"just under a tenth actual":       {slices.Concat(times(1, "2022 2023"), times(10, "2022 2023p")), 2022},
		"yearless countries do not count": {slices.Concat(times(1, "2023"), times(20, "none")), 2023},
		"the first year of all":           {times(2, "1800"), 1800},
		"the last year of all":            {times(2, "2200"), 2200},
	} {
		if got := boardOf(c.countries...).Reference(gdp.DefaultBoard).Year; got != c.want {
			t.Errorf("%s: the reference year is %d, want %d", name, got, c.want)
		}
	}
}

func TestAFormerStateIsRankedOnlyInItsYears(t *testing.T) {
	board, union := boardOf("2023"), &Provenance{Country: gdp.Code("SUN")}
	board = board.After(board.Updates([]CountryRow{{union, Figures{{Provenance: union, Year: 2024, Value: 2}}}}))
	reference := board.Reference(gdp.DefaultBoard)
	got := fmt.Sprint(reference.Year, len(board.Rank(reference.Pick)), len(board.Rank(reference.Stale)), len(board.Rank(Latest)), len(board.Rank(InYear(2024))))
	if got != "2023 1 0 1 1" {
		t.Errorf("the reference year and the numbers ranked, stale, latest and of 2024 are %s", got)
	}
}

func TestWhichFigureTheDefaultRankingShows(t *testing.T) {
	const stale = -1
	for figures, want := range map[string][2]int{ // for GDP and for growth, where the reference year is 2023
		"2022 2023 2024p":   {2023, 2023},
		"2023 2025":         {2025, 2025},
		"2010 2023p 2024p":  {2023, 2023},
		"2022! 2023p":       {2023, 2023},
		"2020p 2023p 2024p": {2023, 2023},
		"2025p 2026p":       {2025, 2025},
		"2010p":             {2010, 2010},
		"2022 2024p":        {2022, stale},
		"2021":              {2021, stale},
		"2020":              {stale, stale},
		"2020 2024p":        {stale, stale},
		"1990!":             {1990, 1990},
		"1990! 2000":        {stale, stale},
		"2010 2023p none!":  {0, 0},
		"none! 2010":        {stale, stale},
	} {
		board := boardOf(append([]string{figures}, times(4, "2023")...)...)
		for i, id := range []string{gdp.DefaultBoard, gdp.GrowthBoard} {
			reference, got := board.Reference(id), stale
			if shown := reference.Pick(board[0]); shown.Exists() {
				got = int(shown.Year)
			}
			if got != want[i] || reference.Stale(board[0]).Exists() != (got == stale) {
				t.Errorf("of %s on %s it shows %d, want %d", figures, id, got, want[i])
			}
		}
	}
}

func TestWhichOfTwoFiguresIsBetter(t *testing.T) {
	figure := func(asOf, time gdp.Date, id string, year gdp.Year, position uint32) Figure {
		p := &Provenance{AsOf: asOf, Time: time, ID: id}
		if asOf != gdp.Undated {
			p.Class = Dated
		}
		return Figure{Provenance: p, Year: year, Position: position}
	}
	for name, pair := range map[string][2]Figure{ // the winner first
		"any figure beats none":                    {figure(0, 1, "a", 2020, 0), {}},
		"the later, by a microsecond":              {figure(0, 2, "a", 2020, 0), figure(0, 1, "b", 2020, 0)},
		"the newer release, though it came first":  {figure(9, 1, "a", 2020, 0), figure(8, 2, "b", 2020, 0)},
		"a later undated figure beats a release":   {figure(0, 2, "a", 2020, 0), figure(9, 1, "b", 2020, 0)},
		"a later release beats an undated figure":  {figure(9, 2, "a", 2020, 0), figure(0, 1, "b", 2020, 0)},
		"at one time, the greater id":              {figure(0, 1, "b", 2020, 0), figure(0, 1, "a", 2020, 5)},
		"in one ingestion, the later in the body":  {figure(0, 1, "a", 2020, 1), figure(0, 1, "a", 2020, 0)},
		"in one ingestion, a yearless figure wins": {figure(0, 1, "a", gdp.NoYear, 0), figure(0, 1, "a", 2020, 1)},
	} {
		if Better(pair[0], pair[1]) != pair[0] || Better(pair[1], pair[0]) != pair[0] {
			t.Errorf("not so: %s", name)
		}
	}
}

func TestATableHasTenCountries(t *testing.T) {
	for countries, want := range map[int]bool{9: false, 10: true} {
		var body []gdp.Observation
		for i := range 3 * countries {
			body = append(body, gdp.Observation{Country: gdp.Country(i % countries), Year: gdp.Year(2002 - i/countries), Value: 1})
		}
		content, err := event.Pack(event.Board{ID: gdp.DefaultBoard}, body)
		rows := Split(&event.Ingestion{Content: content, Acceptance: event.Acceptance{Stamp: gdp.LastDate}})
		if err != nil || len(rows) != countries || rows[0].Class.Is(InTable) != want || rows[0].Figures[0].Year != 2000 {
			t.Errorf("of %d countries it made %d rows, the first of class %d with %v: %v", countries, len(rows), rows[0].Class, rows[0].Figures, err)
		}
	}
}

func TestMovesAreThoseOfEitherTopTen(t *testing.T) {
	ranking := func(codes string) (figures []Figure) {
		for _, code := range codes {
			figures = append(figures, Figure{Provenance: &Provenance{Country: gdp.Country(code - 'a')}})
		}
		return figures
	}
	for after, want := range map[string]string{
		"abcdefghijkl": "[]",
		"abcdefghijlk": "[]",
		"abcdefghikjl": "[{AAK 11 10} {AAJ 10 11}]",
		"abcdefghikl":  "[{AAK 11 10} {AAJ 10 0}]",
		"abcdefghizj":  "[{AAZ 0 10} {AAJ 10 11}]",
	} {
		if got := fmt.Sprint(Moves(ranking("abcdefghijkl"), ranking(after))); got != want {
			t.Errorf("to %s the moves are %s, want %s", after, got, want)
		}
	}
}
