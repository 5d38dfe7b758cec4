// Package intake turns the bytes of a request into observations, or says why it cannot.
//
// It is the front of a pipeline of four stages. Each is a package that hands plain values to the next:
//
//	sheet    bytes to sheets of cells: archives, CSV, workbooks and JSON
//	meaning  text to meanings: numbers, dates, scales, places and words (and notes, for lines of prose)
//	plan     the first rows of a sheet to a plan, which says what each column is
//	figures  the plan and the rows to observations (and rows, for what one row says)
//
// A table of another series is gone through once more, by package survey, to find the boards that would take it.
//
// Where a table could be read two ways it is refused, with the option that settles it.
// [Read] is safe for concurrent use.
package intake

import (
	"time"

	"gdprank/node/gdp"
	"gdprank/node/intake/figures"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
)

// Options are what a request says about its body.
type Options struct {
	Series      *Series  // the one to read; nil is GDP in current US dollars
	Year        gdp.Year // for figures that state none
	Source      string   // for figures that state none
	AsOf        gdp.Date // for figures that state none; it replaces a file's own release date
	Unit        string   // the scale of bare numbers; it replaces what a header says
	Column      string   // the header of the value column
	SkipInvalid bool     // keep the good rows of a body that has bad ones
	ContentType string   // read only for a multipart boundary and a declared charset
	Now         time.Time
}

// The stages define what goes in and comes out.
type (
	Series  = meaning.Series
	Result  = figures.Result
	Skipped = figures.Skipped
	Reading = figures.Reading
	Refusal = refusal.Error
	Kind    = refusal.Kind
	BadRow  = refusal.BadRow
)

// The kinds of refusal, each with the HTTP status that fits it.
const (
	Malformed   = refusal.Malformed   // 400
	TooLarge    = refusal.TooLarge    // 413
	Unsupported = refusal.Unsupported // 415
	Wrong       = refusal.Wrong       // 422
)

// FoundOtherSeries is what a [Refusal] has found in a table that says it holds something else.
const FoundOtherSeries = refusal.FoundOtherSeries
