package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

func TestTheBottomTenAndWhoGrewMostCanBeEmbedded(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.post(asia)
	p.open(node.URL)
	p.click("#show-bottom")
	p.shows("#title, .toolbar [aria-pressed=true], #bars :is(.rank, .name)",
		"The world’s smallest economies, 2011 | Chart | Bottom ten | 3 | Japan | 2 | China | 1 | United States")
	p.click("#show-top")
	p.pick("#since", "2009")
	p.pick("#sort", "change")
	p.shows("#title, #bars b", "GDP: who grew most from 2009 to 2011 | +48.0% to $7.55 trillion | +17.8% to $6.23 trillion | +7.7% to $15.60 trillion")

	p.run(`navigator.clipboard.writeText = async text => { window.copied = text }`)
	p.click("#embed")
	p.has(`copied.startsWith('<img src="')`, "true")
	p.run(`var picture = new Image(); picture.src = copied.split('"')[1].replaceAll("&#38;", "&")`)
	p.has("[picture.src, picture.naturalWidth]", node.URL+"/v1/ranking?since=2009&sort=change&format=svg,900")
}

func TestALeastPopulationIsOfferedWhereFiguresDoNotAddUp(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"422"}
	node.put("each?board=gdp-per-capita", "country,year,value\nMonaco,2023,240000\nIreland,2023,104000\nQatar,2023,80000\n")
	p.open(node.URL + "/?board=gdp-per-capita&min_population=1000000")
	p.mentions("#refused", "population")
	node.put("people?board=population", "country,year,population\nMonaco,2023,39000\nIreland,2023,5300000\n")
	p.open(node.URL + "/?board=gdp-per-capita")
	p.pick("#least", "1000000")
	p.shows("#bars .name, #note", "Ireland | Note: Left out for lack of a known population or income group: Qatar.")
	p.mentions("#subtitle", "1 country of at least 1,000,000 people")
}

func TestAGroupIsDrawnBesideCountriesWithItsShare(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank", twelve(1, 2022, 2023))
	p.open(node.URL)
	p.pick("#group", "Upper middle income")
	p.shows("#title", "The largest economies in the upper middle income group, 2023")
	p.typeIn("#search input", "EU"+kb.Enter)
	p.mentions("#country-summary", "$22.00 trillion in 2023, the sum of 4 of its 27 members. That is 28.2% of the total of the countries ranked")
	p.shows("#country-ranks, #country-revisions", "")
	p.typeIn("#compare input", "China"+kb.Enter)
	p.shows("#line-key tbody tr", "EU $22.00 trillion sum of 4 28.2% | China $11.00 trillion 2nd 14.1% Remove")
	p.mentions("#sums", "EU has its 27 members of")
}

func TestAGroupsLineBreaksWhereItSumsOtherFigures(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank", twelve(1, 2020, 2021, 2022, 2023)+"ESP,2022,1e12\n")
	node.post(`{"country": "Spain", "year": 2023, "gdp": 1.1e12, "source": "IMF"}`)
	p.open(node.URL + "/?country=EU")
	const note = "For EU, the line breaks where a member’s figures begin, end or change source. It sums 4 to 5 of the members."
	p.shows("#splices", note)
	p.has(`document.querySelectorAll("#value-line .splice").length`, "2")
	p.says(p.download("#download-lines", "gdp-EU.svg"), note)
}

func TestATitleSaysWhatItsRowsAre(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("rates?board=gdp-growth", "country,year,value\nLibya,2020,-30\nLibya,2023,-1.7\nIndia,2020,-5.8\nIndia,2023,7.6\n")
	p.open(node.URL + "/?board=gdp-growth&since=2020&sort=change")
	p.shows("#title, #bars .name", "Real GDP growth: who gained most points from 2020 to 2023 | Libya | India")
	p.open(node.URL + "/?board=gdp-growth&reverse=true")
	p.shows("#title", "Real GDP growth by country, lowest first, 2023")

	node.put("bank", asia)
	node.put("fund?as_of=2010-04", "country,year,gdp\nPeru,2011,1.7e11\nChile,2011,2.5e11\n")
	node.post(`{"country": "Cuba", "year": 2010, "gdp": 6.4e10}`)
	p.open(node.URL + "/?reverse=true")
	p.shows("#title", "The world’s smallest economies (partly projected)")
}
