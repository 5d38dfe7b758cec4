package intake

import (
	"strings"
	"testing"

	"gdprank/node/wire"
)

func TestJSON(t *testing.T) {
	checkReads(t, []readCase{
		{"object", `{"country": "Germany", "year": 2023, "gdp": 4.456e12}`, Options{}, "DEU 2023 4.456e+12"},
		{"small values are kept", `[{"country":"us","gdp":10},{"country":"TUV","gdp":4.23}]`, Options{}, "USA 10; TUV 4.23"},
		{"three decimals", `{"country":"us","gdp":1.234}`, Options{}, "USA 1.234"},
		{"lines", "{\"country\":\"FR\",\"gdp\":1}\r\n\n{\"country\":\"IT\",\"gdp\":2}\n", Options{}, "FRA 1; ITA 2"},
		{"lines after curl -d", `{"country":"FR","gdp":1}{"country":"IT","gdp":2}`, Options{}, "FRA 1; ITA 2"},
		{"pages that were joined in an array", `[[{"country":"FR","gdp":1}],[{"country":"IT","gdp":2}]]`, Options{}, "FRA 1; ITA 2"},
		{"byte-order mark", "\ufeff{\"country\":\"FR\",\"gdp\":1}", Options{}, "FRA 1"},
		{"every key", `{"Country":"T\u00fcrkiye","GDP":"1,108.02","Year":"2025","UNIT":"billion","source":"a \"b\"","as_of":"2024-04","projected":true}`,
			Options{}, `TUR 2025 1.10802e+12 @2024-04-01 projected <a "b">`},
		{"nulls", `{"country":"FR","gdp":1,"year":null,"source":null,"as_of":null,"projected":null}`, Options{}, "FRA 1"},
		{"text with a scale", `{"country":"FR","gdp":"$4.5 trillion"}`, Options{Unit: "million"}, "FRA 4.5e+12"},
		{"the scale is applied in decimal", `{"country":"FR","gdp":4.35}`, Options{Unit: "million"}, "FRA 4.35e+06"},
		{"options fill gaps only", `[{"country":"FR","gdp":1},{"country":"IT","gdp":2,"year":2020,"unit":"dollars","source":"own","as_of":"2021-01-02"}]`,
			Options{Year: 2023, Unit: "thousand", Source: "asked", AsOf: day("2024-04")}, "FRA 2023 1000 @2024-04-01 <asked>; ITA 2020 2 @2021-01-02 <own>"},
		{"the later wins", `[{"country":"FR","gdp":1},{"country":"IT","gdp":2},{"country":"France","gdp":3}]`, Options{}, "ITA 2; FRA 3"},
		{"two releases are two figures", `[{"country":"FR","gdp":1,"as_of":"2020-01"},{"country":"FR","gdp":2,"as_of":"2021-01"}]`,
			Options{}, "FRA 1 @2020-01-01; FRA 2 @2021-01-01"},
		{"a future year claims nothing", `{"country":"FR","gdp":1,"year":2030}`, Options{}, "FRA 2030 1"},
	})
}

