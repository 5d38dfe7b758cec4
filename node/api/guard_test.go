package api

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"gdprank/node"
	"gdprank/node/api/bounds"
	"gdprank/node/wire"
)

func TestWithATokenEveryRouteNeedsItButTheOpenOnes(t *testing.T) {
	const token = "0123456789abcdef"
	for _, publicReads := range []bool{false, true} {
		p := start(t, func(_ *node.Config, config *Config) {
			config.Tokens.Write, config.PublicReads = []string{token}, publicReads
		})
		for path, item := range document.Paths.Map() {
			for method, operation := range item.Operations() {
				line := method + " " + strings.NewReplacer("{", "", "}", "").Replace(path) + "?unknown"
				needed := operation.Security == nil && (!publicReads || !isRead(method, path))
				for _, given := range []string{"", "Bearer", "Bearer " + token[1:], "Basic " + token} {
					if r := p.send(line, "", "Authorization", given); (r.StatusCode == 401) != needed || strings.Contains(r.body, token) {
						t.Errorf("with public reads %v and %q, %s gave %d", publicReads, given, line, r.StatusCode)
					}
				}
			}
		}
		p.expect(201, "POST /v1/ingestions", figure("USA", 1), "Authorization", "bearer "+token, "Host", "gdp.example")
	}
}

func TestWithoutATokenWebPagesAndOtherClustersAreKeptOut(t *testing.T) {
	p := start(t)
	p.expect(403, "POST /v1/ingestions", figure("USA", 1), "Sec-Fetch-Site", "cross-site")
	p.expect(403, "DELETE /v1/ingestions/x", "", "Origin", "http://localhost:1")
	for _, host := range []string{"other.example", "localhost.other.example:7480", "127.0.0.1.other.example"} {
		p.expect(403, "GET /v1/ranking", "", "Host", host)
	}
	p.expect(421, "POST /v1/ingestions", figure("USA", 1), wire.ClusterHeader, "another")
	p.equal(p.status().Ingestions+p.status().Retractions, "0")
	cluster := p.expect(200, "GET /healthz", "", "Host", "[::1]:7480").Header.Get(wire.ClusterHeader)
	p.expect(201, "POST /v1/ingestions", figure("USA", 1), "Host", "localhost:7480", "Sec-Fetch-Site", "same-origin", wire.ClusterHeader, cluster)
}

func TestAClientThatHangsUpGivesBackItsShare(t *testing.T) {
	p := start(t)
	conn := must(net.Dial("tcp", strings.TrimPrefix(p.url, "http://")))
	replies, body := bufio.NewReader(conn), figure("USA", 1)
	send := func(path string) {
		must(fmt.Fprintf(conn, "PUT %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", path, len(body), body))
	}
	send("/v1/ingestions/brief")
	p.equal(must(replies.ReadString('\n')), "HTTP/1.1 201 Created\r\n")
	send("/v1/ingestions/long?replicas=2&wait=5m")
	p.expect(200, "GET /v1/ranking?after=long&wait=1m", "")
	must(0, conn.Close())
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := p.server.limits.Writes.Acquire(ctx, bounds.MaxWrites); err != nil {
		t.Error("the write still waits for replicas")
	}
}

func TestPastEachBoundTheAnswerIs503AndNothingLeaks(t *testing.T) {
	p := start(t)
	limits, table := p.server.limits, release("2024-10-24", 16e12)+strings.Repeat("\n", bounds.SmallBody)
	for _, c := range []struct {
		limit      *bounds.Limit
		line, body string
	}{
		{&limits.Writes, "POST /v1/ingestions", figure("USA", 1)},
		{&limits.Writes, "DELETE /v1/ingestions/x", ""},
		{&limits.WaitingReads, "GET /v1/ranking?after=x", ""},
		{&limits.Reads, "GET /v1/countries/USA", ""},
		{&limits.Reads, "GET /v1/ranking?as_of=2024-01", ""},
		{&limits.Bodies, "POST /v1/ingestions", table},
		{&limits.Parsers, "POST /v1/ingestions", table},
		{&limits.Downloads, "GET /v1/export", ""},
		{&limits.Backups, "GET /v1/backup", ""},
		{&limits.Streams, "GET /v1/ranking/stream", ""},
	} {
		c.limit.Patience = 0
		var held int64
		for weight := int64(1 << 30); weight > 0; weight /= 2 {
			if c.limit.TryAcquire(weight) {
				held += weight
			}
		}
		if r := p.expect(503, c.line, c.body); r.Header.Get("Retry-After") == "" || !strings.Contains(r.body, c.limit.What) {
			t.Errorf("%s: %s", c.line, r.body)
		}
		p.expect(200, "GET /v1/ranking", "")
		if c.limit != &limits.Writes {
			p.expect(201, "POST /v1/ingestions", figure("USA", 1))
		}
		if c.limit != &limits.Backups {
			p.expect(200, "GET /v1/backup", "")
		}
		c.limit.Release(held)
	}
	for body, status := range map[string]int{figure("USA", 1): 201, table: 201, strings.Repeat(" ", wire.MaxBody+1): 413} {
		chunked := must(http.Post(p.url+"/v1/ingestions", "text/csv", io.MultiReader(strings.NewReader(body)))) //nolint:bodyclose // closed below, past must
		if _ = chunked.Body.Close(); chunked.StatusCode != status {
			t.Errorf("%d bytes of unknown length gave %d", len(body), chunked.StatusCode)
		}
	}
	p.stop()
	if !limits.Bodies.TryAcquire(bounds.MaxBodyBytes) || !limits.Writes.TryAcquire(bounds.MaxWrites) {
		t.Error("a request that is over still holds a share of a bound")
	}
}
