package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// tenCountries are small enough that the loss of none would be that of a leading economy.
var tenCountries = []string{"ESP", "MEX", "POL", "SWE", "PER", "KEN", "GHA", "NPL", "TCD", "MLT"}

// inEachFormat writes tenCountries, with figures that fall from the largest, as CSV and as two kinds of JSON.
func inEachFormat(year int, largest float64) map[string]string {
	var table, plain, extra []string
	for i, code := range tenCountries {
		value := largest / float64(i+1)
		table = append(table, fmt.Sprintf("%s,%d,%v\n", code, year, value))
		plain = append(plain, fmt.Sprintf(`{"country":%q,"year":%d,"gdp":%v}`, code, year, value))
		extra = append(extra, fmt.Sprintf(`{"country":%q,"year":%d,"gdp":%v,"region":"x"}`, code, year, value))
	}
	return map[string]string{
		"CSV":        "country,year,gdp\n" + strings.Join(table, ""),
		"JSON":       "[" + strings.Join(plain, ",") + "]",
		"JSON Lines": strings.Join(extra, "\n"),
	}
}

func TestAnUndatedTableOfAYearThatHasNotEndedNeedsItsDate(t *testing.T) {
	for format, body := range inEachFormat(now.Year(), 2e12) {
		checkRefusals(t, Wrong, []refuseCase{{format, body, Options{}, "2025, which has not ended", "as_of"}})
		mustRead(t, body, Options{AsOf: day("2025-04")})
		mustRead(t, inEachFormat(now.Year()-1, 2e12)[format], Options{})
	}
	mustRead(t, strings.ReplaceAll(inEachFormat(now.Year(), 2e12)["JSON"], "}", `,"projected":true}`), Options{})
	mustRead(t, "country,year,gdp\nPeru,2025,3e11\n", Options{})
}

var offeredUnit = regexp.MustCompile(`unit=(\w+) if it is`)

func TestEveryOfferedUnitLoadsAndTheRightOneIsOffered(t *testing.T) {
	for format, body := range inEachFormat(2023, 1_600_000) {
		for _, options := range []Options{{}, {SkipInvalid: true}} {
			refusal := mustRefuse(t, body, options)
			var offered []string
			for _, offer := range offeredUnit.FindAllStringSubmatch(refusal.Detail, -1) {
				offered = append(offered, offer[1])
				mustRead(t, body, Options{Unit: offer[1]})
			}
			if !slices.Contains(offered, "million") || !slices.Contains(refusal.Needs, "unit") || strings.Contains(refusal.Detail, "skip_invalid") {
				t.Errorf("%s with %+v: needs %q: %v", format, options, refusal.Needs, refusal)
			}
		}
	}
}

func TestEveryOfferedColumnLoads(t *testing.T) {
	const body = "country,2022,2023,GDP (UN)\nItaly,1e12,2e12,3e12\n"
	var got []string
	for _, column := range mustRefuse(t, body, Options{}).Columns {
		got = append(got, show(mustRead(t, body, Options{Column: column}).Observations))
	}
	if want := []string{"ITA 2022 1e+12; ITA 2023 2e+12", "ITA 3e+12"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	checkRefusals(t, Wrong, []refuseCase{
		{"one header twice", "country,gdp,gdp\nItaly,1e12,2e12\n", Options{}, "a header of its own", ""},
		{"none to offer", "country,gdp ppp\nItaly,2e12\n", Options{Column: "gdp"}, "no other holds figures", ""},
	})
}

func TestSkippingIsAdvisedOnlyIfTheRankingStaysTrue(t *testing.T) {
	formats := inEachFormat(2023, 2e12)
	for _, c := range []struct {
		country, value string
		advised        bool
	}{
		{"Tuvlu", "6e7", true},
		{"Tuvalu", "lots", true},
		{"Untied States", "27e12", false},
		{"China", "lots", false},
		{"Indonesia", "2e16", false},
	} {
		for format, body := range map[string]string{
			"CSV":  formats["CSV"] + fmt.Sprintf("%s,2023,%s\n", c.country, c.value),
			"JSON": formats["JSON"] + fmt.Sprintf(`{"country":%q,"gdp":%q}`, c.country, c.value),
		} {
			if refusal := mustRefuse(t, body, Options{}); strings.Contains(refusal.Detail, "skip_invalid") != c.advised {
				t.Errorf("%s with %s: %v", format, c.country, refusal)
			}
		}
	}
}
