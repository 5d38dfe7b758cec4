package meaning

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gdprank/node/gdp"
)

// A DecimalMark is a convention for writing numbers. The other of the two marks groups thousands.
type DecimalMark byte

// EitherMark is the convention of a number that does not show which it follows, such as 1,234.
const (
	EitherMark   DecimalMark = 0
	DecimalPoint DecimalMark = '.'
	DecimalComma DecimalMark = ','
)

// An Amount is a number as it was written, before a convention says what its marks mean.
type Amount struct {
	Scale gdp.Scale   // from a word after the number
	Shows DecimalMark // the only convention by which it can be read
	Zero  bool

	text     string // all that was written
	digits   string // the number itself, with its marks
	marks    int    // how many it has
	exponent int
	negative bool
	letter   bool // the scale is one letter, which might also be a footnote's
}

const (
	maxDigits = 400 // enough for any float64 written out in full
	maxSuffix = 40

	// groupMarks only ever stand between thousands.
	groupMarks = " '\u00a0\u202f\u2009\u2019"
)

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// StartsWithDigit reports whether a text begins with 0 to 9.
func StartsWithDigit(text string) bool { return text != "" && isDigit(text[0]) }

// HasDigit reports whether a text has 0 to 9 anywhere.
func HasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// IsAmount reports whether ScanAmount reads a text.
func IsAmount(text string) bool {
	_, ok := ScanAmount(text)
	return ok
}

// ScanAmount reads "4.5e12", "$25,462,700", "1 234,5" or "US$ 4.5 trillion".
func ScanAmount(text string) (a Amount, ok bool) {
	if len(text) > MaxText {
		return a, false
	}
	a.text = text
	if !StartsWithDigit(text) {
		text, a.negative = cutPrefixes(text)
	}
	marks := a.scanDigits(text)
	if a.digits == "" || len(a.digits) > maxDigits {
		return a, false
	}
	rest, scientific := a.cutExponent(text[len(a.digits):])
	a.Shows = a.convention(marks, scientific)
	return a, rest == "" || a.readSuffix(rest)
}

// IsPlain reports whether the text was only digits, with at most a point that is surely the decimal one.
func (a *Amount) IsPlain() bool { return a.hasPlainDigits() && len(a.digits) == len(a.text) }

func (a *Amount) hasPlainDigits() bool {
	return a.marks == 0 || a.marks == 1 && a.Shows == DecimalPoint
}

// PlainAmount returns the amount of a text that was found to be plain, without scanning it again.
func PlainAmount(text string) Amount {
	return Amount{text: text, digits: text, marks: 1, Shows: DecimalPoint}
}

func cutPrefixes(text string) (rest string, negative bool) {
	for _, prefix := range [...]string{"-", "−", "–", "+", "USD", "US$", "US $", "$", "-"} {
		if after, ok := strings.CutPrefix(text, prefix); ok {
			text = strings.TrimSpace(after)
			negative = negative || hasMinus(prefix)
		}
	}
	return text, negative
}

// outerMarks are the first and the last mark among the digits of a number.
type outerMarks struct {
	first, last rune
	lastAt      int
}

// scanDigits takes the digits at the start of a text, and each mark that has a digit after it.
func (a *Amount) scanDigits(text string) (marks outerMarks) {
	end, zero := 0, true
	for {
		for ; end < len(text) && isDigit(text[end]); end++ {
			zero = zero && text[end] == '0'
		}
		mark, size := utf8.DecodeRuneInString(text[end:])
		if !StartsWithDigit(text[end+size:]) || !isNumberMark(mark) {
			break
		}
		marks = outerMarks{first: cmp.Or(marks.first, mark), last: mark, lastAt: end}
		a.marks++
		end += size
	}
	a.digits, a.Zero = text[:end], zero
	return marks
}

func isNumberMark(r rune) bool { return r == '.' || r == ',' || strings.ContainsRune(groupMarks, r) }

// convention returns the decimal mark that the number's own marks prove.
func (a *Amount) convention(marks outerMarks, scientific bool) DecimalMark {
	if marks.last != '.' && marks.last != ',' {
		return EitherMark
	}
	if a.marks > 1 && marks.first == marks.last { // a mark that repeats groups thousands
		if marks.last == '.' {
			return DecimalComma
		}
		return DecimalPoint
	}
	before, after := marks.lastAt, len(a.digits)-marks.lastAt-1
	mayGroup := 1 <= before && before <= 3 && after == 3 && a.digits[0] != '0'
	if a.marks == 1 && mayGroup && !scientific {
		return EitherMark
	}
	return DecimalMark(marks.last)
}

func (a *Amount) cutExponent(text string) (rest string, found bool) {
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
func (a *Amount) readSuffix(text string) bool {
	text = WithoutFootnotes(text)
	if text == "" {
		return true
	}
	if len(text) > maxSuffix || strings.ContainsAny(text, "0123456789-–(/") {
		return false
	}
	word := strings.TrimSpace(text)
	small := strings.ToLower(word)
	a.letter = len(word) == 1 && word != "$"
	if a.letter && word == small && word != text {
		return false // a small letter that stands apart is a flag or a footnote, and its meaning is unknown
	}
	if a.Scale = scaleWords[senses[small]]; a.Scale != gdp.Unscaled {
		return true
	}
	const money = Dollars | scales
	words := Read(text)
	a.Scale = words.Scale
	return words.Said.Has(money) && !words.Said.Has(^(money | Current)) && !words.Unknown && !words.ScaleUnclear
}

// A MarkTally counts the numbers that can be read by one convention only.
type MarkTally struct{ points, commas int }

// Count takes in one number.
func (t *MarkTally) Count(a *Amount) {
	switch a.Shows {
	case DecimalPoint:
		t.points++
	case DecimalComma:
		t.commas++
	}
}

// Winner returns the convention of most numbers, or EitherMark if none has shown one.
func (t *MarkTally) Winner() DecimalMark {
	switch {
	case t.commas > t.points:
		return DecimalComma
	case t.points > 0:
		return DecimalPoint
	}
	return EitherMark
}
