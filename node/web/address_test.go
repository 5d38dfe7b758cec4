package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

func TestAnOptionThatThePageDoesNotUseIsNeverPassedOverInSilence(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank&as_of=2012-10", asia)
	for _, option := range []string{"as_of=2020-01", "ingestion=bank", "countries=FRA,DEU", "top=3", "colour=<b>"} {
		p.open(node.URL + "/?year=2010&" + option)
		p.shows("main .unused", "This page does not use “"+option+"” in its address, and shows the figures without it.")
	}
	p.click("#show-table")
	p.shows("main .unused", "")
	p.run("history.back()")
	p.mentions("main .unused", "colour=<b>")

	p.open(node.URL + "/?country=JPN&group=asia&as_of=2020-01")
	p.mentions("#country-summary", "in Asia")
	p.mentions("#country .unused", "as_of=2020-01")
	p.press(kb.Escape)
	p.has("location.search", "?group=Asia")
	p.shows("main .unused", "")
}

func TestAGroupAndAPublisherGoByTheNamesThatTheNodeGives(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	loadTwoPublishers(node)
	p.open(node.URL + "/?group=north-america&source=wb")
	p.shows("#title", "The largest economies in North America, 2011")
	p.mentions("#subtitle", "from World Bank.")
	p.open(node.URL + "/?group=africa&source=imf")
	p.shows("#subtitle", "No country has a figure from IMF here.")
	p.has("location.search", "?source=IMF&group=Africa")
}
