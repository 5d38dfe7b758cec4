package intake

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"gdprank/node/gdp"
)

// maxPhrase is the most words in a phrase of the vocabulary; maxText, the most bytes of a text that are read for words.
const (
	maxPhrase = 3
	maxText   = 2000
)

// wordsOf splits a text into small letters without accents, numbers and signs: "GDP_2019 (US$)" is gdp, 2019, us, $.
func wordsOf(text string) []string {
	var (
		spaced strings.Builder
		last   rune
	)
	for _, r := range norm.NFKD.String(withoutFootnotes(text[:min(len(text), maxText)])) {
		switch {
		case unicode.Is(unicode.Mn, r):
			continue
		case r == '%' || unicode.Is(unicode.Sc, r):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == unicode.ReplacementChar:
			if unicode.IsDigit(r) != unicode.IsDigit(last) || unicode.IsUpper(r) && unicode.IsLower(last) {
				spaced.WriteByte(' ')
			}
			spaced.WriteRune(unicode.ToLower(r))
		default:
			spaced.WriteByte(' ')
		}
		last = r
	}
	return strings.Fields(spaced.String())
}

func keyOf(text string) string { return strings.Join(wordsOf(text), " ") }

func roleOf(header string) role {
	if header == "" || len(header) > 60 || isDigit(header[0]) {
		return noRole
	}
	return roles[keyOf(header)]
}

// A term is a phrase of the vocabulary, or one word outside it.
type term struct {
	text  string
	sense sense
}

func termsOf(text string) (terms []term) {
	for words := wordsOf(text); len(words) > 0; {
		n := min(len(words), maxPhrase)
		for n > 1 && senses[strings.Join(words[:n], " ")] == unknownSense {
			n--
		}
		phrase := strings.Join(words[:n], " ")
		terms, words = append(terms, term{phrase, senses[phrase]}), words[n:]
	}
	return terms
}

// A meaning is what a header, a series cell or a title says about its figures.
type meaning struct {
	gdp, dollars, current bool
	forecast              bool
	scale                 scale
	scaleUnclear          bool   // two scales, or one with a number before it
	scaleOf               string // an unknown word that the scale counts: "billions of kronor"
	years                 []gdp.Year
	measures              []string // terms with the sense otherMeasure
	moneys                []string // terms with the sense otherMoney
	form                  bool     // a term has the sense otherForm
	subject               bool     // a term has the sense otherSubject
	other                 bool     // some term rules the figures out
	unknown               bool     // some word is outside the vocabulary
	filled                bool     // some term is a filler
	stem                  string   // the terms, less years and what stands by them
}

// explicit reports whether the text says in full that it is GDP in current US dollars.
func (m meaning) explicit() bool { return m.gdp && m.dollars && m.current }

// rulesOut returns the terms that rule the figures out wherever they stand.
func (m meaning) rulesOut() []string { return slices.Concat(m.measures, m.moneys) }

// onlyMoney reports whether the text is a scale, a word for dollars, or both.
func (m meaning) onlyMoney() bool {
	return (m.dollars || m.scale != unscaled) && !m.scaleUnclear && !m.unknown && !m.other && !m.filled && !m.gdp && !m.forecast
}

var (
	// "2015 US$", "2015 prices" and "2015=100" are how constant prices are written.
	baseYear = regexp.MustCompile(`(?i)(?:[(,]|\b(?:in|of|at)\b) ?(?:19|20)\d\d (?:US|U\.S|\$|dollars|prices)|\d ?= ?100\b`)
	// A series code may have a database's name or a country before it, and a frequency after it.
	embeddedCode = regexp.MustCompile(`(?i)(?:\w+_)?NY[._]GDP[._]MKTP[._]CD\b|\b(?:\w+\.)?(NGDPD|NGDP|PPPGDP)(?:\.A)?\b`)
	// Any other code of these families is another series.
	otherCode = regexp.MustCompile(`(?i)NY[._]G[DN]P[._]|\bNGDP(?:_[RD]|[DR]?P)`)
)

// spellOut replaces series codes by the words that they stand for.
func spellOut(text string) string {
	return embeddedCode.ReplaceAllStringFunc(text, func(code string) string {
		return " " + seriesCodes[strings.ToUpper(cmp.Or(embeddedCode.FindStringSubmatch(code)[1], "NY.GDP.MKTP.CD"))] + " "
	})
}

func meaningOf(text string) (m meaning) {
	if year, ok := plainYear(text); ok {
		return meaning{years: []gdp.Year{year}}
	}
	text = text[:min(len(text), maxText)]
	text = spellOut(text)
	m.other = otherCode.MatchString(text)
	terms := termsOf(text)
	var stem []string
	for i, t := range terms {
		var before, after term
		if i > 0 {
			before = terms[i-1]
		}
		if i+1 < len(terms) {
			after = terms[i+1]
		}
		_, afterYear := plainYear(before.text)
		year, isYear := plainYear(t.text)
		switch {
		case isYear:
			if !slices.Contains(m.years, year) {
				m.years = append(m.years, year)
			}
		case t.sense == forecastSense || t.text == "f" && afterYear:
			m.forecast = true
		case t.sense == yearFiller:
			m.filled = true
		case otherMeasure <= t.sense && t.sense <= otherForm && slices.Contains(terms[max(0, i-3):i], term{text: "not"}):
		case t.sense >= thousandSense && len(t.text) == 1 && len(terms) > 1 &&
			before.sense != dollarSense && before.sense != gdpSense && after.sense != dollarSense:
			m.unknown, stem = true, append(stem, t.text) // a lone letter is a scale only beside money
		default:
			m.take(t, before.text != "" && isDigit(before.text[0]) && !afterYear)
			stem = append(stem, t.text)
		}
		if t.sense == unknownSense && !isDigit(t.text[0]) &&
			(before.sense >= thousandSense && after.text == "" || before.text == "of" && i > 1 && terms[i-2].sense >= thousandSense) {
			m.scaleOf = t.text
		}
	}
	if len(m.years) > 0 && !m.current && baseYear.MatchString(text) {
		m.take(term{"constant", otherMoney}, false)
		stem = append(stem, "constant")
	}
	// A billion is 1e12 in German and French, unless it was copied from English.
	if (slices.Contains(stem, "bip") || slices.Contains(stem, "pib")) && (slices.Contains(stem, "billion") || slices.Contains(stem, "billions")) {
		m.scaleUnclear = true
	}
	m.stem = strings.Join(stem, " ")
	return m
}

func (m *meaning) take(t term, afterNumber bool) {
	switch t.sense {
	case unknownSense:
		m.unknown = true
	case filler:
		m.filled = true
	case gdpSense:
		m.gdp = true
	case dollarSense:
		m.dollars = true
	case currentSense:
		m.current = true
	case otherMeasure:
		m.other, m.measures = true, append(m.measures, t.text)
	case otherMoney:
		m.other, m.moneys = true, append(m.moneys, t.text)
	case otherForm:
		m.other, m.form = true, true
	case otherSubject:
		m.other, m.subject = true, true
	case otherLabel:
		m.other = true
	default:
		s := thousands + scale(t.sense-thousandSense)
		m.scaleUnclear = m.scaleUnclear || afterNumber || m.scale != unscaled && m.scale != s
		m.scale = s
	}
}
