package intake

import (
	"fmt"
	"strings"
	"testing"
)

func TestAccountingNegatives(t *testing.T) {
	const header = "country,GDP growth\n"
	growth := on("gdp-growth")
	checkReads(t, []readCase{
		{"brackets", header + "DEU,(0.3)\nLBN,(21.4%)\nEST,(3.0)%\nPER,2.7\n", growth, "DEU -0.3; LBN -21.4; EST -3; PER 2.7"},
		{"a decimal comma", "country;GDP growth\nDEU;(0,3)\nPER;2,7\n", growth, "DEU -0.3; PER 2.7"},
		{"a figure's own year", header + "DEU,-0.3 (2023)\nPER,2.7 (2022)\n", growth, "DEU 2023 -0.3; PER 2022 2.7"},
	})
	checkRefusals(t, Wrong, []refuseCase{
		{"brackets beside a minus", header + "DEU,-0.3\nPER,(2.7)\n", growth, "not clear that brackets mean a negative", ""},
		{"a footnote's mark", header + "DEU,(1)\nPER,2.7\n", growth, `"(1)" is not a number`, ""},
		{"a trailing minus", "DEU,0.3-\nPER,2.7\n", growth, `"0.3-" is not a number`, ""},
		{"a year", header + "DEU,(2021)\nPER,2.7\n", growth, `"(2021)" is not a number`, ""},
		{"no negative GDP", "country,GDP\nDEU,(4.5e12)\n", Options{}, "is not a number", ""},
	})
}

func TestGrowthInFractionsIsRefused(t *testing.T) {
	history := func(rate float64) string {
		var rows strings.Builder
		for year := 2010; year < 2020; year++ {
			fmt.Fprintf(&rows, "PER,%d,%g\n", year, rate)
		}
		return "country,year,GDP growth\n" + rows.String()
	}
	checkRefusals(t, Wrong, []refuseCase{
		{"rises", history(0.027), on("gdp-growth"), "multiply them by 100", "unit"},
		{"falls", history(-0.027), on("gdp-growth"), "multiply them by 100", "unit"},
	})
	asTheyStand := on("gdp-growth")
	asTheyStand.Unit = "ones"
	for body, options := range map[string]Options{history(0.027): asTheyStand, history(-2.7): on("gdp-growth"), history(0): on("gdp-growth")} {
		options.Now = now
		if result, err := Read(t.Context(), []byte(body), options); err != nil || len(result.Observations) != 10 {
			t.Errorf("%q gives %d figures and %v", body, len(result.Observations), err)
		}
	}
}

func TestAPartOfThePeopleIsNoPopulation(t *testing.T) {
	people := on("population")
	checkReads(t, []readCase{
		{"by sex", "country,sex,population\nDEU,Female,42e6\nDEU,Male,41e6\nDEU,Both sexes,83e6\n", people, "DEU 8.3e+07"},
		{"by age", "country,Age group,population\nDEU,0-14,12e6\nDEU,All ages,83e6\n", people, "DEU 8.3e+07"},
		{"by residence", "Country or Area,Area,Value\nDEU,Urban,64e6\nDEU,Total,83e6\n", people, "DEU 8.3e+07"},
		{"an age that is a figure", "country,age,population\nDEU,44.9,83e6\n", people, "DEU 8.3e+07"},
		{"GDP beside a sex", "country,sex,GDP\nDEU,female,4e12\n", Options{}, "DEU 4e+12"},
	})
	checkRefusals(t, Wrong, []refuseCase{
		{"only women", "country,sex,population\nDEU,F,42e6\n", people, "sex: F", ""},
		{"only children", "country,age,population\nDEU,0-14,12e6\n", people, "age: 0-14", ""},
		{"an area", "Land area in sq km\ncountry,2023\nDEU,357022\n", people, "Land area", ""},
		{"in cities", "Population living in cities\ncountry,2023\nDEU,64e6\n", people, "living in cities", ""},
	})
}

func TestAColumnThatSaysYesToAnotherBasis(t *testing.T) {
	for body, want := range map[string]string{
		`[{"country": "FRA", "gdp": 30, "ppp": true}]`:       "gdp-ppp",
		`[{"country": "FRA", "gdp": 30, "is_ppp": false}]`:   "gdp",
		"country,GDP,Per capita\nFrance,30,yes\n":            "gdp-per-capita",
		"country,GDP,PPP\nFrance,30,0\nFrance,40,1\n":        "gdp gdp-ppp",
		"country,GDP,Inflation adjusted\nFrance,30,TRUE\n":   "",
		"country,GDP,Euro,Landlocked\nFrance,30,yes,false\n": "gdp",
	} {
		if got := takers(t, body); got != want {
			t.Errorf("%q lands on %q, want %q", body, got, want)
		}
	}
}
