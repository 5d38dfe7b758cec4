package api

import (
	"math"
	"strconv"

	"gdprank/node/ledger"
	"gdprank/node/report"
	"gdprank/node/wire"
)

func (s *Server) listIngestions(c *call) error {
	filter, since, limit, next := c.BoardAndSource(), c.Period("since").First, c.Limit(maxPage), c.Text("next")
	filter.KnownAt = c.Period("until").Last
	if c.Has("source") && c.Text("source") == "" { // all would be listed, perhaps to be undone
		c.fault("source is empty")
	}
	return s.answer(c, func(snapshot *ledger.Snapshot) (any, error) {
		page, err := report.Ingestions(snapshot, filter, since, next, limit)
		return page, c.BadCursor(err)
	})
}

func (s *Server) getIngestion(c *call) error {
	id := c.pathID()
	board := c.Board()
	return s.answer(c, func(snapshot *ledger.Snapshot) (any, error) {
		held := snapshot.Lookup(id)
		summaries := snapshot.Summaries(id)
		if len(summaries) == 0 && held.Retracted() {
			return report.Ingestion(snapshot, id, held), nil
		}
		return report.Ingestion(snapshot, id, held, summaries...), checkHeld(id, board, summaries)
	})
}

func (s *Server) getDiff(c *call) error {
	id := c.pathID()
	other, board, year := c.ID("against"), c.Board(), c.Year()
	limit, offset := c.Limit(wire.MaxDiffPage), c.Number("next", 0, 0, math.MaxInt32) // what was sent never changes, so a count will do
	return s.answer(c, func(snapshot *ledger.Snapshot) (any, error) {
		release, err := findRelease(snapshot, id, board)
		var against *report.Release
		if err == nil && other != "" {
			against, err = findRelease(snapshot, other, release.Board)
		}
		if err != nil {
			return nil, err
		}
		reply, more := report.Diff(snapshot, *release, against, year, offset, limit)
		if more {
			reply.Next = strconv.Itoa(offset + limit)
		}
		return reply, nil
	})
}

func findRelease(snapshot *ledger.Snapshot, id, board string) (*report.Release, error) {
	release, found := report.FindRelease(snapshot, id)
	if !found {
		return nil, checkHeld(id, board, nil)
	}
	return &release, checkHeld(id, board, []ledger.Summary{release.Summary})
}
