package api

import (
	"math"
	"net/http"
	"strconv"

	"gdprank/node/ledger"
	"gdprank/node/report"
	"gdprank/node/wire"
)

func (s *Server) listIngestions(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r, "board", "source", "since", "until", "limit", "next")
	filter, since, limit := q.Filter(), q.Period("since").First, q.Limit()
	filter.KnownAt = q.Period("until").Last
	if q.Has("source") && q.Text("source") == "" { // all would be listed, perhaps to be undone
		q.faults = append(q.faults, "source is empty")
	}
	return answer(s, w, r, &q, func(snapshot *ledger.Snapshot) (wire.Ingestions, error) {
		page, err := report.Ingestions(snapshot, filter, since, q.Text("next"), limit)
		return page, q.BadCursor(err)
	})
}

func (s *Server) getIngestion(w http.ResponseWriter, r *http.Request) error {
	id, err := parseID(r.PathValue("id"))
	if err != nil {
		return err
	}
	q := parseQuery(r, "board")
	board := q.Board()
	return answer(s, w, r, &q, func(snapshot *ledger.Snapshot) (wire.Ingestion, error) {
		held := snapshot.Lookup(id)
		summaries := snapshot.Summaries(id, held)
		if len(summaries) == 0 && held.Retracted() {
			return report.Ingestion(snapshot, id, held), nil
		}
		return report.Ingestion(snapshot, id, held, summaries...), checkHeld(id, board, summaries)
	})
}

func (s *Server) getDiff(w http.ResponseWriter, r *http.Request) error {
	id, err := parseID(r.PathValue("id"))
	if err != nil {
		return err
	}
	q := parseQuery(r, "against", "board", "year", "limit", "next")
	other, board, year := readOption(&q, "against", "", parseID), q.Board(), q.Year()
	limit, offset := q.LimitOf(wire.MaxDiffPage), q.Number("next", 0, 0, math.MaxInt32) // what was sent never changes, so a count will do
	return answer(s, w, r, &q, func(snapshot *ledger.Snapshot) (wire.Diff, error) {
		release, err := findRelease(snapshot, id, board)
		var against *report.Release
		if err == nil && other != "" {
			against, err = findRelease(snapshot, other, release.Board)
		}
		if err != nil {
			return wire.Diff{}, err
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
