package api

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gdprank/node"
	"gdprank/node/wire"
)

const (
	olderRelease = `country,year,gdp
USA,2013,100
CHN,2013,60
JPN,2013,50
IND,2013,18
IND,2012,17
`
	newerRelease = `country,year,gdp
USA,2013,101
CHN,2013,55
JPN,2013,50
USA,2023,270
CHN,2023,180
JPN,2023,42
IND,2023,45
`
)

// threeReleases starts a node with two of the World Bank's and a later one of the IMF's, in billions.
func threeReleases(t *testing.T) *peer {
	p := start(t)
	p.expect(201, "PUT /v1/ingestions/old?unit=billion&as_of=2016-05&source=World+Development+Indicators&note=old.csv", olderRelease)
	p.expect(201, "PUT /v1/ingestions/new?unit=billion&as_of=2024-10&source=World+Bank", newerRelease)
	p.expect(201, "PUT /v1/ingestions/weo?unit=billion&as_of=2024-12&source=IMF,+World+Economic+Outlook", "country,year,gdp\nIND,2023,40\nARE,2024,5\n")
	return p
}

func (p *peer) ranking(query string) wire.Ranking {
	p.Helper()
	return as[wire.Ranking](p.expect(200, "GET /v1/ranking?"+query, ""))
}

// billions checks a ranking, written as "USA 270, CHN 180".
func (p *peer) billions(query, want string) {
	p.Helper()
	var rows []string
	for _, row := range p.ranking(query).Ranking {
		rows = append(rows, fmt.Sprint(row.Country, " ", row.Value/1e9))
	}
	p.equal(strings.Join(rows, ", "), want)
}

func TestFiltersCombineOnEveryView(t *testing.T) {
	t.Parallel()
	p := threeReleases(t)
	p.billions("", "USA 270, CHN 180, JPN 42, IND 40, ARE 5")
	p.billions("source=world+bank", "USA 270, CHN 180, IND 45, JPN 42")
	p.billions("source=imf&year=2023", "IND 40")
	p.billions("source=World+Development+Indicators&top=1", "USA 100")
	p.billions("source=World+Bank&as_of=2020-01&group=Asia", "CHN 60, JPN 50, IND 18")
	p.billions("ingestion=old&year=2012", "IND 17")
	p.billions("group=g7&countries=India,JP", "JPN 42")
	p.billions("countries=Korea,+Rep.,India", "IND 40")
	p.equal(p.expect(200, "GET /v1/export?source=IMF&year=2023", "").body, "country,name,year,gdp,unit,projected,source,as_of\n"+
		`IND,India,2023,40000000000,dollars,false,"IMF, World Economic Outlook",2024-12-01T00:00:00Z`+"\n")
	p.equal(as[wire.Years](p.expect(200, "GET /v1/years?ingestion=weo", "")).Years, "[2023 2024]")
	india := as[wire.Country](p.expect(200, "GET /v1/countries/India?source=World+Bank&year=2023", ""))
	p.equal([]any{india.Current.Rank, india.Current.Of, len(india.Revisions), india.Years[2].Spliced}, "[3 4 1 false]")
	india = as[wire.Country](p.expect(200, "GET /v1/countries/India", ""))
	p.equal([]any{india.Current.Rank, india.Years[0].Of, india.Years[2].Spliced, *india.Years[2].Publisher}, "[4 1 true IMF]")

	sources := as[wire.Sources](p.expect(200, "GET /v1/sources", ""))
	p.equal([]any{sources.Publishers, len(sources.Sources), sources.Sources[1].AsOf.Year()}, "[[IMF World Bank] 3 2024]")
	p.equal(as[wire.Groups](p.expect(200, "GET /v1/groups", "")).Groups[0], "{G7 2026-01-01 [CAN DEU FRA GBR ITA JPN USA]}")
	first := as[wire.Boards](p.expect(200, "GET /v1/boards", "")).Boards[0]
	p.equal([]any{first.ID, *first.FirstYear, *first.LastYear, first.Countries, p.status().Figures}, "[gdp 2012 2024 5 10]")
	for query, status := range map[string]int{
		"group=G8": 400, "countries=India,Atlantis": 400, "sort=rise": 400, "year=2013&since=2023": 400, "board=gdp-pp": 400, "board=XX.NONE": 404,
		"ingestion=never": 404, "ingestion=old&board=population": 404,
	} {
		p.expect(status, "GET /v1/ranking?"+query, "")
	}
}

