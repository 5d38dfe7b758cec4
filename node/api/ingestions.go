package api

import (
	"math"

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
		summaries := snapshot.Summaries(id)
		reply := report.Ingestion(snapshot, id, summaries...)
		if len(summaries) == 0 && reply.Retracted {
			return reply, nil
		}
		return reply, checkHeld(id, board, summaries)
	})
}

func (s *Server) getDiff(c *call) error {
	id := c.pathID()
	other, board, year := c.ID("against"), c.Board(), c.Year()
	limit, offset := c.Limit(wire.MaxDiffPage), c.Number("next", 0, 0, math.MaxInt32) // what was sent never changes, so a count will do
	return s.answer(c, func(snapshot *ledger.Snapshot) (any, error) {
		release, err := findRelease(snapshot, id, board)
		if err == nil && other != "" {
			_, err = findRelease(snapshot, other, release.Board)
		}
		if err != nil {
			return nil, err
		}
		return report.Diff(snapshot, release, other, year, offset, limit), nil
	})
}

// findRelease returns the first ingestion under an id, which must be on the board if one is named.
func findRelease(snapshot *ledger.Snapshot, id, board string) (ledger.Summary, error) {
	summaries := snapshot.Summaries(id)
	if len(summaries) == 0 {
		return ledger.Summary{}, checkHeld(id, board, nil)
	}
	return summaries[0], checkHeld(id, board, summaries[:1])
}
