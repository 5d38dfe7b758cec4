package intake

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gdprank/node/board"
	"gdprank/node/intake/figures"
	"gdprank/node/intake/plan"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

const (
	// timeLimit stops a body that is within every other bound and still slow. The largest honest ones take a few seconds.
	timeLimit = 15 * time.Second

	// JSON of up to smallJSON bytes cannot be slow, and is spared the cost of a timer.
	smallJSON = 16 << 10
)

var errTooSlow = errors.New("the time limit has passed")

var sheetConfig = &sheet.Config{
	IsKey: plan.IsKey,
	OptionNames: []string{
		"year", "source", "as_of", "unit", "column", "dry_run", "skip_invalid", "replicas", "wait",
		"force", "unless_changed_since", "except", "note", "board",
	},
}

// Read turns a body into at least one observation and at most gdp.MaxFigures, with the options applied.
// The body's content says what kind it is. The error is a [*Refusal], or that of the context once it has ended.
func Read(ctx context.Context, body []byte, options Options) (Result, error) {
	r, err := newReader(body, options)
	if err != nil {
		return Result{}, err
	}
	if len(body) > smallJSON || !sheet.IsJSON(body) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeLimit, errTooSlow)
		defer cancel()
	}
	result, err := r.readBody(ctx)
	if refused, ok := errors.AsType[*Refusal](err); ok && refused.Found == FoundOtherSeries {
		result, err = r.reconsider(ctx, refused)
	}
	return result, orTooSlow(ctx, err)
}

// orTooSlow turns the end of the time limit into a refusal.
func orTooSlow(ctx context.Context, err error) error {
	if errors.Is(err, context.DeadlineExceeded) && errors.Is(context.Cause(ctx), errTooSlow) {
		return refusal.OverLimit("the body took over %v to read", timeLimit)
	}
	return err
}

// A reader takes the content of one body through the stages.
type reader struct {
	body        []byte
	contentType string
	request     figures.Request
	column      string
}

func newReader(body []byte, o Options) (reader, error) {
	series := cmp.Or(o.Series, board.GDP.Series)
	scale, err := series.ParseUnit(o.Unit)
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	request := figures.Request{Series: series, Year: o.Year, Source: o.Source, AsOf: o.AsOf, Scale: scale, SkipInvalid: o.SkipInvalid, Now: o.Now}
	if err := cmp.Or(err, request.Check()); err != nil {
		return reader{}, refusal.New(Malformed, "%v", err)
	}
	return reader{body: body, contentType: o.ContentType, request: request, column: o.Column}, nil
}

func (r *reader) open(ctx context.Context) (sheet.Content, error) {
	return sheet.Open(ctx, r.body, r.contentType, sheetConfig)
}

func (r *reader) readBody(ctx context.Context) (Result, error) {
	content, err := r.open(ctx)
	if err != nil {
		return Result{}, err
	}
	return r.read(ctx, content)
}

func (r *reader) read(ctx context.Context, content sheet.Content) (Result, error) {
	switch {
	case content.Bundle != nil:
		return r.readOneOf(ctx, content.Bundle)
	case content.Sheet != nil:
		return r.readSheet(content.Sheet)
	}
	result, err := figures.ReadRecords(ctx, content.JSON, &r.request)
	if !errors.Is(err, figures.ErrNeedsPlan) {
		return result, err
	}
	table, err := sheet.FromJSON(ctx, content)
	if err != nil {
		return Result{}, err
	}
	return r.readSheet(table)
}

func (r *reader) readSheet(s *sheet.Sheet) (Result, error) {
	result, err := r.readRows(s)
	if refused, ok := errors.AsType[*Refusal](err); ok && refused.Found == refusal.FoundNothing && s.Doubt != nil {
		return Result{}, s.Doubt
	}
	return result, err
}

// readRows holds back the first rows, makes a plan from them, and then streams all rows through a table.
func (r *reader) readRows(s *sheet.Sheet) (Result, error) {
	var (
		head    plan.Head
		table   *figures.Table
		planErr error
	)
	rowsErr := s.Each(func(row sheet.Row) error {
		if table != nil {
			return table.Add(row)
		}
		head.Add(row)
		if head.IsFull() {
			table, planErr = r.startTable(s, &head)
		}
		return planErr
	})
	broken, isRefusal := errors.AsType[*Refusal](rowsErr)
	if rowsErr != nil && (!isRefusal || broken.Kind != Malformed) {
		return Result{}, rowsErr
	}
	if table == nil && planErr == nil { // the sheet ended, or broke, before the head was full
		table, planErr = r.startTable(s, &head)
	}
	if broken != nil {
		if table != nil { // a file of figures that breaks off must not be passed over for another in its archive
			broken.Found = max(broken.Found, table.Found())
		}
		return Result{}, broken
	}
	if planErr != nil {
		return Result{}, planErr
	}
	return table.Finish()
}

func (r *reader) startTable(s *sheet.Sheet, head *plan.Head) (*figures.Table, error) {
	p, err := plan.Make(&s.Info, head, plan.Request{Series: r.request.Series, Column: r.column, Year: r.request.Year})
	if err != nil {
		return nil, err
	}
	return figures.NewTable(&s.Info, p, head, r.request)
}
