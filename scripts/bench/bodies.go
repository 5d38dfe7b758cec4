package main

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"

	"gdprank/node/gdp"
)

// A table has the size and the shape of the World Bank's series.
const (
	tableCountries = 175
	tableYears     = 64
	tableFigures   = tableCountries * tableYears
	lastYear       = 2023
)

// countries are all that exist today.
var countries = func() (found []gdp.Country) {
	for i := range gdp.Country(gdp.CountryCodes) {
		code := gdp.Code("AAA") + i
		if country, err := gdp.FindCountry(code.String()); err == nil && country == code && !code.Former() {
			found = append(found, code)
		}
	}
	return found
}()

// value makes up a figure, within 5% of a fixed one for the country and year. So it differs each time and moves the
// ranking, yet no node has cause to doubt it.
func value(country, year int) float64 {
	usual := 1e8 * float64(country+1) * float64(year-lastYear+tableYears)
	return usual * (0.95 + 0.1*rand.Float64())
}

func appendFigure(body []byte, country, year int) []byte {
	body = append(append(body, `{"country":"`...), countries[country].String()...)
	body = strconv.AppendInt(append(body, `","year":`...), int64(year), 10)
	body = strconv.AppendInt(append(body, `,"gdp":`...), int64(value(country, year)), 10)
	return append(body, '}')
}

// anyCountryAndYear picks what a single write is for: any country, in one of the last four years.
func anyCountryAndYear() (country, year int) { return rand.N(len(countries)), lastYear - rand.N(4) }

func appendAnyFigure(body []byte) []byte {
	country, year := anyCountryAndYear()
	return appendFigure(body, country, year)
}

// appendBatch appends lines of one figure each. If newID is nil, the ids are left to the node.
func appendBatch(body []byte, lines int, newID func() string) []byte {
	for range lines {
		body = append(body, '{')
		if newID != nil {
			body = append(body, `"id":"`+newID()+`",`...)
		}
		body = append(appendAnyFigure(append(body, `"body":`...)), "}\n"...)
	}
	return body
}

// appendRow appends the nth row of a long CSV table.
func appendRow(body []byte, nth int) []byte {
	c, year := nth/tableYears, lastYear-tableYears+1+nth%tableYears
	return fmt.Appendf(body, "\"%s\",%s,%d,%.4f\r\n", countries[c].Name(), countries[c], year, value(c, year))
}

// madeTables lack their last row. They are made beforehand, since writing a table costs about as much as reading it.
var madeTables = sync.OnceValue(func() (bodies [16][]byte) {
	for i := range bodies {
		bodies[i] = []byte("Country Name,Country Code,Year,Value\r\n")
		for nth := range tableFigures - 1 {
			bodies[i] = appendRow(bodies[i], nth)
		}
	}
	return bodies
})

// appendTable appends a table whose last figure is new each time, since a node knows a release by its figures.
func appendTable(body []byte) []byte {
	return appendRow(append(body, madeTables()[rand.N(len(madeTables()))]...), tableFigures-1)
}

// releaseDate is when a node's nth table was published.
func releaseDate(nth int64) time.Time {
	return time.Date(lastYear+1, time.July, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(nth) * 10 * time.Minute)
}
