package client_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"gdprank/node/client"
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