func TestJSONRefusals(t *testing.T) {
	with := func(keys string) string { return `{"country":"USA","gdp":5,` + keys + `}` }
	checkRefusals(t, Wrong, []refuseCase{
		{"typo", `{"country":"Germny","gdp":1}`, Options{}, "Germany", ""},
		{"aggregate", `[{"country":"USA","gdp":1},{"country":"World","gdp":1}]`, Options{}, `item 2: "World" is an aggregate`, ""},
		{"negative", `{"country":"USA","gdp":-1}`, Options{}, `"-1" is not above 0`, ""},
		{"zero", `{"country":"USA","gdp":0}`, Options{}, "not above 0", ""},
		{"too large", `{"country":"USA","gdp":1e999}`, Options{}, "over the limit", ""},
		{"NaN", `{"country":"USA","gdp":"NaN"}`, Options{}, `"NaN"`, ""},
		{"euros", `{"country":"USA","gdp":"4 billion euros"}`, Options{}, "not a number of US dollars", ""},
		{"decimal comma", `{"country":"USA","gdp":"4,5 trillion"}`, Options{}, "marks", ""},
		{"no gdp", `{"country":"USA"}`, Options{}, "gdp is missing", ""},
		{"no country", `{"gdp":1}`, Options{}, "country is empty", ""},
		{"year", with(`"year":20233`), Options{}, "20233", ""},
		{"unknown keys", with(`"currency":"EUR","yeer":1`), Options{}, `"currency", "yeer"`, ""},
		{"repeated key", with(`"GDP":6`), Options{}, "twice", ""},
		{"nested value", with(`"source":{"a":1}`), Options{}, "one value", ""},
		{"as_of ahead", with(`"as_of":"2190-01-01"`), Options{}, "as_of 2190", ""},
		{"as_of two ways", with(`"as_of":"01/02/2024"`), Options{}, "day or the month", ""},
		{"yearless projection", with(`"projected":true`), Options{}, "needs a year", ""},
		{"not objects", `[1,[2]]`, Options{}, "2 rows are bad", ""},
		{"empty array", `[]`, Options{}, "no GDP figure", ""},
		{"nothing left to keep", `{"country":"Atlantis","gdp":1}`, Options{SkipInvalid: true}, "Atlantis", ""},
	})
	checkRefusals(t, Malformed, []refuseCase{
		{"empty", "", Options{}, "empty", ""},
		{"object cut short", `{"country": "USA", "gdp": 5`, Options{}, "ends too soon", ""},
		{"array cut short", `[{"country": "USA", "gdp": 5}`, Options{SkipInvalid: true}, "ends too soon", ""},
		{"trailing comma", "[\n{\"country\": \"USA\", \"gdp\": 5},\n]", Options{}, "line 2", ""},
		{"text after", with(`"year":2020`) + " oops", Options{}, "oops", ""},
		{"text before", "// mine\n" + with(`"year":2020`), Options{}, "before its JSON", ""},
		{"deep", strings.Repeat("[", 20_000), Options{}, "malformed", ""},
	})
}

func TestJSONSkipInvalid(t *testing.T) {
	body := "{\"country\":\"FR\",\"gdp\":1}\n\n" + strings.Repeat("{\"country\":\"Frnace\",\"gdp\":1}\n", 150)
	r := mustRead(t, body, Options{SkipInvalid: true})
	if show(r.Observations) != "FRA 1" || r.Skipped.Invalid != 150 || len(r.BadRows) != 100 || r.Reading != nil ||
		r.BadRows[0].Line != 3 || r.BadRows[99].Line != 102 || r.BadRows[0].Value != "Frnace" {
		t.Errorf("got %+v", r)
	}
}

func worldBankReply(page, indicator string) string {
	record := func(id, name, alpha3, value string) string {
		return `{"indicator":` + indicator + `,"country":{"id":"` + id + `","value":"` + name + `"},"countryiso3code":"` + alpha3 +
			`","date":"2023","value":` + value + `,"unit":"","obs_status":"","decimal":0}`
	}
	return `[{` + page + `,"per_page":50,"total":4,"lastupdated":"2024-10-24"},[` + record("XD", "High income", "", "6.7e13") + "," +
		record("NA", "Namibia", "NAM", "12351024843.5") + "," + record("FR", "France", "", `"3030904089607"`) + "," +
		record("CU", "Cuba", "CUB", "null") + `]]`
}

