package api

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"gdprank/node"
	"gdprank/node/wire"
)

func TestTheStreamFollowsAnotherNodeAndDoesNotHoldUpAStop(t *testing.T) {
	t.Parallel()
	a := start(t)
	b := start(t, a.asSeed)
	stream := must(http.Get(b.url + "/v1/ranking/stream?top=1")) //nolint:bodyclose // closed below, past must
	defer func() { _ = stream.Body.Close() }()
	lines := bufio.NewReader(stream.Body)
	event := func() wire.Ranking {
		data := must(lines.ReadString('\n'))
		b.equal(must(lines.ReadString('\n')), "\n")
		return as[wire.Ranking](reply{body: strings.TrimPrefix(data, "data: ")})
	}
	b.equal([]any{stream.Header.Get("Content-Type"), event().Ranking}, "[text/event-stream []]")
	a.expect(201, "POST /v1/ingestions", figure("KEN", 108))
	b.equal(event().Ranking[0].Country, "KEN")
	b.stop()
	b.equal(string(must(io.ReadAll(lines))), "")
	answered.Store("streamRanking", true)
}

func TestACountrysYearsAndRevisions(t *testing.T) {
	p := start(t)
	p.expect(201, "PUT /v1/ingestions/trial", figure("JPN", 9e13))
	p.expect(201, "PUT /v1/ingestions/new", release("2024-10-24", 5e12))
	p.expect(201, "PUT /v1/ingestions/old", release("2016-05-02", 16e12))
	p.expect(201, "PUT /v1/ingestions/typo?year=2012", figure("USA", 1))
	p.expect(200, "DELETE /v1/ingestions/typo", "")
	years := as[wire.Country](p.expect(200, "GET /v1/countries/Japan", "")).Years
	p.equal([]any{*years[0].Year, years[0].Rank, years[1].Year, years[1].Hidden}, "[2012 1 <nil> true]")
	p.equal(as[wire.Years](p.expect(200, "GET /v1/years", "")).Years, "[2012 2013]")

	var revisions []string
	for next := ""; next != "" || revisions == nil; {
		page := as[wire.Country](p.expect(200, "GET /v1/countries/us?year=2012&limit=2&next="+next, ""))
		for _, r := range page.Revisions {
			revisions = append(revisions, fmt.Sprint(r.Ingestion, " ", r.Retracted))
		}
		next = page.Next
	}
	p.equal(revisions, "[new false old false typo true]")
	p.equal(as[wire.Country](p.expect(200, "GET /v1/countries/JPN?year=none", "")).Revisions[0].Ingestion, "trial")
}

func TestPagesOfIngestionsHoldStillWhileWritesGoOn(t *testing.T) {
	p := start(t)
	for i := range 5 {
		p.expect(201, fmt.Sprint("PUT /v1/ingestions/n.", i), figure("USA", 1))
	}
	var ids []string
	for query := "limit=2"; query != "limit=2&next=" || ids == nil; {
		page := as[wire.Ingestions](p.expect(200, "GET /v1/ingestions?"+query, ""))
		for _, in := range page.Ingestions {
			ids = append(ids, in.ID)
		}
		query = "limit=2&next=" + page.Next
		p.expect(201, "POST /v1/ingestions", figure("USA", 2))
	}
	p.equal(ids, "[n.4 n.3 n.2 n.1 n.0]")
}

func TestAnExportKeepsTextAsTextAndLoadsBack(t *testing.T) {
	from := start(t)
	from.expect(201, "POST /v1/ingestions", release("2024-10-24", 16e12))
	from.expect(201, "PUT /v1/ingestions/-1", `[{"country": "NA", "year": 2021, "gdp": 12.5e9, "source": "=1+1, \"quoted\""},
		{"country": "TUV", "gdp": 4.23, "source": "'tis", "as_of": "2020-01-02T03:04:05.678Z"}, {"country": "FRA", "year": 2150, "gdp": 1e15}]`)
	exported := from.expect(200, "GET /v1/export", "").body
	ranked := from.expect(200, "GET /v1/ranking?top=all", "", "Accept", "text/csv").body
	if runs := regexp.MustCompile(`(?m)(^|,)"?[=+@-]`); runs.MatchString(exported + ranked) {
		t.Errorf("a spreadsheet would run a cell of\n%s%s", exported, ranked)
	}
	ingestion := regexp.MustCompile(`"ingestion":"[^"]*"`)
	for body, queries := range map[string][]string{exported: {"top=all", "year=2012", "year=2150"}, ranked: {"top=all&year=latest"}} {
		to := start(t)
		to.expect(201, "POST /v1/ingestions", body)
		for _, query := range queries {
			got, want := to.expect(200, "GET /v1/ranking?"+query, "").body, from.expect(200, "GET /v1/ranking?"+query, "").body
			to.equal(ingestion.ReplaceAllString(got, ""), ingestion.ReplaceAllString(want, ""))
		}
	}
}

func TestABackupRestoresToTheSameRecordsAndNoPeers(t *testing.T) {
	t.Parallel()
	from, dir := start(t), t.TempDir()
	start(t, from.asSeed)
	from.expect(201, "POST /v1/ingestions?replicas=2&wait=30s", release("2024-10-24", 16e12))
	backup := from.expect(200, "GET /v1/backup", "").body
	must(0, node.Restore(strings.NewReader(backup), dir))
	if err := node.Restore(strings.NewReader(backup), dir); err == nil {
		t.Error("a restore went over existing data")
	}
	status := start(t, func(config *node.Config, _ *Config) { config.Dir = dir }).status()
	from.equal([]any{status.Digest, len(status.Members)}, "["+from.status().Digest+" 1]")
}

func TestMetricsPassTheLintAndTheRestIsServed(t *testing.T) {
	t.Parallel()
	p := start(t)
	other := start(t, p.asSeed)
	other.expect(201, "POST /v1/ingestions?replicas=2&wait=30s", figure("USA", 1))
	p.status()
	metrics := p.expect(200, "GET /metrics", "").body
	p.equal(must(promlint.New(strings.NewReader(metrics)).Lint()), "[]")
	for _, line := range []string{
		`gdprank_http_requests_total{code="200",route="/v1/status"} 1`, `gdprank_members{state="alive"} 2`, "gdprank_ingestions 1",
		"gdprank_commit_duration_seconds_count 1", `gdprank_gossip_records_total{direction="received"}`, "gdprank_peer_lag_records{",
	} {
		if !strings.Contains(metrics, "\n"+line) {
			t.Errorf("the metrics lack %s", line)
		}
	}
	p.expect(200, "GET /readyz", "")
	p.equal(p.expect(200, "GET /openapi.json", "").body, string(specification))
	for _, page := range []string{"/", "/static/index.html"} {
		if r := p.expect(200, "GET "+page, ""); !strings.Contains(r.Header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s has the headers %v", page, r.Header)
		}
	}
}
