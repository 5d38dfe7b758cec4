package meaning

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"gdprank/node/gdp"
	"gdprank/node/intake/refusal"
)

// ErrTwoWays is the error for a date such as 01/02/2024.
var ErrTwoWays = errors.New("could have the day or the month first")

const (
	monthName = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`
	dayNumber = `\d{1,2}(?:st|nd|rd|th)?`
)

var (
	dateInText = regexp.MustCompile(`(?i)\b(?:` + strings.Join([]string{
		`\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?`, // 2024-10-24T12:00:00Z
		`\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}`,          // 24.10.2024
		`\d{4}-\d\d`,                               // 2024-10
		`(?:` + dayNumber + `[ -])?` + monthName + `,?[ -](?:` + dayNumber + `,? )?\d{4}`, // 24 October 2024
		`\d{1,2}-` + monthName + `-\d\d`, // 24-Oct-24
	}, "|") + `)\b`)

	numericDate = regexp.MustCompile(`^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)(?:,? \d\d?:\d\d.*)?$`)

	// dateNoise is what dateLayouts lack: the "th" of a day, a month's letters after the third, and commas.
	dateNoise   = regexp.MustCompile(`(?i)(\d)(?:st|nd|rd|th)\b|\b([a-z]{3})[a-z]*\.?|,`)
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006-01-02 15:04:05", "2006-01-02 15:04", "2006-01-02T15:04:05",
		"2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700",
		"Jan 2006", "Jan-2006", "2 Jan 2006", "Jan 2 2006", "2-Jan-2006", "2-Jan-06",
	}
)

// FindDate returns the first part of a line that looks like a date, or nothing.
func FindDate(line string) string { return dateInText.FindString(line) }

// WithoutDates removes every part of a line that looks like a date.
func WithoutDates(line string) string { return dateInText.ReplaceAllString(line, "") }

// ParseDate reads a date as people and spreadsheets write them. A month stands for its first day.
// With ErrTwoWays it also returns the reading that has the month first.
func ParseDate(text string) (gdp.Date, error) {
	const longest = 50
	if len(text) > longest {
		return gdp.Undated, notADate(text)
	}
	if date, _, err := gdp.ParsePeriod(text); err == nil {
		return date, nil
	}
	if parts := numericDate.FindStringSubmatch(text); parts != nil {
		return parseNumericDate(text, parts[1:])
	}
	plain := dateNoise.ReplaceAllString(text, "$1$2")
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, plain); err == nil {
			return inRange(t, text)
		}
	}
	return gdp.Undated, notADate(text)
}

// parseNumericDate reads three numbers, of which the last is the year.
func parseNumericDate(text string, numbers []string) (gdp.Date, error) {
	yearLayout := "2006"
	if len(numbers[2]) == 2 {
		yearLayout = "06"
	}
	spaced := strings.Join(numbers, " ")
	monthFirst, monthErr := time.Parse("1 2 "+yearLayout, spaced)
	dayFirst, dayErr := time.Parse("2 1 "+yearLayout, spaced)
	switch {
	case monthErr == nil && dayErr == nil && !monthFirst.Equal(dayFirst):
		return gdp.DateOf(monthFirst), fmt.Errorf("%s %w", refusal.Quote(text), ErrTwoWays)
	case monthErr == nil:
		return inRange(monthFirst, text)
	case dayErr == nil:
		return inRange(dayFirst, text)
	}
	return gdp.Undated, notADate(text)
}

func inRange(t time.Time, text string) (gdp.Date, error) {
	if t.Year() < int(gdp.FirstYear) {
		return gdp.Undated, notADate(text)
	}
	return gdp.DateOf(t), nil
}

func notADate(text string) error { return fmt.Errorf("%s is not a date", refusal.Quote(text)) }
