package intake

import (
	"reflect"
	"strings"
	"testing"

	"gdprank/node/wire"
)

const worldBankCSV = "\ufeff\"Data Source\",\"World Development Indicators\",\r\n\r\n\"Last Updated Date\",\"2024-10-24\",\r\n\r\n" +
	`"Country Name","Country Code","Indicator Name","Indicator Code","2022","2023",
"Aruba","ABW","GDP (current US$)","NY.GDP.MKTP.CD","3544707788","",
"Aruba","ABW","GDP per capita (current US$)","NY.GDP.PCAP.CD","33300.8","",
"Aruba","ABW","Gross value added at basic prices (current US$)","NY.GDP.FCST.CD","3100000000","",
"World","WLD","GDP (current US$)","NY.GDP.MKTP.CD","1.01e14","1.05e14",
`

var weoText = strings.ReplaceAll(`WEO Country Code|ISO|WEO Subject Code|Country|Subject Descriptor|Subject Notes|Units|Scale|2022|2023|Estimates Start After
512|AFG|NGDP|Afghanistan|Gross domestic product, current prices|See "Box 1|National currency|Billions|1,283.4|n/a|2022
512|AFG|NGDPD|Afghanistan|Gross domestic product, current prices|"Market" rates|U.S. dollars|Billions|14.501|--|2022
512|AFG|NGDPDPC|Afghanistan|Gross domestic product per capita, current prices||U.S. dollars|Units|352.456|n/a|2022
512|AFG|BCA|Afghanistan|Current account balance||U.S. dollars|Billions|-0.5|n/a|2022
967|UVK|NGDPD|Kosovo|Gross domestic product, current prices||U.S. dollars|Billions|9.377|10.469|2022

International Monetary Fund, World Economic Outlook Database, April 2024
`, "|", "\t")

const (
	weoTail    = "<International Monetary Fund, World Economic Outlook Database>"
	weoFigures = "AFG 2022 1.4501e+10 @2024-04-01 actual " + weoTail + "; XKX 2022 9.377e+09 @2024-04-01 actual " + weoTail +
		"; XKX 2023 1.0469e+10 @2024-04-01 projected " + weoTail
)

// by gives a source to each of some figures, as show writes them.
func by(source, figures string) string {
	return strings.ReplaceAll(figures, ";", " <"+source+">;") + " <" + source + ">"
}

