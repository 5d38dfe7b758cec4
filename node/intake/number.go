package intake

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"gdprank/node/gdp"
)

// A scale is a power of a thousand. The zero scale is one that nothing has stated, and counts as dollars.
type scale uint8

const (
	unscaled scale = iota
	ones
	thousands
	millions
	billions
	trillions
)

var unitNames = [...]string{"dollars", "dollars", "thousand", "million", "billion", "trillion"}

func (s scale) String() string { return unitNames[s] }
func (s scale) power() int     { return 3 * int(max(s, ones)-ones) }

// parseUnit reads the value of the unit option, key or column.
func parseUnit(text string) (scale, error) {
	if text == "" {
		return unscaled, nil
	}
	word := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "s")
	for s := ones; s <= trillions; s++ {
		if word == strings.TrimSuffix(s.String(), "s") {
			return s, nil
		}
	}
	return unscaled, fmt.Errorf("the unit %s is not one of %s", quote(text), strings.Join(unitNames[ones:], ", "))
}

// A decimalMark is a table's convention for numbers. The other of the two marks groups thousands.
type decimalMark byte

const (
	eitherMark   decimalMark = 0
	decimalPoint decimalMark = '.'
	decimalComma decimalMark = ','
)

// An amount is a number as it was written, before a convention says what its marks mean.
type amount struct {
	digits   string // with their marks
	exponent int
	scale    scale       // from a word after the number
	letter   bool        // that word is one letter, which might also be a footnote's
	shows    decimalMark // the only convention that it can be read by
	marks    int
	negative bool
	zero     bool
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// groupMarks only ever stand between thousands.
const groupMarks = " '\u00a0\u202f\u2009\u2019"

// scanAmount reads "4.5e12", "$25,462,700", "1 234,5" or "US$ 4.5 trillion".
func scanAmount(text string) (a amount, ok bool) {
	if text != "" && !isDigit(text[0]) {
		text, a.negative = cutPrefixes(text)
	}
	var (
		end, lastAt int
		nonzero     byte
		first, last rune
	)
	for {
		for ; end < len(text) && isDigit(text[end]); end++ {
			nonzero |= text[end] - '0'
		}
		if end == len(text) {
			break
		}
		mark, size := utf8.DecodeRuneInString(text[end:])
		if end+size == len(text) || !isDigit(text[end+size]) || mark != '.' && mark != ',' && !strings.ContainsRune(groupMarks, mark) {
			break
		}
		first, last, lastAt = cmp.Or(first, mark), mark, end
		a.marks++
		end += size
	}
	if end == 0 || end > 400 {
		return a, false
	}
	a.digits, a.zero = text[:end], nonzero == 0
	rest, scientific := a.cutExponent(text[end:])
	switch {
	case last != '.' && last != ',':
	case a.marks > 1 && first == last:
		a.shows = decimalPoint + decimalComma - decimalMark(last)
	case a.marks > 1 || scientific || end-lastAt != 4 || lastAt == 0 || lastAt > 3 || text[0] == '0':
		a.shows = decimalMark(last)
	}
	return a, rest == "" || a.readSuffix(rest)
}

func cutPrefixes(text string) (rest string, negative bool) {
	for _, prefix := range [...]string{"-", "−", "+", "USD", "US$", "US $", "$", "-"} {
		if after, ok := strings.CutPrefix(text, prefix); ok {
			text, negative = strings.TrimSpace(after), negative || prefix == "-" || prefix == "−"
		}
	}
	return text, negative
}

func (a *amount) cutExponent(text string) (rest string, found bool) {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return text, false
	}
	rest = strings.TrimLeft(text[2:], "0123456789")
	exponent, err := strconv.ParseInt(text[1:len(text)-len(rest)], 10, 16)
	if err != nil {
		return text, false
	}
	a.exponent = int(exponent)
	return rest, true
}

