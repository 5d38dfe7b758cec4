package intake

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gdprank/node/gdp"
)

func TestTypedTablesReadLikeTheCleanOne(t *testing.T) {
	var cases []readCase
	for name, body := range map[string]string{
		"clean":                 "country,year,gdp\nFrance,2023,3030900000000\nItaly,2023,2254850000000\n",
		"old Mac line ends":     "country,year,gdp\rFrance,2023,3.0309e12\rItaly,2023,2.25485E+12",
		"spaces and quotes":     "Country , Year , GDP \n \"France\" , 2023.0, \"$3,030,900,000,000\"\n\u00a0Italy ,2023, 2 254 850 000 000\n",
		"German":                "sep=;\nLand;Jahr;BIP (Mrd. US$)\nFrankreich;2023;3.030,9\nItalien;31.12.2023;2.254,85\n",
		"Spanish in Latin-1":    "Pa\xeds;A\xf1o;PIB (miles de millones de d\xf3lares)\nFrancia;2023;3030,9\nItalia;2023;2254,85\n",
		"Indian groups":         "country\tyear\tgdp\nFR\t2023\t30,30,90,00,00,000\nIT\t2023-01-01\t22,54,85,00,00,000\n",
		"scale in the cells":    "country,year,gdp\nFrance,2023,$3.0309 trillion\nItaly,2023,2254.85B\n",
		"scale in a column":     "country,year,gdp,unit\nFrance,2023,3.0309,trillion\nItaly,2023,2254850,USD millions\n",
		"year and scale titled": "GDP in 2023, billions of US dollars\n\nNo,Country,GDP\n1,France,3030.9\n2,Italy,2254.85\nTotal,,5285.75\n",
		"both in the footer":    "country,gdp\nFrance,3030.9\nItaly,2254.85\n\nFigures are for 2023, in billions\nDownloaded 5 March 2025\n",
		"year as a title row":   "Year:,2023\nUnit:,million\nID,Name,Value\n1,France,3030900\n2,Italy,2254850\n",
		"both in the header":    "Rank,Country,GDP_2023_usd_bn,GDP per capita,Growth\n7,France,3030.9,44461,0.7%\n8,Italy,2254.85,38373,0.9%\n",
		"row of units":          "country,year,gdp\n,,US$ m\nFrance,2023,3030900\nItaly,2023,2254850\n",
		"years under the name":  "Country,GDP ($bn),,Population,\n,2022,2023,2022,2023\nFrance,,3030.9,68,68\nItaly,..,2254.85,59,59\n",
		"no header":             "France,2023,3.0309e12\nItaly,2023,2.25485e12\n",
		"unknown country label": "Member,Region,2022,2023\nFrance,Europe,,3.0309e12\nItaly,Europe,#N/A,2.25485e12\n",
		"years as R names them": "country,X2022,X2023\nFrance,NA,3.0309e12\nItaly,0,2.25485e12\n",
		"Markdown":              "| Country | GDP 2023 (US$ billion) |\n|---|--:|\n| France[1] | 3,030.9 |\n| Italy | 2,254.85† |\n",
		"headings and repeats":  "country,year,gdp\nWest\nFrance,2023,3.0309e12\ncountry,year,gdp\nItaly,2023,2.25485e12\nItaly,2023,2254850000000\n",
		"Year above the years":  ",Year,\nCountry,2023,2024\nFrance,3.0309e12,\nItaly,2.25485e12,\n",
		"Year in the corner":    "Year,2022,2023\nFrance,,3.0309e12\nItaly,,2.25485e12\n",
		"ranks with a hash":     "GDP 2023\n#1,France,3.0309e12\n#2,Italy,2.25485e12\nNote: GDP in italics is for 2021 or 2022.\n",
		"code before name":      "name,code,year,gdp\nGaul,FRA,2023,3.0309e12\nItaly,???,2023,2.25485e12\n",
		"title about two":       "GDP and growth\ncountry,year,gdp,growth\nFrance,2023,3.0309e12,1\nItaly,2023,2.25485e12,1\n",
		"title with a number":   "Economies from $1 trillion (nominal GDP)\ncountry,year,gdp\nFrance,2023,3.0309e12\nItaly,2023,2.25485e12\n",
		"title about a share":   "GDP and share of the world\ncountry,year,gdp,% of world\nFrance,2023,3.0309e12,3\nItaly,2023,2.25485e12,2\n",
		"title about PPP too":   "GDP, nominal and PPP\ncountry,year,gdp,gdp ppp\nFrance,2023,3.0309e12,4e12\nItaly,2023,2.25485e12,3e12\n",
		"times a thousand":      "GDP ranking (x1000)\ncountry,year,gdp\nFrance,2023,3030900000\nItaly,2023,2254850000\nChad,2023,NaN\n",
		"series by its cells":   "country,what,year,value\nFrance,GDP,2023,3.0309e12\nItaly,GDP,2023,2.25485e12\nChad,Exports,2023,4e9\n",
		"a region's own code":   "name,code,year,gdp\nNorth America,NAM,2023,3e13\nFrance,FRA,2023,3.0309e12\nItaly,ITA,2023,2.25485e12\n",
		"a column of regions":   "code,area,year,gdp\nFRA,Europe,2023,3.0309e12\nITA,Europe,2023,2.25485e12\n",
		"words like currencies": "Nominal GDP\ncountry,year,gdp\nFrance,2023,3.0309e12\nItaly,2023,2.25485e12\nWithout Macao SAR: see index.php\n",
		"scale with no header":  "France,2023,3.0309,trillion\nItaly,2023,2254.85,billion\n",
		"scale in a comment":    "country,Year(s),gdp (billions),note\nFrance,2023,3.0309,in trillions\nItaly,2023,2254.85,m\n",
		"a type column":         "country,type,year,gdp\nFrance,Nominal,2023,3.0309e12\nFrance,PPP,2023,4e12\nItaly,Country,2023,2.25485e12\n",
	} {
		cases = append(cases, readCase{name, body, Options{}, "FRA 2023 3.0309e+12; ITA 2023 2.25485e+12"})
	}
	checkReads(t, cases)
}

