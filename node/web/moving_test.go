package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

// drag moves the slider with the real pointer, through places that are shares of its width.
func (p *page) drag(shares ...float64) {
	p.t.Helper()
	for i, share := range shares {
		x, y := p.point("#year", share)
		p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y, heldIf(i > 0)))
		if i == 0 {
			p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
		}
		if i == len(shares)-1 {
			p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
		}
	}
}

func heldIf(held bool) chromedp.MouseOption {
	if held {
		return chromedp.ButtonLeft
	}
	return chromedp.ButtonNone
}

func TestBackGoesToTheViewBefore(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.post(asia)
	p.open(node.URL)
	p.shows("#last-year", "2011")

	p.drag(0.99, 0.5, 0.01)
	p.shows("#chosen-year, #title", "The world’s largest economies, 2009")
	p.click("#play")
	p.shows("#title, #play", "The world’s largest economies, 2011 | Play")
	p.has(`document.querySelector("#bars [data-key=CHN]").search`, "?year=2011&country=CHN")
	p.click("#show-table")
	p.click("#table [data-key=CHN]")

	for _, step := range []string{
		"?year=2011&tab=table&country=CHN China, 2011",
		"?year=2011&tab=table Largest economies, 2011, table",
		"?year=2011 Largest economies, 2011",
		"?year=2009 Largest economies, 2009",
	} {
		p.has(`location.search + " " + document.title`, step+" · gdprank")
		p.run("history.back()")
	}
	p.has(`location.search + document.title`, "Largest economies · gdprank")

	p.mentions("#subtitle", "each by its figure for 2011")
	p.drag(0.99) // a click where the slider rests
	p.has("location.search", "?year=2011")
}

func TestWaitingShows(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"net::ERR_"}
	node.post(twelve(1, 1960, 2010))
	p.open(node.URL + "/?year=2010")
	p.shows("#connection, #chosen-year, #first-year", "Live | 2010 | 1960")

	thaw := node.freeze()
	p.drag(0.01)
	p.shows("#connection, #waiting, #chosen-year", "Waiting | Waiting for “Largest economies, 1960”. The chart still shows “Largest economies, 2010”. | 2010")
	thaw()
	p.shows("#connection, #waiting, #chosen-year", "Live |  | 1960")

	node.cutOff()
	p.shows("#connection, #agreement, #members table", "Offline | The node does not answer, so the state of the cluster is unknown.")
}

func TestAPhoneHasASteadySliderAndWholeNames(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.post(`[{"country": "USA", "year": 2023, "gdp": 27e12}, {"country": "USA", "year": 2010, "gdp": 15e12},
		{"country": "ARE", "year": 2029, "gdp": 688.88e9, "projected": true, "source": "Ours"},
		{"country": "VCT", "year": 2023, "gdp": 1e9}, {"country": "COD", "year": 2022, "gdp": 66e9},
		{"country": "GBR", "year": 2023, "gdp": 3e12}]`)
	const slider = `(box => [box.x, box.width])(document.querySelector("#year").getBoundingClientRect())`
	for _, width := range []int64{320, 390} {
		p.do(chromedp.EmulateViewport(width, 660))
		p.open(node.URL)
		p.shows("#bars li:nth-child(3) .name, #play", "United Arab Emirates | Play")
		p.mentions("#source", "Ours")
		p.has(`[...document.querySelectorAll("#bars .name")].filter(e => e.scrollWidth > e.clientWidth || e.offsetHeight > 32).map(e => e.innerText)`, "")
		p.has("document.documentElement.scrollWidth <= innerWidth", "true")
		p.run("var before = " + slider)
		p.drag(0.01)
		p.shows("#chosen-year", "2010")
		p.has(fmt.Sprintf("String(before) == %s && before[1] > 250", slider), "true")
	}
}

