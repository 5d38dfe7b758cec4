package api

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"gdprank/node/api/bounds"
)

// A call is one request, with its options and its reply.
type call struct {
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context // the request's
	*query
	held []share
}

// A share is what a call holds of a limit.
type share struct {
	limit  *bounds.Limit
	weight int64
}

// methods are the handlers of one path. Each writes a reply, or returns an error before it has written anything.
type methods map[string]func(*call) error

func (m methods) serve(w http.ResponseWriter, r *http.Request) error {
	method := r.Method
	if method == http.MethodHead {
		method = http.MethodGet
	}
	handle := m[method]
	if handle == nil {
		names := slices.Collect(maps.Keys(m))
		if m[http.MethodGet] != nil {
			names = append(names, http.MethodHead)
		}
		slices.Sort(names)
		allowed := strings.Join(names, ", ")
		w.Header().Set("Allow", allowed)
		return problem(http.StatusMethodNotAllowed, "%q takes %s, not %s", clip(r.URL.Path), allowed, clip(r.Method))
	}
	c := &call{w: w, r: r, ctx: r.Context(), query: parseQuery(r.URL.RawQuery)}
	defer func() {
		for _, held := range c.held {
			held.limit.Release(held.weight)
		}
	}()
	return handle(c)
}

// hold takes a share of a limit until the call ends. It first refuses faulty options, so they must all have been read.
func (c *call) hold(limit *bounds.Limit, weight int64) error {
	if err := c.Err(); err != nil {
		return err
	}
	if err := limit.Take(c.ctx, weight); err != nil {
		return err
	}
	c.held = append(c.held, share{limit, weight})
	return nil
}

// pathID returns the id in the request's path.
func (c *call) pathID() string { return c.checkID(c.r.PathValue("id")) }

// checkID returns an id that the request gives. A bad one is a fault, as in an option.
func (c *call) checkID(text string) string {
	id, err := parseID(text)
	if err != nil {
		c.fault("%v", err)
	}
	return id
}

// maxCursorBody has room for a cursor of 50,000 origins.
const maxCursorBody = 1 << 20

// readJSON reads the body of a read, which has the given form. A key that is misspelled must not widen the read.
func (c *call) readJSON(value any, form string) error {
	decoder := json.NewDecoder(http.MaxBytesReader(c.w, c.r.Body, maxCursorBody))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value); err != nil {
		return problem(http.StatusBadRequest, "the body must be %s, of at most 1 MiB: %s", form, clip(err.Error()))
	}
	return nil
}

const (
	jsonType = "application/json"
	csvType  = "text/csv; charset=utf-8"
)

// setHeader sets a header of the reply.
func (c *call) setHeader(name, value string) { c.w.Header().Set(name, value) }

// write replies with a body that is at hand.
func (c *call) write(contentType string, body []byte) error {
	c.setHeader("Content-Type", contentType)
	c.setHeader("Content-Length", strconv.Itoa(len(body)))
	_, _ = c.w.Write(body) // fails only if the client is gone
	return nil
}

func (c *call) writeJSON(status int, value any) error {
	c.setHeader("Content-Type", jsonType)
	c.w.WriteHeader(status)
	_ = json.NewEncoder(c.w).Encode(value) // fails only if the client is gone
	return nil
}
