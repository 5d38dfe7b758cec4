package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

// loadTwoPublishers gives a node three years from the World Bank, and from the IMF a country more and a forecast.
func loadTwoPublishers(node *member) {
	node.put("bank?source=World+Bank&as_of=2012-10", asia)
	node.put("fund?source=IMF&as_of=2012-04", "country,2009,2011,2013\nIndia,1300e9,1800e9,\nJapan,5000e9,,5200e9\n")
}

func TestAPublisherAndAGroupAreChosenAndTheRankingSaysWhatItRestsOn(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"400"}
	loadTwoPublishers(node)
	p.open(node.URL)
	p.shows("#note", "Note: The ranking mixes publishers, whose methods differ: World Bank for 3 countries, IMF for 1 country.")
	p.shows("#board, #sort", "")

	p.pick("#source", "World Bank")
	p.pick("#group", "Asia")
	p.shows("#title, #bars .name, #note", "The largest economies in Asia, 2011 | China | Japan | ")
	p.mentions("#subtitle", "2 countries, each by its figure for 2011 from World Bank.")
	p.shows("#last-year", "2011")
	p.has("location.search + document.title", "?source=World+Bank&group=AsiaLargest economies, World Bank, Asia · gdprank")
	p.click("#bars [data-key=JPN]")
	p.mentions("#country-summary", "ranks 2nd in Asia by the latest figures from World Bank")

	p.open(node.URL + "/?year=2013&group=g20")
	p.mentions("#subtitle", "Only 1 country with a figure for that year")
	p.mentions("#note", "Note: Few countries have a figure for 2013, so these ranks say little about the rest. "+
		"United States, China and India, in the latest top ten, have no figure for 2013. The countries in the G20 are those of ")
	p.has(`document.querySelector("#group").value`, "G20")

	p.open(node.URL + "/?group=Atlantis")
	p.mentions("#refused", "is not one of G7")
	p.shows("#ranking, #lost", "")
}

func TestASearchFindsACountryOutsideTheGroupAndAFewAreCompared(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"404"}
	p.do(chromedp.EmulateViewport(320, 660))
	loadTwoPublishers(node)
	p.open(node.URL + "/?group=G7")
	p.mentions("#ingestions", "9 figures")
	p.typeIn("#search input", "Chjna"+kb.Enter)
	p.mentions("#search-failure", "China")
	p.run(`document.querySelector("#search").reset()`)
	p.press("china" + kb.Enter)
	p.has("location.search", "?country=CHN")

	p.typeIn("#compare input", "jp"+kb.Enter)
	p.shows("#value-line .end", "CHN | JPN")
	p.press("United St" + kb.Enter)
	p.shows("#line-key tbody tr", "China $7.55 trillion | Japan $6.23 trillion Remove | United States $15.60 trillion Remove")
	p.has("location.search", "?country=CHN&compare=JPN,USA")
	p.shows("#splices", "For Japan, the line breaks where its source changes: World Bank from 2009; IMF from 2013.")
	p.has(`(e => e.scrollWidth <= e.clientWidth)(document.querySelector("#country"))`, "true")
	p.click("#line-key [data-key=JPN]")
	p.shows("#value-line .end, #dotted", "USA | CHN")
	p.press(kb.Escape)
	p.has("location.search", "")

	p.open(node.URL + "/?source=IMF&country=IND&compare=JPN")
	p.shows("#dotted", "Projection")
	p.has(`[...document.querySelectorAll("#value-line .projected")].map(e => e.parentNode.classList)`, "series-1")
	p.says(p.download("#download-lines", "gdp-IND-JPN.svg"), "India and Japan", "Dotted lines are projections", "Data source: IMF (1 Apr 2012)")
}

func TestWhoMovedSinceAYear(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank&as_of=2012-10", asia)
	node.put("fund?source=IMF&as_of=2013-04", "country,year,gdp\nJapan,2011,6200e9\nIndia,2011,1800e9\n")
	p.open(node.URL)
	p.pick("#since", "2009")
	p.shows("#bars .rank", "1 = | 2 ▲ 1 | 3 ▼ 1† | 4")
	p.shows("#bars li:nth-child(n+3) .detail", "World Bank · 2nd of 3 in 2009: $5.29 trillion | IMF · No figure for 2009")
	p.mentions("#legend", "† Its figure for 2009 is not known to be from the same publisher")

	p.pick("#sort", "fall")
	p.shows("#title, #bars .name", "GDP: who fell most from 2009 to 2011 | Japan | United States | China | India")
	p.has(`[...document.querySelectorAll("#bars li")].map(e => e.style.getPropertyValue("--place"))`, "0,1,2,3")
	p.click("#show-table")
	p.shows("#table tbody tr:first-child td", "3 | Japan | $6,200,000,000,000 | 2011 | 19.9% | 2nd of 3 | ▼ 1† | +17.2%† | IMF")
	p.has("location.search", "?since=2009&sort=fall&tab=table")

	p.open(node.URL + "/?year=2009&since=2010&sort=rise")
	p.shows("#title, #bars .rank, #note", "The world’s largest economies, 2009 | 1 | 2 | 3 | "+
		"Note: India, in the latest top ten, has no figure for 2009. Moves are shown for the years after 2010.")
}
