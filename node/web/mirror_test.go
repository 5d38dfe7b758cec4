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

// setUpMirror starts a node, a mirror of these boards or of all, and a blank tab.
func setUpMirror(t *testing.T, boards ...string) (p *page, upstream, m *member) {
	t.Helper()
	needBrowser(t)
	upstream = startCluster(t, 1, api.Config{})[0]
	upstream.put("bank", asia)
	upstream.put("people?board=population", "country,year,population\nMonaco,2023,39000\nIreland,2023,5300000\n")
	dir, err := os.MkdirTemp("", "gdprank-web-")
	if err != nil {
		t.Fatal(err)
	}
	quiet := slog.New(slog.DiscardHandler)
	m = &member{t: t, dir: dir}
	m.node, err = node.Start(node.Config{
		Dir: dir, Logger: quiet, Clock: func() time.Time { return time.Now().Add(time.Duration(m.skipped.Load())) },
		Mirror: mirror.Settings{
			URLs: []string{upstream.URL}, Boards: boards,
			Ask: api.Upstream{Transport: http.DefaultTransport, Token: func() string { return "" }}.Ask,
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	m.Server = httptest.NewServer(m.gate(api.New(m.node, api.Config{Logger: quiet})))
	t.Cleanup(func() { stopping.Go(m.stop) })
	await(t, "the mirror's readiness", true, func() bool { return m.node.Ready() == nil })
	return newPage(t), upstream, m
}

func TestAMirrorOffersNoWriteAndSaysWhenItIsOutOfTouch(t *testing.T) {
	p, upstream, m := setUpMirror(t)
	p.open(m.URL + "/?country=JPN")
	p.mentions("#agreement", "read-only mirror of "+upstream.URL)
	p.mentions("#revisions", "$6,233,000,000,000")
	p.mentions("#ingestions", "figures")
	p.shows(`#add, [href="#add"], [aria-label^="Undo "], [aria-label^="Withdraw "], #connection`, "Live")
	upstream.cutOff()
	await(t, "the mirror's being out of touch", true, func() bool {
		m.skipped.Add(int64(time.Second))
		return !m.node.OutOfTouch().IsZero()
	})
	p.mentions("#lost", "out of touch since")
	p.shows("#connection", "Out of touch")
}

func TestAMirrorWithoutGDPOpensOnABoardThatItHas(t *testing.T) {
	p, _, m := setUpMirror(t, "population")
	p.failures = []string{"404"}
	p.open(m.URL + "/?year=2011")
	p.shows("#refused-why", `This mirror does not hold the board "gdp".`)
	p.click("#refused a")
	p.shows("#title, #bars .name", "Population by country, 2023 | Ireland | Monaco")
	p.has("location.search", "?board=population")
}
