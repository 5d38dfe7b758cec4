package meaning

import (
	_ "embed"
	"strings"

	"gdprank/node/gdp"
)

// This file is the words in which publishers describe their figures. To read a new one, add its words here.
// Case, accents and punctuation do not count, and the longest phrase wins.

// A Sense is what a word or phrase says about figures. Each is one bit, so a Sense is also a set of them.
type Sense uint32

// The senses.
const (
	DomesticProduct Sense = 1 << iota
	Population
	Persons
	otherSubject

	PerCapita
	Growth
	otherMeasure // national income too, which only its name tells from GDP

	Dollars
	Current
	Constant
	Based // on a year that the text gives
	PPP
	Currency // other than the US dollar

	Percent
	otherForm
	Label // rules the figures out in a header, and nowhere else

	thousand
	million
	billion
	trillion

	Forecast
	filler     // says nothing that matters
	yearFiller // stands by a year: "YR2019", "2025 est."
)

// The families of senses.
const (
	Subjects = DomesticProduct | Population | Persons | otherSubject
	Measures = PerCapita | Growth | otherMeasure
	Moneys   = Dollars | Current | Constant | PPP | Currency
	Forms    = Percent | otherForm
	scales   = thousand | million | billion | trillion

	// AnyWord is all the senses that can name another series.
	AnyWord = Subjects | Measures | Moneys | Forms | Label
)

var scaleWords = map[Sense]gdp.Scale{thousand: gdp.Thousands, million: gdp.Millions, billion: gdp.Billions, trillion: gdp.Trillions}

// Has reports whether the set has any of the given senses.
func (s Sense) Has(some Sense) bool { return s&some != 0 }

// HasAll reports whether the set has each of the given senses.
func (s Sense) HasAll(all Sense) bool { return s&all == all }

//go:embed currencies.txt
var currencyList string

// currencies returns the phrases of currencies.txt, their plurals, and the likes of "Canadian $".
func currencies() (phrases string) {
	for line := range strings.Lines(currencyList) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") {
			line += "," + strings.ReplaceAll(line, " Dollar", " $")
			phrases += "," + line + "," + strings.ReplaceAll(line, ",", "s,") + "s"
		}
	}
	return phrases
}

