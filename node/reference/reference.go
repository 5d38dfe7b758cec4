package reference

import (
	_ "embed"
	"math"
	"strconv"
	"strings"
	"sync"

	"gdprank/node/gdp"
)

//go:embed figures.txt
var figureList string

// Boards are those that have a reference. The first four are in figures.txt, and the others are quotients of those.
var Boards = []string{"gdp", "gdp-ppp", "gdp-constant-2015", "population", "gdp-per-capita", "gdp-per-capita-ppp"}

// FirstYear is the first that has a reference.
const FirstYear gdp.Year = 1990

// yearsBeyond is for how long the reference is carried on past its last year.
const yearsBeyond = 3

// A history holds the logarithm of a figure for each year from FirstYear on. It is NaN where there is none.
type history []float64

func (h history) at(year gdp.Year) float64 {
	if year < FirstYear || int(year-FirstYear) >= len(h) {
		return math.NaN()
	}
	return h[year-FirstYear]
}

type table struct {
	series   map[string]map[gdp.Country]history // by board
	lastYear gdp.Year                           // that is compared
}

var load = sync.OnceValue(func() *table {
	t := &table{series: map[string]map[gdp.Country]history{}}
	for _, board := range Boards {
		t.series[board] = map[gdp.Country]history{}
	}
	var years []gdp.Year
	for line := range strings.Lines(figureList) {
		switch fields := strings.Fields(line); fields[0] {
		case "#":
		case "years":
			for _, field := range fields[1:] {
				year, _ := gdp.ParseYear(field)
				years, t.lastYear = append(years, year), year+yearsBeyond
			}
		default:
			t.series[fields[0]][gdp.Code(fields[1])] = interpolate(years, fields[2:])
		}
	}
	for country, people := range t.series["population"] {
		t.series["gdp-per-capita"][country] = quotient(t.series["gdp"][country], people)
		t.series["gdp-per-capita-ppp"][country] = quotient(t.series["gdp-ppp"][country], people)
	}
	return t
})

// interpolate fills the years between the steps, and carries on the trend of the last two.
func interpolate(years []gdp.Year, figures []string) (h history) {
	logs := make([]float64, len(figures))
	for i, figure := range figures {
		value, _ := strconv.ParseFloat(figure, 64) // a gap is written NaN
		logs[i] = math.Log(value)
	}
	slope := func(from, to int) float64 { return (logs[to] - logs[from]) / float64(years[to]-years[from]) }
	for i, year := range years {
		between, growth := yearsBeyond, 0.0
		if i+1 < len(years) {
			between, growth = int(years[i+1]-year)-1, slope(i, i+1)
		} else {
			growth = slope(i-2, i)
		}
		h = append(h, logs[i])
		for n := range between {
			h = append(h, logs[i]+growth*float64(n+1))
		}
	}
	return h
}

func quotient(total, people history) (h history) {
	for i := range total {
		h = append(h, total[i]-people[i])
	}
	return h
}
