package intake

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"gdprank/node/check"
	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/ranking"
)

// This file has the checks that hold for a table and for JSON records alike.

// A verdict collects all that is to be said about a body: causes to refuse it, and remarks for its receipt.
type verdict struct {
	causes  Refusal
	remarks []string
}

// refuse adds a cause. The option is the one that mends it, or empty if none does.
func (v *verdict) refuse(option, format string, args ...any) { v.causes.Add(option, format, args...) }

func (v *verdict) remark(format string, args ...any) {
	v.remarks = append(v.remarks, fmt.Sprintf(format, args...))
}

// err returns the refusal, or nil if there is no cause for one. A suspicion is no cause, but is named with any other.
func (v *verdict) err(found refusal.Finding, suspicion *check.Suspicion) error {
	if v.causes.Detail == "" {
		return nil
	}
	refused := v.causes
	if suspicion != nil {
		refused.Add("", "%s", suspicion.Reason)
		refused.Needs, refused.Boards = withNew(refused.Needs, suspicion.Needs...), suspicion.Boards
	}
	refused.Kind = refusal.Wrong
	return refused.Having(found)
}

// findingOf returns how near a body with so many good figures has come to being read.
func findingOf(figures int) refusal.Finding {
	if figures > 0 {
		return refusal.FoundFigures
	}
	return refusal.FoundNothing
}

func tooManyFigures() error {
	return refusal.New(refusal.TooLarge, "the body holds more than %d figures: send it in parts", gdp.MaxFigures)
}

// countCountries counts the different countries of some figures, up to a limit.
func countCountries(figures []gdp.Observation, limit int) (count int) {
	var seen countrySet
	for i := 0; i < len(figures) && count < limit; i++ {
		if !seen.has(figures[i].Country) {
			seen.add(figures[i].Country)
			count++
		}
	}
	return count
}

func isTable(figures []gdp.Observation) bool {
	return len(figures) >= ranking.TableSize && countCountries(figures, ranking.TableSize) == ranking.TableSize
}

// checkForecasts refuses undated figures for a year that has not ended, since nothing tells where forecasts start.
// A few countries may be given for the current year, as a correction is.
func (v *verdict) checkForecasts(figures []gdp.Observation, now time.Time) {
	firstOpen := gdp.Year(now.UTC().Year())
	if !isTable(figures) {
		firstOpen++
	}
	for i := range figures {
		if o := &figures[i]; o.Year >= firstOpen && o.AsOf == gdp.Undated && o.Claim == gdp.Unstated && !v.causes.Asks("as_of") {
			v.refuse("as_of", "the table has figures for %d, which has not ended, but no release date, so nothing tells where its forecasts start: "+
				"pass the date of publication, not of download, as as_of=YYYY-MM", o.Year)
		}
	}
}

// tinyRate is in percent. Few real rates of growth are closer to zero, and few fractions, as 0.025 for 2.5%, are further.
const tinyRate = 0.25

// sizes describes the numbers that name no scale themselves.
type sizes struct {
	scales [gdp.Trillions + 1]bool // in which they were read

	// Of those whose scale the unit option sets. Rows with scales of their own must not hide one that lacks it.
	count, nonzero, tiny int
	countries            []gdp.Country // the first few
	largest              gdp.Observation
	largestText          string    // as it was written
	largestScale         gdp.Scale // in which it was read

	besideScaledRows bool // so these may have lost their scale, as when merged cells are saved as CSV
}

// add takes a figure, its text, the scale in which that was read, and whether the unit option sets this.
func (s *sizes) add(o *gdp.Observation, text string, scale gdp.Scale, byDefault bool) {
	s.scales[max(scale, gdp.Ones)] = true
	if !byDefault {
		s.besideScaledRows = s.besideScaledRows || scale > gdp.Ones
		return
	}
	if s.count++; o.Value != 0 {
		if s.nonzero++; math.Abs(o.Value) < tinyRate {
			s.tiny++
		}
	}
	if s.count > 1 && len(s.countries) < ranking.TableSize { // a single figure is spared the list
		s.countries = withNew(s.countries, s.largest.Country, o.Country)
	}
	if o.Value > s.largest.Value {
		s.largest, s.largestText, s.largestScale = *o, text, scale
	}
}

// adjustable returns the default scale if all of so many figures have it, and otherwise Unscaled.
func (s *sizes) adjustable(scale gdp.Scale, figures int) gdp.Scale {
	if s.count < figures {
		return gdp.Unscaled
	}
	return max(scale, gdp.Ones)
}

