package intake

import "strings"

// This file is all that the table reader knows of publishers. To read a new one, add its words here.
// Case, accents and punctuation do not count, and the longest phrase wins.

// A role is what a column is for. Figures are looked for only in columns with no role.
type role uint8

const (
	noRole role = iota
	countryRole
	yearRole
	dateRole       // gives the year, unless a column with yearRole does
	seriesRole     // says what the row measures; an unknown word in it means something other than GDP
	seriesCodeRole // the same, as a code
	unitRole       // as seriesRole, but it may be empty
	scaleRole
	remarkRole  // only its known words count
	commentRole // counts only if all its words are known, such as "PPP" or "IMF forecast"
	sourceRole
	asOfRole
	projectedRole
	lastActualRole // the last year that is not a projection
	ignoredRole
)

var roles = index(map[role]string{
	countryRole: `country, countries, country name, country code, country id, country iso3, country iso3 code, countryiso3code,
		countryname, countrycode, country or area, country area, country or area code, country territory, country or territory,
		country region, country or region, country economy, country dependency, country or dependency, region country area,
		economy, economy name, economy code, entity, nation, territory, location, name, code, geo, geo labels, geo codes,
		ref area, ref area label, reference area, area, iso, iso2, iso3, iso2c, iso3c, iso code, iso3 code, iso2 code, iso a3, iso a2,
		alpha 2, alpha 3, iso alpha 3, iso alpha3 code, cca2, cca3, pays, nom du pays, code du pays, país, nombre del país,
		código del país, land, staat, paese`,
	yearRole: `year, years, yr, fiscal year, calendar year, data year, gdp year, reference year, year of estimate,
		fy, financial year, year s, year id, ref year, survey year, report year, reporting year,
		year of data, latest year, most recent year, année, año, ano, anno, jahr`,
	dateRole: `date, time, time period, period, time code, observation date, date of information, fecha, période, periodo, datum`,
	seriesRole: `series, series name, indicator, indicator name, indicator label, subject, subject descriptor, item, variable,
		indicators, variable name, item name, series description, series title, indicator description,
		measure, metric, transaction, na item, element, indicateur, nom de l'indicateur, indicador, nombre del indicador, série`,
	seriesCodeRole: `series code, series id, indicator code, indicator id, weo subject code, subject code, concept code,
		code de l'indicateur, código del indicador`,
	unitRole: `unit, units, unit of measure, unit measure, unit measure label, unit name, unit of measurement,
		currency, currency code, currency unit, ccy, price base, prices, price type, valuation,
		frequency, freq, quarter, qtr, month, transformation, unité, unidad, einheit, devise, moneda, währung`,
	scaleRole:      `scale, unit mult, unit multiplier, multiplier, power code, powercode, magnitude`,
	remarkRole:     `type, kind, basis, status, obs status, observation status, data type, gdp type, scenario`,
	commentRole:    `note, notes, remark, remarks, comment, comments, flag`,
	sourceRole:     `source, sources, data source, fuente, quelle`,
	asOfRole:       `as of, asof, published, publication date, release date, last updated, last updated date, vintage`,
	projectedRole:  `projected, projection, forecast, is projected, is projection, is forecast, is estimate`,
	lastActualRole: `estimates start after, estimates start year, latest actual annual data, last actual date, last actual year`,
	ignoredRole: `rank, ranking, no, number, index, id, ingestion, footnotes, value footnotes,
		region, continent, decimal, decimals, base year, weo country code, m49 code, flags`,
})

// A sense is what a word or phrase says about the figures that it describes.
type sense uint8

const (
	unknownSense sense = iota
	filler             // says nothing that matters
	yearFiller         // stands by a year: "YR2019", "2025 est."
	forecastSense
	gdpSense
	dollarSense
	currentSense
	otherMeasure // rules the figures out wherever it stands, even in a footer
	otherMoney   // as otherMeasure, and it may hold for every column at once
	otherSubject // rules them out in a header, and in a title if nothing says GDP
	otherForm    // rules them out in a header, and in a title of GDP that can mean no other column
	otherLabel   // rules them out in a header
	thousandSense
	millionSense
	billionSense
	trillionSense
)

