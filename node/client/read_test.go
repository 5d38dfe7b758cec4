package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gdprank/crdt"
	"gdprank/node/client"
	"gdprank/node/feed"
	"gdprank/node/wire"
)

func TestAReadThatIsCutShortIsMadeAgain(t *testing.T) {
	t.Parallel()
	n := startNode(t, "one")
	c := connect(t, client.Config{ReadPatience: time.Minute}, startProxy(t, n, pass, pass, cutReply, dropRequest))
	_, err := c.Send(t.Context(), chile)
	must(t, err)
	whole, err := c.Export(t.Context())
	must(t, err)
	again, err := c.Export(t.Context())
	if must(t, err); string(again) != string(whole) || !strings.Contains(string(whole), "CHL") {
		t.Fatalf("got %q, then %q", whole, again)
	}
}

func TestListsGatherTheirPages(t *testing.T) {
	t.Parallel()
	n := startNode(t, "one")
	c := connect(t, client.Config{}, startProxy(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "limit=1000", "limit=2", 1)
		n.ServeHTTP(w, r)
	})))
	for range 5 {
		_, err := c.Send(t.Context(), chile)
		must(t, err)
	}
	all, err := c.Ingestions(t.Context(), 5000)
	must(t, err)
	some, err := c.Ingestions(t.Context(), 3)
	must(t, err)
	country, err := c.Country(t.Context(), "Chile", "none")
	if must(t, err); len(all.Ingestions) != 5 || all.Next != "" || len(some.Ingestions) != 3 || some.Next == "" || len(country.Revisions) != 5 {
		t.Fatalf("all %+v\nsome %+v\ncountry %+v", all, some, country)
	}
}

func TestWatchSaysWhenItIsStaleAndCatchesUp(t *testing.T) {
	t.Parallel()
	n := startNode(t, "one")
	p, writer := startProxy(t, n), connect(t, client.Config{}, startProxy(t, n))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var seen []string
	err := connect(t, client.Config{OnRetry: func(error) {
		if seen = append(seen, "stale"); len(seen) == 3 {
			_, err := writer.Send(ctx, chile)
			must(t, err)
			p.set(n)
		}
	}}, p).Watch(ctx, client.View{}, func(ranking wire.Ranking) error {
		if seen = append(seen, fmt.Sprint(ranking.Countries)); ranking.Countries > 0 {
			stop()
		} else {
			p.set(nil)
			p.CloseClientConnections()
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) || !slices.Equal(seen, []string{"0", "stale", "stale", "1"}) {
		t.Fatalf("saw %v, then %v", seen, err)
	}
}

func TestAServerThatIsNoNodeGetsNoTokenAndNoRetry(t *testing.T) {
	t.Parallel()
	p := startProxy(t, http.NotFoundHandler())
	_, err := connect(t, client.Config{OnRetry: func(err error) { t.Fatal("retried after", err) }}, p).Send(t.Context(), chile)
	if err == nil || !strings.Contains(err.Error(), "does not answer as a gdprank node") {
		t.Fatal(err)
	}
	p.saw(t, 0)
}

func TestNodeURL(t *testing.T) {
	for text, want := range map[string]string{
		"127.0.0.1:7480": "http://127.0.0.1:7480", "HTTPS://DB1:7480/": "https://db1:7480", " http://[::1]:1/Gdp/ ": "http://[::1]:1/Gdp",
		"": "", "ftp://db1": "", "http://me:secret@db1": "", "http://db1?token=x": "", "http://db1:port": "", ":7480": "",
	} {
		if got, err := client.NodeURL(text); got != want || (err == nil) != (want != "") || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gives %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestConcurrentRequestsKeepTheirConnections(t *testing.T) {
	const callers = 16
	var opened atomic.Int32
	var arrived sync.WaitGroup
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/boards" {
			arrived.Done()
			arrived.Wait()
		}
		w.Header().Set(wire.ClusterHeader, "one")
		_, _ = io.WriteString(w, "{}")
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	c, err := client.New(client.Config{Nodes: []string{server.URL}})
	must(t, err)
	_, err = c.Groups(t.Context()) // so that the callers need not each probe the node
	must(t, err)
	for range 3 {
		arrived.Add(callers)
		var all sync.WaitGroup
		for range callers {
			all.Go(func() {
				if _, err := c.Boards(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
	}
	if opened.Load() != callers {
		t.Errorf("%d callers opened %d connections", callers, opened.Load())
	}
}

func TestAFollowerFromNowSkipsNothingWhenItsWaitIsCut(t *testing.T) {
	n := startNode(t, "one")
	writer := connect(t, client.Config{}, startProxy(t, n))
	sent(t, writer, chile)
	ids := make(chan string, 1)
	first, second := startProxy(t, n, pass, after(func() { ids <- sent(t, writer, chile) }, dropRequest)), startProxy(t, n)
	pages := 0
	for page, err := range connect(t, client.Config{}, first, second).Changes(t.Context(), client.Feed{After: "now", Follow: true}) {
		must(t, err)
		if pages++; pages == 1 && len(page.Events) == 0 {
			continue
		}
		if len(page.Events) != 1 || page.Events[0].ID != <-ids {
			t.Fatalf("%+v", page)
		}
		break
	}
	second.saw(t, 1)
}

func TestALongCursorIsPosted(t *testing.T) {
	n := startNode(t, "one")
	var methods []string
	note := func(w http.ResponseWriter, r *http.Request, node http.Handler) {
		methods = append(methods, r.Method)
		node.ServeHTTP(w, r)
	}
	c := connect(t, client.Config{}, startProxy(t, n, pass, note))
	id := sent(t, c, chile)
	old := crdt.Vector{}
	for origin := range 5000 {
		old[crdt.Origin(origin+1)] = 7
	}
	var ids []string
	for page, err := range c.Changes(t.Context(), client.Feed{After: feed.FormatCursor(old)}) {
		must(t, err)
		for _, e := range page.Events {
			ids = append(ids, e.ID)
		}
	}
	if !slices.Equal(ids, []string{id}) || !slices.Equal(methods, []string{http.MethodPost}) {
		t.Fatal(ids, methods)
	}
}
