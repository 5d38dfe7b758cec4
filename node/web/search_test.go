package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

func TestASearchSaysThatItWaitsForTheNode(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"404"}
	node.put("bank", asia)
	p.open(node.URL)
	p.mentions("#ingestions", "9 figures")

	thaw := node.freeze()
	p.typeIn("#search input", "Chjna"+kb.Enter)
	p.shows("#search-waiting", "Waiting for the node to find “Chjna”…")
	thaw()
	p.mentions("#search-failure", "China")
	p.shows("#search-waiting", "")

	thaw = node.freeze()
	p.run(`document.querySelector("#search").reset()`)
	p.press("US" + kb.Enter)
	p.shows("#search-waiting", "Waiting for the node to find “US”…")
	p.press(kb.Backspace + kb.Backspace)
	p.shows("#search-waiting", "")
	p.press("Japan" + kb.Enter)
	p.shows("#search-waiting", "Waiting for the node to find “Japan”…")
	p.inView("#search-waiting")
	thaw()
	p.mentions("#country-summary", "ranks 3rd")
	p.has("location.search", "?country=JPN")
	p.shows("#search-waiting", "")

	thaw = node.freeze()
	p.typeIn("#compare input", "China"+kb.Enter)
	p.shows("#compare-waiting", "Waiting for the node to find “China”…")
	thaw()
	p.has("location.search", "?country=JPN&compare=CHN")
	p.shows("#compare-waiting", "")
}

func TestTheStartOfANameListsItsMatchesAndAnUnknownOneSpoilsNoPanel(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"404", "503"}
	node.post(twelve(1, 2023) + "NER,2023,17e9\nNGA,2023,363e9\nCHL,2023,335e9\n")
	p.open(node.URL)
	for _, search := range [][2]string{{"Nig", "Niger | Nigeria"}, {"united", "United Kingdom | United States"}, {"Chi", "Chile | China"}} {
		p.run(`document.querySelector("#search").reset()`)
		p.typeIn("#search input", search[0]+kb.Enter)
		p.shows("#search-failure button", search[1])
	}
	p.click("#search-failure button")
	p.shows("#country-name", "Chile")

	p.open(node.URL + "/?country=JPN&compare=XXX,CHN")
	p.shows("#not-compared, #line-key .swatch", "Left out, since this view has no such country or sum: “XXX”. | Japan | China")

	p.open(node.URL)
	node.busy.Store(2) // a read that gets 503 is tried again
	p.typeIn("#search input", "Japan"+kb.Enter)
	p.shows("#country-name", "Japan")
}
