package web_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
	"gdprank/node/wire"
)

func TestADialogSaysWhenItsFiguresAreNotTheOnesChosen(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"net::ERR_", "404"}
	node.put("bank", asia)
	for _, dialog := range []struct{ address, menu, cells, before, after string }{
		{"/?country=JPN", "#revised-year", "#revisions td:first-child", "$6,233,000,000,000", "$5,289,000,000,000"},
		{"/?diff=bank&revisions=2011", "#diff-year", "#differences tr:first-child td:nth-child(4)", "$15.60 trillion", "$14.48 trillion"},
	} {
		p.open(node.URL + dialog.address)
		p.shows(".waiting, "+dialog.cells, dialog.before)
		thaw := node.freeze()
		p.pick(dialog.menu, "2009")
		p.mentions("dialog[open].stale .waiting", "for an earlier choice")
		p.has(`document.querySelector("dialog[open] .waiting").getBoundingClientRect().bottom < innerHeight`, "true")
		p.inView("dialog[open] .close")
		thaw()
		p.shows(".waiting, "+dialog.cells, dialog.after)
	}

	p.open(node.URL + "/?country=JPN&compare=Japan,CHN,China")
	p.shows("#line-key .swatch", "Japan | China")
	p.run(`history.pushState(null, "", "?country=JPN&group=Africa"); dispatchEvent(new PopStateEvent("popstate"))`)
	p.shows("#country-summary, #country-history", "Japan is not in the chosen group.")

	p.open(node.URL + "/?country=JPN")
	p.mentions("#country-summary", "ranks 3rd")
	node.cutOff()
	p.mentions("#country .waiting", "may be out of date")
}

func TestAFileThatIsChosenAgainSaysThatItsWithdrawnFigureStaysSo(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"422"}
	node.put("release?as_of=2024-10", twelve(1, 2023))
	node.call(http.MethodDelete, "/v1/ingestions/release/figures/PRT/2023", "", new(wire.Withdrawal))
	p.open(node.URL)
	p.choose("again.csv", twelve(1, 2023))
	p.has("document.activeElement.name", "as_of")
	p.press("2024-10")
	p.mentions("#upload-verdict.warn", "There is nothing to store. 1 figure stays withdrawn.")
}

func TestAReceiptFollowsAWithdrawal(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.open(node.URL)
	withdraw := func(from string) {
		t.Helper()
		p.mentions("#ingestions a", from)
		p.click("#ingestions a")
		p.mentions("#diff-name", from)
		p.click("#differences button")
		p.confirmUndo()
		p.mentions("#diff-summary", "withdrawn")
		p.press(kb.Escape)
	}
	p.sendFigure("Peru", "268 billion")
	withdraw("Peru")
	p.shows("#figure-outcome > p, #ingestions td:last-child", "Undone: Peru, $268.00 billion (no year). | Undone")

	p.choose("asia.csv", asia)
	p.click("#store")
	withdraw("asia.csv")
	p.shows("#upload-outcome .withdrawn", "1 figure has been withdrawn since.")
}

func TestTheDiffOfAnOlderReleaseListsWhatTookEffectApart(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("new?as_of=2024-10&note=autumn.csv", twelve(1, 2022))
	node.put("oldest?as_of=2023-04", "country,year,gdp\nPeru,2022,240e9\n")
	node.put("old?as_of=2024-04", twelve(1.1, 2022)+"Peru,2022,245e9\n")
	p.open(node.URL + "/?diff=old")
	p.shows("#diff-counts > *, #differences td:first-child", "1 revised | 0 added | 12 superseded | 0 unchanged | Peru")
	p.mentions("#diff-warning", "lost to what the cluster held")
	p.click("#diff-counts [data-key=superseded]")
	p.shows("#differences tr:first-child td:first-child", "United States")
	p.pick("#against", "new")
	p.shows("#diff-warning", "")
}

func TestAFormerStateHasItsLastFigure(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.post("country,1989,1990\nSoviet Union,800e9,780e9\nJapan,3050e9,3130e9\n")
	p.open(node.URL + "/?country=SUN")
	p.mentions("#country-summary", "$780.00 billion in 1990, which ranks 2nd of 2 countries with a figure for that year.")
	p.shows("#revisions td:first-child", "$780,000,000,000")
}

func TestABoardNamedByItsCodeKeepsItsUnit(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("growth?board=gdp-growth", `{"country": "Peru", "year": 2023, "value": -0.6}`)
	p.open(node.URL + "/?board=NY.GDP.MKTP.KD.ZG")
	p.shows("#bars b, #figure-series", "−0.6% | Real GDP growth in annual percent")
	p.has(`location.search`, "?board=gdp-growth")
}

func TestAnOfferEndsWithItsBoard(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"422"}
	node.post(twelve(1, 2023))
	node.put("growth?board=gdp-growth", `{"country": "Peru", "year": 2023, "value": -0.6}`)
	p.open(node.URL)
	p.sendFigure("Japan", "1.9")
	p.shows("#figure-outcome .offer", "Store anyway")
	p.pick("#board", "gdp-growth")
	p.shows("#figure-outcome .offer", "")
}

func TestAFileWithNoScaleOrYearIsAskedInThePagesWords(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"422"}
	p.open(node.URL)
	p.choose("bare.csv", "country,gdp\nJapan,4213\nPeru,268\n")
	p.mentions("#upload-verdict", "it names no year either. What are its numbers in?")
	p.choose("gap.csv", "country,year,gdp\nJapan,2023,4213e9\nPeru,,268e9\n")
	p.mentions("#upload-report", "write none, or give such rows a year under More options.")
}
