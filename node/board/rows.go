package board

import (
	"cmp"
	"fmt"

	"gdprank/node/check"
	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
)

// The package comment gives the measurements behind the bounds and tolerances.

// GDP is the default board.
var GDP = BuiltIn[0]

// BuiltIn are the boards that every node knows. So is one for each base year of constant prices.
var BuiltIn = []Board{
	row(Board{
		ID: gdp.DefaultBoard, Title: "GDP", Unit: "current US dollars", Sums: true,
		Tolerance: nominalTolerance,
		Series: &meaning.Series{
			Name: "GDP", Title: "GDP in current US dollars", UnitName: "US dollars", Lesser: "GDP per capita", Examples: largeExamples,
			Download: "GDP at current prices in US dollars (NY.GDP.MKTP.CD at the World Bank, NGDPD at the IMF)",
			Subject:  meaning.DomesticProduct, Unit: meaning.Dollars, Prices: meaning.Current,
			Codes: []string{"NY.GDP.MKTP.CD", "NGDPD"}, Key: "gdp",
			Max: gdp.MaxGDP, LargestOfFew: 1e6, LargestOfMany: 1e9, Leaders: largeEconomies,
		},
	}),
	row(Board{
		ID: "gdp-per-capita", Title: "GDP per capita", Unit: "current US dollars",
		Tolerance: nominalTolerance,
		Series: &meaning.Series{
			Name: "GDP per capita", Title: "GDP per capita in current US dollars", Examples: smallExamples,
			Download: "GDP per capita in current US dollars (NY.GDP.PCAP.CD at the World Bank, NGDPDPC at the IMF)",
			Subject:  meaning.DomesticProduct | meaning.PerCapita, Unit: meaning.Dollars, Prices: meaning.Current,
			Codes: []string{"NY.GDP.PCAP.CD", "NGDPDPC"},
			Max:   2e6, LargestOfFew: 100, LargestOfMany: 300, Leaders: richEconomies,
		},
	}),
	row(Board{
		ID: "gdp-ppp", Title: "GDP at purchasing power parity", Unit: "current international dollars", Sums: true,
		Tolerance: pppTolerance,
		Series: &meaning.Series{
			Name: "GDP at PPP", Title: "GDP at PPP in current international dollars", Lesser: "GDP per capita", Examples: largeExamples,
			Download: "GDP at PPP in current international dollars (NY.GDP.MKTP.PP.CD at the World Bank, PPPGDP at the IMF)",
			Subject:  meaning.DomesticProduct | meaning.PPP, Unit: meaning.PPP | meaning.Dollars, Prices: meaning.Current,
			Codes: []string{"NY.GDP.MKTP.PP.CD", "PPPGDP"}, Signs: internationalSigns,
			Max: gdp.MaxGDP, LargestOfFew: 1e6, LargestOfMany: 1e9, Leaders: largeEconomies,
		},
	}),
	row(Board{
		ID: "gdp-per-capita-ppp", Title: "GDP per capita at purchasing power parity", Unit: "current international dollars",
		Tolerance: pppTolerance,
		Series: &meaning.Series{
			Name: "GDP per capita at PPP", Title: "GDP per capita at PPP in current international dollars", Examples: smallExamples,
			Download: "GDP per capita at PPP in current international dollars (NY.GDP.PCAP.PP.CD at the World Bank, PPPPC at the IMF)",
			Subject:  meaning.DomesticProduct | meaning.PerCapita | meaning.PPP, Unit: meaning.PPP | meaning.Dollars, Prices: meaning.Current,
			Codes: []string{"NY.GDP.PCAP.PP.CD", "PPPPC"}, Signs: internationalSigns,
			Max: 2e6, LargestOfFew: 200, LargestOfMany: 500, Leaders: richEconomies,
		},
	}),
	row(Board{
		ID: "gdp-growth", Title: "Real GDP growth", Unit: "annual percent",
		Series: &meaning.Series{
			Name: "GDP growth", Title: "real GDP growth in annual percent", Examples: "2.5, -0.3 or 2.5%",
			Download: "real GDP growth (NY.GDP.MKTP.KD.ZG at the World Bank, NGDP_RPCH at the IMF)",
			Subject:  meaning.DomesticProduct | meaning.Growth, Unit: meaning.Percent, Prices: meaning.Constant,
			Codes: []string{"NY.GDP.MKTP.KD.ZG", "NGDP_RPCH"}, Signs: percentSigns,
			Above: -100, Max: 500,
		},
	}),
	row(Board{
		ID: "population", Title: "Population", Unit: "persons", Sums: true,
		Tolerance: check.Tolerance{Figure: 3, Table: 1.1, Many: 2, Mistakes: "the labour force or another part of the population"},
		Series: &meaning.Series{
			Name: "population", Title: "population in persons", Examples: "83280000 or 83.28 million",
			Download: "the total population (SP.POP.TOTL at the World Bank, LP at the IMF)",
			Subject:  meaning.Population, Unit: meaning.Persons,
			Codes: []string{"SP.POP.TOTL", "LP"}, Signs: []string{"persons", "people", "inhabitants"},
			Max: 5e9, LargestOfFew: 5e3, LargestOfMany: 2e6,
			Leaders: []string{"IND", "CHN", "USA", "IDN", "PAK", "NGA", "BRA", "BGD", "RUS", "MEX"},
		},
	}),
}

