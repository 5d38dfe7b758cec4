package meaning

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gdprank/node/gdp"
	"gdprank/node/intake/refusal"
)

// PlainYear reads four digits, and returns NoYear for any other text. It is the only work that most years need.
func PlainYear(text string) (year gdp.Year) {
	if len(text) != 4 {
		return gdp.NoYear
	}
	for _, b := range []byte(text) {
		if !isDigit(b) {
			return gdp.NoYear
		}
		year = year*10 + gdp.Year(b-'0')
	}
	if year < gdp.FirstYear || year > gdp.LastYear {
		return gdp.NoYear
	}
	return year
}

// yearIn returns the year that the group of a pattern finds in a text, or NoYear.
func yearIn(pattern *regexp.Regexp, text string) gdp.Year {
	if parts := pattern.FindStringSubmatch(text); parts != nil {
		return PlainYear(parts[1])
	}
	return gdp.NoYear
}

var dressedYear = regexp.MustCompile(`(?i)^(?:YR|FY|CY)? ?(\d{4})(?:[.,]0+| \[YR\d{4}\]| ?\(?(?:est\.?|e)\)?)?$`)

// ParseYear reads "2019", "2019.0", "YR2019", a date, or "none" for a yearless figure.
func ParseYear(text string) (gdp.Year, error) {
	if year := PlainYear(text); year != gdp.NoYear || strings.EqualFold(text, "none") {
		return year, nil
	}
	bare := strings.TrimSpace(WithoutFootnotes(text))
	if year := yearIn(dressedYear, bare); year != gdp.NoYear {
		return year, nil
	}
	if year := yearOfDate(bare); year != gdp.NoYear {
		return year, nil
	}
	return gdp.NoYear, refusal.Faultf(text, "is not a year from %d to %d", gdp.FirstYear, gdp.LastYear)
}

func yearOfDate(text string) gdp.Year {
	// "2019-04" is more likely a month's figure than a year's, and "2011-12" a fiscal year.
	if len(text) == len("2019-04") {
		return gdp.NoYear
	}
	if amount, ok := ScanAmount(text); ok && amount.IsPlain() { // most figures are spared the search
		return gdp.NoYear
	}
	date, err := ParseDate(text)
	if err != nil && !errors.Is(err, ErrTwoWays) {
		return gdp.NoYear
	}
	// A time with a zone is in the year that it shows, whatever year that is in UTC.
	if len(text) > len(time.DateOnly) && text[4] == '-' {
		return PlainYear(text[:4])
	}
	return PlainYear(strconv.Itoa(date.Time().Year()))
}

var earlyYear = regexp.MustCompile(`^(?:-\d{1,5}|\d{1,3}|1[0-7]\d\d)(?:\.0)?$`)

// IsEarlyYear reports whether a text is a year before gdp.FirstYear, as long histories have.
func IsEarlyYear(text string) bool { return earlyYear.MatchString(text) }

// ParseLastActual reads the last year before the forecasts: "2021" or "FY2021/22".
// Of two years it takes the earlier, so that no forecast is shown as fact.
func ParseLastActual(text string) (gdp.Year, error) {
	if IsBlank(text) || text == "0" {
		return gdp.NoYear, nil
	}
	digits := strings.TrimLeft(text, "FY ")
	if year := PlainYear(digits[:min(len(digits), 4)]); year != gdp.NoYear {
		return year, nil
	}
	return gdp.NoYear, refusal.Faultf(text, "should be the last year before the forecasts start: write that year")
}

var yearInBrackets = regexp.MustCompile(`^(.*\S)\s*\((\d{4})(?: est\.?)?\)$`)

// CutYear splits a figure that has its year after it: "1,234 (2021)". For any other text the year is NoYear.
func CutYear(text string) (figure string, year gdp.Year) {
	if parts := yearInBrackets.FindStringSubmatch(WithoutFootnotes(text)); parts != nil {
		return parts[1], PlainYear(parts[2])
	}
	return text, gdp.NoYear
}

const (
	noteNoun = `(?:data|figures?|values?|estimates?|est\.?|gdp)`
	noteLead = `(?:(?:the|latest|most recent|available|` + noteNoun + `|is|are|refers?|relates?|dates?|as|for|from|to|of|in|fiscal|year):? )*`
)

// yearNote is a note that says which year a figure is for. A citation, such as "IMF 2023", does not.
var yearNote = regexp.MustCompile(`(?i)^\(?` + noteLead + `(?:FY ?)?(\d{4})(?: ` + noteNoun + `)?(?:$|[.,;)])`)

// YearOfNote returns the year that a note gives its figure, "2021 data" or "Data are for 2021", or else NoYear.
func YearOfNote(text string) gdp.Year { return yearIn(yearNote, Opening(text)) }
