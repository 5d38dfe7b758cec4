package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/wire"
)

// Country adds a country's years. Detailed adds how many were ranked, the change from the row before, and the publisher.
func Country(p *Page, c wire.Country, detailed bool) {
	p.Paint(Bold, "%s", countryTitle(c))
	if len(c.Years) == 0 {
		p.Say("No figures.")
		return
	}
	unit := unitIn(c.Board, c.Title, c.Unit)
	marked := slices.ContainsFunc(c.Years, func(row wire.Row) bool { return row.Spliced })
	t := NewTable("YEAR", "RANK ", "OF ", unit.Header+" ", "CHANGE ", "SHARE ", "MEMBERS ", "SOURCE", "AS OF", "NOTE")
	hasShares := false
	for i, row := range c.Years {
		var change, share string
		if detailed && i > 0 && follows(row, c.Years[i-1]) {
			change = unit.Change(c.Years[i-1].Value, row.Value) + mark(row.Spliced, splice, marked)
		}
		if detailed && row.Share != 0 {
			share, hasShares = fmt.Sprintf("%.2f%%", 100*row.Share), true
		}
		t.Add(textIf(row.Hidden, Faint), row.Value, Year(row.Figure), textIf(row.Rank > 0, strconv.Itoa(row.Rank)),
			textIf(detailed && row.Of > 0, strconv.Itoa(row.Of)), valueIn(unit, row.Value, row.Unit), change, share,
			textIf(c.Members > 0, fmt.Sprintf("%d of %d", row.Members, c.Members)), textIf(detailed || row.Mixed, publishers(row)),
			Date(row.AsOf), textIf(row.Hidden, "not in the ranking"))
	}
	p.Table(t)
	if hasShares {
		p.Paint(Faint, "A share is of the countries ranked in that year, not of the world.")
	}
}

// follows reports whether a row is of the year after another's, in the same unit, and for a group of as many members.
func follows(row, before wire.Row) bool {
	return row.Year != nil && before.Year != nil && *row.Year == *before.Year+1 && strings.EqualFold(row.Unit, before.Unit) &&
		row.Members == before.Members
}

func countryTitle(c wire.Country) string {
	return c.Name + textIf(c.Members == 0, " ("+c.Country+")") + textIf(c.Board != gdp.DefaultBoard, ": "+title(c.Title, c.Unit))
}

// Standings says where each country stands in the default ranking, or why it is not in it.
func Standings(p *Page, countries []wire.Country) {
	for _, c := range countries {
		if c.Members > 0 {
			p.Fact("Now", fmt.Sprintf("%s is the sum of its %d members of %s, whatever the year", c.Name, c.Members, c.MembersAsOf))
		} else if now := c.Current; now != nil {
			p.Fact("Now", fmt.Sprintf("%s ranks %d of %d", c.Name, now.Rank, now.Of), textIf(now.Year != nil, "by its figure for "+Year(now.Figure)))
		} else if last := lastActualYear(c); last != "" {
			p.Fact("Now", c.Name+" is not ranked, since its last actual figure is for "+last)
		}
	}
}

func lastActualYear(c wire.Country) (last string) {
	for _, row := range c.Years {
		if row.Year != nil && !row.Projected {
			last = Year(row.Figure)
		}
	}
	return last
}

// Splices warns of the years in which a country's publisher changes.
func Splices(p *Page, countries []wire.Country) {
	warned := false
	for _, c := range countries {
		var changes []string
		for _, row := range c.Years {
			if row.Spliced {
				changes = append(changes, "to "+cmp.Or(publishers(row), "an unnamed one")+" in "+cmp.Or(YearIfAny(row.Year), "the yearless figure"))
			}
		}
		if changes != nil {
			p.Warning("Spliced "+splice, "%s: the publisher changes %s", c.Name, List(changes, listed))
			warned = true
		}
	}
	if warned {
		p.More("A step there may be only a difference between publishers. --source or --ingestion shows one alone.")
	}
}

