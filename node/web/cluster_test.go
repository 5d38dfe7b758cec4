package web_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gdprank/node"
	"gdprank/node/api"
	"gdprank/node/wire"
)

// patience is how long a test waits for a condition. Only a failing test uses it up.
const patience = 90 * time.Second

// asia is three years in which China passes Japan.
const asia = `GDP (billions of current US$)
Country,2009,2010,2011
United States,14478,15049,15600
Japan,5289,5759,6233
China,5102,6087,7552
`

// twelve is a table that is large enough to count as evidence, with its made-up figures times a factor.
func twelve(factor float64, years ...int) string {
	countries := []string{"USA", "CHN", "DEU", "JPN", "IND", "GBR", "FRA", "ITA", "BRA", "CAN", "MEX", "PRT"}
	text := "country,year,gdp\n"
	for i, country := range countries {
		for _, year := range years {
			text += fmt.Sprintf("%s,%d,%.0f\n", country, year, factor*float64(len(countries)-i)*1e12)
		}
	}
	return text
}

// A member is a real node behind an HTTP port that can be cut off. The port stays open meanwhile, so that no
// other program can take it.
type member struct {
	*httptest.Server
	t          *testing.T
	node       *node.Node
	dir        string
	token      string
	down       atomic.Bool
	dying      atomic.Bool  // a write is carried out, and the node is then down before it answers
	busy       atomic.Int32 // so many reads of a country get 503
	deaf       atomic.Bool  // writes are lost on their way
	holdsLater atomic.Bool  // replies say that they count a write from a clock that is ahead
	skipped    atomic.Int64 // how far the test has put a mirror's clock forward
	streams    atomic.Int32
	thawed     atomic.Pointer[chan struct{}] // if set, requests wait until it is closed
}

// stopping counts the nodes of finished tests. A goodbye can take a second, which the next test need not wait for.
var stopping sync.WaitGroup

// startCluster starts nodes named node-1, node-2 and so on.
func startCluster(t *testing.T, size int, config api.Config) []*member {
	t.Helper()
	config.Logger = slog.New(slog.DiscardHandler)
	nodeConfig := node.Config{Cluster: wire.NewID(), Bind: netip.MustParseAddrPort("127.0.0.1:0"), Logger: config.Logger}
	var members []*member
	for i := range size {
		nodeConfig.Name = fmt.Sprint("node-", i+1)
		dir, err := os.MkdirTemp("", "gdprank-web-")
		if err != nil {
			t.Fatal(err)
		}
		nodeConfig.Dir = dir
		n, err := node.Start(nodeConfig)
		if err != nil {
			t.Fatal(err)
		}
		m := &member{t: t, node: n, dir: dir, token: cmp.Or(config.Tokens.Write...)}
		m.Server = httptest.NewServer(m.gate(api.New(n, config)))
		t.Cleanup(func() { stopping.Go(m.stop) })
		members = append(members, m)
		nodeConfig.Seeds = append(nodeConfig.Seeds, n.Address())
	}
	return members
}

func (m *member) gate(server http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if thawed := m.thawed.Load(); thawed != nil {
			<-*thawed
		}
		writing := r.Method != http.MethodGet && !r.URL.Query().Has("dry_run")
		if m.dying.Load() && writing && !m.down.Swap(true) {
			server.ServeHTTP(httptest.NewRecorder(), r)
		}
		if strings.HasPrefix(r.URL.Path, "/v1/countries/") && m.busy.Add(-1) >= 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		if m.down.Load() || m.deaf.Load() && writing {
			panic(http.ErrAbortHandler)
		}
		if m.holdsLater.Load() {
			w.Header().Set(wire.HoldsLaterHeader, "2200-01-01T00:00:00Z")
		}
		if r.URL.Path == "/v1/ranking/stream" {
			m.streams.Add(1)
			defer m.streams.Add(-1)
		}
		server.ServeHTTP(w, r)
	}
}

// freeze makes new requests wait, as they do for a stopped process, until thaw is called or the test ends.
func (m *member) freeze() (thaw func()) {
	thawed := make(chan struct{})
	m.thawed.Store(&thawed)
	thaw = sync.OnceFunc(func() { close(thawed) })
	m.t.Cleanup(thaw)
	return thaw
}

func (m *member) cutOff() {
	m.down.Store(true)
	m.CloseClientConnections()
}

func (m *member) stop() {
	m.cutOff()
	m.Close()
	if err := errors.Join(m.node.Close(), os.RemoveAll(m.dir)); err != nil {
		panic(err) // its test may be over
	}
}

func (m *member) call(method, path, body string, reply any) {
	m.t.Helper()
	request, err := http.NewRequestWithContext(m.t.Context(), method, m.URL+path, strings.NewReader(body))
	if err != nil {
		m.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+cmp.Or(m.token, "none"))
	response, err := m.Client().Do(request)
	if err != nil {
		m.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if err := json.NewDecoder(response.Body).Decode(reply); err != nil || response.StatusCode >= 300 {
		m.t.Fatalf("%s %s: %s, %v", method, path, response.Status, err)
	}
}

func (m *member) post(body string) {
	m.t.Helper()
	m.call(http.MethodPost, "/v1/ingestions", body, new(wire.Receipt))
}

// holds checks how many ingestions the node has, retracted or not.
func (m *member) holds(want int) {
	m.t.Helper()
	var status wire.Status
	m.call(http.MethodGet, "/v1/status", "", &status)
	if status.Ingestions != want {
		m.t.Fatalf("the node holds %d ingestions, want %d", status.Ingestions, want)
	}
}

// put stores a body at a path below /v1/ingestions, such as "release?as_of=2024-10".
func (m *member) put(path, body string) {
	m.t.Helper()
	m.call(http.MethodPut, "/v1/ingestions/"+path, body, new(wire.Receipt))
}

// undoNewest retracts the newest ingestion.
func (m *member) undoNewest() {
	m.t.Helper()
	var page wire.Ingestions
	m.call(http.MethodGet, "/v1/ingestions", "", &page)
	m.call(http.MethodDelete, "/v1/ingestions/"+page.Ingestions[0].ID, "", new(wire.Retraction))
}

// ranks waits until the node's ranking is the one given, as "USA 2011 1.56e+13, CHN…".
func (m *member) ranks(want string) {
	m.t.Helper()
	await(m.t, "the ranking at "+m.node.Name(), want, func() string {
		var ranking wire.Ranking
		m.call(http.MethodGet, "/v1/ranking", "", &ranking)
		var rows []string
		for _, row := range ranking.Ranking {
			rows = append(rows, fmt.Sprint(row.Country, " ", *cmp.Or(row.Year, new(0)), " ", row.GDP))
		}
		return strings.Join(rows, ", ")
	})
}

// await asks until it gets the answer that it wants.
func await[T comparable](t *testing.T, what string, want T, ask func() T) {
	t.Helper()
	tick, deadline := time.Tick(20*time.Millisecond), time.After(patience)
	for got := ask(); got != want; got = ask() {
		select {
		case <-tick:
		case <-deadline:
			t.Fatalf("%s\n got: %v\nwant: %v", what, got, want)
		}
	}
}
