package intake

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
)

// finish settles what had to wait for the last row. One refusal names all that is wrong.
func (t *table) finish() (Result, error) {
	for _, footer := range t.info.Footers {
		t.notes.read(footer, false)
	}
	words, err := t.judgeWords()
	if err != nil {
		return Result{}, err
	}
	f := finisher{table: t, description: words, numbers: string(t.texts)}
	f.remarks, f.result.words = t.info.Remarks, words.words
	found := t.found()
	f.checkRivals()
	if err := t.negatives.Err(); err != nil {
		f.refuse("", "%v", err)
	}
	f.settleDefaults()
	f.completeAll()
	f.noteLeftOut()

	compared := append(t.figures, f.overLimit...) //nolint:gocritic // the figures themselves stay as they are
	f.result.Scale = f.sizes.adjustable(f.unitScale, len(compared))
	if !t.layout.isExport {
		doubt := f.checkWords()
		f.result.Suspicion = cmp.Or(f.checkFigures(compared), doubt)
	}
	f.result.unclear = f.result.Suspicion != nil && f.words.Unknown && fitOf(t.Series, f.words) != named
	if f.causes.Asks("unit") && !f.causes.Asks("year") && len(t.figures) > 0 && t.figures[0].Year == gdp.NoYear && !t.pending[0].hasYear {
		f.causes.Detail += "; it names no year either, and year=YYYY would give it one"
	}
	if t.projected == none {
		f.checkForecasts()
	}
	// Until the column is chosen, its bad rows and repeats may be those of the wrong one.
	if t.rivals == nil {
		f.checkBadRows(f.unitScale)
		f.dropRepeats()
	}
	if len(t.figures) == 0 && f.causes.Detail == "" {
		return Result{}, refusal.New(refusal.Wrong, "the table holds no %s figure for any country: it has %d for aggregates, %d of other series and %d blanks",
			t.Series.Name, t.skipped.Aggregates, t.skipped.OtherSeries, t.skipped.Blank)
	}
	if f.causes.Detail == "" {
		f.result.Skipped, f.result.Reading = t.skipped, f.reading()
		if t.Series.ByCode {
			f.result.Title, f.result.Unit = t.kept[0].title, t.kept[0].unit
		}
	}
	return f.conclude(found)
}

// A finisher gives a table's figures their defaults and values.
type finisher struct {
	*table
	description
	numbers string // the table's texts

	// The defaults: what the request, the header and the notes say for figures that do not say it themselves.
	defaults     gdp.Observation // the year, the date and the source
	decimal      meaning.DecimalMark
	unitScale    gdp.Scale
	replacesRows bool // that scale also holds for rows that have one, unless theirs is fixed

	foreign   []gdp.Observation // those beside another currency, which may be only their country's
	overLimit []gdp.Observation // bad rows, which still show the scale of the table
}

// text returns the number of a figure as it was written.
func (f *finisher) text(i int) string { return f.numbers[f.pending[i].start:f.pending[i].end] }

func (f *finisher) amount(i int) meaning.Amount {
	if f.pending[i].plain {
		return meaning.PlainAmount(f.text(i))
	}
	amount, _ := meaning.ScanAmount(f.text(i))
	return amount
}

// checkRivals asks for the column, if the plan could not tell.
func (f *finisher) checkRivals() {
	f.causes.Columns = f.rivals
	if len(f.rivals) == 1 {
		f.refuse("column", "it is not clear that %[1]s is %[2]s: if it is, pass column=%[1]s", refusal.Quote(f.rivals[0]), f.Series.Title)
	} else if len(f.rivals) > 1 {
		f.refuse("column", "several columns may hold %s: pass column=NAME with one of %s", f.Series.Name, refusal.QuoteAll(f.rivals))
	}
}

func (f *finisher) settleDefaults() {
	for _, n := range f.figureNotes { // a footnote's year outweighs that of a header or a title
		for _, mark := range n.marks {
			n.year = cmp.Or(n.year, f.notes.footnoteYears[mark])
		}
		if n.year != gdp.NoYear {
			f.figures[n.figure].Year, f.pending[n.figure].hasYear = n.year, true
		}
	}
	f.defaults = gdp.Observation{Year: f.settleYear(), AsOf: f.settleAsOf(), Source: f.settleSource()}
	f.settleScale()
	f.decimal = f.settleDecimalMark()
}

func (f *finisher) settleYear() gdp.Year {
	noted, asked := f.notes.years, f.Year
	if !slices.ContainsFunc(f.pending, func(d pendingFigure) bool { return !d.hasYear }) {
		if asked != gdp.NoYear {
			f.remark("year=%d was not used: every figure has its own", asked)
		}
		return asked
	}
	switch {
	case f.rowsHaveYears || len(noted) == 0:
	case len(noted) == 1 && (asked == gdp.NoYear || f.notes.yearWithSeries):
		if asked != gdp.NoYear && asked != noted[0] {
			f.remark("year=%d was not used: the table says %d", asked, noted[0])
		}
		return noted[0]
	case asked == gdp.NoYear:
		f.refuse("year", "the titles and footers name several years, %v: if all the figures are for one, pass it as year=YYYY; "+
			"if not, add a year column", noted[:min(len(noted), 10)])
	}
	return asked
}

