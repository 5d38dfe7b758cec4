package intake

import (
	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
)

// A role is what a column is for.
type role uint8

// Figures are looked for only in columns with no role.
const (
	noRole role = iota
	country
	year
	date // gives the year, unless a year column does

	// The cells of these say which series their row is of, or in what scale.
	seriesCode
	boardID // as an export gives it
	seriesName
	unit
	currency // of the figure, or only of the country
	scale
	breakdown // names a part of the country, of its economy or of the year, unless it says "total"
	cohort    // the same of people, so that it says nothing about money
	yesOrNo   // says yes or no to its header, such as "PPP"
	remark    // only its known words count
	comment   // counts only if all its words are known, such as "PPP" or "IMF forecast"

	footnote // or its mark, which may give the figure's year
	source
	asOf
	projected
	lastActual // the last year that is not a projection
	ignored
)

func (r role) describesFigures() bool { return seriesCode <= r && r <= comment }

func (r role) namesSeries() bool { return seriesCode <= r && r <= seriesName }

// roleNames are the roles as a receipt gives them.
var roleNames = [...]string{
	country: "country", year: "year", date: "year", seriesName: "series", seriesCode: "series", boardID: "series",
	unit: "unit", currency: "unit", scale: "scale", breakdown: "breakdown", cohort: "breakdown",
	yesOrNo: "note", remark: "note", comment: "note", footnote: "note",
	source: "source", asOf: "as_of", projected: "projected", lastActual: "last_actual", ignored: "ignored",
}

// keyOf returns what counts of a header. Of one that SDMX has given a label, "REF_AREA: Reference area", that is the
// code, unless the label speaks of money: "UNIT: US$ million".
func keyOf(header string) string {
	const longest = 100
	if len(header) > longest || meaning.StartsWithDigit(header) {
		return ""
	}
	if code, label, ok := meaning.CutCode(header); ok {
		if says := meaning.Read(label); says.Scale == gdp.Unscaled && !says.Said.Has(meaning.Dollars|meaning.Currency) {
			header = code
		}
	}
	return meaning.Key(header)
}

func roleOf(header string) role { return roles[keyOf(header)] }

// roles lists the headers that any table may use. To read a new one, add its words here.
// Case, accents and punctuation do not count.
//
//nolint:misspell // not all of it is English
var roles = meaning.Index(map[role]string{
	country: `country, countries, country name, country code, country id, country iso3, country iso3 code, countryiso3code,
		countryname, countrycode, country or area, country area, country or area code, country territory, country or territory,
		country region, country or region, country economy, country dependency, country or dependency, region country area,
		economy, economy name, economy code, entity, nation, territory, location, name, code, geo, geo labels, geo codes,
		ref area, ref area label, reference area, area, iso, iso2, iso3, iso2c, iso3c, iso code, iso3 code, iso2 code, iso a3, iso a2,
		alpha 2, alpha 3, iso alpha 3, iso alpha3 code, cca2, cca3, pays, nom du pays, code du pays, país, nombre del país,
		código del país, land, staat, paese, zone, member, member state, member country`,
	year: `year, years, yr, fiscal year, calendar year, data year, gdp year, reference year, year of estimate,
		fy, financial year, year s, year id, ref year, survey year, report year, reporting year,
		year of data, latest year, most recent year, année, año, ano, anno, jahr`,
	date: `date, time, time period, period, time code, observation date, date of information, fecha, période, periodo, datum`,
	seriesName: `series, series name, indicator, indicator name, indicator label, subject, subject descriptor, item, variable,
		indicators, variable name, item name, series title,
		measure, metric, transaction, na item, element, indicateur, nom de l'indicateur, indicador, nombre del indicador, série,
		élément, produit, elemento, producto`,
	boardID: `board`,
	seriesCode: `series code, series id, indicator code, indicator id, weo subject code, subject code, concept code,
		code de l'indicateur, código del indicador`,
	unit: `unit, units, unit of measure, unit measure, unit measure label, unit name, unit of measurement,
		price base, prices, price type, valuation,
		transformation, unité, unidad, einheit`,
	currency: `currency, currency code, currency unit, ccy, devise, moneda, währung`,
	breakdown: `sector, institutional sector, counterpart sector, industry, activity, economic activity, component,
		city, town, metro, metro area, metropolitan area, state, province, state province, county, district, municipality,
		partner, partner country, partner name, partner iso, partner code, counterpart, counterpart area, counterpart country,
		frequency, freq, quarter, qtr, month`,
	cohort: `sex, sex label, sex name, gender, age, ages, age label, age group, age groups, agegrp, age range, age band, age class,
		urbanisation, urbanization, urban rural, residence, sexe, sexo, edad, geschlecht, altersgruppe`,
	footnote:   `footnote, footnotes, value footnotes`,
	scale:      `scale, unit mult, unit multiplier, multiplier, power code, powercode, magnitude`,
	remark:     `type, kind, basis, status, obs status, observation status, data type, gdp type, scenario`,
	comment:    `note, notes, remark, remarks, comment, comments, flag`,
	source:     `source, sources, data source, fuente, quelle`,
	asOf:       `as of, asof, published, publication date, release date, last updated, last updated date, vintage`,
	projected:  `projected, projection, forecast, is projected, is projection, is forecast, is estimate`,
	lastActual: `estimates start after, estimates start year, latest actual annual data, last actual date, last actual year`,
	ignored: `rank, ranking, no, number, index, id, ingestion,
		region, subregion, sub region, continent, income group, income level, capital, provider, publisher, url,
		 decimal, decimals, base year, weo country code, m49 code, flags`,
})
