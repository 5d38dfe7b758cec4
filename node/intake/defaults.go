package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gdprank/node/gdp"
)

// defaults are what the request, the header and the notes say for figures that do not say it themselves.
type defaults struct {
	decimal decimalMark
	scale   scale
	forced  bool // the scale also replaces that of the rows
	year    gdp.Year
	asOf    gdp.Date
	source  string
}

func (t *table) decimalMark() decimalMark {
	if t.separator == 0 { // the numbers of a workbook or of JSON are not up to whoever typed them
		return decimalPoint
	}
	if mark := cmp.Or(t.marks.winner(), t.hints.winner()); mark != eitherMark {
		return mark
	}
	mark, reads := decimalPoint, "1,234 as a thousand and more, and 1.234 as a little over one"
	if t.separator == ';' {
		mark, reads = decimalComma, "1.234 as a thousand and more, and 1,234 as a little over one"
	}
	if slices.ContainsFunc(t.drafts, func(d draft) bool { return strings.ContainsAny(d.text, ".,") }) {
		t.reading.note("no number shows which mark is the decimal one: read %s", reads)
	}
	return mark
}

func (t *table) defaultYear(refusal *Refusal) gdp.Year {
	years, asked := t.notes.years, t.q.Year
	switch {
	case !slices.ContainsFunc(t.drafts, func(d draft) bool { return !d.dated }):
		if asked != gdp.NoYear {
			t.reading.note("year=%d was not used: every figure has its own", asked)
		}
	case t.years || len(years) == 0:
	case len(years) == 1 && (asked == gdp.NoYear || t.notes.yearOfGDP):
		if asked != gdp.NoYear && asked != years[0] {
			t.reading.note("year=%d was not used: the table says %d", asked, years[0])
		}
		return years[0]
	case asked == gdp.NoYear:
		refusal.add("year", "the titles and footers name several years, %v: pass the one that the figures are for, as year=%d", years, years[0])
	}
	return asked
}

func (t *table) defaultAsOf(refusal *Refusal) gdp.Date {
	dates, err := t.notes.dates, t.notes.dateErr
	switch {
	case t.q.AsOf != gdp.Undated || err == nil && len(dates) == 0:
		return t.q.AsOf
	case err != nil:
	case len(dates) > 1:
		err = fmt.Errorf("is both %s and %s", dates[0].Time().Format(time.DateOnly), dates[1].Time().Format(time.DateOnly))
	case t.q.checkAsOf(dates[0]) != nil:
		err = fmt.Errorf("%s is in the future", dates[0].Time().Format(time.DateOnly))
	default:
		return dates[0]
	}
	refusal.add("as_of", "the release date %v: pass the right one in the form as_of=2024-10-24", err)
	return gdp.Undated
}

func (t *table) defaultSource() string {
	source := t.notes.source
	if source == "" {
		return t.q.Source
	}
	if t.q.Source != "" && t.q.Source != source {
		t.reading.note("the source of the request was not used: the table names its own")
	}
	return clip(source, gdp.MaxSource/4-1) // a letter has at most four bytes
}

func (t *table) defaultScale(refusal *Refusal) (s scale, forced bool) {
	var ofRows []scale
	for i := range t.drafts {
		if d := &t.drafts[i]; !d.stated {
			ofRows = union(ofRows, d.scale)
		}
	}
	header := t.layout.values[0].meaning
	said := t.notes.scales
	switch {
	case len(ofRows) == 1 && ofRows[0] != unscaled && (ofRows[0] > ones || header.scale == unscaled):
		said = ofRows
	case header.scaleUnclear:
		said = []scale{header.scale, unscaled}
	case header.scale != unscaled:
		said = []scale{header.scale}
	}
	// Rows that differ in scale cannot all mean what one option says.
	forced = len(ofRows) == 1
	switch {
	case t.q.scale != unscaled:
		if len(said) == 1 && said[0] != t.q.scale {
			t.reading.note("unit=%s replaced the table's own scale, %s", t.q.scale, said[0])
		}
		return t.q.scale, forced
	case len(said) > 1 && slices.Contains(ofRows, unscaled):
		refusal.add("unit", "the header, titles and footers do not give one clear scale: %s", passUnit)
	case len(said) == 1:
		return said[0], forced
	}
	return unscaled, false
}

const passUnit = "pass unit=dollars, unit=thousand, unit=million, unit=billion or unit=trillion"
