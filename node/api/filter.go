package api

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/report"
)

// Filter reads the options of a filter. Its board is empty if none is named.
func (q *query) Filter() ledger.Filter {
	f := q.BoardAndSource()
	f.AsOf, f.KnownAt, f.Ingestion = q.Period("as_of").Last, q.Period("known_at").Last, q.ID("ingestion")
	f.Countries = readOption(q, "group", gdp.Set{}, parseGroup).And(readOption(q, "countries", gdp.Set{}, parseCountries))
	return f
}

// BoardAndSource reads only those two options of a filter.
func (q *query) BoardAndSource() ledger.Filter {
	board, source := q.Board(), q.Text("source")
	if publisher, known := gdp.FindPublisher(source); known {
		return ledger.Filter{Board: board, Publisher: publisher}
	}
	return ledger.Filter{Board: board, Source: source}
}

// Board returns the id of the board that is named, if one is.
func (q *query) Board() string {
	return readOption(q, "board", "", func(text string) (string, error) {
		b, err := board.Find(text)
		return b.ID, err
	})
}

func parseGroup(name string) (gdp.Set, error) {
	if group, found := gdp.FindGroup(name); found {
		return group.Members, nil
	}
	groups := gdp.Groups()
	names := make([]string, len(groups))
	for i, group := range groups {
		names[i] = group.Name
	}
	return gdp.Set{}, fmt.Errorf("%.20q is not one of %s", name, strings.Join(names, ", "))
}

// parseCountries reads a list with commas, in which a name may have one too: "Korea, Rep.,JP".
func parseCountries(list string) (gdp.Set, error) {
	var countries []gdp.Country
	for parts := strings.Split(list, ","); len(parts) > 0; {
		taken := 1
		if len(parts) > 1 && !isCountry(parts[1]) && isCountry(parts[0]+","+parts[1]) {
			taken = 2
		}
		country, err := gdp.FindCountry(strings.Join(parts[:taken], ","))
		if err != nil {
			return gdp.Set{}, err
		}
		countries, parts = append(countries, country), parts[taken:]
	}
	return gdp.SetOf(countries...), nil
}

func isCountry(text string) bool { return gdp.FindPlace(text).Kind == gdp.IsCountry }

// resolve gives a filter its board: the one that is named, that of its ingestion, or the default.
// It refuses a board or an ingestion that would make an empty view by mistake.
func resolve(s *ledger.Snapshot, f ledger.Filter) (ledger.Filter, board.Board, error) {
	if f.Ingestion != "" {
		held := s.Lookup(f.Ingestion)
		if retraction, retracted := held.Retraction.Get(); retracted && (f.KnownAt == 0 || retraction.Stamp <= f.KnownAt) {
			return f, board.Board{}, problem(http.StatusGone, "the ingestion %q was retracted: to see it as it was, pass an earlier known_at=", f.Ingestion)
		}
		summaries := s.Summaries(f.Ingestion)
		if err := checkHeld(f.Ingestion, f.Board, summaries); err != nil {
			return f, board.Board{}, err
		}
		if f.Board == "" {
			f.Board = summaries[0].Board
		}
	}
	if f.Board == "" {
		f.Board = gdp.DefaultBoard
	}
	if err := checkMirrored(s.Only, f.Board); err != nil {
		return f, board.Board{}, err
	}
	b, known := report.Describe(s, board.Held(f.Board))
	if !known {
		if nearest, isClose := board.Nearest(b.ID, s.Boards()); isClose && nearest != b.ID {
			return f, b, problem(http.StatusNotFound, "this node has no board %q: did you mean %s?", b.ID, nearest)
		}
		return f, b, problem(http.StatusNotFound, "this node has no board %q: /v1/boards lists those that it has", b.ID)
	}
	return f, b, nil
}

// checkHeld refuses an id that has no ingestion, or none on the board that is named.
func checkHeld(id, named string, summaries []ledger.Summary) error {
	if len(summaries) == 0 {
		return problem(http.StatusNotFound, "this node has no ingestion with the id %q", id)
	}
	if named != "" && !slices.ContainsFunc(summaries, func(sum ledger.Summary) bool { return sum.Board == named }) {
		return problem(http.StatusNotFound, "the ingestion %q is on the board %s, not on %s", id, summaries[0].Board, named)
	}
	return nil
}

// readable sends a client elsewhere if this node's emptiness would be taken for its cluster's.
func (s *Server) readable() error {
	if err := s.node.Unreadable(); err != nil {
		return problem(http.StatusServiceUnavailable, "%v", err)
	}
	return nil
}

// read is [node.Node.View] for a request. A fault of the snapshot outweighs what read makes of it.
func (s *Server) read(read func(*ledger.Snapshot) error) (err error) {
	if err := s.readable(); err != nil {
		return err
	}
	if fault := s.node.View(func(snapshot *ledger.Snapshot) { err = read(snapshot) }); fault != nil {
		return fault
	}
	return err
}

// readInTurn is read for work that no cache bounds. Only so much of it runs at once, which leaves the writer its share
// of the cores, and it stops when the reader hangs up. It first refuses faulty options, so they must all have been read.
func (s *Server) readInTurn(c *call, read func(*ledger.Snapshot) error) error {
	if err := c.Err(); err != nil {
		return err
	}
	if err := s.limits.Reads.Take(c.ctx, 1); err != nil {
		return err
	}
	defer s.limits.Reads.Release(1)
	return s.read(func(snapshot *ledger.Snapshot) error {
		snapshot.StopWith(c.ctx)
		return read(snapshot)
	})
}

// answer replies with what a function finds in a snapshot.
func (s *Server) answer(c *call, find func(*ledger.Snapshot) (any, error)) error {
	var reply any
	err := s.readInTurn(c, func(snapshot *ledger.Snapshot) (err error) {
		reply, err = find(snapshot)
		return err
	})
	if err != nil {
		return err
	}
	return c.writeJSON(http.StatusOK, reply)
}
