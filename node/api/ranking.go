package api

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/wire"
)

func (s *Server) getRanking(c *call) error {
	v, after, afterUndo, wait := c.View(), c.ID("after"), c.ID("after_undo"), c.Wait(defaultWait)
	v.Format = c.format("csv", "svg")
	if err := c.Err(); err != nil {
		return err
	}
	if after != "" || afterUndo != "" {
		if err := s.await(c, after, afterUndo, wait); err != nil {
			return err
		}
	}
	reply, err := s.render(c, s.rendererOf(v), s.node.Version())
	if err != nil {
		return err
	}
	c.setHeader("Etag", reply.etag)
	c.setHeader("Cache-Control", "no-cache")
	if reply.knownAt != 0 {
		now := gdp.DateOf(s.node.Now()) // never cite a time that is still to come: later writes would count in it
		c.setHeader(wire.KnownAtHeader, min(reply.knownAt, now).Time().Format(time.RFC3339Nano))
		if reply.knownAt > now {
			c.setHeader(wire.HoldsLaterHeader, reply.knownAt.Time().Format(time.RFC3339Nano))
		}
	}
	if known := strings.Join(c.r.Header["If-None-Match"], ","); known == "*" || strings.Contains(known, reply.etag) {
		c.w.WriteHeader(http.StatusNotModified)
		return nil
	}
	switch v.Format {
	case "csv":
		return c.write(csvType, reply.body)
	case "svg":
		c.setHeader("Content-Security-Policy", "default-src 'none'; sandbox")
		c.setHeader("X-Content-Type-Options", "nosniff")
		return c.write("image/svg+xml", reply.body)
	}
	return c.write(jsonType, reply.body)
}

// await waits until the node holds one id's ingestion or retraction, and another's retraction. Either may be empty.
func (s *Server) await(c *call, written, undone string, wait time.Duration) error {
	if err := c.hold(&s.limits.WaitingReads, 1); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.ctx, wait)
	defer cancel()
	until := func(id, what string, test func(ledger.Held) bool) error {
		if id == "" {
			return nil
		}
		err := s.node.Await(ctx, id, test)
		if errors.Is(err, context.DeadlineExceeded) {
			return problem(http.StatusGatewayTimeout, "%s %q has not reached this node: check the id, wait longer, or ask the node that took it", what, id)
		}
		return err
	}
	if err := until(written, "the ingestion", func(h ledger.Held) bool { return len(h.Variants) > 0 || h.Retracted() }); err != nil {
		return err
	}
	return until(undone, "the retraction of", ledger.Held.Retracted)
}
