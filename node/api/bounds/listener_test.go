package bounds

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// maxWait is the longest that a request may ask the API to wait.
const maxWait = 5 * time.Minute

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A pipeListener hands out connections in memory, so that a server runs in virtual time.
type pipeListener chan net.Conn

func (l pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

func (l pipeListener) Close() error {
	close(l)
	return nil
}

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

// serveInMemory serves every path with handle until the test ends, and returns a way to connect.
func serveInMemory(t *testing.T, handle func(*Limits, http.ResponseWriter, *http.Request)) (dial func() net.Conn) {
	limits := NewLimits()
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(limits, w, r) })
	listener := make(pipeListener)
	var serving sync.WaitGroup
	serving.Go(func() { _ = Serve(t.Context(), listener, handler, nil, slog.New(slog.DiscardHandler)) })
	t.Cleanup(func() {
		serving.Wait()
		time.Sleep(time.Minute) // of virtual time, in which net/http finishes closing
	})
	return func() net.Conn {
		client, server := net.Pipe()
		listener <- server
		context.AfterFunc(t.Context(), func() { _ = client.Close() })
		return client
	}
}

const head = " HTTP/1.1\r\nHost: localhost\r\n"

// slowLink is 256 kbit/s, in bytes a second.
const slowLink = 32_000

func TestAReplyOfAnySizeReachesASlowReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size = 8 << 20
		client := serveInMemory(t, func(_ *Limits, w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, size)) })()
		must(io.WriteString(client, "GET /"+head+"\r\n"))
		reply := must(http.ReadResponse(bufio.NewReader(client), nil)) //nolint:bodyclose // the connection is closed
		for left := int64(size); left > 0; time.Sleep(time.Second) {
			n, err := io.CopyN(io.Discard, reply.Body, min(left, slowLink))
			if left -= n; err != nil {
				t.Fatalf("cut off with %d bytes left: %v", left, err)
			}
		}
	})
}

func TestSlowClientsAreCutOffAndSlowHandlersAreNot(t *testing.T) {
	for name, c := range map[string]struct {
		sent  string
		reads bool
		want  time.Duration
	}{
		"silent":             {"", true, requestTime},
		"half the headers":   {"GET /" + head, true, requestTime},
		"half a small body":  {"POST /" + head + "Content-Length: 2\r\n\r\n{", true, requestTime},
		"half a large body":  {"POST /" + head + "Content-Length: 100000\r\n\r\n{", true, bodyTime},
		"idle after a reply": {"GET /" + head + "\r\n", true, idleTime},
		"a long wait":        {"GET /?wait" + head + "\r\n", true, maxWait + idleTime},
		"reads no reply":     {"GET /" + head + "\r\n", false, stallTime},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, start := serveInMemory(t, func(limits *Limits, w http.ResponseWriter, r *http.Request) {
				if err := limits.WithBody(w, r, func([]byte) error { return nil }); err == nil && r.URL.RawQuery != "" {
					select {
					case <-time.After(maxWait):
					case <-r.Context().Done():
					}
				}
			})(), time.Now()
			must(io.WriteString(client, c.sent))
			if c.reads {
				must(bufio.NewReader(client).WriteTo(io.Discard))
			} else { // only a closed pipe fails a write
				_, _ = client.Write(make([]byte, 1<<20))
			}
			if took := time.Since(start); took < c.want || took > c.want+2*time.Second {
				t.Errorf("%s: cut off after %v, want %v", name, took, c.want)
			}
		})
	}
}
