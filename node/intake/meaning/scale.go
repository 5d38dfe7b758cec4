package meaning

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/refusal"
)

// UnitNames lists the words that ParseUnit takes, for a message.
const UnitNames = "dollars, thousand, million, billion, trillion"

// ParseUnit reads the value of the unit option or key: a scale, or a sign of the series' own unit, such as "percent".
func (s *Series) ParseUnit(text string) (gdp.Scale, error) {
	if text == "" {
		return gdp.Unscaled, nil
	}
	singular := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "s")
	if singular == "one" || singular == "dollar" || slices.Contains(s.Signs, text) {
		return gdp.Ones, nil
	}
	for scale := gdp.Thousands; scale <= gdp.Trillions; scale++ {
		if singular == scale.String() {
			return scale, nil
		}
	}
	return gdp.Unscaled, fmt.Errorf("the unit %w", refusal.Faultf(text, "is not one of %s, or ones", UnitNames))
}

// UnitFor returns the value of the unit option that gives a scale. Only money is counted in "dollars".
func (s *Series) UnitFor(scale gdp.Scale) string {
	if scale <= gdp.Ones && s.Unit.Has(Dollars) {
		return "dollars"
	}
	return scale.String()
}

// ScaleOf reads text that is meant to be a scale and nothing else: a word, a power of ten as in SDMX, or a factor.
// It returns Unscaled if the text is not one clear scale.
func ScaleOf(text string) gdp.Scale {
	digits := strings.ReplaceAll(text, ",", "")
	for scale := gdp.Ones; scale <= gdp.Trillions; scale++ {
		if text == strconv.Itoa(scale.Power()) || digits == "1"+strings.Repeat("0", scale.Power()) {
			return scale
		}
	}
	words := Read(text)
	if words.Unknown || words.ScaleUnclear || words.Said.Has(AnyWord&^Dollars) || words.Scale == gdp.Unscaled && HasDigit(text) {
		return gdp.Unscaled
	}
	return cmp.Or(words.Scale, gdp.Ones)
}
