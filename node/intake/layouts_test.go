package intake

import (
	"fmt"
	"strings"
	"testing"
)

const imfAPI = "STRUCTURE[;],STRUCTURE_ID,ACTION,COUNTRY,INDICATOR,FREQUENCY,TIME_PERIOD,OBS_VALUE,SCALE,SECTOR,PRICES,UNIT,COUNTRY_UPDATE_DATE," +
	"PUBLICATION_DATE,UPDATE_DATE,SOURCE[],SERIES_NAME,LATEST_ACTUAL_ANNUAL_DATA,BASE_YEAR,PRIMARY_DOMESTIC_CURRENCY\n" + `
dataflow,IMF.RES:WEO(9.0.0),R,PER,LUR,A,2023,6.8,0,S13,,PT,9/24/2024,2024-10-22T02:00:00Z,,,Unemployment rate,2023,,Sol
dataflow,IMF.RES:WEO(9.0.0),R,PER,NGDP_RPCH,A,2023,-0.55,0,,Q,PT,9/24/2024,2024-10-22T02:00:00Z,,,"GDP, Constant prices, Percent change",2023,2007,Sol
dataflow,IMF.RES:WEO(9.0.0),R,PER,NGDP,A,2023,1e12,9,,V,XDC,9/24/2024,2024-10-22T02:00:00Z,,,"GDP, Current prices",2023,2007,Sol
dataflow,IMF.RES:WEO(9.0.0),R,PER,NGDPD,A,2023,267e9,9,,V,USD,9/24/2024,2024-10-22T02:00:00Z,2024-11-05T02:00:00Z,,In dollars,2023,2007,Sol
dataflow,IMF.RES:WEO(9.0.0),R,IND,NGDPD,A,2024,39e11,9,,V,USD,9/24/2024,2024-10-22T02:00:00Z,,,In dollars,FY2024/25,2011,Indian rupee
dataflow,IMF.RES:WEO(9.0.0),R,IND,NGDPD,A,2025,,9,,V,USD,9/24/2024,2024-10-22T02:00:00Z,,,In dollars,FY2024/25,2011,Indian rupee
dataflow,IMF.RES:WEO(9.0.0),R,IND,NGDPD,Q,2023-Q1,9e11,9,,V,USD,9/24/2024,2024-10-22T02:00:00Z,,,In dollars,,2011,Indian rupee
dataflow,IMF.RES:WEO(9.0.0),R,G001,NGDPD,A,2023,1e14,9,,V,USD,,2024-10-22T02:00:00Z,,,In dollars,,,
dataflow,IMF.RES:WEO(9.0.0),R,PER,LP,A,2023,33.7e6,6,,,PE,9/24/2024,2024-10-22T02:00:00Z,,,"Population, Persons for countries",,,Sol
`

