package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"
	"strconv"
	"time"

	"gdprank/node/wire"
)

// heartbeats is the time in which an idle stream carries two of the node's heartbeats.
const heartbeats = 30 * time.Second

var errStreamEnded = errors.New("the node closed the stream")

// Watch calls show with the ranking, and again after each change and each reconnection. It tells Config.OnRetry when
// what it last showed may be stale. It ends only with ctx, a refusal, or an error from show.
func (c *Client) Watch(ctx context.Context, view View, show func(wire.Ranking) error) error {
	if view.waits() {
		if _, err := c.Ranking(ctx, view); err != nil {
			return err
		}
	}
	r := c.get("/v1/ranking/stream", view.Query())
	r.stream = func(events io.Reader) error { return readEvents(events, show) }
	r.extraTime, r.patience = heartbeats, forever
	for {
		if _, err := c.do(ctx, r); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		c.config.OnRetry(errStreamEnded)
		pause(ctx, c.config.Backoff(0))
	}
}

// readEvents returns nil however the stream ends, so that a connection that worked starts the backoff anew.
func readEvents(stream io.Reader, show func(wire.Ranking) error) error {
	for lines := bufio.NewReader(stream); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return nil //nolint:nilerr // see above
		}
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			ranking, err := decode[wire.Ranking](reply{body: data}, nil)
			if err != nil {
				return err
			}
			if err := show(ranking); err != nil {
				return err
			}
		}
	}
}

const (
	// feedWait is how long a node holds a follower's request when nothing happens.
	feedWait = 20 * time.Second
	// longestInURL is the length up to which a cursor passes any proxy as part of a URL.
	longestInURL = 1500
)

// A Feed says which changes a consumer wants. Its zero value is all that a node holds now.
type Feed struct {
	After     string // the Next of an earlier page, from any node; "now"; or empty, for the beginning
	Board     string // if set, only that board's ingestions
	Partition string // such as "0/4": only the figures of the countries that hash to it
	Follow    bool   // wait for more at the end, and retry for ever when no node answers
}

// Changes yields the feed a page at a time, and fails over between pages. A consumer that keeps a page's Next together
// with what it made of the page's events can resume from there, and gets each record once. A page may have no events,
// if only the cursor has moved. The pages end after an error.
func (c *Client) Changes(ctx context.Context, feed Feed) iter.Seq2[wire.Changes, error] {
	return func(yield func(wire.Changes, error) bool) {
		for feed := feed; ; {
			page, err := decode[wire.Changes](c.do(ctx, c.getChanges(feed)))
			if err == nil && page.Next == "" {
				err = errNotANode
			}
			if err != nil {
				yield(wire.Changes{}, err)
				return
			}
			if page.Next != feed.After && !yield(page, nil) {
				return
			}
			if !page.More && !feed.Follow {
				return
			}
			feed.After = page.Next
		}
	}
}

func (c *Client) getChanges(feed Feed) *request {
	q := query("board", feed.Board, "partition", feed.Partition, "limit", strconv.Itoa(largestPage))
	r := c.get("/v1/changes", q)
	if len(feed.After) > longestInURL {
		r.method = http.MethodPost
		r.body, _ = json.Marshal(wire.ChangesRequest{After: feed.After}) // it cannot fail to encode
	} else {
		r.query = with(q, "after", feed.After)
	}
	if feed.Follow {
		r.patience = forever
	}
	// "now" must become a cursor at once. A wait that failed over would start from a later now, and skip what came between.
	if feed.Follow && feed.After != "now" {
		r.query.Set("wait", feedWait.String())
		r.extraTime = feedWait
	}
	return r
}
