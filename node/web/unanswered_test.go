package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

func TestAWriteWhoseReplyIsLostIsFoundAndTakesNoOtherWritesID(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"net::ERR_", "404"}
	p.open(node.URL)
	node.dying.Store(true)
	p.sendFigure("FRA", "3 trillion")
	p.mentions("#unanswered", "did not answer when you sent “FRA, 3 trillion”")
	p.inView("#unanswered p")
	p.open("about:blank")

	node.dying.Store(false)
	node.down.Store(false)
	p.open(node.URL)
	p.shows("#unanswered :is(p, button)", "The node did not answer, but it did store France, $3.00 trillion (no year). | Undo | Dismiss")
	p.sendFigure("Peru", "268 billion")
	p.shows("#figure-outcome > p", "Stored Peru, $268.00 billion (no year).")
	node.holds(2)
	p.click("#unanswered .undo")
	p.confirmUndo()
	node.ranks("PER 0 2.68e+11")
}

func TestEachUnansweredWriteWaitsUntilItIsSentAgainOrDiscarded(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"net::ERR_", "404", "412"}
	p.open(node.URL)
	node.deaf.Store(true)
	p.choose("asia.csv", asia)
	p.click("#store")
	p.mentions("#unanswered", "asia.csv")
	for _, country := range []string{"Chile", "Peru"} {
		p.sendFigure(country, "300 billion")
		p.mentions("#unanswered", country)
	}
	p.click("#unanswered .offer")
	p.mentions("#unanswered", "The node did not answer.")
	node.deaf.Store(false)
	node.post(`{"country": "Chile", "gdp": 335e9}`)

	// Two tabs hold the same file under the same id.
	other := newPage(t)
	other.failures = p.failures
	other.open(node.URL)
	other.shows("#unanswered button", "Send again | Discard | Send again | Discard | Send again | Discard")
	other.click("#unanswered > :nth-child(3) .dismiss")
	other.shows("#unanswered > :nth-child(3)", "")
	other.run(`document.querySelector("#unanswered .offer").click()`)
	p.run(`document.querySelector("#unanswered .offer")?.click()`)
	other.mentions("#unanswered", "Stored 9 figures from asia.csv.")
	node.holds(2)

	other.do(chromedp.Reload())
	other.shows("#unanswered button", "Send again | Discard")
	other.click("#unanswered .offer")
	other.shows("#unanswered :is(td, .offer)", "Chile | no year | $300.00 billion | $335.00 billion | Store anyway")
	other.click("#unanswered .offer")
	other.mentions("#unanswered", "Stored 1 figure from “Chile, 300 billion”.")
	node.holds(3)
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
