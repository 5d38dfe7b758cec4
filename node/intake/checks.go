package intake

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/ranking"
)

// This file has the checks that hold for a table and for JSON records alike.

// A verdict collects what a body has given, and all that is to be said about it: causes to refuse it, and remarks for
// its receipt.
type verdict struct {
	*request
	figures []gdp.Observation
	sizes   sizes
	bad     badRows

	causes  Refusal
	remarks []string
	result  Result
}

// refuse adds a cause. The option is the one that mends it, or empty if none does.
func (v *verdict) refuse(option, format string, args ...any) { v.causes.Add(option, format, args...) }

func (v *verdict) remark(format string, args ...any) {
	v.remarks = append(v.remarks, fmt.Sprintf(format, args...))
}

// conclude returns the result, unless there is a cause to refuse. A suspicion is no cause, but is named with any other.
func (v *verdict) conclude(found refusal.Finding) (Result, error) {
	if v.causes.Detail == "" {
		v.result.Observations, v.result.BadRows, v.result.Skipped.Invalid = v.figures, v.bad.First, v.bad.Count
		return v.result, nil
	}
	refused := v.causes
	if s := v.result.Suspicion; s != nil {
		refused.Add("", "%s", s.Reason)
		refused.Needs, refused.Boards = withNew(refused.Needs, s.Needs...), s.Boards
	}
	refused.Kind = refusal.Wrong
	return Result{}, refused.Having(found)
}

// found returns how near the body has come to being read.
func (v *verdict) found() refusal.Finding {
	if len(v.figures) > 0 {
		return refusal.FoundFigures
	}
	return refusal.FoundNothing
}

func tooManyFigures() error {
	return refusal.New(refusal.TooLarge, "the body holds more than %d figures: send it in parts", gdp.MaxFigures)
}

// countCountries counts the different countries of the figures, up to a limit.
func (v *verdict) countCountries(limit int) int {
	seen := map[gdp.Country]bool{}
	for i := 0; i < len(v.figures) && len(seen) < limit; i++ {
		seen[v.figures[i].Country] = true
	}
	return len(seen)
}

func (v *verdict) isTable() bool {
	return len(v.figures) >= ranking.TableSize && v.countCountries(ranking.TableSize) == ranking.TableSize
}

// checkForecasts refuses undated figures for a year that has not ended, since nothing tells where forecasts start.
// A few countries may be given for the current year, as a correction is.
func (v *verdict) checkForecasts() {
	firstOpen := gdp.Year(v.Now.UTC().Year())
	if !v.isTable() {
		firstOpen++
	}
	for _, o := range v.figures {
		if o.Year >= firstOpen && o.AsOf == gdp.Undated && o.Claim == gdp.Unstated && !v.causes.Asks("as_of") {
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
func (v *verdict) checkSize() {
	s, series := &v.sizes, v.Series
	least := series.LargestOfFew
	if s.count >= ranking.TableSize && v.isTable() || s.besideScaledRows {
		least = series.LargestOfMany
	}
	switch {
	case v.scale != gdp.Unscaled || v.causes.Asks("unit"):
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

// reject takes one bad row. The place is the zero one if the row names none that is known.
func (v *verdict) reject(line int, err error, place gdp.Place) {
	b := &v.bad
	b.Add(line, err)
	b.scaleIsWrong = b.scaleIsWrong || errors.Is(err, meaning.ErrOverLimit) || errors.Is(err, errUnclearScale)
	b.hasLeader = b.hasLeader || place.Kind == gdp.IsCountry && slices.Contains(v.Series.Leaders, place.Country.String())
}

// A notACountry is the error for a text that is none. Its message looks for a suggestion, which is slow, so it is made
// only for the rows that are listed.
type notACountry string

func (text notACountry) Error() string {
	if text == "NA" {
		return `"NA" stands among longer codes or names, so it may say that the country is missing: for Namibia, write NAM`
	}
	_, err := gdp.FindCountry(string(text))
	return fmt.Sprint(err)
}

// notACountry returns the error for a place that has a figure. It remembers those that are not known, up to more than
// there are countries.
func (b *badRows) notACountry(text string, place gdp.Place) error {
	if b.unknownPlaces == nil {
		b.unknownPlaces = map[string]bool{}
	}
	if place.Kind == gdp.IsUnknown && len(b.unknownPlaces) < 1000 {
		b.unknownPlaces[refusal.Clip(text, 80)] = true
	}
	return refusal.About(text, notACountry(text))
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

// checkBadRows refuses a body for its bad rows, unless the request skips them and they may be skipped.
// It advises skipping only if the good figures would still give a true ranking. The scale is the default one.
func (v *verdict) checkBadRows(scale gdp.Scale) {
	bad, good := &v.bad, v.figures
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
	case bad.areOtherPlaces(v.countCountries(gdp.CountryCodes)):
		text += " (too many of the places are not countries, so the others may only have a country's code or name, and no row can be skipped)"
	case v.SkipInvalid:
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

// inRuns reports whether each country comes in one run, with no year twice.
// Published tables do, which shows them free of repeats at a fraction of a map's cost.
func inRuns(figures []gdp.Observation) bool {
	seen := map[gdp.Country]bool{}
	var lastRun [gdp.LastYear + 1]uint16 // that had each year; a run's number is that of the countries seen
	for i, o := range figures {
		if i == 0 || o.Country != figures[i-1].Country {
			if seen[o.Country] {
				return false
			}
			seen[o.Country] = true
		}
		if lastRun[o.Year] == uint16(len(seen)) {
			return false
		}
		lastRun[o.Year] = uint16(len(seen))
	}
	return true
}