func TestACitationKeepsItsRows(t *testing.T) {
	t.Parallel()
	p := threeReleases(t)
	shown := p.expect(200, "GET /v1/ranking", "")
	cited := "known_at=" + shown.Header.Get(wire.KnownAtHeader)
	p.expect(201, "POST /v1/ingestions?year=2023", figure("USA", 280e9))
	p.expect(200, "DELETE /v1/ingestions/new/figures/CHN/2023", "")
	p.expect(200, "DELETE /v1/ingestions/weo", "")
	p.billions("", "USA 280, CHN 55, IND 45, JPN 42")
	p.equal(p.expect(200, "GET /v1/ranking?"+cited, "").body, shown.body)
	p.expect(410, "GET /v1/ranking?ingestion=weo", "")
	p.billions("ingestion=weo&"+cited, "IND 40, ARE 5")
}

func TestARankingSaysWhatItRestsOnAndWhoMoved(t *testing.T) {
	t.Parallel()
	p := threeReleases(t)
	r := p.ranking("top=1")
	p.equal([]any{*r.Total / 1e9, r.Ranking[0].Share == 270.0/537, r.Mixed, *r.Sources[0].Publisher, r.Sources[0].Countries, *r.Years[1].Year}, "[537 true true World Bank 3 2024]")
	r = p.ranking("year=2024")
	p.equal([]any{r.Sparse, r.Mixed, r.Absent}, "[true false [United States China Japan India]]")
	r = p.ranking("since=2013&source=World+Bank&sort=rise&top=1")
	p.equal([]any{r.Mixed, r.Ranking[0].Country, r.Ranking[0].Rank, r.Ranking[0].Previous.Rank, r.Ranking[0].Previous.Spliced}, "[false IND 3 4 false]")
	p.billions("since=2013&source=World+Bank&sort=fall&top=1", "JPN 42")
	lines := strings.Split(p.expect(200, "GET /v1/ranking?since=2013&countries=IND,ARE&format=csv", "").body, "\n")
	if !strings.HasSuffix(lines[0], ",ingestion,share,previous_year,previous_rank,previous_value,spliced,previous_of,previous_projected,move,part_of,change_percent") ||
		!strings.HasSuffix(lines[1], ",2013,1,18000000000,true,1,false,0,,122.22222222222223") || !strings.HasSuffix(lines[2], ",,,,,,") {
		t.Errorf("the CSV is %q", lines)
	}

	p.expect(201, "POST /v1/ingestions?year=1990", `[{"country":"SUN","gdp":6}, {"country":"RUS","gdp":5}, {"country":"DEU","gdp":4}, {"country":"DDR","gdp":1}]`)
	r = p.ranking("year=1990")
	p.equal([]any{*r.Total, r.Ranking[1].PartOf, r.Ranking[2].Share, r.Ranking[3].PartOf}, "[10 SUN 0.4 DEU]")
}

func TestADiffSaysWhatAReleaseRevisedAndAFigureCanBeWithdrawn(t *testing.T) {
	t.Parallel()
	p := threeReleases(t)
	tell := func(path string) (changes []string) {
		for next, more := "0", true; more; more = next != "" {
			diff := as[wire.Diff](p.expect(200, "GET /v1/ingestions/"+path+"&limit=3&next="+next, ""))
			if next == "0" {
				changes = append(changes, fmt.Sprint(diff.Revised, diff.Added, diff.Dropped, diff.Unchanged, len(diff.Moves)))
			}
			for _, c := range diff.Changes {
				changes = append(changes, fmt.Sprint(c.Country, *c.Year, c.From != nil, c.To != nil, c.FromUndone))
			}
			next = diff.Next
		}
		return changes
	}
	whole := tell("new/diff?against=old")
	p.equal([]any{len(whole), whole[:4], whole[8]}, "[9 [2 4 2 1 2 CHN2013 true true false USA2013 true true false USA2023 false true false] IND2012 true false false]")
	p.equal(tell("new/diff?"), fmt.Sprint(whole))
	p.equal(tell("new/diff?against=old&year=2012"), "[0 0 1 0 1 IND2012 true false false]")
	p.expect(404, "GET /v1/ingestions/new/diff?against=never", "")

	p.expect(200, "DELETE /v1/ingestions/new/figures/China/2013", "")
	p.expect(200, "DELETE /v1/ingestions/old/figures/IND/2012", "")
	digest := p.status().Digest
	p.expect(200, "DELETE /v1/ingestions/old/figures/IND/2012?board=gdp", "")
	p.expect(404, "DELETE /v1/ingestions/old/figures/IND/2011", "")
	p.expect(404, "DELETE /v1/ingestions/old?board=population", "")
	p.equal(p.status().Digest, digest)
	p.billions("year=2013&top=2", "USA 101, CHN 60")
	p.equal(tell("new/diff?against=old&year=2012")[1], "IND2012 true false true")
	p.expect(202, "DELETE /v1/ingestions/late/figures/USA/none", "")
	p.expect(202, "DELETE /v1/ingestions/late/figures/PER/none", "")
	p.expect(201, "PUT /v1/ingestions/late", "["+figure("USA", 1)+","+figure("KEN", 1e9)+"]")
	p.billions("countries=USA,KEN", "USA 270, KEN 1")
	p.equal(as[wire.Ingestion](p.expect(200, "GET /v1/ingestions/late", "")).Withdrawn, "1") // it has no figure for Peru

	listed := as[wire.Ingestions](p.expect(200, "GET /v1/ingestions?board=gdp", "")).Ingestions[3]
	p.equal([]any{listed.Note, listed.Board, *listed.Source, listed.AsOf.Year(), *listed.FirstYear, *listed.LastYear, listed.Withdrawn},
		"[old.csv gdp World Development Indicators 2016 2012 2013 1]")
	p.expect(200, "PUT /v1/ingestions/late?note=again", "["+figure("USA", 1)+","+figure("KEN", 1e9)+"]") // a note is no part of the identity
}

