package meaning

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gdprank/node/gdp"
	"gdprank/node/intake/refusal"
)

var footnoteMark = regexp.MustCompile(`(?i)\s*(?:\[(?:(?:n|nb|note) ?)?(?:\d{1,3}|[a-z]{1,2})\]|[*†‡§¹²³⁰⁴-⁹]+)`)

// WithoutFootnotes removes marks such as [1], [n 2] and *.
func WithoutFootnotes(text string) string {
	if !strings.ContainsAny(text, "[*†‡§¹²³⁰⁴⁵⁶⁷⁸⁹") {
		return text
	}
	return footnoteMark.ReplaceAllString(text, "")
}

// FootnoteMarks returns the marks in a text, each as MarkKey leaves it.
func FootnoteMarks(text string) (marks []string) {
	text = Opening(text)
	for _, mark := range append(footnoteMark.FindAllString(text, 4), trailingNote.FindAllString(text, 1)...) {
		marks = append(marks, MarkKey(mark))
	}
	return marks
}

// MarkKey makes the ways of writing one mark the same: "[1]", "¹", "(1)" and "1/".
func MarkKey(mark string) string {
	return strings.Clone(strings.Trim(norm.NFKD.String(mark), "[]()./,: "))
}

// IsBlank reports whether a text says that there is no figure.
func IsBlank(text string) bool {
	return text == "" || !isDigit(text[0]) && isWordForBlank(text)
}

var blankWords = []string{"", "n/a", "na", "n.a", "#n/a", "nan", "no data", "null", "not available"}

func isWordForBlank(text string) bool {
	const longest = 30
	if len(text) > longest {
		return false
	}
	word := strings.Trim(WithoutFootnotes(text), ".:-–—−… ")
	return slices.ContainsFunc(blankWords, func(blank string) bool { return strings.EqualFold(blank, word) })
}

// ParseClaim reads whether a figure is projected.
func ParseClaim(text string) (gdp.Claim, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "":
		return gdp.Unstated, nil
	case "true", "yes", "y", "1", "1.0", "projected", "projection", "forecast":
		return gdp.Projection, nil
	case "false", "no", "n", "0", "0.0", "actual":
		return gdp.Actual, nil
	}
	return gdp.Unstated, refusal.Faultf(text, "does not say whether the figure is projected: write true or false")
}
