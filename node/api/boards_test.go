package api

import (
	"fmt"
	"strings"
	"testing"

	"gdprank/node/wire"
)

const indicators = `Country Code,Indicator Name,Indicator Code,2021,2022
TUV,GDP (current US$),NY.GDP.MKTP.CD,6e7,5.9e7
TUV,GDP per capita (current US$),NY.GDP.PCAP.CD,5372.5,5222.125
TUV,"GDP, PPP (current international $)",NY.GDP.MKTP.PP.CD,6.1e7,6.5e7
TUV,"GDP per capita, PPP (current international $)",NY.GDP.PCAP.PP.CD,5400,5765
TUV,GDP (constant 2015 US$),NY.GDP.MKTP.KD,4.6e7,4.7e7
TUV,GDP growth (annual %),NY.GDP.MKTP.KD.ZG,0,-1.234
TUV,"Population, total",SP.POP.TOTL,11204,11312
NIU,"Population, total",SP.POP.TOTL,1937,2022
TUV,=Net migration (million),SM.POP.NETM,0,-0.0001
`

const builtInBoards = "[gdp gdp-per-capita gdp-ppp gdp-per-capita-ppp gdp-growth population gdp-constant-2015]"

var indicatorBoards = append(strings.Fields(strings.Trim(builtInBoards, "[]")), "SM.POP.NETM")

// refuses sends a write that must be refused with these words, and checks its needs and its boards.
func (p *peer) refuses(query, body, says, needsAndBoards string) {
	p.Helper()
	refusal := as[wire.Problem](p.expect(422, "POST /v1/ingestions?"+query, body))
	p.equal(fmt.Sprint(refusal.Needs, refusal.Boards), needsAndBoards)
	if !strings.Contains(refusal.Detail, says) {
		p.Errorf("the refusal lacks %q: %s", says, refusal.Detail)
	}
}

// twelve is a table of twelve countries under a header, whose figures are multiples of a number.
func twelve(header string, times float64) string {
	table := "country,year," + header + "\n"
	for i, code := range strings.Fields("ARG BOL BRA CHL COL ECU GUY PER PRY SUR URY VEN") {
		table += fmt.Sprintf("%s,2020,%v\n", code, times*float64(i+1))
	}
	return table
}

func TestAWriteGoesToTheBoardThatItNames(t *testing.T) {
	p := start(t)
	for named, want := range map[string]string{"": "gdp", "board=SP.POP.TOTL": "population", "board=NY.GDP.MKTP.KD": "gdp-constant-2015"} {
		p.equal(as[wire.Receipt](p.expect(201, "POST /v1/ingestions?"+named, indicators)).Board, want)
	}
	lines := p.expect(200, "POST /v1/batch", `{"board": "gdp-growth", "body": {"country": "LBN", "value": -21.4}}
		{"board": "growth", "body": {"country": "LBN", "value": 1}}
		{"body": {"country": "LBN", "value": 2e10}}`).body
	if !strings.Contains(lines, "did you mean gdp-growth?") {
		t.Error(lines)
	}
	for query, want := range map[string]string{"": "LBN 2e+10", "board=NGDP_RPCH": "LBN -21.4", "board=population": "TUV 11312"} {
		first := as[wire.Ranking](p.expect(200, "GET /v1/ranking?"+query, "")).Ranking[0]
		p.equal(fmt.Sprint(first.Country, " ", first.Value), want)
	}
}

func TestARefusalNamesTheBoardsThatWouldTakeTheBody(t *testing.T) {
	p := start(t)
	p.refuses("board=all&dry_run=true", indicators, "board=gdp-constant-2015", "[board] "+builtInBoards)
	p.refuses("board=all", figure("PER", 3), "board=gdp", "[board] [gdp]")
	p.refuses("board=all", "country,Exports\nPeru,3\n", "no built-in board", "[] []")
	p.refuses("board=gdp-constant-2010", indicators, "board=gdp-constant-2015", "[board] "+builtInBoards)
	p.refuses("", "country,Population\nPeru,3e7\n", "board=population", "[board] [population]")
	p.refuses("", "country,gdp\nPeru,3e11\nChile,3e11\nNarnia,3e6\n", "skip_invalid=true", "[skip_invalid] []")
	p.equal(p.status().Ingestions, "0")
}

func TestOnlyATableWithItsCodeMakesABoard(t *testing.T) {
	p := start(t)
	const single = `{"country": "PER", "value": 0}`
	p.refuses("board=SM.POP.NETM", single, "no board", "[] []")
	p.expect(201, "POST /v1/ingestions?board=SM.POP.NETM", indicators)
	p.expect(201, "POST /v1/ingestions?board=SM.POP.NETM", single)
	p.refuses("board=SM.POP.NETN", single, "did you mean SM.POP.NETM?", "[] []")
	p.refuses("board=SM.POP.NETM", strings.Replace(indicators, "(million)", "(thousand)", 1), `the board in "million"`, "[force] []")
	p.equal(as[wire.Problem](p.expect(404, "GET /v1/ranking?board=sm.pop.netm", "")).Detail, `this node has no board "sm.pop.netm": did you mean SM.POP.NETM?`)
	ranking := as[wire.Ranking](p.expect(200, "GET /v1/ranking?board=SM.POP.NETM", ""))
	p.equal(fmt.Sprint(ranking.Title, "|", ranking.Unit, "|", ranking.Countries), "=Net migration (million)|million|2")
}

