package web_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"gdprank/node"
	"gdprank/node/api"
	"gdprank/node/mirror"
)

// startMirror starts a mirror of these boards, or of all. Its clock runs fast, so that it is soon out of touch.
func startMirror(t *testing.T, upstream *member, boards ...string) *member {
	t.Helper()
	dir, _ := os.MkdirTemp("", "gdprank-web-")
	quiet, started := slog.New(slog.DiscardHandler), time.Now()
	n, err := node.Start(node.Config{
		Dir: dir, Logger: quiet, Clock: func() time.Time { return started.Add(20 * time.Since(started)) },
		Mirror: mirror.Settings{
			URLs: []string{upstream.URL}, Boards: boards,
			Ask: api.Upstream{Transport: http.DefaultTransport, Token: func() string { return "" }}.Ask,
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	m := &member{t: t, node: n, dir: dir}
	m.Server = httptest.NewServer(m.gate(api.New(n, api.Config{Logger: quiet})))
	t.Cleanup(func() { stopping.Go(m.stop) })
	await(t, "the mirror's readiness", true, func() bool { return n.Ready() == nil })
	return m
}

func TestAMirrorOffersNoWriteAndSaysWhenItIsOutOfTouch(t *testing.T) {
	p, upstream := setUpAlone(t, api.Config{})
	upstream.put("bank", asia)
	m := startMirror(t, upstream)

	p.open(m.URL + "/?country=JPN")
	p.mentions("#agreement", "read-only mirror of "+upstream.URL)
	p.mentions("#revisions", "$6,233,000,000,000")
	p.mentions("#ingestions", "figures")
	p.shows(`#add, [href="#add"], [aria-label^="Undo "], [aria-label^="Withdraw "], #connection`, "Live")
	upstream.cutOff()
	p.mentions("#lost", "out of touch since")
	p.shows("#connection", "Out of touch")
}

func TestAMirrorWithoutGDPOpensOnABoardThatItHas(t *testing.T) {
	p, upstream := setUpAlone(t, api.Config{})
	p.failures = []string{"404"}
	upstream.put("bank", asia)
	upstream.put("people?board=population", "country,year,population\nMonaco,2023,39000\nIreland,2023,5300000\n")
	m := startMirror(t, upstream, "population")

	p.open(m.URL + "/?year=2011")
	p.shows("#refused-why", `This mirror does not hold the board "gdp".`)
	p.click("#refused a")
	p.shows("#title, #bars .name", "Population by country, 2023 | Ireland | Monaco")
	p.has("location.search", "?board=population")
}
