package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A route is a request, a stream until its first event (WATCH), or a command.
// Each $NAME is filled in anew for each call, before the clock starts: [subject.fillIn] lists the names.
type route struct {
	line string
	adds int // figures
}

var routes = []route{
	{line: "GET /v1/ranking"},
	{line: "GET /v1/ranking?top=all&format=csv"},
	{line: "GET /v1/ranking?year=latest"},
	{line: "GET /v1/ranking?year=$year"},
	{line: "GET /v1/ranking?as_of=$past"},
	{line: "GET /v1/ranking?year=$year&as_of=$past"},
	{line: "GET /v1/ranking?known_at=$now&since=$year"},
	{line: "GET /v1/ranking?group=G20&since=$year&sort=rise"},
	{line: "GET /v1/ranking?since=$year&sort=change&reverse=true&format=svg"},
	{line: "GET /v1/ranking?ingestion=$oldest&year=$year"},
	{line: "WATCH /v1/ranking/stream?as_of=$past"},
	{line: "GET /v1/boards"},
	{line: "GET /v1/sources"},
	{line: "GET /v1/years"},
	{line: "GET /v1/countries/$country"},
	{line: "GET /v1/countries/$revised?year=2023"},
	{line: "GET /v1/countries/$revised?year=2023&next=$deep_revisions"},
	{line: "GET /v1/countries/EU?format=csv"},
	{line: "GET /v1/ingestions"},
	{line: "GET /v1/ingestions?source=nobody&until=$now"},
	{line: "GET /v1/ingestions?next=$deep_log"},
	{line: "GET /v1/ingestions/$oldest"},
	{line: "GET /v1/ingestions/$oldest/diff"},
	{line: "GET /v1/changes?limit=1"},
	{line: "GET /v1/changes?after=now"},
	{line: "GET /v1/export"},
	{line: "GET /v1/status"},
	{line: "GET /v1/backup"},
	{line: "GET /metrics"},
	{line: "GET /readyz"},
	{line: "GET /healthz"},
	{line: "GET /openapi.json"},
	{line: "GET /"},
	{line: "gdprank top"},
	{line: "gdprank top --as-of $past"},
	{line: "gdprank country $country"},
	{line: "gdprank diff $oldest"},
	{line: "gdprank log"},
	{line: "gdprank export"},
	{line: "gdprank status"},
	{line: "gdprank backup --force backup"},
	{line: "gdprank verify --data $stopped"},
	// Writes come last, since they make the small store larger.
	{line: "DELETE /v1/ingestions/$new_write"},
	{line: "DELETE /v1/ingestions/$new_table"},
	{line: "DELETE /v1/ingestions/$new_table/figures/$country/$year"},
	{line: "gdprank retract $new_write"},
	{line: "gdprank put $revised $gdp --year 2023", adds: 1},
	{line: "gdprank import $file --as-of $release", adds: tableFigures},
}

// A subject is a node on which routes are timed.
type subject struct {
	node    *node
	past    span              // in which its ranking changed
	oldest  string            // the id of its first table
	cursors map[string]string // deep ones, by path
	filled  int               // how many names have been filled in
	stopped bool
}

// newSubject starts a small store: two tables, and enough revisions of one figure to fill some pages.
func (r *rig) newSubject() *subject {
	n := r.node("")
	s := &subject{node: n, past: span{releaseDate(1), releaseDate(3)}, oldest: n.writeTable(), cursors: map[string]string{}}
	n.writeTable()
	for range 300 {
		n.write("", string(appendFigure(nil, 0, lastYear)))
	}
	return s
}

