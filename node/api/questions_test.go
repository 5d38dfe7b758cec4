package api

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"gdprank/node/wire"
)

// changes checks a ranking, written as "4 IND 122, 1 USA none".
func (p *peer) changes(query, want string) {
	p.Helper()
	var rows []string
	for _, row := range p.ranking(query).Ranking {
		change := "none"
		if row.Previous != nil && row.Previous.Change != nil {
			change = fmt.Sprintf("%.0f", *row.Previous.Change)
		}
		rows = append(rows, fmt.Sprint(row.Rank, " ", row.Country, " ", change))
	}
	p.equal(strings.Join(rows, ", "), want)
}

func TestRowsSortByChangeFromEitherEnd(t *testing.T) {
	p := threeReleases(t)
	p.changes("since=2013&sort=change", "2 CHN 227, 1 USA 167, 4 IND 122, 3 JPN -16, 5 ARE none")
	p.changes("since=2013&sort=change&reverse=true", "3 JPN -16, 4 IND 122, 1 USA 167, 2 CHN 227, 5 ARE none")
	p.changes("reverse=true&top=2&_=1", "5 ARE none, 4 IND none")
	p.expect(400, "GET /v1/ranking?sort=change", "")

	const signed = "country,year,value\nUSA,2013,-2\nUSA,2023,3\nCHN,2013,0\nCHN,2023,2\nJPN,2013,2\nJPN,2023,1\n"
	p.expect(201, "POST /v1/ingestions?board=gdp-growth", signed)
	p.changes("board=gdp-growth&since=2013&sort=change", "1 USA 5, 2 CHN 2, 3 JPN -1")
	p.equal(p.ranking("board=gdp-growth&since=2013").ChangeIn, "points")
	p.expect(201, "POST /v1/ingestions?board=NET.FLOW", "Indicator Code,"+strings.ReplaceAll(strings.TrimSpace(signed), "\n", "\nNET.FLOW,"))
	p.changes("board=NET.FLOW&since=2013&sort=change", "3 JPN -50, 1 USA none, 2 CHN none")
}

func TestMinPopulationFollowsItsBoard(t *testing.T) {
	p := threeReleases(t)
	const view = "min_population=200000000"
	p.expect(422, "GET /v1/ranking?"+view, "")
	p.expect(201, "POST /v1/ingestions?board=population&unit=million", "country,year,value\nUSA,2010,190\nUSA,2020,330\nCHN,2023,1400\nJPN,2023,124\n")
	p.billions(view, "USA 270, CHN 180")
	stream := must(http.Get(p.url + "/v1/ranking/stream?" + view)) //nolint:bodyclose // closed below, past must
	defer func() { _ = stream.Body.Close() }()
	p.billions(view+"&year=2013", "CHN 55")
	p.equal(p.ranking(view).Unplaced, "[India United Arab Emirates]")
	p.equal(*p.ranking(view).ReferenceYear, fmt.Sprint(*p.ranking("").ReferenceYear))
	then := p.expect(200, "GET /v1/ranking?"+view, "").Header.Get(wire.KnownAtHeader)
	for !p.server.node.Now().After(must(time.Parse(time.RFC3339, then)).Add(time.Millisecond)) {
		p.status()
	}
	p.expect(201, "POST /v1/ingestions?board=population", `{"country": "IND", "year": 2023, "value": 1.4e9}`)
	p.billions(view, "USA 270, CHN 180, IND 40")
	p.billions(view+"&known_at="+then, "USA 270, CHN 180")
	for lines := bufio.NewReader(stream.Body); !strings.Contains(must(lines.ReadString('\n')), `"IND"`); { // though gdp had no write
	}
}

func TestAGroupIsSummedOnceAndSaysWhomItCovers(t *testing.T) {
	p := start(t)
	p.expect(201, "POST /v1/ingestions?unit=billion&source=UN", "country,year,gdp\nSUN,1990,50\nRUS,1990,30\nDEU,1990,30\nUSA,1990,120\nDEU,1991,40\nTWN,1991,10\n")
	p.expect(201, "POST /v1/ingestions?unit=billion&source=IMF", "country,year,gdp\nRUS,1991,50\n")
	var years []string
	for _, row := range as[wire.Country](p.expect(200, "GET /v1/countries/Europe", "")).Years {
		years = append(years, fmt.Sprint(*row.Year, row.Value/1e9, row.Share, row.Members, row.Mixed, row.Spliced))
	}
	p.equal(strings.Join(years, ", "), "1990 80 0.4 8 false false, 1991 90 0.9 2 true true") // seven successors are in Europe
	p.equal(as[wire.Country](p.expect(200, "GET /v1/countries/RUS", "")).Years[0].Share, "0.15")
	p.equal(p.ranking("year=1990").Ranking[3].PartOfName, "Soviet Union")
	p.equal(p.ranking("year=1991&group=high-income").Unplaced, "[Taiwan]")
	p.equal(strings.Split(p.expect(200, "GET /v1/countries/EU?format=csv", "").body, "\n")[1],
		"EU,EU,1990,30000000000,dollars,false,UN,,1,27,false,false,0.15,countries ranked")
	p.expect(422, "GET /v1/countries/EU?board=gdp-growth", "")
	p.expect(404, "GET /v1/countries/EU?group=G7", "")
	p.expect(400, "GET /v1/countries/EU?year=1990", "")
}

