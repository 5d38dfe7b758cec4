package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gdprank/node/board"
	"gdprank/node/check"
	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/ranking"
	"gdprank/node/reference"
)

// This file decides whether figures are of the wanted series: first by their words, and then by their sizes.

// judgeWords refuses a table whose words name another series. For any other, it returns those of the gathered figures.
func (t *table) judgeWords() (description, error) {
	rows := &rowSeries{}
	if t.kept != nil {
		rows = t.kept[0]
	}
	all := t.seriesWithFigures()
	d := t.describeSeries(t.Series, t.values, rows, all)
	others := slices.DeleteFunc(slices.Clone(t.allSeries), func(s *rowSeries) bool { return !s.hasFigures })
	says, texts := "it says", d.against
	switch {
	case t.onlyLists || t.Series.IsRuledOutBy(t.values[0].says):
		says, texts = "its columns hold", nil
		for _, r := range t.groups {
			texts = append(texts, r[0].name())
		}
	case t.Series.ByCode && t.kept == nil && !slices.ContainsFunc(others, func(s *rowSeries) bool { return s.code != "" }):
		says, texts = "it has no column of codes, only", slices.Concat(t.header, t.body)[0].Filled()
	case t.kept == nil && t.bad.Count == 0 && len(others) > 0, t.bestScore == 0 && t.kept != nil && len(others) > 1 && len(t.passedOver) > 0:
		// Those that are nearest to the wanted series come first.
		slices.SortStableFunc(others, func(a, b *rowSeries) int {
			return cmp.Compare(b.words.Said&t.Series.Subject, a.words.Said&t.Series.Subject)
		})
		says, texts = "it holds", nil
		for _, s := range others[:min(len(others), 20)] {
			texts = withNew(texts, s.name)
		}
	case t.Series.ByCode:
		if i := slices.IndexFunc(t.kept, func(s *rowSeries) bool { return s.unit != rows.unit }); i >= 0 {
			return d, refusal.New(refusal.Wrong, "the rows of %s are in different units, such as %s, so they cannot be ranked: keep those of one",
				t.Series.Board, refusal.QuoteAll([]string{rows.unit, t.kept[i].unit})).Having(refusal.FoundFigures)
		}
		return d, nil
	case fitOf(t.Series, d.words) != differs:
		return d, nil
	case texts == nil:
		says, texts = "it says only", []string{t.nameOfSeries(&d)}
	}
	refused := refusal.New(refusal.Wrong, "the table has no series of %s: %s %s", t.Series.Title, says, refusal.QuoteAll(texts))
	if says == "it says" {
		refused.Detail += ". If that line is not about the figures, or only says what they are not, remove it"
	}
	refused.Boards = t.boardsThatTake(all)
	return d, refused.Having(refusal.FoundOtherSeries)
}

// A heldSeries is some columns and some rows, which meet in the figures of one series.
type heldSeries struct {
	columns columnGroup
	rows    *rowSeries
}

// seriesWithFigures lists the series of the table, less those that the same words describe.
func (t *table) seriesWithFigures() (all []heldSeries) {
	const most = 500
	type key struct {
		said    meaning.Sense
		base    gdp.Year
		unknown bool
	}
	seen := map[key]bool{}
	for _, columns := range t.groups {
		isChosen := columns[0].index == t.values[0].index
		for i := 0; i < len(t.allSeries) && (isChosen || i < most) && len(all) < most; i++ {
			rows := t.allSeries[i]
			words := wordsOf(columns, rows)
			if k := (key{words.Said, words.Base, words.Unknown}); !seen[k] && !rows.isOther && (rows.hasFigures || !isChosen) {
				seen[k], all = true, append(all, heldSeries{columns, rows})
			}
		}
	}
	return all
}

