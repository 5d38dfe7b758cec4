package web_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"gdprank/node/api"
)

// says checks that a file is SVG with no script, and that its texts, a line each, include these.
func (p *page) says(file string, phrases ...string) {
	p.t.Helper()
	var picture struct {
		XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
		Texts   []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(file), &picture); err != nil || strings.Contains(file, "<script") {
		p.t.Fatalf("%v in\n%s", err, file)
	}
	written := strings.Join(picture.Texts, "\n")
	for _, phrase := range phrases {
		if !strings.Contains(written, phrase) {
			p.t.Errorf("the picture lacks %q:\n%s", phrase, written)
		}
	}
}

func TestThePictureHasItsSourceAndDateAndUsersTextStaysText(t *testing.T) {
	const markup = `</text><script>alert(1)</script>&`
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank&as_of=2012-10-24", asia)
	node.post(fmt.Sprintf(`{"country": "Peru", "year": 2011, "gdp": 2e11, "source": "%s\uffff"}`, markup))
	p.open(node.URL + "/?year=2011")
	p.says(p.download("#download-picture", "gdp-ranking-2011.svg"),
		"GDP: 2011", "$7.55 T (2011)", "Data source: World Bank (24 Oct 2012); "+markup, "as known on")
}

func TestACitationKeepsItsFigures(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("bank?source=World+Bank&as_of=2012-10-24", asia)
	p.open(node.URL + "/?group=Asia")
	p.run(`navigator.clipboard.writeText = async text => { window.copied = text }`)
	p.click("#cite")
	p.mentions("#citation", "“The largest economies in Asia, 2011”. GDP in current US dollars. Data source: World Bank (24 Oct 2012). gdprank, as known on")
	p.has(`copied == document.querySelector("#citation").textContent`, "true")

	p.run(`navigator.clipboard.writeText = () => Promise.reject()`)
	p.click("#cite")
	p.mentions("#share-outcome", "Copy the selected text")
	p.has(`String(getSelection()).trim() == copied`, "true")

	node.undoNewest()
	node.post(`{"country": "India", "year": 2011, "gdp": 1.8e12}`)
	p.shows("#bars .name", "India")
	p.run(`location.href = copied.split(" ").at(-1)`)
	p.shows("#connection, #bars .name", "Past | China | Japan")
	p.mentions("#past", "A past view")
	p.click("#show-present")
	p.shows("#connection, #past, #bars .name", "Live | India")
}

func TestAForecastYearSaysSoWhereverItIsTaken(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("fund?source=IMF&as_of=2010-04", asia)
	p.open(node.URL + "/?year=2011")
	p.shows("#title", "The world’s largest economies, 2011 (projected)")
	p.click("#cite")
	p.mentions("#citation", "2011 (projected)")
	p.says(p.download("#download-picture", "gdp-ranking-2011.svg"), "GDP: 2011, projected")
}

func TestACitationWarnsThatItLeavesOutAWriteFromAClockThatIsAhead(t *testing.T) {
	p, node := setUpAlone(t, api.Config{})
	node.put("bank", asia)
	p.open(node.URL)
	p.click("#cite")
	p.mentions("#share-outcome", "Its address keeps these figures")
	node.holdsLater.Store(true)
	p.click("#cite")
	p.mentions("#share-outcome", "its address may show other figures than these")
}
