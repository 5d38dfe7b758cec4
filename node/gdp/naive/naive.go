// Package naive is the model's seven rules, written as plainly as they can be, for tests to hold the real state to.
// It keeps no index and shares no logic with package gdp: every answer is worked out from all the writes.
package naive

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"gdprank/node/gdp"
)

// A Write is an ingestion record, with the observations that the client sent.
type Write struct {
	*gdp.Ingestion
	Sent []gdp.Observation
}

// A Model is the records that a node holds.
type Model struct {
	Writes    []Write
	Retracted []string
}

// A Row is a line of a ranking.
type Row struct {
	gdp.Observation
	Projected bool
	ID        string
}

// Rows turns the real state's figures into the form of the model's.
func Rows(figures []gdp.Figure) (rows []Row) {
	for _, f := range figures {
		rows = append(rows, Row{f.Observation, f.Projected, f.Ingestion.ID})
	}
	return rows
}

type figure struct {
	Row
	time     gdp.Date
	identity string
	place    int // in its body, with a yearless figure last
}

func identity(w Write) string { return w.ID + "\x00" + string(new(w.Hash())[:]) }

// Counted returns the earliest record of each identity (rule 3).
func (m Model) Counted() []Write {
	earliest := map[string]Write{}
	for _, w := range m.Writes {
		held, ok := earliest[identity(w)]
		if !ok || cmp.Or(cmp.Compare(w.Stamp, held.Stamp), w.Dot.Compare(held.Dot)) < 0 {
			earliest[identity(w)] = w
		}
	}
	return slices.Collect(maps.Values(earliest))
}

// Ranking is rule 7.
func (m Model) Ranking(year gdp.Year, limit gdp.Date) (rows []Row) {
	countries := map[gdp.Country]map[gdp.Year][]figure{}
	for _, w := range m.Counted() {
		for i, o := range w.Sent {
			if slices.Contains(m.Retracted, w.ID) || cmp.Or(o.AsOf, w.Stamp) > limit { // rule 4
				continue
			}
			if o.Year == gdp.NoYear {
				i += len(w.Sent)
			}
			if countries[o.Country] == nil {
				countries[o.Country] = map[gdp.Year][]figure{}
			}
			f := figure{Row{o, projected(o, w.Stamp), w.ID}, w.TimeOf(o.Country), identity(w), i}
			countries[o.Country][o.Year] = append(countries[o.Country][o.Year], f)
		}
	}
	for country, registers := range countries {
		if year == gdp.NoYear && !country.Former() {
			rows = append(rows, current(registers).Row)
		} else if year != gdp.NoYear && registers[year] != nil {
			rows = append(rows, winner(registers[year]).Row)
		}
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.GDP, a.GDP), cmp.Compare(a.Country.String(), b.Country.String()))
	})
	return rows
}

func current(registers map[gdp.Year][]figure) figure {
	var actuals, projections []figure
	for _, year := range slices.Sorted(maps.Keys(registers)) {
		if w := winner(registers[year]); w.Projected {
			projections = append(projections, w)
		} else {
			actuals = append(actuals, w)
		}
	}
	if actuals == nil {
		return projections[0]
	}
	if w := winner(actuals); w.Year == gdp.NoYear {
		return w
	}
	return actuals[len(actuals)-1]
}

// winner is rule 1.
func winner(figures []figure) figure {
	if actuals := slices.DeleteFunc(slices.Clone(figures), func(f figure) bool { return f.Projected }); len(actuals) > 0 {
		figures = actuals
	}
	byTime := func(a, b figure) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.identity, b.identity), cmp.Compare(a.place, b.place))
	}
	newestRelease := slices.MaxFunc(figures, func(a, b figure) int { return cmp.Or(cmp.Compare(a.AsOf, b.AsOf), byTime(a, b)) })
	undated := slices.DeleteFunc(slices.Clone(figures), func(f figure) bool { return f.AsOf != gdp.Undated })
	return slices.MaxFunc(append(undated, newestRelease), byTime)
}

// projected is rules 5 and 6.
func projected(o gdp.Observation, stamp gdp.Date) bool {
	switch {
	case o.Year == gdp.NoYear:
		return false
	case o.Claim != gdp.Unstated:
		return o.Claim == gdp.Projection
	case o.AsOf != gdp.Undated:
		return o.AsOf.Time().Year() <= int(o.Year)
	}
	return stamp.Time().Year() < int(o.Year)
}

// The few countries, years and dates that Observations draws from, so that figures collide often.
var (
	Countries = []gdp.Country{gdp.Code("CHN"), gdp.Code("JPN"), gdp.Code("SUN"), gdp.Code("USA")}
	Years     = []gdp.Year{gdp.NoYear, 2022, 2023, 2024, 2030}
	Dates     = []gdp.Date{gdp.Undated, gdp.Undated, Day(2023, 12, 31), Day(2024, 1, 1), Day(2024, 6, 1)}
)

// Day returns the start of a day.
func Day(year int, month time.Month, day int) gdp.Date {
	return gdp.DateOf(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
}

// Observations draws the valid body of a request, of at least one and at most the given number of figures.
func Observations(r *rand.Rand, most int) (observations []gdp.Observation) {
	for range 1 + r.IntN(most) {
		o := gdp.Observation{
			Country: Countries[r.IntN(len(Countries))], Year: Years[r.IntN(len(Years))], AsOf: Dates[r.IntN(len(Dates))],
			GDP: float64(1+r.IntN(40)) / 4, Source: []string{"", "", "IMF"}[r.IntN(3)],
		}
		if o.Year != gdp.NoYear && r.IntN(3) == 0 {
			o.Claim = gdp.Claim(1 + r.IntN(2))
		}
		if !slices.ContainsFunc(observations, func(p gdp.Observation) bool { return p.Country == o.Country && p.Year == o.Year && p.AsOf == o.AsOf }) {
			observations = append(observations, o)
		}
	}
	return observations
}

// Check compares every ranking of a state with the model's, as of now and of each limit.
func (m Model) Check(state *gdp.State, limits ...gdp.Date) error {
	for _, limit := range append(limits, gdp.Forever) {
		for _, year := range Years {
			if got, want := Rows(state.Ranking(year, limit)), m.Ranking(year, limit); !slices.Equal(got, want) {
				return fmt.Errorf("the ranking of year %d as of %v is\n%v\nand should be\n%v", year, limit.Time(), got, want)
			}
		}
	}
	return nil
}
