package show

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"gdprank/cmd/gdprank/internal/screen"
	"gdprank/cmd/gdprank/internal/words"
	"gdprank/node/wire"
)

const forecast = "*"

// A Comparison is some countries over the years.
type Comparison struct {
	Countries []wire.Country `json:"countries"`
	Passes    []Pass         `json:"passes"` // in order of year
}

// A Pass is a year in which one country is ahead of another that it was last seen behind.
type Pass struct {
	Year      int    `json:"year"`
	Country   string `json:"country"`
	Passes    string `json:"passes"`
	Projected bool   `json:"projected"` // either figure of that year is a forecast
	Spliced   bool   `json:"spliced"`   // the four figures, of that year and of the one it was behind in, may not be one publisher's
}

// Compare finds the years in which the countries pass each other.
func Compare(countries []wire.Country) Comparison {
	c := Comparison{Countries: countries, Passes: []Pass{}}
	for _, a := range countries {
		for _, b := range countries {
			c.Passes = append(c.Passes, passes(a, b)...)
		}
	}
	slices.SortStableFunc(c.Passes, func(a, b Pass) int { return cmp.Compare(a.Year, b.Year) })
	return c
}

// Since leaves out the years before one.
func (c Comparison) Since(year int) Comparison {
	since := Comparison{Passes: slices.DeleteFunc(slices.Clone(c.Passes), func(pass Pass) bool { return pass.Year < year })}
	for _, country := range c.Countries {
		country.Years = slices.DeleteFunc(slices.Clone(country.Years), func(row wire.Row) bool { return row.Year != nil && *row.Year < year })
		since.Countries = append(since.Countries, country)
	}
	return since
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
			spliced := slices.ContainsFunc(append(behind, other), func(row wire.Row) bool {
				return publisherOf(row) != publisherOf(own) || own.Source == nil && row.Ingestion != own.Ingestion
			})
			found = append(found, Pass{*own.Year, a.Country, b.Country, own.Projected || other.Projected, spliced})
			behind = nil
		}
	}
	return found
}

// byYear has the yearless figure at math.MaxInt, unless the ranking does not show it.
func byYear(c wire.Country) map[int]wire.Row {
	rows := map[int]wire.Row{}
	for _, row := range c.Years {
		if row.Year != nil {
			rows[*row.Year] = row
		} else if !row.Hidden {
			rows[math.MaxInt] = row
		}
	}
	return rows
}

// Draw adds a row for each year, and a column for each country.
func (c Comparison) Draw(p *screen.Page) {
	first := c.Countries[0]
	p.Say(screen.Bold, "%s", title(first.Title, first.Unit))
	header, unit := []string{"YEAR"}, words.UnitOf(first.Board)
	var columns []map[int]wire.Row
	var years []int
	var forecasts, splices bool
	for _, country := range c.Countries {
		header, columns = append(header, country.Name+" "), append(columns, byYear(country))
		for year, row := range byYear(country) {
			years, forecasts, splices = append(years, year), forecasts || row.Projected, splices || row.Spliced
		}
	}
	if len(years) == 0 {
		p.Say("", "No figures.")
		return
	}
	slices.Sort(years)
	t := screen.NewTable(append(header, "")...)
	for _, year := range slices.Compact(years) {
		cells := []string{cmp.Or(words.When(year == math.MaxInt, "none"), strconv.Itoa(year))}
		for _, column := range columns {
			row, has := column[year]
			cells = append(cells, words.When(has, unit.Short(row.Value)+mark(row.Projected, forecast, forecasts)+mark(row.Spliced, splice, splices)))
		}
		t.Add("", 0, append(cells, c.passesIn(year))...)
	}
	p.Table(t)
	if forecasts {
		p.Say(screen.Faint, "%s forecast", forecast)
	}
}

func (c Comparison) passesIn(year int) string {
	var texts []string
	for _, pass := range c.Passes {
		if pass.Year == year {
			texts = append(texts, c.name(pass.Country)+" passes "+c.name(pass.Passes)+
				words.When(pass.Projected, " (forecast)")+words.When(pass.Spliced, " (not known to be one publisher's figures)"))
		}
	}
	return strings.Join(texts, "; ")
}

func (c Comparison) name(code string) string {
	return c.Countries[slices.IndexFunc(c.Countries, func(country wire.Country) bool { return country.Country == code })].Name
}

// Fill adds a row for each country and year.
func (c Comparison) Fill(s *screen.Sheet) {
	s.Add("country", "name", "year", "value", "rank", "of", "projected", "source", "publisher", "as_of", "ingestion", "spliced", "hidden", "passes", "board")
	for _, country := range c.Countries {
		for _, r := range country.Years {
			var passed []string
			for _, pass := range c.Passes {
				if pass.Country == r.Country && r.Year != nil && pass.Year == *r.Year {
					passed = append(passed, pass.Passes)
				}
			}
			s.Add(r.Country, r.Name, r.Year, r.Value, r.Rank, r.Of, r.Projected, r.Source, r.Publisher, r.AsOf, r.Ingestion,
				r.Spliced, r.Hidden, strings.Join(passed, " "), country.Board)
		}
	}
}