func timeRoutes(r *rig) {
	subjects := []*subject{r.newSubject()}
	header := []string{"Route or command", "Small store"}
	for _, h := range []history{inTables, inSingles} {
		s := r.newSubject()
		f := s.node.fill(h)
		s.past = f.past
		subjects = append(subjects, s)
		header = append(header, fmt.Sprintf("%.1f million figures in %s", f.figures/1e6, h.name), "Against small")
	}
	printHeader(header...)
	for _, route := range routes {
		times := make([][]float64, len(subjects))
		for range *rounds {
			for i, s := range subjects {
				times[i] = append(times[i], s.medianTime(route))
			}
		}
		small := median(times[0])
		cells := []string{"`" + route.line + "`", fmt.Sprintf("%.2f ms", small)}
		for _, large := range times[1:] {
			cells = append(cells, fmt.Sprintf("%.2f ms", median(large)), fmt.Sprintf("%.1fx", median(large)/small))
		}
		printRow(cells...)
	}
	for _, s := range subjects {
		holdAll(s.node)
	}
}

// medianTime gives the milliseconds of one of five calls, or of fewer if they are slow.
func (s *subject) medianTime(route route) float64 {
	var times []float64
	for start := time.Now(); len(times) == 0 || len(times) < 5 && time.Since(start) < *duration/10; {
		words := strings.Fields(route.line)
		for i, word := range words {
			words[i] = os.Expand(word, s.fillIn)
		}
		times = append(times, millis(timed(func() { s.perform(words[0], words[1:]) })))
		s.node.acknowledged.Add(int64(route.adds))
		if s.stopped {
			s.node.start()
			s.stopped = false
		}
	}
	return median(times)
}

func (s *subject) perform(verb string, args []string) {
	n, r := s.node, s.node.rig
	switch verb {
	case "gdprank":
		cmd := r.command(r.program("gdprank"), args...)
		cmd.Dir = r.dir
		cmd.Env = append(cmd.Env, "GDPRANK_NODE=http://"+n.http, "GDPRANK_OUTBOX="+filepath.Join(r.dir, "outbox"))
		output(cmd)
	case "WATCH":
		check(n.watch(args[0]).Close())
	default:
		check(n.call(verb, args[0], "", nil))
	}
}

// fillIn gives the value of a $NAME. Dates, years and countries differ from call to call, so that no cache answers.
func (s *subject) fillIn(name string) string {
	n := s.node
	s.filled++
	switch name {
	case "past":
		return s.past.date(s.filled)
	case "now":
		return time.Now().UTC().Format(time.RFC3339Nano)
	case "year":
		return fmt.Sprint(lastYear - s.filled%tableYears)
	case "country":
		return countries[s.filled%tableCountries].String()
	case "revised": // the country whose last year has many revisions even in the small store
		return countries[0].String()
	case "gdp": // of that country and year
		return fmt.Sprintf("%.0f", value(0, lastYear))
	case "deep_revisions":
		return s.deepCursor(fmt.Sprintf("/v1/countries/%s?year=%d&", countries[0], lastYear))
	case "deep_log":
		return s.deepCursor("/v1/ingestions?")
	case "oldest":
		return s.oldest
	case "new_write":
		return n.write("", string(appendAnyFigure(nil)))
	case "new_table":
		return n.writeTable()
	case "release":
		return n.nextRelease()
	case "file":
		path := filepath.Join(n.rig.dir, "table.csv")
		check(os.WriteFile(path, appendTable(nil), 0o600))
		return path
	case "stopped": // the data directory, with the node stopped for the call
		n.stop()
		s.stopped = true
		return n.data
	}
	panic(failure{fmt.Errorf("a route has the unknown name $%s", name)})
}

// deepCursor returns the cursor of a list's last full page, or of its thousandth. The path ends in ? or &.
func (s *subject) deepCursor(path string) string {
	if _, known := s.cursors[path]; !known {
		cursor := ""
		for range 1000 {
			var page struct{ Next string }
			check(s.node.call("GET", path+"next="+cursor, "", &page))
			if page.Next == "" {
				break
			}
			s.cursors[path], cursor = cursor, url.QueryEscape(page.Next)
		}
	}
	return s.cursors[path]
}
