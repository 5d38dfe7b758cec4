package api

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// stallTime is how long a reply may make no progress. A stream or a backup may otherwise take any time.
const stallTime = 30 * time.Second

// A watchedListener's connections give up on a client that stops reading.
type watchedListener struct{ net.Listener }

func (l watchedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &watchedConn{Conn: conn}, nil
}

type watchedConn struct {
	net.Conn
	renewed time.Time
	brief   atomic.Bool // see expectBrief
}

type connKey struct{}

func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// expectBrief says that a request, whose body is yet to be read, will end soon whether or not its client stays.
//
// Once a body is read, net/http looks out for a hang-up with a read of one byte, which it has to interrupt when the
// handler returns. That is a twentieth of the cost of a single write, so the connection answers it with no bytes.
func expectBrief(r *http.Request) {
	if conn, ok := r.Context().Value(connKey{}).(*watchedConn); ok {
		conn.brief.Store(true)
	}
}

func (c *watchedConn) Read(b []byte) (int, error) {
	if c.brief.Swap(false) && len(b) == 1 {
		return 0, nil
	}
	return c.Conn.Read(b)
}

// Write renews the deadline at most once a second, which is cheaper than a timer for each request.
func (c *watchedConn) Write(b []byte) (int, error) {
	if c.renewed.IsZero() || time.Since(c.renewed) > time.Second {
		c.renewed = time.Now()
		_ = c.Conn.SetWriteDeadline(c.renewed.Add(stallTime))
	}
	return c.Conn.Write(b)
}

// SetWriteDeadline ignores net/http, which clears the deadline after each request.
func (c *watchedConn) SetWriteDeadline(time.Time) error { return nil }