func TestListsAreOneStopAndKeepTheFocus(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.post(twelve(1, 2022, 2023))
	p.open(node.URL + "/?tab=table&top=all")
	p.shows("#table tr:last-child a, #last-year", "Portugal | 2023")

	p.run(`document.querySelector("#show-all").focus()`)
	p.press(kb.Tab + kb.End + kb.ArrowUp)
	p.shows(":focus", "Mexico")
	p.press(kb.Tab)
	p.shows(":focus", "Play")
	p.press(kb.Tab + kb.End)
	p.has("location.search", "?year=2023&top=all&tab=table")

	p.open(node.URL)
	p.shows("#bars li:nth-child(10) .name", "Canada")
	p.run(`document.querySelector("#show-all").focus()`)
	p.press(kb.Tab + kb.End)
	node.post(`{"country": "Mexico", "year": 2023, "gdp": 3.5e12}`)
	p.shows("a:focus .name", "Mexico")

	p.press(kb.Enter)
	p.shows("#country-name", "Mexico")
	node.undoNewest()
	p.shows("#bars li:nth-child(10) .name", "Canada")
	p.press(kb.Escape)
	p.shows("a:focus .name", "United States")
}

func TestAReloadAndPlayKeepTheReadersPlace(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank&as_of=2024-07", twelve(1, 2019, 2023)+"USA,2020,12e12\nUSA,2025,13e12\n")
	p.do(chromedp.EmulateViewport(320, 400))
	p.open(node.URL + "/?top=all")
	p.shows("#bars li:last-child .name, #play", "Portugal | Play")
	p.mentions("#source", "World Bank")
	p.run("scrollTo(0, 700)")
	p.do(chromedp.Reload())
	p.shows("#bars li:last-child .name, #play", "Portugal | Play")
	p.has("Math.abs(scrollY - 700) < 50 || scrollY", "true")

	p.do(chromedp.EmulateViewport(320, 660))
	p.open(node.URL + "/?year=2019")
	p.shows("#chosen-year, #play", "Play | 2019")
	p.mentions("#source", "World Bank")
	p.click("#play")
	p.run(`var place = () => document.querySelector("#play").getBoundingClientRect().top, start = place(), strayed = 0;
		new MutationObserver(() => strayed = Math.max(strayed, Math.abs(place() - start)))
			.observe(document.querySelector("#chosen-year"), {childList: true})`)
	p.shows("#chosen-year, #play", "Play | 2025")
	p.has("strayed < 2 || strayed", "true")
}

func TestNoTableIsCutOffOnAPhone(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.do(chromedp.EmulateViewport(320, 660))
	node.put("spring?source=World+Development+Indicators&as_of=2024-04", twelve(1, 2022, 2023))
	node.put("autumn?source=International+Monetary+Fund&as_of=2024-10&note=autumn.csv", twelve(1.1, 2023))
	// cut lists the tables that are wider than their place, each with whether it has the shadow that says that it scrolls.
	const cut = `[...document.querySelectorAll(":not(.unseen):has(> table)")].filter(e => e.scrollWidth > e.clientWidth)
		.map(e => e.id + (getComputedStyle(e).backgroundImage.includes("gradient") ? " scrolls" : " is cut"))`
	for _, view := range []struct{ address, table, want string }{
		{"?country=PRT&compare=USA", "#revisions", ""},
		{"?diff=autumn", "#differences", ""},
		{"?tab=table&since=2022", "#table", "table scrolls"},
	} {
		p.open(node.URL + "/" + view.address)
		p.mentions(view.table, "$")
		p.mentions("#ingestions", "autumn.csv")
		p.has(cut, view.want)
		p.has("document.documentElement.scrollWidth <= innerWidth", "true")
	}
}

func TestMovesKeepTheirFiguresWholeOnAPhone(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.do(chromedp.EmulateViewport(320, 660))
	node.put("bank?source=World+Bank", "country,year,gdp\nSTP,2013,267.04e6\nSTP,2023,603.24e6\nVEN,2013,371.01e9\n")
	node.post(`{"country": "VEN", "year": 2023, "gdp": 86.7e9, "source": "IMF"}`)
	p.open(node.URL + "/?since=2013&sort=change")
	p.mentions("#bars", "World Bank · 1st of 2 in 2013: $371.01 billion")
	p.has(`[...document.querySelectorAll("#bars :is(b, .detail)")].filter(e => {
		const [box, row] = [e.getBoundingClientRect(), e.closest("a").getBoundingClientRect()];
		return e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 2 || box.top < row.top || box.bottom > row.bottom;
	}).map(e => e.innerText)`, "")
}
