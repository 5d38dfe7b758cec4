package meaning

import (
	"fmt"
	"time"
	"unicode/utf8"

	"gdprank/node/gdp"
	"gdprank/node/intake/refusal"
)

// CheckSource returns why a source cannot be stored, if it cannot.
func CheckSource(source string) error {
	if len(source) > gdp.MaxSource {
		return fmt.Errorf("the source %w", refusal.Faultf(source, "is %d bytes long: shorten it to %d", len(source), gdp.MaxSource))
	}
	if !utf8.ValidString(source) {
		return fmt.Errorf("the source %w", refusal.Faultf(source, "is not UTF-8 text"))
	}
	return nil
}

// CheckAsOf keeps out a date in the future, which no true release could replace until it had passed.
func CheckAsOf(asOf gdp.Date, now time.Time) error {
	if asOf != gdp.Undated && asOf > gdp.DateOf(now.Add(24*time.Hour)) {
		return fmt.Errorf("as_of %s is more than a day ahead: give the date on which the figures were published", DayOf(asOf))
	}
	return nil
}

// ParseAsOf reads the release date of one figure.
func ParseAsOf(text string, now time.Time) (gdp.Date, error) {
	date, err := ParseDate(text)
	if err != nil {
		return gdp.Undated, fmt.Errorf("as_of %w: write it as 2024-10-24, 2024-10 or 2024-10-24T12:00:00Z", err)
	}
	return date, refusal.About(text, CheckAsOf(date, now))
}

// DayOf writes the day of a date, for a message.
func DayOf(date gdp.Date) string { return date.Time().Format(time.DateOnly) }
