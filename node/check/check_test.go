package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ranking"
)

var (
	codes     = strings.Fields("ARG BOL BRA CHL COL ECU GUY PER PRY SUR URY VEN")
	tolerance = Tolerance{Figure: 25, Table: 1.25, Many: 5}
	released  = gdp.DateOf(time.Date(2024, 4, 1, 0, 0, 0, 0, time.UTC))
)

// table gives the first few countries a figure for a year. The first of them have the values, and the others the last.
func table(countries int, year gdp.Year, values ...float64) (figures []gdp.Observation) {
	for i, code := range codes[:countries] {
		figures = append(figures, gdp.Observation{Country: gdp.Code(code), Year: year, Value: values[min(i, len(values)-1)], AsOf: released, Claim: gdp.Actual})
	}
	return figures
}

func undated(figures []gdp.Observation) []gdp.Observation {
	for i := range figures {
		figures[i].AsOf = gdp.Undated
	}
	return figures
}

func rowsOf(t *testing.T, held ranking.Board, id string, stamp gdp.Date, figures []gdp.Observation) []ranking.CountryRow {
	content, err := event.Pack(event.Board{ID: gdp.DefaultBoard}, figures)
	if err != nil {
		t.Fatal(err)
	}
	in := &event.Ingestion{ID: id, Content: content, Acceptance: event.Acceptance{Stamp: stamp}}
	rows := ranking.Split(in)
	held.Time(in, rows)
	return rows
}

// Each case is judged by a node that holds 100 for twelve countries in 2020.
func TestBoundaries(t *testing.T) {
	const ok = "stored"
	heldAt := released + 1000
	held := ranking.BoardOf(rowsOf(t, nil, "held", heldAt, table(12, 2020, 100)))
	half := func(close int, far float64) []float64 { return append(slices.Repeat([]float64{100}, close), far) }
	suspected := func(clearedBy int) Options {
		return Options{Suspicion: &Suspicion{Reason: "odd", Needs: []string{"board"}, ClearedBy: clearedBy}}
	}
	for name, c := range map[string]struct {
		figures []gdp.Observation
		options Options
		want    string
	}{
		"one at 25 times":                   {table(1, 2020, 2500), Options{}, ok},
		"one over 25 times":                 {table(1, 2020, 2501), Options{}, "[force]"},
		"one under a 25th":                  {table(1, 2020, 3.99), Options{}, "[force]"},
		"the same, forced":                  {table(1, 2020, 3.99), Options{Force: true}, ok},
		"one in another scale":              {table(1, 2020, 0.1), Options{}, "[unit force]"},
		"one ten years away":                {table(1, 2010, 1), Options{}, "[force]"},
		"one eleven years away":             {table(1, 2009, 1), Options{}, ok},
		"one ten years later":               {table(1, 2030, 1), Options{}, "[force]"},
		"one eleven years later":            {table(1, 2031, 1), Options{}, ok},
		"one with no year":                  {table(1, gdp.NoYear, 1), Options{}, "[force]"},
		"a table at its bound":              {table(10, 2020, 125), Options{}, ok},
		"a table past it":                   {table(10, 2020, 126), Options{}, "[force]"},
		"nine countries past it":            {table(9, 2020, 126), Options{}, ok},
		"half of a table close":             {table(10, 2020, half(5, 200)...), Options{}, ok},
		"under half close":                  {table(10, 2020, half(4, 200)...), Options{}, "[force]"},
		"a table of an earlier year":        {table(10, 2019, 1), Options{}, ok},
		"the next year at 1.5 times":        {table(10, 2021, 150), Options{}, ok},
		"the next year past that":           {table(10, 2021, 151), Options{}, "[force]"},
		"half of the next year close":       {table(10, 2021, half(5, 200)...), Options{}, ok},
		"two years on, at 5 times":          {table(10, 2022, 500), Options{}, ok},
		"five years on, past that":          {table(10, 2025, 20000), Options{}, "[unit force]"},
		"six years on":                      {table(10, 2026, 20000), Options{}, ok},
		"one of a new year at 625 times":    {table(10, 2021, 62500, 100), Options{}, ok},
		"one of a new year past that":       {table(10, 2021, 62501, 100), Options{}, "[force]"},
		"an undated table over a dated one": {undated(table(10, 2020, 101)), Options{}, "[as_of force]"},
		"nine undated figures":              {undated(table(9, 2020, 101)), Options{}, ok},
		"a yearless table":                  {undated(table(10, gdp.NoYear, 101)), Options{}, "[year force]"},
		"a suspicion that three clear":      {table(3, 2020, 101), suspected(3), ok},
		"the same with two":                 {table(2, 2020, 101), suspected(3), "[board force]"},
		"three that do not agree":           {table(3, 2020, 100, 100, 200), suspected(3), "[board force]"},
		"a suspicion that nothing clears":   {table(12, 2020, 100), suspected(0), "[board force]"},
		"changed after the time":            {table(1, 2020, 101), Options{UnchangedSince: heldAt - 1, Force: true}, "changed by [held]"},
		"changed at the time":               {table(1, 2020, 101), Options{UnchangedSince: heldAt}, ok},
		"changed by an exception":           {table(1, 2020, 101), Options{UnchangedSince: heldAt - 1, Except: []string{"held"}}, ok},
	} {
		rows := rowsOf(t, held, "sent", heldAt+1000, c.figures)
		c.options.Tolerance = tolerance
		err, got := Write(held, rows, held.Updates(rows), c.options), ok
		if refused, is := errors.AsType[*Implausible](err); is {
			got = fmt.Sprint(refused.Needs)
		} else if changed, is := errors.AsType[*Changed](err); is {
			got = fmt.Sprint("changed by ", changed.By)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s: %v", name, got, c.want, err)
		}
	}
}
