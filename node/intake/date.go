package intake

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gdprank/node/gdp"
)

var errTwoWays = errors.New("could have the day or the month first")

const monthName = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`

var (
	// datePattern finds what may be a date in a line of text.
	datePattern = regexp.MustCompile(`(?i)\b(?:\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}-\d\d|` +
		`(?:\d{1,2}(?:st|nd|rd|th)?[ -])?` + monthName + `,?[ -](?:\d{1,2}(?:st|nd|rd|th)?,? )?\d{4}|\d{1,2}-` + monthName + `-\d\d)\b`)
	numericDate = regexp.MustCompile(`^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)(?:,? \d\d?:\d\d.*)?$`)
	dateNoise   = regexp.MustCompile(`(?i)(\d)(?:st|nd|rd|th)\b|\b([a-z]{3})[a-z]*\.?|,`)

	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006-01-02 15:04:05", "2006-01-02 15:04", "2006-01-02T15:04:05",
		"2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700",
		"Jan 2006", "Jan-2006", "2 Jan 2006", "Jan 2 2006", "2-Jan-2006", "2-Jan-06",
	}
)

// parseDate reads a date as people and spreadsheets write them. A month stands for its first day.
// With errTwoWays it also returns the reading that has the month first.
func (s sheet) parseDate(text string) (gdp.Date, error) {
	if len(text) > 50 {
		return gdp.Undated, notADate(text)
	}
	if date, _, err := gdp.ParsePeriod(text); err == nil {
		return date, nil
	}
	if days, err := strconv.ParseFloat(text, 64); err == nil && !s.epoch.IsZero() && days > float64(gdp.LastYear) && days < 1e5 {
		return gdp.DateOf(s.epoch.AddDate(0, 0, int(days))), nil
	}
	if m := numericDate.FindStringSubmatch(text); m != nil {
		year := "2006"[4-len(m[3]):]
		monthFirst, notMonthFirst := time.Parse("1 2 "+year, strings.Join(m[1:], " "))
		dayFirst, notDayFirst := time.Parse("2 1 "+year, strings.Join(m[1:], " "))
		switch {
		case notMonthFirst == nil && notDayFirst == nil && !monthFirst.Equal(dayFirst):
			return gdp.DateOf(monthFirst), fmt.Errorf("%s %w", quote(text), errTwoWays)
		case notMonthFirst == nil:
			return inRange(monthFirst, text)
		case notDayFirst == nil:
			return inRange(dayFirst, text)
		}
	}
	plain := dateNoise.ReplaceAllString(text, "$1$2")
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, plain); err == nil {
			return inRange(t, text)
		}
	}
	return gdp.Undated, notADate(text)
}

func inRange(t time.Time, text string) (gdp.Date, error) {
	if t.Year() < int(gdp.FirstYear) {
		return gdp.Undated, notADate(text)
	}
	return gdp.DateOf(t), nil
}

func notADate(text string) error { return fmt.Errorf("%s is not a date", quote(text)) }

// parseAsOf reads the as_of of one figure.
func (q *request) parseAsOf(s sheet, text string) (gdp.Date, error) {
	date, err := s.parseDate(text)
	if err != nil {
		return gdp.Undated, fmt.Errorf("as_of %w: write it as 2024-10-24, 2024-10 or 2024-10-24T12:00:00Z", err)
	}
	return date, q.checkAsOf(date)
}

// plainYear reads four digits. It is the only work that most year cells need.
func plainYear(text string) (year gdp.Year, ok bool) {
	if len(text) != 4 {
		return gdp.NoYear, false
	}
	for _, b := range []byte(text) {
		if !isDigit(b) {
			return gdp.NoYear, false
		}
		year = year*10 + gdp.Year(b-'0')
	}
	return year, gdp.FirstYear <= year && year <= gdp.LastYear
}

var yearPattern = regexp.MustCompile(`(?i)^(?:YR|FY|CY)? ?(\d{4})(?:[.,]0+| \[YR\d{4}\]| ?\(?(?:est\.?|e)\)?)?$`)

// parseYear reads "2019", "2019.0", "YR2019", a date, or "none" for a yearless figure.
func (s sheet) parseYear(text string) (gdp.Year, error) {
	if year, ok := plainYear(text); ok {
		return year, nil
	}
	if strings.EqualFold(text, "none") {
		return gdp.NoYear, nil
	}
	bare := strings.TrimSpace(withoutFootnotes(text))
	if m := yearPattern.FindStringSubmatch(bare); m != nil {
		if year, ok := plainYear(m[1]); ok {
			return year, nil
		}
	}
	// "2019-04" is more likely a month's figure than a year's, and "2011-12" a fiscal year.
	if date, err := s.parseDate(bare); (err == nil || errors.Is(err, errTwoWays)) && len(bare) != len("2019-04") {
		day := date.Time()
		// A sheet's date is a count of days, so a mistyped year would be one too; a real one starts or ends a month.
		isCount := strings.Trim(bare, "0123456789.") == "" && strings.Count(bare, ".") < 2
		if len(bare) > 10 && bare[4] == '-' { // the year where it was written, not in UTC
			day, _ = time.Parse(time.DateOnly, bare[:10])
		}
		if year, ok := plainYear(strconv.Itoa(day.Year())); ok && (!isCount || day.Day() == 1 || day.AddDate(0, 0, 1).Day() == 1) {
			return year, nil
		}
	}
	return gdp.NoYear, fmt.Errorf("%s is not a year from %d to %d", quote(text), gdp.FirstYear, gdp.LastYear)
}
