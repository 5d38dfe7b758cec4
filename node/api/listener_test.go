package api

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

// A pipeListener hands out one connection in memory, so that a server runs in virtual time.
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

func TestSlowClientsAreCutOffAndSlowHandlersAreNot(t *testing.T) {
	const head = " HTTP/1.1\r\nHost: localhost\r\n"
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
			s := &Server{mux: http.NewServeMux(), limits: newLimits(), stopping: make(chan struct{}), config: Config{Logger: slog.New(slog.DiscardHandler)}}
			s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
				if _, _, err := s.readBody(w, r); err == nil && r.URL.RawQuery != "" {
					select {
					case <-time.After(maxWait):
					case <-r.Context().Done():
					}
				}
			})
			client, server := net.Pipe()
			listener, start := make(pipeListener, 1), time.Now()
			listener <- server
			ctx, stop := context.WithCancel(context.Background())
			defer stop()
			go func() { _ = s.Serve(ctx, listener) }()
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
