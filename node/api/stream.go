package api

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"gdprank/node/wire"
)

const (
	// streamEvery is the least time between two events; changes in between are sent as one.
	streamEvery = 50 * time.Millisecond
	heartbeat   = 15 * time.Second
	// restFactor is how many times as long as a stream's ranking took, its pacer then rests.
	restFactor = 5
)

// A pacer lets streams work out their rankings one at a time, in a sixth of a core. However many are open, they then
// send fewer events and do not slow the writes.
type pacer chan struct{}

// pacers keep the streams that are ranked from memory from waiting behind those that read history.
type pacers struct{ memory, history pacer }

func newPacers() pacers { return pacers{make(pacer, 1), make(pacer, 1)} }

func (p pacers) of(v view) pacer {
	if v.Filter.NeedsHistory() {
		return p.history
	}
	return p.memory
}

func (p pacer) do(ctx context.Context, work func() error) error {
	select {
	case p <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	start := time.Now()
	err := work()
	time.AfterFunc(restFactor*time.Since(start), func() { <-p })
	return err
}

// streamRanking holds no backlog: it sends the ranking as it is whenever the reader is ready for one.
func (s *Server) streamRanking(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r, viewOptions...)
	v := q.View()
	if err := q.Err(); err != nil {
		return err
	}
	if err := s.limits.Streams.Take(r.Context(), 1); err != nil {
		return err
	}
	defer s.limits.Streams.Release(1)
	renderer, changed := s.rankings.of(v), s.node.Changed()
	reply, err := s.render(r.Context(), renderer, s.node.Version())
	if err != nil {
		return err
	}
	startStream(w)
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for sent := ""; err == nil && r.Method == http.MethodGet; { // after an error the reader connects again, and then hears why
		if reply.etag[0] != sent && !sendEvent(w, "data: %s\n", reply.body) {
			break
		}
		if !s.awaitChange(w, r, changed, beat.C) {
			break
		}
		sent, changed = reply.etag[0], s.node.Changed()
		version := s.node.Version()
		err = s.pacers.of(v).do(r.Context(), func() (err error) {
			reply, err = s.render(r.Context(), renderer, version)
			return err
		})
	}
	return nil
}

// awaitChange keeps a stream open until a change, and reports whether it still is.
func (s *Server) awaitChange(w http.ResponseWriter, r *http.Request, changed <-chan struct{}, beat <-chan time.Time) bool {
	pause := time.After(streamEvery)
	for {
		select {
		case <-changed:
			<-pause
			return !s.isStopping()
		case <-beat:
			inTouch := w.Header().Get(wire.OutOfTouchHeader) == "" // if that has changed, only a new reply can say so
			if inTouch != s.node.OutOfTouch().IsZero() || !sendEvent(w, ": still here\n\n") {
				return false
			}
		case <-r.Context().Done():
			return false
		case <-s.stopping:
			return false
		}
	}
}

func startStream(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	w.Header()["Cache-Control"] = noCache
}

func sendEvent(w http.ResponseWriter, format string, args ...any) bool {
	_, err := fmt.Fprintf(w, format, args...)
	return err == nil && http.NewResponseController(w).Flush() == nil
}

func (s *Server) isStopping() bool {
	select {
	case <-s.stopping:
		return true
	default:
		return false
	}
}
