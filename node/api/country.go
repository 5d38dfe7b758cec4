package api

import (
	"net/http"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/report"
	"gdprank/node/wire"
)

func (s *Server) getCountry(w http.ResponseWriter, r *http.Request) error {
	country, err := gdp.FindCountry(r.PathValue("country"))
	if err != nil {
		return problem(http.StatusNotFound, "%v", err)
	}
	q := parseQuery(r, withFilter("year", "limit", "next")...)
	asked, limit, year := q.Filter(), q.Limit(), readOption(&q, "year", gdp.NoYear, parseYearOrNone)
	return answer(s, w, r, &q, func(snapshot *ledger.Snapshot) (reply wire.Country, err error) {
		if !asked.Countries.Has(country) {
			return reply, problem(http.StatusNotFound, "%s is not among the countries of the group or the list that is asked for", country.Name())
		}
		filter, b, err := resolve(snapshot, asked)
		if err != nil {
			return reply, err
		}
		reply = report.Country(b, snapshot.Board(filter.Everywhere()), filter.Countries, country)
		if !q.Has("year") {
			return reply, nil
		}
		page, next, err := snapshot.Revisions(filter, event.Register{Country: country, Year: year}, q.Text("next"), limit)
		b.Unit = reply.Unit
		reply.Revisions, reply.Next = report.Revisions(snapshot, b, page), next
		return reply, q.BadCursor(err)
	})
}

func parseYearOrNone(text string) (gdp.Year, error) {
	if text == "none" {
		return gdp.NoYear, nil
	}
	return gdp.ParseYear(text)
}
