package api

import (
	"net/http"

	"gdprank/node/board"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/report"
	"gdprank/node/wire"
)

func (s *Server) getCountry(w http.ResponseWriter, r *http.Request) error {
	country, err := gdp.FindCountry(r.PathValue("country"))
	group, isGroup := gdp.FindGroup(r.PathValue("country"))
	if err != nil && !isGroup {
		return problem(http.StatusNotFound, "%v", err)
	}
	isGroup = err != nil
	q := parseQuery(r, withFilter("year", "limit", "next", "format")...)
	asked, limit, year, format := q.Filter(), q.Limit(), readOption(&q, "year", gdp.NoYear, parseYearOrNone), q.Format(r, "csv")
	if q.Has("year") && (isGroup || q.Text("format") == "csv") {
		q.faults = append(q.faults, "year lists the revisions of one country, in JSON: leave it out to get every year")
	}
	if err := q.Err(); err != nil {
		return err
	}
	var b board.Board
	var reply wire.Country
	err = s.readInTurn(r.Context(), func(snapshot *ledger.Snapshot) (err error) {
		var filter ledger.Filter
		if filter, b, err = resolve(snapshot, asked); err != nil {
			return err
		}
		switch {
		case isGroup && !b.Sums:
			return problem(http.StatusUnprocessableEntity, "the figures of %s do not add up, so a group has none: rank its members with group=%s", b.ID, group.Name)
		case isGroup && filter.Countries.And(group.Members) != group.Members:
			return problem(http.StatusNotFound, "not all of %s is among the countries of the group or the list that is asked for", group.Name)
		case isGroup:
			reply = report.Group(b, snapshot.Board(filter), group)
			return nil
		case !filter.Countries.Has(country):
			return problem(http.StatusNotFound, "%s is not among the countries of the group or the list that is asked for", country.Name())
		}
		reply = report.Country(b, snapshot.Board(filter.Everywhere()), filter.Countries, country)
		if !q.Has("year") {
			return nil
		}
		page, next, err := snapshot.Revisions(filter, event.Register{Country: country, Year: year}, q.Text("next"), limit)
		b.Unit = reply.Unit
		reply.Revisions, reply.Next = report.Revisions(snapshot, b, page), next
		return q.BadCursor(err)
	})
	if err != nil {
		return err
	}
	w.Header()["Vary"] = varyAccept
	if format != "csv" || q.Has("year") {
		return writeJSON(w, http.StatusOK, reply)
	}
	w.Header()["Content-Type"] = csvType
	report.WriteCountry(w, b, reply)
	return nil
}

func parseYearOrNone(text string) (gdp.Year, error) {
	if text == "none" {
		return gdp.NoYear, nil
	}
	return gdp.ParseYear(text)
}
