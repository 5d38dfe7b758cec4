package intake

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
)

const (
	sourceWords  = `data sources?|sources?(?: de(?:s)? donn\S+es)?|data from database|fuente(?: de datos)?|quelle`
	updatedWords = `last update|mise \S+ jour|ltima actualizaci`
	releaseWords = `^(?:date de derni\S+ |\S?)(?:` + updatedWords + `)|^(?:as of|updated|published|released?|exported|generated|downloaded)\b`
)

// What a line is about.
var (
	noteStart    = regexp.MustCompile(`(?i)^(?:#\s*[a-z]|©|sep=)|^(?:` + sourceWords + `|notes?|units?|scale|year)\s*(?::|$)|.:$|` + releaseWords)
	fileLine     = regexp.MustCompile(`(?i)^(?:©|sep=)|` + releaseWords)
	sourceLine   = regexp.MustCompile(`(?i)^(?:` + sourceWords + `)\s*[:,][:,\s]*`)
	updatedLine  = regexp.MustCompile(`(?i)` + updatedWords)
	releaseLine  = regexp.MustCompile(`(?i)\b(?:updated?|published|publication|released?|as.of|edition|vintage|database|outlook|weo|stand)\b|` + updatedWords)
	yearLine     = regexp.MustCompile(`(?i)\b(?:year|data for|figures for|are for|refers? to)\b`)
	scaleLine    = regexp.MustCompile(`(?i)\b(?:in|en) (?:thousand|mill|bill|trill|miles)`)
	footnoteLine = regexp.MustCompile(`^(?:[*†‡¹²³⁴-⁹]|\[[\w ]{1,7}\]|\(?(?:[a-z]|\d\d?)[./),] )`)
	allFigures   = regexp.MustCompile(`(?i)\ball (?:figures|values|amounts|data)\b`)
)

// Parts of a line.
var (
	// The day of a download and the year of a copyright say nothing about the figures.
	downloadPart = regexp.MustCompile(`(?i)\b(?:accessed|retrieved|downloaded|extracted|exported|generated|created|printed)\b.*|(?:©|\bcopyright\b).*`)
	// "Economies above $1 trillion" gives no scale.
	amountPart = regexp.MustCompile(`(?i)(?:\$ ?[\d.,]+|\b\d{1,3}(?:[.,]\d+)*) ?(?:thousand|million|billion|trillion|bn|tn)\b`)
	// "(100 million USD)" and "10^6" are scales that are not read.
	oddScalePart = regexp.MustCompile(`(?i)(?:\(|\bin |: ?)1[0,]+ (?:thousand|million|billion)|\b10\^\d`)
	// The mark of a footnote stands at the start of a line or of a sentence.
	footnotePart = regexp.MustCompile(`(?:^|[.;] +)([*†‡§¹²³⁴-⁹]+|\[[\w ]{1,7}\]|\(?(?:[a-z]|\d\d?)[./),] )[:,]? *`)
)

// A note is a title or a footer that may describe the figures.
type note struct {
	text    string
	isTitle bool
	words   meaning.Words // with Unknown set only if the unknown words are about the figures
	scale   gdp.Scale     // that it gives them
}

// notes is what the titles and footers have said. A list holds each value once, so more than one means that they disagree.
type notes struct {
	lines []note

	source    string
	publisher string     // whose notice a footer has
	dates     []gdp.Date // of the release
	dateErr   error      // why a line about the release gave no date

	years          []gdp.Year
	yearWithSeries bool                // a line that names a series gives a year
	footnoteYears  map[string]gdp.Year // for the figures that carry a mark, by meaning.MarkKey
	forecastYear   gdp.Year            // a year that a line calls a forecast
	starIsForecast bool                // a footnote says that * marks one

	titleMarked bool // a title or the label carries a footnote mark, so a footnote may be about all figures
	titleDated  bool // a title has given a year
	monthFirst  bool // DataBank's footer has been seen, and its dates have the month first
}

func hasMark(text string) bool { return meaning.WithoutFootnotes(text) != text }