func TestPublishers(t *testing.T) {
	checkReads(t, []readCase{
		{"World Bank", worldBankCSV, Options{}, "ABW 2022 3.544707788e+09 @2024-10-24 <World Development Indicators>"},
		{"World Bank, as_of replaces its date", worldBankCSV, Options{AsOf: day("2025-01"), Source: "mine", Year: 1999},
			"ABW 2022 3.544707788e+09 @2025-01-01 <World Development Indicators>"},
		{"World Bank in French, saved by Excel", "Source de données;Banque mondiale\nDate de dernière mise à jour;24/10/2024\n\n" +
			"Country Name;Country Code;Indicator Name;Indicator Code;2022;2023\nAllemagne;DEU;PIB ($ US courants);NY.GDP.MKTP.CD;4,08247E+12;\n",
			Options{}, "DEU 2022 4.08247e+12 @2024-10-24 <Banque mondiale>"},
		{"World Bank in a language that only its code vouches for", "Country Name,Country Code,Indicator Name,Indicator Code,2022,2023\n" +
			"德国,DEU,GDP（现价美元）,NY.GDP.MKTP.CD,4e12,\n", Options{}, by("World Bank", "DEU 2022 4e+12")},
		{"DataBank wide", "Series Name,Series Code,Country Name,Country Code,2013 [YR2013],2014 [YR2014]\n" +
			"GDP (current US$),NY.GDP.MKTP.CD,Romania,ROM,1.9e11,..\n,,,,,\nData from database: WDI,,,,,\nLast Updated: 11/12/2015,,,,,\n",
			Options{}, "ROU 2013 1.9e+11 @2015-11-12 <WDI>"},
		{"DataBank with a column for each series", "Time,Time Code,Country Name,Country Code,\"Population, total [SP.POP.TOTL]\"," +
			"GDP (current US$) [NY.GDP.MKTP.CD],GDP (constant 2015 US$) [NY.GDP.MKTP.KD]\n2020,YR2020,Chile,CHL,19300000,2.5e11,2.4e11\n" +
			",,,,,,\nData from database: WDI,,,,,,\nLast Updated: 01/02/2024,,,,,,\n", Options{}, "CHL 2020 2.5e+11 @2024-01-02 <WDI>"},
		{"DataBank long", "Country Name,Country Code,Series Name,Series Code,Time,Time Code,Value\n" +
			"Chile,CHL,GDP (current US$),NY.GDP.MKTP.CD,2020,YR2020,2.5e11\nChile,CHL,GNI (current US$),NY.GNP.MKTP.CD,2020,YR2020,2.4e11\n",
			Options{}, by("World Bank", "CHL 2020 2.5e+11")},
		{"World Bank ranking", ",Gross domestic product 2012,,,,\n,,,,,\n,,,,(millions of,\n,Ranking,,Economy,US dollars),\n,,,,,\n" +
			"USA,1,,United States,\"16,244,600\",\nMAR,62,,Morocco,\"95,982\",a\nCUW,,,Cura\xe7ao,..,\nWLD,,,World,\"72,440,449\",\n" +
			",.. Not available.,,,,\n,\"a. Includes Former Spanish Sahara. b. In constant prices of 1990, per capita.\",,,,\n",
			Options{}, "USA 2012 1.62446e+13; MAR 2012 9.5982e+10"},
		{"World Bank Data360", "STRUCTURE,FREQ,FREQ_LABEL,REF_AREA,REF_AREA_LABEL,INDICATOR,INDICATOR_LABEL,UNIT_MEASURE,UNIT_MULT,TIME_PERIOD,OBS_VALUE\n" +
			"datastructure,A,Annual,CHL,Chile,WB_WDI_NY_GDP_MKTP_CD,GDP (current US$),USD,0,2020,2.5e11\n", Options{}, by("World Bank", "CHL 2020 2.5e+11")},
		{"WEO", weoText, Options{}, weoFigures},
		{"WEO, a fiscal year that had not ended", weoText, Options{AsOf: day("2022-10")},
			"AFG 2022 1.4501e+10 @2022-10-01 projected " + weoTail + "; XKX 2022 9.377e+09 @2022-10-01 projected " + weoTail +
				"; XKX 2023 1.0469e+10 @2022-10-01 projected " + weoTail},
		{"WEO with semicolons and English numbers", strings.ReplaceAll(weoText, "\t", ";"), Options{}, weoFigures},
		{"DataMapper", "\"GDP, current prices (Billions of U.S. dollars)\",2023,2026\n,,\n\"China, People's Republic of\",17662.041,no data\n" +
			"\"T\xfcrkiye, Republic of\",1108.453,1182.1\nAfrica (Region),2858.3,3100\n\n\"©IMF, 2024\",,\n", Options{AsOf: day("2024-04")},
			by("International Monetary Fund", "CHN 2023 1.7662041e+13 @2024-04-01; TUR 2023 1.108453e+12 @2024-04-01; TUR 2026 1.1821e+12 @2024-04-01")},
		{"IMF data portal", "DATASET,SERIES_CODE,OBS_MEASURE,COUNTRY,INDICATOR,FREQUENCY,SCALE,UNIT,PUBLICATION_DATE,LATEST_ACTUAL_ANNUAL_DATA,BASE_YEAR,2024,2026\n" +
			`WEO,POL.NGDPD.A,OBS_VALUE,"Poland, Republic of","Gross domestic product (GDP), Current prices, US dollar",Annual,Billions,US dollar,2025-04-22T13:00:00Z,FY2024/25,2020,908.583,1041.5
WEO,POL.NGDP.A,OBS_VALUE,"Poland, Republic of","Gross domestic product (GDP), Current prices, Domestic currency",Annual,Billions,,2025-04-22T13:00:00Z,2024,2020,3617.4,4100
WEO,G001.NGDPD.A,OBS_VALUE,World,"Gross domestic product (GDP), Current prices, US dollar",Annual,Billions,US dollar,2025-04-22T13:00:00Z,,,110549,119094
`, Options{}, by("International Monetary Fund", "POL 2024 9.08583e+11 @2025-04-22 actual; POL 2026 1.0415e+12 @2025-04-22 projected")},
		{"UN national accounts", "Country/Area,Year,Unit,\"GDP, at current prices - US Dollars\"\nMelanesia,1980,US$,5e9\nMicronesia,1980,US$,4e8\n" +
			"Micronesia (FS of),1980,US$,7e7\nFormer USSR,1980,US$,9.4e11\nFormer Sudan,1980,US$,6e9\n", Options{}, by("United Nations", "FSM 1980 7e+07; SUN 1980 9.4e+11")},
		{"UNdata", "Country or Area,Year,Item,Value,Value Footnotes\nCuba,2022,Gross Domestic Product (GDP),1.4e11,1\n" +
			"Cuba,2022,Final consumption expenditure,1.2e11,\n\nfootnoteSeqID,Footnote\n1,Estimated.\n", Options{}, by("United Nations", "CUB 2022 1.4e+11")},
		{"UN yearbook", "T13,Gross domestic product and gross domestic product per capita,,,,,\nRegion/Country/Area,,Year,Series,Value,Footnotes,Source\n" +
			"1,\"Total, all countries or areas\",2019,GDP in current prices (millions of US dollars),\"87,445,066\",,UNSD\n" +
			"512,Oman,2019,GDP in current prices (millions of US dollars),\"76,331\",,UNSD\n512,Oman,2019,GDP per capita (US dollars),\"15,343\",,UNSD\n" +
			"512,Oman,2019,GDP in constant 2015 prices (millions of US dollars),\"72,000\",,UNSD\n", Options{}, "OMN 2019 7.6331e+10 <UNSD>"},
		{"UN workbook", ",,GDP/breakdown at current prices in US Dollars (all countries),,\n\nCountryID,Country,IndicatorName,2020,2021\n" +
			"4,Afghanistan,Exports of goods and services,2e9,2e9\n4,Afghanistan,Gross Domestic Product (GDP),2e10,1.5e10\n", Options{}, by("United Nations", "AFG 2020 2e+10; AFG 2021 1.5e+10")},
		{"OECD.Stat", "LOCATION,Country,TRANSACT,Transaction,MEASURE,Measure,TIME,Year,Unit Code,Unit,PowerCode Code,PowerCode,Reference Period,Value,Flags\n" +
			`AUS,Australia,B1_GE,Gross domestic product (expenditure approach),CXC,"US $, current prices, current exchange rates",2020,2020,USD,US Dollar,6,Millions,,1431725.5,
AUS,Australia,B1_GE,Gross domestic product (expenditure approach),CPC,"US $, current prices, current PPPs",2020,2020,USD,US Dollar,6,Millions,,1436443.3,
`, Options{}, by("OECD", "AUS 2020 1.4317255e+12")},
		{"OECD Data Explorer", "STRUCTURE,FREQ,REF_AREA,Reference area,TRANSACTION,Transaction,UNIT_MEASURE,Unit of measure,PRICE_BASE,Price base," +
			"TIME_PERIOD,Time period,OBS_VALUE,Observation value,OBS_STATUS,UNIT_MULT,Unit multiplier,CURRENCY,Currency\n" +
			`DATAFLOW,A,AUS,Australia,B1GQ,Gross domestic product,USD_EXC,"US dollars, exchange rate converted",V,Current prices,2020,,1431725.5,,A,6,Millions,_Z,Not applicable
DATAFLOW,A,AUS,Australia,B1GQ,Gross domestic product,USD_EXC,"US dollars, exchange rate converted",LR,Chain linked volume,2020,,1300000,,A,6,Millions,_Z,Not applicable
DATAFLOW,A,AUS,Australia,B1GQ,Gross domestic product,XDC,National currency,V,Current prices,2020,,2080419,,A,6,Millions,AUD,Australian dollar
`, Options{}, by(oecd, "AUS 2020 1.4317255e+12")},
		{"OECD, codes with labels", "DATAFLOW,REF_AREA: Reference area,SECTOR: Institutional sector,TRANSACTION: Transaction,UNIT_MEASURE: Unit of measure," +
			"PRICE_BASE: Price base,TIME_PERIOD: Time period,OBS_VALUE,UNIT_MULT: Unit multiplier\n" +
			"OECD.SDD.NAD:X,ESP: Spain,S1: Total economy,B1GQ: Gross domestic product,USD_EXC: US dollars,V: Current prices,2024,1730000,6: Millions\n" +
			"OECD.SDD.NAD:X,ESP: Spain,S1: Total economy,B1GQ: Gross domestic product,USD_EXC: US dollars,LR: Chain linked volume,2024,1400000,6: Millions\n",
			Options{}, "ESP 2024 1.73e+12 <OECD>"},
		{"IMF, a description in prose", "COUNTRY.ID,INDICATOR.ID,INDICATOR.Description,SCALE,2023,2024\n" +
			"PER,NGDPD,Converted from national currency,Billions,267,\nPER,NGDP,In national currency,Billions,1000,\n",
			Options{}, "PER 2023 2.67e+11 <International Monetary Fund>"},
		{"IMF, a row for each figure", "COUNTRY,INDICATOR,TIME_PERIOD,OBS_VALUE,SCALE\nG205,NGDPD,2023,6e12,9\nPER,NGDPD,2023,267000000000,9\n",
			Options{}, "PER 2023 2.67e+11 <International Monetary Fund>"},
		{"UN yearbook, with a head of regions", "Region/Country/Area,,Year,Series,Value\n" +
			strings.Repeat("2,Africa,2019,GDP in current prices (millions of US dollars),2500000\n", 300) +
			"512,Oman,2019,GDP in current prices (millions of US dollars),76331\n", Options{}, "OMN 2019 7.6331e+10"},
		{"Our World in Data, saved by R", "\"\",Entity,Code,Year,GDP (current US$)\n1,Africa,NA,2020,2e12\n2,Kosovo,OWID_KOS,2020,7e9\n" +
			"3,Namibia,NAM,2020,1e10\n4,Europe (WB),,2020,2e13\n", Options{}, "XKX 2020 7e+09; NAM 2020 1e+10"},
		{"Wikipedia, a year for each source", wikipedia, Options{Column: "World Bank Estimate", Unit: "million"}, "CHN 2023 1.7794782e+13; SYR 2021 8.98e+09"},
		{"Wikipedia, its forecasts", wikipedia, Options{Column: "IMF Forecast", Unit: "million"}, "CHN 2025 1.9231705e+13 projected"},
		{"Wikipedia, years in the header", "Country/Territory,IMF (2025)[6],World Bank (2024)[7]\nChina[n 1],\"19,398,577\",\"18,743,803\"\n" +
			"Cuba,—N/a,\"107,352 (2020)\"\n", Options{Column: "World Bank (2024)", Unit: "million"}, "CHN 2024 1.8743803e+13; CUB 2020 1.07352e+11"},
	})
}

