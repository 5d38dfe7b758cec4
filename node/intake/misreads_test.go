package intake

import (
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// The tables of this file say something that is easy to overlook, and that changes the ranking.

func TestWhatATableSaysIsNotOverlooked(t *testing.T) {
	checkReads(t, []readCase{
		{"a currency column beside a header in dollars", "country,currency,GDP (US$)\nJapan,Yen,4e12\n", Options{}, "JPN 4e+12"},
		{"a currency column that tells series apart", "country,currency,gdp\nJapan,JPY,6e14\nJapan,USD,4e12\nPeru,PEN,1e12\n", Options{}, "JPN 4e+12"},
		{"sectors", "country,sector,gdp\nPeru,Mining,2e10\nPeru,Total economy,3e11\n", Options{}, "PER 3e+11"},
		{"PPP in one source", "country,gdp,source\nChina,3e13,IMF (PPP)\nPeru,3e11,Intl Monetary Fund\n", Options{}, "PER 3e+11 <Intl Monetary Fund>"},
		{"a year in a footnote", "GDP 2023\ncountry,gdp,\nPeru,3e11,\nCuba,1e11,a\nSyria*,9e9,\nChad,1e10[2],\n" +
			"a. Data are for 2020.\n* 2021 estimate\n[2] Provisional\n", Options{}, "PER 2023 3e+11; CUB 2020 1e+11; SYR 2021 9e+09; TCD 2023 1e+10"},
		{"a year in a row's note", "country,GDP 2023,notes\nPeru,3e11,IMF 2024\nCuba,1e11,2020 data\n", Options{}, "PER 2023 3e+11; CUB 2020 1e+11"},
		{"a year before the dollars that is no base year", "GDP 2023 US$ billion\ncountry,gdp\nPeru,267\n", Options{}, "PER 2023 2.67e+11"},
		{"countries in columns", "GDP (US$ billion),France,World,Italy\n2022,2780,1e5,\n2023,3030,1e5,2250\nSource: mine\n", Options{},
			"FRA 2022 2.78e+12 <mine>; FRA 2023 3.03e+12 <mine>; ITA 2023 2.25e+12 <mine>"},
		{"Natural Earth", "NAME,GDP_MD,GDP_YEAR\nChile,280000,2019\n", Options{}, "CHL 2019 2.8e+11"},
		{"a bad year with no figure", "country,year,gdp\nUK,1790,\nUK,2023,3e12\n", Options{}, "GBR 2023 3e+12"},
	})
	checkRefusals(t, Wrong, []refuseCase{
		{"a currency column that may describe the country", "country,currency,gdp\nEcuador,US Dollar,1e11\nJapan,Yen,4e12\n", Options{}, `"Yen" for Japan`, ""},
		{"a merged scale, saved as CSV", "country,scale,gdp\nUSA,Millions,27000000\nChina,,17000000\n", Options{}, "unit=million", "unit"},
		{"cities", "city,country,gdp\nTokyo,Japan,2e12\n", Options{}, "city: Tokyo", ""},
		{"partners", "reporter,partner,value\nJapan,China,2e11\n", Options{}, "partner: China", ""},
		{"PPP in every source", "country,gdp,source\nChina,3e13,World Bank PPP\n", Options{}, "World Bank PPP", ""},
		{"a base year in a title", "GDP 2015 US$\ncountry,2022,2023\nPeru,2e11,2e11\n", Options{}, "GDP 2015 US$", ""},
		{"a base year beside the request's year", "GDP 2015 US$\ncountry,gdp\nPeru,2e11\n", Options{Year: 2023}, "GDP 2015 US$", ""},
		{"a base year in a series cell", "country,series,year,value\nPeru,GDP 2015 US$,2023,2e11\n", Options{}, "GDP 2015 US$", ""},
		{"perhaps a base year", "GDP 2015 US$\ncountry,gdp\nPeru,2e11\n", Options{}, "board=gdp-constant-2015", ""},
		{"NA among longer codes", "iso3c,gdp\nNA,4e9\nKEN,8e10\n", Options{}, "write NAM", ""},
		{"a column called s", "country,rgdpna,s\nKenya,61000,0.14\n", Options{Unit: "million"}, `"rgdpna", "s"`, "column"},
		{"a typo for year", "country,yaer,gdp\nPeru,1980,2e10\n", Options{}, `"yaer"`, ""}, //nolint:misspell // on purpose
		{"a misspelt country in the header", "year,France,Itlay\n2023,3e12,2e12\n", Options{}, `"Itlay" is not a known country`, ""},
		{"unquoted thousands under countries", "year,France,Italy\n2023,3,030,2,254\n", Options{Unit: "billion"}, "more cells", ""},
	})
}

func TestCountriesWithOnlyAnotherSeriesAreNamed(t *testing.T) {
	notes := mustRead(t, "country,series,value\nPeru,GDP,3e11\nPeru,GDP PPP,6e11\nCuba,GDP,\nChina,GDP PPP,3e13\n", Options{}).Reading.Notes
	if len(notes) != 1 || !strings.HasSuffix(notes[0], `("GDP PPP"): China`) {
		t.Errorf("%q", notes)
	}
}

// styled makes a workbook of some rows, gives its column B a number format, and lets change do the rest.
func styled(format string, change func(*excelize.File), rows ...[]any) string {
	book := excelize.NewFile()
	style := must(book.NewStyle(&excelize.Style{CustomNumFmt: &format}))
	for i, row := range rows {
		mustSucceed(book.SetSheetRow("Sheet1", must(excelize.CoordinatesToCellName(1, i+1)), &row))
	}
	mustSucceed(book.SetCellStyle("Sheet1", "B2", "B9", style))
	if change != nil {
		change(book)
	}
	return must(book.WriteToBuffer()).String()
}

func TestAWorkbookIsReadAsItIsShown(t *testing.T) {
	one := func(header, format string, value float64) string {
		return styled(format, nil, []any{"Country", header}, []any{"Tuvalu", value})
	}
	merge := func(from, to string) func(*excelize.File) {
		return func(book *excelize.File) { mustSucceed(book.MergeCell("Sheet1", from, to)) }
	}
	hideOld := func(book *excelize.File) {
		must(book.NewSheet("old"))
		mustSucceed(book.SetSheetRow("old", "A1", &[]any{"Country", "GDP"}))
		mustSucceed(book.SetSheetRow("old", "A2", &[]any{"Chad", 1e10}))
		mustSucceed(book.SetSheetVisible("old", false))
	}
	yearEnd := func(year int) time.Time { return time.Date(year, 12, 31, 0, 0, 0, 0, time.UTC) }
	const tuvalu = "TUV 6.23e+07"
	checkReads(t, []readCase{
		{"shown in the header's scale", one("GDP (US$ million)", "#,##0,,", 62.3e6), Options{}, tuvalu},
		{"shown in a scale that nothing states", one("GDP", "#,##0,,", 62.3e6), Options{}, tuvalu},
		{"stored in one scale and shown in the next", one("GDP (US$ billion)", "0.000,", 62.3), Options{}, tuvalu},
		{"the scale only in the format", one("GDP", `"$"0.0" mn"`, 62.3), Options{}, tuvalu},
		{"abbreviated", one("GDP", `0.0,,"M"`, 62.3e6), Options{}, tuvalu},
		{"unit= is about what is stored", one("GDP (US$ million)", "#,##0,,", 62.3e6), Options{Unit: "dollars"}, tuvalu},
		{"a merged scale", styled("0", merge("C2", "C3"), []any{"Country", "GDP", "Scale"}, []any{"Peru", 267, "Billions"}, []any{"Chad", 13}),
			Options{}, "PER 2.67e+11; TCD 1.3e+10"},
		{"a header merged over two rows", styled("0", merge("A1", "A2"), []any{"Country", "GDP ($bn)"}, []any{nil, 2022, 2023}, []any{"Peru", 246, 267}),
			Options{}, "PER 2022 2.46e+11; PER 2023 2.67e+11"},
		{"dates as headers", styled("0", nil, []any{"Country", yearEnd(2022), yearEnd(2023)}, []any{"Peru", 2e11, 3e11}), Options{}, "PER 2022 2e+11; PER 2023 3e+11"},
		{"a hidden sheet beside", styled("0", hideOld, []any{"Country", "GDP"}, []any{"Peru", 3e11}), Options{}, "PER 3e+11"},
	})
	checkRefusals(t, Wrong, []refuseCase{
		{"yen", one("GDP", "[$¥-411]#,##0", 9e9), Options{}, "¥", ""},
		{"a currency outside the vocabulary", one("GDP", `0 "kr"`, 9e9), Options{}, "kr", ""},
		{"only a hidden sheet", styled("0", hideOld, []any{"Read me"}), Options{}, `hidden sheets are not read: "old"`, ""},
	})
}