// checkSize refuses figures that are too small to be in whole units, unless the request vouches for their scale.
func (v *verdict) checkSize(s *sizes, r *request) {
	series := r.Series
	least := series.LargestOfFew
	if len(s.countries) >= ranking.TableSize || s.besideScaledRows {
		least = series.LargestOfMany
	}
	switch {
	case r.scale != gdp.Unscaled || v.causes.Asks("unit"):
	case series.Unit == meaning.Percent && s.nonzero >= 10 && 4*s.tiny >= 3*s.nonzero:
		v.refuse("unit", "%d of %d figures are within %g of zero, so they seem to be fractions and not %s: "+
			"if 0.025 means 2.5%%, multiply them by 100 (unit=ones takes the figures as they stand)", s.tiny, s.nonzero, tinyRate, series.UnitName)
	case s.largest.Value > 0 && s.largest.Value < least:
		var offers []string // only the sender knows which is right
		for scale := s.largestScale; scale <= gdp.Trillions; scale++ {
			if value := s.largest.Value * math.Pow10(scale.Power()-s.largestScale.Power()); least <= value && value <= series.Max {
				offers = append(offers, fmt.Sprintf("unit=%s if it is %s", scale, gdp.InWords(value)))
			}
		}
		holds := series.Name
		if series.Lesser != "" {
			holds += " and not " + series.Lesser
		}
		v.refuse("unit", "the largest figure, %s of %s, is too small for a %s in %s: if the table holds %s, pass %s (unit=%s takes the figures as they stand)",
			refusal.Quote(s.largestText), s.largest.Country.Name(), series.Name, series.UnitName, holds,
			cmp.Or(strings.Join(offers, ", or "), "the scale as unit="), series.UnitFor(gdp.Ones))
	}
}

// badRows is the rows that give no figure, with what it takes to advise on them.
type badRows struct {
	refusal.BadRows

	// A row whose scale is wrong is never skipped. The other rows have the same scale, and only seem to be good.
	scaleIsWrong bool

	// These say what a ranking would lose with the rows.
	unknownPlaces              map[string]bool
	hasLeader                  bool
	largestBare, largestScaled float64
}

// add takes one bad row. The place is the zero one if the row names none that is known.
func (b *badRows) add(line int, f refusal.Fault, place gdp.Place, series *meaning.Series) {
	b.Add(line, f.Value, f.Err)
	b.scaleIsWrong = b.scaleIsWrong || errors.Is(f.Err, meaning.ErrOverLimit) || errors.Is(f.Err, errUnclearScale)
	b.hasLeader = b.hasLeader || place.Kind == gdp.IsCountry && slices.Contains(series.Leaders, place.Country.String())
}

var errNotACountry = errors.New("not a country")

// notACountry says why a text is none. If nobody will see the message, it spares the search for a suggestion.
func (b *badRows) notACountry(text string, unseen bool) refusal.Fault {
	f := refusal.Fault{Value: text, Err: errNotACountry}
	if text == "NA" {
		f.Err = errMissingCode
	} else if !unseen && !b.Full() {
		_, f.Err = gdp.FindCountry(text)
	}
	return f
}

// noteUnknown remembers a place that has a figure, and is not known. It stops at more than there are countries.
func (b *badRows) noteUnknown(place string) {
	if b.unknownPlaces == nil {
		b.unknownPlaces = map[string]bool{}
	}
	if len(b.unknownPlaces) < 1000 {
		b.unknownPlaces[refusal.Clip(place, 80)] = true
	}
}

// areOtherPlaces reports whether so many places are unknown that the countries beside them may be none either.
// Most pairs of letters are some country's, as are half of the codes of US states, so fewer of those are enough.
func (b *badRows) areOtherPlaces(countries int) bool {
	pairs := 0
	for place := range b.unknownPlaces {
		if len(place) == 2 {
			pairs++
		}
	}
	return len(b.unknownPlaces) > countries || pairs >= 3 && 4*pairs > countries
}

// lose records a text that stood for a figure in a bad row, and the scale that the row gives it.
func (b *badRows) lose(text string, scale gdp.Scale) {
	if amount, ok := meaning.ScanAmount(text); ok && cmp.Or(amount.Scale, scale) == gdp.Unscaled {
		b.largestBare = max(b.largestBare, amount.Roughly(scale))
	} else if ok {
		b.largestScaled = max(b.largestScaled, amount.Roughly(scale))
	}
}

