package api

import (
	"net/http"
	"slices"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/report"
)

var csvType = []string{"text/csv; charset=utf-8"}

func (s *Server) getExport(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r, withFilter("year")...)
	asked, year := q.Filter(), q.Year()
	if err := q.Err(); err != nil {
		return err
	}
	if err := s.limits.Downloads.Take(r.Context(), 1); err != nil {
		return err
	}
	defer s.limits.Downloads.Release(1)
	var b board.Board
	var figures []ranking.Figure
	err := s.readInTurn(r.Context(), func(snapshot *ledger.Snapshot) (err error) {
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
	w.Header()["Content-Type"] = csvType
	w.Header().Set("Content-Disposition", `attachment; filename="gdprank.csv"`)
	report.WriteExport(w, b, figures)
	return nil
}
