package intake

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"gdprank/node/gdp"
)

// maxNotes bounds the rows that are neither header nor figures.
const maxNotes = 2000

// notes gathers what a table's titles and footers say. Each list holds distinct values: two are a question.
type notes struct {
	sheet
	count  int
	marked bool // a title or the header of the figures carries a footnote mark

	source      string
	monthFirst  bool // DataBank's footer has been seen
	dates       []gdp.Date
	dateErr     error
	years       []gdp.Year
	yearOfGDP   bool // a line that says GDP gives the year
	yearInTitle bool
	yearAhead   gdp.Year // the year of a line that calls it a forecast
	starAhead   bool     // a footnote says that * marks a forecast
	scales      []scale

	series    string // the first line that says GDP and names nothing else
	subject   string // the first title that names something else
	form      string // the first title that names a share, a change or a quarter of GDP
	forecasts string // the first line that speaks of them
	measures  []notedMeasure
}

type notedMeasure struct{ term, line string }

const (
	sourceWords  = `data sources?|sources?(?: de(?:s)? donn\S+es)?|data from database|fuente(?: de datos)?|quelle`
	updatedWords = `last update|mise \S+ jour|ltima actualizaci`
)

var (
	sourceLine = regexp.MustCompile(`(?i)^(?:` + sourceWords + `)\s*[:,][:,\s]*`)
	// A line that begins like this is never a row of figures, whatever stands in its other cells.
	noteStart = regexp.MustCompile(`(?i)^(?:#\s*[a-z]|©|sep=|(?:` + sourceWords + `|notes?|units?|scale|year)\s*(?::|$)|` +
		`(?:date de derni\S+ |\S?)(?:` + updatedWords + `)|(?:as of|updated|published|released?|exported|generated)\b)|:$`)
	// A line that begins like this is about the rows that carry its mark.
	footnoteStart = regexp.MustCompile(`^(?:[*†‡¹²³⁴-⁹]|\[[\w ]{1,7}\]|\(?(?:[a-z]|\d\d?)[./),] )`)
	allFigures    = regexp.MustCompile(`(?i)\ball (?:figures|values|amounts|data)\b`)

	updatedLine  = regexp.MustCompile(`(?i)` + updatedWords)
	releaseLine  = regexp.MustCompile(`(?i)\b(?:updated?|published|publication|released?|as.of|edition|vintage|database|outlook|weo|stand)\b`)
	downloadLine = regexp.MustCompile(`(?i)\b(?:accessed|retrieved|downloaded|extracted|exported|generated|created|printed)\b.*|(?:©|\bcopyright\b).*`)
	yearLine     = regexp.MustCompile(`(?i)\b(?:year|data for|figures for|are for|refers? to)\b`)
	scaleLine    = regexp.MustCompile(`(?i)\b(?:in|en) (?:thousand|mill|bill|trill|miles)`)
	amountInText = regexp.MustCompile(`(?i)(?:\$ ?[\d.,]+|\b\d{1,3}(?:[.,]\d+)*) ?(?:thousand|million|billion|trillion|bn|tn)\b`)
	oddScale     = regexp.MustCompile(`(?i)(?:\(|\bin |: ?)1[0,]+ (?:thousand|million|billion)|\b10\^\d`)
	daysAtEnd    = regexp.MustCompile(`\b\d{5}(?:\.\d+)?$`)
)

func isNote(r row) bool {
	for i := range r.cells {
		if cell := r.cell(i); cell != "" {
			return len(cell) > 1 && noteStart.MatchString(cell[:min(len(cell), maxText)])
		}
	}
	return false
}

// read takes in one title or footer.
func (n *notes) read(line string, isTitle bool) {
	n.count++
	line = strings.TrimLeft(line[:min(len(line), maxText)], "# ")
	n.marked = n.marked || isTitle && withoutFootnotes(line) != line
	n.starAhead = n.starAhead || strings.HasPrefix(line, "*") && meaningOf(line).forecast
	if line == "" || !isTitle && !n.marked && footnoteStart.MatchString(line) && !allFigures.MatchString(line) {
		return
	}
	// The day of a download says nothing about the figures.
	text := downloadLine.ReplaceAllString(line, "")
	isSource := sourceLine.MatchString(text)
	isRelease := isSource || releaseLine.MatchString(text) || updatedLine.MatchString(text)
	if isRelease && n.readDate(text) {
		text = datePattern.ReplaceAllString(text, "")
		isSource = isSource || strings.Contains(text, "Database") // the IMF's last line
	}
	if isSource {
		n.source = cmp.Or(n.source, strings.Trim(strings.ReplaceAll(sourceLine.ReplaceAllString(text, ""), "()", ""), " ,.("))
		n.monthFirst = n.monthFirst || strings.HasPrefix(strings.ToLower(text), "data from database")
	}
	m := meaningOf(amountInText.ReplaceAllString(text, ""))
	// A footer's years are exceptions once a title has given one, unless it reads like the title of a second table.
	if !isSource && (isTitle || !n.yearInTitle || !m.unknown && (m.gdp || m.stem == "")) &&
		(m.gdp || yearLine.MatchString(text) || !isRelease && !datePattern.MatchString(text) && (isTitle || !m.unknown)) {
		n.years = union(n.years, m.years...)
		n.yearOfGDP, n.yearInTitle = n.yearOfGDP || m.gdp && len(m.years) > 0, n.yearInTitle || isTitle && len(n.years) > 0
		if m.forecast && len(m.years) == 1 {
			n.yearAhead = m.years[0]
		}
	}
	if m.scale != unscaled && (m.gdp || !m.subject && (m.dollars || !m.unknown || scaleLine.MatchString(text))) {
		n.scales = union(n.scales, m.scale)
		if m.scaleOf != "" && !m.dollars {
			m.moneys = append(m.moneys, m.scaleOf)
		}
	}
	if m.scaleUnclear && m.gdp || oddScale.MatchString(text) {
		n.scales = union(n.scales, unscaled, ones)
	}
	switch {
	case m.subject && isTitle && !isSource:
		n.subject = cmp.Or(n.subject, line)
	case m.gdp:
		n.series = cmp.Or(n.series, line)
	}
	if m.form && m.gdp && isTitle && !isSource {
		n.form = cmp.Or(n.form, line)
	}
	if m.forecast {
		n.forecasts = cmp.Or(n.forecasts, line)
	}
	for _, term := range m.rulesOut() {
		n.measures = append(n.measures, notedMeasure{term, line})
	}
}

// readDate takes the release date from a line that is about the release, and reports whether there was one.
func (n *notes) readDate(line string) bool {
	text, promised := datePattern.FindString(line), updatedLine.MatchString(line)
	if text == "" && !n.epoch.IsZero() {
		text = daysAtEnd.FindString(line)
	}
	if text == "" && (!promised || !hasDigit(line)) {
		return false
	}
	date, err := n.parseDate(cmp.Or(text, line))
	switch twoWays := errors.Is(err, errTwoWays); {
	case err == nil || twoWays && n.monthFirst:
		n.dates = union(n.dates, date)
		return true
	case twoWays || promised:
		n.dateErr = err
	}
	return false
}

func union[T comparable](set []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(set, value) {
			set = append(set, value)
		}
	}
	return set
}
