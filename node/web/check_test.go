package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gdprank/node/api"
)

func TestADoubtedFigureIsComparedAndCanBeStoredAnyway(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"422"}
	p.do(chromedp.EmulateViewport(390, 660))
	node.put("release?as_of=2024-10", twelve(1, 2023))
	p.open(node.URL)
	p.mentions("#ingestions", "12 figures")

	p.sendFigure("Germny", "4.5 trillion")
	p.mentions("#figure-outcome", "Germany")
	p.run(`document.querySelector("#figure").reset()`)

	p.sendFigure("Portugal", "2500")
	p.shows("#figure-outcome td", "Portugal | no year | $2,500 | $1.00 trillion 2023")
	p.mentions("#figure-outcome", "Written as “2500 billion”, it is in line")
	p.inView("#figure-outcome .offer")
	p.press(" billion")
	p.shows("#figure-outcome .offer", "")
	p.press(kb.Enter)
	p.shows("#figure-outcome > p", "Stored Portugal, $2.50 trillion (no year).")
	p.shows("#figure-outcome td", "Portugal no year | $1.00 trillion | $2.50 trillion")

	p.sendFigure("Mexico", "90 trillion")
	p.click("#figure-outcome .offer")
	p.mentions("#figure-outcome .moves", "Mexico 12th to 1st; United States 1st to 2nd")
	p.inView("#figure-outcome > p")
	p.click("#figure-outcome .undo")
	p.confirmUndo()
	p.shows("#figure-outcome", "Undone: Mexico, $90.00 trillion (no year). Dismiss")
}

func TestAFileIsComparedWithWhatTheNodeHolds(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"422"}
	node.put("release?as_of=2024-10&note=autumn.csv", twelve(1, 2023))
	p.open(node.URL)

	p.choose("again.csv", twelve(1, 2023))
	p.has("document.activeElement.name", "as_of")
	p.has(`/=|as_of|pass |later/i.test(document.querySelector("#upload").innerText)`, "false")
	p.press("2024-10")
	p.shows("#upload-verdict:not(.bad, .warn)", "The node already holds this release. There is nothing to store.")
	p.shows("#upload-report", "It came as autumn.csv.")
	p.shows("#upload .actions button:not(.link), .notice", " |  | Close")

	p.choose("ppp.csv", twelve(2, 2023))
	p.mentions("#upload-verdict", "PPP")
	p.shows("#upload .compared tbody tr:first-child", "Brazil 2023 $8.00 trillion $4.00 trillion")
	p.mentions("#upload .compared", "from autumn.csv.")
	p.mentions("#upload-verdict", "If the held figures are the wrong ones, undo them.")
	p.shows("#upload .replaced", "It would replace 12 figures. The largest changes:")
	p.shows("#store", "Store anyway")
	p.click("#store")
	p.shows("#upload-outcome .replaced", "It replaced 12 figures. The largest changes:")
	p.shows("#upload-outcome tbody tr:first-child", "United States 2023 $12.00 trillion $24.00 trillion +100.0%")

	p.choose("mexico.csv", "country,year,gdp\nMEX,2023,7e12\n")
	p.shows("#upload .moves", "In the top ten: Mexico 11th to 10th; Canada 10th to 11th.")
	node.holds(2)
}

func TestTheOutcomeIsInViewAndADoubleClickOpensNothing(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.do(chromedp.EmulateViewport(390, 660))
	node.post(twelve(1, 2023))
	p.open(node.URL)
	p.shows("#title", "The world’s largest economies, 2023")
	p.run(`document.querySelector("#choose").focus()`)
	p.choose("next.csv", twelve(1.1, 2024))
	p.shows("#store", "Store 12 figures")
	p.inView("#store")
	p.do(chromedp.MouseClickXY(p.point("#store", 0.5)))
	p.shows("#upload-outcome > p", "Stored 12 figures from next.csv.")
	p.inView("#upload-outcome > p")

	p.shows("#upload-outcome .undo, #title, #play", "Undo | The world’s largest economies, 2024 | Play")
	p.mentions("#since", "Since 2023")
	x, y := p.point("#bars [data-key=CHN]", 0.5)
	p.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	p.has("location.search", "")
	p.do(chromedp.MouseClickXY(x, y))
	p.has("location.search", "?country=CHN")
}

func TestHeldFiguresWithALaterDateCanBeStoredAnyway(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	p.failures = []string{"422"}
	node.put("release?as_of=2024-10&note=autumn.csv", twelve(1, 2023))
	p.open(node.URL)
	p.choose("winter.csv", twelve(1, 2023))
	p.has("document.activeElement.name", "as_of")
	p.press("2024-12")
	p.mentions("#upload-verdict", "holds these figures already, with another date")
	p.mentions("#upload-report", "It came as autumn.csv.")
	p.shows("#upload .actions button:not(.link)", "Cancel | Store anyway")
	p.click("#store")
	p.shows("#upload-outcome > p", "Stored 12 figures from winter.csv.")
	p.mentions("#sources", "1 Dec 2024")
	node.holds(2)
}
