package api

import (
	"encoding/csv"
	"io"
	"net/http"
	"strconv"
	"time"

	"gdprank/node/gdp"
	"gdprank/node/intake"
)

var csvType = []string{"text/csv; charset=utf-8"}

func (s *Server) getExport(w http.ResponseWriter, r *http.Request) error {
	if err := s.startDownload(r); err != nil {
		return err
	}
	defer s.limits.downloads.Release(1)
	var figures []gdp.Figure
	s.node.View(func(state *gdp.State) { figures = state.Export() })
	w.Header()["Content-Type"] = csvType
	w.Header().Set("Content-Disposition", `attachment; filename="gdprank.csv"`)
	writeCSV(w, figures, false)
	return nil
}

func (s *Server) startDownload(r *http.Request) error {
	if err := noOptions(r); err != nil {
		return err
	}
	return s.limits.downloads.take(r.Context(), 1)
}

// writeCSV writes figures in a form that loads back, and in which a spreadsheet runs no cell.
// A ranking has two more columns: the rank first and the ingestion last.
func writeCSV(to io.Writer, figures []gdp.Figure, ranking bool) {
	w := csv.NewWriter(to)
	defer w.Flush()
	write := func(cells ...string) {
		if !ranking {
			cells = cells[1 : len(cells)-1]
		}
		_ = w.Write(cells) // fails only if the client is gone
	}
	write("rank", "country", "name", "year", "gdp", "unit", "projected", "source", "as_of", "ingestion")
	for i, f := range figures {
		year, asOf := "none", ""
		if f.Year != gdp.NoYear {
			year = strconv.Itoa(int(f.Year))
		}
		if f.AsOf != gdp.Undated {
			asOf = f.AsOf.Time().Format(time.RFC3339Nano)
		}
		write(strconv.Itoa(i+1), f.Country.String(), f.Country.Name(), year, strconv.FormatFloat(f.GDP, 'f', -1, 64), "dollars",
			strconv.FormatBool(f.Projected), intake.Defuse(f.Source), asOf, intake.Defuse(f.Ingestion.ID))
	}
}
