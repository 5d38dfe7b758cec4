package meaning

import (
	"cmp"
	"regexp"
	"strings"

	"gdprank/node/gdp"
)

// trailingNote is a footnote as the IMF and Eurostat print them after a name: "India 2/", "Kosovo (1)".
var trailingNote = regexp.MustCompile(` (?:\d\d?/|\((?:\d\d?|[a-z])\))$`)

var labelledCode = regexp.MustCompile(`(?s)^([A-Z0-9_.]{1,40}): +(.+)$`)

// CutCode splits a code from its label, as SDMX writes them: "USA: United States". Any other text is all label.
func CutCode(text string) (code, label string, ok bool) {
	if strings.Contains(text, ": ") {
		if parts := labelledCode.FindStringSubmatch(Opening(text)); parts != nil {
			return parts[1], parts[2], true
		}
	}
	return "", text, false
}

// Place looks up a code or a name, which may carry footnote marks, or both together: "USA: United States".
func Place(text string) gdp.Place {
	const longest = 200
	if text == "" || len(text) > longest {
		return gdp.Place{}
	}
	place := gdp.FindPlace(text)
	if place.Kind != gdp.IsUnknown {
		return place
	}
	if code, label, ok := CutCode(text); ok {
		return cmp.Or(gdp.FindPlace(code), gdp.FindPlace(label))
	}
	if bare := trailingNote.ReplaceAllString(WithoutFootnotes(text), ""); bare != text {
		return gdp.FindPlace(bare)
	}
	return place
}