//nolint:misspell // not all of it is English
var senses = index(map[sense]string{
	gdpSense: `gdp, gross domestic product, pib, produit intérieur brut, producto interno bruto, producto interior bruto,
		produto interno bruto, bip, bruttoinlandsprodukt, pil`,
	dollarSense:  `$, usd, us, u s, dollar, dollars, dólares, united states dollars, ee uu, eu $, $ eu`,
	currentSense: `current, nominal, courants, courant, actuales, corrientes, correntes, jeweiligen`,
	filler: `a, at, in, of, the, by, for, and, on, is, are, all, s, de, des, du, en, d, aux, à, value, values, valeur, valor, wert,
		obs, observation, amount, total, figure, figures, data, price, prices, prix, precios, preços, preisen, market,
		purchaser, purchasers, annual, yearly, annually, unit, units, scale, abbrev, abbreviated, full, exchange rate, exchange rates,
		official, converted, expenditure approach, output approach, income approach, not applicable, non transformed data,
		country, countries, economy, economies, euro area, euro zone, imf, weo, world bank, united nations, un, oecd, cia`,
	yearFiller:    `year, yr, fy, x, y, e, p, est, estimate, estimates, estimated, actual, provisional`,
	forecastSense: `forecast, forecasts, projection, projections, projected, proj, prévision, previsión, prognose`,

	thousandSense: `thousand, thousands, 000, 1000, k, milliers, miles, mil dólares, tausend, tsd`,
	millionSense:  `million, millions, mn, mln, mil, mill, mio, mm, m, usdm, musd, 000 000, millones, milhões, millionen`,
	billionSense: `billion, billions, bn, bln, bil, bill, b, usdbn, busd, thousand million, milliard, milliards, milliarden, mrd, md, mds,
		mil millones, miles de millones, bilhões`,
	trillionSense: `trillion, trillions, tn, trn, tril, t, billón, billones, billionen, bio`,

	otherMeasure: `capita, percapita, percap, per cap, pcap, gdppc, per person, per head, per inhabitant, per worker, per hour,
		par habitant, por habitante, pro kopf, je einwohner, quarterly,
		growth, croissance, crecimiento, wachstum, percent change, % change, annual %, % of gdp, percent of gdp, deflator`,
	otherMoney: `ppp, ppps, ppa, pps, kkp, purchasing power, pouvoir d'achat, poder adquisitivo, international $, int $, intl,
		international dollar, international dollars, internationaux, internacionales, geary khamis, gk $, i $, kaufkraftbereinigt,
		constant, constants, constantes, constante, chained, chain linked, real gdp, gdp real, real gross, real terms, rgdp, réel, reales, preisbereinigt,
		real $, real us, real u s, real usd, real dollars, inflation adjusted, adjusted for inflation, previous year prices,
		lcu, ucl, umn, national currency, local currency, domestic currency, national currencies, monnaie locale, moneda local,
		€, £, ¥, ₹, ₩, ₽, euro, euros, eur, meur, gbp, jpy, cny, rmb, inr, cad, aud, chf, brl, rub, krw, mxn, sek, nok, dkk, pln, zar,
		try, idr, thb, myr, vnd, sgd, hkd, twd, nzd, pkr, bdt, lkr, aed, qar, egp, ngn, kes, ghs, xof, xaf,
		ars, clp, czk, huf, uah, kzt, isk, xdc, sdr, ₦, ₺, ₱, ₫, ฿, ₪, ₴,
		won, baht, naira, lira, rupiah, ringgit, taka, renminbi, dirhams, dinars, riyals, rials, shekels, shillings,
		kronor, kroner, zloty, forint, koruna, hryvnia, rupee, peso, franc, rouble, ruble,
		pounds, sterling, yen, yuan, rupees, francs, pesos, roubles, rubles, reais, crore, lakh,
		canadian dollars, australian dollars, singapore dollars, zealand dollars, kong dollars, taiwan dollars, jamaican dollars,
		caribbean dollars, a $, s $, c $, ca $, au $, r $, hk $, nz $, nt $`,
	otherSubject: `population, people, persons, gni, gnp, national income, national product, value added, exports, imports, trade,
		debt, balance, reserves, investment, consumption, spending, expenditure, revenue, savings, remittances, aid,
		capitalization, wealth, inflation, unemployment, emissions, agriculture, agricultural, industry, manufacturing, services,
		fdi, inflows, outflows, tourism, receipts, military, defence, defense, budget, deficit, tax, taxes, assets, market cap`,
	otherForm: `%, percent, percentage, pct, share, change, ratio, real, volume, log, base year, q, quarter, monthly,
		first half, second half, potential`,
	otherLabel: `pc, per, rank, ranking, index, rate`,
})

// seriesCodes spells out what publishers' codes stand for, where a whole cell or the end of one is such a code.
var seriesCodes = map[string]string{
	"NY.GDP.MKTP.CD": "GDP, current US$", // World Bank
	"NGDPD":          "GDP, current US$", // IMF
	"NGDP":           "GDP, national currency",
	"PPPGDP":         "GDP, PPP",
	"B1GQ":           "GDP", // OECD and Eurostat
	"B1_GE":          "GDP",
	"CXC":            "current US$",
	"USD_EXC":        "US$",
	"MLN_USD":        "million US$, PPP", // the OECD converts this series at PPP, and its file does not say so
	"V":              "current",
	"N":              "",
	"_Z":             "",
	"M":              "monthly",
}

// index turns lists of phrases into a lookup by their words. It adds each phrase as a save in the wrong encoding
// leaves it, with U+FFFD for every accented letter.
func index[T comparable](lists map[T]string) map[string]T {
	byWords := map[string]T{}
	for meaning, list := range lists {
		for phrase := range strings.SplitSeq(list, ",") {
			byWords[strings.Join(wordsOf(phrase), " ")] = meaning
			if lossy := strings.Map(loseAccent, phrase); len(strings.TrimSpace(phrase)) > 3 {
				byWords[strings.Join(wordsOf(lossy), " ")] = meaning
			}
		}
	}
	return byWords
}

func loseAccent(r rune) rune {
	if 'À' <= r && r <= 'ÿ' {
		return '\ufffd'
	}
	return r
}
