package api

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/wire"
)

// autoLength is the size below which net/http adds Content-Length by itself, more cheaply.
const autoLength = 2048

var varyAccept, noCache = []string{"Accept"}, []string{"no-cache"}

var rankingOptions = append([]string{"after", "after_undo", "wait", "format"}, viewOptions...)

func (s *Server) getRanking(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r, rankingOptions...)
	v, after, afterUndo, wait := q.View(), readOption(&q, "after", "", parseID), readOption(&q, "after_undo", "", parseID), q.Wait()
	v.Format = q.Format(r, "csv", "svg")
	if err := q.Err(); err != nil {
		return err
	}
	if after != "" || afterUndo != "" {
		if err := s.await(r.Context(), after, afterUndo, wait); err != nil {
			return err
		}
	}
	reply, err := s.render(r.Context(), s.rankings.of(v), s.node.Version())
	if err != nil {
		return err
	}
	header := w.Header()
	header["Etag"], header["Vary"], header["Cache-Control"] = reply.etag, varyAccept, noCache
	if reply.knownAt != 0 {
		now := gdp.DateOf(s.node.Now()) // never cite a time that is still to come: later writes would count in it
		header[wire.KnownAtHeader] = []string{min(reply.knownAt, now).Time().Format(time.RFC3339Nano)}
		if reply.knownAt > now {
			header.Set(wire.HoldsLaterHeader, reply.knownAt.Time().Format(time.RFC3339Nano))
		}
	}
	if known := strings.Join(r.Header["If-None-Match"], ","); known == "*" || strings.Contains(known, reply.etag[0]) {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	switch v.Format {
	case "csv":
		header["Content-Type"] = csvType
	case "svg":
		header.Set("Content-Type", "image/svg+xml")
		header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
		header.Set("X-Content-Type-Options", "nosniff")
	default:
		header["Content-Type"] = jsonType
	}
	if len(reply.body) >= autoLength {
		header.Set("Content-Length", strconv.Itoa(len(reply.body)))
	}
	_, _ = w.Write(reply.body)
	return nil
}

// await waits until the node holds one id's ingestion or retraction, and another's retraction. Either may be empty.
func (s *Server) await(ctx context.Context, written, undone string, wait time.Duration) error {
	if err := s.limits.WaitingReads.Take(ctx, 1); err != nil {
		return err
	}
	defer s.limits.WaitingReads.Release(1)
	ctx, cancel := context.WithTimeout(ctx, wait)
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