func (f *finisher) settleAsOf() gdp.Date {
	dates, err := f.notes.dates, f.notes.dateErr
	switch {
	case f.AsOf != gdp.Undated || err == nil && dates == nil:
		return f.AsOf
	case err != nil:
	case len(dates) > 1:
		err = fmt.Errorf("is both %s and %s", meaning.DayOf(dates[0]), meaning.DayOf(dates[1]))
	case meaning.CheckAsOf(dates[0], f.Now) != nil:
		err = fmt.Errorf("%s is in the future", meaning.DayOf(dates[0]))
	default:
		return dates[0]
	}
	f.refuse("as_of", "the release date %v: pass the right one as as_of=YYYY-MM-DD", err)
	return gdp.Undated
}

func (f *finisher) settleSource() string {
	if own := f.notes.source; own != "" {
		if f.Source != "" && f.Source != own {
			f.remark("the source of the request was not used: the table names its own")
		}
		return refusal.Clip(own, gdp.MaxSource/4-1) // a letter has at most four bytes
	}
	if f.source != none || len(f.sample) == 0 {
		return cmp.Or(f.Source, f.layout.publisher)
	}
	return cmp.Or(f.Source, f.layout.publisher, publisherOf(f.values[0].label+" "+f.sample[0].Text()), f.notes.publisher)
}

// settleScale takes the scale from the request, else the rows if they agree, else the header, else the notes.
func (f *finisher) settleScale() {
	var ofRows []gdp.Scale
	for _, s := range f.kept {
		if !s.scaleFixed {
			ofRows = withNew(ofRows, s.scale)
		}
	}
	header, own, isClear := f.values[0].says, gdp.Unscaled, true
	switch {
	case len(ofRows) == 1 && (ofRows[0] > gdp.Ones || ofRows[0] > header.Scale): // a row's "Units" does not outweigh a header's "millions"
		own = ofRows[0]
	case header.Scale != gdp.Unscaled:
		own, isClear = header.Scale, !header.ScaleUnclear
	case f.scaleUnclear || len(f.scales) > 1:
		isClear = false
	case len(f.scales) == 1:
		own = f.scales[0]
	}
	if asked := f.scale; asked == gdp.Unscaled && !isClear && slices.Contains(ofRows, gdp.Unscaled) {
		f.refuse("unit", "the header, titles and footers do not give one clear scale: if the figures are in one of these, "+
			"pass unit=%s, unit=thousand, unit=million, unit=billion or unit=trillion", f.Series.UnitFor(gdp.Ones))
	} else if asked != gdp.Unscaled && own != gdp.Unscaled && own != asked {
		f.remark("unit=%s replaced the table's own scale, %s", f.Series.UnitFor(asked), f.Series.UnitFor(own))
	}
	// Rows that differ in scale cannot all mean what one option says.
	f.unitScale, f.replacesRows = cmp.Or(f.scale, own), len(ofRows) == 1
}

func (f *finisher) settleDecimalMark() meaning.DecimalMark {
	if f.info.Separator == 0 { // the numbers of a workbook or of JSON are not up to whoever typed them
		return meaning.DecimalPoint
	}
	if mark := cmp.Or(f.marks.Winner(), f.otherMarks.Winner()); mark != meaning.EitherMark {
		return mark
	}
	mark, other := meaning.DecimalPoint, meaning.DecimalComma
	if f.info.Separator == ';' {
		mark, other = other, mark
	}
	if strings.ContainsAny(f.numbers, ".,") {
		f.remark("no number shows which mark is the decimal one: read 1%c234 as a thousand and more, and 1%c234 as a little over one", other, mark)
	}
	return mark
}

// completeAll finishes each figure, and drops those that turn out bad or not to be wanted.
func (f *finisher) completeAll() {
	var starred []gdp.Year // those that a footnote calls forecasts
	for _, c := range f.values {
		if f.notes.starIsForecast && c.year != gdp.NoYear && strings.Contains(c.label, "*") {
			starred = append(starred, c.year)
		}
	}
	dropsForeign, kept := f.currenciesTellSeriesApart(), 0
	for i := range f.figures {
		o, d := &f.figures[i], &f.pending[i]
		switch {
		case d.sharedName&f.places.regions != 0:
			f.skipped.Aggregates++
		case d.foreign && dropsForeign:
			f.skipped.OtherSeries++
			f.passedOver[o.Country] = "another currency"
		case f.complete(i, starred):
			if d.foreign {
				f.foreign = append(f.foreign, *o)
			}
			if kept < i {
				f.figures[kept], f.pending[kept] = *o, *d
			}
			kept++
		}
	}
	f.figures, f.pending = f.figures[:kept], f.pending[:kept]
}