func TestTables(t *testing.T) {
	checkReads(t, []readCase{
		{"no year", "country,gdp\nItaly,2.25e12\n", Options{}, "ITA 2.25e+12"},
		{"a total above the header", "Total,105e12\ncountry,gdp\nItaly,2.25e12\n", Options{}, "ITA 2.25e+12"},
		{"options fill gaps", "country,year,gdp,source\nItaly,,2,\nChad,none,3,own\nPeru,2020,4,\n", Options{Year: 2023, Unit: "billion", Source: "asked"},
			"ITA 2023 2e+09 <asked>; TCD 3e+09 <own>; PER 2020 4e+09 <asked>"},
		{"unit replaces the header", "country,GDP (millions)\nItaly,2250\n", Options{Unit: "billion"}, "ITA 2.25e+12"},
		{"unit does not replace a unit column", "country,gdp,unit\nItaly,4.23,dollars\n", Options{Unit: "billion"}, "ITA 4.23"},
		{"unit=dollars vouches for small figures", "country,gdp\nItaly,10\n", Options{Unit: "dollars"}, "ITA 10"},
		{"a small country alone", "country,gdp\nTuvalu,62280312\n", Options{}, "TUV 6.2280312e+07"},
		{"NA is Namibia", "country,gdp\nNA,1.2e10\nZA,NA\n", Options{}, "NAM 1.2e+10"},
		{"Micronesia is the country", "country,gdp\nMicronesia,4.6e8\n", Options{}, "FSM 4.6e+08"},
		{"the code says which Congo", "country,iso3,gdp\nCongo,COD,6.6e10\n", Options{}, "COD 6.6e+10"},
		{"unsettled comma", "country,gdp\nItaly,\"2,255\"\n", Options{Unit: "billion"}, "ITA 2.255e+12"},
		{"unsettled comma with semicolons", "country;gdp\nItaly;2,255\n", Options{Unit: "trillion"}, "ITA 2.255e+12"},
		{"a later row settles the mark", "country\tgdp\nItaly\t2,255\nChad\t0,013\n", Options{Unit: "trillion"}, "ITA 2.255e+12; TCD 1.3e+10"},
		{"an aggregate settles the mark", "country;gdp\nItaly;2.255\nWorld;105.4\n", Options{Unit: "trillion"}, "ITA 2.255e+12"},
		{"one of two series of years", "country,IMF 2022,UN 2022,IMF 2023,UN 2023\nItaly,1e12,2e12,3e12,4e12\n", Options{Column: "un"}, "ITA 2022 2e+12; ITA 2023 4e+12"},
		{"one year of several", "country,2022,2023\nItaly,1e12,2e12\n", Options{Column: "2023"}, "ITA 2023 2e+12"},
		{"forecasts in the header", "country,2024,2026f,2027 (forecast)\nItaly,1e12,2e12,3e12\n", Options{}, "ITA 2024 1e+12; ITA 2026 2e+12 projected; ITA 2027 3e+12 projected"},
		{"a forecast in the title", "GDP forecast for 2025\ncountry,gdp\nItaly,2e12\n", Options{}, "ITA 2025 2e+12 projected"},
		{"another year's forecast", "GDP 2023\ncountry,gdp\nItaly,2e12\nForecast 2025\n", Options{Year: 2023}, "ITA 2023 2e+12"},
		{"starred forecasts", "country,2024,2025*\nItaly,1e12,2e12\n* IMF forecast\n", Options{}, "ITA 2024 1e+12; ITA 2025 2e+12 projected"},
		{"estimate column", "country,year,gdp,is_estimate\nItaly,2020,2e12,true\n", Options{}, "ITA 2020 2e+12 projected"},
		{"projected column", "country,year,gdp,forecast\nItaly,2030,3e12,YES\nItaly,2020,2e12,0\n", Options{}, "ITA 2030 3e+12 projected; ITA 2020 2e+12 actual"},
		{"comments", "country,year,gdp,notes\nChad,2024,2e10,IMF forecast\nPeru,2024,6e11,PPP\nItaly,2024,2e12,slow growth\n", Options{},
			"TCD 2024 2e+10 projected; ITA 2024 2e+12"},
		{"source and date in a footer", "country,gdp\nItaly,2e12\nSource: IMF, April 2024\n", Options{}, "ITA 2e+12 @2024-04-01 <IMF>"},
		{"a source's year is no figure's", "country,gdp\nItaly,2e12\nSource: World Bank 2024\n", Options{}, "ITA 2e+12 <World Bank 2024>"},
		{"date in a title", "GDP 2023, as of 5 March 2024\ncountry,gdp\nItaly,2e12\n", Options{}, "ITA 2023 2e+12 @2024-03-05"},
	})
}

