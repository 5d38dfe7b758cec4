package web_test

import (
	"strings"
	"testing"

	"gdprank/node/api"
)

func TestOldFiguresAreNamedAndRankedOnlyOnRequest(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank&as_of=2024-07", twelve(1, 2023)+"VEN,2014,9.5e12\nCUB,2020,1e11\n")
	p.open(node.URL)
	p.mentions("#subtitle", "The top ten of 12 countries, each by its figure for 2023.")
	p.shows("#note", "Note: Left out for lack of a recent figure: Venezuela (2014), Cuba (2020).")
	p.says(p.download("#download-picture", "gdp-ranking-latest.svg"), "Venezuela (2014)")
	p.open(node.URL + "/?country=VEN")
	p.mentions("#country-summary", "It is not in the latest ranking, for lack of a recent figure. $9.50 trillion in 2014")
	p.open(node.URL + "/?country=VEN&year=latest")
	p.mentions("#country-summary", "$9.50 trillion in 2014, which ranks 4th by each country’s last known figure.")

	p.open(node.URL)
	p.click("#old-figures")
	p.has("location.search", "?year=latest")
	p.shows("#bars [data-key=VEN] .rank, #note, main .unused", " | 4 | ")
	p.mentions("#subtitle", "14 countries, each by its latest figure.")
	if table := p.download("#download", "gdp-ranking-last-known.csv"); !strings.Contains(table, "Venezuela") {
		t.Errorf("the download is of another ranking:\n%s", table)
	}
	p.click("#cite")
	p.mentions("#citation", "&year=latest")
	p.click("#old-figures")
	p.has("location.search", "")

	node.post(`{"country": "CUB", "year": 2021, "gdp": 1.1e11}`)
	p.mentions("#subtitle", "The top ten of 13 countries. The reference year is 2023.")
}

func TestAPastYearSaysWhichRowsOverlapAndWhoseMembersAGroupHas(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.post("country,year,gdp\nUSA,1988,5200e9\nSoviet Union,1988,780e9\nRussia,1988,550e9\n")
	p.open(node.URL + "/?year=1988")
	p.shows("#bars [data-key=RUS] .detail, #table td small:not(:empty)", "Part of Soviet Union | Part of Soviet Union")
	p.pick("#group", "G7")
	p.mentions("#note", "The countries in the G7 are those of ")
}

func TestABarGlowsOnlyForACrossingWithinOnePublishersFigures(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank", "country,year,gdp\nITA,2021,21e11\nRUS,2021,18e11\nITA,2022,20e11\nRUS,2022,22e11\n")
	node.put("fund?source=IMF", "country,year,gdp\nITA,2023,23e11\nRUS,2023,20e11\n")
	p.open(node.URL + "/?year=2021")
	p.shows("#bars .name, #last-year", "Italy | Russia | 2023")
	p.run(`window.glowed = new Set();
		new MutationObserver(() => document.querySelectorAll("#bars .glowing .name").forEach(name => glowed.add(name.textContent)))
			.observe(document.querySelector("#bars"), {subtree: true, attributes: true})`)
	p.click("#play")
	p.shows("#title, #bars .name", "The world’s largest economies, 2023 | Italy | Russia")
	p.has("[...glowed]", "Russia")
}
