package web_test

import (
	"fmt"
	"strings"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
	"gdprank/node/api/access"
)

func TestADroppedFileIsStoredOnlyOnceConfirmedAndCanBeUndone(t *testing.T) {
	p, nodes := setUp(t, api.Config{})
	p.open(nodes[0].URL)
	p.shows("#empty h1", "No figures yet")
	p.drop("asia.csv", asia)
	p.mentions("#upload-report dl", "2009 to 2011")
	p.shows("#upload-report tbody tr:first-child", "United States $15.60 trillion 2011")
	p.shows("#store", "Store 9 figures")
	nodes[0].holds(0)
	p.click("#store")
	p.shows("#upload-outcome > p", "Stored 9 figures from asia.csv.")
	p.shows("#bars .name", "United States | China | Japan")

	p.mentions("#agreement", " 9 figures stand")
	p.click("#ingestions button")
	p.mentions("#undo-what", "9 figures")
	p.press(kb.Enter) // the safe answer has the focus
	p.shows("dialog", "")
	nodes[2].ranks("USA 2011 1.56e+13, CHN 2011 7.552e+12, JPN 2011 6.233e+12")

	p.click("#ingestions button")
	p.confirmUndo()
	p.shows("#empty h1", "No figures yet")
	p.shows("#ingestions td:last-child", "Undone")
	p.shows("#upload-outcome", "Undone: 9 figures. Dismiss")
	p.mentions("#agreement", " 0 figures stand")
	nodes[2].ranks("")
}

func TestAnUploadAsksForWhatTheFileLacks(t *testing.T) {
	p, nodes := setUp(t, api.Config{})
	p.failures = []string{"422"}
	p.open(nodes[0].URL)

	p.choose("bare.csv", "Country,Ours,Theirs\nFrance,3031,3052\nItaly,2255,2301\nAtlantis,1,2\n")
	p.has("document.activeElement.name", "column")
	p.press("T") // Theirs
	p.mentions("#upload-report", "Atlantis")
	p.has("document.activeElement.name", "column") // the new question does not take the keyboard away
	p.press(kb.Tab + "b")                          // in billions
	p.has(`document.querySelector("#store").disabled`, "true")
	p.click("[name=skip_invalid]")
	p.mentions("#upload-verdict", "It names no year")
	p.typeIn("#upload [name=year]", "2023")
	p.mentions("#upload-report table", "2023")
	p.click("#store")
	p.shows("dialog", "")
	nodes[1].ranks("FRA 2023 3.052e+12, ITA 2023 2.301e+12")

	p.choose("forecast.csv", "Country,Year,GDP\nSpain,2150,2e12\n")
	p.has("document.activeElement.name", "as_of")
	p.mentions("#upload-verdict", "When was it published?")
	p.has(`/=|as_of|pass /.test(document.querySelector("#upload").innerText)`, "false")
	p.shows("#upload-options label", "Date of publication")
	p.press("2024-")
	p.mentions("#upload-verdict", "Write the date of publication as YYYY-MM")
	p.press("04")
	p.mentions("#upload-report table", "2150, projected")

	p.choose("hopeless.csv", "Country,Year,GDP\nSpain,2023,-5\n")
	p.mentions("#upload-report", "Bad rows")
	p.shows("#upload-options label", "")

	p.choose("wrong.csv", "Country,GDP per capita\nSpain,32000\n")
	p.mentions("#upload-verdict", "per capita")
	p.shows("#store", "Read it as GDP per capita")
}

func (p *page) drop(name, content string) {
	p.t.Helper()
	p.run(fmt.Sprintf(`{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%q], %q));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
	}`, content, name))
}

func (p *page) sendFigure(country, gdp string) {
	p.t.Helper()
	p.typeIn("#figure [name=country]", country+kb.Tab+gdp+kb.Enter)
}

const token = "a-token-that-must-stay-out-of-addresses"

