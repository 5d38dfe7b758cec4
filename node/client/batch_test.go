package client_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"gdprank/node/client"
	"gdprank/node/wire"
)

type result struct {
	wire.Receipt
	err error
}

// A queue is sends that wait, in order, behind a request.
type queue struct {
	results []chan result
	cancels []context.CancelFunc
	release func() // ends the request that they wait for
}

// enqueue uses up one request, a read, so that the client knows its nodes.
func enqueue(t *testing.T, c *client.Client, writes ...client.Write) queue {
	t.Helper()
	_, err := c.Ranking(t.Context(), client.View{})
	must(t, err)
	all := queue{release: c.HoldQueue(writes[0].Options)}
	for i, w := range writes {
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan result, 1)
		all.results, all.cancels = append(all.results, done), append(all.cancels, cancel)
		go func() {
			receipt, err := c.Send(ctx, w)
			done <- result{receipt, err}
		}()
		for c.Queued(w.Options) <= i {
			runtime.Gosched()
		}
	}
	return all
}

func (all queue) succeeds(t *testing.T) {
	t.Helper()
	for _, done := range all.results {
		must(t, (<-done).err)
	}
}

func noFiles(t *testing.T, outbox client.Outbox) {
	t.Helper()
	if files, err := os.ReadDir(string(outbox)); err != nil || len(files) > 0 {
		t.Fatalf("the outbox has %v (%v)", files, err)
	}
}

func TestQueuedSendsShareARequestAndEachHasItsOwnOutcome(t *testing.T) {
	t.Parallel()
	n, outbox := startNode(t, "one"), newOutbox(t)
	held, p := n.store(t, release()), startProxy(t, n)
	doubted := figure("USA", 27)
	forced, scaled := doubted, figure("Chile", 335)
	forced.Force, scaled.Unit, scaled.Source = true, "trillion", `a "source"`
	all := enqueue(t, connect(t, client.Config{Outbox: outbox}, p), scaled, figure("Germny", 1), doubted, forced, release())
	all.release()
	var got string
	for _, done := range all.results {
		r := <-done
		got += fmt.Sprintln(statusOf(r.err), r.Accepted, r.ID == held && r.Unchanged)
	}
	if want := "0 1 false\n422 0 false\n422 0 false\n0 1 false\n0 10 true\n"; got != want {
		t.Fatalf("got\n%swant\n%s", got, want)
	}
	p.saw(t, 4) // the read, the batch, and two for the held release
	n.leads(t, 335e12)
	noFiles(t, outbox)
}

func TestWhatCannotBeALineGoesByItself(t *testing.T) {
	t.Parallel()
	n := startNode(t, "one")
	c := connect(t, client.Config{}, startProxy(t, n))
	defer c.HoldQueue(client.Options{})()
	for body, status := range map[string]int{
		"{\n\"country\": \"Chile\",\n\"gdp\": 1}":    0,
		"country,gdp\nChile,335000000000":            0,
		`{"country": "Chile", "gdp": 1}}{"body": {}`: 400,
	} {
		if _, err := c.Send(t.Context(), client.Write{Body: []byte(body)}); statusOf(err) != status {
			t.Errorf("%q: %v", body, err)
		}
	}
	n.holds(t, 2, 0)
}

func TestAFlushFinishesAKilledBatchOnceAndInOrder(t *testing.T) {
	t.Parallel()
	for name, fate := range map[string]fault{"before the node stored it": dropRequest, "after": dropReply} {
		t.Run(name, func(t *testing.T) {
			n, outbox, killed := startNode(t, "one"), newOutbox(t), newOutbox(t)
			p := startProxy(t, n, pass, after(copyTo(t, killed, outbox), fate))
			last := client.Write{Body: append(figure("Chile", 3).Body, '\n')}
			all := enqueue(t, connect(t, client.Config{Outbox: outbox, Patience: oneRound}, p), figure("Chile", 1), figure("Chile", 2), last)
			all.release()
			for _, done := range all.results {
				unconfirmed(t, (<-done).err)
			}
			p.saw(t, 2)
			waiting(t, outbox, 3)
			if files, _ := filepath.Glob(filepath.Join(string(killed), "*.send")); len(files) != 1 {
				t.Fatalf("the batch was in %v", files)
			}
			entries := waiting(t, killed, 3)
			if body, err := killed.Body(entries[2].ID); err != nil || !bytes.Equal(body, last.Body) {
				t.Fatalf("body %q (%v)", body, err)
			}

			// The kill came when the first send had a file of its own too.
			own := entries[0].ID + ".send"
			must(t, os.Rename(filepath.Join(string(outbox), own), filepath.Join(string(killed), own)))
			waiting(t, killed, 3)
			if got := statuses(flush(t, connect(t, client.Config{Outbox: killed}, p))); got != "[0 0 0]" {
				t.Fatal(got)
			}
			waiting(t, killed, 0)
			n.holds(t, 3, 0)
			n.leads(t, 3)
		})
	}
}

