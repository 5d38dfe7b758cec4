// Package meaning reads one text at a time: as a number, a date, a place, or the words that describe some figures.
// It knows nothing of tables.
package meaning

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gdprank/node/gdp"
)

// Words are what a text says about the figures that it describes. No word cancels another: "not PPP" says PPP.
type Words struct {
	Said    Sense    // the senses of all its words
	Unknown bool     // some word is outside the vocabulary
	Base    gdp.Year // of constant prices

	Scale        gdp.Scale
	ScaleUnclear bool // it has two scales, or one with a number before it

	Years []gdp.Year
	Stem  string // its words without the years and what stands by them, so that "GDP 2022" and "GDP 2023" have the same
}

// Add takes in what another text says of the series of the same figures.
func (w *Words) Add(other Words) {
	w.Said |= other.Said
	w.Unknown = w.Unknown || other.Unknown
	if w.Base = cmp.Or(w.Base, other.Base); other.Base != gdp.NoYear && other.Base != w.Base {
		w.Said |= otherMeasure // no series has two
	}
}

const dollars = `(?:US|U\.S|\$|dollars|international (?:\$|dollar)|intl?\W|PPP)`

var (
	// "(2015 US$)", "at 2015 prices" and "2015=100" are how constant prices are written. So is a bare "GDP 2015 US$",
	// if publishers have used its year as a base.
	constantPrices = regexp.MustCompile(`(?i)(?:[(,;]|\b(?:in|of|at)\b) ?(?:19|20)\d\d ` + dollars +
		`|\b(?:19|20)\d\d prices|(?:prices|prix|precios|preisen|dollars|dólares) (?:of|de|von) (?:19|20)\d\d|\d ?= ?100\b|\b(?:1990|200[05]|201[0157]) ` + dollars)
	indexBase    = regexp.MustCompile(`= ?100\b`)
	realWithBase = regexp.MustCompile(`(?i)\breal (\d{4} GDP *(?:$|[($,\d]))`)

	// baseYearForms find the base year in a text that speaks of constant prices, the surest first.
	baseYearForms = []*regexp.Regexp{
		regexp.MustCompile(`(?i)(?:constant(?:s|es?)?|chained|\bbase|base.year|(?:prices|prix|precios|preisen|dollars|dólares) (?:of|de|von))(?: de)?[ _:(]*((?:19|20)\d\d)`),
		regexp.MustCompile(`(?i)((?:19|20)\d\d)\)?[ _]*(?:US|U\.S|\$|dollars|prices|constant|chained|= ?100\b)`),
	}
)

// Read returns what a header, a title or the name of a series says.
func Read(text string) (w Words) {
	text = realWithBase.ReplaceAllString(Opening(text), "constant $1")
	all := termsOf(text)
	var stem []string
	for i, t := range all {
		switch {
		case t.year != gdp.NoYear:
			w.Years = append(w.Years, t.year)
			continue
		case t.sense == Forecast, t.text == "f" && all.at(i-1).year != gdp.NoYear:
			w.Said |= Forecast
			continue
		case t.sense == yearFiller, t.text == "per" && all.at(i+1).sense == PerCapita:
			continue
		case t.sense == 0 || all.isLoneLetter(i):
			w.Unknown = w.Unknown || !StartsWithDigit(t.text)
		case t.sense.Has(scales):
			scale := scaleWords[t.sense]
			w.ScaleUnclear = w.ScaleUnclear || all.followsNumber(i) || w.Scale != gdp.Unscaled && w.Scale != scale
			w.Scale = scale
			fallthrough
		default:
			w.Said |= t.sense
		}
		stem = append(stem, t.text)
	}
	w.Stem = strings.Join(stem, " ")
	if w.Years != nil {
		w.readBaseYear(text)
		slices.Sort(w.Years)
		w.Years = slices.Compact(w.Years)
	}
	// In German and French a billion is 1e12, unless the word was copied from English.
	if (slices.Contains(stem, "bip") || slices.Contains(stem, "pib")) && strings.Contains(w.Stem+" ", "billion") && w.Scale == gdp.Billions {
		w.ScaleUnclear = true
	}
	return w
}

// readBaseYear keeps the base year of constant prices apart from the years of the figures.
func (w *Words) readBaseYear(text string) {
	if isDated := constantPrices.MatchString(text); isDated && w.Said.Has(Current) {
		w.Unknown = true // "Nominal GDP (2023 US$)" says both, so the figures must decide
	} else if isDated {
		w.Said |= Constant
	}
	if !w.Said.Has(Constant) {
		return
	}
	if indexBase.MatchString(text) && !w.Said.Has(Dollars) {
		w.Said |= otherMeasure
	}
	for _, form := range baseYearForms {
		if w.Base = yearIn(form, text); w.Base != gdp.NoYear {
			w.Said |= Based
			w.Stem += fmt.Sprint(" base ", w.Base)
			if i := slices.Index(w.Years, w.Base); i >= 0 {
				w.Years = slices.Delete(w.Years, i, i+1)
			}
			return
		}
	}
}
