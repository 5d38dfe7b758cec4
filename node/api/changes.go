package api

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"time"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/feed"
	"gdprank/node/ledger"
	"gdprank/node/report"
	"gdprank/node/wire"
)

const (
	// pageBytes bounds the records of a page, which are about ten times as large as JSON. A page has at least one.
	pageBytes = 256 << 10
	// scanBytes bounds the records that one page passes over.
	scanBytes = 64 << 20
	// maxCursorBody has room for a cursor of 50,000 origins.
	maxCursorBody = 1 << 20
)

// A consumer is one reader of the feed, and how far it has come.
type consumer struct {
	feed.Selection
	limit  int
	passed crdt.Vector
}

// A feedPage is the next events for a consumer.
type feedPage struct {
	events []event.Event
	heads  []wire.EventHead
	next   crdt.Vector
	more   bool
}

// newConsumer reads a request's options. The cursor is in Last-Event-ID, in the body of a POST, or in the query.
func (s *Server) newConsumer(w http.ResponseWriter, r *http.Request, q *query) (*consumer, error) {
	c := &consumer{limit: q.Limit()}
	c.Board, c.Partition = q.Board(), readOption(q, "partition", feed.Partition{}, feed.ParsePartition)
	if err := cmp.Or(q.Err(), checkMirrored(s.node.Mirrors().Boards, c.Board)); err != nil {
		return nil, err
	}
	sent := wire.ChangesRequest{After: q.Text("after")}
	if r.Method == http.MethodPost {
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxCursorBody))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&sent); err != nil {
			return nil, problem(http.StatusBadRequest, `the body must be {"after": "CURSOR"}, of at most 1 MiB: %s`, clip(err.Error()))
		}
	}
	if resumed := r.Header.Get("Last-Event-ID"); resumed != "" {
		sent.After = resumed
	}
	var err error
	switch sent.After {
	case "":
		c.passed = crdt.Vector{}
	case "now":
		c.passed = s.node.Vector()
	default:
		if c.passed, err = feed.ParseCursor(sent.After); err != nil {
			return nil, problem(http.StatusBadRequest, "after: %q: %v", clip(sent.After), err)
		}
	}
	return c, nil
}

// nextPage reads on from a consumer's cursor, and leaves that as it is.
func (s *Server) nextPage(c *consumer) (page feedPage, err error) {
	held := s.node.Vector()
	page.next = maps.Clone(c.passed)
	kept, scanned, unreadable := 0, 0, false
	for change, err := range s.node.Changes(c.passed, held) {
		if err != nil {
			return page, err
		}
		_, unreadable = change.Event.(event.Unapplied)
		if unreadable || len(page.events) == c.limit || kept >= pageBytes || scanned >= scanBytes {
			break
		}
		page.next.Raise(change.Accepted().Dot)
		scanned += change.Size
		if c.Wants(change.Event) {
			page.events, kept = append(page.events, change.Event), kept+weightOf(change)
		}
	}
	if unreadable && scanned == 0 { // to pass it would be to skip it
		return page, problem(http.StatusServiceUnavailable, "the next record is one that only a newer release can read: upgrade this node, or ask another")
	}
	page.more = held.Beyond(page.next) > 0
	err = s.read(func(snapshot *ledger.Snapshot) error {
		page.heads = nil
		for _, e := range page.events {
			page.heads = append(page.heads, report.EventHead(snapshot, e))
		}
		return nil
	})
	return page, err
}

// weightOf counts a source for each figure: a record holds it once, and the JSON every time.
func weightOf(change feed.Change) int {
	if in, isIngestion := change.Event.(*event.Ingestion); isIngestion {
		return change.Size + in.Len()*len(in.Labels[0].Source)/10
	}
	return change.Size
}

func (s *Server) getChanges(w http.ResponseWriter, r *http.Request) error {
	w.Header()["Vary"] = varyAccept
	if prefers(r, "text/event-stream") {
		return s.streamChanges(w, r)
	}
	q := parseQuery(r, "after", "limit", "wait", "partition", "board")
	wait := q.WaitOr(0)
	c, err := s.newConsumer(w, r, &q)
	if err != nil {
		return err
	}
	if err := s.limits.WaitingReads.Take(r.Context(), 1); err != nil {
		return err
	}
	defer s.limits.WaitingReads.Release(1)
	page, err := s.awaitPage(r.Context(), c, wait)
	if err != nil {
		return err
	}
	w.Header()["Content-Type"], w.Header()["Cache-Control"] = jsonType, noCache
	out := bufio.NewWriter(w) // it keeps its first error, which can only be that the client is gone
	_, _ = out.WriteString(`{"events":[`)
	for i, e := range page.events {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		report.WriteEvent(out, page.heads[i], e, c.Partition)
	}
	_, _ = fmt.Fprintf(out, `],"next":%q,"more":%t}`+"\n", feed.FormatCursor(page.next), page.more)
	_ = out.Flush()
	return nil
}

// awaitPage returns the next page that has events, or an empty one once the wait is over or the node is stopping.
// It moves the consumer past records that it does not want.
func (s *Server) awaitPage(ctx context.Context, c *consumer, wait time.Duration) (feedPage, error) {
	over := time.After(wait)
	for {
		changed := s.node.Changed()
		page, err := s.nextPage(c)
		if err != nil || len(page.events) > 0 || page.more || wait == 0 {
			return page, err
		}
		if page.next.Beyond(c.passed) > 0 { // it was woken for nothing, which must not happen at each commit
			time.Sleep(streamEvery)
		}
		c.passed = page.next
		select {
		case <-changed:
		case <-over:
			return page, nil
		case <-s.stopping:
			return page, nil
		case <-ctx.Done():
			return page, ctx.Err()
		}
	}
}

// streamChanges sends the events a page at a time. A cursor can be long, so only a page's last event has one as its id.
// An id alone tells of records that were passed over.
func (s *Server) streamChanges(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r, "after", "limit", "partition", "board")
	c, err := s.newConsumer(w, r, &q)
	if err != nil {
		return err
	}
	if err := s.limits.Streams.Take(r.Context(), 1); err != nil {
		return err
	}
	defer s.limits.Streams.Release(1)
	page, err := s.nextPage(c)
	if err != nil {
		return err
	}
	startStream(w)
	out := bufio.NewWriter(w)
	for err == nil && r.Method != http.MethodHead && !s.isStopping() {
		c.passed = page.next
		id := "id: " + feed.FormatCursor(c.passed) + "\n"
		for i, e := range page.events {
			if i == len(page.events)-1 {
				_, _ = out.WriteString(id)
			}
			_, _ = out.WriteString("data: ")
			report.WriteEvent(out, page.heads[i], e, c.Partition)
			_, _ = out.WriteString("\n\n")
		}
		if len(page.events) == 0 {
			_, _ = out.WriteString(id + "\n")
		}
		if out.Flush() != nil || http.NewResponseController(w).Flush() != nil {
			break
		}
		page, err = s.awaitPage(r.Context(), c, heartbeat) // after an error the reader connects again, and then hears why
	}
	return nil
}
