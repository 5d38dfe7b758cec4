package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gdprank/node"
	"gdprank/node/mirror"
	"gdprank/node/wire"
	"gdprank/store"
)

func settingsFor(token string, boards []string, urls ...string) mirror.Settings {
	return mirror.Settings{URLs: urls, Boards: boards, Ask: Upstream{http.DefaultTransport, func() string { return token }}.Ask}
}

// mirrorIn starts a mirror, and returns once it is ready. The config is for starting it again.
func mirrorIn(t *testing.T, dir string, boards []string, urls ...string) (p *peer, config node.Config) {
	p = start(t, func(c *node.Config, _ *Config) { c.Dir, c.Mirror = dir, settingsFor("", boards, urls...); config = *c })
	return p, config
}

func (p *peer) until(holds func() bool) {
	for !holds() {
		runtime.Gosched()
	}
}

func TestAMirrorGivesItsUpstreamsBytesAndFetchesEachRecordOnce(t *testing.T) {
	a := start(t)
	b := start(t, a.asSeed)
	a.expect(201, "PUT /v1/ingestions/one?replicas=2&wait=30s", figure("USA", 1))
	dir := t.TempDir()
	m, _ := mirrorIn(t, dir, nil, a.url, b.url)
	b.expect(201, "PUT /v1/ingestions/two?replicas=2&wait=30s", figure("CHN", 2))
	got, want := m.expect(200, "GET /v1/ranking?after=two&wait=30s", ""), a.expect(200, "GET /v1/ranking", "")
	m.equal(got.body+got.Header.Get(wire.KnownAtHeader), want.body+want.Header.Get(wire.KnownAtHeader))
	m.equal(strings.Contains(m.expect(200, "GET /metrics", "").body, "gdprank_mirror_records_total 2\n"), "true")
	for _, write := range []string{"POST /v1/ingestions", "POST /v1/batch", "DELETE /v1/ingestions/one"} {
		m.equal(strings.Contains(m.expect(403, write, figure("PER", 3)).body, a.url), "true")
	}
	m.stop()
	a.stop()
	b.expect(200, "DELETE /v1/ingestions/one", "")
	m, _ = mirrorIn(t, dir, nil, a.url, b.url)
	m.ranks("after_undo=one&wait=30s", "CHN 2")
	m.equal(strings.Contains(m.expect(200, "GET /metrics", "").body, "gdprank_mirror_records_total 1\n"), "true")
	m.equal(len(m.status().Mirror.Upstreams), "2")
}

func TestAMirrorOfOneBoardGetsNothingOfTheOthersAndSeedsNoMember(t *testing.T) {
	upstream, dir := start(t), t.TempDir()
	upstream.expect(201, "PUT /v1/ingestions/secret-id?board=gdp-growth&source=secret-source&note=secret-note", `{"country": "KEN", "value": 5}`)
	upstream.expect(201, "PUT /v1/ingestions/open", figure("USA", 1))
	for boards, want := range map[string]string{`["gdp"]`: "0", `[]`: "3"} {
		upstream.equal(strings.Count(upstream.expect(200, "POST /v1/records", `{"records": true, "boards": `+boards+`}`).body, "secret"), want)
	}
	upstream.expect(400, "POST /v1/records", `{"records": true, "board": "gdp"}`)

	m, config := mirrorIn(t, dir, []string{"gdp"}, upstream.url)
	m.ranks("", "USA 1")
	m.equal(len(as[wire.Changes](m.expect(200, "GET /v1/changes", "")).Events)+m.status().Unapplied, "1")
	m.expect(404, "GET /v1/ranking?board=gdp-growth", "")
	m.expect(409, "POST /v1/records", `{"boards": ["gdp", "population"]}`)
	m.expect(403, "GET /v1/backup", "")
	m.stop()
	if _, err := node.Salvage(t.Context(), dir, t.TempDir()); !errors.Is(err, store.ErrPartial) {
		t.Errorf("a salvage gave %v", err)
	}
	config.Mirror = mirror.Settings{}
	_, err := node.Start(config)
	m.equal(strings.HasSuffix(err.Error(), "is a mirror's: start with --mirror, or give this node another --data"), "true")
	config.Dir = t.TempDir()
	must(0, os.WriteFile(filepath.Join(config.Dir, store.FileName), must(os.ReadFile(filepath.Join(dir, store.FileName))), 0o600))
	if _, err := node.Start(config); !errors.Is(err, store.ErrPartial) {
		t.Errorf("without its node.json, a start as a member gave %v", err)
	}
	config.Mirror = settingsFor("", nil, upstream.url)
	_, err = node.Start(config)
	m.equal(strings.Contains(err.Error(), "is not a mirror's"), "true")

	m, _ = mirrorIn(t, dir, []string{"gdp-growth"}, upstream.url)
	m.equal(len(as[wire.Ranking](m.expect(200, "GET /v1/ranking?board=gdp-growth", "")).Ranking), "1")
	m.equal(strings.Contains(m.expect(404, "GET /v1/ranking", "").body, "board=gdp-growth"), "true")
	m.equal(len(as[wire.Boards](m.expect(200, "GET /v1/boards", "")).Boards), "1")
}