// describeSeries returns all the words about one series of the table. Where a publisher's code settles it, the titles
// and footers are not asked.
func (t *table) describeSeries(wanted *meaning.Series, columns columnGroup, rows *rowSeries, all []heldSeries) description {
	own := wordsOf(columns, rows)
	if wanted.ByCode || rows.byCode && t.layout != general {
		own.Unknown = false
		return description{words: own}
	}
	d := t.notes.describe(wanted, own, all)
	if t.layout != general { // its titles are the publisher's own
		d.words.Unknown, d.unknown = own.Unknown, nil
	}
	if rows.words.Unknown {
		d.unknown = append(d.unknown, rows.name)
	}
	if columns[0].says.Unknown {
		d.unknown = append(d.unknown, columns.name())
	}
	return d
}

// boardsThatTake returns the other built-in boards whose series the table names, or else the first few of its codes.
// A table that names no series is the default board's.
func (t *table) boardsThatTake(all []heldSeries) (ids []string) {
	candidates := slices.Clone(board.BuiltIn)
	for _, s := range all {
		if base := t.describeSeries(board.Constant(gdp.NoYear).Series, s.columns, s.rows, nil).words.Base; base != gdp.NoYear && len(candidates) < 20 {
			candidates = append(candidates, board.Constant(base))
		}
	}
	for _, b := range candidates {
		takes := func(s heldSeries) bool {
			if b.Series.IsRuledOutBy(wordsOf(s.columns, s.rows)) {
				return false
			}
			words := t.describeSeries(b.Series, s.columns, s.rows, all).words
			fit := fitOf(b.Series, words)
			return fit == named && !s.rows.words.Unknown || fit == silent && !words.Unknown && b.ID == board.GDP.ID && s.columns[0].index == t.values[0].index
		}
		if (t.onlyLists || b.ID != t.Series.Board) && slices.ContainsFunc(all, takes) {
			ids = withNew(ids, b.ID)
		}
	}
	if ids != nil || t.onlyLists {
		return ids
	}
	const mostCodes = 10
	for _, s := range t.allSeries[:min(len(t.allSeries), 100*mostCodes)] {
		if s.hasFigures && len(ids) < mostCodes && s.code != "" && s.code != t.Series.Board {
			if b, err := board.Find(s.code); err == nil && b.Coded {
				ids = withNew(ids, b.ID)
			}
		}
	}
	return ids
}

// nameOfSeries returns the words in which the table comes nearest to naming its series: in its rows, else its header,
// else its notes.
func (t *table) nameOfSeries(d *description) string {
	switch subject := t.Series.Subject; {
	case t.kept != nil && (t.kept[0].byCode || t.kept[0].words.Said.Has(subject)):
		return t.kept[0].name
	case t.values[0].says.Said.Has(subject):
		return t.values.name()
	}
	return refusal.Clip(d.naming, 200)
}

// fewestToConfirm is how many countries must match to confirm what the words suggest.
const fewestToConfirm = 3

// checkWords says what is not understood, or not said, of the figures. It is nil if all is clear, or if the figures
// confirm what the words suggest.
func (f *finisher) checkWords() *check.Suspicion {
	wanted, fit := f.Series, fitOf(f.Series, f.words)
	d, witnesses := &check.Suspicion{ClearedBy: fewestToConfirm}, f.figures
	switch {
	case f.foreign != nil:
		var currencies []string
		for _, s := range f.kept {
			if s.currency != "" && len(currencies) < 10 {
				currencies = withNew(currencies, s.currency)
			}
		}
		if len(currencies) == 1 || f.words.Unknown && fit != named { // one currency throughout is that of the figures
			f.refuse("", "the currency column says %s for %s: if the figures are in that currency, convert them; "+
				"if they are in %s, say so in their header", refusal.QuoteAll(currencies), f.foreign[0].Country.Name(), wanted.UnitName)
			return nil
		}
		d.ClearedBy, witnesses = 0, f.foreign
		d.Reason = fmt.Sprintf("the currency column says %s, and the figures do not show that it only names each country's money. "+
			"If they are all in %s, say so in their header", refusal.QuoteAll(currencies), wanted.UnitName)
	case f.guessed || wanted.ByCode || f.kept == nil:
		return nil
	case f.words.Unknown && !f.words.Said.Has(meaning.DomesticProduct|meaning.Population):
		d.ClearedBy, witnesses = 0, nil
		d.Reason = fmt.Sprintf("the words %s are not understood, and none says that the figures are %s. If they are, say so in their header",
			refusal.QuoteAll(f.unknown), wanted.Title)
	case f.words.Unknown:
		d.Reason = fmt.Sprintf("the words %s are not understood, and the figures do not show that they are %s. If they are, remove those words",
			refusal.QuoteAll(f.unknown), wanted.Title)
		if len(f.unknown) == 1 && f.values[0].says.Unknown {
			d.Reason += ", or pass column=" + refusal.Quote(f.values.name())
		}
	case fit == vague:
		d.Reason = fmt.Sprintf("the table says only %s, and the figures do not show that it is %s. If it is, say so in its header",
			refusal.Quote(f.nameOfSeries(&f.description)), wanted.Title)
		if d.Boards = f.boardsThatTake([]heldSeries{{f.values, f.kept[0]}}); d.Boards != nil {
			d.Reason += ". To have it taken at its word, pass board=" + strings.Join(d.Boards, " or board=")
			d.Needs = []string{"board"}
		}
	default:
		return nil
	}
	m := reference.Identify(wanted.Board, witnesses)
	if !m.IsNear() || !f.isOwn(m) || m.Countries < fewestToConfirm && m.Figures < ranking.TableSize {
		return d
	}
	if f.unknown != nil {
		f.remark("the words %s are not understood: taken as %s, since the figures are near the World Bank's", refusal.QuoteAll(f.unknown), wanted.Title)
	}
	return nil
}

