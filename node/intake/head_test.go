package intake

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryFormOfAFigureGivesTheSameTable(t *testing.T) {
	negative := regexp.MustCompile(`-(\d+\.\d)`)
	for _, table := range []struct{ name, body, want string }{
		{"no header", "Venezuela,-9.0\nPeru,2.7\nChile,2.1\n", "VEN -9; PER 2.7; CHL 2.1"},
		{"no header, with years", "Ukraine,2022,-28.8\nPeru,2022,2.7\n", "UKR 2022 -28.8; PER 2022 2.7"},
		{"mostly negative", "Peru,2022,2.7\nUkraine,2022,-28.8\nRussia,2022,-2.1\n", "PER 2022 2.7; UKR 2022 -28.8; RUS 2022 -2.1"},
		{"only negative", "Ukraine,-28.8\nRussia,-2.1\n", "UKR -28.8; RUS -2.1"},
		{"one row", "Ukraine,2022,-28.8\n", "UKR 2022 -28.8"},
		{"a title", "Real GDP growth\n\nVenezuela,-9.0\nPeru,2.7\n", "VEN -9; PER 2.7"},
		{"only years in the header", ",2020,2021\nVenezuela,-30.0,-1.5\nPeru,-10.9,13.4\n", "VEN 2020 -30; VEN 2021 -1.5; PER 2020 -10.9; PER 2021 13.4"},
		{"only years in the header, and only negative", ",2020\nPeru,-10.9\n", "PER 2020 -10.9"},
		{"countries across", "year,Peru,Chile\n2020,-10.9,-6.1\n", "PER 2020 -10.9; CHL 2020 -6.1"},
		{"units in brackets", "country,GDP,Population,GDP growth\n,(2015 US$),('000),(%)\nPeru,2e11,33000,-10.9\n", "PER -10.9"},
	} {
		for _, form := range []string{"-$1", "($1)", "-$1%", "($1%)", "($1)%"} {
			body := negative.ReplaceAllString(table.body, form)
			checkReads(t, []readCase{{table.name + " " + form, body, on("gdp-growth"), table.want}})
			if titled := "GDP growth\n\n" + body; !strings.Contains(held(t, titled), "gdp-growth") {
				t.Errorf("%q is not listed for growth", titled)
			}
		}
	}
}

func TestAFaultyFirstRowIsNoHeader(t *testing.T) {
	growth, billions := on("gdp-growth"), Options{Unit: "billion"}
	checkRefusals(t, Wrong, []refuseCase{
		{"beside a minus", "Venezuela,(9.0)\nPeru,-0.6\n", growth, "not clear that brackets mean a negative", ""},
		{"a footnote's mark", "Venezuela,(9)\nPeru,2.7\n", growth, `"(9)" is not a number`, ""},
		{"a misspelt first country", "Venzuela,(9)\nPeru,2.7\n", growth, "did you mean Venezuela", ""},
		{"the same with a year", "Venzuela,2023,(9)\nPeru,2023,2.7\n", growth, "did you mean Venezuela", ""},
		{"a flag on the first figure", "Peru,0.6p\nChile,2.7\n", growth, `"0.6p" is not a number`, ""},
		{"a flag of several letters", "Peru,268e9 (est)\nChile,335e9\n", Options{}, `"268e9 (est)" is not a number`, ""},
		{"a misspelt country with a figure like a year", "Itly,2010\nFrance,2900\n", billions, "did you mean Italy", ""},
		{"two letters swapped", "Itlay,2010\nFrance,2900\n", billions, "did you mean Italy", ""},
		{"two slips in a long name", "Unitd Staes,2010\nFrance,2900\n", billions, "did you mean United States", ""},
		{"a flagged figure like a year", "Russia,2021 (est.)\nGermany,4456\n", billions, `"2021 (est.)" is not a number`, ""},
		{"a word before it", "Russia,about 2021\nGermany,4456\n", billions, "not clear whether line 1", ""},
		{"misspelt and flagged", "Russai,2021p\nGermany,4456\n", billions, "did you mean Russia", ""},
		{"a long flag", "Italy,2255 (provisional)\nGermany,4456\n", billions, `"2255 (provisional)" is not a number`, ""},
		{"a misspelt country above the header", "Germny,4.4e12\nCountry,GDP\nFrance,2.9e12\n", Options{}, "did you mean Germany", ""},
		{"a flag after an exponent", "Peru,268e9p\nChile,335e9\n", Options{}, `"268e9p" is not a number`, ""},
		{"a star after it", "Venezuela,(9.0)*\nPeru,2.7\n", growth, `"(9.0)*" is not a number`, ""},
		{"beside ranks", "1,Peru,(9)\n2,Chile,(6)\n3,Brazil,(4)\n", growth, "column", "column"},
		{"beside other numbers", "Peru,(11),13\nChile,(6),11\n", growth, "column", "column"},
		{"percentages for GDP", "Venezuela,-9.0%\nPeru,2.7%\n", Options{}, `"-9.0%" is not a number`, ""},
		{"no negative GDP", "Venezuela,(9.0)\nPeru,268e9\n", Options{}, `"(9.0)" is not a number`, ""},
	})
}

func TestAFirstRowThatMayBeAHeaderOrNotIsRefused(t *testing.T) {
	const unclear = "not clear whether line 1"
	billions := Options{Unit: "billion"}
	checkRefusals(t, Wrong, []refuseCase{
		{"an unknown name", "Rossiya,2021\nGermany,4456\n", billions, `change "Rossiya" to Country`, ""},
		{"a flag on the name", "Russia (est.),2021\nGermany,4456\n", billions, unclear, ""},
		{"another year is asked for", "Rossiya,2021\nGermany,4456.1\n", Options{Unit: "billion", Year: 2023}, unclear, ""},
		{"a year above years", "Muscovy,2023,2021\nGermany,2023,4456\nJapan,2022,4213\n", billions, unclear, ""},
		{"one year beside an unknown word", "Mitglied,2023\nFrance,2900000000000\n", Options{}, unclear, ""},
		{"countries in the second column", "Europe,Russia,2021 (est.)\nEurope,Germany,4456\nAsia,Japan,4213\n", billions, "line 1: the GDP", ""},
		{"the same with a long flag", "Europe,Italy,2255 (provisional)\nEurope,Germany,4456\nAsia,Japan,4213\n", billions, "line 1: the GDP", ""},
	})
}

func TestAHeaderThatIsALittleLikeDataIsStillOne(t *testing.T) {
	billions := Options{Unit: "billion"}
	checkReads(t, []readCase{
		{"a code above the codes", "CC,GDP 2023\nFR,2900\n", billions, "FRA 2023 2.9e+12"},
		{"an unknown word above the names", "Mitglied,2022,2023\nItaly,2010,2255\nFrance,2780,2900\n", billions,
			"ITA 2022 2.01e+12; ITA 2023 2.255e+12; FRA 2022 2.78e+12; FRA 2023 2.9e+12"},
	})
}
