package meaning

import (
	"errors"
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
		"1/2/2006", "2/1/2006", "1/2/06", "2/1/06", // as numericDate leaves them
	}
)

// FindDate returns the first part of a line that looks like a date, or nothing.
func FindDate(line string) string { return dateInText.FindString(line) }

// WithoutDates removes every part of a line that looks like a date.
func WithoutDates(line string) string { return dateInText.ReplaceAllString(line, "") }

// ParseDate reads a date as people and spreadsheets write them. A month stands for its first day.
// With ErrTwoWays it also returns the reading that has the month first.
func ParseDate(text string) (date gdp.Date, err error) {
	const longest = 50
	var plain string
	if len(text) <= longest {
		if date, _, err := gdp.ParsePeriod(text); err == nil {
			return date, nil
		}
		plain = dateNoise.ReplaceAllString(numericDate.ReplaceAllString(text, "$1/$2/$3"), "$1$2")
	}
	for _, layout := range dateLayouts {
		t, err := time.Parse(layout, plain)
		if err != nil || t.Year() < int(gdp.FirstYear) {
			continue
		}
		if date != gdp.Undated && date != gdp.DateOf(t) {
			return date, refusal.Faultf(text, "%w", ErrTwoWays)
		}
		date = gdp.DateOf(t)
	}
	if date == gdp.Undated {
		err = refusal.Faultf(text, "is not a date")
	}
	return date, err
}
