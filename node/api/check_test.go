package api

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gdprank/node/wire"
)

// economies are made-up figures, in billions.
var economies = []struct {
	code     string
	billions float64
}{{"USA", 27000}, {"CHN", 18000}, {"DEU", 4500}, {"JPN", 4200}, {"IND", 3500}, {"GBR", 3300}, {"FRA", 3000}, {"ITA", 2300}, {"BRA", 2200}, {"CAN", 2100}, {"MEX", 1800}, {"TUV", 0.06}}

// table has a row for each economy and year, with the figures times a factor.
func table(factor float64, years ...string) string {
	text := "country,year,gdp\n"
	for _, e := range economies {
		for _, year := range years {
			text += fmt.Sprintf("%s,%s,%.0f\n", e.code, year, e.billions*1e9*factor)
		}
	}
	return text
}

// holding starts a node with a release for 2022 and 2023.
func holding(t *testing.T) *peer {
	p := start(t)
	p.expect(201, "PUT /v1/ingestions/release?as_of=2024-10", table(1, "2022", "2023"))
	return p
}

func TestWhatDisagreesWithAHeldTableIsRefusedByNameAndForceStoresIt(t *testing.T) {
	t.Parallel()
	p := holding(t)
	for _, c := range []struct{ query, body, needs, says string }{
		{"", `{"country": "Tuvalu", "year": 2023, "gdp": "62 trillion"}`, "[unit force]", "Tuvalu in 2023 is 62 trillion, against 60 million (ingestion release, published 2024-10-01)"},
		{"", `{"country": "France", "year": 2023, "gdp": 3030.9}`, "[unit force]", "a billion times too small. With unit=billion,"},
		{"unit=million", `{"country": "France", "year": 2023, "gdp": 3030.9}`, "[unit force]", "With unit=billion,"},
		{"", `{"country": "France", "year": 2023, "gdp": "3 billion"}`, "[unit force]", "Correct it where it is written"},
		{"", `{"country": "France", "year": 2013, "gdp": 1e14}`, "[force]", "against 3 trillion in 2022"},
		{"", `{"country": "Japan", "gdp": 591.9e12}`, "[force]", "currency"},
		{"as_of=2024-12", table(1.5, "2023"), "[force]", "only 0 of the 12 figures"},
		{"as_of=2024-12", table(1e-3, "2023"), "[unit force]", "With unit=thousand,"},
		{"", "country,2014,2015,2016,2017,2018,2019,2020,2021,2022,2023\nFRA" + strings.Repeat(",3e11", 10), "[force]", "10 of 10 figures are over 5 times off"},
		{"", table(0.1, "2024"), "[force]", "12 figures are over 5 times off the latest"},
		{"", table(1e-3, "2024"), "[unit force]", "With unit=thousand,"},
		{"", strings.Replace(table(1, "2024"), "TUV,2024,60000000", "TUV,2024,6e13", 1), "[force]", "1 figure is over 625 times off the latest"},
		{"", table(1.01, "2023"), "[as_of force]", "would replace 12 figures"},
		{"", table(1.01, "none"), "[year force]", "would hide 12 figures"},
	} {
		for _, query := range []string{c.query, c.query + "&dry_run=true"} {
			refusal := as[wire.Problem](p.expect(422, "POST /v1/ingestions?"+query, c.body))
			if fmt.Sprint(refusal.Needs) != c.needs || !strings.Contains(refusal.Detail, c.says) || refusal.Compared[0].Ingestion != "release" {
				t.Errorf("%.60s needs %v: %s\nwant %s: …%s…", c.body, refusal.Needs, refusal.Detail, c.needs, c.says)
			}
		}
		id := as[wire.Receipt](p.expect(201, "POST /v1/ingestions?force=true&"+c.query, c.body)).ID
		p.expect(200, "PUT /v1/ingestions/"+id+"?"+c.query, c.body) // a repeat is not judged again
		p.expect(200, "DELETE /v1/ingestions/"+id, "")
	}
	p.expect(201, "POST /v1/ingestions?unit=billion", `{"country": "France", "year": 2023, "gdp": 3030.9}`)
	p.expect(422, "POST /v1/ingestions", `{"country": "France", "year": 2023, "gdp": 3030.9}`) // a correction keeps the evidence
}

