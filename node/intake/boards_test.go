package intake

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"gdprank/node/board"
)

var tried = append([]board.Board{board.Constant(2010), board.Constant(2015)}, board.BuiltIn...)

func on(id string) Options { return Options{Series: must(board.Find(id)).Series} }

// takers lists the boards that read a body with no doubt about its series.
func takers(t *testing.T, body string) string {
	var ids []string
	for _, b := range tried {
		result, err := Read(t.Context(), []byte(body), Options{Series: b.Series, Unit: "ones", Now: now})
		if err == nil && result.Suspicion == nil {
			ids = append(ids, b.ID)
		}
	}
	return strings.Join(ids, " ")
}

func held(t *testing.T, body string) string {
	return strings.Join(must(Boards(t.Context(), []byte(body), Options{})), " ")
}

//nolint:misspell // not all of it is English
func TestASeriesLandsOnItsOwnBoardAloneWhereverItIsNamed(t *testing.T) {
	for want, names := range map[string][]string{
		"gdp": {"GDP (current US$)", "GDP", "Nominal GDP", "NGDPD"},
		"gdp-per-capita": {"GDP per capita (current US$)", "Per capita GDP", "gdp_pc", "PIB per cápita (US$ a precios actuales)", "NY.GDP.PCAP.CD",
			"GDP per capita, current prices (U.S. dollars per capita)", "NGDPDPC"},
		"gdp-ppp": {"GDP, PPP (current international $)", "GDP (PPP)", "GDP based on PPP", "PPPGDP", "NY.GDP.MKTP.PP.CD",
			"GDP, current prices (Purchasing power parity; billions of international dollars)"},
		"gdp-per-capita-ppp": {"GDP per capita, PPP (current international $)", "GDP (PPP) per capita", "PPPPC",
			"GDP per capita, current prices (Purchasing power parity; international dollars per capita)"},
		"gdp-constant-2015": {"GDP (constant 2015 US$)", "GDP in constant 2015 prices (millions of US dollars)", "Real GDP (2015 US$)",
			"GDP, at constant 2015 prices - US Dollars", "PIB ($ US constants de 2015)", "GDP (chained 2015 dollars)"},
		"gdp-constant-2010": {"GDP (constant 2010 US$)", "PIB (US$ a precios constantes de 2010)"},
		"gdp-growth": {"GDP growth (annual %)", "Real GDP growth (Annual percent change)", "GDP real rates of growth (percent)",
			"GDP growth rate", "GDP growth YoY %", "Croissance du PIB (% annuel)", "Crecimiento del PIB (% anual)", "NGDP_RPCH", "NY.GDP.MKTP.KD.ZG"},
		"population": {"Population, total", "Population (Millions of people)", "Población, total", "SP.POP.TOTL", "Total population"},
		"": {"GDP per capita (constant 2015 US$)", "Real GDP per capita", "GDP per capita growth (annual %)", "Nominal GDP growth",
			"GDP, PPP (constant 2017 international $)", "GDP per capita (2017 international $)", "GDP per capita, PPP (2011 int-$)",
			"GDP (constant LCU)", "GDP per capita (current LCU)", "GDP per capita in PPS", "GDP (2015=100)", "GDP deflator (annual %)",
			"GDP per person employed", "Population growth (annual %)", "Urban population", "Population, female", "Population ages 0-14, total",
			"Population density (people per sq. km)", "Employment (persons)", "Labor force, total", "GNI (current US$)",
			"GNI per capita, PPP (current international $)", "GNI growth (annual %)", "Exports growth (annual %)",
			"GDP based on PPP, share of world"},
	} {
		for _, name := range names {
			q := `"` + name + `"`
			for where, body := range map[string]string{
				"header": "country,year," + q + "\nFrance,2023,30\n",
				"row":    "country,indicator,2022,2023\nFrance," + q + ",30,30\n",
				"title":  q + "\n\ncountry,2022,2023\nFrance,30,30\n",
				"corner": q + ",2022,2023\nFrance,30,30\n",
			} {
				if got, listed := takers(t, body), held(t, body); got != want || listed != want {
					t.Errorf("%q in the %s lands on %q and is listed for %q, want %q", name, where, got, listed, want)
				}
			}
		}
	}
}