// currenciesTellSeriesApart reports whether some country has figures in dollars and in another currency for one year.
// The currency column is then surely about the figures.
func (f *finisher) currenciesTellSeriesApart() bool {
	if !slices.ContainsFunc(f.kept, func(s *rowSeries) bool { return s.currency != "" }) {
		return false
	}
	isForeign := map[gdp.Observation]bool{}
	for i, o := range f.figures {
		key := gdp.Observation{Country: o.Country, Year: o.Year}
		if before, ok := isForeign[key]; ok && before != f.pending[i].foreign {
			return true
		}
		isForeign[key] = f.pending[i].foreign
	}
	return false
}

var (
	errYearlessProjection = errors.New("a projection needs a year: give one")
	errNoYear             = errors.New("the row has no year, though other rows do: fill it in, write none, or pass one as year=YYYY")
)

// complete gives a figure its value, and what its row did not say. It reports whether the figure is good.
func (f *finisher) complete(i int, starred []gdp.Year) bool {
	o, d := &f.figures[i], &f.pending[i]
	if !d.hasYear {
		o.Year = f.defaults.Year
	}
	if !d.hasYear && o.Year != gdp.NoYear && o.Year == f.notes.forecastYear || slices.Contains(starred, o.Year) {
		o.Claim = cmp.Or(o.Claim, gdp.Projection)
	}
	if o.AsOf = cmp.Or(o.AsOf, f.defaults.AsOf); o.Source == "" {
		o.Source = f.defaults.Source
	}
	// "Estimates Start After" may name a fiscal year, whose calendar year had not ended at the release.
	if o.Claim == gdp.Actual && f.projected == none && (gdp.Observation{Year: o.Year, AsOf: o.AsOf}).ProjectedAt(gdp.LastYear) {
		o.Claim = gdp.Projection
	}

	scale, byDefault := d.scale, !d.scaleFixed && (f.replacesRows || d.scale == gdp.Unscaled)
	if byDefault {
		scale = f.unitScale
	}
	// The unit option is about the number as it is stored, whatever a format shows.
	if d.shown != (shown{}) && (!byDefault || f.scale == gdp.Unscaled) {
		scale, byDefault = d.shown.storedScale(scale), false
	}
	amount := f.amount(i)
	var err error
	o.Value, err = f.Series.Value(&amount, f.decimal, scale)
	switch {
	case err != nil || o.Year != gdp.NoYear:
	case !d.hasYear && f.rowsHaveYears && !f.layout.isExport: // a node's own rows in JSON have null for no year
		err = errNoYear
	case o.Claim == gdp.Projection:
		err = errYearlessProjection
	}
	isOverLimit := errors.Is(err, meaning.ErrOverLimit)
	if isOverLimit {
		f.overLimit = append(f.overLimit, *o)
	}
	if err != nil {
		f.reject(int(d.line), refusal.About(f.text(i), err), gdp.Place{Kind: gdp.IsCountry, Country: o.Country})
		f.bad.lose(f.text(i), scale)
	}
	if (err == nil || isOverLimit) && amount.Scale == gdp.Unscaled {
		f.sizes.add(o, f.text(i), scale, byDefault)
	}
	return err == nil
}

// noteLeftOut names the countries that have no figure but of another series, so that none goes missing in silence.
func (f *finisher) noteLeftOut() {
	if f.early > 0 {
		f.skipped.OtherSeries += f.early
		f.remark("figures for years before %d were skipped: %d", gdp.FirstYear, f.early)
	}
	if len(f.passedOver) == 0 {
		return
	}
	for _, o := range f.figures {
		delete(f.passedOver, o.Country)
	}
	var countries, series []string
	for _, c := range slices.Sorted(maps.Keys(f.passedOver)) {
		countries, series = append(countries, c.Name()), withNew(series, f.passedOver[c])
	}
	if countries != nil {
		f.remark("left out, since their only figures are of another series (%s): %s", refusal.QuoteAll(series), strings.Join(countries, "; "))
	}
}

// dropRepeats keeps one of two equal figures. Two values for one country and year usually mean two series, so they
// refuse the table even with skip_invalid.
func (f *finisher) dropRepeats() {
	listed := refusal.BadRows{First: f.causes.BadRows}
	f.figures = keepLast(f.figures, func(earlier, later int) {
		if o := f.figures[later]; o.Value != f.figures[earlier].Value {
			err := fmt.Errorf("%s has two values, %s on line %d and %s on line %d: keep one", nameAndYear(o),
				refusal.Quote(f.text(earlier)), f.pending[earlier].line, refusal.Quote(f.text(later)), f.pending[later].line)
			if listed.Add(int(f.pending[later].line), refusal.About(f.text(later), err)); listed.Count == 1 {
				f.refuse("", "%v", err)
			}
		}
	})
	f.causes.BadRows = listed.First
}

func nameAndYear(o gdp.Observation) string {
	if o.Year == gdp.NoYear {
		return o.Country.Name()
	}
	return fmt.Sprint(o.Country.Name(), " in ", o.Year)
}
