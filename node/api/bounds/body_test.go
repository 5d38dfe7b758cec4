package bounds

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"gdprank/node/wire"
)

// expecting answers 200 to a body that is a prefix of all and has the size in the query, after a wait for replicas.
func expecting(all []byte) func(*Limits, http.ResponseWriter, *http.Request) {
	return func(limits *Limits, w http.ResponseWriter, r *http.Request) {
		var body []byte
		if err := limits.WithBody(w, r, func(read []byte) error { body = read; return nil }); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		if fmt.Sprint(len(body)) != r.URL.RawQuery || !bytes.HasPrefix(all, body) {
			w.WriteHeader(http.StatusTeapot)
			return
		}
		select {
		case <-time.After(maxWait):
		case <-r.Context().Done():
			w.WriteHeader(http.StatusGatewayTimeout)
		}
	}
}

func pattern(size int) []byte { return bytes.Repeat([]byte("1234567"), size/7+1)[:size] }

// A sender writes one body, declared or chunked.
type sender struct {
	conn   net.Conn
	body   io.Writer
	status chan int
}

func startUpload(conn net.Conn, size int, chunked bool) sender {
	s := sender{conn, conn, make(chan int, 1)}
	framing := fmt.Sprint("Content-Length: ", size)
	if chunked {
		s.body, framing = httputil.NewChunkedWriter(conn), "Transfer-Encoding: chunked"
	}
	must(fmt.Fprintf(conn, "POST /?%d%s%s\r\n\r\n", size, head, framing))
	go func() {
		defer close(s.status)
		if reply, err := http.ReadResponse(bufio.NewReader(conn), nil); err == nil {
			s.status <- reply.StatusCode
			_ = reply.Body.Close()
		}
	}()
	return s
}

// finish sends the rest, and returns the status.
func (s sender) finish(rest []byte) int {
	if len(rest) > 0 {
		_, _ = s.body.Write(rest)
	}
	if s.body != s.conn {
		_, _ = io.WriteString(s.conn, "0\r\n\r\n")
	}
	return <-s.status
}

func TestABodyArrivesWholeOverASlowLinkAndMayThenWait(t *testing.T) {
	all := pattern(8 << 20)
	for _, size := range []int{1, SmallBody - 1, SmallBody, SmallBody + 1, 2 * SmallBody, len(all)} {
		for _, chunked := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				s, rest := startUpload(serveInMemory(t, expecting(all))(), size, chunked), all[:size]
				for ; len(rest) > slowLink; rest = rest[slowLink:] {
					must(s.body.Write(rest[:slowLink]))
					time.Sleep(time.Second)
				}
				if status := s.finish(rest); status != http.StatusOK {
					t.Errorf("%d bytes, chunked %v: %d", size, chunked, status)
				}
			})
		}
	}
}

func TestStalledUploadsHoldOnlyWhatTheySent(t *testing.T) {
	all := pattern(wire.MaxBody)
	synctest.Test(t, func(t *testing.T) {
		dial := serveInMemory(t, expecting(all))
		for i := range 100 {
			must(startUpload(dial(), len(all), i%2 == 0).body.Write(all[:40_000]))
		}
		synctest.Wait()
		for _, chunked := range []bool{false, true} {
			if status := startUpload(dial(), len(all), chunked).finish(all); status != http.StatusOK {
				t.Errorf("the largest body, chunked %v: %d", chunked, status)
			}
		}
	})
}

func TestHalfArrivedUploadsNeverWaitForEachOther(t *testing.T) {
	all := pattern(wire.MaxBody)
	synctest.Test(t, func(t *testing.T) {
		dial := serveInMemory(t, expecting(all))
		var senders sync.WaitGroup
		for i := range 6 { // of which two thirds each fill the room
			senders.Go(func() {
				s, rest := startUpload(dial(), len(all), i%2 == 0), all
				for ; len(rest) > 1<<20; rest = rest[1<<20:] {
					_, _ = s.body.Write(rest[:1<<20])
					time.Sleep(time.Millisecond)
				}
				if status := s.finish(rest); status != http.StatusOK {
					t.Errorf("upload %d: %d", i, status)
				}
			})
		}
		senders.Wait()
	})
}