func TestThePictureSaysWhatCouldMisleadAndHoldsOnlyText(t *testing.T) {
	p := threeReleases(t)
	p.expect(201, "POST /v1/ingestions", `{"country": "JPN", "year": 2023, "gdp": 43e9, "source": "<script>&</script>"}`)
	p.expect(201, "POST /v1/ingestions?unit=billion&as_of=2024-01", "country,year,gdp\nUSA,2150,300\nSUN,1990,50\nRUS,1990,30\n")
	for query, want := range map[string]string{
		"": "<script>&</script>", "top=1": "mixes publishers", "year=2150": "GDP: 2150, projected", "year=1990": "Russia in Soviet Union",
		"since=2013&sort=change": "+227.3% to $180.00 B", "since=2013&sort=rise&source=World+Bank": "GDP: 2023In",
		"board=population": "No country has",
	} {
		reply := p.expect(200, "GET /v1/ranking?format=svg&"+query, "")
		var picture struct {
			Texts []string `xml:"text"`
		}
		if err := xml.Unmarshal([]byte(reply.body), &picture); err != nil || !strings.Contains(strings.Join(picture.Texts, ""), want) {
			t.Errorf("%s lacks %q: %v %s", query, want, err, reply.body)
		}
		p.equal(reply.Header.Get("Content-Security-Policy"), "default-src 'none'; sandbox")
		p.expect(304, "GET /v1/ranking?format=svg&"+query, "", "If-None-Match", reply.Header.Get("Etag"))
	}
}

func TestTheLogIsFilteredBySourceAndTimeOnEveryPage(t *testing.T) {
	p := threeReleases(t)
	listed := func(query string) (ids []string) {
		for next := ""; ; {
			page := as[wire.Ingestions](p.expect(200, "GET /v1/ingestions?limit=1&"+query+"&next="+next, ""))
			for _, in := range page.Ingestions {
				ids = append(ids, in.ID)
			}
			if next = page.Next; next == "" {
				return ids
			}
		}
	}
	stamp := as[wire.Ingestion](p.expect(200, "GET /v1/ingestions/new", "")).Stamp.Format(time.RFC3339Nano)
	p.equal(listed("source=world+bank"), "[new old]")
	p.equal(listed("since="+stamp), "[weo new]")
	p.equal(listed("until="+stamp), "[new old]")
	p.equal(listed("source=IMF&until="+stamp), "[]")
	p.expect(400, "GET /v1/ingestions?source=", "")

	p.expect(201, "PUT /v1/ingestions/mixed?unit=billion", "country,year,gdp,source\nKEN,2023,108,IMF\nPER,2023,267,UN\n")
	p.expect(201, "PUT /v1/ingestions/spelled?unit=billion", "country,year,gdp,source\nKEN,2022,113,IMF\nPER,2022,246,International Monetary Fund\n")
	p.equal(listed("source=IMF"), "[spelled weo]")
	p.equal(listed("source=UN"), "[]")
}

func TestAFilteredLogGoesOnPastAPageWithNoMatch(t *testing.T) {
	t.Parallel()
	p := start(t)
	p.expect(201, "PUT /v1/ingestions/rare?source=rare", figure("KEN", 1))
	for range 3 { // more than one page looks at
		p.expect(200, "POST /v1/batch", strings.Repeat(`{"body": `+figure("PER", 1)+"}\n", 7000))
	}
	first := as[wire.Ingestions](p.expect(200, "GET /v1/ingestions?source=rare", ""))
	second := as[wire.Ingestions](p.expect(200, "GET /v1/ingestions?source=rare&next="+first.Next, ""))
	p.equal([]any{len(first.Ingestions), len(second.Ingestions), second.Next == ""}, "[0 1 true]")
}
