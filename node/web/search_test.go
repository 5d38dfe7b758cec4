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
