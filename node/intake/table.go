package intake

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
	"gdprank/node/wire"
)

// These bound what one table may make a node remember. Some publishers put the country in the code of a series.
const (
	maxSeries  = 100_000
	maxText    = 48 << 20 // of its series, sources and numbers
	maxFooters = 2000
)

// maxMarkHints is how many of the numbers that are passed over get a say in the decimal mark.
const maxMarkHints = 5000

// A table takes the rows of one sheet, once and in order. It sorts each into a country's figures, something to pass
// over, a footer or a bad row.
type table struct {
	verdict
	*plan  // nil until the head is complete
	head   head
	info   *sheet.Info
	notes  notes
	places placeFinder

	// The series of the rows, by their cells and in order. Only rows of the best score so far are gathered.
	series    map[string]*rowSeries
	allSeries []*rowSeries
	seriesKey []byte // a buffer
	bestScore int
	gathered

	sources map[string]rowSource // by cell
	formats map[*sheet.NumberFormat]shown

	textBytes  int // of the series and the sources
	skipped    wire.Skipped
	early      int                    // figures of years before gdp.FirstYear
	passedOver map[gdp.Country]string // the first other series of each country
	otherMarks meaning.MarkTally      // of the first numbers that were passed over
	markHints  int
	footers    int
	unmatched  []wire.BadRow // rows of text, which are bad if a country follows them and footers if none does
	wholeRows  int           // that have all the header's cells, or -1 once one has not
}

// gathered is what the rows of the best series have given. A footer may give the scale, the year or the date, and any
// number may settle the decimal mark, so each figure waits for the end of the table.
type gathered struct {
	pending []pendingFigure // one for each figure
	texts   []byte          // a copy of every number: a cell is a slice of a block of the body, and would keep all of it
	kept    []*rowSeries

	figureNotes   []figureNote
	marks         meaning.MarkTally
	negatives     meaning.Negatives
	rowsHaveYears bool
}

// A pendingFigure is the part of a figure that has to wait for the end of the table.
type pendingFigure struct {
	start, end uint32 // of its number in texts
	line       int32
	scale      gdp.Scale // from the row
	shown      shown     // from the cell's format
	scaleFixed bool      // that scale stands whatever the request says
	hasYear    bool      // the row or the column gives the year, or says that there is none
	plain      bool      // the number is one that meaning.PlainAmount takes, as most are
	foreign    bool      // a currency column names another than the dollar
	sharedName uint8
}

// readSheet holds back the first rows, makes a plan from them, and then streams all rows through a table.
func (r *request) readSheet(s *sheet.Sheet) (Result, error) {
	t := &table{
		verdict: verdict{request: r}, info: &s.Info, notes: notes{footnoteYears: map[string]gdp.Year{}},
		series: map[string]*rowSeries{}, sources: map[string]rowSource{},
		formats: map[*sheet.NumberFormat]shown{}, passedOver: map[gdp.Country]string{},
	}
	err := s.Each(t.take)
	if !t.head.isFull() { // the sheet ended, or broke, before it was
		err = cmp.Or(err, t.start())
	}
	if err == nil {
		var result Result
		if result, err = t.finish(); err == nil {
			return result, nil
		}
	} else if broken, ok := errors.AsType[*Refusal](err); ok && t.plan != nil {
		broken.Found = max(broken.Found, t.found()) // a file of figures must not be passed over for another in its archive
	}
	if refused, ok := errors.AsType[*Refusal](err); ok && refused.Found == refusal.FoundNothing {
		err = cmp.Or(s.NotATable, err)
	}
	return Result{}, err
}

// start makes the plan, and reads the rows that were held back for it.
func (t *table) start() (err error) {
	if t.plan, err = makePlan(t.request, t.info, t.head.rows); err != nil {
		return err
	}
	t.places, t.notes.titleMarked = newPlaceFinder(t.plan), hasMark(t.values[0].label)
	for _, title := range t.titles {
		t.notes.read(title.Text(), true)
	}
	if strings.Contains(t.corner, " ") || readWords(t.corner).Said != 0 { // one unknown word names the column
		t.notes.read(t.corner, true)
	}
	// Growing would be most of the garbage, so there is room for the figures that the first rows promise.
	rows := t.info.Size * len(t.head.rows) / (t.head.bytes + t.head.cells)
	figures := min(rows*len(t.values), gdp.MaxFigures)
	t.figures, t.pending, t.texts = make([]gdp.Observation, 0, figures), make([]pendingFigure, 0, figures), make([]byte, 0, 16*figures)
	for i := 0; i < len(t.body) && err == nil; i++ {
		err = t.take(t.body[i])
	}
	return err
}

