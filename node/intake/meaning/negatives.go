package meaning

import (
	"cmp"
	"fmt"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/refusal"
)

// Negatives reads the accountant's form of a negative number, "(2.1)", among the figures of one table.
// Statisticians also put brackets round a doubtful figure. So they mean a minus only if no figure has a minus sign.
type Negatives struct{ bracketed, signed string } // the first figure of each form

// Signed returns a figure with its minus sign in front, if the series has negative figures.
func (n *Negatives) Signed(text string, series *Series) string {
	if series.Above >= 0 {
		return text
	}
	if size, ok := inBrackets(text); ok {
		n.bracketed = cmp.Or(n.bracketed, text)
		return "-" + size
	}
	if n.signed == "" && hasMinus(text) {
		n.signed = text
	}
	return text
}

// Err says why the brackets of a table cannot be read as minus signs, or is nil.
func (n *Negatives) Err() error {
	if n.bracketed == "" || n.signed == "" {
		return nil
	}
	return fmt.Errorf("the figure %s is in brackets but %s has a minus sign, so it is not clear that brackets mean a negative figure: "+
		"write each with a minus sign, or with none, and no brackets", refusal.Quote(n.bracketed), refusal.Quote(n.signed))
}

// inBrackets returns the number that brackets enclose, unless it is a year, or as short as the mark of a footnote: "(1)".
func inBrackets(text string) (size string, ok bool) {
	if !strings.HasPrefix(text, "(") || !strings.HasSuffix(text, ")") {
		return text, false
	}
	size = strings.TrimSpace(text[1 : len(text)-1])
	return size, len(size) > len("99") && PlainYear(size) == gdp.NoYear && !hasMinus(size) && IsAmount(size)
}

func hasMinus(text string) bool { return strings.IndexAny(text, "-−–") == 0 }
