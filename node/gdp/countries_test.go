package gdp

import (
	"strings"
	"testing"
)

func TestFindCountry(t *testing.T) {
	for code, spellings := range map[string][]string{
		"USA": {"USA", "us", "U.S.", "United States of America", " the  united states\u00a0", "États-Unis"},
		"GBR": {"UK", "GB", "Great Britain"},
		"KOR": {"South Korea", "Korea, Rep.", "Korea (Republic of)"},
		"PRK": {"Korea, Dem. People’s Rep.", "North Korea"},
		"COD": {"Congo, Dem. Rep.", "ZAR", "DRC", "Congo, Democratic Republic of the"},
		"COG": {"Congo", "Congo, Rep.", "Congo (Brazzaville)"},
		"TUR": {"Turkey", "Turkiye", "Tu\u0308rkiye", "T¸rkiye", "TÃ¼rkiye", "T?rkiye", "T\ufffdrkiye, Republic of"},
		"CIV": {"Ivory Coast", "COTE D'IVOIRE", "C\ufffdte d\ufffdIvoire"},
		"CZE": {"Czech Rep."},
		"KNA": {"St Kitts & Nevis"},
		"POL": {"Poland, Republic of"},
		"XKX": {"Kosovo", "UVK", "OWID_KOS"},
		"NAM": {"NA"},
		"AND": {"AND", "and"},
		"FSM": {"Micronesia", "Micronesia (country)"},
		"SUN": {"USSR (Former)"},
	} {
		for _, text := range spellings {
			if got, err := FindCountry(text); err != nil || got != Code(code) {
				t.Errorf("FindCountry(%q) = %v, %v; want %s", text, got, err, code)
			}
		}
	}
}

func TestFindCountryNamesTheMend(t *testing.T) {
	for text, want := range map[string]string{
		"Germny":                   "did you mean Germany (DEU)",
		"Frnace":                   "did you mean France (FRA)",
		"World":                    `"World" is an aggregate`,
		"Euro area (21 countries)": "is an aggregate",
		"Sudan (Former)":           "is an aggregate",
		"512":                      "numeric code",
		" ":                        "empty",
		"n/a":                      "not a known country",
		"Mal":                      "not a known country",
		"中国":                       "not a known country",
		"China (excluding Taiwan)": "not a known country",
	} {
		if got, err := FindCountry(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("FindCountry(%q) = %v, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestNameAndFormer(t *testing.T) {
	for code, want := range map[string]string{"USA": "United States", "KOR": "South Korea", "SUN": "Soviet Union", "QQQ": "QQQ"} {
		if c := Code(code); c.Name() != want || c.Former() != (code == "SUN") {
			t.Errorf("%s is %q, former %v", code, c.Name(), c.Former())
		}
	}
}

// A spelling on two lines would make one of them unreachable, in silence.
func TestEverySpellingFindsItsOwnLine(t *testing.T) {
	present := 0
	for section, line := range sectionLines(countryList) {
		codes, names, _ := strings.Cut(line, ": ")
		spellings, place := strings.Fields(codes), Place{Kind: IsAggregate}
		if section != "[aggregates]" {
			if place = (Place{IsCountry, Code(spellings[0])}); !place.Country.Former() {
				present++
			}
		}
		for name := range strings.SplitSeq(names, "; ") {
			spellings = append(spellings, name, strings.ToLower(name), inverted(name))
			if mayBeDamaged(name) && countries().damaged[damagedKey(name)] != place {
				t.Errorf("%q, once damaged, is another place", name)
			}
		}
		for _, text := range spellings {
			if got := FindPlace(text); got != place {
				t.Errorf("FindPlace(%q) = %v, want %v", text, got, place)
			}
		}
	}
	if want := 249 + 2; present != want {
		t.Errorf("%d present-day countries, want ISO 3166-1 with XKX and CHI: %d", present, want)
	}
}
