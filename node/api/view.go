package api

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"sync"

	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/report"
)

// defaultTop is the number of rows in a ranking that asks for no other.
const defaultTop = 10

// A view is one way to ask for the ranking.
type view struct {
	Filter ledger.Filter
	report.Question
	Format string
}

// View reads the options of a ranking, but for its format.
func (q *query) View() view {
	v := view{Filter: q.Filter(), Format: "json"}
	v.Group, _ = gdp.FindGroup(q.Text("group"))
	v.Reverse, v.MinPopulation = q.Flag("reverse"), q.Number("min_population", 0, 0, math.MaxInt32)
	if v.Latest = q.Text("year") == "latest"; !v.Latest {
		v.Year = readOption(q, "year", gdp.NoYear, func(text string) (gdp.Year, error) {
			year, err := gdp.ParseYear(text)
			if err != nil {
				return year, fmt.Errorf("%w, or latest", err)
			}
			return year, nil
		})
	}
	v.Since, v.Top = readOption(q, "since", gdp.NoYear, gdp.ParseYear), readOption(q, "top", defaultTop, parseTop)
	if v.Year != gdp.NoYear && v.Since > v.Year {
		q.fault("since: %d is after the year that is ranked, %d: swap the two", v.Since, v.Year)
	}
	v.Order = readOption(q, "sort", report.ByRank, func(text string) (report.Order, error) {
		order, known := orders[text]
		switch {
		case !known:
			return order, fmt.Errorf("%q is not rank, rise, fall or change", text)
		case order != report.ByRank && !q.Has("since"):
			return order, errors.New("a rise, a fall or a change needs a year to start from, in the form since=2013")
		}
		return order, nil
	})
	return v
}

var orders = map[string]report.Order{"rank": report.ByRank, "rise": report.ByRise, "fall": report.ByFall, "change": report.ByChange}

func parseTop(text string) (int, error) {
	if text == "all" {
		return math.MaxInt, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n <= 0 {
		return 0, fmt.Errorf("%q is not a number of rows, or all", text)
	}
	return n, nil
}

const maxCached = 256

// A rendering is a view's reply.
type rendering struct {
	body    []byte
	etag    string
	knownAt gdp.Date // the latest stamp that it takes into account, or 0
}

// A renderer keeps a view's rendering until the ledger changes. Readers that miss at once share one rendering.
type renderer struct {
	view view

	mu                sync.Mutex
	board, population ledger.BoardCache
	version           uint64
	last              *rendering
}

func (s *Server) rendererOf(v view) *renderer {
	r, found := s.rankings.Get(v)
	if !found {
		r = &renderer{view: v}
		if first, raced, _ := s.rankings.PeekOrAdd(v, r); raced {
			return first
		}
	}
	return r
}

// render returns a rendering of the ledger at a version, or at a later one.
func (s *Server) render(c *call, r *renderer, asked uint64) (*rendering, error) {
	if err := s.readable(); err != nil { // not even from the cache
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.last != nil && r.version >= asked {
		return r.last, nil
	}
	version := s.node.Version()
	var fresh *rendering
	render := func(snapshot *ledger.Snapshot) (err error) {
		fresh, err = r.render(snapshot, gdp.DateOf(s.node.Now()))
		return err
	}
	var err error
	if r.view.Filter.NeedsHistory() {
		err = s.readInTurn(c, render)
	} else {
		err = s.read(render)
	}
	if err != nil {
		return nil, err
	}
	r.version, r.last = version, fresh
	return fresh, nil
}

func (r *renderer) render(snapshot *ledger.Snapshot, now gdp.Date) (*rendering, error) {
	filter, b, err := resolve(snapshot, r.view.Filter)
	if err != nil {
		return nil, err
	}
	var population ranking.Board
	if r.view.MinPopulation > 0 {
		population = r.population.Board(snapshot, ledger.Filter{Board: "population", KnownAt: filter.KnownAt})
		if population.Extent().Countries == 0 {
			return nil, problem(http.StatusUnprocessableEntity, "min_population needs figures on the board population, and this view has none: "+
				"get them with \"gdprank pull worldbank --board population\", or send a table to that board")
		}
	}
	knownAt := min(snapshot.LastStamp(), cmp.Or(filter.KnownAt, gdp.Forever))
	reply := report.Ranking(b, r.view.Question, filter, r.board.Board(snapshot, filter.Everywhere()), population)
	var body bytes.Buffer
	switch r.view.Format {
	case "csv":
		report.WriteRanking(&body, b, reply)
	case "svg":
		report.WritePicture(&body, b, r.view.Question, filter, reply, min(knownAt, now))
	default:
		_ = json.NewEncoder(&body).Encode(reply) // it holds nothing that cannot be encoded
	}
	return &rendering{body.Bytes(), fmt.Sprintf(`"%.12x"`, sha256.Sum256(body.Bytes())), knownAt}, nil
}
