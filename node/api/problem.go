package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"gdprank/node"
	"gdprank/node/api/bounds"
	"gdprank/node/check"
	"gdprank/node/event"
	"gdprank/node/intake"
	"gdprank/node/replica"
	"gdprank/node/report"
	"gdprank/node/wire"
)

func problem(status int, format string, args ...any) *wire.Problem {
	return wire.NewProblem(status, format, args...)
}

func (s *Server) asProblem(err error) *wire.Problem {
	if p, ok := errors.AsType[*wire.Problem](err); ok {
		return p
	}
	if refused, ok := errors.AsType[*intake.Refusal](err); ok {
		p := problem(int(refused.Kind), "%s", refused.Detail)
		p.Errors, p.Needs, p.Columns, p.Boards = refused.BadRows, refused.Needs, refused.Columns, refused.Boards
		return p
	}
	if implausible, ok := errors.AsType[*check.Implausible](err); ok {
		p := problem(http.StatusUnprocessableEntity, "%v. To store it as it is, pass force=true", implausible)
		p.Needs, p.Boards, p.Compared = implausible.Needs, implausible.Boards, report.Comparisons(implausible.Compared)
		return p
	}
	if changed, ok := errors.AsType[*check.Changed](err); ok {
		p := problem(http.StatusPreconditionFailed, "%v", changed)
		p.ChangedBy, p.Compared = changed.By, report.Comparisons(changed.Compared)
		return p
	}
	if held, ok := errors.AsType[*replica.HeldError](err); ok {
		step := "pass force=true"
		if held.Identical {
			step = "retract it first, and then pass force=true"
		}
		p := problem(http.StatusConflict, "%v, and storing it again would overturn any correction made since: to do that, %s", held, step)
		p.HeldAs = held.As
		return p
	}
	if retracted, ok := errors.AsType[*replica.RetractedError](err); ok {
		p := problem(http.StatusUnprocessableEntity, "%v. To store them again, pass force=true", retracted)
		p.Needs, p.RetractedAs = []string{"force"}, retracted.As
		return p
	}
	switch {
	case errors.Is(err, event.ErrTooLarge):
		return problem(http.StatusRequestEntityTooLarge, "%v", err)
	case errors.Is(err, node.ErrFull):
		return problem(http.StatusInsufficientStorage, "this node's disk is full, and it did not store this try: make room, or write to another node")
	case errors.Is(err, node.ErrStopping), errors.Is(err, node.ErrClock), errors.Is(err, node.ErrHung), errors.Is(err, node.ErrIndexing):
		return problem(http.StatusServiceUnavailable, "%v", err)
	case errors.Is(err, context.Canceled): // the node is stopping, or the client is gone and hears nothing
		return problem(http.StatusServiceUnavailable, "%v", node.ErrStopping)
	}
	if !s.node.Failed() { // or else the process is about to end, with the cause as its last line
		s.config.Logger.Error("a request failed", "error", err)
	}
	return problem(http.StatusInternalServerError, "the node failed, and its log says why; retry on another node")
}

// lingerTime is for how long the rest of a refused body is read and dropped.
const lingerTime = 2 * time.Second

func (s *Server) writeProblem(w http.ResponseWriter, r *http.Request, err error) {
	p := s.asProblem(err)
	switch p.Status {
	case http.StatusServiceUnavailable, http.StatusInsufficientStorage:
		w.Header().Set("Retry-After", "1")
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="gdprank"`)
	}
	w.Header().Set("Content-Type", "application/problem+json")
	body, _ := json.Marshal(p)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
	control := http.NewResponseController(w)
	uploading := r.ProtoMajor == 1 && (r.ContentLength < 0 || r.ContentLength > bounds.SmallBody) && control.EnableFullDuplex() == nil
	if uploading {
		w.Header().Set("Connection", "close")
	}
	w.WriteHeader(p.Status)
	_, _ = w.Write(append(body, '\n'))
	// Many clients read no reply until they have sent all. Closing on them would show a reset instead of the reason.
	if uploading && control.Flush() == nil && control.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.Copy(io.Discard, r.Body)
	}
}
