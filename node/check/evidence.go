package check

import (
	"math"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
)

const (
	// nearYears is how far away a year may be and still say something about a figure that is sent by itself.
	nearYears = 10
	// nearLatest is how long after a country's latest year a table's figure may be, and still be held against that year's.
	nearLatest = 5
	// nextYear is how many times half of a table's figures may differ from those of the year before.
	nextYear = 1.5
)

// A Tolerance is how far honest figures of a series differ between releases and publishers.
// Its zero value compares nothing, as for a series whose figures may be zero or negative.
type Tolerance struct {
	// Figure is how many times one figure may be off.
	Figure float64
	// Table is how many times half of a table's figures may be off.
	Table float64
	// Many is the same for ten figures or more of fewer countries, any one of which publishers may see differently.
	Many float64

	// Mistakes names the series that are sent for this one by mistake, as in "another series, such as ...".
	Mistakes string
}

// A Comparison is a figure that was sent, beside one that is held.
type Comparison struct{ Sent, Held ranking.Figure }

// Off is how many times the two differ, whichever is greater.
func (c Comparison) Off() float64 { return timesOff(c.Sent.Value / c.Held.Value) }

func timesOff(ratio float64) float64 {
	if ratio < 1 {
		return 1 / ratio
	}
	return ratio
}

// A Match is how some figures compare with the evidence: the winners among the figures that came in tables.
type Match struct {
	Shared    int // figures that have evidence
	Countries int // the countries of those
	Close     int // shared figures within the tolerance for a table
	Distant   int // shared figures beyond the tolerance for many
	Far       int // shared figures beyond the tolerance for one

	worst           []Comparison
	least, greatest float64 // of the ratios
	lastCountry     gdp.Country
}

// Compare holds rows, which are in order of country, against the evidence on a board.
func Compare(board ranking.Board, rows []ranking.CountryRow, tolerance Tolerance) Match {
	return compare(board, rows, tolerance, evidenceFor)
}

// A picker returns the figure of a country's evidence with which a sent one is compared, if there is any.
type picker func(evidence *ranking.BestFigures, sent ranking.Figure) ranking.Figure

func compare(board ranking.Board, rows []ranking.CountryRow, tolerance Tolerance, pick picker) (m Match) {
	if tolerance == (Tolerance{}) {
		return m
	}
	m.least = math.Inf(1)
	for _, row := range rows {
		evidence := board.Country(row.Country).Best.Evidence()
		if evidence.Empty() {
			continue
		}
		for _, sent := range row.Figures {
			if held := pick(&evidence, sent); held.Exists() && held.Value > 0 && sent.Value > 0 {
				m.add(Comparison{sent, held}, tolerance)
			}
		}
	}
	return m
}

func (m *Match) add(c Comparison, tolerance Tolerance) {
	if m.Shared == 0 || c.Sent.Country != m.lastCountry {
		m.Countries, m.lastCountry = m.Countries+1, c.Sent.Country
	}
	m.Shared++
	ratio := c.Sent.Value / c.Held.Value
	m.least, m.greatest = min(m.least, ratio), max(m.greatest, ratio)
	if timesOff(ratio) <= tolerance.Table {
		m.Close++
		return
	}
	if c.Off() > tolerance.Many {
		m.Distant++
	}
	if c.Off() > tolerance.Figure {
		m.Far++
	}
	m.worst = keepLargest(m.worst, c, Comparison.Off)
}

// evidenceFor returns the figure to compare with. A table is compared year by year: from one year to the next,
// published series have jumps of any size.
func evidenceFor(evidence *ranking.BestFigures, sent ranking.Figure) ranking.Figure {
	if same := evidence.Winner(sent.Year); same.Exists() || sent.Class.Is(ranking.InTable) {
		return same
	}
	near := evidence.Nearest(sent.Year)
	if sent.Year != gdp.NoYear && (near.Year+nearYears < sent.Year || sent.Year+nearYears < near.Year) {
		return ranking.Figure{}
	}
	return near
}

// compareNewYears holds figures against their country's latest, if they follow it within some years and their own year has no
// evidence. They are the ones that would take over the ranking.
func compareNewYears(board ranking.Board, rows []ranking.CountryRow, tolerance Tolerance, within gdp.Year) Match {
	var newer []ranking.CountryRow
	for _, row := range rows {
		evidence := board.Country(row.Country).Best.Evidence()
		row.Figures = row.Figures.After(evidence.Latest().Year)
		if len(row.Figures) > 0 {
			newer = append(newer, row)
		}
	}
	return compare(board, newer, tolerance, func(evidence *ranking.BestFigures, sent ranking.Figure) ranking.Figure {
		latest := evidence.Latest()
		if sent.Year > latest.Year+within || evidence.Winner(sent.Year).Exists() {
			return ranking.Figure{}
		}
		return latest
	})
}

// Disagrees reports whether the figures, as a table, are of something other than the evidence.
func (m Match) Disagrees() bool { return m.Countries >= ranking.TableSize && 2*m.Close < m.Shared }

// Agrees reports whether the figures, of many countries or of many years, are surely of the same series as the evidence.
func (m Match) Agrees() bool { return m.Shared >= ranking.TableSize && 4*m.Close >= 3*m.Shared }

// clears reports whether enough figures agree with the evidence to end a suspicion. Where a few countries would do,
// so does a long history of one.
func (m Match) clears(s *Suspicion) bool {
	if s.ClearedBy == 0 || 4*m.Close < 3*m.Shared {
		return false
	}
	return m.Countries >= s.ClearedBy || s.ClearedBy < ranking.TableSize && m.Shared >= ranking.TableSize
}

// scale returns the power of a thousand by which all the sent figures must be multiplied to fit, or 0 if none does.
func (m Match) scale(tolerance Tolerance) int {
	middle := math.Sqrt(m.least * m.greatest)
	power := -int(math.Round(math.Log10(middle) / 3))
	factor := math.Pow(1000, float64(power))
	// One figure can be anywhere, so it must come closer than the tolerance to count as explained.
	if timesOff(middle*factor) > 5 || timesOff(m.least*factor) > tolerance.Figure || timesOff(m.greatest*factor) > tolerance.Figure {
		return 0
	}
	return power
}
