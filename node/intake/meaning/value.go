package meaning

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/refusal"
)

// ErrOverLimit is the error for a figure that is too large to be in the wanted unit.
var ErrOverLimit = errors.New("over the limit")

// WithoutSign takes a sign of the series' unit off a number: "2.5%" is "2.5".
func (s *Series) WithoutSign(text string) string {
	for _, sign := range s.Signs {
		before, after, found := strings.Cut(text, sign)
		splitsNumber := HasDigit(before) && StartsWithDigit(strings.TrimSpace(after))
		if found && !splitsNumber {
			return strings.TrimSpace(before + after)
		}
	}
	return text
}

// InPercent turns a fraction into hundredths, if the series may be a percentage. It does so in decimal, and so exactly.
func (s *Series) InPercent(fraction string) string {
	if s.Unwanted().Has(Percent) {
		return fraction
	}
	return fraction + "e2"
}

// NotAnAmount returns the error for a figure that ScanAmount does not read.
func (s *Series) NotAnAmount(text string) error {
	return s.badFigure(text, "is not a number of %s: write it as %s", s.UnitName, s.Examples)
}

// Value returns an amount in whole units, if that lies within the series' bounds. The scale is the one that a bare
// number has. It is applied in decimal, so that 4.35 million is exactly 4350000. It also returns one that is over the limit,
// with [ErrOverLimit].
func (s *Series) Value(a *Amount, decimal DecimalMark, bare gdp.Scale) (float64, error) {
	if a.letter && bare > gdp.Ones && bare != a.Scale {
		return 0, s.badFigure(a.text, "ends in a letter that may be a scale or a footnote: write the scale out, or drop the letter")
	}
	scale := cmp.Or(a.Scale, bare)
	value, ok := a.Number(decimal, scale)
	switch {
	case !ok:
		return 0, s.badFigure(a.text, "has marks that do not fit: here %q is the decimal mark, and thousands go in threes", decimal)
	case !s.IsMoney() && a.namesDollars():
		return 0, s.badFigure(a.text, "is in dollars, and not in %s", s.UnitName)
	case value <= s.Above:
		return 0, s.badFigure(a.text, "is not above %g", s.Above)
	case value > s.Max:
		cause := ": is it in another scale or currency?"
		if a.Scale == gdp.Unscaled && scale > gdp.Ones {
			cause = " when it is read in " + scale.String() + "s"
		}
		return value, s.badFigure(a.text, "is %w of %s %s%s", ErrOverLimit, gdp.InWords(s.Max), s.UnitName, cause)
	}
	return value, nil
}

func (a *Amount) namesDollars() bool {
	return len(a.text) > len(a.digits)+1 && Read(a.text).Said.Has(Dollars) || strings.Contains(a.text, "$")
}

func (s *Series) badFigure(text, format string, args ...any) error {
	return fmt.Errorf("the %s %w", s.Name, refusal.Faultf(text, format, args...))
}

// Roughly returns the amount by whichever convention it shows, or 0. The scale is the one that a bare number has.
func (a *Amount) Roughly(bare gdp.Scale) float64 {
	value, _ := a.Number(cmp.Or(a.Shows, DecimalPoint), cmp.Or(a.Scale, bare))
	return value
}

// Number returns the amount times a scale. It fails if the marks do not fit the convention.
func (a *Amount) Number(decimal DecimalMark, scale gdp.Scale) (value float64, ok bool) {
	power := a.exponent + scale.Power()
	asItStands := a.marks == 0 || a.hasPlainDigits() && decimal == DecimalPoint
	// The one possible error of ParseFloat is of range, and its result is then past every bound.
	if asItStands && power == 0 {
		value, _ = strconv.ParseFloat(a.digits, 64)
	} else {
		plain, ok := a.appendPlain(make([]byte, 0, 32), decimal)
		if !ok {
			return 0, false
		}
		plain = strconv.AppendInt(append(plain, 'e'), int64(power), 10)
		value, _ = strconv.ParseFloat(string(plain), 64)
	}
	if a.negative && value != 0 {
		return -value, true
	}
	return value, true
}

// appendPlain writes the digits as strconv reads them, and fails if the marks do not fit the convention.
// The last group of thousands has three digits. Those before it may have two, as they do in India.
func (a *Amount) appendPlain(to []byte, decimal DecimalMark) ([]byte, bool) {
	whole, fraction, _ := strings.Cut(a.digits, string(rune(decimal)))
	groupsBefore, inGroup := 0, 0
	for _, r := range whole {
		if '0' <= r && r <= '9' {
			to = append(to, byte(r))
			inGroup++
			continue
		}
		if inGroup == 0 || inGroup == 1 && groupsBefore > 0 || inGroup > 3 || whole[0] == '0' {
			return to, false
		}
		groupsBefore++
		inGroup = 0
	}
	if groupsBefore > 0 && inGroup != 3 || strings.Trim(fraction, "0123456789") != "" {
		return to, false
	}
	to = append(to, '.')
	return append(to, fraction...), true
}