func TestOnlyTablesThatStandAreEvidence(t *testing.T) {
	t.Parallel()
	p := start(t)
	for _, gdp := range []float64{10, 27e12, 4.23} {
		p.expect(201, "POST /v1/ingestions?year=2023", figure("USA", gdp))
	}
	p.expect(201, "PUT /v1/ingestions/release?as_of=2024-10", table(1, "2023"))
	p.expect(201, "POST /v1/ingestions?year=2012", figure("USA", 10))      // over ten years away
	p.expect(201, "POST /v1/ingestions", table(0.01, "2020"))              // a table is compared year by year
	p.expect(201, "POST /v1/ingestions?as_of=2024-12", table(1.2, "2023")) // a revision
	p.expect(201, "POST /v1/ingestions?year=2023", figure("KEN", 10))      // no table has it
	jump := strings.Replace(table(1.1, "2027"), "TUV,2027,66000000", "TUV,2027,6e9", 1)
	p.expect(201, "POST /v1/ingestions?as_of=2024-12", jump) // one country's series may jump, in a year with no reference
	empty := holding(t)
	empty.expect(200, "DELETE /v1/ingestions/release", "")
	empty.expect(201, "POST /v1/ingestions?year=2023", figure("USA", 10))
}

func TestTheReceiptSaysWhatChangedAndWhoMoved(t *testing.T) {
	t.Parallel()
	p := holding(t)
	tell := func(r reply) string {
		receipt := as[wire.Receipt](r)
		text := fmt.Sprint(receipt.Replaced)
		for _, c := range receipt.Changes[:min(len(receipt.Changes), 2)] {
			text += fmt.Sprintf(", %s %d %g>%g", c.Country, *orZero(c.Year), c.From/1e9, c.To/1e9)
		}
		for _, m := range receipt.Moves {
			text += fmt.Sprintf(", %s #%d>%d", m.Country, *orZero(m.From), *orZero(m.To))
		}
		return text
	}
	p.equal(tell(p.expect(201, "POST /v1/ingestions?year=2023", figure("FRA", 3000e9))), "0")
	p.equal(tell(p.expect(201, "PUT /v1/ingestions/mexico?year=2023", figure("MEX", 2150e9))), "1, MEX 2023 1800>2150, MEX #11>10, CAN #10>11")
	p.equal(tell(p.expect(200, "PUT /v1/ingestions/mexico?year=2023", figure("MEX", 2150e9))), "0")
	p.equal(tell(p.expect(200, "POST /v1/ingestions?dry_run=true", figure("JPN", 5000e9))), "1, JPN 0 4200>5000, JPN #4>3, DEU #3>4")
	revised := p.expect(201, "POST /v1/ingestions?as_of=2024-12", table(1.1, "2022"))
	p.equal([]any{tell(revised), len(as[wire.Receipt](revised).Changes)}, "[12, USA 2022 27000>29700, CHN 2022 18000>19800 10]")
}

func orZero(n *int) *int {
	if n == nil {
		return new(0)
	}
	return n
}

func TestALateWriteKeepsACorrection(t *testing.T) {
	t.Parallel()
	p := start(t)
	p.expect(201, "PUT /v1/ingestions/before", figure("PER", 1))
	since := "?force=true&unless_changed_since=" + as[wire.Ingestion](p.expect(200, "GET /v1/ingestions/before", "")).Stamp.Format(time.RFC3339Nano)
	p.expect(201, "PUT /v1/ingestions/correction?year=2023", figure("CHL", 335))
	for _, year := range []string{"&year=2023", ""} {
		p.equal(as[wire.Problem](p.expect(412, "PUT /v1/ingestions/late"+since+year, figure("CHL", 300))).ChangedBy, "[correction]")
	}
	p.expect(201, "POST /v1/ingestions"+since, figure("PER", 2))
	p.expect(201, "POST /v1/ingestions"+since+"&year=2022", figure("CHL", 290))
	p.expect(412, "POST /v1/ingestions"+since+"&year=2023", figure("PER", 3)) // it would hide the yearless one
	p.expect(201, "PUT /v1/ingestions/late"+since+"&year=2023&except=other,correction", figure("CHL", 300))
	p.expect(201, "POST /v1/ingestions?year=2023", figure("CHL", 340))
	p.expect(200, "PUT /v1/ingestions/late"+since+"&year=2023", figure("CHL", 300))
	p.ranks("", "CHL 340, PER 2")
}
