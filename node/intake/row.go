package intake

import (
	"cmp"
	"fmt"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// details is what a row says about every figure in it.
type details struct {
	year       gdp.Year
	hasYear    bool // the year cell is filled, if only with "none"
	asOf       gdp.Date
	source     rowSource
	claim      gdp.Claim
	lastActual gdp.Year
}

type rowSource struct {
	text  string
	basis meaning.Sense
}

// readSource makes one copy of each source, which the figures share.
func (t *table) readSource(row *sheet.Row, d *details) error {
	if row.Cell(t.source) == "" {
		return nil
	}
	cell := row.Cells[t.source] // untrimmed, as an export wrote it
	var known bool
	if d.source, known = t.sources[cell]; known {
		return nil
	}
	text := gdp.Restore(cell)
	if len(text) <= gdp.MaxSource {
		text = strings.Clone(strings.ToValidUTF8(text, "\ufffd"))
	}
	if err := meaning.CheckSource(text); err != nil {
		return err
	}
	if d.source = (rowSource{text, basisOf(text)}); len(t.sources) < gdp.MaxFigures {
		t.sources[strings.Clone(cell)] = d.source
	}
	t.textBytes += len(cell)
	return nil
}

// readDetails fills in the rest of a row's details, and returns the fault of the first cell that has one.
func (t *table) readDetails(row *sheet.Row, d *details) (err error) {
	if cell := row.Cell(t.year); !meaning.IsBlank(cell) {
		if d.year, err = meaning.ParseYear(cell); err != nil {
			return err
		}
		d.hasYear, t.rowsHaveYears = true, true
	}
	for _, c := range t.dates {
		cell := row.Cell(c.index)
		if meaning.IsBlank(cell) {
			continue
		}
		if cell != c.lastCell {
			date, err := meaning.ParseAsOf(cell, t.Now)
			if err != nil {
				return err
			}
			c.lastCell, c.lastDate = cell, date
		}
		d.asOf = max(d.asOf, c.lastDate)
	}
	if cell := row.Cell(t.projected); !meaning.IsBlank(cell) {
		d.claim, err = meaning.ParseClaim(cell)
	}
	if cell := row.Cell(t.lastActual); cell != "" && err == nil {
		d.lastActual, err = meaning.ParseLastActual(cell)
	}
	return err
}

// claimFor returns whether the row's figure for a year is a projection, as far as the table says.
func (d *details) claimFor(y gdp.Year, calledForecast bool) gdp.Claim {
	switch {
	case d.claim != gdp.Unstated:
		return d.claim
	case calledForecast, d.lastActual != gdp.NoYear && y > d.lastActual:
		return gdp.Projection
	case d.lastActual != gdp.NoYear:
		return gdp.Actual
	}
	return gdp.Unstated
}

// addCountry takes a country's row of the series that is being gathered, with the fault of its details.
func (t *table) addCountry(row *sheet.Row, place *place, series *rowSeries, d *details, isFilled bool, err error) {
	for _, column := range t.earlyYears {
		if !meaning.IsBlank(row.Cell(column)) {
			t.early++
		}
	}
	// In a row that lacks a cell, what seems an early year may be the figure itself.
	if err != nil && meaning.IsEarlyYear(row.Cell(t.year)) && (t.info.Separator == 0 || row.Width > t.values[0].index) {
		t.early += t.passOver(row)
		return
	}
	if err == nil && !isFilled {
		t.skipped.Blank += len(t.values)
		return
	}
	err = cmp.Or(err, place.fault, series.fault)
	if n := len(t.kept); err == nil && (n == 0 || t.kept[n-1] != series) && n < maxSeries {
		t.kept = append(t.kept, series)
	}
	for i := 0; i < len(t.values) && err == nil; i++ {
		err = t.addFigure(row, place, series, d, t.values[i])
	}
	if err != nil {
		t.rejectRow(row, place, err)
	}
}

// addFigure gathers one figure of a row. A bad cell spoils only itself; the fault that is returned spoils the row.
func (t *table) addFigure(row *sheet.Row, place *place, series *rowSeries, d *details, c *column) error {
	wanted, text := t.Series, row.Cell(c.index)
	if meaning.IsBlank(text) {
		t.skipped.Blank++
		return nil
	}
	y := d.year
	waiting := pendingFigure{
		line: int32(row.Line), scale: series.scale, scaleFixed: series.scaleFixed,
		hasYear: d.hasYear, foreign: series.currency != "", sharedName: place.shared,
	}
	if c.year != gdp.NoYear {
		if d.hasYear && y != c.year {
			return refusal.Faultf(row.Cell(t.year), "is the row's year, but the header of its figure is %s: "+
				"is that a base year of constant prices?", refusal.Quote(c.label))
		}
		y, waiting.hasYear = c.year, true
	}

	text = t.negatives.Signed(wanted.WithoutSign(text), wanted)
	format := row.Format(c.index)
	if format != nil && format.Percent {
		text = wanted.InPercent(text)
	}
	amount, ok := meaning.ScanAmount(text)
	if !ok && t.hasOneFigureEach() {
		if bare, own := meaning.CutYear(text); own != gdp.NoYear {
			text, y, waiting.hasYear = bare, own, true
			amount, ok = meaning.ScanAmount(text)
		}
	}
	var err error
	if !ok {
		err = wanted.NotAnAmount(text)
	} else if amount.Zero && wanted.Above == 0 {
		t.skipped.Blank++
		return nil
	} else if format != nil {
		waiting.shown, err = t.readFormat(format)
	}
	if err != nil {
		t.reject(row.Line, refusal.About(text, err), place.Place)
		t.bad.lose(text, waiting.scale)
		return nil
	}

	if t.hasOneFigureEach() {
		t.readFigureNote(row)
	}
	t.marks.Count(&amount)
	waiting.plain, waiting.start = amount.IsPlain(), uint32(len(t.texts))
	t.texts = append(t.texts, text...)
	waiting.end = uint32(len(t.texts))
	t.pending = append(t.pending, waiting)
	claim := d.claimFor(y, series.forecast || c.says.Said.Has(meaning.Forecast))
	t.figures = append(t.figures, gdp.Observation{Country: place.Country, Year: y, Claim: claim, AsOf: d.asOf, Source: d.source.text})
	return nil
}

// A figureNote is what a row has that may give its figure a year.
type figureNote struct {
	figure int      // its index
	year   gdp.Year // from a note in the row itself
	marks  []string // of notes below the table
}

// readFigureNote looks for marks on the next figure and its country, and for marks and notes in cells of their own.
func (t *table) readFigureNote(row *sheet.Row) {
	const longestMark = 4
	n := figureNote{figure: len(t.figures), marks: meaning.FootnoteMarks(row.Cell(t.values[0].index))}
	for _, c := range t.countries {
		n.marks = append(n.marks, meaning.FootnoteMarks(row.Cell(c.index))...)
	}
	for _, column := range t.footnotes {
		cell := row.Cell(column)
		if y := meaning.YearOfNote(cell); y != gdp.NoYear {
			n.year = y
		} else if cell != "" && len(cell) <= longestMark && len(n.marks) < 10 {
			n.marks = append(n.marks, meaning.MarkKey(cell))
		}
	}
	if n.year != gdp.NoYear || n.marks != nil {
		t.figureNotes = append(t.figureNotes, n)
	}
}

// shown is what a workbook's number format says about the scale of a figure. The zero value says nothing.
type shown struct {
	scale  gdp.Scale // from a word after the number, such as "bn"
	hidden gdp.Scale // how many times the stored number is divided by 1000 to show it
}

// readFormat fails if a format shows another currency or measure.
func (t *table) readFormat(format *sheet.NumberFormat) (shown, error) {
	s, known := t.formats[format]
	if known {
		return s, nil
	}
	says := meaning.Read(format.Words)
	if t.Series.IsRuledOutBy(says) || says.Unknown || says.ScaleUnclear {
		return s, fmt.Errorf("the cell's format shows %s, which is another currency or measure than %s: "+
			"convert the figure, or if only the format is wrong, change that", refusal.Quote(format.Words), t.Series.UnitName)
	}
	t.formats[format] = shown{says.Scale, gdp.Scale(min(format.Thousands, int(gdp.Trillions)))}
	return t.formats[format], nil
}

// storedScale returns the scale of the stored number, given the one that the table states. A header is about the
// numbers as they are shown: under "US$ million", a cell that shows 62 may store 62300000.
func (s shown) storedScale(stated gdp.Scale) gdp.Scale {
	onlyAbbreviates := s.scale == gdp.Ones+s.hidden && s.scale != stated // 62300000 as 62.3M
	if visible := cmp.Or(s.scale, stated); visible > s.hidden && !onlyAbbreviates {
		return visible - s.hidden
	}
	return stated
}