// U+FFFD is what a save in the wrong encoding leaves of € or £.
//
//nolint:misspell // not all of it is English
var senses = Index(map[Sense]string{
	DomesticProduct: `gdp, gross domestic product, pib, produit intérieur brut, producto interno bruto, producto interior bruto,
		produto interno bruto, bip, bruttoinlandsprodukt, pil`,
	Dollars: `$, usd, us, u s, dollar, dollars, dólares, dollari, united states dollars, ee uu, eu $, $ eu`,
	Current: `current, nominal, courants, courant, actuales, corrientes, correntes, jeweiligen`,
	filler: `a, at, in, of, the, by, for, and, on, is, are, all, s, de, des, du, en, d, aux, à, value, values, valeur, valor, wert,
		obs, observation, amount, total, figure, figures, data, price, prices, prix, precios, preços, preisen, market,
		purchaser, purchasers, annual, yearly, annually, unit, units, scale, abbrev, abbreviated, full, exchange rate, exchange rates,
		official, converted, expenditure approach, output approach, income approach, not applicable, non transformed data,
		country, countries, economy, economies, euro area, euro zone, imf, weo, world bank, united nations, un, oecd, cia,
		table, tableau, annex, appendix, list, ranked, sorted, major, fastest growing, g 7, g 20, top, largest, biggest, selected, world, global, report, summary, overview, breakdown, details, sheet, csv, tsv,
		as, to, from, with, la, le, les, par, el, del, por, nach, pays, país, totale, both sexes, note, notes, latest,
		on previous year, from previous year, a year earlier, seasonally adjusted, not seasonally adjusted, world economic outlook, world development indicators, database,
		january, february, march, april, may, june, july, august, september, october, november, december`,
	yearFiller: `year, yr, fy, x, y, e, p, est, estimate, estimates, estimated, estimations, actual, provisional`,
	Forecast:   `forecast, forecasts, projection, projections, projected, proj, prévision, previsión, prognose`,

	thousand: `thousand, thousands, 000, 1000, 1000 no, k, milliers, miles, mil dólares, tausend, tsd`,
	million:  `million, millions, mn, mln, mil, mill, mio, mm, m, usdm, musd, 000 000, millones, milioni, milhões, millionen`,
	billion: `billion, billions, bn, bln, bil, bill, b, usdbn, busd, thousand million, milliard, milliards, miliardi, mld, milliarden, mrd, md, mds,
		mil millones, miles de millones, bilhões`,
	trillion: `trillion, trillions, tn, tr, trn, tril, t, billón, billones, billionen, bio`,

	PerCapita: `capita, percapita, percap, per cap, per capital, pcap, per person, per head, per inhabitant,
		par habitant, por habitante, pro capite, pro kopf, je einwohner`,
	DomesticProduct | PerCapita: `gdppc, gdp pc, gdp head`,
	DomesticProduct | Growth:    `economic growth, wirtschaftswachstum, croissance économique, crecimiento económico`,
	Growth: `growth, growth rate, growth rates, rate of growth, rates of growth, annual change, croissance, taux de croissance,
		crecimiento, crecimiento del, tasa de crecimiento, wachstum`,
	Growth | Percent: `percent change, percentage change, pcent change, % change, annual %, annual percent change, annual % change,
		annual percent, yoy, YoY, year on year, year over year, % annuel, % anual`,
	Growth | Constant: `real growth, real growth rate`,
	otherMeasure: `per worker, per hour, quarterly, % of gdp, percent of gdp, deflator,
		gni, gnp, national income, national product, rnb, pnb, revenu national, produit national, ingreso nacional, bruttonationaleinkommen`,

	PPP: `ppp, ppps, ppa, kkp, purchasing power, purchasing power parity, purchasing power parities, based on ppp,
		 pouvoir d'achat, poder adquisitivo, international $, int $, intl $, intl dollar, intl dollars, intl usd,
		international dollar, international dollars, internationaux, internacionales, i $, kaufkraftbereinigt`,
	PPP | Constant: `geary khamis, gk $`,
	PPP | Currency: `pps, purchasing power standard, purchasing power standards`,
	Constant: `constant, constants, constantes, constante, costanti, konstanten, fixed prices, chained, chain linked, real gross, real terms, réel, reales, preisbereinigt,
		real $, real us, real u s, real usd, real dollars, inflation adjusted, adjusted for inflation, previous year prices`,
	DomesticProduct | Constant: `real gdp, gdp real, rgdp`,
	Currency: `lcu, ucl, umn, national currency, local currency, domestic currency, national currencies, monnaie locale,
		monnaie nationale, moneda local, moneda nacional, landeswährung, xdc, €, £, ¥, ₹, ₩, ₽, ₦, ₺, ₱, ₫, ฿, ₪, ₴,
		million �, millions �, billion �, billions �, � million, � billion, � bn, � m,
		meur, beur, eurm, eurbn, sfr, franken, cdn $, can $, rmb, yuan, pounds, kronor, kroner, couronnes, rouble, roubles, reais, crore, lakh,
		dollars canadiens, a $, s $, c $, ca $, au $, r $, hk $, nz $, nt $` + currencies(),

	Population: `population, pop, mid year population, midyear population, population mid year, población, bevölkerung`,
	Persons:    `people, persons, inhabitants, personnes, habitants, personas, habitantes, einwohner`,
	otherSubject: `another series, value added, exports, imports, trade,
		debt, balance, reserves, investment, consumption, spending, expenditure, revenue, savings, remittances, aid,
		capitalization, wealth, inflation, unemployment, emissions, agriculture, agricultural, industry, manufacturing, services,
		fdi, inflows, outflows, tourism, receipts, military, defence, defense, budget, deficit, tax, taxes, assets, market cap,
		employment, employed, labor force, labour force, workforce, life expectancy, births, deaths,
		urban population, rural population, population urban, population rural, population density,
		female population, male population, population urbaine, population rurale, population female, population male, population ages, population aged, population age,
		age population, adult population, elderly population, youth population, refugee population, migrant population,
		prison population, slum population, active population, population living, population under, population below,
		land area, surface area, households, users, subscribers, poverty, interest rate, interest rates,
		wage, wages, salary, salaries, earnings, median income, household income, disposable income`,

	Percent: `%, percent, percentage, pct`,
	otherForm: `share, change, ratio, real, volume, log, base year, q, quarter, monthly,
		first half, second half, potential`,
	Label: `pc, per, rank, ranking, index, rate`,
})
