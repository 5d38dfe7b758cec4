package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"gdprank/node/api"
)

const growth = `GDP growth (annual %)
Country,2019,2020
China,6.0,2.0
Japan,-0.4,-4.0
Ireland,5.3,0
`

func TestAFileOfAnotherSeriesIsOfferedItsBoardWhoseUnitsThePageFollows(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"422"}
	node.post(asia)
	p.open(node.URL)
	p.mentions("#ingestions", "9 figures")
	p.choose("growth.csv", growth)
	p.shows("#store", "Read it as Real GDP growth")
	p.has(`/=|pass /i.test(document.querySelector("#upload").innerText)`, "false")
	p.click("#store")
	p.shows("#upload-report tbody tr:last-child, #store", "Japan −4.0% 2020 | Store 6 figures")
	p.click("#store")
	p.has("location.search + document.title", "?board=gdp-growthReal GDP growth · gdprank")
	p.shows("#title, #bars b", "Real GDP growth by country, 2020 | 2.0% | 0.0% | −4.0%")
	p.mentions("#ingestions", "Real GDP growth · 6 figures · 2019 to 2020")

	// Japan's bar is twice as long as China's, and ends where that starts.
	const bars = `(([china, , japan]) => [(japan.width / china.width).toFixed(1), Math.abs(china.left - japan.right) < 1])
		([...document.querySelectorAll("#bars li:not(.away) .bar")].map(bar => bar.getBoundingClientRect()))`
	p.has(bars, "2.0,true")
	p.do(chromedp.EmulateViewport(320, 660))
	p.has(bars, "2.0,true")
	p.has("document.documentElement.scrollWidth <= innerWidth", "true")

	p.shows("#figure-series", "Real GDP growth in annual percent")
	p.sendFigure("Peru", "-10.9")
	p.shows("#figure-outcome > p", "Stored Peru, −10.9% (no year).")

	p.click("#bars [data-key=JPN]")
	p.mentions("#country-summary", "Down 3.6 points on 2019.")
	p.shows("#logarithmic", "")
	p.click("#country .close")
	p.pick("#board", "gdp")
	p.shows("#bars b", "$15.60 trillion | $7.55 trillion | $6.23 trillion")
	p.has("location.search", "")
}

func TestAnEmptyBoardLeadsToOneWithFigures(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("people?board=population", "country,year,population\nIndia,2023,1428627663\nTuvalu,2023,11396\n")
	p.open(node.URL)
	p.pick("#board", "population")
	p.shows("#empty, #bars b", "1.43 billion | 11,396")
}

func TestAnOfferNamesANewBoardByItsTitleAndAMixOfUnitsIsTold(t *testing.T) {
	const emissions = "Country Name,Indicator Name,Indicator Code,2020\n%s,CO2 emissions (%s),EN.ATM.CO2E.KT,%d\n"
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"422"}
	p.open(node.URL)
	p.choose("co2.csv", fmt.Sprintf(emissions, "Peru", "kt", 46000))
	p.shows("#store", "Read it as CO2 emissions (kt)")
	p.click("#store")
	p.shows("#store", "Store 1 figure")
	p.click("#store")
	p.shows("#bars .name", "Peru")

	node.put("other?board=EN.ATM.CO2E.KT&force=true", fmt.Sprintf(emissions, "Chile", "Mt", 84))
	p.mentions("#note", "The figures are in different units, and cannot be compared")
	p.mentions("#bars .detail", "In ")
}

func TestNoChangeIsGivenBetweenTwoUnits(t *testing.T) {
	const emissions = "Country Name,Indicator Name,Indicator Code,%d\nPeru,CO2 emissions (%s),EN.ATM.CO2E.KT,%d\n"
	p, node := setUpAlone(t, api.Config{})
	node.put("old?board=EN.ATM.CO2E.KT", fmt.Sprintf(emissions, 2019, "kt", 46000))
	node.put("new?board=EN.ATM.CO2E.KT&force=true", fmt.Sprintf(emissions, 2020, "Mt", 47))
	p.open(node.URL + "/?board=EN.ATM.CO2E.KT&since=2019&sort=change")
	p.shows("#bars b", "47")
	p.click("#show-table")
	p.mentions("#table", "Peru")
	p.has(`document.querySelector("#table").innerText.includes("99.9%")`, "false")
}
