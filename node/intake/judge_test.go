package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// economies are round figures for 2023: GDP and GDP at PPP in billions, GDP per capita, and the country's money.
var economies = []struct {
	code                string
	gdp, ppp, perCapita float64
	money               string
}{
	{"USA", 27000, 27000, 82000, "USD"}, {"CHN", 18000, 35000, 13000, "CNY"}, {"DEU", 4500, 5900, 53000, "EUR"},
	{"JPN", 4200, 6300, 34000, "JPY"}, {"IND", 3500, 15000, 2500, "INR"}, {"BRA", 2200, 4500, 10000, "BRL"},
	{"MEX", 1800, 3300, 14000, "MXN"}, {"IDN", 1400, 4300, 4900, "IDR"}, {"POL", 810, 1800, 22000, "PLN"},
	{"PER", 270, 570, 7800, "PEN"}, {"KEN", 110, 350, 1900, "KES"},
}

// rowsOf writes the first few economies in one of their series, times a factor.
func rowsOf(series string, countries int, factor float64) (rows string) {
	for _, e := range economies[:countries] {
		value := map[string]float64{"gdp": e.gdp * 1e9, "ppp": e.ppp * 1e9, "per capita": e.perCapita}[series]
		rows += fmt.Sprintf("%s,2023,%.0f\n", e.code, value*factor)
	}
	return rows
}

// outcome is "stored", or the options that a refusal needs and its words.
func outcome(t interface{ Fatal(...any) }, body string, o Options) string {
	o.Now = now
	result, err := Read(context.Background(), []byte(body), o)
	if refused, ok := errors.AsType[*Refusal](err); ok {
		return fmt.Sprint("refused ", refused.Needs, ": ", refused.Detail)
	} else if err != nil {
		t.Fatal(err)
	}
	if s := result.Suspicion; s != nil {
		return fmt.Sprint("suspected ", s.Needs, ": ", s.Reason)
	}
	return "stored"
}

