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
func (s *Server) streamRanking(c *call) error {
	v := c.View()
	if err := c.hold(&s.limits.Streams, 1); err != nil {
		return err
	}
	renderer, changed, pacer := s.rendererOf(v), s.node.Changed(), s.memoryPacer
	if v.Filter.NeedsHistory() {
		pacer = s.historyPacer
	}
	reply, err := s.render(c, renderer, s.node.Version())
	if err != nil {
		return err
	}
	c.startStream()
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for sent := ""; err == nil && c.r.Method == http.MethodGet; { // after an error the reader connects again, and then hears why
		if reply.etag != sent && !c.sendEvent("data: %s\n", reply.body) {
			break
		}
		pause := time.After(streamEvery)
		for !s.awaitChange(c, changed, beat.C) {
			inTouch := c.w.Header().Get(wire.OutOfTouchHeader) == "" // if that has changed, only a new reply can say so
			if s.isOver(c) || inTouch != s.node.OutOfTouch().IsZero() || !c.sendEvent(": still here\n\n") {
				return nil
			}
		}
		<-pause
		sent, changed = reply.etag, s.node.Changed()
		version := s.node.Version()
		err = pacer.do(c.ctx, func() (err error) {
			reply, err = s.render(c, renderer, version)
			return err
		})
	}
	return nil
}

// awaitChange reports whether a change came before the timer, and while the call could still use it.
func (s *Server) awaitChange(c *call, changed <-chan struct{}, timer <-chan time.Time) bool {
	select {
	case <-changed:
		return !s.isOver(c)
	case <-timer:
	case <-s.stopping.Done():
	case <-c.ctx.Done():
	}
	return false
}

// isOver reports whether a call that waits for changes must end: its reader is gone, or the node is stopping.
func (s *Server) isOver(c *call) bool { return c.ctx.Err() != nil || s.stopping.Err() != nil }

func (c *call) startStream() {
	c.setHeader("Content-Type", "text/event-stream")
	c.setHeader("X-Accel-Buffering", "no")
	c.setHeader("Cache-Control", "no-cache")
}

func (c *call) sendEvent(format string, args ...any) bool {
	_, err := fmt.Fprintf(c.w, format, args...)
	return err == nil && http.NewResponseController(c.w).Flush() == nil
}