func TestTheWordsOfATableCountTogether(t *testing.T) {
	for body, want := range map[string]string{
		"GDP at PPP\ncountry,GDP\nFrance,30\n":                                       "gdp-ppp",
		"At PPP\ncountry,GDP,GDP per capita\nFrance,30,30\n":                         "gdp-ppp gdp-per-capita-ppp",
		"In 2015 prices\ncountry,Real GDP\nFrance,30\n":                              "gdp-constant-2015",
		"country,GDP,unit\nFrance,30,constant 2010 US$\n":                            "gdp-constant-2010",
		"country,GDP (current US$)\nFrance,30\nNote: see also the table at PPP\n":    "gdp",
		"country,GDP,Growth\nFrance,30,30\n":                                         "gdp gdp-growth",
		"country,Growth\nFrance,30\n":                                                "gdp-growth",
		"At PPP\ncountry,2022\nFrance,30\n":                                          "gdp-ppp",
		"country,Population,Growth\nFrance,30,30\n":                                  "population",
		"Population\ncountry,Growth\nFrance,30\n":                                    "",
		"GDP in US dollars\ncountry,GDP,GDP growth,Population\nFrance,30,30,30\n":    "gdp gdp-growth population",
		"country,series name,series code,value\nFrance,Population,SP.URB.TOTL,30\n":  "",
		"country,series code,value\nFrance,NY.GDP.MKTP.KD,30\n":                      "",
		`{"values": {"PPPGDP": {"FRA": {"2020": 30}}, "LP": {"FRA": {"2020": 30}}}}`: "gdp-ppp population",
	} {
		if got, listed := takers(t, body), held(t, body); got != want || listed != want {
			t.Errorf("%q lands on %q and is listed for %q, want %q", body, got, listed, want)
		}
	}
}

func TestFiguresOfOtherBoards(t *testing.T) {
	const outlook = "ISO\tSubject Descriptor\tUnits\tScale\t2020\t2021\n" +
		"PER\tGross domestic product, constant prices\tNational currency\tBillions\t486,4\t551,7\n" +
		"PER\tGross domestic product, constant prices\tPercent change\t\t-10,869\t13,417\n" +
		"PER\tEmployment\tPersons\tMillions\t14,9\t17,1\nPER\tPopulation\tPersons\tMillions\t33,494\t33,8\n"
	percent := func(format string, value float64) string {
		return styled(format, nil, []any{"country", "GDP growth"}, []any{"Peru", value})
	}
	checkReads(t, []readCase{
		{"growth among look-alikes", outlook, on("gdp-growth"), by(imf, "PER 2020 -10.869; PER 2021 13.417")},
		{"population among look-alikes", outlook, on("population"), by(imf, "PER 2020 3.3494e+07; PER 2021 3.38e+07")},
		{"signs", "country,GDP growth\nLBN,−21.4%\nDEU,0\nITA,-0.0\nPER,+2.7 %\nCHL,–.5\nFRA,1 percent\n", on("gdp-growth"),
			"LBN -21.4; DEU 0; ITA 0; PER 2.7; CHL -0.5; FRA 1"},
		{"a percent format", percent("0.0%", 0.029), on("gdp-growth"), "PER 2.9"},
		{"a percent sign that only is shown", percent(`0.0"%"`, 2.9), on("gdp-growth"), "PER 2.9"},
		{"a title's scale is for GDP", "GDP in 2023, billions of US dollars\ncountry,GDP,GDP per capita\nFrance,3031,44461\n", on("gdp-per-capita"), "FRA 2023 44461"},
		{"a base year is not the year", "country,GDP 2023 (constant 2015 US$),GDP 2023 (constant 2010 US$)\nFrance,2e12,3e12\n", on("gdp-constant-2010"), "FRA 2023 3e+12"},
		{"a country's currency", "country,currency,population\nJapan,Yen,1.2e8\nEcuador,US dollar,1.8e7\n", on("population"), "JPN 1.2e+08; ECU 1.8e+07"},
		{"JSON", `[{"country": "DEU", "value": "-0.3%"}, {"country": "ITA", "value": 0, "unit": "percent"}]`, on("gdp-growth"), "DEU -0.3; ITA 0"},
		{"value on the default board", `{"country": "DEU", "Value": 4.5e12}`, Options{}, "DEU 4.5e+12"},
	})
	checkRefusals(t, Wrong, []refuseCase{
		{"gdp for a population", `{"country": "DEU", "gdp": 8e7}`, on("population"), "the keys are country, value", ""},
		{"only an aggregate, called GDP", "country,GDP\nWorld,1e14\n", on("gdp-ppp"), "1 for aggregates", ""},
		{"both keys", `{"country": "DEU", "gdp": 1, "value": 2}`, Options{}, "twice", ""},
		{"dollars for a population", `{"country": "DEU", "value": "$80,000,000"}`, on("population"), "in dollars", ""},
		{"a percent of dollars", `{"country": "DEU", "value": "5%"}`, on("gdp-per-capita"), "not a number", ""},
		{"a population in millions", "country,population\nIndia,1429\n", on("population"), "unit=million if it is 1.429 billion", "unit"},
		{"a negative population", `{"country": "DEU", "value": -5}`, on("population"), "not above 0", ""},
	})
}

