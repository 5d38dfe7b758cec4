package api

import (
	"bufio"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"gdprank/node"
	"gdprank/node/api/access"
	"gdprank/node/wire"
)

const (
	desk, stranger = "https://desk.example", "https://other.example"
	allowOrigin    = "Access-Control-Allow-Origin"
)

var someTokens = access.Tokens{Write: []string{"writer-one", "writer-two"}, Read: []string{"reader-one", "reader-two"}}

func guarded(tokens access.Tokens, origins ...string) setup {
	return func(_ *node.Config, config *Config) { config.Tokens, config.Origins = tokens, origins }
}

func isRead(method, path string) bool {
	return method == http.MethodGet && path != "/v1/backup" || path == "/v1/changes" || path == recordsPath
}

// eachRoute gives every operation as a request line. Its unknown option keeps it from doing anything.
func eachRoute(visit func(line string, read bool)) {
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			visit(method+" "+strings.NewReplacer("{", "", "}", "").Replace(path)+"?unknown", isRead(method, path))
		}
	}
}

// fromPage sends what a browser sends for a page of another origin.
func (p *peer) fromPage(origin, token, line, body string) reply {
	return p.send(line, body, "Origin", origin, "Sec-Fetch-Site", "cross-site", "Authorization", "Bearer "+token)
}

// preflight returns the origin that the node allows to make a request.
func (p *peer) preflight(origin, line string) string {
	const asked = "authorization,content-type,gdprank-cluster,idempotency-key,if-none-match,last-event-id"
	method, path, _ := strings.Cut(line, " ")
	request := must(http.NewRequest(http.MethodOptions, p.url+path, nil))
	request.Header = http.Header{"Origin": {origin}, "Access-Control-Request-Method": {method}, "Access-Control-Request-Headers": {asked}}
	response := must(http.DefaultClient.Do(request)) //nolint:bodyclose // closed below, past must
	_ = response.Body.Close()
	if response.StatusCode != http.StatusNoContent || response.Header.Get("Access-Control-Allow-Headers") != asked {
		return ""
	}
	return response.Header.Get(allowOrigin)
}

// follow opens a stream, and returns once its reply has begun.
func (p *peer) follow(path, token string) *bufio.Reader {
	request := must(http.NewRequestWithContext(p.Context(), http.MethodGet, p.url+path, nil))
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Origin": {desk}, "Accept": {"text/event-stream"}}
	response := must(http.DefaultClient.Do(request)) //nolint:bodyclose // the test's context closes it
	p.equal([]any{response.StatusCode, response.Header.Get(allowOrigin)}, "[200 "+desk+"]")
	return bufio.NewReader(response.Body)
}

func TestAReadTokenReadsEverythingButTheBackup(t *testing.T) {
	p, readOnly := start(t, guarded(someTokens)), start(t, guarded(access.Tokens{Read: someTokens.Read}))
	eachRoute(func(line string, read bool) {
		for _, token := range slices.Concat(someTokens.Write, someTokens.Read) {
			status := p.send(line, "", "Authorization", "Bearer "+token).StatusCode
			if refused := !read && slices.Contains(someTokens.Read, token); status == 401 || (status == 403) != refused {
				t.Errorf("%s gave %s %d", line, token, status)
			}
		}
		if status := readOnly.send(line, "", "Authorization", "Bearer reader-one").StatusCode; status == 401 || (status == 403) == read {
			t.Errorf("with only read tokens, %s gave %d", line, status)
		}
	})
	p.expect(200, "POST /v1/changes", "{}", "Authorization", "Bearer reader-two")
	readOnly.expect(401, "GET /v1/ranking", "")
	readOnly.expect(403, "POST /v1/ingestions", figure("USA", 1))
}

func TestWhatEachPageMayDoOnEachRoute(t *testing.T) {
	for _, tokens := range []access.Tokens{{}, someTokens} {
		for _, origins := range [][]string{nil, {desk}, {"*"}, {desk, "*"}} {
			p, star := start(t, guarded(tokens, origins...)), slices.Contains(origins, "*")
			eachRoute(func(line string, read bool) {
				for _, origin := range []string{desk, stranger} {
					named, want := slices.Contains(origins, origin), ""
					if star && read {
						want = "*"
					} else if named {
						want = origin
					}
					// Without *, it is the preflight that stops a page which has a token and is not named.
					refused := !read && (tokens.None() || star && !named)
					r := p.fromPage(origin, "writer-one", line, "")
					if asked := p.preflight(origin, line); asked != want || r.Header.Get(allowOrigin) != want || (r.StatusCode == 403) != refused {
						t.Errorf("with %v and %v, %s from %s: preflight %q, then %d for %q", tokens, origins, line, origin, asked, r.StatusCode, r.Header.Get(allowOrigin))
					}
					if origins != nil && !slices.Contains(r.Header["Vary"], "Origin") {
						t.Errorf("%s varies only by %v", line, r.Header["Vary"])
					}
				}
			})
			p.stop()
		}
	}
}

func TestAnAllowedPageSeesRefusalsAndHeaders(t *testing.T) {
	p := start(t, guarded(someTokens, desk))
	for token, status := range map[string]int{"": 401, "reader-one": 403, "writer-one": 201} {
		if r := p.fromPage(desk, token, "POST /v1/ingestions", figure("USA", 1)); r.StatusCode != status || r.Header.Get(allowOrigin) != desk {
			t.Errorf("%q got %d, %v", token, r.StatusCode, r.Header)
		}
	}
	r := p.fromPage(desk, "reader-one", "GET /v1/ranking", "")
	for _, name := range []string{"Etag", "Location", "Retry-After", wire.ClusterHeader, wire.KnownAtHeader} {
		if !strings.Contains(r.Header.Get("Access-Control-Expose-Headers"), name) {
			t.Errorf("%s is not exposed", name)
		}
	}
	p.equal(r.Header["Vary"], "[Origin Accept]")
	p.equal(p.expect(304, "GET /v1/ranking", "", "Authorization", "Bearer reader-one", "If-None-Match", r.Header.Get("Etag")).Header["Vary"], "[Origin Accept]")
}

func TestRevokingATokenEndsItsStreamsAndNoOthers(t *testing.T) {
	p := start(t, guarded(someTokens, desk))
	polled := make(chan int)
	go func() {
		polled <- p.send("GET /v1/changes?wait=5m", "", "Authorization", "Bearer reader-one").StatusCode
	}()
	var revoked, kept []*bufio.Reader
	for _, path := range []string{"/v1/ranking/stream", "/v1/changes/stream", "/v1/changes"} {
		revoked, kept = append(revoked, p.follow(path, "reader-one")), append(kept, p.follow(path, "writer-one"))
	}
	if p.server.SetTokens(access.Tokens{}) == nil {
		t.Error("the node was left with no token")
	}
	must(0, p.server.SetTokens(access.Tokens{Write: []string{"writer-two"}, Read: []string{"writer-one"}}))
	p.equal(<-polled, "401")
	for _, stream := range revoked {
		_, _ = io.Copy(io.Discard, stream) // returns only once it has ended
	}
	p.expect(201, "POST /v1/ingestions", figure("TUV", 1), "Authorization", "Bearer writer-two")
	for _, stream := range kept {
		for !strings.Contains(must(stream.ReadString('\n')), "TUV") {
		}
	}
}