func TestADamagedMirrorRefills(t *testing.T) {
	upstream, dir := start(t), t.TempDir()
	upstream.expect(201, "POST /v1/ingestions?source=marker", figure("USA", 1))
	m, _ := mirrorIn(t, dir, nil, upstream.url)
	m.stop()
	path := filepath.Join(dir, store.FileName)
	must(0, os.WriteFile(path, bytes.ReplaceAll(must(os.ReadFile(path)), []byte("marker"), []byte("market")), 0o600))
	m, _ = mirrorIn(t, dir, nil, upstream.url)
	m.equal(m.expect(200, "GET /v1/ranking", "").body, upstream.expect(200, "GET /v1/ranking", "").body)
}

func TestAMemberAndAMirrorSayThatTheyAreOutOfTouch(t *testing.T) {
	var late atomic.Int64
	clock := func(c *node.Config, _ *Config) {
		c.Clock = func() time.Time { return time.Now().Add(time.Duration(late.Load())) }
	}
	gone := start(t, func(c *node.Config, _ *Config) {
		if runtime.GOOS == "linux" { // a loopback address of its own, on which no other test takes its ports once they are free
			c.Bind = netip.MustParseAddrPort("127.0.0.74:0")
		}
	})
	member := start(t, gone.asSeed, clock)
	address := netip.MustParseAddrPort(gone.server.node.Address())
	m := start(t, clock, func(c *node.Config, _ *Config) { c.Mirror = settingsFor("", nil, gone.url) })
	says := func(p *peer) bool {
		return p.expect(200, "GET /v1/ranking", "").Header.Get(wire.OutOfTouchHeader) != ""
	}
	gone.stop()
	start(t, func(c *node.Config, _ *Config) { c.Bind, c.Keys = address, []string{"a key that the member lacks"} })
	m.until(func() bool { return len(m.status().Warnings) > 0 })
	m.equal([]bool{says(member), says(m)}, "[false false]")
	late.Store(int64(time.Minute))
	for _, p := range []*peer{member, m} {
		p.until(func() bool { return says(p) })
		p.equal(p.status().OutOfTouch.IsZero(), "false")
		p.equal(strings.Contains(p.expect(200, "GET /metrics", "").body, "gdprank_out_of_touch 1"), "true")
	}
}

func TestAMirrorTakesNoDamagedRecordAndShowsItsTokenToNobody(t *testing.T) {
	const token = "the-token-of-the-mirror"
	upstream := start(t)
	upstream.expect(201, "POST /v1/ingestions?source=marker", figure("USA", 1))
	page := upstream.expect(200, "POST /v1/records", `{"records": true}`).body
	for want, reply := range map[string]http.HandlerFunc{
		"checksum": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", recordsType)
			_, _ = w.Write([]byte(strings.Replace(page, "marker", "market", 1)))
		},
		"Bearer …": func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusBadGateway)
			_ = json.NewEncoder(w).Encode(problem(http.StatusBadGateway, "%s", r.Header.Get("Authorization")))
		},
		"https://": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "Client sent an HTTP request to an HTTPS server.", http.StatusBadRequest)
		},
		"307": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, upstream.url+recordsPath, http.StatusTemporaryRedirect)
		},
	} {
		proxy := httptest.NewServer(reply)
		got, err := settingsFor(token, nil).Ask(t.Context(), proxy.URL, mirror.Request{Records: true})
		if proxy.Close(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), token) || got.Records != nil {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}
