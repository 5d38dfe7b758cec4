package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"gdprank/node"
	"gdprank/node/gdp"
	"gdprank/node/intake"
	"gdprank/node/wire"
)

func problem(status int, format string, args ...any) *wire.Problem {
	return &wire.Problem{Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...)}
}

// clip shortens a user's text for quoting.
func clip(text string) string {
	const most = 140
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

var refusalStatus = map[intake.Kind]int{
	intake.Malformed:   http.StatusBadRequest,
	intake.TooLarge:    http.StatusRequestEntityTooLarge,
	intake.Unsupported: http.StatusUnsupportedMediaType,
	intake.Wrong:       http.StatusUnprocessableEntity,
}

func (s *Server) asProblem(err error) *wire.Problem {
	if p, ok := errors.AsType[*wire.Problem](err); ok {
		return p
	}
	if refusal, ok := errors.AsType[*intake.Refusal](err); ok {
		p := problem(refusalStatus[refusal.Kind], "%s", refusal.Detail)
		p.Errors, p.Needs, p.Columns = badRows(refusal.BadRows), refusal.Needs, refusal.Columns
		return p
	}
	switch {
	case errors.Is(err, gdp.ErrTooLarge):
		return problem(http.StatusRequestEntityTooLarge, "%v", err)
	case errors.Is(err, node.ErrFull):
		return problem(http.StatusInsufficientStorage, "this node's disk is full, and nothing was stored: make room, or write to another node")
	case errors.Is(err, node.ErrStopping), errors.Is(err, node.ErrClock):
		return problem(http.StatusServiceUnavailable, "%v", err)
	}
	s.config.Logger.Debug("a request failed", "error", err)
	return problem(http.StatusInternalServerError, "the node failed, and its log says why; retry on another node")
}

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
	uploading := r.ProtoMajor == 1 && (r.ContentLength < 0 || r.ContentLength > smallBody) && control.EnableFullDuplex() == nil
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

var jsonType = []string{"application/json"}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	w.Header()["Content-Type"] = jsonType
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only if the client is gone
	return nil
}