// found returns how near the table has come to holding the wanted series.
func (t *table) found() refusal.Finding {
	if t.guessed {
		return refusal.FoundNothing
	}
	return max(t.verdict.found(), refusal.FoundTable)
}

// take takes the next row, and keeps no hold on it.
func (t *table) take(row sheet.Row) error {
	switch {
	case t.plan == nil:
		if t.head.add(row); t.head.isFull() {
			return t.start()
		}
		return nil
	case t.transposed != nil:
		return t.transposed.unfold(row, t.add)
	}
	return t.add(row)
}

func (t *table) add(row sheet.Row) error {
	place := t.places.of(&row)
	if place.Kind == gdp.IsUnknown {
		t.addUnmatched(&row, place)
	} else if t.isCutShort(&row) {
		return refusal.New(refusal.Malformed, "line %d has %d cells where the others have %d, and no line end, so the file is damaged or cut short: "+
			"download or save it again", row.Line, row.Width, t.width).Having(refusal.FoundFigures)
	} else {
		t.addPlace(&row, place)
	}
	switch {
	case len(t.figures) > gdp.MaxFigures || t.bad.Count > gdp.MaxFigures:
		return tooManyFigures()
	case len(t.allSeries) > maxSeries || t.textBytes+len(t.texts) > maxText:
		return refusal.OverLimit("the table has more than %d series, or over %d MiB of their names, sources and numbers", maxSeries, maxText>>20)
	case t.footers > maxFooters:
		return refusal.New(refusal.Wrong, "more than %d rows have neither a country nor a figure, such as line %d: %s",
			maxFooters, row.Line, refusal.Quote(row.Text()))
	}
	return nil
}

// isCutShort reports whether a row is the end of a broken download. Some programs leave off the empty cells of any row.
func (t *table) isCutShort(row *sheet.Row) bool {
	const many = 10
	if row.Width >= t.labelled && t.wholeRows >= 0 {
		t.wholeRows++
		return false
	}
	isCut := row.Unended && t.wholeRows >= many
	t.wholeRows = -1
	return isCut
}

// addUnmatched takes a row that names no known place. It is a bad row if it has a figure, and otherwise a footer.
func (t *table) addUnmatched(row *sheet.Row, place *place) {
	if slices.ContainsFunc(t.header, func(header sheet.Row) bool { return slices.Equal(row.Filled(), header.Filled()) }) { // on a new page
		return
	}
	hasYear := meaning.PlainYear(row.Cell(t.year)) != gdp.NoYear
	var filled, marked, numbered bool
	for _, c := range t.values {
		cell := row.Cell(c.index)
		filled, marked = filled || !meaning.IsBlank(cell), marked || cell != ""
		// A footer that was cut at a comma may leave a date here, but hardly another number.
		numbered = numbered || meaning.IsAmount(cell) || len(cell) < 30 && meaning.HasDigit(cell) && meaning.Read(cell).Years == nil
	}
	isRow := t.info.Keyed || !isNote(*row) && (hasYear || numbered || marked && !filled) // JSON has no footers
	switch {
	case !isRow:
		if filled && !isNote(*row) {
			t.unmatched = append(t.unmatched, wire.BadRow{Line: row.Line, Value: refusal.Clip(place.text, 200)})
		}
		t.footers++
		t.notes.read(row.Text(), false)
	case !filled:
		t.skipped.Blank += len(t.values)
	case !t.gathers(t.seriesOf(row, 0)):
		t.skipped.OtherSeries += t.passOver(row)
	case place.text == "" && meaning.Place(row.Cell(0)).Kind == gdp.IsAggregate: // "Total" under the ranks
		t.skipped.Aggregates += t.passOver(row)
	default:
		t.rejectRow(row, place, t.bad.notACountry(place.text, place.Place))
	}
}

