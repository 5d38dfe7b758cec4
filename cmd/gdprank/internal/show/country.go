package show

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"gdprank/cmd/gdprank/internal/screen"
	"gdprank/cmd/gdprank/internal/words"
	"gdprank/node/gdp"
	"gdprank/node/wire"
)

// Country adds a country's years. Detailed adds how many were ranked, the change from the row before, and the publisher.
func Country(p *screen.Page, c wire.Country, detailed bool) {
	p.Say(screen.Bold, "%s", countryTitle(c))
	if len(c.Years) == 0 {
		p.Say("", "No figures.")
		return
	}
	unit := words.UnitOf(c.Board)
	marked := slices.ContainsFunc(c.Years, func(row wire.Row) bool { return row.Spliced })
	t := screen.NewTable("YEAR", "RANK ", "OF ", unit.Header+" ", "CHANGE ", "SOURCE", "AS OF", "NOTE")
	for i, row := range c.Years {
		var of, change, publisher string
		if detailed {
			of, publisher = words.When(row.Of > 0, strconv.Itoa(row.Of)), words.When(row.Source != nil, publisherOf(row))
		}
		if detailed && i > 0 && follows(row, c.Years[i-1]) {
			change = unit.Change(c.Years[i-1].Value, row.Value) + mark(row.Spliced, splice, marked)
		}
		t.Add(words.When(row.Hidden, screen.Faint), row.Value, words.Year(row.Figure), words.When(row.Rank > 0, strconv.Itoa(row.Rank)), of,
			unit.Short(row.Value), change, publisher, words.Date(row.AsOf), words.When(row.Hidden, "not in the ranking"))
	}
	p.Table(t)
}

func follows(row, before wire.Row) bool {
	return row.Year != nil && before.Year != nil && *row.Year == *before.Year+1
}

func countryTitle(c wire.Country) string {
	return fmt.Sprintf("%s (%s)%s", c.Name, c.Country, words.When(c.Board != gdp.DefaultBoard, ": "+title(c.Title, c.Unit)))
}

// Standings says where each country stands in the default ranking, and where its publisher changes.
func Standings(p *screen.Page, countries []wire.Country) {
	heading := "Now"
	for _, c := range countries {
		if now := c.Current; now != nil {
			p.Fact(heading, fmt.Sprintf("%s ranks %d of %d", c.Name, now.Rank, now.Of), words.When(now.Year != nil, "by its figure for "+words.Year(now.Figure)))
			heading = ""
		}
	}
	heading = "Spliced " + splice
	for _, c := range countries {
		var changes []string
		for _, row := range c.Years {
			if row.Spliced {
				to := cmp.Or(words.When(row.Source != nil, publisherOf(row)), "an unnamed one")
				changes = append(changes, fmt.Sprintf("to %s in %s", to, cmp.Or(words.YearIfAny(row.Year), "the yearless figure")))
			}
		}
		if len(changes) > 0 {
			p.Warning(heading, fmt.Sprintf("%s: the publisher changes %s", c.Name, words.List(changes, listed)))
			heading = ""
		}
	}
	if heading == "" {
		p.More("A step there may be only a difference between publishers. --source or --ingestion shows one alone.")
	}
}

// Revisions adds every figure ever sent for one year of a country.
func Revisions(p *screen.Page, c wire.Country, year string) {
	p.Say(screen.Bold, "%s, year %s", countryTitle(c), year)
	if len(c.Revisions) == 0 {
		p.Say("", "No figures.")
		return
	}
	unit := words.UnitOf(c.Board)
	t := screen.NewTable("STATE", unit.Header+" ", "AS OF", "ACCEPTED", "INGESTION", "SOURCE")
	for i, r := range c.Revisions {
		state := stateOf(i, r)
		colour := map[string]string{"stands": screen.Green, "retracted": screen.Faint, "withdrawn": screen.Faint}[state]
		t.Add(colour, 0, state+words.When(r.Projected, ", projected"), unit.Exact(r.Value), words.Date(r.AsOf), words.LocalTime(r.Stamp),
			r.Ingestion, words.Source(r.Figure))
	}
	p.Table(t)
}

func stateOf(place int, r wire.Revision) string {
	switch {
	case r.Withdrawn:
		return "withdrawn"
	case r.Retracted:
		return "retracted"
	case place == 0:
		return "stands"
	}
	return "superseded"
}

// RevisionsSheet is [Revisions] as CSV.
func RevisionsSheet(s *screen.Sheet, c wire.Country) {
	s.Add("country", "name", "year", "value", "state", "projected", "source", "publisher", "as_of", "accepted", "ingestion", "board")
	for i, r := range c.Revisions {
		s.Add(r.Country, r.Name, r.Year, r.Value, stateOf(i, r), r.Projected, r.Source, r.Publisher, r.AsOf, r.Stamp, r.Ingestion, c.Board)
	}
}
