package main

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"gdprank/node/gdp"
)

func countries(count int) (found []gdp.Country) {
	for code := gdp.Code("AAA"); len(found) < count; code++ {
		if country, err := gdp.FindCountry(code.String()); err == nil && country == code && !code.Former() {
			found = append(found, code)
		}
	}
	return found
}

// singleWrites are bodies of one figure each, for 240 registers.
func singleWrites() (bodies []string) {
	for i, country := range countries(12) {
		for year := 2004; year < 2024; year++ {
			bodies = append(bodies, fmt.Sprintf(`{"country": "%s", "year": %d, "gdp": %d}`, country, year, 1e9*year+i))
		}
	}
	return bodies
}

// table is a long CSV table of made-up figures up to 2023. With 64 years of 175 countries it has the size and the
// shape of the World Bank's series.
func table(countryCount, years int) (body string, figures int) {
	var text strings.Builder
	r := rand.New(rand.NewPCG(1, 1))
	text.WriteString("Country Name,Country Code,Year,Value\r\n")
	for _, country := range countries(countryCount) {
		for year := 2024 - years; year < 2024; year++ {
			fmt.Fprintf(&text, "\"%s\",%s,%d,%s\r\n", country.Name(), country, year, strconv.FormatFloat(1e8+1e12*r.Float64(), 'f', -1, 64))
		}
	}
	return text.String(), countryCount * years
}

// zadds each raise the score of one of so many members by a step. The sum of the scores then counts the writes.
func zadds(members int) (commands [][]string) {
	for i := range members {
		commands = append(commands, []string{"ZADD", "gdp", "INCR", "1", fmt.Sprint("country-", i)})
	}
	return commands
}