func TestWordsAndFiguresDecideTogether(t *testing.T) {
	const header, unknown = "country,year,gdp\n", "Where our exporters sell\n"
	honest, atPPP, perCapita, madeUp := rowsOf("gdp", 11, 1), rowsOf("ppp", 11, 1), rowsOf("per capita", 11, 1), rowsOf("gdp", 11, 7)
	const states = "code,gdp\nCA,4e12\nTX,3e12\nNY,2e12\nFL,2e12\nIL,1e12\nPA,1e12\nGA,8e11\nNC,8e11\n"
	withMoney := func(rows string) string {
		lines := strings.Split(rows, "\n")
		for i, e := range economies {
			lines[i] += "," + e.money
		}
		return "country,year,gdp,currency\n" + strings.Join(lines, "\n")
	}
	for name, c := range map[string]struct {
		body       string
		options    Options
		want, says string
	}{
		"another series, though the figures match":    {"GDP, not PPP\n" + header + honest, Options{}, "refused [board]", "board=gdp-ppp"},
		"another currency":                            {"GDP in Danish krone\n" + header + honest, Options{}, "refused []", "Danish krone"},
		"figures of another series":                   {header + atPPP, Options{}, "suspected [board]", "pass board=gdp-ppp"},
		"the same with no year":                       {"country,gdp\n" + strings.ReplaceAll(atPPP, ",2023", ""), Options{}, "suspected [board]", "gdp-ppp"},
		"the same in JSON":                            {asJSON(atPPP), Options{}, "suspected [board]", "gdp-ppp"},
		"the same, called current dollars":            {"country,year,GDP (current US$)\n" + atPPP, Options{}, "suspected []", "says otherwise"},
		"the same in a year past the reference":       {header + strings.ReplaceAll(atPPP, "2023", "2027"), Options{AsOf: day("2025-01")}, "stored", ""},
		"the same for nine countries":                 {header + rowsOf("ppp", 9, 1), Options{}, "stored", ""},
		"another series in another scale":             {header + perCapita, Options{Unit: "million"}, "suspected [board unit]", "board=gdp-per-capita and unit=dollars"},
		"that series on its own board":                {header + perCapita, on("gdp-per-capita"), "stored", ""},
		"GDP on that board":                           {header + rowsOf("gdp", 11, 1e-9), on("gdp-per-capita"), "suspected [board unit]", "board=gdp and unit=billion"},
		"another scale":                               {header + rowsOf("gdp", 11, 1e-3), Options{}, "suspected [unit]", "pass unit=thousand"},
		"another scale in the cells":                  {header + strings.ReplaceAll(rowsOf("gdp", 11, 1e-9), "\n", " million\n"), Options{}, "suspected []", "where it is written"},
		"another scale, and no date":                  {header + rowsOf("gdp", 11, 1e-3) + "USA,2026,3e10\n", Options{}, "refused [as_of unit]", "unit=thousand"},
		"one far off":                                 {header + honest + "GMB,2023,4e12\n", Options{}, "suspected []", "Gambia in 2023"},
		"one far off before 2000":                     {header + honest + "GMB,1995,4e12\n", Options{}, "stored", ""},
		"unknown words, and a match":                  {unknown + header + rowsOf("gdp", 3, 1), Options{}, "stored", ""},
		"unknown words, and two countries":            {unknown + header + rowsOf("gdp", 2, 1), Options{}, "suspected []", "exporters"},
		"unknown words, and no match":                 {unknown + header + madeUp, Options{}, "suspected []", "exporters"},
		"unknown words, and no name":                  {unknown + "country,year,value\n" + honest, Options{}, "suspected []", "exporters"},
		"unknown words in the corner":                 {"Bruto inkomen,2023\n" + strings.ReplaceAll(honest, ",2023", ""), Options{}, "refused []", "line 1"},
		"unknown words in every row":                  {"country,year,what,value\n" + strings.ReplaceAll(honest, "2023,", "2023,Bruto inkomen,"), Options{}, "suspected []", "Bruto inkomen"},
		"unknown words in a footer of scale":          {header + rowsOf("gdp", 11, 7e-3) + "In thousands of Reichstaler\n", Options{}, "suspected []", "Reichstaler"},
		"unknown words with no reference":             {unknown + "country,GDP growth\nPER,2\nCHL,3\nBOL,1\n", on("gdp-growth"), "suspected []", "exporters"},
		"nominal dollars of a year":                   {"country,year,Nominal GDP (2023 US$)\n" + honest, Options{}, "stored", ""},
		"made-up figures":                             {header + madeUp, Options{}, "stored", ""},
		"made-up figures that are too small":          {header + rowsOf("gdp", 11, 7e-6), Options{}, "refused [unit]", "too small"},
		"each country's money":                        {withMoney(honest), Options{}, "stored", ""},
		"the same with no match":                      {withMoney(madeUp), Options{}, "suspected []", "currency column"},
		"states, of which most have a country's code": {states, Options{SkipInvalid: true}, "refused []", "not countries"},
		"a few unknown codes among countries":         {header + honest + "QQ,2023,1e9\nQX,2023,1e9\n", Options{SkipInvalid: true}, "stored", ""},
		"another scale, past the limit":               {"country,year,GDP (billions)\n" + rowsOf("gdp", 11, 1e-6), Options{}, "refused [unit]", "pass unit=million"},
		"the rest of a name in unknown words":         {"country,year,GDP hoofdelijk (US$)\n" + perCapita, on("gdp-per-capita"), "stored", ""},
		"a title that denies another series":          {"Nominal GDP, not PPP\n" + header + honest, Options{}, "refused [board]", "remove it"},
		"too small, and few of another series":        {header + rowsOf("per capita", 4, 1), Options{}, "refused [unit board]", "pass board=gdp-per-capita"},
		"too small, and few of this one":              {header + rowsOf("gdp", 4, 1e-9), Options{}, "refused [unit]", "too small: pass unit=billion"},
		"too small, and a few years of one country":   {header + "CUB,2018,8800\nCUB,2019,9100\nCUB,2020,9500\n", Options{}, "refused [unit board]", "board=gdp-per-capita"},
		"an export": {
			"country,year,gdp,unit,projected,source,as_of\n" + strings.ReplaceAll(atPPP, "\n", ",dollars,false,,\n"), Options{}, "stored", "",
		},
	} {
		if got := outcome(t, c.body, c.options); !strings.HasPrefix(got, c.want) || !strings.Contains(got, c.says) {
			t.Errorf("%s:\ngot  %s\nwant %s: …%s…", name, got, c.want, c.says)
		}
	}
}