func TestADiffCountsTheRevisionsThatLost(t *testing.T) {
	t.Parallel()
	p := threeReleases(t)
	p.expect(201, "PUT /v1/ingestions/between?unit=billion&as_of=2020-01", "country,year,gdp\nUSA,2013,90\nIND,2012,19\n")
	for query, want := range map[string]string{"": "[2 1 IND]", "against=old": "[2 0 USA]"} {
		diff := as[wire.Diff](p.expect(200, "GET /v1/ingestions/between/diff?"+query, ""))
		p.equal([]any{diff.Revised, diff.Superseded, diff.Changes[0].Country}, want)
	}
}

func TestAMoveNeverRunsBackwardsAndSaysOfHowMany(t *testing.T) {
	t.Parallel()
	p := threeReleases(t)
	p.expect(201, "POST /v1/ingestions?unit=billion&as_of=2024-12&source=IMF", "country,year,gdp\nIND,2028,60\nIND,2029,65\n")
	if row := p.ranking("since=2028&sort=rise").Ranking[0]; row.Previous != nil {
		t.Errorf("%s of %d has moved since %+v", row.Country, *row.Year, row.Previous)
	}
	forecast, actual := p.ranking("since=2028&year=2029").Ranking[0].Previous, p.ranking("since=2013").Ranking[0].Previous
	p.equal([]any{forecast.Of, forecast.Projected, actual.Of, actual.Projected}, "[1 true 4 false]")
}

func TestTwoTablesWithNoSourceAreNotTakenForOnePublishers(t *testing.T) {
	t.Parallel()
	p := start(t)
	send := func(query, codes string) {
		p.expect(201, "POST /v1/ingestions?"+query, "country,gdp\n"+strings.ReplaceAll(codes, " ", ",1e12\n")+",1e12\n")
	}
	marks := func(query string) []bool {
		r := p.ranking(query)
		return []bool{r.Mixed, r.Ranking[0].Previous.Spliced}
	}
	send("year=2000", "ARG")
	send("year=2001", "ARG")
	p.equal(marks("since=2000"), "[false false]") // single figures are one person's
	send("year=2002", "ARG BRA CAN CHN DEU FRA IND ITA JPN USA")
	p.equal(p.ranking("").Mixed, "false")
	send("year=2003", "ARG BRA CAN CHN DEU FRA IND ITA JPN MEX")
	p.equal(marks("since=2002"), "[true true]")
}

func TestAFigureThatWasWithdrawnBeforeItCameReplacesNothing(t *testing.T) {
	t.Parallel()
	p := threeReleases(t)
	p.expect(202, "DELETE /v1/ingestions/late/figures/USA/2023", "")
	const body = `[{"country":"USA","gdp":1}, {"country":"CHN","gdp":181}]`
	receipt := as[wire.Receipt](p.expect(201, "PUT /v1/ingestions/late?unit=billion&year=2023", body))
	p.equal([]any{receipt.Accepted, receipt.Withdrawn, receipt.Replaced, receipt.Changes[0].Country, len(receipt.Moves)}, "[2 1 1 CHN 0]")
	again := as[wire.Receipt](p.expect(200, "PUT /v1/ingestions/late?unit=billion&year=2023", body))
	p.equal([]any{again.Accepted, again.Withdrawn}, "[2 1]")
	p.expect(200, "DELETE /v1/ingestions/late", "")
	for country, want := range map[string]string{"USA": "[true true]", "CHN": "[true false]"} {
		undone := as[wire.Country](p.expect(200, "GET /v1/countries/"+country+"?year=2023", "")).Revisions[1]
		p.equal([]any{undone.Retracted, undone.Withdrawn}, want)
	}
}