// merge takes in the bad rows that a later step found among the same lines.
func (b *badRows) merge(other *badRows) {
	b.Merge(other.BadRows)
	b.scaleIsWrong, b.hasLeader = b.scaleIsWrong || other.scaleIsWrong, b.hasLeader || other.hasLeader
	b.largestBare, b.largestScaled = max(b.largestBare, other.largestBare), max(b.largestScaled, other.largestScaled)
}

// checkBadRows refuses a body for its bad rows, unless the request skips them and they may be skipped.
// It advises skipping only if the good figures would still give a true ranking. The scale is the default one.
func (v *verdict) checkBadRows(bad *badRows, good []gdp.Observation, scale gdp.Scale, r *request) {
	if bad.Count == 0 {
		return
	}
	text, option := fmt.Sprintf("line %d: %s", bad.First[0].Line, bad.First[0].Message), ""
	if bad.Count > 1 {
		text = fmt.Sprintf("%d rows are bad, the first on %s", bad.Count, text)
	}
	switch {
	case bad.scaleIsWrong:
		if len(good) > 0 {
			text += " (a row in the wrong scale cannot be skipped, since the others may be in that scale too)"
		}
		if scale > gdp.Ones {
			text, option = text+": if the figures are not in "+scale.String()+"s, pass their scale as unit=", "unit"
		}
	case len(good) == 0:
	case bad.areOtherPlaces(countCountries(good, gdp.CountryCodes)):
		text += " (too many of the places are not countries, so the others may only have a country's code or name, and no row can be skipped)"
	case r.SkipInvalid:
		return
	case bad.hasLeader || max(bad.largestScaled, bad.largestBare*math.Pow10(scale.Power())) > lastOfTop(good):
		text += " (mend the rows: without them, the ranking would lack some of its largest figures)"
	default:
		text, option = text+" (skip_invalid=true stores the good rows alone)", "skip_invalid"
	}
	v.refuse(option, "%s", text)
	v.causes.BadRows = bad.First
}

// lastOfTop returns the least figure of the top ten, or of the top half of a short ranking.
func lastOfTop(figures []gdp.Observation) float64 {
	largest := map[gdp.Country]float64{}
	for _, o := range figures {
		if held, ok := largest[o.Country]; !ok || o.Value > held {
			largest[o.Country] = o.Value
		}
	}
	ascending := slices.Sorted(maps.Values(largest))
	return ascending[len(ascending)-min(10, (len(ascending)+1)/2)]
}

// keepLast drops each figure whose country, year and as_of come again later. It calls replaced for each such pair
// before it moves anything.
func keepLast(figures []gdp.Observation, replaced func(earlier, later int)) []gdp.Observation {
	if len(figures) < 2 || inRuns(figures) {
		return figures
	}
	// The key has no padding, which lets the map hash it in one step.
	type key struct {
		asOf          gdp.Date
		country, year uint32
	}
	latest := make(map[key]int32, len(figures))
	dropped := make([]bool, len(figures))
	for i, o := range figures {
		k := key{o.AsOf, uint32(o.Country), uint32(o.Year)}
		if earlier, ok := latest[k]; ok {
			replaced(int(earlier), i)
			dropped[earlier] = true
		}
		latest[k] = int32(i)
	}
	kept := figures[:0]
	for i, o := range figures {
		if !dropped[i] {
			kept = append(kept, o)
		}
	}
	return slices.Clip(kept)
}

// inRuns reports whether each country comes in one run, whose years only rise or only fall.
// Published tables do, which shows them free of repeats at a fraction of a map's cost.
func inRuns(figures []gdp.Observation) bool {
	var seen countrySet
	runStart := 0
	for i := range figures {
		country, year := figures[i].Country, figures[i].Year
		if i == 0 || country != figures[i-1].Country {
			if seen.has(country) {
				return false
			}
			seen.add(country)
			runStart = i
			continue
		}
		rising := figures[runStart].Year < figures[runStart+1].Year
		if last := figures[i-1].Year; year == last || (year > last) != rising {
			return false
		}
	}
	return true
}

// A countrySet has a bit for every three-letter code.
type countrySet [1 << 15 / 64]uint64

func (s *countrySet) add(c gdp.Country)      { s[c/64] |= 1 << (c % 64) }
func (s *countrySet) has(c gdp.Country) bool { return s[c/64]&(1<<(c%64)) != 0 }
