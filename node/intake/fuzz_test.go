package intake

import (
	"errors"
	"testing"
	"unicode/utf8"

	"gdprank/node/gdp"
)

func FuzzText(f *testing.F) {
	fuzzRead(f, italy, imfAPI, "year,France,Italy\n2023,3e12,2e12\n", "country,currency,gdp\nJapan,Yen,4e12\n", worldBankCSV, weoText, wikipedia,
		"GDP 2023, billions\nLand;BIP;as of\nItalien;2.254,85;24.10.2024\nSource: IMF, April 2024\n",
		`[{"country":"IT","gdp":"2 trillion","year":2023,"as_of":"2024-04","projected":false,"source":"x","unit":"million"}]`,
		worldBankReply(`"page":1,"pages":2`, `{"id":"NY.GDP.MKTP.CD","value":"GDP"}`))
}

func FuzzContainers(f *testing.F) {
	fuzzRead(f, xls(), gzipped(italy), zipped("a.csv", italy), xlsx(false, []any{"country", "gdp"}, []any{"Italy", 2e12}))
}

// fuzzRead holds Read to its contract, whatever the bytes.
func fuzzRead(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed), false)
	}
	f.Fuzz(func(t *testing.T, body []byte, lenient bool) {
		if other := tried[len(body)%len(tried)]; other.ID != gdp.DefaultBoard { // it must not panic
			_, _ = Read(t.Context(), body, Options{Series: other.Series, Now: now})
		}
		options := Options{Now: now}
		if lenient {
			options.SkipInvalid, options.Unit = true, "million"
		}
		result, err := Read(t.Context(), body, options)
		if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Detail != "" && len(refusal.Detail) < 20_000 && len(refusal.BadRows) <= 100 {
			return
		} else if err != nil || len(result.Observations) == 0 || !lenient && result.Skipped.Invalid > 0 {
			t.Fatalf("got %+v, %#v", result, err)
		}
		seen := map[gdp.Observation]bool{}
		for _, o := range result.Observations {
			key := gdp.Observation{Country: o.Country, Year: o.Year, AsOf: o.AsOf}
			validYear := o.Year == gdp.NoYear && o.Claim != gdp.Projection || gdp.FirstYear <= o.Year && o.Year <= gdp.LastYear
			validSource := len(o.Source) <= gdp.MaxSource && utf8.ValidString(o.Source)
			validDate := o.AsOf >= gdp.Undated && o.AsOf <= gdp.DateOf(now.AddDate(0, 0, 1))
			if valid := validYear && validSource && validDate && o.Value > 0 && o.Value <= gdp.MaxGDP; !valid || seen[key] || !isPlace(o.Country.String()) {
				t.Fatalf("let in %+v", o)
			}
			seen[key] = true
		}
	})
}
