package client_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gdprank/node/client"
)

func figure(country string, gdp int) client.Write {
	return client.Write{Body: fmt.Appendf(nil, `{"country": %q, "gdp": %d}`, country, gdp)}
}

// store sends a write as somebody else would.
func (n testNode) store(t *testing.T, w client.Write) (id string) {
	t.Helper()
	receipt, err := connect(t, client.Config{}, startProxy(t, n)).Send(t.Context(), w)
	must(t, err)
	return receipt.ID
}

func (n testNode) leads(t *testing.T, gdp float64) {
	t.Helper()
	ranking, err := connect(t, client.Config{}, startProxy(t, n)).Ranking(t.Context(), client.View{})
	must(t, err)
	if ranking.Ranking[0].GDP != gdp {
		t.Fatalf("the ranking is %+v, want %v first", ranking.Ranking, gdp)
	}
}

// leaveByHand writes an entry of format 1, as the first release did.
func leaveByHand(t *testing.T, outbox client.Outbox, p *proxy, id string, created time.Time, body []byte) {
	t.Helper()
	content := fmt.Sprintf(`{"id":%q,"retract":false,"created":%q,"nodes":[%q],"cluster":"one","options":{}}`+"\n%s", id, created.Format(time.RFC3339Nano), p.URL, body)
	file := fmt.Appendf(nil, "gdprank outbox entry, format 1, sha256 %x\n%s", sha256.Sum256([]byte(content)), content)
	must(t, os.MkdirAll(string(outbox), 0o700))
	must(t, os.WriteFile(filepath.Join(string(outbox), id+".send"), file, 0o600))
}

func statuses(reports []client.Flushed) string {
	var all []int
	for _, f := range reports {
		all = append(all, statusOf(f.Err))
	}
	return fmt.Sprint(all)
}

func TestALateTryKeepsACorrectionUntilItIsForced(t *testing.T) {
	t.Parallel()
	for name, tried := range map[string]bool{"a retry": true, "a first try that waited for a node": false} {
		t.Run(name, func(t *testing.T) {
			n, outbox, p := startNode(t, "one"), newOutbox(t), startProxy(t, nil)
			if tried {
				p.set(n, dropRequest)
			}
			c := connect(t, client.Config{Outbox: outbox, OnRetry: func(error) {
				n.store(t, figure("Chile", 335))
				p.set(n)
			}}, p)
			_, err := c.Send(t.Context(), figure("Chile", 300))
			left, ok := errors.AsType[*client.UnconfirmedError](err)
			if !ok || statusOf(err) != 412 || left.Unanswered != tried {
				t.Fatalf("%+v", err)
			}
			if got := statuses(flush(t, c)); got != "[412]" {
				t.Fatal(got)
			}
			n.leads(t, 335)
			must(t, c.FlushWith(t.Context(), client.FlushOptions{Force: true}, func(client.Flushed) {}))
			n.leads(t, 300)
			waiting(t, outbox, 0)
		})
	}
}

func TestOnlyEarlierSendsAreNoCorrectionAcrossAKilledFlush(t *testing.T) {
	t.Parallel()
	n, p, outbox, killed := startNode(t, "one"), startProxy(t, nil), newOutbox(t), newOutbox(t)
	leaveByHand(t, outbox, p, "zzz", time.Now(), figure("Chile", 1).Body)
	leaveByHand(t, outbox, p, "aaa", time.Now(), figure("Chile", 2).Body)
	leave(t, outbox, p, figure("Chile", 3), figure("Peru", 1))
	ctx, kill := context.WithCancel(t.Context())
	p.set(n, pass, after(func() { copyTo(t, killed, outbox)(); kill() }, dropRequest))
	_ = connect(t, client.Config{Outbox: outbox}, p).Flush(ctx, func(client.Flushed) {})

	c := connect(t, client.Config{Outbox: killed}, p)
	_, err := c.Send(t.Context(), figure("Peru", 2))
	must(t, err)
	if got := statuses(flush(t, c)); got != "[0 0 412]" {
		t.Fatal(got)
	}
	n.leads(t, 3)
}

func TestASendThatWasLeftDoesNotReplaceALaterOneThatWasFlushed(t *testing.T) {
	t.Parallel()
	n, p, outbox := startNode(t, "one"), startProxy(t, nil), newOutbox(t)
	leave(t, outbox, p, figure("Chile", 1))
	n.store(t, figure("Chile", 2))
	leave(t, outbox, p, figure("Chile", 3))
	p.set(n)
	c := connect(t, client.Config{Outbox: outbox}, p)
	if got := statuses(flush(t, c)) + statuses(flush(t, c)); got != "[412 0][412]" {
		t.Fatal(got)
	}
	n.leads(t, 3)
}

func TestAnEarlierSenderThatGetsThroughByItselfIsNoCorrection(t *testing.T) {
	t.Parallel()
	n, p, outbox := startNode(t, "one"), startProxy(t, nil), newOutbox(t)
	c := connect(t, client.Config{Outbox: outbox, OnRetry: func(error) {
		leave(t, outbox, p, figure("Chile", 2))
		p.set(n)
	}}, p)
	_, err := c.Send(t.Context(), figure("Chile", 1))
	must(t, err)
	flush(t, c)
	n.leads(t, 2)
}