func TestWorldBankAPI(t *testing.T) {
	r := mustRead(t, worldBankReply(`"page":2,"pages":3`, `{"id":"NY.GDP.MKTP.CD","value":"GDP (current US$)"}`), Options{})
	if got, want := show(r.Observations), "NAM 2023 1.23510248435e+10 @2024-10-24 <World Bank>; FRA 2023 3.030904089607e+12 @2024-10-24 <World Bank>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if r.Skipped != (wire.Skipped{Aggregates: 1, Blank: 1}) || strings.Join(r.Reading.Notes, "|") != "page 2 of 3" {
		t.Errorf("got %+v and %+v", r.Skipped, r.Reading)
	}
	checkReads(t, []readCase{
		{"a record with a code and no name", `[{"page":1,"pages":1,"per_page":50},[{"countryiso3code":"FRA","date":"2023","value":3e12}]]`,
			Options{}, "FRA 2023 3e+12 <World Bank>"},
	})
	checkRefusals(t, Wrong, []refuseCase{
		{"another series", worldBankReply(`"page":1,"pages":1`, `{"id":"SP.POP.TOTL","value":"Population, total"}`), Options{}, "Population, total", ""},
		{"no records", `[{"page":0,"pages":0,"per_page":0,"total":0,"lastupdated":null},null]`, Options{}, "no GDP figure", ""},
	})
	whole := worldBankReply(`"page":1,"pages":1`, `{"id":"NY.GDP.MKTP.CD","value":"GDP"}`)
	checkRefusals(t, Malformed, []refuseCase{
		{"an indicator that is no object", worldBankReply(`"page":1,"pages":1`, `7`), Options{}, "country and indicator", ""},
		{"cut short before its first figure, beside another file", zipped("a.json", whole[:100], "b.csv", italy), Options{}, "ends too soon", ""},
	})
}

func TestJSONIsATable(t *testing.T) {
	const want = "FRA 2023 3e+12; ITA 2023 2e+12"
	checkReads(t, []readCase{
		{"pandas, records", `[{"Country":"France","GDP_2023_USD_bn":3000},{"Country":"Italy","GDP_2023_USD_bn":2000}]`, Options{}, want},
		{"pandas, columns", `{"year":{"FRA":2023,"ITA":2023},"gdp":{"FRA":3e12,"ITA":2e12}}`, Options{}, want},
		{"pandas, split", `{"columns":["country","year","gdp"],"index":[0,1],"data":[["France",2023,3e12],["Italy",2023,2e12]]}`, Options{}, want},
		{"pandas, countries in columns", `{"France":{"2023":3e12},"Italy":{"2023":2e12}}`, Options{}, want},
		{"a missing figure", `[{"country":"FR","gdp":3e12},{"country":"CU","gdp":null},{"country":"IT","gdp":2e12}]`, Options{Year: 2023}, want},
		{"an extra key in lines", `{"country":"FR","gdp":3e12}` + "\n" + `{"country":"IT","gdp":2e12,"region":"x"}`, Options{Year: 2023}, want},
		{"the rows of a ranking", `[{"rank":1,"country":"FRA","name":"France","gdp":3e12,"year":2023,"projected":false,"source":"a","as_of":null,"ingestion":"x"},` +
			`{"rank":2,"country":"ITA","name":"Italy","gdp":2e12,"year":null,"projected":false,"source":null,"as_of":null,"ingestion":"x"}]`,
			Options{}, "FRA 2023 3e+12 actual <a>; ITA 2e+12 actual"},
		{"DataMapper", `{"values":{"NGDPD":{"PER":{"2023":267.6},"WEOWORLD":{"2023":105000}},"PPPGDP":{"PER":{"2023":548}}},"api":{"version":"1"}}`,
			Options{}, "PER 2023 2.676e+11 <International Monetary Fund>"},
	})
	with := func(keys string) string {
		return `[{"country":"FR","year":2023,"gdp":3e12},{"country":"IT","year":2023,"gdp":2e12,` + keys + `}]`
	}
	checkRefusals(t, Wrong, []refuseCase{
		{"a near miss", with(`"yaer":2020`), Options{}, `"yaer" looks like a typo for "year"`, ""}, //nolint:misspell // on purpose
		{"a currency", with(`"currency":"EUR"`), Options{}, `"EUR" for Italy`, ""},
		{"a currency under another key", with(`"money":"EUR"`), Options{}, `"EUR" for Italy`, ""},
		{"PPP in the sources", strings.ReplaceAll(inEachFormat(2023, 2e12)["JSON"], "}", `,"source":"IMF PPP"}`), Options{}, "IMF PPP", ""},
	})
	if r := mustRead(t, inEachFormat(2023, 2e12)["JSON"]+`{"country":"World","year":2023,"gdp":1e14}`, Options{}); r.Skipped.Aggregates != 1 {
		t.Errorf("an aggregate in a table: %+v", r.Skipped)
	}
}
