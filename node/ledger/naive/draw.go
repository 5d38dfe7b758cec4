package naive

import (
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"gdprank/node/event"
	"gdprank/node/gdp"
)

// The few values that requests are drawn from, so that figures collide often.
var (
	Boards    = []string{gdp.DefaultBoard, gdp.GrowthBoard}
	Countries = []gdp.Country{gdp.Code("CHN"), gdp.Code("JPN"), gdp.Code("SUN"), gdp.Code("USA")}
	Years     = []gdp.Year{gdp.NoYear, 2021, 2022, 2023, 2024, 2030}
	Dates     = []gdp.Date{gdp.Undated, gdp.Undated, Day(2023, 12, 31), Day(2024, 1, 1), Day(2024, 6, 1)}
	Sources   = []string{"", "", "", "IMF", "World Economic Outlook", "a guess"}

	publishers = map[string]gdp.Publisher{"IMF": gdp.IMF, "World Economic Outlook": gdp.IMF}
)

// Day returns the start of a day.
func Day(year int, month time.Month, day int) gdp.Date {
	return gdp.DateOf(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// Board draws a board, mostly the default one.
func Board(r *rand.Rand) event.Board { return event.Board{ID: Boards[r.IntN(5)/4]} }

// Register draws a country and a year.
func Register(r *rand.Rand) event.Register {
	return event.Register{Country: pick(r, Countries), Year: pick(r, Years)}
}

// Observations draws the valid body of a request, of at least one and at most the given number of figures that may
// collide with others. Some bodies have more countries beside, which make them tables.
func Observations(r *rand.Rand, most int) (observations []gdp.Observation) {
	for range 1 + r.IntN(most) {
		register := Register(r)
		o := gdp.Observation{
			Country: register.Country, Year: register.Year, AsOf: pick(r, Dates), Value: float64(1+r.IntN(40)) / 4, Source: pick(r, Sources),
		}
		if o.Year != gdp.NoYear && r.IntN(3) == 0 {
			o.Claim = gdp.Claim(1 + r.IntN(2))
		}
		repeats := func(p gdp.Observation) bool { return p.Country == o.Country && p.Year == o.Year && p.AsOf == o.AsOf }
		if !slices.ContainsFunc(observations, repeats) {
			observations = append(observations, o)
		}
	}
	if most > 1 && r.IntN(5) == 0 {
		usual := pick(r, Years[1:])
		for code := range strings.FieldsSeq("ARG BRA CHL DEU ESP FRA GBR HUN IND") {
			year := pick(r, []gdp.Year{usual, usual, usual, pick(r, Years[1:])})
			observations = append(observations, gdp.Observation{Country: gdp.Code(code), Year: year, AsOf: observations[0].AsOf, Value: 0.1})
		}
	}
	return observations
}
