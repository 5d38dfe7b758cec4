package client_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gdprank/node/client"
	"gdprank/node/wire"
)

func statusOf(err error) int {
	if problem, ok := errors.AsType[*wire.Problem](err); ok {
		return problem.Status
	}
	return 0
}

func unconfirmed(t *testing.T, err error) client.Entry {
	t.Helper()
	u, ok := errors.AsType[*client.UnconfirmedError](err)
	if !ok {
		t.Fatalf("got %v, want an unconfirmed send", err)
	}
	return u.Entry
}

func TestEachSendCountsOnceWhateverIsLost(t *testing.T) {
	t.Parallel()
	n, outbox, random := startNode(t, "one"), newOutbox(t), rand.New(rand.NewPCG(1, 2))
	kinds := []fault{dropRequest, dropReply, cutReply, answer(500), answer(502), answer(429), pass}
	var faults [2][]fault
	for i := range 200 {
		faults[i%2] = append(faults[i%2], kinds[random.IntN(len(kinds))])
	}
	c := connect(t, client.Config{Outbox: outbox}, startProxy(t, n, faults[0]...), startProxy(t, n, faults[1]...))
	for i := range 12 {
		receipt, err := c.Send(t.Context(), chile)
		if must(t, err); receipt.Accepted != 1 {
			t.Fatalf("receipt %+v", receipt)
		}
		_, err = c.Retract(t.Context(), receipt.ID, client.Options{})
		must(t, err)
		n.holds(t, i+1, i+1)
	}
	if files, err := os.ReadDir(string(outbox)); err != nil || len(files) > 0 {
		t.Fatalf("the outbox has %v (%v)", files, err)
	}
}

func TestARefusalEndsTheSendAtOnce(t *testing.T) {
	t.Parallel()
	p, outbox := startProxy(t, startNode(t, "one")), newOutbox(t)
	_, err := connect(t, client.Config{Outbox: outbox}, p).Send(t.Context(), client.Write{Body: []byte(`{"country": "Germny", "gdp": 1}`)})
	if statusOf(err) != 422 || !strings.Contains(err.Error(), "Germany") {
		t.Fatal(err)
	}
	p.saw(t, 1)
	waiting(t, outbox, 0)
}

func TestARefusalAfterALostReplyKeepsTheEntry(t *testing.T) {
	t.Parallel()
	outbox := newOutbox(t)
	_, err := connect(t, client.Config{Outbox: outbox}, startProxy(t, startNode(t, "one"), dropReply, answer(401))).Send(t.Context(), chile)
	if !unconfirmed(t, err).Tried() || statusOf(err) != 401 {
		t.Fatal(err)
	}
	waiting(t, outbox, 1)
}

func TestASuccessFromAnythingButANodeConfirmsNothing(t *testing.T) {
	t.Parallel()
	n, outbox := startNode(t, "one"), newOutbox(t)
	for i, body := range []string{"<html>Please log in</html>", "{}"} {
		p := startProxy(t, n, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { _, _ = w.Write([]byte(body)) })
		_, err := connect(t, client.Config{Outbox: outbox}, p).Send(t.Context(), chile)
		unconfirmed(t, err)
		waiting(t, outbox, i+1)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	t.Parallel()
	n := startNode(t, "one")
	elsewhere := startProxy(t, n)
	p := startProxy(t, n, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusFound)
	})
	if _, err := connect(t, client.Config{}, p).Send(t.Context(), chile); statusOf(err) != http.StatusFound {
		t.Fatal(err)
	}
	elsewhere.saw(t, 0)
}

func TestNothingIsSentUnlessItIsRecorded(t *testing.T) {
	t.Parallel()
	p, file := startProxy(t, startNode(t, "one")), filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	if _, err := connect(t, client.Config{Outbox: client.Outbox(file)}, p).Send(t.Context(), chile); err == nil {
		t.Fatal("sent with no outbox")
	}
	p.saw(t, 0)
}

func TestAnInterruptedSendWaitsPrivatelyAndWithoutTheToken(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	outbox := newOutbox(t)
	c := connect(t, client.Config{Outbox: outbox}, startProxy(t, startNode(t, "one"), after(interrupt, hang)))
	_, err := c.Send(ctx, chile)
	id := unconfirmed(t, err).ID
	if body, err := outbox.Body(id); err != nil || !bytes.Equal(body, chile.Body) {
		t.Fatalf("body %q (%v)", body, err)
	}
	path := filepath.Join(string(outbox), id+".send")
	file, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Stat(path)
	if must(t, err); bytes.Contains(file, []byte(token)) || filepath.Separator == '/' && info.Mode().Perm() != 0o600 {
		t.Fatalf("mode %v, content %s", info.Mode(), file)
	}
	if _, err := c.Send(ctx, chile); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	waiting(t, outbox, 1) // the second was interrupted before it began
}

func TestTooFewReplicasEndsTheSendAfterOneRound(t *testing.T) {
	t.Parallel()
	n, outbox, w := startNode(t, "one"), newOutbox(t), chile
	p := startProxy(t, n)
	w.Replicas, w.Wait = 2, time.Millisecond
	if _, err := connect(t, client.Config{Outbox: outbox}, p).Send(t.Context(), w); client.Replicas(err) != 1 {
		t.Fatal(err)
	}
	p.saw(t, 1)
	n.holds(t, 1, 0)
	waiting(t, outbox, 1)
}

func TestNodesOfTwoClustersAreRefused(t *testing.T) {
	t.Parallel()
	a, b, outbox := startProxy(t, startNode(t, "one")), startProxy(t, startNode(t, "two")), newOutbox(t)
	_, err := connect(t, client.Config{Outbox: outbox}, a, b).Send(t.Context(), chile)
	if err == nil || !strings.Contains(err.Error(), `"two"`) {
		t.Fatal(err)
	}
	a.saw(t, 0)
	b.saw(t, 0)
	waiting(t, outbox, 0)
}

func TestFailoverNeverLeavesTheCluster(t *testing.T) {
	t.Parallel()
	one, two := startNode(t, "one"), startNode(t, "two")
	a, b := startProxy(t, nil), startProxy(t, nil)
	a.set(one, after(func() { a.set(nil); b.set(two) }, dropRequest))
	rounds := 0
	c := connect(t, client.Config{OnRetry: func(error) {
		if rounds++; rounds == 3 {
			a.set(one)
		}
	}}, a, b)
	_, err := c.Send(t.Context(), chile)
	must(t, err)
	b.saw(t, 0)

	a.set(two) // another cluster takes over the address after the probe
	if _, err = c.Send(t.Context(), chile); err == nil {
		t.Fatal("the other cluster took the write")
	}
	one.holds(t, 1, 0)
	two.holds(t, 0, 0)
}