//nolint:misspell // not all of it is English
func TestLayouts(t *testing.T) {
	const (
		oecdOld = "LOCATION,INDICATOR,SUBJECT,MEASURE,FREQUENCY,TIME,Value\nCHL,GDP,TOT,MLN_USD,A,2019,480000\nCHL,GDP,TOT,USD_CAP,A,2019,25000\n"
		fao     = "Domain Code,Domain,Area Code (M49),Area,Element Code,Element,Item Code,Item,Year Code,Year,Unit,Value,Flag,Note\n" +
			"OA,Annual population,159,China,511,Total Population - Both sexes,3010,Population - Est. & Proj.,2020,2020,1000 No,1457000,A,\n" +
			"OA,Annual population,156,\"China, mainland\",511,Total Population - Both sexes,3010,Population - Est. & Proj.,2020,2020,1000 No,1425000,X,\n" +
			"OA,Annual population,156,\"China, mainland\",551,Rural population,3010,Population - Est. & Proj.,2020,2020,1000 No,549000,X,\n"
		faoFrench = "Code Domaine,Domaine,Code zone (M49),Zone,Code Élément,Élément,Code Produit,Produit,Code année,Année,Unité,Valeur,Symbole\n" +
			"MK,Indicateurs macro,604,Pérou,6110,Valeur US $,22008,Produit Intérieur Brut,2020,2020,millions,201000,X\n" +
			"MK,Indicateurs macro,604,Pérou,6184,\"Valeur US $, aux prix de 2015\",22008,Produit Intérieur Brut,2020,2020,millions,190000,X\n" +
			"MK,Indicateurs macro,604,Pérou,6110,Valeur US $,22011,Revenu national brut,2020,2020,millions,195000,X\n"
		eurostat = "freq,unit,age,sex,geo\\TIME_PERIOD\t2022 \t2023 \nA,NR,TOTAL,F,AT\t4500000 \t4600000 \n" +
			"A,NR,TOTAL,T,AT\t9000000 \t9100000 p\nA,NR,TOTAL,T,EL\t10400000 b\t: \nA,NR,TOTAL,T,EU27_2020\t446000000 \t448000000 ep\n"
	)
	checkReads(t, []readCase{
		{"IMF API", imfAPI, Options{}, by(imf, "PER 2023 2.67e+11 @2024-11-05 actual; IND 2024 3.9e+12 @2024-10-22 projected")},
		{"IMF API, growth", imfAPI, on("gdp-growth"), by(imf, "PER 2023 -0.55 @2024-10-22 actual")},
		{"IMF API, population", imfAPI, on("population"), by(imf, "PER 2023 3.37e+07 @2024-10-22")},
		{"IMF API, a code", imfAPI, on("LUR"), by(imf, "PER 2023 6.8 @2024-10-22 actual")},
		{"DataMapper 2", `{"indicators":{"NGDPD":{"source":"World Economic Outlook (April 2025)","last-modified":"2025-04-15 16:07:34"}},` +
			`"values":{"NGDPD":{"PER":{"2026":320}}}}`, Options{}, by(imf, "PER 2026 3.2e+11 @2025-04-15")},
		{"DataMapper 2, dated by its source", `{"indicators":{"LP":{"source":"World Economic Outlook (April 2025)"}},` +
			`"values":{"LP":{"PER":{"2026":34.7}}},"api":{"version":"2"}}`, on("population"), by(imf, "PER 2026 3.47e+07 @2025-04-01")},
		{"OECD at PPP", oecdOld, on("gdp-ppp"), by(oecd, "CHL 2019 4.8e+11")},
		{"OECD per capita", oecdOld, on("gdp-per-capita-ppp"), by(oecd, "CHL 2019 25000")},
		{"FAOSTAT", fao, on("population"), by("FAOSTAT", "CHN 2020 1.425e+09")},
		{"FAOSTAT in French", faoFrench, Options{}, by("FAOSTAT", "PER 2020 2.01e+11")},
		{"FAOSTAT in French, at constant prices", faoFrench, on("gdp-constant-2015"), by("FAOSTAT", "PER 2020 1.9e+11")},
		{"Eurostat", eurostat, on("population"), by("Eurostat", "AUT 2022 9e+06; AUT 2023 9.1e+06; GRC 2022 1.04e+07")},
	})
	const portal = "DATASET,SERIES_CODE,COUNTRY,INDICATOR,SCALE,2023\nWEO,PER.LUR.A,Peru,Unemployment rate,Units,6.8\nWEO,CHL.LUR.A,Chile,Unemployment rate,Units,8.7\n"
	checkRefusals(t, Wrong, []refuseCase{
		{"one board for all countries", portal, Options{}, "pass board=LUR.", ""},
		{"a code outweighs a name", "Country Name,Country Code,Indicator Name,Indicator Code,2022\nPeru,PER,GDP (current US$),MY.OWN,2e11\n", Options{}, "MY.OWN", ""},
		{"Eurostat in euros", "freq,unit,na_item,geo\\TIME_PERIOD\t2023 \nA,CP_MEUR,B1GQ,AT\t473000 \n", Options{}, "CP_MEUR", ""},
	})
}

