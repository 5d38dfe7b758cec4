package meaning

import (
	"strings"
	"unicode"

	"gdprank/node/gdp"

	"golang.org/x/text/unicode/norm"
)

const (
	// MaxText is how many bytes of a text are read for words.
	MaxText = 2000

	maxPhrase = 4 // words in a phrase of the vocabulary
)

// Opening returns as much of a text as is read for words.
func Opening(text string) string { return text[:min(len(text), MaxText)] }

// wordsOf splits a text into small letters without accents, numbers and signs: "GDP_2019 (US$)" is gdp, 2019, us, $.
func wordsOf(text string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range norm.NFKD.String(WithoutFootnotes(Opening(text))) {
		switch {
		case unicode.Is(unicode.Mn, r): // an accent
			continue
		case r == '%' || unicode.Is(unicode.Sc, r): // a currency sign
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == unicode.ReplacementChar:
			if startsWord(last, r) {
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

// startsWord finds the joins in "GDP2019" and "gdpPercap".
func startsWord(last, r rune) bool {
	return unicode.IsDigit(r) != unicode.IsDigit(last) || unicode.IsLower(last) && unicode.IsUpper(r)
}

// Key reduces a text to its words, so that case, accents and punctuation do not count.
func Key(text string) string { return strings.Join(wordsOf(text), " ") }

// Index turns lists of phrases, separated by commas, into a lookup by Key. It also adds each phrase as a save in the
// wrong encoding leaves it, with U+FFFD for every accented letter.
func Index[T comparable](lists map[T]string) map[string]T {
	byKey := map[string]T{}
	for value, list := range lists {
		for phrase := range strings.SplitSeq(list, ",") {
			byKey[Key(phrase)] = value
			if len(strings.TrimSpace(phrase)) > 3 { // too little would be left of a shorter one
				byKey[Key(strings.Map(loseAccent, phrase))] = value
			}
		}
	}
	return byKey
}

func loseAccent(r rune) rune {
	if 'À' <= r && r <= 'ÿ' {
		return '\ufffd'
	}
	return r
}

// A term is a phrase of the vocabulary, or one word outside it, which has no sense.
type term struct {
	text  string
	sense Sense
	year  gdp.Year // if it is one
}

// terms are the terms of one text, in order.
type terms []term

// termsOf takes the longest phrase that the vocabulary has at each word.
func termsOf(text string) (all terms) {
	words := wordsOf(text)
	for len(words) > 0 {
		n := min(len(words), maxPhrase)
		for n > 1 && senses[strings.Join(words[:n], " ")] == 0 {
			n--
		}
		phrase := strings.Join(words[:n], " ")
		all = append(all, term{phrase, senses[phrase], PlainYear(phrase)})
		words = words[n:]
	}
	return all
}

// at returns a term, or the zero term beyond either end.
func (all terms) at(i int) term {
	if i < 0 || i >= len(all) {
		return term{}
	}
	return all[i]
}

// isLoneLetter reports whether a term is a letter such as m or b among other words, with no money beside it
// to make it a scale.
func (all terms) isLoneLetter(i int) bool {
	if !all[i].sense.Has(scales) || len(all[i].text) > 1 || len(all) == 1 {
		return false
	}
	return !all.at(i-1).sense.Has(Dollars|DomesticProduct|Population) && !all.at(i+1).sense.Has(Dollars)
}

// followsNumber reports whether a number other than a year stands before a term: "100 million".
func (all terms) followsNumber(i int) bool {
	before := all.at(i - 1)
	return StartsWithDigit(before.text) && before.year == gdp.NoYear
}
