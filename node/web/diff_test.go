package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

func TestAnIngestionIsNamedOpensItsDiffAndGivesUpAFigure(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("old?source=World+Bank&as_of=2012-04-01&note=spring.csv", asia)
	p.open(node.URL)
	p.choose("<b>autumn.csv", "country,year,gdp,as_of\nUSA,2011,15600e9,2012-10-01\nJapan,2011,7600e9,2012-10-01\nIndia,2010,1700e9,2012-10-01\n")
	p.click("#store")
	p.shows("#upload-outcome:focus > p", "Stored 3 figures from <b>autumn.csv.")
	p.shows("#ingestions td:nth-child(2)", "<b>autumn.csv GDP · 3 figures · 2010 to 2011 | spring.csv GDP · 9 figures · 2009 to 2011")
	p.mentions("#ingestions", "World Bank (1 Apr 2012)")

	p.run(`document.querySelector("#ingestions a").focus()`)
	p.press(kb.ArrowRight + kb.ArrowDown + kb.ArrowLeft)
	p.shows(":focus", "spring.csv")
	p.press(kb.ArrowUp + kb.Enter)
	p.shows("#diff-name, #diff-counts > *", "<b>autumn.csv | 1 revised | 1 added | 1 unchanged")
	p.mentions("#diff-moves", "Japan 3rd to 2nd")
	p.shows("#differences td", "Japan | 2011 | $6.23 trillion | $7.60 trillion | +21.9% | Withdraw")
	p.click("#differences button")
	p.mentions("#undo-what", "Japan, $7,600,000,000,000 (2011)")
	p.confirmUndo()
	p.shows("#differences td:last-child", "Undone")
	node.ranks("USA 2011 1.56e+13, CHN 2011 7.552e+12, JPN 2011 6.233e+12, IND 2010 1.7e+12")

	p.pick("#against", "old")
	p.pick("#diff-year", "2011")
	p.shows("#diff-counts > *", "1 revised | 0 added | 1 dropped | 1 unchanged")
	p.click("#diff-counts [data-key=dropped]")
	p.shows("#differences td", "China | 2011 | $7.55 trillion | none | dropped | Withdraw")
	p.has(`location.search.replace(/diff=\w+/, "diff=ID")`, "?diff=ID&against=old&changes=dropped&revisions=2011")
	p.click("#differences button")
	p.confirmUndo()
	node.ranks("USA 2011 1.56e+13, JPN 2011 6.233e+12, CHN 2010 6.087e+12, IND 2010 1.7e+12")

	p.open(node.URL + "/?country=USA")
	p.click("#revisions button")
	p.confirmUndo()
	p.shows("#revisions .standing", "Stands: there is no other Withdraw | Undone")
}

func TestALackingFigureIsNoCauseToWithdrawItUnlessALaterReleaseDroppedIt(t *testing.T) {
	const shorter = "country,2010,2011\nUSA,15049e9,15600e9\nJapan,5759e9,6233e9\nChina,6087e9,\n"
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank&as_of=2012-04&note=spring.csv", asia)
	node.put("later?source=World+Bank&as_of=2012-10&note=autumn.csv", shorter)
	node.put("fund?source=IMF&as_of=2012-11&note=fund.csv", shorter)
	node.put("gap?source=World+Bank&as_of=2012-12&note=gap.csv", "country,2009,2011\nUSA,14478e9,15600e9\nJapan,5289e9,6233e9\nChina,5102e9,7552e9\n")
	node.put("bare?as_of=2012-01", asia)
	node.put("bare-too?as_of=2012-02", shorter)
	for _, pair := range []struct{ address, warning string }{
		{"diff=bare-too&against=bare", "neither names a source. Its lacking a figure is no cause to withdraw it."},
		{"diff=later&against=bank&revisions=2009", "“autumn.csv” does not cover 2009. Its lacking a figure there is no cause"},
		{"diff=gap&against=bank", "“gap.csv” does not cover 2010. Its lacking a figure there is no cause"},
		{"diff=fund&against=bank", "it is from IMF, and the other from World Bank. Its lacking a figure is no cause"},
	} {
		p.open(node.URL + "/?changes=dropped&" + pair.address)
		p.mentions("#dropped-warning", pair.warning)
		p.click("#differences button")
		p.mentions("#undo-warning", pair.warning)
	}
	p.mentions("#undo-what", "spring.csv\n9 figures: GDP, source World Bank (1 Apr 2012), received")

	p.open(node.URL + "/?changes=dropped&diff=later&against=bank&revisions=2011")
	p.click("#differences button")
	p.mentions("#undo-what", "China")
	p.shows("#dropped-warning, #undo-warning", " | ")
}

func TestFiguresThatRoundAlikeAreToldApart(t *testing.T) {
	const told = "China | 2011 | $7.5520 trillion | $7.5521 trillion | +0.001%"
	p, node := setUpAlone(t, api.Config{})
	node.put("bank", asia)
	p.open(node.URL)
	p.choose("saved.csv", "country,year,gdp\nChina,2011,7552.1e9\nUSA,2011,15600e9\n")
	p.shows("#upload .effect td", told)
	p.click("#store")
	p.mentions("#ingestions a", "saved.csv")
	p.click("#ingestions a")
	p.shows("#differences td", told+" | Withdraw")
}

func TestALongListGrowsOnRequestUpToALimit(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	var years []int
	for year := 1930; year < 2020; year++ {
		years = append(years, year)
	}
	node.put("long?as_of=2020-06", twelve(1, years...))
	p.open(node.URL + "/?diff=long")
	for _, rows := range []string{"20", "80", "320"} {
		p.has(`document.querySelectorAll("#differences tbody tr").length`, rows)
		p.shows("#diff-more, #diff-rest", "Show more")
		p.click("#diff-more")
	}
	p.has(`document.querySelectorAll("#differences tbody tr").length`, "1000")
	p.shows("#diff-more, #diff-rest", "These are the first 1,000. Choose a year to see the others.")
	p.pick("#diff-year", "2000")
	p.has(`document.querySelectorAll("#differences tbody tr").length`, "12")
	p.shows("#diff-more, #diff-rest", "")
}
