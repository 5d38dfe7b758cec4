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

func (s *Server) getCountry(c *call) error {
	country, err := gdp.FindCountry(c.r.PathValue("country"))
	group, isGroup := gdp.FindGroup(c.r.PathValue("country"))
	if err != nil && !isGroup {
		return problem(http.StatusNotFound, "%v", err)
	}
	isGroup = err != nil
	asked, limit, year, format := c.Filter(), c.Limit(maxPage), readOption(c.query, "year", gdp.NoYear, parseYearOrNone), c.format("csv")
	next := c.Text("next")
	if c.Has("year") && (isGroup || c.Text("format") == "csv") {
		c.fault("year lists the revisions of one country, in JSON: leave it out to get every year")
	}
	var b board.Board
	var reply wire.Country
	err = s.readInTurn(c, func(snapshot *ledger.Snapshot) (err error) {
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
		if !c.Has("year") {
			return nil
		}
		page, next, err := snapshot.Revisions(filter, event.Register{Country: country, Year: year}, next, limit)
		b.Unit = reply.Unit
		reply.Revisions, reply.Next = report.Revisions(snapshot, b, page), next
		return c.BadCursor(err)
	})
	if err != nil {
		return err
	}
	if format != "csv" || c.Has("year") {
		return c.writeJSON(http.StatusOK, reply)
	}
	c.setHeader("Content-Type", csvType)
	report.WriteCountry(c.w, b, reply)
	return nil
}

func parseYearOrNone(text string) (gdp.Year, error) {
	if text == "none" {
		return gdp.NoYear, nil
	}
	return gdp.ParseYear(text)
}
