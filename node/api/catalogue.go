package api

import (
	"net/http"

	"gdprank/node/ledger"
	"gdprank/node/report"
	"gdprank/node/wire"
)

func (s *Server) getYears(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r, withFilter()...)
	asked := q.Filter()
	return answer(s, w, r, &q, func(snapshot *ledger.Snapshot) (wire.Years, error) {
		reply := wire.Years{Years: []int{}}
		filter, _, err := resolve(snapshot, asked)
		for _, year := range snapshot.Board(filter).Years() {
			reply.Years = append(reply.Years, int(year))
		}
		return reply, err
	})
}

func (s *Server) getBoards(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r)
	return answer(s, w, r, &q, func(snapshot *ledger.Snapshot) (wire.Boards, error) { return report.Boards(snapshot), nil })
}

func (s *Server) getSources(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r, "board")
	asked := ledger.Filter{Board: q.Board()}
	return answer(s, w, r, &q, func(snapshot *ledger.Snapshot) (wire.Sources, error) {
		_, b, err := resolve(snapshot, asked)
		return report.Sources(snapshot, b.ID), err
	})
}

func getGroups(w http.ResponseWriter, r *http.Request) error {
	if err := refuseQuery(r); err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, report.Groups())
}