func TestTableRefusals(t *testing.T) {
	tenSmall := "country,gdp\nUS,27360935\nCN,1\nDE,2\nJP,3\nIN,4\nGB,5\nFR,6\nIT,7\nBR,8\nCA,9\n"
	checkRefusals(t, Wrong, []refuseCase{
		{"too small", "country,gdp\nItaly,2254.85\n", Options{}, `"2254.85"`, "unit"},
		{"too small for ten countries", tenSmall, Options{}, "unit=million", "unit"},
		{"a currency is no scale", "country,units,gdp\nItaly,U.S. dollars,2254.85\n", Options{}, "too small", "unit"},
		{"one cell lost its scale", "country,gdp\nItaly,2.25 trillion\nFrance,3.03\n", Options{}, `"3.03"`, "unit"},
		{"one row lost its scale", "country,gdp,scale\nItaly,2254,Billions\nFrance,3030,\n", Options{}, `"3030"`, "unit"},
		{"two scales", "GDP in millions\ncountry,gdp\nItaly,2250000\nIn billions\n", Options{}, "one clear scale", "unit"},
		{"hundreds of millions", "country,GDP (100 million USD)\nItaly,22500\n", Options{Column: "GDP (100 million USD)"}, "one clear scale", "unit"},
		{"hundreds of millions in a title", "GDP (100 million USD)\ncountry,GDP\nItaly,22500\n", Options{}, "one clear scale", "unit"},
		{"a power of ten", "GDP (10^6 USD)\ncountry,GDP\nItaly,2254850\n", Options{}, "one clear scale", "unit"},
		{"a German billion", "Land;BIP (Billion USD)\nItalien;2,25\n", Options{}, "one clear scale", "unit"},
		{"a name cut at its comma, and no header", "Congo, Dem. Rep.,6.6e10\nItaly,2e12\n", Options{}, "several columns", "column"},
		{"scaled twice", "country,gdp (billions)\nItaly,2.25e12\n", Options{}, "not in billions", "unit"},
		{"a letter that may be a footnote", "country,gdp (millions)\nGeorgia,\"15,747b\"\n", Options{}, "footnote", ""},
		{"undated forecasts", "country,2024,2026\nItaly,2e12,3e12\n", Options{}, "as_of=", "as_of"},
		{"date two ways", "Last updated,01/02/2024\ncountry,gdp\nItaly,2e12\n", Options{}, `"01/02/2024"`, "as_of"},
		{"date unreadable", "Last updated,45589\ncountry,gdp\nItaly,2e12\n", Options{}, "45589", "as_of"},
		{"date ahead", "Last updated,2031-01-01\ncountry,gdp\nItaly,2e12\n", Options{}, "future", "as_of"},
		{"two years", "GDP, 2022 or 2023\ncountry,gdp\nItaly,2e12\n", Options{}, "[2022 2023]", "year"},
		{"a table for each year", "GDP 2022\ncountry,gdp\nItaly,2e12\nGDP 2023\ncountry,gdp\nChad,1e10\n", Options{}, "[2022 2023]", "year"},
		{"two columns", "country,GDP (IMF),GDP (UN)\nItaly,2e12,3e12\n", Options{}, `"GDP (IMF)", "GDP (UN)"`, "column"},
		{"unclear column", "country,GDP of the capital region\nItaly,2e11\n", Options{}, `pass column="GDP of the capital region"`, "force"},
		{"currency sign lost in a save", "country,GDP (million \x80)\nItaly,2e6\n", Options{}, "no series of GDP", ""},
		{"a column with no header", ",country\n2e12,Italy\n", Options{}, `column="column 1"`, "column"},
		{"years under a title of another series", "Population\ncountry,2022,Population\nChina,1.4e9,1.4e9\n", Options{}, "board=population", ""},
		{"unknown column", "country,score\nItaly,2e12\n", Options{}, `column="score"`, "column"},
		{"row numbers are no values", "#,country,score\n1,Italy,2254\n", Options{Unit: "billion"}, `"score"`, "column"},
		{"no such column", "country,gdp\nItaly,2e12\n", Options{Column: "pib"}, `one of "gdp"`, "column"},
		{"all at once", "country,year,GDP (IMF),GDP (UN)\nItaly,2030,2,3\n", Options{}, "also", "as_of column unit"},
		{"two values", "country,year,gdp\nItaly,2023,2e12\nChad,2023,1e10\nITA,2023,3e12\n", Options{SkipInvalid: true}, `on line 2 and "3e12" on line 4`, ""},
		{"months", "country,date,gdp\nItaly,2023-04,2e11\n", Options{}, "not a year", ""},
		{"base year", "country,year,GDP 2015\nItaly,2023,2e12\n", Options{}, "base year", ""},
		{"a row without a year", "country,year,gdp\nItaly,2023,2e12\nChad,,1e10\n", Options{}, "line 3: the row has no year", ""},
		{"a row without a series", "country,series,gdp\nItaly,GDP,2e12\nChad,,1e10\n", Options{}, "line 3", ""},
		{"a row without its year cell", "country,year,gdp\nItaly,2023,2e12\nChad,1e10\n", Options{}, `"1e10" is not a year`, ""},
		{"unquoted thousands", "country,gdp\nItaly,2,254,850\n", Options{Unit: "million"}, "more cells than the header", ""},
		{"unquoted thousands under a padded header", "country,gdp,,\nItaly,2,254,850\n", Options{Unit: "million"}, "more cells than the header", ""},
		{"mixed marks", "country;gdp\nItaly;2254,85\nChad;13,1\nPeru;267.6\n", Options{Unit: "billion"}, "line 4", ""},
		{"numeric codes", "country,gdp\n512,2e10\n", Options{}, "numeric code", ""},
		{"codes of another system", "code,country,gdp\nGM,Germany,4e12\nAS,Australia,2e12\nCH,China,2e13\n", Options{}, `"GM" is Gambia, but stands beside "Germany"`, ""},
		{"a typo in the first row", "country,gdp\nItlay,2e12\nChad,1e10\n", Options{}, "line 2", ""},
		{"a typo in the last row", "country,gdp\nChad,1e10\nItlay,about 2e12\n", Options{}, "line 3", ""},
		{"a second table", "country,gdp\nChad,1e10\ncountry,debt\nItaly,3e12\n", Options{}, "line 3", ""},
		{"estimates start when", "country,2022,2023,Estimates Start After\nChad,1e10,1e10,soon\n", Options{}, `"soon"`, ""},
		{"only aggregates", "country,gdp\nWorld,1e14\n", Options{}, "1 for aggregates", ""},
		{"only a header", "country,gdp\n", Options{}, "no GDP figure", ""},
	})
	checkRefusals(t, Malformed, []refuseCase{
		{"curl -d", "country,gdpItaly,2e12Chad,1e10", Options{}, "--data-binary", ""},
		{"open quote", "country,gdp,note\nItaly,2e12,\"big\nChad,1e10,\nPeru,2e11,\"ok\"\n", Options{}, "line 2: a quote", ""},
		{"cut short", "country,gdp\n\"Italy\",\"2254850000000\"\n\"Chad\",\"131493", Options{}, "line 3: a quote", ""},
	})
}

