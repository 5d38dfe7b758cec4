package meaning

import "gdprank/node/gdp"

// A Series is what a request wants from a body. It is only data: package board has one for each board.
type Series struct {
	Board string // the id of its board, as an export gives it

	// For messages.
	Name     string // of one figure
	Title    string // in full; also the words that its codes stand for
	UnitName string
	Examples string // of a figure, as it may be written
	Download string // what to take from a publisher
	Lesser   string // a series with far smaller figures, for which it may be mistaken

	// Words name the series if they have all of Subject, and spell it out if they also have some of Unit, and Prices.
	// Any other word about a subject, a measure or money names another series.
	Subject, Unit, Prices Sense

	BaseYear gdp.Year // of its constant prices

	Codes  []string // publishers' codes for exactly this series, in capitals
	ByCode bool     // no words name it: its figures are those whose code is the id of its board

	Key   string   // a key of JSON that stands for "value"
	Signs []string // of its unit, which may stand before or after a number; the dollar's need no listing

	// A figure is over Above and at most Max. Where zero is not a figure, it is a blank.
	Above, Max float64

	// The largest figure of a table is at least LargestOfFew, and among ten countries or more, LargestOfMany.
	// If it is not, the table has a scale that it does not state.
	LargestOfFew, LargestOfMany float64

	// Leaders are the countries that any ranking of the world has near its top. Nobody is advised to skip their rows.
	Leaders []string
}

// Unwanted returns the senses that name another series.
func (s *Series) Unwanted() Sense {
	if s.ByCode {
		return 0
	}
	return AnyWord &^ (s.Subject | s.Unit | s.Prices)
}

// Marks returns what sets the series apart from plain GDP.
func (s *Series) Marks() Sense { return s.Subject &^ DomesticProduct }

// IsMoney reports whether the figures may be amounts of dollars.
func (s *Series) IsMoney() bool { return !s.Unwanted().Has(Dollars) }

// IsRuledOutBy reports whether words name another series or currency.
func (s *Series) IsRuledOutBy(w Words) bool {
	return w.Said.Has(s.Unwanted()) || s.BaseYear != gdp.NoYear && w.Base != gdp.NoYear && w.Base != s.BaseYear
}

// IsSpeltOutBy reports whether words leave no doubt that they mean the series.
func (s *Series) IsSpeltOutBy(w Words) bool {
	return w.Said.HasAll(s.Subject|s.Prices) && w.Said.Has(s.Unit)
}