const wikipedia = `Country/Territory,IMF[1][13],,World Bank[14],
,Forecast,Year,Estimate,Year
World,"113,795,678",2025,"105,435,540",2023
 China,"19,231,705",[n 1]2025,"17,794,782",[n 3]2023
 Syria*,—,—,"8,980",2021
`

func TestReadingSaysHowTheTableWasRead(t *testing.T) {
	r := mustRead(t, weoText, Options{})
	if columns := r.Reading.Columns; len(columns) != 10 || columns[8].Name != "2022 to 2023" || columns[8].Role != "value" {
		t.Errorf("columns: %v", columns)
	}
	r.Reading.Columns = nil
	want := &wire.Reading{Format: "tsv", Shape: "wide", CountryColumn: "ISO", Series: "Gross domestic product, current prices; U.S. dollars",
		Unit: "billion", Source: strings.Trim(weoTail, "<>"), FirstYear: 2022, LastYear: 2023, AsOf: new(day("2024-04").Time())}
	if !reflect.DeepEqual(r.Reading, want) || r.Skipped != (wire.Skipped{Blank: 1, OtherSeries: 3}) {
		t.Errorf("got %+v and %+v\nwant %+v", r.Reading, r.Skipped, want)
	}
	r = mustRead(t, "Economy,Year,Value\nChile,2020,253\nWorld,2020,85000\nCuba,2020,0\n", Options{Unit: "billion"})
	r.Reading.Columns = nil
	want = &wire.Reading{Format: "csv", Shape: "long", CountryColumn: "Economy", YearColumn: "Year", ValueColumn: "Value", Unit: "billion",
		FirstYear: 2020, LastYear: 2020, Notes: []string{"the table does not say what it holds: taken as GDP in current US dollars"}}
	if !reflect.DeepEqual(r.Reading, want) || r.Skipped != (wire.Skipped{Aggregates: 1, Blank: 1}) {
		t.Errorf("got %+v and %+v\nwant %+v", r.Reading, r.Skipped, want)
	}
}

