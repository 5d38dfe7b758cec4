package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

func TestAFigureWhoseReplyIsLostCountsOnce(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"net::ERR_", "409", "410"}
	p.open(node.URL)
	lose := func(country, gdp string) {
		t.Helper()
		node.mute.Store(true)
		p.sendFigure(country, gdp)
		p.mentions("#figure-outcome", "The node did not answer, but it did store "+country)
		node.mute.Store(false)
	}

	lose("Germany", "4.5 trillion")
	p.do(chromedp.Reload())
	p.sendFigure("Germany", "4.5 trillion")
	p.shows("#figure-outcome > p", "Stored Germany, $4.50 trillion (no year). The earlier try had arrived, so it counts once.")
	node.holds(1)

	lose("Peru", "268 billion")
	p.press(kb.Tab + "2023" + kb.Enter)
	p.mentions("#figure-outcome", "The earlier try to store the figure for Peru did arrive, and stands")
	node.holds(2)
	p.click("#figure-outcome .offer")
	p.shows("#figure-outcome > p", "Stored Peru, $268.00 billion (2023).")

	lose("Chile", "335 billion")
	node.undoNewest()
	p.press(kb.Enter)
	p.mentions("#figure-outcome", "has been undone since")
	p.click("#figure-outcome .offer")
	node.ranks("DEU 0 4.5e+12, CHL 0 3.35e+11, PER 2023 2.68e+11")
}

func TestARetryKeepsACorrectionAndAdmitsTheEarlierTry(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"net::ERR_", "404", "412", "422"}
	p.open(node.URL)
	node.deaf.Store(true)
	p.sendFigure("Chile", "300 billion")
	p.mentions("#figure-outcome", "may or may not be stored")
	node.deaf.Store(false)
	node.post(`{"country": "Chile", "gdp": 335e9}`)

	p.do(chromedp.Reload())
	p.mentions("#figure-outcome", "did not answer when you sent the figure for Chile")
	p.sendFigure("Chile", "lots")
	p.mentions("#figure-outcome", "An earlier try to store the figure for Chile went unanswered")
	p.run(`document.querySelector("#figure").reset()`)
	p.sendFigure("Chile", "300 billion")
	p.shows("#figure-outcome td", "Chile | no year | $300.00 billion | $335.00 billion")
	node.holds(1)
	p.click("#figure-outcome .offer")
	node.ranks("CHL 0 3e+11")
}

func TestAFileWhoseReplyIsLostCountsOnce(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"net::ERR_", "409"}
	p.open(node.URL)
	lose := func() {
		t.Helper()
		p.choose("asia.csv", asia)
		node.mute.Store(true)
		p.click("#store")
		p.mentions("#upload-verdict", "may or may not be stored")
		p.shows("#upload-close, #store", "Close | Try again")
		node.mute.Store(false)
	}

	lose()
	p.do(chromedp.Reload())
	p.choose("asia.csv", asia)
	p.mentions("#upload-verdict", "9 figures found. An earlier try to store asia.csv went unanswered, and may have arrived. It will not be stored twice.")
	p.click("#store")
	p.mentions("#upload-outcome", "it counts once")
	node.holds(1)

	lose()
	p.typeIn("#upload [name=source]", "Ours")
	p.mentions("#upload-report dl", "Ours")
	p.click("#store")
	p.mentions("#upload-verdict", "did arrive, and stands")
	p.shows("#store", "Store this too")
	node.holds(2)
}

func TestASlowNodeOffersNoChoiceThatCannotBeHonoured(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"net::ERR_"}
	p.open(node.URL)
	waits := func(dialog, progress string) {
		t.Helper()
		p.press(kb.Escape + kb.Escape)
		p.shows(dialog+" .busy", progress)
		p.shows(dialog+" :enabled", "")
	}

	p.choose("asia.csv", asia)
	p.shows("#store", "Store 9 figures")
	thaw := node.freeze()
	p.click("#store")
	waits("#upload", "Storing…")
	thaw()
	p.shows("#upload-outcome > p", "Stored 9 figures from asia.csv.")

	// The test runs the time limits out, in place of waiting for them.
	p.run(`var limits = []; AbortSignal.timeout = () => limits[limits.push(new AbortController()) - 1].signal`)
	p.click("#ingestions button")
	thaw = node.freeze()
	p.click("#retract")
	waits("#undo", "Undoing…")
	p.run(`limits.forEach(limit => limit.abort())`)
	p.mentions("#undo-progress", "may or may not be undone")
	p.shows("#undo :enabled", "Close | Undo it")
	thaw()
	p.confirmUndo()
	p.shows("dialog, #empty h1", "No figures yet")
}