func TestASendIsDroppedFromAKilledBatch(t *testing.T) {
	t.Parallel()
	outbox, killed := newOutbox(t), newOutbox(t)
	p := startProxy(t, startNode(t, "one"), pass, after(copyTo(t, killed, outbox), pass))
	all := enqueue(t, connect(t, client.Config{Outbox: outbox}, p), chile, chile)
	all.release()
	all.succeeds(t)
	entries := waiting(t, killed, 2)
	_, err := killed.Drop(entries[0].ID)
	must(t, err)
	if waiting(t, killed, 1)[0].ID != entries[1].ID {
		t.Fatal("the other send was dropped")
	}
}

func TestTheSendsOfALostBatchDoNotTripEachOther(t *testing.T) {
	t.Parallel()
	n := startNode(t, "one")
	all := enqueue(t, connect(t, client.Config{}, startProxy(t, n, pass, dropRequest), startProxy(t, n)), chile, chile, chile, chile)
	all.release()
	all.succeeds(t)
	n.holds(t, 4, 0)
}

func TestABatchThatHangsHoldsUpNobodyElse(t *testing.T) {
	t.Parallel()
	n, outbox, arrived := startNode(t, "one"), newOutbox(t), make(chan struct{})
	c := connect(t, client.Config{Outbox: outbox}, startProxy(t, n, pass, after(func() { close(arrived) }, hang)))
	all := enqueue(t, c, figure("Peru", 1), figure("Peru", 2), figure("Peru", 3))
	all.cancels[0]()
	if err := (<-all.results[0]).err; !errors.Is(err, context.Canceled) || errors.As(err, new(*client.UnconfirmedError)) {
		t.Fatalf("a send that had not gone ended in %v", err)
	}
	all.release()
	<-arrived
	_, err := c.Send(t.Context(), chile)
	must(t, err)
	if reports := flush(t, c); len(reports) != 2 || !errors.Is(reports[1].Err, client.ErrBusy) || !outbox.Busy(reports[0].Entry) {
		t.Fatalf("%+v", reports)
	}
	for i := 1; i <= 2; i++ {
		all.cancels[i]()
		unconfirmed(t, (<-all.results[i]).err)
	}
	if got := statuses(flush(t, c)); got != "[0 0]" {
		t.Fatal(got)
	}
	n.holds(t, 3, 0)
}

func TestABatchThatLacksReplicasStaysAndHasAQueueOfItsOwn(t *testing.T) {
	t.Parallel()
	n, outbox, w := startNode(t, "one"), newOutbox(t), chile
	w.Replicas, w.Wait = 2, 1
	p := startProxy(t, n)
	c := connect(t, client.Config{Outbox: outbox}, p)
	all := enqueue(t, c, w, w)
	_, err := c.Send(t.Context(), chile)
	must(t, err)
	all.release()
	for _, done := range all.results {
		if err := (<-done).err; client.Replicas(err) != 1 {
			t.Fatal(err)
		}
	}
	p.saw(t, 3)
	waiting(t, outbox, 2)
}

func TestABatchIsNotSentUnlessItIsRecorded(t *testing.T) {
	t.Parallel()
	p, file := startProxy(t, startNode(t, "one")), filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	all := enqueue(t, connect(t, client.Config{Outbox: client.Outbox(file)}, p), chile, chile)
	all.release()
	if (<-all.results[0]).err == nil || (<-all.results[1]).err == nil {
		t.Fatal("sent with no outbox")
	}
	p.saw(t, 1)
}