func TestBadRowsAreListedByLine(t *testing.T) {
	const body = "country,year,gdp,note\r\nFrance,2023,3.03e12,\"two\r\nlines\"\r\n\r\nChad,2023,-5\r\nFrnace,2022,2.7e12\r\nItaly,2023,lots\r\n"
	refusal, result := mustRefuse(t, body, Options{}), mustRead(t, body, Options{SkipInvalid: true})
	var got []string
	for _, row := range refusal.BadRows {
		got = append(got, fmt.Sprint(row.Line, " ", row.Value))
	}
	if want := []string{"5 -5", "6 Frnace", "7 lots"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q: %v", got, want, refusal)
	}
	if show(result.Observations) != "FRA 2023 3.03e+12" || result.Skipped.Invalid != 3 || !reflect.DeepEqual(result.BadRows, refusal.BadRows) {
		t.Errorf("with SkipInvalid: %+v", result)
	}
}

func TestAnExportLoadsBackExactly(t *testing.T) {
	sources := rapid.OneOf(rapid.StringN(0, 20, -1), rapid.StringOfN(rapid.RuneFrom([]rune("'=+-@\" ,;|\t\r\n\x00aUS")), 0, 8, -1),
		rapid.SampledFrom([]string{"n/a", "Source:", "World", "country", "2020", "GDP per capita", "a;USA;b"}))
	figure := rapid.Custom(func(t *rapid.T) gdp.Observation {
		o := gdp.Observation{
			Country: gdp.Code(rapid.SampledFrom([]string{"NAM", "FSM", "AND", "SUN", "XKX", "COD", "USA"}).Draw(t, "country")),
			Year:    rapid.SampledFrom([]gdp.Year{gdp.NoYear, 1800, 2023, 2200}).Draw(t, "year"),
			Value:   rapid.OneOf(rapid.Float64Range(1e-9, gdp.MaxGDP), rapid.SampledFrom([]float64{1.234, 2023, 10})).Draw(t, "gdp"),
			AsOf:    rapid.SampledFrom([]gdp.Date{gdp.Undated, day("2024-04"), day("2024-04") + 1500}).Draw(t, "as_of"),
			Claim:   gdp.Actual,
			Source:  sources.Draw(t, "source"),
		}
		if o.Year != gdp.NoYear && rapid.Bool().Draw(t, "projected") {
			o.Claim = gdp.Projection
		}
		return o
	})
	seed(t)
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfNDistinct(figure, 1, 5, func(o gdp.Observation) string { return fmt.Sprint(o.Country, o.Year) }).Draw(t, "figures")
		from := rapid.IntRange(0, 1).Draw(t, "0 for a ranking, 1 for an export")
		rows := [][]string{strings.Split("rank,country,name,year,gdp,unit,projected,source,as_of,ingestion", ",")[from : 10-from]}
		for i, o := range want {
			year, asOf := "none", ""
			if o.Year != gdp.NoYear {
				year = fmt.Sprint(o.Year)
			}
			if o.AsOf != gdp.Undated {
				asOf = o.AsOf.Time().Format("2006-01-02T15:04:05.999999Z07:00")
			}
			rows = append(rows, []string{fmt.Sprint(i + 1), o.Country.String(), o.Country.Name(), year, strconv.FormatFloat(o.Value, 'f', -1, 64), "dollars",
				fmt.Sprint(o.Claim == gdp.Projection), gdp.Defuse(o.Source), asOf, "us"}[from:10-from])
		}
		var body bytes.Buffer
		if err := csv.NewWriter(&body).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(t.Context(), body.Bytes(), Options{Now: now}); err != nil || !slices.Equal(got.Observations, want) {
			t.Fatalf("%q\ngave %+v, %v", body.String(), got.Observations, err)
		}
	})
}

func TestKeepLastAgreesWithAPlainSearch(t *testing.T) {
	seed(t)
	figure := rapid.Custom(func(t *rapid.T) gdp.Observation {
		return gdp.Observation{Country: gdp.Country(rapid.IntRange(0, 2).Draw(t, "country")), Year: gdp.Year(rapid.IntRange(2000, 2003).Draw(t, "year"))}
	})
	rapid.Check(t, func(t *rapid.T) {
		figures := rapid.SliceOfN(figure, 0, 6).Draw(t, "figures")
		var want []gdp.Observation
		for i, o := range figures {
			if !slices.Contains(figures[i+1:], o) {
				want = append(want, o)
			}
		}
		if got := keepLast(figures, func(_, _ int) {}); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