// readSuffix accepts a scale, a word for dollars and footnote marks.
func (a *amount) readSuffix(text string) bool {
	text = withoutFootnotes(text)
	if word := strings.TrimSpace(text); len(word) == 1 && word != "$" {
		// A small letter that stands apart is a flag or a footnote, and its meaning is unknown.
		a.letter = true
		if word != text && word == strings.ToLower(word) {
			return false
		}
	}
	if len(text) > 40 || strings.ContainsAny(text, "0123456789-–(/") {
		return false
	}
	m := meaningOf(text)
	a.scale = m.scale
	return text == "" || m.onlyMoney()
}

// plain reports whether strconv reads the digits as they stand.
func (a *amount) plain() bool { return a.marks == 0 || a.marks == 1 && a.shows == decimalPoint }

// appendPlain writes the digits as strconv reads them, and fails if the marks do not fit the convention.
func (a *amount) appendPlain(to []byte, decimal decimalMark) ([]byte, bool) {
	whole, fraction, _ := strings.Cut(a.digits, string(rune(decimal)))
	group, groups := 0, 0
	for _, r := range whole {
		if r < utf8.RuneSelf && isDigit(byte(r)) {
			to, group = append(to, byte(r)), group+1
			continue
		}
		// India groups by two above the thousands.
		if group == 0 || group > 3 || groups > 0 && group == 1 || whole[0] == '0' {
			return to, false
		}
		group, groups = 0, groups+1
	}
	to = append(append(to, '.'), fraction...)
	return to, (groups == 0 || group == 3) && strings.Trim(fraction, "0123456789") == ""
}

// parseGDP reads an amount of dollars. The scale is that of a bare number, and is applied in decimal.
func parseGDP(text string, decimal decimalMark, bare scale) (float64, error) {
	a, ok := scanAmount(text)
	if !ok {
		return 0, notAnAmount(text)
	}
	return a.dollars(text, decimal, bare)
}

func notAnAmount(text string) error {
	return fmt.Errorf("the GDP %s is not a number of US dollars: write it as 4456000000000, 4.456e12 or 4.456 trillion", quote(text))
}

func (a *amount) dollars(text string, decimal decimalMark, bare scale) (float64, error) {
	if a.letter && bare > ones && bare != a.scale {
		return 0, fmt.Errorf("the GDP %s ends in a letter that may be a scale or a footnote: write the scale out, or drop the letter", quote(text))
	}
	unit := cmp.Or(a.scale, bare)
	plain := a.digits
	if power := a.exponent + unit.power(); power != 0 || !a.plain() || a.marks > 0 && decimal != decimalPoint {
		digits, ok := a.appendPlain(make([]byte, 0, 32), decimal)
		if !ok {
			return 0, fmt.Errorf("the marks in the GDP %s do not fit: here %q is the decimal mark, and thousands go in threes", quote(text), rune(decimal))
		}
		plain = string(strconv.AppendInt(append(digits, 'e'), int64(power), 10))
	}
	value, _ := strconv.ParseFloat(plain, 64) // its one possible error is of range, which the limits catch
	switch {
	case a.negative || value == 0:
		return 0, fmt.Errorf("the GDP %s is not above 0", quote(text))
	case value > gdp.MaxGDP && a.scale == unscaled && unit > ones:
		return 0, fmt.Errorf("the GDP %s, read in %ss, is over the limit of 1e15 dollars: if it is in dollars, pass unit=dollars", quote(text), unit)
	case value > gdp.MaxGDP:
		return 0, fmt.Errorf("the GDP %s is over the limit of 1e15 dollars: is it in another currency?", quote(text))
	}
	return value, nil
}

// A markTally counts the numbers that can be read by one convention only.
type markTally struct{ points, commas int }

func (t *markTally) count(a amount) {
	switch a.shows {
	case decimalPoint:
		t.points++
	case decimalComma:
		t.commas++
	}
}

// winner is the convention of most numbers. Those that go against it become bad rows.
func (t markTally) winner() decimalMark {
	switch {
	case t.commas > t.points:
		return decimalComma
	case t.points > 0:
		return decimalPoint
	}
	return eitherMark
}
