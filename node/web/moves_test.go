package web_test

import (
	"testing"

	"gdprank/node/api"
)

func TestMovesAreCountedOnlyFromAYearBeforeTheOneShown(t *testing.T) {
	const offered = `[...document.querySelector("#since").options].map(option => option.value).filter(Boolean)`
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank&as_of=2012-10", asia)
	node.put("fund?source=IMF&as_of=2012-04", "country,2013,2014\nJapan,6300e9,6400e9\n")
	p.open(node.URL)
	p.has(offered, "2010,2009")
	p.shows("#no-moves", "")
	p.open(node.URL + "/?year=2014")
	p.has(offered, "2013,2011,2010,2009")
	p.pick("#since", "2013")
	p.mentions("#bars .detail", "1st of 1 in 2013, projected: $6.30 trillion")

	for _, since := range []string{"2011", "2013"} {
		p.open(node.URL + "/?sort=rise&since=" + since)
		p.shows("#no-moves", "There are no moves since "+since+" to show: no country has both a figure for that year and a later one.")
		p.shows("#title, #sort, #bars .rank", "The world’s largest economies, 2011 | 1 | 2 | 3")
	}
	p.pick("#since", "2009")
	p.shows("#no-moves, #bars .rank", " | 1 = | 2 ▲ 1 | 3 ▼ 1")
}

func TestMovesAreCountedAmongTheCountriesWithBothFigures(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.post(twelve(1, 2022, 2023) + "USA,2021,12e12\nPRT,2021,1e12\n")
	p.open(node.URL + "/?since=2021&sort=fall")
	p.shows("#bars [data-key=PRT] :is(.rank, .detail)", "12 = | 2nd of 2 in 2021: $1.00 trillion")
	p.shows("#note", "Note: Places gained or lost are counted among the 2 countries with a figure for 2021 and a later one.")
	p.says(p.download("#download-picture", "gdp-ranking-latest.svg"), "No. 2 in 2021", "among the 2 countries")
	p.pick("#since", "2022")
	p.shows("#bars [data-key=USA] .detail, #note", "1st of 12 in 2022: $12.00 trillion | ")

	p.open(node.URL + "/?since=1990&sort=rise")
	p.shows("#no-moves, #title", "There are no moves since 1990 to show: no country has both a figure for that year and a later one. | The world’s largest economies, 2023")
}
