package api

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers/legacy"

	"gdprank/node"
	"gdprank/node/wire"
)

// Every reply in these tests is held against the OpenAPI document, and a whole run must touch all its operations.
var (
	document = must(openapi3.NewLoader().LoadFromData(specification))
	router   = must(legacy.NewRouter(document))
	answered sync.Map

	isOneJSON = regexp.MustCompile(`[/+]json`)
)

func TestMain(m *testing.M) {
	code := m.Run()
	for _, path := range document.Paths.Map() {
		for _, operation := range path.Operations() {
			if _, ok := answered.Load(operation.OperationID); !ok && flag.Lookup("test.run").Value.String() == "" {
				fmt.Println("no test got a good reply from", operation.OperationID)
				code = 1
			}
		}
	}
	os.Exit(code)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A peer is a real node, served on loopback.
type peer struct {
	*testing.T
	server *Server
	url    string
	stop   func()
}

type setup func(*node.Config, *Config)

func start(t *testing.T, setups ...setup) *peer {
	logger := slog.New(slog.DiscardHandler)
	nodeConfig := node.Config{Dir: t.TempDir(), Cluster: t.Name()[:min(len(t.Name()), 60)], Bind: netip.MustParseAddrPort("127.0.0.1:0"), Logger: logger}
	config := Config{Logger: logger}
	for _, apply := range setups {
		apply(&nodeConfig, &config)
	}
	n, listener := must(node.Start(nodeConfig)), must(net.Listen("tcp", nodeConfig.Bind.Addr().String()+":0"))
	p := &peer{T: t, server: New(n, config), url: "http://" + listener.Addr().String()}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- p.server.Serve(ctx, listener) }()
	p.stop = sync.OnceFunc(func() {
		cancel()
		if err, closeErr := <-served, n.Close(); err != nil || closeErr != nil {
			t.Error(err, closeErr)
		}
	})
	t.Cleanup(p.stop)
	for n.Unreadable() != nil { // until it has reached its seed
		runtime.Gosched()
	}
	return p
}

func (p *peer) asSeed(config *node.Config, _ *Config) {
	config.Seeds = []string{p.server.node.Address()}
}

type reply struct {
	*http.Response
	body string
}

// send takes a request as "METHOD /path", and headers as pairs. Like curl -d, it calls every body a form.
func (p *peer) send(line, body string, headers ...string) reply {
	p.Helper()
	method, path, _ := strings.Cut(line, " ")
	request := must(http.NewRequest(method, p.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response := must(http.DefaultClient.Do(request)) //nolint:bodyclose // closed below, past must
	defer func() { _ = response.Body.Close() }()
	got := must(io.ReadAll(response.Body))
	if route, _, err := router.FindRoute(request); err == nil {
		err := openapi3filter.ValidateResponse(p.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
			Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(got)),
			Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: !isOneJSON.MatchString(response.Header.Get("Content-Type"))},
		})
		if err != nil {
			p.Errorf("the reply to %s breaks the OpenAPI document: %v", line, err)
		} else if response.StatusCode < 300 {
			answered.Store(route.Operation.OperationID, true)
		}
	} else if response.StatusCode < 300 {
		p.Errorf("the OpenAPI document lacks %s", line)
	}
	return reply{response, string(got)}
}

// expect sends a request whose reply must have a status.
func (p *peer) expect(status int, line, body string, headers ...string) reply {
	p.Helper()
	r := p.send(line, body, headers...)
	if r.StatusCode != status {
		p.Fatalf("%s gave %d, want %d: %.300s", line, r.StatusCode, status, r.body)
	}
	return r
}

func as[T any](r reply) (value T) {
	must(0, json.Unmarshal([]byte(r.body), &value))
	return value
}

func figure(country string, gdp float64) string {
	return fmt.Sprintf(`{"country": %q, "gdp": %v}`, country, gdp)
}

// ranks checks a ranking, written as "USA 10, CHN 4.23".
func (p *peer) ranks(query, want string) {
	p.Helper()
	var rows []string
	for _, row := range as[wire.Ranking](p.expect(200, "GET /v1/ranking?"+query, "")).Ranking {
		rows = append(rows, fmt.Sprint(row.Country, " ", row.GDP))
	}
	p.equal(strings.Join(rows, ", "), want)
}

func (p *peer) equal(got any, want string) {
	p.Helper()
	if fmt.Sprint(got) != want {
		p.Errorf("got %v, want %s", got, want)
	}
}

func (p *peer) status() wire.Status {
	return as[wire.Status](p.expect(200, "GET /v1/status?ask=true", ""))
}
