package client_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"gdprank/node"
	"gdprank/node/api"
	"gdprank/node/api/access"
	"gdprank/node/client"
)

const token = "a-token-of-some-length"

var chile = client.Write{Body: []byte(`{"country": "Chile", "gdp": 335e9}`), Label: "Chile"}

// A fault stands between a request and the node.
type fault func(w http.ResponseWriter, r *http.Request, node http.Handler)

func dropRequest(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

func dropReply(_ http.ResponseWriter, r *http.Request, node http.Handler) {
	node.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

func cutReply(w http.ResponseWriter, r *http.Request, node http.Handler) {
	whole := httptest.NewRecorder()
	node.ServeHTTP(whole, r)
	_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

func pass(w http.ResponseWriter, r *http.Request, node http.Handler) { node.ServeHTTP(w, r) }

func answer(status int) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(status) }
}

// hang stays silent until the client gives up.
func hang(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

// after does something, and then has the fault.
func after(do func(), f fault) fault {
	return func(w http.ResponseWriter, r *http.Request, node http.Handler) {
		do()
		f(w, r, node)
	}
}

// A testNode is a real node with no HTTP port of its own.
type testNode struct {
	*node.Node
	http.Handler
}

func startNode(t *testing.T, cluster string, seeds ...string) testNode {
	t.Helper()
	logger := slog.New(slog.DiscardHandler)
	n, err := node.Start(node.Config{Dir: t.TempDir(), Cluster: cluster, Seeds: seeds, Bind: netip.MustParseAddrPort("127.0.0.1:0"), Logger: logger})
	must(t, err)
	t.Cleanup(func() { must(t, n.Close()) })
	return testNode{n, api.New(n, api.Config{Tokens: access.Tokens{Write: []string{token}}, Logger: logger})}
}

func (n testNode) holds(t *testing.T, ingestions, retractions int) {
	t.Helper()
	if s := n.Status(); s.Ingestions != ingestions || s.Retractions != retractions {
		t.Fatalf("the node holds %d ingestions and %d retractions, want %d and %d", s.Ingestions, s.Retractions, ingestions, retractions)
	}
}

// A proxy gives each request, probes aside, the next of its faults. With no node behind it, it drops everything.
type proxy struct {
	*httptest.Server
	mu       sync.Mutex
	node     http.Handler
	faults   []fault
	requests int // that are not probes, or that carry a token
}

func startProxy(t *testing.T, node http.Handler, faults ...fault) *proxy {
	p := &proxy{node: node, faults: faults}
	p.Server = httptest.NewServer(p)
	t.Cleanup(p.Close)
	return p
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	node, next := p.node, pass
	if node == nil {
		next = dropRequest
	} else if r.URL.Path != "/healthz" || r.Header.Get("Authorization") != "" {
		if p.requests++; len(p.faults) > 0 {
			next, p.faults = p.faults[0], p.faults[1:]
		}
	}
	p.mu.Unlock()
	next(w, r, node)
}

func (p *proxy) set(node http.Handler, faults ...fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.node, p.faults, p.requests = node, faults, 0
}

func (p *proxy) saw(t *testing.T, want int) {
	t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.requests != want {
		t.Fatalf("%s saw %d requests, want %d", p.URL, p.requests, want)
	}
}

// oneRound makes a client give up when each node has failed once.
const oneRound = time.Nanosecond

// patientProbes lets every probe finish, so that a busy machine makes no node pass for silent.
type patientProbes struct{ http.RoundTripper }

func (p patientProbes) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Path == "/healthz" {
		r = r.WithContext(context.WithoutCancel(r.Context()))
	}
	return p.RoundTripper.RoundTrip(r)
}

func connect(t *testing.T, config client.Config, proxies ...*proxy) *client.Client {
	t.Helper()
	for _, p := range proxies {
		config.Nodes = append(config.Nodes, p.URL)
	}
	if config.Token == "" {
		config.Token = token
	}
	config.Backoff = func(int) time.Duration { return 0 }
	config.Transport = patientProbes{&http.Transport{DisableKeepAlives: true}} // or net/http would hide some faults with retries of its own
	c, err := client.New(config)
	must(t, err)
	return c
}

func newOutbox(t *testing.T) client.Outbox {
	return client.Outbox(filepath.Join(t.TempDir(), "state", "outbox"))
}

// copyTo leaves in an outbox what a kill at this moment would leave in another.
func copyTo(t *testing.T, to, from client.Outbox) func() {
	return func() {
		if err := os.CopyFS(string(to), os.DirFS(string(from))); err != nil {
			t.Error(err)
		}
	}
}

func waiting(t *testing.T, outbox client.Outbox, want int) []client.Entry {
	t.Helper()
	entries, err := outbox.List()
	if must(t, err); len(entries) != want {
		t.Fatalf("the outbox holds %+v, want %d entries", entries, want)
	}
	return entries
}

func flush(t *testing.T, c *client.Client) (reports []client.Flushed) {
	t.Helper()
	if err := c.Flush(context.Background(), func(f client.Flushed) { reports = append(reports, f) }); err != nil {
		t.Error(err)
	}
	return reports
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