const (
	constantPrefix = "gdp-constant-"
	usualBase      = 2015 // the World Bank's and the UN's
)

// Constant returns the board of GDP at the prices of one year.
func Constant(base gdp.Year) Board {
	return row(Board{
		ID: fmt.Sprint(constantPrefix, base), Title: fmt.Sprintf("GDP at constant %d prices", base),
		Unit: fmt.Sprintf("constant %d US dollars", base), Sums: true,
		Tolerance: check.Tolerance{Figure: 10, Table: 1.1, Many: 3, Mistakes: "one at current prices, at PPP or of another base year"},
		Series: &meaning.Series{
			Name: "real GDP", Title: fmt.Sprintf("GDP in constant %d US dollars", base), Lesser: "GDP per capita", Examples: largeExamples,
			Download: "GDP in constant US dollars (NY.GDP.MKTP.KD at the World Bank), and name the board for its base year",
			Subject:  meaning.DomesticProduct | meaning.Constant | meaning.Based, Unit: meaning.Dollars, BaseYear: base,
			Codes: []string{"NY.GDP.MKTP.KD"},
			Max:   gdp.MaxGDP, LargestOfFew: 1e6, LargestOfMany: 1e9, Leaders: largeEconomies,
		},
	})
}

// coded returns the board of any other indicator. Nothing is known of its size, so its figures are not compared.
func coded(code string) Board {
	return row(Board{
		ID: code, Title: code, Coded: true,
		Series: &meaning.Series{
			Name: code, Title: "the code " + code, UnitName: "the board's unit", Examples: "1234.5, -0.3 or 1.2 million",
			Download: "a table that has that code in a column such as \"Indicator Code\"",
			ByCode:   true, Signs: percentSigns,
			Above: -1e30, Max: 1e30,
		},
	})
}

// row tells a board's series what the board itself has said.
func row(b Board) Board {
	b.Series.Board, b.Series.UnitName = b.ID, cmp.Or(b.Series.UnitName, b.Unit)
	return b
}

const (
	largeExamples = "4456000000000, 4.456e12 or 4.456 trillion"
	smallExamples = "52745.8 or $52,746"
)

var (
	nominalTolerance = check.Tolerance{Figure: 25, Table: 1.25, Many: 5, Mistakes: "one at PPP, at constant prices or in another currency"}
	pppTolerance     = check.Tolerance{Figure: 10, Table: 1.4, Many: 3, Mistakes: "one at market exchange rates or at constant prices"}

	largeEconomies = []string{"USA", "CHN", "DEU", "JPN", "IND", "GBR", "FRA", "ITA", "BRA", "CAN", "RUS"}
	richEconomies  = []string{"LUX", "IRL", "NOR", "CHE", "SGP", "QAT", "USA"}

	internationalSigns = []string{"Int$", "Intl$", "Int'l$"}
	percentSigns       = []string{"%", "percent", "per cent", "pct"}
)