func (n *notes) read(line string, isTitle bool) {
	line = strings.Clone(strings.TrimLeft(meaning.Opening(line), "# "))
	n.titleMarked = n.titleMarked || isTitle && hasMark(line)
	n.starIsForecast = n.starIsForecast || strings.HasPrefix(line, "*") && meaning.Read(line).Said.Has(meaning.Forecast)
	if strings.HasPrefix(line, "©") {
		n.publisher = cmp.Or(n.publisher, publisherOf(line))
	}
	if !isTitle {
		for _, at := range footnotePart.FindAllStringSubmatchIndex(line, -1) { // "a. Data are for 2021. b. …"
			if y := meaning.YearOfNote(line[at[1]:]); y != gdp.NoYear {
				n.footnoteYears[meaning.MarkKey(line[at[2]:at[3]])] = y
			}
		}
		if footnoteLine.MatchString(line) && !n.titleMarked && !allFigures.MatchString(line) { // it is about some rows
			return
		}
	}
	text, isSource := n.readRelease(downloadPart.ReplaceAllString(line, ""))
	if !isSource {
		n.readYears(text, isTitle)
	}
	words := readWords(amountPart.ReplaceAllString(line, ""))
	l := note{text: line, isTitle: isTitle, words: words}
	if !words.Unknown || words.Said.Has(meaning.Subjects|meaning.Moneys) || scaleLine.MatchString(text) {
		l.scale = words.Scale
	}
	l.words.ScaleUnclear = words.ScaleUnclear && words.Said.Has(meaning.Subjects) || oddScalePart.MatchString(text)
	// A title is about the figures, unless it is only about the file or its source. A footer is if it gives their scale.
	isAboutFigures := !isSource && l.scale != gdp.Unscaled
	if isTitle {
		isAboutFigures = !isSource && !fileLine.MatchString(line) || words.Said.Has(meaning.AnyWord) || words.Scale != gdp.Unscaled
	}
	l.words.Unknown = words.Unknown && isAboutFigures
	n.lines = append(n.lines, l)
}

// readRelease takes the source and the date from a line, and returns it without that date.
func (n *notes) readRelease(text string) (rest string, isSource bool) {
	isSource = sourceLine.MatchString(text)
	if (isSource || releaseLine.MatchString(text)) && n.readDate(text) {
		text = meaning.WithoutDates(text)
		isSource = isSource || strings.Contains(text, "Database") // the last line of the IMF's files
	}
	if isSource {
		name := strings.ReplaceAll(sourceLine.ReplaceAllString(text, ""), "()", "") // where the date was
		n.source = cmp.Or(n.source, strings.Trim(name, " ,.("))
		n.monthFirst = n.monthFirst || strings.HasPrefix(strings.ToLower(text), "data from database")
	}
	return text, isSource
}

// readDate takes the date from a line that is about the release, and reports whether there was one.
func (n *notes) readDate(text string) bool {
	written := meaning.FindDate(text)
	promised := updatedLine.MatchString(text) && meaning.HasDigit(text)
	if written == "" && !promised {
		return false
	}
	day, err := meaning.ParseDate(cmp.Or(written, text))
	twoWays := errors.Is(err, meaning.ErrTwoWays)
	if err == nil || twoWays && n.monthFirst {
		n.dates = withNew(n.dates, day)
		return true
	}
	if twoWays || promised {
		n.dateErr = err
	}
	return false
}

// readYears takes the years of a line, if they are those of all the figures.
func (n *notes) readYears(text string, isTitle bool) {
	words := readWords(text)
	namesSeries := words.Said.Has(meaning.DomesticProduct | meaning.Population)
	// Once a title has given a year, a footer's years are exceptions, unless it reads like the title of a second table.
	isException := n.titleDated && !isTitle && (words.Unknown || !namesSeries && words.Stem != "")
	isAboutElse := releaseLine.MatchString(text) || meaning.FindDate(text) != "" || !isTitle && words.Unknown
	if len(words.Years) == 0 || isException || isAboutElse && !namesSeries && !yearLine.MatchString(text) {
		return
	}
	n.years = withNew(n.years, words.Years...)
	n.yearWithSeries, n.titleDated = n.yearWithSeries || namesSeries, n.titleDated || isTitle
	if words.Said.Has(meaning.Forecast) && len(words.Years) == 1 {
		n.forecastYear = words.Years[0]
	}
}

