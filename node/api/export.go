package api

import (
	"slices"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/report"
)

func (s *Server) getExport(c *call) error {
	asked, year := c.Filter(), c.Year()
	if err := c.hold(&s.limits.Downloads, 1); err != nil {
		return err
	}
	var b board.Board
	var figures []ranking.Figure
	err := s.readInTurn(c, func(snapshot *ledger.Snapshot) (err error) {
		var filter ledger.Filter
		filter, b, err = resolve(snapshot, asked)
		figures = snapshot.Board(filter).Export()
		return err
	})
	if err != nil {
		return err
	}
	if year != gdp.NoYear {
		figures = slices.DeleteFunc(figures, func(m ranking.Figure) bool { return m.Year != year })
	}
	c.setHeader("Content-Type", csvType)
	c.setHeader("Content-Disposition", `attachment; filename="gdprank.csv"`)
	report.WriteExport(c.w, b, figures)
	return nil
}
