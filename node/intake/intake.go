package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"gdprank/node/board"
	"gdprank/node/check"
	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
	"gdprank/node/wire"
)

// Options are what a request says about its body.
type Options struct {
	Series      *meaning.Series // the one to read; nil is GDP in current US dollars
	Year        gdp.Year        // for figures that state none
	Source      string          // for figures that state none
	AsOf        gdp.Date        // for figures that state none; it replaces a file's own release date
	Unit        string          // the scale of bare numbers; it replaces what a header says
	Column      string          // the header of the value column
	SkipInvalid bool            // keep the good rows of a body that has bad ones
	ContentType string          // read only for a multipart boundary and a declared charset
	Now         time.Time
}

// A Result is a body that was read. It shares no memory with the body.
type Result struct {
	Observations []gdp.Observation // in body order, no two with the same country, year and as_of
	Skipped      wire.Skipped
	BadRows      []wire.BadRow // the first 100, with SkipInvalid
	Reading      *wire.Reading // nil for JSON that has only the documented keys

	Title, Unit string // that a table gives a series which is known only by its code

	// Suspicion, if set, is a reason not to store the figures unasked. Package check decides, since it has the held ones.
	Suspicion *check.Suspicion
	// Scale is the one that the unit option would replace. It is Unscaled if that option would not move all figures.
	Scale gdp.Scale

	words   meaning.Words // that describe the figures
	unclear bool          // some of those are unknown, none names the series, and there is a Suspicion
}

// Allows reports whether the words that describe the figures leave open that they are of a board's series.
func (r *Result) Allows(b board.Board) bool { return !b.Coded && fitOf(b.Series, r.words) != differs }

// A Refusal says why a body was not read.
type Refusal = refusal.Error

const (
	// timeLimit stops a body that is within every other bound and still slow. The largest honest ones take a few seconds.
	timeLimit = 15 * time.Second

	// JSON of up to smallJSON bytes cannot be slow, and is spared the cost of a timer.
	smallJSON = 16 << 10
)

var errTooSlow = errors.New("the time limit has passed")

// isKey reports whether a cell names the place of its row, or heads such cells.
func isKey(cell string) bool { return isPlace(cell) || roleOf(cell) == country }

// Read turns a body into at least one observation and at most gdp.MaxFigures, with the options applied.
// The body's content says what kind it is. The error is a [*Refusal], or that of the context once it has ended.
func Read(ctx context.Context, body []byte, options Options) (Result, error) {
	r := request{Options: options}
	result, err := r.readBody(ctx, body)
	if refused, ok := errors.AsType[*Refusal](err); ok && refused.Found == refusal.FoundOtherSeries {
		refused.OfferBoards()
		refused.Detail += ". For this board, download " + r.Series.Download
	}
	return result, err
}

// Boards returns the ids of the built-in boards whose series a body holds. It reads no figure, so each may still refuse
// it for a fault or a missing option. The error is as for [Read].
func Boards(ctx context.Context, body []byte, options Options) ([]string, error) {
	options.Series = board.GDP.Series
	r := request{Options: options, onlyLists: true}
	_, err := r.readBody(ctx, body)
	if refused, ok := errors.AsType[*Refusal](err); ok && refused.Kind == refusal.Wrong {
		return refused.Boards, nil
	}
	return nil, err
}

// A request is the options of one body, once they are checked.
type request struct {
	Options
	scale     gdp.Scale // from Unit
	onlyLists bool      // every table is refused, with the boards that would take it
}

func (r *request) check() (err error) {
	r.Series = cmp.Or(r.Series, board.GDP.Series)
	if r.Now.IsZero() {
		r.Now = time.Now()
	}
	if r.Year != gdp.NoYear && (r.Year < gdp.FirstYear || r.Year > gdp.LastYear) {
		return fmt.Errorf("year=%d is not a year from %d to %d", r.Year, gdp.FirstYear, gdp.LastYear)
	}
	r.scale, err = r.Series.ParseUnit(r.Unit)
	return cmp.Or(err, meaning.CheckSource(r.Source), meaning.CheckAsOf(r.AsOf, r.Now))
}

func (r *request) readBody(ctx context.Context, body []byte) (result Result, err error) {
	if err := r.check(); err != nil {
		return result, refusal.New(refusal.Malformed, "%v", err)
	}
	isJSON := sheet.IsJSON(body) // the commonest body, which needs no opening
	if len(body) > smallJSON || !isJSON {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeLimit, errTooSlow)
		defer cancel()
	}
	if isJSON {
		result, err = r.readJSON(ctx, sheet.JSON{Data: body})
	} else {
		result, err = r.read(ctx, func() (sheet.Content, error) { return sheet.Open(ctx, body, r.ContentType, isKey) })
	}
	if errors.Is(err, context.DeadlineExceeded) && errors.Is(context.Cause(ctx), errTooSlow) {
		err = refusal.OverLimit("the body took over %v to read", timeLimit)
	}
	return result, err
}

// read opens a body or a member of one, and reads what is in it.
func (r *request) read(ctx context.Context, open func() (sheet.Content, error)) (Result, error) {
	switch content, err := open(); content := content.(type) {
	case *sheet.Bundle:
		return r.readBundle(ctx, content)
	case *sheet.Sheet:
		return r.readSheet(content)
	case sheet.JSON:
		return r.readJSON(ctx, content)
	default:
		return Result{}, err
	}
}