// isOwn reports whether figures are nearest to the wanted series, as they stand.
func (r *request) isOwn(m reference.Match) bool { return m.Board == r.Series.Board && m.Power == 0 }

// checkFigures compares figures with the reference, and returns any suspicion. Figures that match nothing must at
// least be large enough.
func (v *verdict) checkFigures(figures []gdp.Observation) *check.Suspicion {
	match := reference.Identify(v.Series.Board, figures)
	isTable, isOther := match.Countries >= ranking.TableSize, match.IsNear() && !v.isOwn(match)
	if isTable && isOther {
		return v.mismatch(match)
	}
	if !isTable || !match.IsNear() {
		v.checkSize()
	}
	if isOther && match.Figures >= fewestToConfirm { // no cause for a refusal, but advice in one
		s := v.mismatch(match)
		s.Reason = "the countries are too few to be sure, but " + s.Reason
		if v.causes.Asks("unit") {
			return s
		}
		v.remark("%s", s.Reason)
	}
	if outliers := match.Outliers(figures); isTable && v.isOwn(match) && outliers != nil {
		var texts []string
		for _, o := range outliers[:min(len(outliers), 5)] {
			texts = append(texts, nameAndYear(o)+" is "+gdp.InWords(o.Value))
		}
		return &check.Suspicion{ClearedBy: v.countCountries(gdp.CountryCodes), Reason: fmt.Sprintf(
			"some figures are over %d times off the World Bank's, though others are near: %s. Check their scale, and that the codes are of ISO 3166-1",
			reference.FarOff, strings.Join(texts, "; "))}
	}
	return nil
}

// mismatch says which series or scale figures seem to have, and the option that would take them so.
func (v *verdict) mismatch(match reference.Match) *check.Suspicion {
	b := board.Held(match.Board)
	s := &check.Suspicion{ClearedBy: ranking.TableSize, Reason: "the figures match the World Bank's " + b.Series.Title}
	var options []string
	if b.ID != v.Series.Board {
		s.Reason += ", which has the board " + b.ID
		if !v.result.Allows(b) {
			s.Reason += ", though the table says otherwise"
			return s
		}
		s.Needs, s.Boards, options = []string{"board"}, []string{b.ID}, []string{"board=" + b.ID}
	}
	if match.Power != 0 {
		s.Reason += ", but are " + check.ScaleWords(match.Power)
		if right, ok := v.result.Scale.Times(match.Power); ok {
			s.Needs, options = append(s.Needs, "unit"), append(options, "unit="+b.Series.UnitFor(right))
		} else {
			s.Reason += ": correct the scale where it is written"
		}
	}
	if options != nil {
		s.Reason += ": pass " + strings.Join(options, " and ")
	}
	return s
}
