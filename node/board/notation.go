package board

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"gdprank/node/gdp"
)

// A Notation spells the values of one board.
type Notation struct {
	Header         string // the title of a column of such values
	Rate           bool   // they are percentages, whose changes are in points
	symbol, suffix string
}

// Notation returns that of the board. One that is not built in has bare numbers.
func (b Board) Notation() Notation {
	n := Notation{Header: "VALUE", Rate: strings.Contains(b.Title+b.Unit, "%") || strings.Contains(strings.ToLower(b.Unit), "percent")}
	switch {
	case b.Coded:
	case strings.HasSuffix(b.Unit, "international dollars"):
		n.symbol = "Int$"
	case strings.HasSuffix(b.Unit, "dollars"):
		n.symbol = "$"
	case n.Rate:
		n.suffix = "%"
	}
	if b.ID == gdp.DefaultBoard {
		n.Header = "GDP"
	}
	return n
}

// Short rounds to two decimals of the largest scale that fits: $27.36 T, 1.43 B or -3.20%.
func (n Notation) Short(value float64) string {
	size := math.Abs(value)
	if n.suffix != "" {
		return n.spell(value, hundredths(size, 1))
	}
	for i, scale := range []int64{1e12, 1e9, 1e6} {
		if size >= float64(scale)*0.999995 { // what would round to 1000.00 of the next scale down
			return n.spell(value, fmt.Sprintf("%s %c", hundredths(size, scale), "TBM"[i]))
		}
	}
	if size < 0.01 {
		return n.spell(value, fmt.Sprintf("%.2g", size))
	}
	return n.spell(value, strings.TrimSuffix(Grouped(hundredths(size, 1)), ".00"))
}

// decimal returns a finite number in the digits that were published. Its FloatString rounds a half up, as the dashboard
// and spreadsheets do. The float nearest to 77.065 is below it, and would round down.
func decimal(value float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(value, 'e', -1, 64))
	return exact
}

// hundredths spells a number in a scale, with two decimals.
func hundredths(size float64, scale int64) string {
	return new(big.Rat).Quo(decimal(size), big.NewRat(scale, 1)).FloatString(2)
}

// Exact keeps every digit, for figures that may differ by little.
func (n Notation) Exact(value float64) string {
	return n.spell(value, Grouped(strconv.FormatFloat(math.Abs(value), 'f', -1, 64)))
}

func (n Notation) spell(value float64, digits string) string {
	if value < 0 {
		return "-" + n.symbol + digits + n.suffix
	}
	return n.symbol + digits + n.suffix
}

// Apart spells two figures so that they can be told apart.
func (n Notation) Apart(a, b float64) (string, string) {
	if a != b && n.Short(a) == n.Short(b) {
		return n.Exact(a), n.Exact(b)
	}
	return n.Short(a), n.Short(b)
}

// Change spells the step from one figure to another: in points for percentages, and otherwise in percent of the first.
// It gives nothing where that would mislead.
func (n Notation) Change(from, to float64) string {
	step := new(big.Rat).Sub(decimal(to), decimal(from))
	step.Abs(step)
	var sign string
	if to < from {
		sign = "-"
	} else if to > from || n.Rate {
		sign = "+"
	}
	switch {
	case n.Rate:
		return sign + step.FloatString(2) + " pt"
	case from <= 0 || to < 0:
		return ""
	}
	step.Quo(step, decimal(from))
	step.Mul(step, big.NewRat(100, 1))
	return sign + Grouped(step.FloatString(1)) + "%"
}

// Step is [Notation.Change] as a number, or nil.
func (n Notation) Step(from, to float64) *float64 {
	if n.Rate {
		return new(to - from)
	}
	percent := 100 * (to - from) / from
	if from <= 0 || to < 0 || math.IsInf(percent, 0) {
		return nil
	}
	return &percent
}

// Grouped puts commas between the thousands of a number that has no sign.
func Grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}
