package client

import (
	"net/url"
	"time"
)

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
	Sort   string // with Since: "rise" or "fall" puts first those that gained or lost the most places
}

func (v View) waits() bool { return v.After != "" || v.AfterUndo != "" }

// Query spells what the view shows as the HTTP API does. It leaves out what the view waits for.
func (v View) Query() url.Values {
	return with(v.Filter.Query(), "top", v.Top, "year", v.Year, "as_of", v.AsOf, "since", v.Since, "sort", v.Sort)
}
