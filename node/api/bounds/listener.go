package bounds

import (
	"errors"
	"net"
	"os"
	"time"
)

const (
	// stallTime is how long a reply or an upload may make no progress. Either may otherwise take any time.
	stallTime = 30 * time.Second
	// retryTime is how often a blocked write tries again. The kernel wakes it only once a third of a buffer of
	// megabytes is free, which takes a slow reader longer than stallTime.
	retryTime = 2 * time.Second
)

// A watchedListener's connections give up on a client that stops reading.
type watchedListener struct{ net.Listener }

func (l watchedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return watchedConn{conn}, nil
}

type watchedConn struct{ net.Conn }

// Write goes on for as long as the client takes anything, however much there is to write.
func (c watchedConn) Write(b []byte) (written int, err error) {
	for progress := time.Now(); ; {
		_ = c.SetWriteDeadline(time.Now().Add(retryTime))
		n, err := c.Conn.Write(b[written:])
		written += n
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
		if n > 0 {
			progress = time.Now()
		} else if time.Since(progress) >= stallTime {
			return written, err
		}
	}
}
