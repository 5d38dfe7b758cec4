package client

import (
	"cmp"
	"net/url"
	"strconv"
	"time"
)

// nodeWait is how long a node waits for replicas or for an ingestion, unless told otherwise.
const nodeWait = 5 * time.Second

// Options are the query options of a write. A zero field is left to the node, which also judges the values.
type Options struct {
	Year        string        `json:"year,omitzero"`
	Source      string        `json:"source,omitzero"`
	AsOf        string        `json:"as_of,omitzero"`
	Unit        string        `json:"unit,omitzero"`
	Column      string        `json:"column,omitzero"`
	SkipInvalid bool          `json:"skip_invalid,omitzero"`
	Force       bool          `json:"force,omitzero"` // store it even if the node doubts it
	Replicas    int           `json:"replicas,omitzero"`
	Wait        time.Duration `json:"wait_nanoseconds,omitzero"`
	Board       string        `json:"board,omitzero"` // the series; gdp if empty
	Note        string        `json:"note,omitzero"`  // text for people, such as the file's name
}

// Query spells the options as the HTTP API does.
func (o Options) Query() url.Values {
	q := query("year", o.Year, "source", o.Source, "as_of", o.AsOf, "unit", o.Unit, "column", o.Column, "board", o.Board, "note", o.Note)
	if o.SkipInvalid {
		q.Set("skip_invalid", "true")
	}
	if o.Force {
		q.Set("force", "true")
	}
	if o.Replicas != 0 {
		q.Set("replicas", strconv.Itoa(o.Replicas))
	}
	if o.Wait != 0 {
		q.Set("wait", o.Wait.String())
	}
	return q
}

// replication returns only the options that ask for several disks.
func (o Options) replication() Options { return Options{Replicas: o.Replicas, Wait: o.Wait} }

// ofUndo returns only the options that a retraction or a withdrawal takes.
func (o Options) ofUndo() Options { return Options{Replicas: o.Replicas, Wait: o.Wait, Board: o.Board} }

// extraTime allows a node its wait for replicas, and a second for each 25 kB of body, up to five minutes. A body counts as
// sent once the kernel has buffered it, and megabytes of it may then have yet to cross a link of 256 kbit/s.
func (o Options) extraTime(body []byte) time.Duration {
	extra := min(time.Duration(len(body)/25_000)*time.Second, 5*time.Minute)
	if o.Replicas > 1 {
		extra += cmp.Or(o.Wait, nodeWait)
	}
	return extra
}

// query takes names and values in turn, and leaves out the empty values.
func query(pairs ...string) url.Values { return with(url.Values{}, pairs...) }

// with adds to a query in the same way.
func with(q url.Values, pairs ...string) url.Values {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			q.Set(pairs[i], pairs[i+1])
		}
	}
	return q
}
