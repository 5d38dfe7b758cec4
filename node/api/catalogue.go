package api

import (
	"net/http"

	"gdprank/node/ledger"
	"gdprank/node/report"
	"gdprank/node/wire"
)

func (s *Server) getYears(c *call) error {
	asked := c.Filter()
	return s.answer(c, func(snapshot *ledger.Snapshot) (any, error) {
		reply := wire.Years{Years: []int{}}
		filter, _, err := resolve(snapshot, asked)
		for _, year := range snapshot.Board(filter).Years() {
			reply.Years = append(reply.Years, int(year))
		}
		return reply, err
	})
}

func (s *Server) getBoards(c *call) error {
	return s.answer(c, func(snapshot *ledger.Snapshot) (any, error) { return report.Boards(snapshot), nil })
}

func (s *Server) getSources(c *call) error {
	asked := ledger.Filter{Board: c.Board()}
	return s.answer(c, func(snapshot *ledger.Snapshot) (any, error) {
		_, b, err := resolve(snapshot, asked)
		return report.Sources(snapshot, b.ID), err
	})
}

func getGroups(c *call) error {
	if err := c.Err(); err != nil {
		return err
	}
	return c.writeJSON(http.StatusOK, report.Groups())
}
