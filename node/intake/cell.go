package intake

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"gdprank/node/gdp"
)

// A fault is what is wrong with one row or item, and the value that shows it. The zero fault is none.
type fault struct {
	value string
	err   error
}

func faultf(value, format string, args ...any) fault {
	return fault{value, errors.New(quote(value) + " " + fmt.Sprintf(format, args...))}
}

var (
	errNotACountry        = errors.New("not a country")
	errYearlessProjection = errors.New("a projection needs a year: give one")
)

// notACountry says why a text is none. If brief, nobody will see the message, so no suggestion is worked out.
func notACountry(text string, brief bool) fault {
	if brief {
		return fault{text, errNotACountry}
	}
	_, err := gdp.FindCountry(text)
	return fault{text, err}
}

var footnoteMark = regexp.MustCompile(`(?i)\s*(?:\[(?:(?:n|nb|note) ?)?(?:\d{1,3}|[a-z]{1,2})\]|[*†‡§¹²³⁰⁴-⁹]+)`)

// withoutFootnotes removes marks such as [1], [n 2] and *.
func withoutFootnotes(text string) string {
	if !strings.ContainsAny(text, "[*†‡§¹²³⁰⁴⁵⁶⁷⁸⁹") {
		return text
	}
	return footnoteMark.ReplaceAllString(text, "")
}

// trailingNote is a footnote as the IMF and Eurostat print them after a name: "India 2/", "Kosovo (1)".
var trailingNote = regexp.MustCompile(` (?:\d\d?/|\((?:\d\d?|[a-z])\))$`)

// findPlace looks up a cell, which may carry footnote marks.
func findPlace(cell string) gdp.Place {
	if cell == "" || len(cell) > 200 {
		return gdp.Place{}
	}
	place := gdp.FindPlace(cell)
	if place.Kind == gdp.IsUnknown {
		if bare := trailingNote.ReplaceAllString(withoutFootnotes(cell), ""); bare != cell {
			return gdp.FindPlace(bare)
		}
	}
	return place
}

// isBlank reports whether a cell says that there is no figure.
func isBlank(cell string) bool {
	if cell == "" || isDigit(cell[0]) || len(cell) > 30 {
		return cell == ""
	}
	switch strings.ToLower(strings.Trim(withoutFootnotes(cell), ".:-–—−… ")) {
	case "", "n/a", "na", "n.a", "#n/a", "nan", "no data", "null", "not available":
		return true
	}
	return false
}

func isAmount(cell string) bool {
	_, ok := scanAmount(cell)
	return ok
}

// parseClaim reads the projected key or column.
func parseClaim(text string) (gdp.Claim, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "":
		return gdp.Unstated, nil
	case "true", "yes", "y", "1", "1.0", "projected", "projection", "forecast":
		return gdp.Projection, nil
	case "false", "no", "n", "0", "0.0", "actual":
		return gdp.Actual, nil
	}
	return gdp.Unstated, fmt.Errorf("projected is %s: write true or false", quote(text))
}
