package intake

import (
	"slices"

	"gdprank/node/gdp"
)

// readStray reads a row that names no known place. It is a bad row if it has a figure, and otherwise a note.
func (t *table) readStray(r row) *Refusal {
	l := t.layout
	if slices.Equal(r.filled(), l.header.filled()) {
		return nil
	}
	_, hasYear := plainYear(r.cell(l.year))
	var amounts, blanks, texts bool
	for _, v := range l.values {
		cell := r.cell(v.index)
		// A footer that was cut at a comma may leave a date here, but hardly another number.
		amounts = amounts || isAmount(cell) || hasDigit(cell) && len(cell) < 30 && meaningOf(cell).years == nil
		blanks, texts = blanks || cell != "" && isBlank(cell), texts || !isBlank(cell)
	}
	switch note := (amounts || texts) && isNote(r); {
	case !note && (amounts || hasYear && texts):
		if t.series.of(r).other {
			t.skipped.OtherSeries += t.passOver(r)
		} else if t.places.text() == "" && findPlace(r.cell(0)).Kind == gdp.IsAggregate { // "Total" under the ranks
			t.skipped.Aggregates += t.passOver(r)
		} else {
			t.reject(r, notACountry(t.places.text(), t.bad.full()))
		}
		return nil
	case !texts && (blanks || hasYear):
		t.skipped.Blank += len(l.values)
		return nil
	case !note && texts:
		f := notACountry(t.places.text(), t.strays.full() || t.bad.full())
		t.strays.add(r.line, f.value, f.err)
	}
	if t.notes.read(r.text(), false); t.notes.count > maxNotes {
		return refuse(Wrong, "more than %d rows have neither a country nor a figure, such as line %d: %s",
			maxNotes, r.line, quote(r.text())).having(foundIf(len(t.figures) > 0))
	}
	return nil
}
