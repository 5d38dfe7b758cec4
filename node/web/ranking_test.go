package web_test

import (
	"fmt"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

func TestBarsFollowAWriteToAnotherNode(t *testing.T) {
	p, nodes := setUp(t, api.Config{})
	p.prefer("prefers-reduced-motion", "no-preference")
	p.open(nodes[0].URL)
	p.mentions("#first-figure", "curl "+nodes[0].URL+"/v1/ingestions")

	nodes[1].post(`[{"country": "Japan", "year": 2023, "gdp": 4.2e12, "source": "Cabinet Office"},
		{"country": "India", "year": 2030, "gdp": 2.1e12, "projected": true}]`)
	p.shows("#bars a", "1 Japan $4.20 trillion 2023 Cabinet Office | 2 India $2.10 trillion 2030, projected")
	p.shows("#empty", "")
	p.has(`[...document.querySelectorAll(".bar")].map(bar => bar.getBoundingClientRect().width).reduce((a, b) => (a / b).toFixed(2))`, "2.00")
	p.has(`document.getAnimations().length`, "0")

	p.run(`var glided = new Set(); addEventListener("transitionrun", e => e.propertyName == "translate" && glided.add(e.target.firstChild.dataset.key))`)
	nodes[2].post(`{"country": "Germany", "year": 2022, "gdp": 4.5e12}`)
	p.shows("#bars .name", "Germany | Japan | India")
	p.has(`[...glided].sort()`, "DEU,IND,JPN")
	p.shows("#bars .older .name, #bars .projected .name", "Germany | India")
	p.shows(".key", "From a year before 2023 | Projection")
	p.shows("#table tbody tr:first-child td", "1 | Germany | $4,500,000,000,000 | 2022 | 41.7% | ")
}

func TestTheAddressKeepsTheView(t *testing.T) {
	p, nodes := setUp(t, api.Config{})
	nodes[1].post(asia)
	for i, country := range []string{"FRA", "DEU", "ITA", "ESP", "BRA", "IND", "CAN", "TUV"} {
		nodes[1].post(fmt.Sprintf(`{"country": %q, "year": 2010, "gdp": %de11}`, country, 9-i))
	}
	nodes[2].post(`{"country": "China", "year": 2010, "gdp": 6e12, "source": "early", "as_of": "2011-04"}`)
	nodes[2].post(`{"country": "China", "year": 2010, "gdp": 6.1e12, "source": "late", "as_of": "2012-04"}`)
	p.open(nodes[0].URL + "/?year=2009")
	p.shows("#bars .name", "United States | Japan | China")

	p.click("#play")
	p.shows("#title", "The world’s largest economies, 2011")
	p.shows("#bars .name", "United States | China | Japan")
	p.shows("#play", "Play")

	p.run(`document.querySelector("#year").focus()`)
	p.press(kb.ArrowLeft)
	p.mentions("#subtitle", "The top ten of 11 countries")
	p.click("#show-all")
	p.shows("#bars li:nth-child(11) .name", "Tuvalu")
	p.click("#bars [data-key=CHN]")
	p.has("location.search", "?year=2010&top=all&country=CHN")

	p.do(chromedp.Reload())
	p.shows("#title", "The world’s economies by size, 2010")
	p.mentions("#country-summary", "in 2010, which ranks 2nd")
	p.mentions("#revisions", "early (1 Apr 2011)")
	p.shows("#revisions .standing > :first-child", "Stands: it is the newest release | Superseded by a newer release | Superseded by a later write")
	p.has(`document.querySelector("#rank-line svg").ariaLabel`, "From 3rd of 3 in 2009 to 2nd of 3 in 2011")

	p.run("history.back()")
	p.has("location.search", "?year=2010&top=all")
	p.shows("dialog", "")
}

func TestKeyboardAlone(t *testing.T) {
	p, nodes := setUp(t, api.Config{})
	nodes[1].post(asia)
	p.open(nodes[0].URL)
	p.shows("#bars .name", "United States | China | Japan")
	p.shows("#last-year", "2011")

	p.run(`document.querySelector("#show-all").focus()`)
	p.press(kb.Tab + kb.ArrowDown + kb.ArrowDown)
	p.shows(":focus .name", "Japan")
	nodes[2].post(`{"country": "Japan", "year": 2011, "gdp": 2e13}`)
	p.shows(":focus .rank, :focus .name", "1 | Japan")

	p.press(kb.Enter)
	p.shows("#revisions td:first-child", "$20,000,000,000,000 | $6,233,000,000,000")
	p.run(`document.querySelector("#revised-year").focus()`)
	p.press(kb.ArrowDown)
	p.shows("#revisions td:first-child", "$5,759,000,000,000")
	p.has("location.search", "?country=JPN&revisions=2010")
	p.press(kb.Escape)
	p.shows(":focus .name", "Japan")

	p.press(kb.Tab + kb.Tab + kb.Home) // past Play, to the slider
	p.has("location.search", "?year=2009")
	p.shows("#bars .name", "United States | Japan | China")
}

func TestALostConnectionMends(t *testing.T) {
	p, nodes := setUp(t, api.Config{})
	p.failures = []string{"net::ERR_"}
	nodes[1].post(asia)
	p.open(nodes[0].URL)
	p.shows("#members td:nth-child(4)", "This node | Agrees | Agrees")
	p.shows("#bars .name", "United States | China | Japan")

	nodes[0].cutOff()
	p.mentions("#lost", "The connection to the node is lost")
	p.shows("#bars .name", "United States | China | Japan")
	nodes[1].post(`{"country": "Tuvalu", "gdp": 3e13}`)
	nodes[2].stop()
	nodes[0].down.Store(false)
	p.shows("#bars .name", "Tuvalu | United States | China | Japan")
	p.shows("#connection, #lost", "Live | ")
	p.mentions("#ingestions", "Tuvalu")
	p.shows("#members td:is(:nth-child(1), :nth-child(3))", "node-1 | alive | node-2 | alive | node-3 | left")
}

func TestAHiddenTabGivesUpItsStream(t *testing.T) {
	p, nodes := setUp(t, api.Config{})
	p.open(nodes[0].URL)
	p.shows("#connection", "Live")
	await(t, "open streams", 1, nodes[0].streams.Load)

	other, closeOther := chromedp.NewContext(browser, chromedp.WithNewWindow(false))
	defer closeOther()
	if _, err := chromedp.Call(other, cdppage.BringToFront, struct{}{}); err != nil {
		t.Fatal(err)
	}
	await(t, "open streams", 0, nodes[0].streams.Load)
	nodes[1].post(asia)
	if _, err := chromedp.Call(p.ctx, cdppage.BringToFront, struct{}{}); err != nil {
		t.Fatal(err)
	}
	p.shows("#bars .name", "United States | China | Japan")
}

func TestMarkupStaysTextAndFitsAPhone(t *testing.T) {
	const markup = `<img/src=x/onerror=alert(1)><script>alert(2)</script><blink>with-no-space-to-break-at</blink>`
	p, nodes := setUp(t, api.Config{})
	p.failures = []string{"404"}
	p.do(chromedp.EmulateViewport(360, 740))
	nodes[1].post(asia)
	nodes[1].post(fmt.Sprintf(`{"country": "Japan", "year": 2011, "gdp": 1e12, "source": %q}`, markup))
	p.open(nodes[0].URL)
	for _, place := range []string{"#bars", "#sources", "#ingestions"} {
		p.mentions(place, markup)
	}
	p.has("document.documentElement.scrollWidth <= innerWidth", "true")
	p.click("#bars [data-key=JPN]")
	p.mentions("#revisions", markup)
	p.has(`document.querySelectorAll("blink").length`, "0")

	p.open(nodes[0].URL + "/?year=<blink>&country=<blink>")
	p.mentions("#country-summary", "<blink>")
	p.shows("#title", "The world’s largest economies, 2011")
}
