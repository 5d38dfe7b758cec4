package api

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"gdprank/crdt"
	"gdprank/node/api/access"
	"gdprank/node/feed"
	"gdprank/node/mirror"
	"gdprank/node/wire"
)

// This file has both ends of the route by which a mirror follows a node, and what a mirror refuses.
const (
	recordsPath = "/v1/records"
	recordsType = "application/vnd.gdprank.records"
	// largestPage is well above a page's budget with the largest record and the longest cursor.
	largestPage = 32 << 20
	// upstreamSilence is how long an upstream may send nothing, beyond the wait that it was asked for.
	upstreamSilence = 5 * time.Second
)

// A recordsRequest is the body of a request.
type recordsRequest struct {
	After   string   `json:"after"`
	Boards  []string `json:"boards,omitempty"`
	Records bool     `json:"records"`
}

// A recordsHead is the first line of a reply. The records follow, framed as in a backup.
type recordsHead struct {
	Sources []mirror.Source `json:"sources"`
	Ahead   string          `json:"ahead"`
	Count   int             `json:"count"`
}

func (s *Server) postRecords(c *call) error {
	wait := c.Wait(0)
	var sent recordsRequest
	if err := cmp.Or(c.Err(), c.readJSON(&sent, `{"after": "CURSOR", "boards": […], "records": true}`)); err != nil {
		return err
	}
	after, err := parseAfter(sent.After)
	if err != nil {
		return err
	}
	if own := s.node.Mirrors().Boards; len(own) > 0 {
		lacks := func(id string) bool { return !slices.Contains(own, id) }
		if len(sent.Boards) == 0 || slices.ContainsFunc(sent.Boards, lacks) {
			return problem(http.StatusConflict, "it lacks a board that is wanted, being a mirror of only %s", strings.Join(own, ", "))
		}
	}
	if err := c.hold(&s.limits.WaitingReads, 1); err != nil {
		return err
	}
	changed, over := s.node.Changed(), time.After(wait)
	for s.node.Vector().Beyond(after) == 0 && s.awaitChange(c, changed, over) {
		changed = s.node.Changed()
	}
	page, err := s.node.Page(mirror.Request{After: after, Boards: sent.Boards, Records: sent.Records})
	if err = cmp.Or(c.ctx.Err(), err); err != nil {
		return err
	}
	c.setHeader("Content-Type", recordsType)
	out := bufio.NewWriterSize(c.w, 32<<10) // it keeps its first error, which can only be that the mirror is gone
	_ = json.NewEncoder(out).Encode(recordsHead{page.Sources, feed.FormatCursor(page.Ahead), len(page.Records)})
	for _, record := range page.Records {
		_ = record.WriteFramed(out)
	}
	_ = out.Flush()
	return nil
}

// An Upstream is a mirror's way to the nodes that it follows.
type Upstream struct {
	Transport http.RoundTripper // it follows no redirect, so the token goes only to the URLs that were named
	Token     func() string
}

// Ask is for [mirror.Settings]. Its errors are shown to anyone, by /readyz, so none holds the token.
func (u Upstream) Ask(ctx context.Context, node string, request mirror.Request) (mirror.Page, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(request.Wait+upstreamSilence, func() { cancel(errors.New("it does not answer")) })
	defer watchdog.Stop()
	token := u.Token()
	page, err := u.exchange(ctx, node, token, request, func() { watchdog.Reset(upstreamSilence) })
	if err == nil {
		return page, nil
	}
	text := cmp.Or(context.Cause(ctx), err).Error()
	if token != "" {
		text = strings.ReplaceAll(text, token, "…")
	}
	return mirror.Page{}, fmt.Errorf("%.300s", text)
}

func (u Upstream) exchange(ctx context.Context, node, token string, request mirror.Request, alive func()) (mirror.Page, error) {
	body, _ := json.Marshal(recordsRequest{feed.FormatCursor(request.After), request.Boards, request.Records})
	out, err := http.NewRequestWithContext(ctx, http.MethodPost, node+recordsPath+"?wait="+url.QueryEscape(request.Wait.String()), bytes.NewReader(body))
	if err != nil {
		return mirror.Page{}, err
	}
	if token != "" {
		out.Header.Set("Authorization", "Bearer "+token)
	}
	reply, err := u.Transport.RoundTrip(out)
	if err != nil {
		return mirror.Page{}, err
	}
	defer func() { _ = reply.Body.Close() }()
	in := bufio.NewReader(io.TeeReader(io.LimitReader(reply.Body, largestPage), progress(alive)))
	if reply.StatusCode == http.StatusOK && reply.Header.Get("Content-Type") == recordsType {
		return readPage(in)
	}
	var refusal wire.Problem
	switch unreadable := json.NewDecoder(in).Decode(&refusal); {
	case reply.StatusCode == http.StatusUnauthorized:
		refusal.Detail = "it refuses this mirror's token: put one of its read tokens in --mirror-token-file"
	case reply.StatusCode == http.StatusBadRequest && unreadable != nil && out.URL.Scheme == "http":
		refusal.Detail = "it answers 400, as a node with TLS does: try https://"
	case reply.StatusCode == http.StatusNotFound || unreadable != nil || refusal.Detail == "":
		refusal.Detail = fmt.Sprintf("it answers %d, so it may be no gdprank node, or one too old for mirrors", reply.StatusCode)
	}
	return mirror.Page{}, &refusal
}

// A progress is a writer that only tells of each write.
type progress func()

func (p progress) Write(b []byte) (int, error) {
	p()
	return len(b), nil
}

// readPage verifies each record's checksum.
func readPage(in *bufio.Reader) (page mirror.Page, err error) {
	var head recordsHead
	line, err := in.ReadBytes('\n')
	if err = cmp.Or(err, json.Unmarshal(line, &head)); err == nil {
		page.Sources = head.Sources
		page.Ahead, err = feed.ParseCursor(head.Ahead)
	}
	for err == nil && len(page.Records) < head.Count {
		var record crdt.Record
		record, err = crdt.ReadFramed(in)
		page.Records = append(page.Records, record)
	}
	if err != nil {
		return mirror.Page{}, fmt.Errorf("its reply is damaged or cut short: %w", err)
	}
	_, _ = in.ReadByte() // the end, after which the connection can be used again
	return page, nil
}

// refuseOnMirror turns down a write, and the backup of a mirror that holds only some boards. The refusal names
// an upstream, so it is only for those who may read.
func (s *Server) refuseOnMirror(r *http.Request, kind access.Route) error {
	mirrors := s.node.Mirrors()
	var refusal error
	switch isGet := r.Method == http.MethodGet || r.Method == http.MethodHead; {
	case len(mirrors.URLs) > 0 && kind == access.Readable && !isGet:
		refusal = problem(http.StatusForbidden, "this node is a mirror, which takes no writes: write to its upstream, %s", strings.Join(mirrors.URLs, " or "))
	case len(mirrors.Boards) > 0 && kind == access.Private:
		refusal = problem(http.StatusForbidden, "this mirror holds only some boards, so it gives no backup: take one from %s", mirrors.URLs[0])
	default:
		return nil
	}
	asRead := *r
	asRead.Method = http.MethodGet
	return cmp.Or(s.Admit(&asRead, access.Readable), refusal)
}

// checkMirrored refuses a board that a mirror leaves out, since an empty answer would be a wrong one.
func checkMirrored(only []string, board string) error {
	if len(only) == 0 || board == "" || slices.Contains(only, board) {
		return nil
	}
	return problem(http.StatusNotFound, "this mirror does not hold the board %q: name one that it has, with board=%s", board, strings.Join(only, " or "))
}
