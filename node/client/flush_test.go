package client_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"gdprank/node/client"
	"gdprank/node/wire"
)

// leave puts writes in an outbox by sending them to nodes that are down.
func leave(t *testing.T, outbox client.Outbox, p *proxy, writes ...client.Write) (ids []string) {
	t.Helper()
	for _, w := range writes {
		_, err := connect(t, client.Config{Outbox: outbox, Patience: oneRound}, p).Send(t.Context(), w)
		ids = append(ids, unconfirmed(t, err).ID)
	}
	return ids
}

func TestAFlushFinishesAKilledSenderOnce(t *testing.T) {
	t.Parallel()
	for name, fate := range map[string]fault{"before the node stored it": dropRequest, "after": dropReply} {
		t.Run(name, func(t *testing.T) {
			n, outbox, killed := startNode(t, "one"), newOutbox(t), newOutbox(t)
			p := startProxy(t, n, after(copyTo(t, killed, outbox), fate))
			id := leave(t, outbox, p, chile)[0]
			c := connect(t, client.Config{Outbox: killed}, p)
			if got := flush(t, c); len(got) != 1 || got[0].Left || got[0].Receipt.ID != id {
				t.Fatalf("%+v", got)
			}
			if got := flush(t, c); got != nil {
				t.Fatalf("the second flush did %+v", got)
			}
			n.holds(t, 1, 0)
		})
	}
}

func TestAFlushKeepsToTheNodesThatBothName(t *testing.T) {
	t.Parallel()
	meant, namesake, outbox := startNode(t, "gdprank"), startNode(t, "gdprank"), newOutbox(t)
	a, b := startProxy(t, nil), startProxy(t, namesake)
	leave(t, outbox, a, chile)
	a.set(meant)
	if got := flush(t, connect(t, client.Config{Outbox: outbox}, b)); !got[0].Left || !errors.Is(got[0].Err, client.ErrOtherNodes) {
		t.Fatalf("%+v", got)
	}
	a.saw(t, 0)
	flush(t, connect(t, client.Config{Outbox: outbox}, b, a))
	b.saw(t, 0)
	meant.holds(t, 1, 0)
}

func TestAFlushLeavesAnEntryWhoseAddressHasAnotherCluster(t *testing.T) {
	t.Parallel()
	p, outbox := startProxy(t, startNode(t, "one"), dropRequest), newOutbox(t)
	leave(t, outbox, p, chile)
	p.set(startNode(t, "two"))
	if got := flush(t, connect(t, client.Config{Outbox: outbox}, p)); !got[0].Left || !strings.Contains(got[0].Err.Error(), `"two", not "one"`) {
		t.Fatalf("%+v", got)
	}
	p.saw(t, 0)
	waiting(t, outbox, 1)
}

func TestAFlushLeavesWhatIsRefusedOrDamagedAndGoesOn(t *testing.T) {
	t.Parallel()
	n, p, outbox := startNode(t, "one"), startProxy(t, nil), newOutbox(t)
	ids := leave(t, outbox, p, chile, client.Write{Body: []byte(`{"country": "Atlantis", "gdp": 1}`)}, chile, chile)
	damaged := filepath.Join(string(outbox), ids[0]+".send")
	file, err := os.ReadFile(damaged)
	must(t, err)
	must(t, os.WriteFile(damaged, []byte(strings.Replace(string(file), "335e9", "835e9", 1)), 0o600))
	p.set(n)
	flush(t, connect(t, client.Config{Outbox: outbox, Token: "not-the-token"}, p))
	waiting(t, outbox, 4)

	c := connect(t, client.Config{Outbox: outbox}, p)
	_, err = c.Retract(t.Context(), ids[2], client.Options{})
	must(t, err)
	var got string
	for _, f := range flush(t, c) {
		got += fmt.Sprintln(f.Left, statusOf(f.Err), f.Entry.Damage != "")
	}
	if want := "true 0 true\ntrue 422 false\nfalse 410 false\nfalse 0 false\n"; got != want {
		t.Fatalf("got\n%swant\n%s", got, want)
	}
	n.holds(t, 1, 1)
	for _, id := range ids[:2] {
		_, err := outbox.Drop(id)
		must(t, err)
	}
	waiting(t, outbox, 0)
}

