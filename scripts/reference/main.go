// Command reference makes node/reference/figures.txt from the World Bank's downloads.
//
//	go run ./scripts/reference API_*.zip > figures.txt && mv figures.txt node/reference/
//
// It needs five series, in any order and in any form that a node reads: NY.GDP.MKTP.CD, NY.GDP.PCAP.CD,
// NY.GDP.PCAP.PP.CD, NY.GDP.MKTP.KD and NY.GDP.MKTP.KD.ZG. Population and GDP at PPP are worked out from the first three.
package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/intake"
	"gdprank/node/reference"
)

const heading = `# Figures of the World Bank's World Development Indicators (CC BY 4.0), rounded to two digits.
# scripts/reference makes this file. A line is a board, a country, and a figure or NaN for each of the years.
`

// A series is the figures of one download.
type series map[gdp.Country]map[gdp.Year]float64

func (s series) at(country gdp.Country, year gdp.Year) float64 {
	if value, ok := s[country][year]; ok {
		return value
	}
	return math.NaN()
}

// read returns a board's series from the first file that holds it, and its last year.
func read(id string, files []string) (s series, last gdp.Year) {
	for _, file := range files {
		body, err := os.ReadFile(file)
		if err != nil {
			log.Fatal(err)
		}
		result, err := intake.Read(context.Background(), body, intake.Options{Series: board.Held(id).Series})
		if err != nil {
			continue
		}
		s = series{}
		for _, o := range result.Observations {
			if s[o.Country] == nil {
				s[o.Country] = map[gdp.Year]float64{}
			}
			s[o.Country][o.Year], last = o.Value, max(last, o.Year)
		}
		return s, last
	}
	log.Fatalf("no file is read for the board %s: give the five downloads as arguments", id)
	return nil, 0
}

func main() {
	files := os.Args[1:]
	nominal, last := read("gdp", files)
	perCapita, _ := read("gdp-per-capita", files)
	perCapitaPPP, _ := read("gdp-per-capita-ppp", files)
	constant, lastConstant := read("gdp-constant-2015", files)
	growth, _ := read("gdp-growth", files)

	population := func(c gdp.Country, y gdp.Year) float64 { return nominal.at(c, y) / perCapita.at(c, y) }
	figures := map[string]func(gdp.Country, gdp.Year) float64{
		"gdp":        nominal.at,
		"population": population,
		"gdp-ppp":    func(c gdp.Country, y gdp.Year) float64 { return perCapitaPPP.at(c, y) * population(c, y) },
		"gdp-constant-2015": func(c gdp.Country, y gdp.Year) float64 {
			value := constant.at(c, min(y, lastConstant))
			for later := lastConstant + 1; later <= y; later++ { // an older download is carried on by real growth
				value *= 1 + growth.at(c, later)/100
			}
			return value
		},
	}
	var years []gdp.Year
	for year := reference.FirstYear; year < last; year += 5 {
		years = append(years, year)
	}
	years = append(years, last)

	fmt.Print(heading)
	fmt.Println("years", strings.Trim(fmt.Sprint(years), "[]"))
	for _, id := range slices.Sorted(maps.Keys(figures)) {
		for _, country := range slices.Sorted(maps.Keys(nominal)) {
			line := fmt.Sprint(id, " ", country)
			for _, year := range years {
				line += fmt.Sprintf(" %.1e", figures[id](country, year))
			}
			fmt.Println(strings.NewReplacer("e+0", "e", "e+", "e").Replace(line))
		}
	}
}
