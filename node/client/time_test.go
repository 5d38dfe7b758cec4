package client_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gdprank/node/client"
	"gdprank/node/wire"
)

// A network stands in for nodes where a test needs the clock of a synctest bubble, which sockets would stop.
// It answers probes, and gives the status of any other request, or 0 for silence.
type network func(r *http.Request, header http.Header) int

func (n network) RoundTrip(r *http.Request) (*http.Response, error) {
	w, status := httptest.NewRecorder(), http.StatusOK
	w.Header().Set(wire.ClusterHeader, "one")
	if r.URL.Path != "/healthz" {
		status = n(r, w.Header())
	}
	if status == 0 || r.URL.Host == "silent" {
		<-r.Context().Done()
		return nil, context.Cause(r.Context())
	}
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"id": %q}`, strings.TrimPrefix(r.URL.Path, "/v1/ingestions/"))
	return w.Result(), nil
}

func (n network) connect(t *testing.T, outbox client.Outbox, nodes ...string) *client.Client {
	c, err := client.New(client.Config{Nodes: nodes, Outbox: outbox, Transport: n})
	must(t, err)
	return c
}

func TestRetriesBackOffWithJitterForAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var times []time.Duration
		_, err := network(func(*http.Request, http.Header) int {
			times = append(times, time.Since(start))
			return 500
		}).connect(t, "", "a").Send(t.Context(), chile)
		if unconfirmed(t, err); time.Since(start) != time.Minute {
			t.Fatalf("gave up after %v", time.Since(start))
		}
		pauses := map[time.Duration]bool{}
		for i := range len(times) - 2 { // the last pause is cut to the minute
			pause, most := times[i+1]-times[i], 100*time.Millisecond<<min(i, 5)
			if pauses[pause] = true; pause < most/2 || pause > most {
				t.Errorf("pause %d is %v, want %v to %v", i, pause, most/2, most)
			}
		}
		if len(pauses) < 10 {
			t.Errorf("no jitter in %v", times)
		}
	})
}

func TestRetryAfterIsHonoured(t *testing.T) {
	for _, after := range []string{"7", "Sat, 01 Jan 2000 00:00:07 GMT"} { // a bubble starts at that midnight
		synctest.Test(t, func(t *testing.T) {
			start, tries := time.Now(), 0
			_, err := network(func(_ *http.Request, header http.Header) int {
				if tries++; tries > 1 {
					return 201
				}
				header.Set("Retry-After", after)
				return 503
			}).connect(t, "", "a").Send(t.Context(), chile)
			if must(t, err); time.Since(start).Truncate(time.Second) != 7*time.Second {
				t.Fatalf("%s: retried after %v", after, time.Since(start))
			}
		})
	}
}

func TestSilentNodesArePassedOverAndThenAvoided(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := network(func(r *http.Request, _ http.Header) int {
			return map[string]int{"healthy": 201}[r.URL.Host]
		}).connect(t, "", "silent", "probes-only", "healthy")
		for _, want := range []time.Duration{10500 * time.Millisecond, 0} {
			start := time.Now()
			_, err := c.Send(t.Context(), chile)
			if must(t, err); time.Since(start) != want {
				t.Fatalf("took %v, want %v", time.Since(start), want)
			}
		}
	})
}

func TestADeadline(t *testing.T) {
	for name, test := range map[string]struct {
		killedAt string        // the request during which the sender is killed, and a flush takes over
		flushIn  time.Duration // from the sender's start
		want     string
	}{
		"is compensated by the sender":             {want: "PUT DELETE"},
		"is compensated by a later flush":          {"PUT", time.Hour, "DELETE"},
		"is still met by an early flush":           {"PUT", 0, "PUT"},
		"stays missed if the clock is turned back": {"DELETE", 0, "DELETE"},
	} {
		t.Run(name, func(t *testing.T) {
			outbox, killed := newOutbox(t), newOutbox(t)
			var methods []string
			synctest.Test(t, func(t *testing.T) {
				w := chile
				w.Deadline = time.Now().Add(5 * time.Minute)
				_, err := network(func(r *http.Request, _ http.Header) int {
					if !slices.Contains(methods, r.Method) {
						if methods = append(methods, r.Method); r.Method == test.killedAt {
							copyTo(t, killed, outbox)()
						}
					}
					return map[string]int{"DELETE": 202}[r.Method]
				}).connect(t, outbox, "a").Send(t.Context(), w)
				if !errors.Is(err, client.ErrUndone) || !time.Now().Equal(w.Deadline) {
					t.Fatalf("at %v: %v", time.Now(), err)
				}
			})
			if waiting(t, outbox, 0); test.killedAt != "" {
				methods = nil
				synctest.Test(t, func(t *testing.T) { // whose clock starts where the sender's did
					<-time.After(test.flushIn)
					flush(t, network(func(r *http.Request, _ http.Header) int {
						methods = append(methods, r.Method)
						return 200
					}).connect(t, killed, "a"))
				})
				waiting(t, killed, 0)
			}
			if got := strings.Join(methods, " "); got != test.want {
				t.Fatalf("sent %q, want %q", got, test.want)
			}
		})
	}
}

func TestACompensationThatFailsWaitsInTheOutbox(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		outbox, w := newOutbox(t), chile
		w.Deadline = time.Now().Add(time.Second)
		_, err := network(func(*http.Request, http.Header) int { return 0 }).connect(t, outbox, "a").Send(t.Context(), w)
		if !unconfirmed(t, err).Retract || errors.Is(err, client.ErrUndone) || !waiting(t, outbox, 1)[0].Retract {
			t.Fatal(err)
		}
	})
}

func TestASendThatReachedNobodyNeedsNoCompensation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		outbox, w := newOutbox(t), chile
		w.Deadline = time.Now().Add(time.Second)
		if _, err := network(nil).connect(t, outbox, "silent").Send(t.Context(), w); !errors.Is(err, client.ErrUndone) {
			t.Fatal(err)
		}
		waiting(t, outbox, 0)
	})
}
