package web_test

import (
	"strings"
	"testing"

	"gdprank/node/api"
)

func TestTwoTablesThatNameNoSourceAreNotTakenForOne(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("first?as_of=2012-01", twelve(1, 2009, 2010, 2011))
	node.put("second?as_of=2013-01", strings.ReplaceAll(twelve(1.01, 2011, 2012), "CHN", "ESP"))
	p.open(node.URL + "/?year=2011&since=2009")
	p.mentions("#note", "The ranking mixes ingestions that name no source, and their methods may differ.")
	p.mentions("#legend", "† Its figure for 2009 is not known to be from the same publisher")

	p.open(node.URL + "/?country=JPN&year=2011&compare=CHN")
	p.mentions("#country-summary", "The figure for 2010 is from another ingestion, so the change on the year is unknown.")
	p.shows("#splices", "For Japan, the line breaks where its source changes: "+
		"an ingestion that names no source from 2009; an ingestion that names no source from 2011.")
	p.has(`document.querySelectorAll("#value-line .splice").length`, "1")
	p.says(p.download("#download-lines", "gdp-JPN-CHN.svg"), "For Japan, the line breaks")
}

func TestAnUploadInvitesASourceAndIsStoredWithoutOne(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.open(node.URL)
	p.choose("asia.csv", asia)
	p.mentions("#upload-verdict", "It names no source. Give one under Source")
	p.typeIn("#upload [name=source]", "Ours")
	p.shows("#upload-verdict", "9 figures found. Nothing is stored yet.")

	p.choose("again.csv", asia)
	p.mentions("#upload-verdict", "cannot be chosen by publisher afterwards")
	p.click("#store")
	p.shows("#upload-outcome > p", "Stored 9 figures from again.csv.")
}