// addPlace takes the row of a country or an aggregate.
func (t *table) addPlace(row *sheet.Row, place *place) {
	for _, bad := range t.unmatched {
		t.bad.Add(bad.Line, refusal.About(bad.Value, notACountry(bad.Value)))
	}
	t.unmatched = nil
	if t.info.Separator != 0 && t.overflows(row) {
		t.rejectRow(row, place, refusal.Faultf(row.Text(), "has more cells than the header or the other rows: put quotes round a cell that holds %q", t.info.Separator))
		return
	}
	var d details
	fault := t.readSource(row, &d)
	series := t.seriesOf(row, d.source.basis)
	isFilled := slices.ContainsFunc(t.values, func(c *column) bool { return !meaning.IsBlank(row.Cell(c.index)) })
	series.hasFigures = series.hasFigures || isFilled && place.Kind == gdp.IsCountry
	switch {
	case isFilled && series.fault == errUnnamedSeries && place.Kind == gdp.IsCountry: //nolint:errorlint // it is never wrapped
		t.rejectRow(row, place, series.fault)
	case !t.gathers(series):
		t.skipped.OtherSeries += t.passOver(row)
		if _, isListed := t.passedOver[place.Country]; isFilled && !isListed && place.Kind == gdp.IsCountry {
			t.passedOver[place.Country] = series.name
		}
	case place.Kind == gdp.IsAggregate:
		figures := t.passOver(row)
		t.skipped.Aggregates += figures
		t.skipped.Blank += len(t.values) - figures
	default:
		if fault == nil {
			fault = t.readDetails(row, &d)
		}
		t.addCountry(row, place, series, &d, isFilled, fault)
	}
}

// overflows reports whether a separator inside a cell has pushed the cells after it out of their columns.
func (t *table) overflows(row *sheet.Row) bool {
	if len(row.Cells) <= t.labelled || len(t.header) == 0 {
		return len(row.Cells) > t.width
	}
	// The header may end in columns without labels. A footnote's letter or digit may stand there, but not more of a figure.
	next := row.Cell(t.labelled)
	return row.Width > t.width || t.values[len(t.values)-1].index == t.labelled-1 && len(next) > 1 && meaning.IsAmount(next)
}

// seriesOf returns the series of a row whose source says this of its basis. It works out each distinct one once.
func (t *table) seriesOf(row *sheet.Row, basis meaning.Sense) *rowSeries {
	if len(t.describers) == 0 && t.source == none && t.allSeries != nil {
		return t.allSeries[0]
	}
	t.seriesKey = binary.AppendUvarint(t.seriesKey[:0], uint64(basis))
	for _, c := range t.describers {
		t.seriesKey = append(append(t.seriesKey, meaning.Opening(row.Cell(c.index))...), 0)
	}
	if s, ok := t.series[string(t.seriesKey)]; ok {
		return s
	}
	s := t.describe(row, t.Series)
	if basis != 0 && !t.layout.isExport && !s.byCode && !t.Series.IsSpeltOutBy(wordsOf(t.values, s)) {
		s.words.Said |= basis
		s.name = strings.TrimPrefix(s.name+"; "+row.Cell(t.source), "; ")
	}
	if s.score = scoreOf(t.Series, wordsOf(t.values, s)); s.isOther || t.onlyLists || t.Series.ByCode && !s.byCode {
		s.score = ruledOut
	}
	t.series[string(t.seriesKey)], t.allSeries = s, append(t.allSeries, s)
	t.textBytes += len(t.seriesKey)
	return s
}

// wordsOf returns the words that stand by the figures of some columns and rows.
func wordsOf(columns columnGroup, rows *rowSeries) meaning.Words {
	words := columns[0].says
	words.Add(rows.words)
	return words
}

// gathers reports whether rows of a series are read. One that fits better than all before it takes their place.
func (t *table) gathers(s *rowSeries) bool {
	if s.score > t.bestScore {
		for _, o := range t.figures {
			t.passedOver[o.Country] = t.kept[0].name
		}
		t.skipped = wire.Skipped{OtherSeries: t.skipped.OtherSeries + t.skipped.Aggregates + len(t.figures)}
		t.bestScore, t.figures, t.gathered = s.score, t.figures[:0], gathered{pending: t.pending[:0], texts: t.texts[:0]}
	}
	// Of series that are not understood one is enough, since several are refused.
	return s.score == t.bestScore && (s.score > 0 || t.kept == nil || s.name == t.kept[0].name)
}

// rejectRow takes a row that gives none of its figures.
func (t *table) rejectRow(row *sheet.Row, place *place, err error) {
	t.reject(row.Line, err, place.Place)
	for i := 0; i < len(t.values) && place.Kind != gdp.IsAggregate; i++ {
		t.bad.lose(row.Cell(t.values[i].index), t.seriesOf(row, 0).scale)
	}
}

// passOver counts the figures of a row that is not stored. They still show how the table writes its numbers.
func (t *table) passOver(row *sheet.Row) (figures int) {
	for _, c := range t.values {
		cell := row.Cell(c.index)
		if meaning.IsBlank(cell) {
			continue
		}
		figures++
		if t.markHints < maxMarkHints {
			t.markHints++
			if amount, ok := meaning.ScanAmount(cell); ok {
				t.otherMarks.Count(&amount)
			}
		}
	}
	return figures
}