// workbookOf makes an xlsx of one row of figures under a header, with this name for its main part.
func workbookOf(main, format, cell string) []string {
	const link = `<Relationships><Relationship Id="r" Type="x/%s" Target="%s"/></Relationships>`
	text := func(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }
	return []string{
		"_rels/.rels", fmt.Sprintf(link, "officeDocument", "xl/"+main),
		"xl/_rels/" + main + ".rels", fmt.Sprintf(link, "worksheet", "sheet.xml"),
		"xl/" + main, `<workbook><sheets><sheet name="a" id="r"/></sheets></workbook>`,
		"xl/styles.xml", `<s><numFmts><numFmt numFmtId="164" formatCode="` + format + `"/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs></s>`,
		"xl/sheet.xml", "<worksheet><row>" + text("country") + text("GDP (billions)") + "</row><row>" + text("Kenya") + cell + "</row></worksheet>",
	}
}

func TestWorkbooksOfOtherPrograms(t *testing.T) {
	const ten, kenya = "<c><v>10</v></c>", "KEN 1e+10"
	book := func(format, cell string) string { return zipped(workbookOf("workbook.xml", format, cell)...) }
	backslashed := workbookOf("workbook.xml", "0", ten)
	for i := 0; i < len(backslashed); i += 2 {
		backslashed[i] = strings.ReplaceAll(backslashed[i], "/", `\`)
	}
	checkReads(t, []readCase{
		{"a value and a text", book("0", `<c t="inlineStr"><v>10</v><is><t>10</t></is></c>`), Options{}, kenya},
		{"a text and a value", book("0", `<c t="inlineStr"><is><t>10</t></is><v>10</v></c>`), Options{}, kenya},
		{"another name for the main part", zipped(workbookOf("book2.xml", "0", ten)...), Options{}, kenya},
		{"backslashes", zipped(backslashed...), Options{}, kenya},
		{"dollars of the United States", book("[$$-409]0", ten), Options{}, kenya},
		{"the same by name", book("[$$-en-US]0", ten), Options{}, kenya},
		{"a formula", book("0", "<c><f>5+5</f><v>10</v></c>"), Options{}, kenya},
	})
	checkRefusals(t, Wrong, []refuseCase{
		{"dollars of Canada", book("[$$-1009]0", ten), Options{}, "locale 1009", ""},
		{"dollars of Australia", book("[$$-en-AU]0", ten), Options{}, "another currency", ""},
		{"a formula that was not saved", book("0", "<c><f>5+5</f><v/></c>"), Options{}, "formula with no saved value", ""},
	})
}

func TestAReceiptSaysWhatEachColumnIs(t *testing.T) {
	var many string
	for i := range 500 {
		many += fmt.Sprintf(",extra %c", 'a'+i%26)
	}
	for body, want := range map[string]string{
		"Rank,Member,Year,GDP,GDP per capita,Motto\n1,France,2023,3e12,4e4,x": "Rank=ignored Member=country Year=year GDP=value GDP per capita=other_series Motto=ignored",
		"A table\nCountry,Series,2021,2022,2023\nFrance,GDP,1e12,2e12,3e12":   "Country=country Series=series 2021 to 2023=value",
		"France,2023,3.03,trillion\n":                                         "column 1=country column 2=year column 3=value column 4=note",
		"Year,France,Italy\n2023,3e12,2e12":                                   "Year=year the header=country value=value",
		"Country,Currency,GDP (US$)\nJapan,Yen,4e12":                          "Country=country Currency=ignored GDP (US$)=value",
		"Country,Sector,Industry,GDP\nPeru,Total,7e10,2e11":                   "Country=country Sector=breakdown Industry=other_series GDP=value",
		"Country,GDP" + many + "\nFrance,3e12":                                "Country=country GDP=value 500 more=ignored",
	} {
		var got []string
		for _, c := range mustRead(t, body, Options{}).Reading.Columns {
			if got = append(got, c.Name+"="+c.Role); c.Why == "" {
				t.Errorf("%.60q: no reason is given for %s", body, c.Name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%.60q:\ngot  %s\nwant %s", body, strings.Join(got, " "), want)
		}
	}
}