func TestOtherSeriesAreRefusedWhereverTheTableSaysSo(t *testing.T) {
	var cases []refuseCase
	for _, series := range []string{
		"GDP per capita (current US$)", "GDP, PPP (current international $)", "GDP (constant 2015 US$)", "GDP (2015 US$)",
		"GDP growth (annual %)", "GDP (current LCU)", "GDP, million euro", "GDP (€ bn)", "Real GDP", "gdpPercap", "GDP (C$ million)",
		"PIB (US$ a precios constantes de 2010)", "Population", "Exports (current US$)", "GNI (current US$)",
		"GDP in real US dollars", "GDP, volume", "GDP (2015=100)", "GDP, base year 2015", "Change in GDP", "GDP per cap.", "GDP, Q1",
		"GDP in naira", "GDP, TRY billion", "GDP in A$ billion", "FDI inflows (US$)", "Agricultural GDP",
		"GDP (million GK$)", "BIP, preisbereinigt", "Potential GDP",
	} {
		q := `"` + series + `"`
		for where, body := range map[string]string{
			"header": "country,year," + q + "\nFrance,2023,3e12\n",
			"row":    "country,indicator,2022,2023\nFrance," + q + ",3e12,3e12\n",
			"title":  q + "\n\ncountry,2022,2023\nFrance,3e12,3e12\n",
			"corner": q + ",2022,2023\nFrance,3e12,3e12\n",
		} {
			cases = append(cases, refuseCase{where + " " + series, body, Options{Unit: "dollars"}, series, ""})
		}
	}
	checkRefusals(t, Wrong, append(cases, []refuseCase{
		{"footer", "country,gdp\nFrance,3e12\nNote: at purchasing power parity\n", Options{}, "purchasing power", ""},
		{"starred footer", "country,gdp*\nFrance,3e12\n* at purchasing power parity\n", Options{}, "purchasing power", ""},
		{"a currency outside the vocabulary", "GDP in billions of kronor\ncountry,gdp\nSweden,6200\n", Options{}, "kronor", ""},
		{"a numbered note on all figures", "country,gdp\nFrance,3e12\n1. All figures are at PPP\n", Options{}, "PPP", ""},
		{"a title that holds for two columns", "GDP, PPP\ncountry,GDP,GDP per capita (PPP)\nFrance,4e12,6e4\n", Options{}, "GDP, PPP", ""},
		{"a title's currency that another column repeats", "In euros\ncountry,GDP,Debt (euros)\nFrance,3e12,3e12\n", Options{}, "In euros", ""},
		{"series under an unknown header", "country,description,value\nFrance,GDP PPP,4e12\n", Options{}, "GDP PPP", ""},
		{"currencies with no header", "Italy,2e12,EUR\nJapan,5.9e14,JPY\n", Options{}, "JPY", ""},
		{"a part of GDP", "GDP from agriculture\ncountry,2022,2023\nChad,3e9,3e9\n", Options{}, "agriculture", ""},
		{"row of units", "country,gdp\n,EUR million\nFrance,3e6\n", Options{}, "EUR million", ""},
		{"currency column", "country,gdp,currency\nSenegal,2e13,XOF\n", Options{}, "XOF", ""},
		{"column asked for", "country,gdp,gdp ppp\nFrance,3e12,4e12\n", Options{Column: "GDP PPP"}, "gdp ppp", ""},
		{"code alone", "country,series code,2022,2023\nFrance,NY.GDP.MKTP.KD,3e12,3e12\n", Options{}, "NY.GDP.MKTP.KD", ""},
		{"code as the header", "country,year,NY.GDP.MKTP.KD\nFrance,2023,3e12\n", Options{Column: "NY.GDP.MKTP.KD"}, "NY.GDP.MKTP.KD", ""},
		{"OECD dollars are PPP", "LOCATION,INDICATOR,SUBJECT,MEASURE,FREQUENCY,TIME,Value\nAUS,GDP,TOT,MLN_USD,A,2020,1436443\n", Options{}, "board=gdp-ppp", ""},
		{"quarters", "country,2023 Q1,2023 Q2\nFrance,7e11,7e11\n", Options{}, "2023 Q1", ""},
		{"a column of quarters", "country,year,quarter,gdp\nFrance,2023,Q1,7e11\n", Options{}, "Q1", ""},
		{"Eurostat", "Dataset: ;GDP and main components\nUnit of measure;;Current prices, million euro\n\nTIME;2021;;2022;\nGEO (Labels);;;;\n" +
			"Belgium;507.929,6;;554.044,3;p\n", Options{}, "million euro", ""},
		{"no figures", "Country Code,Region,TableName\nABW,Caribbean,Aruba\n", Options{}, "no column of GDP figures", ""},
	}...))
}