// A description is all the words about one series of a table.
type description struct {
	words   meaning.Words
	against []string // the lines that name another series
	unknown []string // the texts with unknown words
	naming  string   // the first line that names the series

	scales       []gdp.Scale // that the lines give
	scaleUnclear bool
}

// describe adds the titles and footers to the words that stand by some figures. What a line says that the table's
// other series say too, is about those: "GDP and growth" stands above a column of each.
func (n *notes) describe(wanted *meaning.Series, own meaning.Words, all []heldSeries) description {
	const kinds = meaning.Subjects | meaning.Measures
	var others meaning.Sense
	for _, s := range all {
		said := wordsOf(s.columns, s.rows).Said
		others |= said & (kinds | meaning.Forms)
		if said&kinds&^own.Said == 0 { // "PPP" may be about a column of GDP (PPP), but is not only about one per capita
			others |= said
		}
	}
	if others.Has(meaning.Forms | meaning.Growth) {
		others |= meaning.Forms
	}
	others &^= own.Said | wanted.Subject&meaning.DomesticProduct
	hasSubject := own.Said.Has(meaning.DomesticProduct | meaning.Population)

	hasRival := others.Has(meaning.Subjects &^ meaning.DomesticProduct)
	if !hasSubject && !own.Said.Has(wanted.Marks()) { // a title is then all that says what the figures are
		others &^= meaning.Subjects
	}

	d := description{words: own}
	for _, l := range n.lines {
		words := l.words
		if !l.isTitle && (wanted.IsSpeltOutBy(own) || board.GDP.Series.IsSpeltOutBy(own)) { // a footer that seems to differ is then about something else
			words = meaning.Words{Unknown: words.Unknown}
		}
		words.Said &^= others | meaning.Label
		if !wanted.IsMoney() && own.Said.Has(wanted.Marks()) && !l.words.Said.Has(wanted.Marks()) {
			words.Said &^= meaning.Moneys
		}
		// Beside a header that names the series, other subjects and forms are only words that are not understood.
		aside := meaning.Subjects | meaning.Forms
		if l.isTitle && !hasSubject {
			aside = 0
		} else if l.isTitle && words.Said.Has(wanted.Subject) {
			aside = meaning.Subjects
		}
		words.Unknown = words.Unknown || l.isTitle && words.Said.Has(aside&wanted.Unwanted())
		words.Said &^= aside & wanted.Unwanted()

		d.words.Add(words)
		switch {
		case wanted.IsRuledOutBy(words):
			d.against = append(d.against, l.text)
		case words.Said.Has(wanted.Subject):
			d.naming = cmp.Or(d.naming, l.text)
		}
		if words.Unknown {
			d.unknown = append(d.unknown, l.text)
		}
		// The scale of "GDP in billions" is not that of GDP per capita, nor that of "billions of dollars" a population's.
		said := l.words.Said
		namesThese := said.Has(wanted.Subject) && said.HasAll(own.Said&kinds&wanted.Subject)
		isForOthers := said.Has(meaning.Subjects) && !namesThese || said.Has(meaning.Dollars) && !wanted.IsMoney()
		if d.scaleUnclear = d.scaleUnclear || l.words.ScaleUnclear; l.scale != gdp.Unscaled && !isForOthers {
			d.scales = withNew(d.scales, l.scale)
		}
	}
	if d.words.Said.Has(wanted.Marks()) && d.words.Said.HasAll(wanted.Marks()) && !d.words.Unknown && !hasRival {
		d.words.Said |= wanted.Subject // "Growth", with nothing else that could be growing
	}
	return d
}
