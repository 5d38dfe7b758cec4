package api

import (
	"math"
	"net/http"
	"strconv"

	"gdprank/node/gdp"
	"gdprank/node/wire"
)

func (s *Server) getYears(w http.ResponseWriter, r *http.Request) error {
	if err := noOptions(r); err != nil {
		return err
	}
	reply := wire.Years{Years: []int{}}
	s.node.View(func(state *gdp.State) {
		for _, year := range state.Years() {
			reply.Years = append(reply.Years, int(year))
		}
	})
	return writeJSON(w, http.StatusOK, reply)
}

func (s *Server) getCountry(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r, "year", "limit", "next")
	limit, skip := q.number("limit", defaultPage, 1, maxPage), q.number("next", 0, 0, math.MaxInt32)
	year := gdp.NoYear
	if q.text("year") != "none" {
		year = q.year()
	}
	if err := q.err(); err != nil {
		return err
	}
	country, err := gdp.FindCountry(r.PathValue("country"))
	if err != nil {
		return problem(http.StatusNotFound, "%v", err)
	}
	reply := wire.Country{Country: country.String(), Name: country.Name(), Years: []wire.Row{}}
	s.node.View(func(state *gdp.State) {
		for _, p := range state.Placings(country) {
			reply.Years = append(reply.Years, wire.Row{Rank: p.Rank, Figure: figureOf(p.Figure), Hidden: p.Hidden})
		}
		if q.values.Has("year") {
			reply.Revisions, reply.Next = revisions(state, country, year, skip, limit)
		}
	})
	return writeJSON(w, http.StatusOK, reply)
}

func revisions(state *gdp.State, country gdp.Country, year gdp.Year, skip, limit int) (page []wire.Revision, next string) {
	page = []wire.Revision{}
	seen := 0
	for f, retracted := range state.Revisions(country, year) {
		if len(page) == limit {
			return page, strconv.Itoa(seen)
		}
		if seen++; seen > skip {
			page = append(page, wire.Revision{Figure: figureOf(f), Stamp: f.Ingestion.Stamp.Time(), Retracted: retracted})
		}
	}
	return page, ""
}

func (s *Server) listIngestions(w http.ResponseWriter, r *http.Request) (err error) {
	q := parseQuery(r, "limit", "next")
	limit := q.number("limit", defaultPage, 1, maxPage)
	if err := q.err(); err != nil {
		return err
	}
	reply := wire.Ingestions{Ingestions: []wire.Ingestion{}}
	s.node.View(func(state *gdp.State) {
		newest, malformed := state.Newest(q.text("next"))
		if malformed != nil {
			err = problem(http.StatusBadRequest, "next: %s", clip(malformed.Error()))
			return
		}
		var last *gdp.Ingestion
		for in := range newest {
			if len(reply.Ingestions) == limit {
				reply.Next = last.Cursor()
				return
			}
			reply.Ingestions, last = append(reply.Ingestions, summary(state, in.ID, in)), in
		}
	})
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, reply)
}

func (s *Server) getIngestion(w http.ResponseWriter, r *http.Request) error {
	id, err := parseID(r.PathValue("id"))
	if err != nil {
		return err
	}
	if err := noOptions(r); err != nil {
		return err
	}
	var reply wire.Ingestion
	s.node.View(func(state *gdp.State) { reply = summary(state, id, state.Ingestions(id)...) })
	if reply.Accepted == 0 && !reply.Retracted {
		return problem(http.StatusNotFound, "this node has neither an ingestion nor a retraction with the id %q", id)
	}
	return writeJSON(w, http.StatusOK, reply)
}

// summary sums up some of the ingestions under an id.
func summary(state *gdp.State, id string, ingestions ...*gdp.Ingestion) wire.Ingestion {
	sum := wire.Ingestion{ID: id}
	_, sum.Retracted = state.Retraction(id)
	if variants := len(state.Ingestions(id)); variants > 1 {
		sum.Variants = variants
	}
	for _, in := range ingestions {
		sum.Accepted += in.Len()
		sum.Stamp, sum.First = timeOf(in.Stamp), new(figureOf(in.Figure(0)))
	}
	return sum
}