func TestACodedBoardTakesExactlyItsCode(t *testing.T) {
	const table = "country,indicator name,indicator code,2022\n" +
		"Peru,Methane (thousand tons),EN.METH,-3\nPeru,Methane from farms (% of total),EN.METH.AG,7\nChile,Methane (thousand tons),EN.METH,0\n"
	result := mustRead(t, table, on("EN.METH"))
	if got := fmt.Sprint(show(result.Observations), "|", result.Title, "|", result.Unit); got != "PER 2022 -3; CHL 2022 0|Methane (thousand tons)|thousand tons" {
		t.Error(got)
	}
	checkReads(t, []readCase{{"a scale of its own", "ISO,WEO Subject Code,Units,Scale,2022\nPER,LE,Persons,Millions,17.1\n", on("LE"), "PER 2022 1.71e+07"}})
	checkRefusals(t, Wrong, []refuseCase{
		{"part of a code", table, on("EN.MET"), "board=EN.METH, board=EN.METH.AG", ""},
		{"on the default board", table, Options{}, "board=EN.METH", ""},
		{"no codes", "country,year,value\nPeru,2022,3\n", on("EN.METH"), "no column of codes", ""},
		{"two units", "country,series code,unit,value\nPeru,X.Y,soles,3\nChile,X.Y,pesos,4\n", on("X.Y"), "different units", ""},
	})
}

func TestARefusalNamesSeriesFarDownATable(t *testing.T) {
	var body strings.Builder
	body.WriteString("country,series name,series code,2021,2022\n")
	for i := range 3000 {
		fmt.Fprintf(&body, "Peru,Population of town %d,T.%d,1,2\n", i, i)
	}
	body.WriteString("World,GDP per capita (current US$),NY.GDP.PCAP.CD,1,2\nPeru,GDP growth (annual %),NY.GDP.MKTP.KD.ZG,..,..\n")
	body.WriteString("Peru,Habitantes,SP.POP.TOTL,3e7,3e7\nPeru,GDP (constant 2010 US$),NY.GDP.MKTP.KD,2e11,2e11\n")
	_, err := read(t, body.String(), Options{})
	if refused, ok := errors.AsType[*Refusal](err); !ok || fmt.Sprint(refused.Boards) != "[population gdp-constant-2010]" {
		t.Errorf("got %v", err)
	}
}