func TestTheTokenIsAskedForOnceAndKeptOutOfAddresses(t *testing.T) {
	p, nodes := setUp(t, api.Config{Tokens: access.Tokens{Write: []string{token}}})
	p.failures = []string{"401"}
	nodes[1].post(asia)
	p.open(nodes[0].URL)
	p.typeIn("#token", "wrong"+kb.Enter)
	p.mentions("#token-refused", "refused")
	p.has("sessionStorage.length", "0")
	p.typeIn("#token", token+kb.Enter)
	p.shows("#bars .name", "United States | China | Japan")
	p.mentions("#ingestions", "9 figures")

	if csv := p.download("#download", "gdp-ranking-latest.csv"); !strings.Contains(csv, "2,CHN,China") {
		t.Errorf("the download lacks China:\n%s", csv)
	}
	p.has(fmt.Sprintf(`[location.href, ...performance.getEntries().map(e => e.name)].filter(url => url.includes(%q))`, token), "")

	p.do(chromedp.Reload())
	p.shows("#bars .name", "United States | China | Japan")
	p.click("#forget-token")
	p.mentions("#unlock", "needs its token")
	p.shows("#bars .name", "")
}

func TestAForgottenTokenStaysForgottenAfterBack(t *testing.T) {
	p, node := setUpAlone(t, api.Config{Tokens: access.Tokens{Write: []string{token}}})
	p.failures = []string{"401"}
	node.post(asia)
	// The browser may drop a page from its cache, as when it is slow or a reply is under way. Then the test goes round again.
	await(t, "Back's finding the page in the browser's cache", "true", func() string {
		p.open(node.URL)
		p.typeIn("#token", token+kb.Enter)
		p.click("#show-table")
		p.mentions("#ingestions", "9 figures")
		p.run(`addEventListener("pageshow", event => localStorage.cached = event.persisted, {capture: true}); var first = true`)
		p.click(".wordmark")
		p.has(`window.first`, "undefined")
		p.shows("#bars .name", "United States | China | Japan")
		p.click("#forget-token")
		p.mentions("#unlock", "needs its token")

		p.run("history.back()")
		p.has("location.search", "?tab=table")
		p.mentions("#unlock", "needs its token")
		p.shows("#ranking, #ingestions table", "")
		return p.value("localStorage.cached")
	})
}

func TestWithPublicReadsOnlyAWriteAsksForTheToken(t *testing.T) {
	p, nodes := setUp(t, api.Config{Tokens: access.Tokens{Write: []string{token}}, PublicReads: true})
	p.failures = []string{"401"}
	p.open(nodes[0].URL)
	p.shows("#empty h1", "No figures yet")
	p.sendFigure("Peru", "268 billion")
	p.click("#no-token")
	p.shows("#figure-outcome > p", "Nothing was changed, since that needs a token that may write.")
	p.click("#figure-outcome .offer")
	p.typeIn("#token", token+kb.Enter)
	p.shows("#bars .name", "Peru")
}

func TestTheTokenPromptAlwaysLeavesAWayOn(t *testing.T) {
	const readToken = "a-token-that-may-only-read-the-figures"
	p, node := setUpAlone(t, api.Config{Tokens: access.Tokens{Write: []string{token}, Read: []string{readToken}}})
	p.failures = []string{"401", "403"}
	p.open(node.URL)
	p.mentions("#unlock", "needs its token")
	p.drop("asia.csv", asia)
	p.shows("#token-refused, #upload", "Give the token first, and then drop the file.")
	p.typeIn("#token", readToken+kb.Enter)
	p.shows("#empty h1", "No figures yet")

	p.drop("asia.csv", asia)
	p.shows("#token-refused", "That token may only read. Give one that may write.")
	p.click("#no-token")
	p.shows("#upload-verdict, #store", "Nothing was changed, since that needs a token that may write. | Try again")
	p.click("#store")
	p.typeIn("#token", token+kb.Enter)
	p.shows("#store", "Store 9 figures")
}

func TestThePageWorksWhereTheBrowserBlocksItsStorage(t *testing.T) {
	p, node := setUpAlone(t, api.Config{Tokens: access.Tokens{Write: []string{token}}})
	p.failures = []string{"401"}
	block := cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: `for (const name of ["sessionStorage", "indexedDB"]) {
		Object.defineProperty(window, name, {get() { throw new DOMException("blocked", "SecurityError") }});
	}`}
	if _, err := chromedp.Call(p.ctx, cdppage.AddScriptToEvaluateOnNewDocument, block); err != nil {
		t.Fatal(err)
	}
	p.open(node.URL)
	p.typeIn("#token", token+kb.Enter)
	p.shows("#empty h1", "No figures yet")
	p.sendFigure("Peru", "268 billion")
	p.shows("#bars .name", "Peru")
	p.do(chromedp.Reload())
	p.mentions("#unlock", "needs its token")
}