func TestATableMayReplaceOverAThousandEarlierSends(t *testing.T) {
	t.Parallel()
	n, p, outbox := startNode(t, "one"), startProxy(t, nil), newOutbox(t)
	var rows []string
	for _, country := range strings.Fields("CHL PER KEN GHA FJI NPL") {
		for year := 1840; year < 2020; year++ {
			row := fmt.Sprintf(`{"country": %q, "year": %d, "gdp": 1e9}`, country, year)
			leaveByHand(t, outbox, p, fmt.Sprint("row", len(rows)), time.Now(), []byte(row))
			rows = append(rows, strings.Replace(row, "1e9", "2e9", 1))
		}
	}
	leave(t, outbox, p, client.Write{Body: []byte("[" + strings.Join(rows, ",") + "]")})
	n.store(t, figure("Tuvalu", 1))
	p.set(n)
	c := connect(t, client.Config{Outbox: outbox}, p)
	var correction string
	must(t, c.Flush(t.Context(), func(f client.Flushed) {
		if f.Entry.ID == "row1070" {
			correction = n.store(t, client.Write{Body: []byte(`{"country": "PER", "year": 2019, "gdp": 3e9}`)})
		}
	}))
	waiting(t, outbox, 1)
	_, err := c.Retract(t.Context(), correction, client.Options{})
	must(t, err)
	if got := statuses(flush(t, c)); got != "[0]" {
		t.Fatal(got)
	}
	n.leads(t, 2e9)
}

func TestALateSendIsDatedByTheNodesClock(t *testing.T) {
	t.Parallel()
	for _, ahead := range []time.Duration{time.Hour, -time.Hour} {
		n, outbox := startNode(t, "one"), newOutbox(t)
		var since time.Time
		p := startProxy(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Date", time.Now().Add(ahead).UTC().Format(http.TimeFormat))
			since, _ = time.Parse(time.RFC3339Nano, r.URL.Query().Get("unless_changed_since"))
			n.ServeHTTP(w, r)
		}))
		created := time.Now().Add(-time.Minute)
		leaveByHand(t, outbox, p, "old", created, chile.Body)
		flush(t, connect(t, client.Config{Outbox: outbox}, p))
		p.Close()
		if early := created.Add(ahead).Sub(since); early < 0 || early > time.Minute {
			t.Errorf("with a node %v ahead, a send of %v is dated %v", ahead, created, since)
		}
	}
}

func TestASendFromTheFutureKeepsACorrection(t *testing.T) {
	t.Parallel()
	n, outbox := startNode(t, "one"), newOutbox(t)
	p := startProxy(t, n)
	leaveByHand(t, outbox, p, "old", time.Now().Add(time.Hour), chile.Body)
	n.store(t, figure("Chile", 1))
	if got := statuses(flush(t, connect(t, client.Config{Outbox: outbox}, p))); got != "[412]" {
		t.Fatal(got)
	}
}

func release() client.Write {
	var rows []string
	for _, country := range strings.Fields("USA CHN DEU JPN IND GBR FRA ITA BRA CAN") {
		rows = append(rows, fmt.Sprintf(`{"country": %q, "gdp": 3e12}`, country))
	}
	return client.Write{Body: []byte("[" + strings.Join(rows, ",") + "]"), Options: client.Options{Year: "2023", AsOf: "2024-10"}}
}

func TestTheSameReleaseAgainIsUnchanged(t *testing.T) {
	t.Parallel()
	n, outbox := startNode(t, "one"), newOutbox(t)
	held, p := n.store(t, release()), startProxy(t, n)
	c := connect(t, client.Config{Outbox: outbox}, p)
	sent, err := c.Send(t.Context(), release())
	must(t, err)
	tried, err := c.DryRun(t.Context(), release())
	must(t, err)
	if !sent.Unchanged || sent.ID != held || sent.Accepted != 10 || !tried.Unchanged || tried.ID != held {
		t.Fatalf("sent %+v\ntried %+v", sent, tried)
	}
	p.set(n, dropReply)
	sent, err = c.Send(t.Context(), release())
	must(t, err)
	if !strings.Contains(fmt.Sprint(sent.Read.Notes), "went unanswered") {
		t.Fatalf("%+v", sent.Read)
	}
	waiting(t, outbox, 0)
	n.holds(t, 1, 0)
}

func TestADeadlineNeverUndoesTheHeldRelease(t *testing.T) {
	t.Parallel()
	n, w := startNode(t, "one"), release()
	n.store(t, w)
	w.Replicas, w.Wait, w.Deadline = 2, time.Millisecond, time.Now().Add(200*time.Millisecond)
	if _, err := connect(t, client.Config{}, startProxy(t, n)).Send(t.Context(), w); !errors.Is(err, client.ErrUndone) {
		t.Fatal(err)
	}
	n.leads(t, 3e12)
}

func TestAMissedDeadlineNeitherBansTheReleaseNorUndoesItsTwin(t *testing.T) {
	t.Parallel()
	n, w := startNode(t, "one"), release()
	missed := func(w client.Write) {
		w.Replicas, w.Wait, w.Deadline = 2, time.Millisecond, time.Now().Add(200*time.Millisecond)
		if _, err := connect(t, client.Config{}, startProxy(t, n)).Send(t.Context(), w); !errors.Is(err, client.ErrUndone) {
			t.Fatal(err)
		}
	}
	missed(w)
	n.store(t, w)
	w.AsOf, w.Force = "2025-01", true
	missed(w)
	n.leads(t, 3e12)
}

func TestReadsPassOverAnEmptyNodeThatHasNeverJoined(t *testing.T) {
	t.Parallel()
	n, seed := startNode(t, "one"), httptest.NewServer(http.NotFoundHandler())
	defer seed.Close()
	stranded := startNode(t, "one", seed.Listener.Addr().String())
	id := n.store(t, chile)
	ranking, err := connect(t, client.Config{}, startProxy(t, stranded), startProxy(t, n)).Ranking(t.Context(), client.View{})
	must(t, err)
	if ranking.Countries != 1 || ranking.Ranking[0].Ingestion != id {
		t.Fatalf("%+v", ranking)
	}
}