func TestTheDefaultRankingIsOfOneYearWhateverCountriesAreAskedFor(t *testing.T) {
	t.Parallel()
	p := start(t)
	p.expect(201, "PUT /v1/ingestions/old?as_of=2016-05&source=UN", table(0.8, "2014")+"VEN,2014,480000000000\n")
	p.expect(201, "PUT /v1/ingestions/new?as_of=2024-10&source=IMF", table(1, "2023"))
	for query, want := range map[string]string{
		"": "2023 12 [{VEN Venezuela 2014}]", "countries=VEN": "2023 0 [{VEN Venezuela 2014}]", "group=g-7": "2023 7 []",
		"group=south+america&known_at=2100-01": "2023 1 [{VEN Venezuela 2014}]",
		"source=un":                            "2014 13 []", "as_of=2020-01": "2014 13 []", "ingestion=old": "2014 13 []",
	} {
		r := p.ranking(query)
		p.equal(fmt.Sprint(*r.ReferenceYear, r.Countries, r.Stale), want)
	}
	latest := p.ranking("year=latest&group=g-20&source=imf")
	p.equal([]any{latest.Year, latest.ReferenceYear, latest.Group, latest.Source, latest.MembersAsOf}, "[<nil> <nil> G20 IMF ]")
	p.equal(p.ranking("year=latest").Countries, "13")
	p.equal(p.ranking("year=2014&group=EU").MembersAsOf != "" && p.ranking("as_of=2020-01&group=EU").MembersAsOf != "", "true")
	stale := as[wire.Country](p.expect(200, "GET /v1/countries/VEN?group=south+america", ""))
	p.equal([]any{stale.Current, len(stale.Years)}, "[<nil> 1]")
}

func TestAViewHasTheUnitOfItsOwnFiguresAndSaysIfTheyDiffer(t *testing.T) {
	t.Parallel()
	const board = "board=EN.ATM.CO2E.KT"
	p := start(t)
	release := func(line, unit, rows string) {
		series := ",CO2 emissions (" + unit + "),EN.ATM.CO2E.KT,"
		p.expect(201, line+"&"+board, "Country Code,Indicator Name,Indicator Code,2019,2020\n"+strings.ReplaceAll(rows, " ", series))
	}
	release("PUT /v1/ingestions/old?as_of=2022-07", "kt", "USA 11000,12000\nKEN 18,19\n")
	p.expect(201, "POST /v1/ingestions?year=2021&"+board, `{"country": "PER", "value": 50}`)
	cited := p.expect(200, "GET /v1/ranking?"+board, "").Header.Get(wire.KnownAtHeader)
	release("PUT /v1/ingestions/new?as_of=2024-07&force=true", "Mt", "USA ,12\nCHN ,11\n")
	for query, want := range map[string]string{
		"known_at=" + cited: "kt []", "ingestion=old": "kt []", "as_of=2023-01": "kt []", "year=2019": "kt []", "year=2021": "kt []",
		"ingestion=new": "Mt []", "": "kt [kt Mt]", "countries=USA,CHN,KEN": "Mt [Mt kt]", "countries=USA,CHN": "Mt []", "countries=USA&since=2019": "Mt [Mt kt]",
	} {
		r := p.ranking(board + "&" + query)
		p.equal(fmt.Sprint(query, ": ", r.Unit, " ", r.Units), query+": "+want)
	}
	p.equal(p.ranking(board+"&known_at="+cited).Title, "CO2 emissions (kt)")
	p.equal(as[wire.Country](p.expect(200, "GET /v1/countries/USA?"+board, "")).Units, "[kt Mt]")
	for _, path := range []string{"/v1/export?", "/v1/ranking?format=csv&"} {
		if csv := p.expect(200, "GET "+path+board, "").body; !strings.Contains(csv, "2020,19,kt,") || !strings.Contains(csv, "2020,12,Mt,") {
			t.Errorf("%s gives\n%s", path, csv)
		}
	}
}

func TestACitationIsNeverAheadOfTheNodesClock(t *testing.T) {
	t.Parallel()
	for _, lead := range []time.Duration{30 * time.Second, 10 * 365 * 24 * time.Hour} {
		var ahead atomic.Int64
		p := start(t, func(config *node.Config, _ *Config) {
			config.Clock = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
		})
		p.expect(201, "POST /v1/ingestions", figure("USA", 1))
		ahead.Store(int64(lead))
		p.expect(201, "POST /v1/ingestions", figure("CHN", 2))
		ahead.Store(0)
		header := p.expect(200, "GET /v1/ranking", "").Header
		cited := "known_at=" + header.Get(wire.KnownAtHeader)
		p.expect(201, "POST /v1/ingestions", figure("USA", 3))
		p.ranks(cited, "USA 1")
		again := p.expect(200, "GET /v1/ranking?"+cited, "").Header
		p.equal([]bool{header.Get(wire.HoldsLaterHeader) != "", again.Get(wire.HoldsLaterHeader) != ""}, "[true false]")
	}
}
