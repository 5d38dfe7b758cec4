package render

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/wire"
)

// grouped puts commas between the thousands of a number that has no sign.
func grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}

// Number spells a count with commas.
func Number(n int) string { return grouped(strconv.Itoa(n)) }

// Count gives "1 figure" or "2,000 figures", for a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Year gives a figure's year, and says if it is a projection.
func Year(f wire.Figure) string {
	switch {
	case f.Year == nil:
		return "none"
	case f.Projected:
		return fmt.Sprint(*f.Year, " projected")
	}
	return strconv.Itoa(*f.Year)
}

// YearIfAny gives "" for nil.
func YearIfAny(year *int) string {
	if year == nil {
		return ""
	}
	return strconv.Itoa(*year)
}

// Source gives a figure's source, shortened for a table.
func Source(f wire.Figure) string {
	if f.Source == nil {
		return ""
	}
	return Shorten(*f.Source)
}

// Date gives a date of publication, with its time of day if it has one.
func Date(t *time.Time) string {
	if t == nil {
		return ""
	}
	return strings.TrimSuffix(t.UTC().Format(time.RFC3339), "T00:00:00Z")
}

// LocalTime gives a stamp in the user's zone.
func LocalTime(t time.Time) string { return t.Local().Format(time.DateTime) }

// joinNonEmpty joins with commas the parts that are not empty.
func joinNonEmpty(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// textIf gives the text if the condition holds, and otherwise "": an empty cell, or a part that a line leaves out.
func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Shell quotes a word of a command that the user may paste.
func Shell(word string) string {
	if shellSafe.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Countries gives "1 country" or "12 countries".
func Countries(n int) string {
	if n == 1 {
		return "1 country"
	}
	return Number(n) + " countries"
}

// Years spells a run of years, which may be one or none.
func Years(first, last *int) string {
	if first == nil || last == nil || *first == *last {
		return cmp.Or(YearIfAny(first), YearIfAny(last))
	}
	return fmt.Sprintf("%d-%d", *first, *last)
}

// Text gives "" for nil.
func Text(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

// Publisher names where figures come from as briefly as it can.
func Publisher(publisher, source *string) string {
	return cmp.Or(Text(publisher), Shorten(Text(source)), "no source")
}

// List joins the first few items with commas, and counts the rest.
func List(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(items[:most], ", "), Number(len(items)-most))
	}
	return strings.Join(items, ", ")
}

// A Unit spells the values of one board.
type Unit struct {
	Header  string // the title of a column of such values
	symbol  string // of the currency, if it is one
	percent bool
}

// BoardID returns the id of the board that a flag names, which may be by a code, in capitals, or not at all.
func BoardID(flag string) string {
	b, _ := board.Find(cmp.Or(flag, gdp.DefaultBoard))
	return cmp.Or(b.ID, flag)
}

// UnitOf returns the unit of a board, or of the default one if the id is empty. A board that is not built in has bare numbers.
func UnitOf(id string) Unit {
	b := board.Held(BoardID(id))
	u := Unit{Header: "VALUE"}
	switch {
	case strings.HasSuffix(b.Unit, "international dollars"):
		u.symbol = "Int$"
	case strings.HasSuffix(b.Unit, "dollars"):
		u.symbol = "$"
	case strings.HasSuffix(b.Unit, "percent"):
		u.percent = true
	}
	if b.ID == gdp.DefaultBoard {
		u.Header = "GDP"
	}
	return u
}

// Short rounds to two decimals of the largest scale that fits: $27.36 T, 1.43 B or -3.20%.
func (u Unit) Short(value float64) string {
	size := math.Abs(value)
	if u.percent {
		return u.spell(value, hundredths(size, 1))
	}
	for i, scale := range []int64{1e12, 1e9, 1e6} {
		if size >= float64(scale)*0.999995 { // what would round to 1000.00 of the next scale down
			return u.spell(value, fmt.Sprintf("%s %c", hundredths(size, scale), "TBM"[i]))
		}
	}
	if size < 0.01 {
		return u.spell(value, fmt.Sprintf("%.2g", size))
	}
	return u.spell(value, strings.TrimSuffix(grouped(hundredths(size, 1)), ".00"))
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
func (u Unit) Exact(value float64) string {
	return u.spell(value, grouped(strconv.FormatFloat(math.Abs(value), 'f', -1, 64)))
}

func (u Unit) spell(value float64, digits string) string {
	return textIf(value < 0, "-") + u.symbol + digits + textIf(u.percent, "%")
}

// Apart spells two figures so that they can be told apart.
func (u Unit) Apart(a, b float64) (string, string) {
	if a != b && u.Short(a) == u.Short(b) {
		return u.Exact(a), u.Exact(b)
	}
	return u.Short(a), u.Short(b)
}

// Change spells the step from one figure to another: in points for percentages, and otherwise in percent of the first.
// It gives nothing where that would mislead.
func (u Unit) Change(from, to float64) string {
	step := new(big.Rat).Sub(decimal(to), decimal(from))
	step.Abs(step)
	var sign string
	if to < from {
		sign = "-"
	} else if to > from || u.percent {
		sign = "+"
	}
	switch {
	case u.percent:
		return sign + step.FloatString(2) + " pt"
	case from <= 0 || to < 0:
		return ""
	}
	step.Quo(step, decimal(from))
	step.Mul(step, big.NewRat(100, 1))
	return sign + grouped(step.FloatString(1)) + "%"
}