func asJSON(rows string) (lines string) {
	for row := range strings.Lines(rows) {
		cells := strings.Split(strings.TrimSpace(row), ",")
		lines += fmt.Sprintf(`{"country":%q,"year":%s,"gdp":%s}`, cells[0], cells[1], cells[2])
	}
	return lines
}

func TestAddingWordsToARefusedTitleNeverGetsItStoredUnlessTheFiguresMatch(t *testing.T) {
	seed(t)
	others := []string{"GDP at PPP", "GDP per capita", "Real GDP", "GDP in Danish krone", "GDP (2015 US$)", "Growth of GDP", "Revenu national brut"}
	unknown := []string{"GDP in Reichstaler", "Box office", "Bruto inkomen"}
	words := rapid.SliceOfN(rapid.SampledFrom(strings.Split("not|no|without|excluding|but|rather than|nominal|current|GDP|US dollars|2023|and|,|(|)|"+
		"seasonally adjusted|at market prices|Note:|Source:|Updated|Downloaded|©|#|*|a.|Table 4|total|forecast|World Bank|NY.GDP.MKTP.CD", "|")), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		title := rapid.SampledFrom(append(others, unknown...)).Draw(t, "title")
		header := rapid.SampledFrom([]string{"gdp", "value", "GDP (current US$)"}).Draw(t, "header")
		longer := strings.Join(slices.Concat(words.Draw(t, "before"), []string{title}, words.Draw(t, "after")), " ")
		if fileLine.MatchString(strings.TrimLeft(longer, "# ")) || sourceLine.MatchString(strings.TrimLeft(longer, "# ")) {
			longer = "GDP. " + longer // or else it is no title, and "Source: Box office" is a source like any other
		}
		body := func(title string) string {
			return fmt.Sprintf("%q\ncountry,year,%s\n%s", title, header, rowsOf("gdp", 11, 7))
		}
		if got := outcome(t, body(title), Options{}); got == "stored" {
			t.Fatalf("%q is stored", title)
		}
		if got := outcome(t, body(longer), Options{}); got == "stored" {
			t.Fatalf("%q is stored", longer)
		}
	})
}

func TestPlacesThatAreNotWhatTheySeem(t *testing.T) {
	checkReads(t, []readCase{
		{"one code throughout", "Code,Gebiet,gdp\nMK,Peru,2e11\nMK,Chile,3e11\n", Options{}, "PER 2e+11; CHL 3e+11"},
		{"one country throughout", "code,country,2022,2023\nMK,North Macedonia,1e10,2e10\n", Options{}, "MKD 2022 1e+10; MKD 2023 2e+10"},
		{"publishers' names", "pays,gdp\nRépublique de Corée,2e12\n\"Ethiopia, The Federal Dem. Rep. of\",1e11\nHoly See (Vatican City),2e7\n", Options{},
			"KOR 2e+12; ETH 1e+11; VAT 2e+07"},
		{"dollars in the cells", "country,currency,gdp\nJapan,JPY,$4e12\nKenya,KES,$1e11\n", Options{}, "JPN 4e+12; KEN 1e+11"},
		{"swapped codes, skipped", "country,code,gdp\nPeru,PER,2e11\nNorth Korea,KOR,3e10\n", Options{SkipInvalid: true}, "PER 2e+11"},
	})
	checkRefusals(t, Wrong, []refuseCase{
		{"swapped codes", "country,code,gdp\nPeru,PER,2e11\nNorth Korea,KOR,3e10\n", Options{}, `line 3: "KOR" is South Korea`, ""},
		{"states", "state,gdp\nCA,4e12\nTX,3e12\nNY,2e12\n", Options{SkipInvalid: true}, "too many of the places are not countries", ""},
	})
}

