// Package bounds serves HTTP within bounds on connections, time and memory, so that a slow client or too many
// requests cost the others little. It knows nothing of the routes. Everything in it is safe for concurrent use.
package bounds

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const (
	maxConnections = 10_000
	// After a stop begins, waits for replicas or for a write have waitGrace to end by themselves,
	// and every other request has stopGrace.
	waitGrace = 5 * time.Second
	stopGrace = 10 * time.Second
)

// Serve serves until ctx ends, and then finishes the requests under way. With a nil secure, it speaks plain HTTP.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, secure *tls.Config, logger *slog.Logger) error {
	requests, endWaits := context.WithCancel(context.Background())
	defer endWaits()
	conns := &connections{most: maxConnections, open: map[net.Conn]*connection{}}
	server := &http.Server{
		Handler:        handler,
		ReadTimeout:    requestTime, // a large body gets longer
		IdleTimeout:    idleTime,
		MaxHeaderBytes: 256 << 10, // a browser resumes the feed with a cursor in its URL and another in a header
		ErrorLog:       slog.NewLogLogger(logger.Handler(), slog.LevelDebug),
		BaseContext:    func(net.Listener) context.Context { return requests },
		ConnContext:    conns.admit,
		ConnState:      conns.follow,
	}
	listener = watchedListener{listener}
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	defer time.AfterFunc(waitGrace, endWaits).Stop()
	grace, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
