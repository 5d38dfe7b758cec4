package client

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"gdprank/node/wire"
)

const largestPage = 1000

// A Filter says which figures a read counts. Its zero value is all those of the board gdp.
type Filter struct {
	Board     string
	Source    string // a publisher, such as IMF, or one exact source
	Ingestion string // that one alone; its board need not be named
	AsOf      string // only what was published by then
	KnownAt   string // only what had been accepted by then, less what had been undone
	Group     string // such as G7 or Africa
	Countries string // names or codes, with commas between them
}

// Query spells the filter as the HTTP API does.
func (f Filter) Query() url.Values {
	return query("board", f.Board, "source", f.Source, "ingestion", f.Ingestion, "as_of", f.AsOf, "known_at", f.KnownAt,
		"group", f.Group, "countries", f.Countries)
}

// A View is one way to ask for the ranking. Its zero value is the default top ten.
type View struct {
	Top  string // a number, or "all"
	Year string // a year, or "latest" for each country's last known figure
	AsOf string // short for Filter.AsOf
	// After is an ingestion that the node must hold before it answers, and AfterUndo one whose retraction it must hold.
	// It waits for them up to Wait.
	After     string
	AfterUndo string
	Wait      time.Duration

	Filter Filter
	Since  string // a year, for which each row gets its Previous
	Sort   string // with Since: "rise" or "fall" puts first those that gained or lost the most places, and "change" those that grew most

	Reverse       bool // start from the other end, with the ranks unchanged
	MinPopulation int  // rank only the countries with so many people
}

func (v View) waits() bool { return v.After != "" || v.AfterUndo != "" }

// Query spells what the view shows as the HTTP API does. It leaves out what the view waits for.
func (v View) Query() url.Values {
	q := with(v.Filter.Query(), "top", v.Top, "year", v.Year, "as_of", v.AsOf, "since", v.Since, "sort", v.Sort)
	if v.Reverse {
		q.Set("reverse", "true")
	}
	if v.MinPopulation != 0 {
		q.Set("min_population", strconv.Itoa(v.MinPopulation))
	}
	return q
}

func (c *Client) get(path string, q url.Values) *request {
	return &request{method: http.MethodGet, path: path, query: q, patience: c.config.ReadPatience}
}

// fetch makes a read whose reply is JSON.
func fetch[T any](ctx context.Context, c *Client, path string, q url.Values) (T, error) {
	return decode[T](c.do(ctx, c.get(path, q)))
}

// download makes a read whose reply is a file.
func (c *Client) download(ctx context.Context, r *request) ([]byte, error) {
	answer, err := c.do(ctx, r)
	return answer.body, err
}

// Ranking returns the ranking as one node has it.
func (c *Client) Ranking(ctx context.Context, view View) (wire.Ranking, error) {
	return decode[wire.Ranking](c.do(ctx, c.getRanking(view, "")))
}

// A Citation is a ranking, and what it takes to get it again.
type Citation struct {
	wire.Ranking
	// KnownAt, put in the view's filter, gives the same rows whatever is sent or undone later. It is empty if
	// the node holds nothing.
	KnownAt string `json:"known_at,omitzero"`
	// OutOfTouch is zero, or the time since which the node has been cut off and may have missed writes.
	OutOfTouch time.Time `json:"out_of_touch,omitzero"`
	// HoldsLater is set if the ranking counts a record from a clock that is ahead, which KnownAt leaves out.
	HoldsLater string `json:"holds_later,omitzero"`
}

// Cite returns the ranking with the way to cite it.
func (c *Client) Cite(ctx context.Context, view View) (Citation, error) {
	answer, err := c.do(ctx, c.getRanking(view, ""))
	ranking, err := decode[wire.Ranking](answer, err)
	h := answer.header
	return Citation{Ranking: ranking, KnownAt: h.Get(wire.KnownAtHeader), OutOfTouch: outOfTouch(h), HoldsLater: h.Get(wire.HoldsLaterHeader)}, err
}

// RankingCSV returns the ranking as CSV.
func (c *Client) RankingCSV(ctx context.Context, view View) ([]byte, error) {
	return c.download(ctx, c.getRanking(view, "csv"))
}

// RankingSVG returns the ranking as a picture.
func (c *Client) RankingSVG(ctx context.Context, view View) ([]byte, error) {
	return c.download(ctx, c.getRanking(view, "svg"))
}

// getRanking asks for JSON if format is empty.
func (c *Client) getRanking(view View, format string) *request {
	r := c.get("/v1/ranking", with(view.Query(), "format", format))
	if view.waits() {
		r.extraTime = cmp.Or(view.Wait, nodeWait)
		r.query = with(r.query, "after", view.After, "after_undo", view.AfterUndo, "wait", r.extraTime.String())
	}
	return r
}

// Country returns a country's years, or a group's sums. With a year, or "none" for the yearless figure, it adds all its revisions.
func (c *Client) Country(ctx context.Context, name, year string) (wire.Country, error) {
	return c.CountryWith(ctx, Filter{}, name, year)
}

// CountryWith is [Client.Country] with a filter.
func (c *Client) CountryWith(ctx context.Context, f Filter, name, year string) (country wire.Country, err error) {
	if !isSegment(name) {
		return country, fmt.Errorf("%q is not a country", name)
	}
	for {
		q := with(f.Query(), "year", year, "limit", strconv.Itoa(largestPage), "next", country.Next)
		page, err := fetch[wire.Country](ctx, c, "/v1/countries/"+url.PathEscape(name), q)
		if err != nil {
			return wire.Country{}, err
		}
		if country.Revisions != nil {
			page.Revisions = append(country.Revisions, page.Revisions...)
		}
		country = page
		if page.Next == "" {
			return country, nil
		}
	}
}

