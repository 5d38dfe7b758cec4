package rows

import (
	"strings"
	"time"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/plan"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// Details is what a row says about every figure in it.
type Details struct {
	Year       gdp.Year
	HasYear    bool // the year cell is filled, if only with "none"
	AsOf       gdp.Date
	Source     Source
	claim      gdp.Claim
	lastActual gdp.Year
}

// A Source is the source of a row's figures.
type Source struct {
	Text     string
	RulesOut bool // it says something like "PPP"
}

// ClaimFor returns whether the row's figure for a year is a projection, as far as the table says.
func (d *Details) ClaimFor(year gdp.Year, calledForecast bool) gdp.Claim {
	switch {
	case d.claim != gdp.Unstated:
		return d.claim
	case calledForecast:
		return gdp.Projection
	case d.lastActual == gdp.NoYear:
		return gdp.Unstated
	case year > d.lastActual:
		return gdp.Projection
	}
	return gdp.Actual
}

// A DetailReader reads the details of rows. It remembers dates and sources, which repeat from row to row.
type DetailReader struct {
	plan     *plan.Plan
	wanted   *meaning.Series
	now      time.Time
	calendar meaning.Calendar

	asOfCell    string // the last one, and its date
	asOf        gdp.Date
	sources     map[string]Source // by cell
	sourceBytes int               // of those cells
}

// NewDetailReader returns a reader for the rows of one table. A date after now is a fault.
func NewDetailReader(p *plan.Plan, wanted *meaning.Series, calendar meaning.Calendar, now time.Time) *DetailReader {
	return &DetailReader{plan: p, wanted: wanted, now: now, calendar: calendar, sources: map[string]Source{}}
}

// Read fills in the details of a row, up to the first cell that is at fault.
func (r *DetailReader) Read(row *sheet.Row, d *Details) refusal.Fault {
	var err error
	if cell := row.Cell(r.plan.Year); !meaning.IsBlank(cell) {
		if d.Year, err = r.calendar.Year(cell); err != nil {
			return refusal.Fault{Value: cell, Err: err}
		}
		d.HasYear = true
	}
	if cell := row.Cell(r.plan.AsOf); !meaning.IsBlank(cell) {
		if d.AsOf, err = r.readAsOf(cell); err != nil {
			return refusal.Fault{Value: cell, Err: err}
		}
	}
	if cell := row.Cell(r.plan.Projected); !meaning.IsBlank(cell) {
		if d.claim, err = meaning.ParseClaim(cell); err != nil {
			return refusal.Fault{Value: cell, Err: err}
		}
	}
	if cell := row.Cell(r.plan.Source); cell != "" {
		if d.Source, err = r.readSource(row.Cells[r.plan.Source]); err != nil { // untrimmed, as an export wrote it
			return refusal.Fault{Value: cell, Err: err}
		}
	}
	if cell := row.Cell(r.plan.LastActual); cell != "" {
		if d.lastActual, err = meaning.ParseLastActual(cell); err != nil {
			return refusal.Fault{Value: cell, Err: err}
		}
	}
	return refusal.Fault{}
}

func (r *DetailReader) readAsOf(cell string) (gdp.Date, error) {
	if cell != r.asOfCell {
		date, err := r.calendar.AsOf(cell, r.now)
		if err != nil {
			return gdp.Undated, err
		}
		r.asOfCell, r.asOf = cell, date
	}
	return r.asOf, nil
}

// readSource makes one copy of each source, which the figures share.
func (r *DetailReader) readSource(cell string) (Source, error) {
	if source, ok := r.sources[cell]; ok {
		return source, nil
	}
	text := gdp.Restore(cell)
	if len(text) <= gdp.MaxSource {
		text = strings.Clone(strings.ToValidUTF8(text, "\ufffd"))
	}
	if err := meaning.CheckSource(text); err != nil {
		return Source{}, err
	}
	source := Source{text, r.wanted.IsRuledOutBySource(text)}
	if len(r.sources) < gdp.MaxFigures {
		r.sources[strings.Clone(cell)] = source
	}
	r.sourceBytes += len(cell)
	return source, nil
}

// CheckSize stops a table whose sources could never be stored.
func (r *DetailReader) CheckSize() error {
	const most = 2 * gdp.MaxEncoded
	if r.sourceBytes > most {
		return refusal.New(refusal.TooLarge, "the table has over %d MiB of different sources: shorten them, or send it in parts", most>>20)
	}
	return nil
}