func TestConcurrentSendsEachCountOnceWhateverIsLost(t *testing.T) {
	t.Parallel()
	n, outbox, random := startNode(t, "one"), newOutbox(t), rand.New(rand.NewPCG(3, 4))
	kinds := []fault{dropRequest, dropReply, cutReply, answer(502), pass, pass, pass, pass}
	var faults []fault
	for range 200 {
		faults = append(faults, kinds[random.IntN(len(kinds))])
	}
	c := connect(t, client.Config{Outbox: outbox}, startProxy(t, n, faults...))
	const senders, each = 32, 10
	var all sync.WaitGroup
	for sender := range senders {
		all.Go(func() {
			for gdp := 1; gdp <= each; gdp++ {
				w := figure("Chile", gdp)
				w.Year = fmt.Sprint(1980 + sender)
				if _, err := c.Send(t.Context(), w); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	n.holds(t, senders*each, 0)
	n.leads(t, each)
	waiting(t, outbox, 0)
}

func TestACallerThatCancelsLeavesItsSendInTheOutboxAndTheBatchGoesOn(t *testing.T) {
	t.Parallel()
	n, outbox, arrived, resume := startNode(t, "one"), newOutbox(t), make(chan struct{}), make(chan struct{})
	p := startProxy(t, n, pass, after(func() { close(arrived); <-resume }, pass))
	cancelled := figure("Peru", 1)
	all := enqueue(t, connect(t, client.Config{Outbox: outbox}, p), cancelled, chile)
	all.release()
	<-arrived
	all.cancels[0]()
	id := unconfirmed(t, (<-all.results[0]).err).ID
	clear(cancelled.Body) // which is the caller's again
	close(resume)
	must(t, (<-all.results[1]).err)
	p.saw(t, 2)
	if body, err := outbox.Body(id); err != nil || !bytes.Equal(body, figure("Peru", 1).Body) || outbox.Busy(waiting(t, outbox, 1)[0]) {
		t.Fatalf("body %q (%v), or its lock is still held", body, err)
	}
}

func TestABatchFileOfAnEarlierReleaseIsRead(t *testing.T) {
	t.Parallel()
	outbox := client.Outbox(t.TempDir())
	content := `{"id":"a","created":"2025-01-01T00:00:00Z"}` + "\n3\n{}\n" + `{"id":"b","created":"2025-01-01T00:00:00Z"}` + "\n2\n[]"
	file := fmt.Appendf(nil, "gdprank outbox batch, format 1, sha256 %x\n%s", sha256.Sum256([]byte(content)), content)
	must(t, os.WriteFile(filepath.Join(string(outbox), "batch-a.send"), file, 0o600))
	waiting(t, outbox, 2)
	for id, want := range map[string]string{"a": "{}\n", "b": "[]"} {
		if body, err := outbox.Body(id); err != nil || string(body) != want {
			t.Errorf("%s has the body %q (%v)", id, body, err)
		}
	}
}

// counting returns writes that give Kenya the figures from first to last.
func counting(first, last int) (writes []client.Write) {
	for value := first; value <= last; value++ {
		writes = append(writes, client.Write{Body: fmt.Appendf(nil, `{"country": "KEN", "gdp": %d}`, value)})
	}
	return writes
}

func shows(t *testing.T, c *client.Client, want float64) {
	t.Helper()
	ranking, err := c.Ranking(t.Context(), client.View{})
	if must(t, err); ranking.Countries != 1 || ranking.Ranking[0].Value != want {
		t.Fatalf("the ranking is %+v, want %v", ranking.Ranking, want)
	}
}

func TestTheLastWriteInOrderWinsWhateverFails(t *testing.T) {
	for name, faults := range map[string][]fault{
		"nothing":                nil,
		"the batch":              {dropRequest},
		"its reply":              {dropReply},
		"the batch, and a retry": {answer(http.StatusServiceUnavailable), pass, pass, dropReply, dropRequest},
	} {
		t.Run(name, func(t *testing.T) {
			n, outbox := startNode(t, "one"), newOutbox(t)
			p := startProxy(t, n)
			c := connect(t, client.Config{Outbox: outbox}, p)
			_, err := c.Groups(t.Context()) // so that no slow probe makes the writes late
			must(t, err)
			p.set(n, faults...)
			writes := counting(1, 20)
			writes[5].Body = []byte(`{"country": "Atlantis", "gdp": 6}`)
			for i, outcome := range c.SendInOrder(t.Context(), writes) {
				if refused := errors.As(outcome.Err, new(*wire.Problem)); refused != (i == 5) || !refused && outcome.Receipt.Accepted != 1 {
					t.Errorf("write %d: %+v", i, outcome)
				}
			}
			if faults == nil {
				p.saw(t, 1)
				waiting(t, outbox, 0)
			}
			n.holds(t, 19, 0)
			shows(t, c, 20)
		})
	}
}

func TestWritesWaitInOrderBehindOneThatNoNodeTakes(t *testing.T) {
	n, outbox := startNode(t, "one"), newOutbox(t)
	p := startProxy(t, nil)
	c := connect(t, client.Config{Outbox: outbox, Patience: oneRound}, p)
	for i, outcome := range c.SendInOrder(t.Context(), counting(1, 5)) {
		if !errors.As(outcome.Err, new(*client.UnconfirmedError)) || errors.Is(outcome.Err, client.ErrBehind) != (i > 0) {
			t.Errorf("write %d: %v", i, outcome.Err)
		}
	}
	p.set(n)
	flush(t, c)
	waiting(t, outbox, 0)
	shows(t, c, 5)

	// One that is left behind never overturns a later one.
	p.set(nil)
	c.SendInOrder(t.Context(), counting(6, 7))
	p.set(n)
	c.SendInOrder(t.Context(), counting(8, 9))
	flush(t, c)
	waiting(t, outbox, 2)
	shows(t, c, 9)
}
