package web_test

import (
	"strings"
	"testing"

	"gdprank/node/api"
)

func TestAReleaseNamesTheCorrectionsThatItReplacesAndAnUndoWhatStands(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("spring", twelve(1, 2023))
	node.put("fix", `{"country": "FRA", "year": 2023, "gdp": 6.2e12}`)
	p.open(node.URL)
	p.choose("autumn.csv", strings.Replace(twelve(1, 2023), "FRA,2023,60", "FRA,2023,61", 1))
	p.shows("#upload .corrections :is(p, td)", "It would replace 1 correction sent apart from any table: | France | 2023 | $6.20 trillion | $6.10 trillion | −1.6%")
	p.click("#store")
	p.mentions("#upload-outcome .corrections", "It replaced 1 correction")

	p.click("#upload-outcome .undo")
	p.click("#retract")
	p.shows("#undo-title, #undo-outcome p", "This ingestion is undone | "+
		"In its place: 11 figures of the ingestion spring. That is the same as what was undone, and it still counts. | "+
		"In its place: 1 figure of the ingestion fix.")
	p.click("#keep")

	p.open(node.URL + "/?country=FRA")
	p.click("#revisions button")
	p.click("#retract")
	p.shows("#undo-outcome", "In its place: $6,000,000,000,000 of the ingestion spring.")
}

func TestAnUndoNamesItsTwinsAndTheReleaseStaysOut(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"422"}
	node.put("first?as_of=2024-04&note=april.csv", twelve(1, 2023))
	node.put("copy?as_of=2024-05&force=true", twelve(1, 2023))
	p.open(node.URL)
	p.click("#ingestions button")
	p.click("#retract")
	p.mentions("#undo-outcome", "Also undone: the same release as april.csv.")
	p.mentions("#undo-outcome", "Nothing takes the place of 12 figures.")
	p.click("#keep")

	p.choose("nightly.csv", strings.ReplaceAll(strings.Replace(twelve(1, 2023), "gdp", "gdp,as_of", 1), "0\n", "0,2024-06-01\n"))
	p.mentions("#upload-verdict", "the figures of a table that was undone")
	p.mentions("#upload-report", "It came before as ")
	p.shows("#store", "Store anyway")
}