// publishers is [publisher] for a row that may be a group's sum.
func publishers(row wire.Row) string {
	return cmp.Or(textIf(row.Mixed, "several"), publisher(row.Figure))
}

// Revisions adds every figure ever sent for one year of a country.
func Revisions(p *Page, c wire.Country, year string) {
	p.Paint(Bold, "%s, year %s", countryTitle(c), year)
	if len(c.Revisions) == 0 {
		p.Say("No figures.")
		return
	}
	unit := UnitOf(c.Board)
	t := NewTable("STATE", unit.Header+" ", "AS OF", "ACCEPTED", "INGESTION", "SOURCE")
	for i, r := range c.Revisions {
		state, colour := stateOf(i, r)
		t.Add(colour, 0, state+textIf(r.Projected, ", projected"), unit.Exact(r.Value), Date(r.AsOf), LocalTime(r.Stamp),
			r.Ingestion, Source(r.Figure))
	}
	p.Table(t)
}

func stateOf(place int, r wire.Revision) (state, colour string) {
	switch {
	case r.Withdrawn:
		return "withdrawn", Faint
	case r.Retracted:
		return "retracted", Faint
	case place == 0:
		return "stands", Green
	}
	return "superseded", ""
}

// RevisionsSheet is [Revisions] as CSV.
func RevisionsSheet(s *Sheet, c wire.Country) {
	s.Add("country", "name", "year", "value", "state", "projected", "source", "publisher", "as_of", "accepted", "ingestion", "board")
	for i, r := range c.Revisions {
		state, _ := stateOf(i, r)
		s.Add(r.Country, r.Name, r.Year, r.Value, state, r.Projected, r.Source, r.Publisher, r.AsOf, r.Stamp, r.Ingestion, c.Board)
	}
}

const forecast = "*"

// A Comparison is some countries over the years.
type Comparison struct {
	Countries []wire.Country `json:"countries"`
	Passes    []Pass         `json:"passes"` // in order of year
}

// A Pass is a year in which one country is ahead of another that it was last seen behind, by one publisher's figures.
type Pass struct {
	Year      int    `json:"year"`
	Country   string `json:"country"`
	Passes    string `json:"passes"`
	Projected bool   `json:"projected"` // either figure of that year is a forecast

	words string // such as "India passes Japan"
}

// Compare finds the years in which the countries pass each other, and then leaves out the years before one.
func Compare(countries []wire.Country, since int) Comparison {
	c := Comparison{Passes: []Pass{}}
	for _, a := range countries {
		for _, b := range countries {
			c.Passes = append(c.Passes, passes(a, b)...)
		}
		a.Years = slices.DeleteFunc(slices.Clone(a.Years), func(row wire.Row) bool { return row.Year != nil && *row.Year < since })
		c.Countries = append(c.Countries, a)
	}
	c.Passes = slices.DeleteFunc(c.Passes, func(pass Pass) bool { return pass.Year < since })
	slices.SortStableFunc(c.Passes, func(a, b Pass) int { return a.Year - b.Year })
	return c
}

// passes returns the years in which a passes b. Years in which the two are level, or one has no figure, do not count.
func passes(a, b wire.Country) (found []Pass) {
	var behind []wire.Row // the figures of both in the last year that counted, if a was behind then
	theirs := byYear(b)
	for _, own := range a.Years {
		if own.Year == nil {
			continue
		}
		other, has := theirs[*own.Year]
		switch {
		case !has:
		case own.Value < other.Value:
			behind = []wire.Row{own, other}
		case own.Value > other.Value && behind != nil:
			sameMembers := own.Members == behind[0].Members && other.Members == behind[1].Members
			if sameMembers && onePublisher(own, other) && onePublisher(own, behind[0]) && onePublisher(own, behind[1]) {
				found = append(found, Pass{*own.Year, a.Country, b.Country, own.Projected || other.Projected, a.Name + " passes " + b.Name})
			}
			behind = nil
		}
	}
	return found
}