// CountryCSV returns a country's years, or a group's sums, as CSV.
func (c *Client) CountryCSV(ctx context.Context, f Filter, name string) ([]byte, error) {
	if !isSegment(name) {
		return nil, fmt.Errorf("%q is not a country", name)
	}
	return c.download(ctx, c.get("/v1/countries/"+url.PathEscape(name), with(f.Query(), "format", "csv")))
}

// Ingestions returns up to limit ingestions, newest first. Next is set if there are more.
func (c *Client) Ingestions(ctx context.Context, limit int) (wire.Ingestions, error) {
	return c.IngestionsOn(ctx, "", limit)
}

// IngestionsOn is [Client.Ingestions] for one board, or for all if that is empty.
func (c *Client) IngestionsOn(ctx context.Context, board string, limit int) (wire.Ingestions, error) {
	return c.IngestionsWith(ctx, LogFilter{Board: board}, limit)
}

// A LogFilter says which ingestions a list has. Its zero value is all.
type LogFilter struct {
	Board        string
	Source       string // the publisher, or the exact source, of all its figures
	Since, Until string // the first and the last day, month or time of their acceptance
}

// IngestionsWith is [Client.Ingestions] with a filter.
func (c *Client) IngestionsWith(ctx context.Context, f LogFilter, limit int) (wire.Ingestions, error) {
	all := wire.Ingestions{Ingestions: []wire.Ingestion{}}
	for {
		q := query("board", f.Board, "source", f.Source, "since", f.Since, "until", f.Until,
			"limit", strconv.Itoa(min(limit-len(all.Ingestions), largestPage)), "next", all.Next)
		page, err := fetch[wire.Ingestions](ctx, c, "/v1/ingestions", q)
		if err != nil {
			return wire.Ingestions{}, err
		}
		all.Ingestions, all.Next = append(all.Ingestions, page.Ingestions...), page.Next
		if all.Next == "" || len(all.Ingestions) >= limit {
			return all, nil
		}
	}
}

// Ingestion returns one ingestion. An id that the node has not seen is a problem with the status 404.
func (c *Client) Ingestion(ctx context.Context, id string) (wire.Ingestion, error) {
	if err := checkID(id); err != nil {
		return wire.Ingestion{}, err
	}
	return fetch[wire.Ingestion](ctx, c, ingestionPath+id, nil)
}

// A Comparison says which ingestions a diff compares.
type Comparison struct {
	ID      string
	Against string // if empty, all that stood just before ID
	Year    string // if set, that year alone
	Board   string // if set, a node refuses ingestions of another
}

// Diff returns what an ingestion revised, added and dropped, with all its changes.
func (c *Client) Diff(ctx context.Context, of Comparison) (diff wire.Diff, err error) {
	if err := checkID(of.ID); err != nil {
		return diff, err
	}
	changes := []wire.Difference{}
	for {
		q := query("against", of.Against, "year", of.Year, "board", of.Board, "limit", strconv.Itoa(wire.MaxDiffPage), "next", diff.Next)
		if diff, err = fetch[wire.Diff](ctx, c, ingestionPath+of.ID+"/diff", q); err != nil {
			return wire.Diff{}, err
		}
		changes = append(changes, diff.Changes...)
		if diff.Next == "" {
			diff.Changes = changes
			return diff, nil
		}
	}
}

// Boards returns the boards that are built in, and the others that have a figure.
func (c *Client) Boards(ctx context.Context) (wire.Boards, error) {
	return fetch[wire.Boards](ctx, c, "/v1/boards", nil)
}

// Sources returns the publishers and the sources of a board, or of gdp if that is empty.
func (c *Client) Sources(ctx context.Context, board string) (wire.Sources, error) {
	return fetch[wire.Sources](ctx, c, "/v1/sources", query("board", board))
}

// Groups returns the groups of countries that a filter can name.
func (c *Client) Groups(ctx context.Context) (wire.Groups, error) {
	return fetch[wire.Groups](ctx, c, "/v1/groups", nil)
}

// Years returns the years that have a figure.
func (c *Client) Years(ctx context.Context, f Filter) (wire.Years, error) {
	return fetch[wire.Years](ctx, c, "/v1/years", f.Query())
}

// Status has one node ask every live member what it holds.
func (c *Client) Status(ctx context.Context) (wire.Status, error) {
	return fetch[wire.Status](ctx, c, "/v1/status", query("ask", "true"))
}

// Export returns every register as CSV, whole or not at all.
func (c *Client) Export(ctx context.Context) ([]byte, error) { return c.ExportWith(ctx, Filter{}, "") }

// ExportWith is [Client.Export] with a filter, and for one year if that is not empty.
func (c *Client) ExportWith(ctx context.Context, f Filter, year string) ([]byte, error) {
	return c.download(ctx, c.get("/v1/export", with(f.Query(), "year", year)))
}

// Backup passes a node's backup to take. If the stream breaks, take may be called again with a new one.
func (c *Client) Backup(ctx context.Context, take func(backup io.Reader) error) error {
	r := c.get("/v1/backup", nil)
	r.stream = take
	_, err := c.do(ctx, r)
	return err
}

// isSegment reports whether a text can be a part of a path. Dots and slashes alone would name another route.
func isSegment(text string) bool { return strings.Trim(text, "./ ") != "" }
