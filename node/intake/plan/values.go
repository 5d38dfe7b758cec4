package plan

import (
	"slices"

	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
)

// A Choice is the columns that the figures are read from, and what is known of the others.
type Choice struct {
	Values  Run
	Why     string   // those were chosen
	Rivals  []string // if the request must say which column is meant: the names to choose from
	Guessed bool     // nothing in the header suggests that the values are the wanted series

	Others     []ValueColumn // of other series
	OtherWords []string      // what those hold, such as "ppp", which a title may then mention without meaning the figures

	unchosen []Run
}

// chooseValues picks the columns of the wanted series, or the ones with the header that the request gives.
func (t *sample) chooseValues(header string, hasHeader bool) (Choice, error) {
	var (
		choice      Choice
		usable      []Run
		otherLabels []string // of the other series that have figures
	)
	all := t.runs()
	for _, run := range all {
		if run[0].Says.Other {
			choice.addOther(run)
			if t.hasDigits(run) {
				otherLabels = append(otherLabels, run[0].Label)
			}
		} else if t.mayHoldFigures(run) || !hasHeader && t.mayHoldNegatives(run) {
			usable = append(usable, run)
		}
	}
	if len(usable) == 0 && !hasHeader { // so that the refusal names the cells that are not figures
		usable = slices.DeleteFunc(slices.Clone(all), func(run Run) bool { return !t.any(run[0].Column, looksNumeric) })
	}
	if header != "" {
		values, err := t.runCalled(header, all, usable)
		if err == nil {
			choice.take(values, all, "the request names it")
		}
		return choice, err
	}

	usable, bestFit := t.best(usable)
	if bestFit == unknownFit && otherLabels != nil {
		return choice, OtherSeries(t.series, "its columns hold", otherLabels)
	}
	if len(usable) == 0 {
		return choice, t.noFigures()
	}
	choice.take(usable[0], all, whyChosen[bestFit])
	choice.Guessed = bestFit == unknownFit && hasHeader
	if len(usable) > 1 || choice.Guessed || choice.Values[0].Says.Unknown {
		choice.Rivals = names(usable)
	}
	// Asking for a column by its header would be no use if another has the same.
	if len(usable) > 1 && slices.IndexFunc(choice.Rivals, func(name string) bool { return name != choice.Rivals[0] }) < 0 {
		return choice, sameHeader(len(usable), choice.Rivals[0])
	}
	return choice, nil
}

var whyChosen = [...]string{
	unknownFit: "it is the only column of numbers",
	plainFit:   "its header says that it holds values, and no other names the series",
	namedFit:   "its header names the series, or is a year",
}

func (c *Choice) take(values Run, all []Run, why string) {
	c.Values, c.Why = values, why
	for _, run := range all {
		if run[0].Index == values[0].Index && len(run) == len(values) {
			continue
		}
		// The request may have picked one year of a run.
		rest := slices.DeleteFunc(slices.Clone(run), func(v ValueColumn) bool { return v.Index == values[0].Index })
		c.unchosen = append(c.unchosen, rest)
	}
}

func (c *Choice) addOther(run Run) {
	c.Others = append(c.Others, run...)
	says := run[0].Says
	c.OtherWords = append(c.OtherWords, says.Measures...)
	// A title's "PPP" may be about a column of GDP (PPP), but is not only about one of GDP per capita (PPP).
	if says.Measures == nil && !says.Subject {
		c.OtherWords = append(c.OtherWords, says.Moneys...)
	}
}

// best keeps the runs whose labels fit best, and of those the ones with numbers, if any has them.
func (t *sample) best(runs []Run) (best []Run, bestFit fit) {
	for _, run := range runs {
		bestFit = max(bestFit, run.fit())
	}
	best = slices.DeleteFunc(runs, func(run Run) bool { return run.fit() < bestFit })
	if slices.ContainsFunc(best, t.hasDigits) {
		best = slices.DeleteFunc(best, func(run Run) bool { return !t.hasDigits(run) })
	}
	return best, bestFit
}

// runCalled returns the column with the given header, or the columns that have it beside their years.
func (t *sample) runCalled(header string, all, usable []Run) (Run, error) {
	var matches []Run
	key := meaning.Key(header)
	for _, run := range all {
		if meaning.Key(run.Name()) == key {
			matches = append(matches, run)
			continue
		}
		for _, v := range run {
			if meaning.Key(v.Name()) == key {
				matches = append(matches, Run{v})
			}
		}
	}
	switch {
	case len(matches) == 0:
		return nil, noSuchColumn(header, usable)
	case len(matches) > 1:
		return nil, sameHeader(len(matches), header)
	case matches[0][0].Says.Other:
		return nil, OtherSeries(t.series, "that column holds", []string{matches[0][0].Label})
	}
	return matches[0], nil
}

func sameHeader(columns int, header string) error {
	return refusal.New(refusal.Wrong, "%d columns are called %s: give each a header of its own",
		columns, refusal.Quote(header)).Having(refusal.FoundFigures)
}

func noSuchColumn(header string, usable []Run) error {
	refused := &refusal.Error{Kind: refusal.Wrong, Columns: names(usable), Found: refusal.FoundTable}
	if len(usable) == 0 {
		refused.Found = refusal.FoundNothing
		refused.Add("", "no column of values is called %s, and no other holds figures", refusal.Quote(header))
		return refused
	}
	refused.Add("column", "no column of values is called %s: pass column=NAME with one of %s",
		refusal.Quote(header), refusal.QuoteAll(refused.Columns))
	return refused
}

func (t *sample) noFigures() error {
	var labels []string
	for _, c := range t.columns {
		if c.Label != "" {
			labels = append(labels, c.Label)
		}
	}
	if labels == nil {
		return refusal.New(refusal.Wrong, "no column of %s figures was found: give the table a header such as country,year,%[1]s",
			t.series.Name)
	}
	return refusal.New(refusal.Wrong, "no column of %s figures was found among %s: if one holds them, name it %s",
		t.series.Name, refusal.QuoteAll(labels), t.series.Name)
}

// OtherSeries refuses a table that holds something else, and quotes the texts that say so.
func OtherSeries(wanted *meaning.Series, says string, texts []string) error {
	return refusal.New(refusal.Wrong, "the table has no series of %s: %s %s",
		wanted.Title, says, refusal.QuoteAll(texts)).Having(refusal.FoundOtherSeries)
}