// onePublisher reports whether two figures are known to be one publisher's, in one unit. Those with no source must be
// of one ingestion.
func onePublisher(a, b wire.Row) bool {
	from := Text(cmp.Or(a.Publisher, a.Source))
	return !a.Mixed && !b.Mixed && a.Unit == b.Unit && from == Text(cmp.Or(b.Publisher, b.Source)) && (from != "" || a.Ingestion == b.Ingestion)
}

// yearless is the key of a figure with no year, which sorts after every year.
const yearless = math.MaxInt

// byYear returns a country's figures by year. It leaves out a yearless figure that the ranking does not show.
func byYear(c wire.Country) map[int]wire.Row {
	rows := map[int]wire.Row{}
	for _, row := range c.Years {
		if row.Year != nil {
			rows[*row.Year] = row
		} else if !row.Hidden {
			rows[yearless] = row
		}
	}
	return rows
}

// SideBySide adds a row for each year, and a column for each country.
func SideBySide(p *Page, c Comparison) {
	first := c.Countries[0]
	p.Paint(Bold, "%s", title(first.Title, first.Unit))
	header, unit := []string{"YEAR"}, UnitOf(first.Board)
	var columns []map[int]wire.Row
	var years []int
	var forecasts, splices, partial bool
	for _, country := range c.Countries {
		header, columns = append(header, country.Name+" "), append(columns, byYear(country))
		for year, row := range byYear(country) {
			years, forecasts, splices = append(years, year), forecasts || row.Projected, splices || row.Spliced
			partial = partial || row.Members < country.Members
		}
	}
	if len(years) == 0 {
		p.Say("No figures.")
		return
	}
	slices.Sort(years)
	t := NewTable(append(header, "")...)
	for _, year := range slices.Compact(years) {
		cells := []string{strconv.Itoa(year)}
		if year == yearless {
			cells[0] = "none"
		}
		for i, column := range columns {
			row, has := column[year]
			members := textIf(row.Members < c.Countries[i].Members, fmt.Sprintf("(%d of %d) ", row.Members, c.Countries[i].Members))
			cells = append(cells, textIf(has, members+valueIn(unit, row.Value, row.Unit)+mark(row.Projected, forecast, forecasts)+mark(row.Spliced, splice, splices)))
		}
		t.Add("", 0, append(cells, c.passesIn(year))...)
	}
	p.Table(t)
	if forecasts {
		p.Paint(Faint, "%s forecast", forecast)
	}
	if partial {
		p.Paint(Faint, "In brackets: how many of a group's members have a figure, if not all.")
	}
}

func (c Comparison) passesIn(year int) string {
	var texts []string
	for _, pass := range c.Passes {
		if pass.Year == year {
			texts = append(texts, pass.words+textIf(pass.Projected, " (forecast)"))
		}
	}
	return strings.Join(texts, "; ")
}

// orNil leaves the cell of a zero empty.
func orNil[T int | float64](number T) *T {
	if number == 0 {
		return nil
	}
	return &number
}

// ComparisonSheet adds a row for each country and year.
func ComparisonSheet(s *Sheet, c Comparison) {
	s.Add("country", "name", "year", "value", "rank", "of", "projected", "source", "publisher", "as_of", "ingestion", "spliced", "hidden", "passes", "board",
		"share_of_ranked", "members", "unit")
	for _, country := range c.Countries {
		for _, r := range country.Years {
			var passed []string
			for _, pass := range c.Passes {
				if pass.Country == r.Country && r.Year != nil && pass.Year == *r.Year {
					passed = append(passed, pass.Passes)
				}
			}
			s.Add(r.Country, r.Name, r.Year, r.Value, orNil(r.Rank), orNil(r.Of), r.Projected, r.Source, r.Publisher, r.AsOf, r.Ingestion,
				r.Spliced, r.Hidden, strings.Join(passed, " "), country.Board, orNil(r.Share), orNil(r.Members), cmp.Or(r.Unit, country.Unit))
		}
	}
}
