package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

func TestACountryHasTheRankThatWasJustRead(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("ours?source=Ours", twelve(1, 2022, 2023))
	node.post(`{"country": "Portugal", "year": 2024, "gdp": 1.1e12, "source": "Ours"}`)
	node.post(`{"country": "Cuba", "year": 2020, "gdp": 1.5e12}`)
	p.open(node.URL + "/?top=all")
	p.shows("#bars [data-key=PRT] .rank", "13")
	p.click("#bars [data-key=PRT]")
	p.shows("#country-summary", "$1.10 trillion in 2024, which ranks 13th by the latest figures. That is 100% of the total of the countries ranked for that year. Up 10.0% on 2023 in current dollars.")
	p.has(`document.querySelector("#rank-line svg").ariaLabel`, "From 12th of 12 in 2022 to 13th of 13 in 2024")
	p.press(kb.Escape)

	p.open(node.URL + "/?country=PRT&year=2024")
	p.mentions("#country-summary", "ranks 1st of 1 country with a figure for that year")
	p.open(node.URL + "/?country=CUB&year=2023")
	p.mentions("#country-summary", "It has no figure for 2023. $1.50 trillion in 2020, which ranks 12th by")
}

func TestAChangeIsLikeForLikeAndANewSourceIsMarked(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("fund?source=IMF&as_of=2024-04", "country,2014,2015\nVenezuela,200e9,125e9\n")
	node.put("bank?source=World+Bank&as_of=2024-10", "country,2013,2014\nVenezuela,370e9,480e9\n")
	node.put("ours?source=Ours", "country,year,gdp\nVenezuela,2016,110e9\n")
	p.open(node.URL + "/?country=VEN&year=2015")
	p.mentions("#country-summary", "Down 37.5% on 2014 in current dollars, by the figures of one source for both years.")
	p.shows("#splices", "For Venezuela, the line breaks where its source changes: World Bank from 2013; IMF from 2015; Ours from 2016.")
	p.has(`document.querySelectorAll("#value-line .splice").length`, "2")

	p.open(node.URL + "/?country=VEN")
	p.mentions("#country-summary", "The figure for 2015 is from another source, so the change on the year is unknown.")

	node.post("country,2016,2017\nVenezuela,100e9,120e9\n") // no source, so only its own figures are like
	node.put("ours-again?source=Ours", "country,year,gdp\nVenezuela,2016,111e9\n")
	p.mentions("#country-summary", "Up 20.0% on 2016 in current dollars, by the figures of one ingestion")
}

func TestTheSentenceAndTheChartGiveOneRank(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank&as_of=2024-07", twelve(1, 2022, 2023)+"CUB,2022,1.5e12\n")
	for query, rank := range map[string]string{"": "13th", "&year=latest": "13th", "&year=2023": "12th"} {
		p.open(node.URL + "/?country=PRT&source=World+Bank" + query)
		p.mentions("#country-summary", "ranks "+rank)
		p.shows("#rank-line .marker text", rank+" of "+rank[:2]+" in 2023")
	}
}

func TestRevisionsSayWhyOneStandsAndKeepTheirYearWhenAllAreWithdrawn(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("autumn?source=Ours&as_of=2024-10", "country,2022,2023\nPeru,246e9,268e9\n")
	node.put("spring?source=Ours&as_of=2024-04", "country,year,gdp\nPeru,2023,267e9\n")
	node.put("forecast?source=Ours&as_of=2023-04", "country,year,gdp\nPeru,2023,260e9\n")
	p.open(node.URL + "/?country=PER")
	p.shows("#revisions .standing > :first-child", "Stands: it is the newest release | Superseded by a newer release | Superseded by an actual figure")
	for _, runnerUp := range []string{
		"The runner-up: $267,000,000,000, source Ours (1 Apr 2024).",
		"The runner-up: $260,000,000,000, source Ours (1 Apr 2023).",
		"No other figure would take its place.",
	} {
		p.click("#revisions button")
		p.shows(".runner-up", runnerUp)
		p.run(`var withdrawn = document.querySelectorAll("#revisions s").length + 1`)
		p.confirmUndo()
		p.has(`document.querySelectorAll("#revisions s").length == withdrawn`, "true")
	}
	p.shows("#revisions .standing", "Undone | Undone | Undone")
	p.has(`document.querySelector("#revised-year").value`, "2023")
}
