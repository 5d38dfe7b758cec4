package intake

import (
	"regexp"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/sheet"
)

// A layout is a form of table that one publisher uses. Its titles give only a source, a date or a series' known words,
// and where a row has a code, that alone decides the series.
type layout struct {
	publisher string // the source of figures that name none

	format  string   // of the sheet, if only this layout has it
	headers []string // otherwise: lists of headers as meaning.Key leaves them, of which the table has all of one

	roles map[string]role // beside the usual ones, or in their place if there is a role for the rest
	rest  role            // of every other column that is not a year or a value

	words  map[string]string    // what its own codes and names stand for, by meaning.Key
	scales map[string]gdp.Scale // by code, where the file does not say

	isExport bool // this product wrote it, so its figures are taken as they are
}

// The names under which publishers are given as a source.
const (
	worldBank = "World Bank"
	imf       = "International Monetary Fund"
	oecd      = "OECD"
	un        = "United Nations"
)

// general is the layout of any other table.
var general = &layout{}

// layouts are tried in order.
//
//nolint:misspell // not all of it is English
var layouts = []*layout{
	{
		headers: []string{"country, projected, source, as of, name", "country, projected, source, as of, unit"}, isExport: true,
		roles: meaning.Index(map[role]string{ignored: "change_percent, change_points"}),
	},

	{publisher: worldBank, format: sheet.WorldBankJSON},
	{publisher: worldBank, headers: []string{ // a download, and DataBank
		"country name, country code, indicator name, indicator code", "country name, country code, series name, series code",
	}},

	{publisher: imf, headers: []string{"weo country code", "weo subject code, subject descriptor", "subject descriptor, units, scale"}},
	{publisher: imf, format: sheet.DataMapperJSON, scales: map[string]gdp.Scale{"NGDPD": gdp.Billions, "PPPGDP": gdp.Billions, "LP": gdp.Millions}},
	// The API, and the portal with a row for each figure. OBS_VALUE is in whole units, and SCALE only says how to show it.
	{
		publisher: imf, headers: []string{"country, indicator, time period, obs value", "country id, indicator id, time period, obs value"},
		roles: imfRoles(ignored), rest: ignored,
	},
	// The portal with a column for each year.
	{
		publisher: imf, headers: []string{"dataset, series code, country, indicator", "country id, indicator id, scale"},
		roles: imfRoles(scale), rest: ignored,
	},

	{publisher: un, headers: []string{
		"country area, year, unit", "country or area, item", "country id, country, indicator name", "region country area, series, source",
	}},

	{
		publisher: oecd,
		headers:   []string{"ref area, transaction, unit measure", "location, power code", "location, indicator, subject, measure, frequency"},
		words: meaning.Index(map[string]string{
			"GDP": "B1GQ, B1_GE", "GDP per capita": "B1GQ_POP", "total": "TOT, N, _Z", "current": "V", "constant": "L, LR, Q",
			"US$": "USD_EXC", "current US$": "CXC", "persons": "PS", "million persons": "MLN_PER", "percent": "PT",
			"million US$ at PPP": "MLN_USD", "US$ per capita at PPP": "USD_CAP, USD_PPP_PS",
		}),
	},
	{
		publisher: "FAOSTAT",
		headers:   []string{"area, element, item, unit", "zone, element, produit, unite"},
		roles: meaning.Index(map[role]string{
			country: "area, zone, area code iso3, code zone iso3", year: "year, année", seriesName: "element, item, élément, produit", unit: "unit, unité",
		}),
		rest: ignored,
		words: meaning.Index(map[string]string{
			"population": "Population - Est. & Proj., Population-Estimations", "real growth": "Annual growth US$ 2015 prices",
		}),
	},
	{
		publisher: "Eurostat", format: sheet.EurostatTSV,
		roles: meaning.Index(map[role]string{country: "geo", seriesName: "indic_de, na_item", unit: "unit"}),
		rest:  breakdown,
		words: meaning.Index(map[string]string{
			"population": "JAN, POP_NC", "persons": "NR", "thousand persons": "THS_PER", "GDP": "B1GQ", "million euro": "CP_MEUR",
			"real growth in percent": "CLV_PCH_PRE",
		}),
	},
}

func imfRoles(ofScale role) map[string]role {
	return meaning.Index(map[role]string{
		country: "country, country id", date: "time period", seriesCode: "series code, indicator id", seriesName: "indicator, series name",
		unit: "unit", breakdown: "frequency", ofScale: "scale", asOf: "publication date, update date", lastActual: "latest actual annual data",
	})
}

// findLayout returns the layout of a sheet whose columns have these keys.
func findLayout(format string, keys []string) *layout {
	hasAll := func(headers string) bool {
		return !slices.ContainsFunc(strings.Split(headers, ", "), func(header string) bool { return !slices.Contains(keys, header) })
	}
	for _, l := range layouts {
		if l.format != "" && strings.HasPrefix(format, l.format) || slices.ContainsFunc(l.headers, hasAll) {
			return l
		}
	}
	return general
}

// valueHeader matches the headers above the figures in a publisher's file.
var valueHeader = regexp.MustCompile(`(?i)^(?:Y?\d{4}|obs_value|value|valeur)(?:$|: )`)

// roleOf returns the role of a column with a header, whose usual role is given.
func (l *layout) roleOf(header, key string, usual role) role {
	if own, ok := l.roles[key]; ok {
		return own
	}
	if l.rest == noRole || valueHeader.MatchString(header) {
		return usual
	}
	return l.rest
}

// publisherMarks are the codes and notices by which any other table shows who published its figures.
var publisherMarks = []struct {
	publisher string
	mark      *regexp.Regexp
}{
	{imf, regexp.MustCompile(`\bIMF\.[A-Z]{3}:|\bIMF_WEO_|^© ?IMF\b|\bNGDP|\bPPPGDP\b`)},
	{worldBank, regexp.MustCompile(`\bWB_WDI_|\bNY\.G[DN]P\.`)},
	{oecd, regexp.MustCompile(`\bOECD\.[A-Z]{3}`)},
}

func publisherOf(text string) string {
	for _, known := range publisherMarks {
		if known.mark.MatchString(meaning.Opening(text)) {
			return known.publisher
		}
	}
	return ""
}