func TestYearsBefore1800AreSkippedAndCounted(t *testing.T) {
	for _, body := range []string{
		"country,year,population\nChina,-1000,2e7\nChina,1700,1e8\nChina,2018,1.4e9\n",
		"country,1500,1700,2018\nChina,1e8,1e8,1.4e9\n",
	} {
		r := mustRead(t, body, on("population"))
		if show(r.Observations) != "CHN 2018 1.4e+09" || r.Skipped.OtherSeries != 2 || !strings.Contains(cmp.Or(r.Reading.Notes...), "before 1800") {
			t.Errorf("%q gives %+v and %q", body, r, r.Reading.Notes)
		}
	}
}

func TestADownloadThatBreaksOffIsRefused(t *testing.T) {
	whole := "country,2022,2023\n" + strings.ReplaceAll(rowsOf("gdp", 11, 1), ",2023,", ",,")
	checkRefusals(t, Malformed, []refuseCase{{"cut", whole + "CHL,3011", Options{SkipInvalid: true}, "line 13 has 2 cells", ""}})
	for _, body := range []string{whole + "CHL,3e11\n", whole + "CHL,3e11,3e11", whole + "BOL,4e10\nCHL,3e11", whole + "Source: mine"} {
		mustRead(t, body, Options{})
	}
}

func TestReceiptSaysWhatTheFiguresLeftInDoubt(t *testing.T) {
	for body, want := range map[string]string{
		"country,year,GDP in Reichstaler\n" + rowsOf("gdp", 11, 0.9): `"GDP in Reichstaler" are not understood`,
		"country,year,gdp\n" + rowsOf("ppp", 9, 1):                   "board=gdp-ppp",
		"country,year,gdp\n" + rowsOf("gdp", 5, 1e-3):                "unit=thousand",
		"country,year,gdp\n" + rowsOf("gdp", 5, 1):                   "",
	} {
		notes := strings.Join(must(Read(t.Context(), []byte(body), Options{Now: now})).Reading.Notes, "; ")
		if !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("%.50q has the notes %q, want %q", body, notes, want)
		}
	}
}

func TestWordsThatTheFiguresCannotTell(t *testing.T) {
	for _, header := range []string{"GDP (Canadian $)", "BIP in Franken", "PIB (dollars de 2017)", "GDP at fixed prices"} {
		if got := outcome(t, "country,year,"+header+"\n"+rowsOf("gdp", 11, 1), Options{}); !strings.Contains(got, "no series of GDP") {
			t.Errorf("%s: %s", header, got)
		}
	}
	for _, head := range []string{
		"Economic growth in 2023\ncountry,Real GDP growth (%)", "Fastest growing G20 economies\ncountry,GDP growth", "country,Real GDP (% change on previous year)",
	} {
		if got := outcome(t, head+"\nIND,7.6\nCHN,5.2\n", on("gdp-growth")); got != "stored" {
			t.Errorf("%s: %s", head, got)
		}
	}
	const fao = "Area,Element,Item,Year,Unit,Value\nPeru,\"Annual growth US$, 2015 prices\",Gross Domestic Product,2022,%,2.7\n" +
		"Peru,Annual growth US$,Gross Domestic Product,2022,%,9\n"
	checkReads(t, []readCase{{"FAOSTAT's real growth", fao, on("gdp-growth"), "PER 2022 2.7 <FAOSTAT>"}})
}

func TestRankingOfACodedBoardWithChangesLoadsBack(t *testing.T) {
	const body = "rank,country,name,year,value,unit,projected,source,as_of,board,indicator,previous_value,move,change_percent\n" +
		"1,CHN,China,2014,103,kt,false,,,EN.ATM.CO2E.KT,CO2 emissions (kt),88,0,17\n"
	if got := must(Read(t.Context(), []byte(body), on("EN.ATM.CO2E.KT"))).Observations; len(got) != 1 || got[0].Value != 103 {
		t.Errorf("got %v, want the value 103", got)
	}
}
