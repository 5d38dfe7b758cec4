// Package intake turns the bytes of a request into observations, or says why it cannot.
//
// Containers (text, workbooks, archives) only yield rows. One table reader takes them all, driven by the vocabulary
// of headers in vocabulary.go. Where a table could be read two ways it is refused, with the option that settles it.
// [Read] is safe for concurrent use.
package intake

import (
	"time"

	"gdprank/node/gdp"
)

// Options are what a request says about its body.
type Options struct {
	Year        gdp.Year // for figures that state none
	Source      string   // for figures that state none
	AsOf        gdp.Date // for figures that state none; it replaces a file's own release date
	Unit        string   // the scale of bare numbers; it replaces what a header says
	Column      string   // the header of the value column
	SkipInvalid bool     // keep the good rows of a body that has bad ones
	ContentType string   // read only for a multipart boundary and a declared charset
	Now         time.Time
}

// A Result is a body that was read. It shares no memory with the body.
type Result struct {
	Observations []gdp.Observation // in body order, no two with the same country, year and as_of
	Skipped      Skipped
	BadRows      []BadRow // the first 100, with SkipInvalid
	Reading      *Reading // nil for plain JSON and JSON Lines
}

// Skipped counts the figures that were passed over. Invalid counts what BadRows lists.
type Skipped struct {
	Aggregates, Blank, OtherSeries, Invalid int
}

// A Reading says how a table was understood, so that a person can check it.
type Reading struct {
	Format        string // such as "csv", "xlsx" or "csv in zip"
	Shape         string // "long" or "wide"
	CountryColumn string
	YearColumn    string // empty for a wide table, and for one without years
	ValueColumn   string // empty for a wide table
	Series        string // what the table says that it holds
	Unit          string // the scale of its bare numbers
	Source        string
	FirstYear     gdp.Year
	LastYear      gdp.Year
	AsOf          gdp.Date
	Notes         []string // such as: page 1 of 3
}