func TestATableCalledGDPIsOfferedTheBoardThatItMatches(t *testing.T) {
	p := start(t)
	const dated = "as_of=2024-01&"
	p.expect(201, "POST /v1/ingestions?"+dated, twelve("GDP", 1e11))
	p.refuses(dated+"board=gdp-ppp", twelve("GDP", 2.1e11), `says only "GDP"`, "[board force] [gdp]")

	p.expect(201, "POST /v1/ingestions?"+dated+"board=gdp-ppp", twelve("GDP (PPP)", 2e11))
	p.refuses(dated, twelve("GDP", 2.1e11), "pass board=gdp-ppp", "[board force] [gdp-ppp]")
	p.refuses(dated, twelve("GDP (current US$)", 2.1e11), "on the board gdp-ppp", "[force] []")
	p.expect(201, "POST /v1/ingestions?"+dated+"board=gdp-ppp", twelve("GDP", 2.1e11))
}

func TestTheReferenceJudgesAnEmptyNodeAndHeldFiguresComeFirst(t *testing.T) {
	p := start(t)
	atPPP := "country,year,gdp\nCHN,2023,35e12\nUSA,2023,27e12\nIND,2023,15e12\nRUS,2023,6.5e12\nJPN,2023,6.3e12\n" +
		"DEU,2023,5.9e12\nBRA,2023,4.5e12\nIDN,2023,4.3e12\nFRA,2023,4.2e12\nTUR,2023,3.8e12\n"
	p.refuses("", atPPP, "pass board=gdp-ppp", "[board force] [gdp-ppp]")
	p.expect(201, "POST /v1/ingestions?board=gdp-ppp", atPPP)
	p.expect(201, "POST /v1/ingestions?force=true", atPPP)
	p.expect(201, "POST /v1/ingestions", strings.Replace(atPPP, "35e12", "34e12", 1))
	p.refuses("force=true", "At PPP\n"+atPPP, "pass board=gdp-ppp", "[board] [gdp-ppp]")

	titled := "Figures of the Ministry\n" + twelve("GDP", 1e11)
	p.refuses("", titled, `"Figures of the Ministry" are not understood`, "[force] []")
	p.expect(201, "POST /v1/ingestions?force=true", titled)
	p.expect(201, "POST /v1/ingestions", titled)
}

func TestEachBoardHasItsOwnTolerance(t *testing.T) {
	p := start(t)
	p.expect(201, "POST /v1/ingestions?board=population", twelve("population", 1e7))
	p.refuses("board=population", `{"country": "ARG", "value": 4e7}`, "over 3 times off", "[force] []")
	p.refuses("board=population&unit=thousand", `{"country": "ARG", "value": 1e6}`, "1 billion, against 10 million", "[force] []")
	p.refuses("board=population", `{"country": "ARG", "value": 10.2}`, "With unit=million", "[unit force] []")
	p.expect(201, "POST /v1/ingestions?board=gdp-growth", twelve("GDP growth", 0.3))
	p.expect(201, "POST /v1/ingestions?board=gdp-growth", twelve("GDP growth", 40))
}

func TestCSVLoadsBackOntoItsOwnBoardAlone(t *testing.T) {
	from, empty := start(t), start(t)
	for _, id := range indicatorBoards {
		from.expect(201, "POST /v1/ingestions?as_of=2024-01&source=IMF+(PPP)&board="+id, indicators)
		export := from.expect(200, "GET /v1/export?board="+id, "").body
		ranking := from.expect(200, "GET /v1/ranking?format=csv&since=2021&board="+id, "").body
		for _, other := range append([]string{"gdp-constant-2010", "EN.METH"}, indicatorBoards...) {
			if other != id {
				from.expect(422, "POST /v1/ingestions?force=true&board="+other, export)
				from.expect(422, "POST /v1/ingestions?force=true&board="+other, ranking)
			}
		}
		empty.expect(201, "POST /v1/ingestions?board="+id, ranking)
		empty.equal(empty.expect(200, "GET /v1/export?board="+id, "").body, from.expect(200, "GET /v1/export?year=2022&board="+id, "").body)
		empty.expect(201, "POST /v1/ingestions?board="+id, export)
		empty.equal(empty.expect(200, "GET /v1/export?board="+id, "").body, export)
	}
	empty.equal(empty.expect(200, "GET /v1/boards", "").body, from.expect(200, "GET /v1/boards", "").body)
}
