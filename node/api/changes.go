package api

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"time"

	"gdprank/crdt"
	"gdprank/node/api/bounds"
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

// newConsumer reads a request's options, and gives it a place within a limit. The cursor is in Last-Event-ID, in the
// body of a POST, or in the query.
func (s *Server) newConsumer(c *call, limit *bounds.Limit) (_ *consumer, err error) {
	reader := &consumer{limit: c.Limit(maxPage)}
	reader.Board, reader.Partition = c.Board(), readOption(c.query, "partition", feed.Partition{}, feed.ParsePartition)
	sent := wire.ChangesRequest{After: c.Text("after")}
	if c.r.Method == http.MethodPost {
		err = c.readJSON(&sent, `{"after": "CURSOR"}`)
	}
	if err := cmp.Or(c.Err(), checkMirrored(s.node.Mirrors().Boards, reader.Board), err); err != nil {
		return nil, err
	}
	if after := cmp.Or(c.r.Header.Get("Last-Event-ID"), sent.After); after == "now" {
		reader.passed = s.node.Vector()
	} else if reader.passed, err = parseAfter(after); err != nil {
		return nil, err
	}
	return reader, c.hold(limit, 1)
}

// parseAfter reads a cursor, of which the empty one is the beginning.
func parseAfter(cursor string) (crdt.Vector, error) {
	if cursor == "" {
		return crdt.Vector{}, nil
	}
	passed, err := feed.ParseCursor(cursor)
	if err != nil {
		return nil, problem(http.StatusBadRequest, "after: %q: %v", clip(cursor), err)
	}
	return passed, nil
}

// nextPage reads on from a consumer's cursor, and leaves that as it is.
func (s *Server) nextPage(reader *consumer) (page feedPage, err error) {
	held := s.node.Vector()
	page.next = maps.Clone(reader.passed)
	kept, scanned, unreadable := 0, 0, false
	for change, err := range s.node.Changes(reader.passed, held) {
		if err != nil {
			return page, err
		}
		_, unreadable = change.Event.(event.Unapplied)
		if unreadable || len(page.events) == reader.limit || kept >= pageBytes || scanned >= scanBytes {
			break
		}
		page.next.Raise(change.Accepted().Dot)
		scanned += change.Size
		if reader.Wants(change.Event) {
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

func (s *Server) getChanges(c *call) error {
	if c.prefers("text/event-stream") {
		return s.streamChanges(c)
	}
	wait := c.Wait(0)
	reader, err := s.newConsumer(c, &s.limits.WaitingReads)
	if err != nil {
		return err
	}
	page, err := s.awaitPage(c, reader, wait)
	if err != nil {
		return err
	}
	c.setHeader("Content-Type", jsonType)
	c.setHeader("Cache-Control", "no-cache")
	out := bufio.NewWriter(c.w) // it keeps its first error, which can only be that the client is gone
	_, _ = out.WriteString(`{"events":[`)
	for i, e := range page.events {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		report.WriteEvent(out, page.heads[i], e, reader.Partition)
	}
	_, _ = fmt.Fprintf(out, `],"next":%q,"more":%t}`+"\n", feed.FormatCursor(page.next), page.more)
	_ = out.Flush()
	return nil
}

// awaitPage returns the next page that has events, or an empty one once the wait is over or the node is stopping.
// It moves the consumer past records that it does not want.
func (s *Server) awaitPage(c *call, reader *consumer, wait time.Duration) (feedPage, error) {
	over := time.After(wait)
	for {
		changed := s.node.Changed()
		page, err := s.nextPage(reader)
		if err != nil || len(page.events) > 0 || page.more || wait == 0 {
			return page, err
		}
		if page.next.Beyond(reader.passed) > 0 { // it was woken for nothing, which must not happen at each commit
			time.Sleep(streamEvery)
		}
		reader.passed = page.next
		if !s.awaitChange(c, changed, over) {
			return page, c.ctx.Err()
		}
	}
}

// streamChanges sends the events a page at a time. A cursor can be long, so only a page's last event has one as its id.
// An id alone tells of records that were passed over.
func (s *Server) streamChanges(c *call) error {
	reader, err := s.newConsumer(c, &s.limits.Streams)
	if err != nil {
		return err
	}
	page, err := s.nextPage(reader)
	if err != nil {
		return err
	}
	c.startStream()
	out := bufio.NewWriter(c.w)
	for err == nil && c.r.Method != http.MethodHead && !s.isOver(c) {
		reader.passed = page.next
		id := "id: " + feed.FormatCursor(page.next) + "\n"
		for i, e := range page.events {
			if i == len(page.events)-1 {
				_, _ = out.WriteString(id)
			}
			_, _ = out.WriteString("data: ")
			report.WriteEvent(out, page.heads[i], e, reader.Partition)
			_, _ = out.WriteString("\n\n")
		}
		if len(page.events) == 0 {
			_, _ = out.WriteString(id + "\n")
		}
		if out.Flush() != nil || http.NewResponseController(c.w).Flush() != nil {
			break
		}
		page, err = s.awaitPage(c, reader, heartbeat) // after an error the reader connects again, and then hears why
	}
	return nil //nolint:nilerr // the reply has begun, so it can only end
}