func TestFlushesKeepTheOrderOfCorrections(t *testing.T) {
	t.Parallel()
	n, p, outbox := startNode(t, "one"), startProxy(t, nil), newOutbox(t)
	const last = 8
	for gdp := 1; gdp <= last; gdp++ {
		leave(t, outbox, p, client.Write{Body: fmt.Appendf(nil, `{"country": "Chile", "gdp": %d}`, gdp)})
	}
	p.set(n, dropRequest)
	c := connect(t, client.Config{Outbox: outbox, Patience: oneRound}, p)
	if got := flush(t, c); !errors.Is(got[last-1].Err, client.ErrBehind) {
		t.Fatalf("%+v", got)
	}
	p.set(n)
	var flushes sync.WaitGroup
	for range 3 {
		flushes.Go(func() { flush(t, c) })
	}
	flushes.Wait()
	p.saw(t, last)
	ranking, err := c.Ranking(t.Context(), client.View{})
	if must(t, err); ranking.Ranking[0].GDP != last {
		t.Fatalf("%+v", ranking)
	}
}

func TestALiveSendIsItsSendersAlone(t *testing.T) {
	t.Parallel()
	n, outbox := startNode(t, "one"), newOutbox(t)
	arrived, resume, sent := make(chan struct{}), make(chan struct{}), make(chan error)
	c := connect(t, client.Config{Outbox: outbox}, startProxy(t, n, after(func() { close(arrived); <-resume }, pass)))
	go func() {
		_, err := c.Send(t.Context(), chile)
		sent <- err
	}()
	<-arrived
	_, second := c.Send(t.Context(), figure("Peru", 1))
	reports := flush(t, c)
	_, dropped := outbox.Drop(reports[0].Entry.ID)
	busy := outbox.Busy(reports[0].Entry)
	close(resume)
	if must(t, errors.Join(second, <-sent)); !busy || !errors.Is(reports[0].Err, client.ErrBusy) || !errors.Is(dropped, client.ErrBusy) {
		t.Fatalf("busy %v, flush %+v, drop %v", busy, reports, dropped)
	}
	n.holds(t, 2, 0)
	waiting(t, outbox, 0)
}

func TestAFlushSweepsOnlyItsOwnOldLeftovers(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	kept := map[string]bool{"old.send-part": false, "old.send-lock": false, "new.send-part": true, "old.lock": true, ".old.send-123": false, ".new.send-123": true}
	for name := range kept {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		if strings.Contains(name, "old") {
			must(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-2*time.Hour)))
		}
	}
	flush(t, connect(t, client.Config{Outbox: client.Outbox(dir)}, startProxy(t, nil)))
	for name, want := range kept {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAWriteThatLandsAfterItsDeadlineNeverCounts(t *testing.T) {
	t.Parallel()
	n, outbox := startNode(t, "one"), newOutbox(t)
	p := startProxy(t, n)
	var late *http.Request
	synctest.Test(t, func(t *testing.T) { // whose clock is years ago, so that the flush finds the deadline passed
		w := chile
		w.Deadline = time.Now().Add(time.Hour)
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		_, err := network(func(r *http.Request, _ http.Header) int {
			late = r
			interrupt()
			return 0
		}).connect(t, outbox, p.URL).Send(ctx, w)
		unconfirmed(t, err)
	})
	if got := flush(t, connect(t, client.Config{Outbox: outbox}, p)); got[0].Left || !errors.Is(got[0].Err, client.ErrUndone) {
		t.Fatalf("%+v", got)
	}
	arrival, reply := httptest.NewRequest(late.Method, late.URL.String(), bytes.NewReader(chile.Body)), httptest.NewRecorder()
	arrival.Header.Set("Authorization", "Bearer "+token)
	if n.ServeHTTP(reply, arrival); reply.Code != http.StatusGone {
		t.Fatalf("the late write got %d", reply.Code)
	}
	n.holds(t, 0, 1)
}

func TestAFlushPassesOnTwinsAndAnEarlierRetraction(t *testing.T) {
	t.Parallel()
	p, outbox := startProxy(t, nil), newOutbox(t)
	c := connect(t, client.Config{Outbox: outbox, Patience: oneRound}, p)
	_, err := c.Retract(t.Context(), "bad", client.Options{})
	unconfirmed(t, err)
	_, err = c.Withdraw(t.Context(), "bad", []client.Register{{Country: "CHL", Year: "2020"}}, client.Options{})
	unconfirmed(t, err)
	leave(t, outbox, p, release())
	reply := func(status int, body string) fault {
		return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.WriteHeader(status)
			_, _ = w.Write([]byte(body))
		}
	}
	undone := reply(200, `{"id": "bad", "twins": ["twin"]}`)
	p.set(startNode(t, "one"), undone, undone, reply(422, `{"detail": "it was retracted", "needs": ["force"], "retracted_as": "bad"}`))
	got := flush(t, c)
	if twins := fmt.Sprint(got[0].Retraction.Twins, got[1].Withdrawals[0].Twins); twins != "[twin] [twin]" {
		t.Errorf("the twins are %s", twins)
	}
	if problem, ok := errors.AsType[*wire.Problem](got[2].Err); !ok || problem.RetractedAs != "bad" || !got[2].Left {
		t.Errorf("%+v", got[2])
	}
}
