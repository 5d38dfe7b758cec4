package door

import (
	"fmt"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
)

// Terms are what a write is judged by.
type Terms struct {
	Tolerance Tolerance
	// Unproven, if set, is a reason to doubt the write unless its figures agree with the evidence.
	Unproven string
	// Force lets in a write that would be doubted.
	Force bool
	// UnchangedSince, if set, refuses a write that would replace a figure accepted after it, unless that figure's
	// id is in Except. Force does not lift this.
	UnchangedSince gdp.Date
	Except         []string
}

// A Doubt is the refusal of a write that is probably a mistake.
type Doubt struct {
	Needs    []string     // the options that may mend it, "force" among them
	Compared []Comparison // the worst few
	// Values is set if the figures are far from the evidence, and Series if they seem, as a table, to be of another series.
	Values, Series bool
	// Unproven is set if [Terms.Unproven] is one of the causes.
	Unproven bool
	// Scale is the power of a thousand by which the figures must be multiplied to fit, or 0 if none explains them.
	Scale int
	// Boards are those that would take the write.
	Boards []string

	causes []string // the one about values comes first
}

func (d *Doubt) Error() string {
	causes := slices.Clone(d.causes)
	if d.Values {
		causes[0] += fmt.Sprintf(". If the held figures are the wrong ones, retract %s", d.Compared[0].Held.ID)
	}
	return strings.Join(causes, ". Also, ")
}

// Advise adds a sentence to a doubt about values.
func (d *Doubt) Advise(sentence string) { d.causes[0] += ". " + sentence }

// Offer sets the boards that would take the write.
func (d *Doubt) Offer(boards ...string) {
	if d.Boards == nil {
		d.Needs = slices.Insert(d.Needs, 0, "board")
	}
	d.Boards = boards
}

// A Changed is the refusal of a write that would replace figures accepted after [Terms.UnchangedSince].
type Changed struct {
	Figures  int
	By       []string     // the ids of those figures, up to maxChangedBy
	Compared []Comparison // the first few
}

const maxChangedBy = 1000

func (c *Changed) Error() string {
	first := c.Compared[0]
	return fmt.Sprintf("it would replace %s accepted after it was first sent: %s, accepted at %s",
		plural(c.Figures, "figure"), sideBySide(first), first.Held.Stamp.Time().Format("2006-01-02 15:04:05 UTC"))
}

// Judge returns nil for a write that may be stored, and otherwise a [*Changed] or a [*Doubt].
// The updates are those of the rows on the board.
func Judge(board ranking.Board, rows []ranking.CountryRow, updates []ranking.CountryUpdate, terms Terms) error {
	if terms.UnchangedSince != 0 {
		if changed := changedSince(updates, terms); changed.Figures > 0 {
			return &changed
		}
	}
	if terms.Force {
		return nil
	}
	var doubt Doubt
	match := Compare(board, rows, terms.Tolerance)
	doubt.checkValues(match, terms.Tolerance)
	isTable := rows[0].Class.Is(ranking.InTable)
	if isTable && !doubt.Values {
		doubt.checkNewYears(board, rows, terms.Tolerance)
	}
	if terms.Unproven != "" && !match.Agrees() {
		doubt.causes, doubt.Unproven = append(doubt.causes, terms.Unproven), true
	}
	if isTable {
		doubt.checkReplacements(updates)
	}
	if doubt.causes == nil {
		return nil
	}
	doubt.Needs = append(doubt.Needs, "force")
	return new(doubt)
}

func changedSince(updates []ranking.CountryUpdate, terms Terms) (changed Changed) {
	check := func(sent, held ranking.Figure) {
		if !held.Exists() || held.Stamp <= terms.UnchangedSince || slices.Contains(terms.Except, held.ID) {
			return
		}
		changed.Figures++
		if len(changed.Compared) < listed {
			changed.Compared = append(changed.Compared, Comparison{sent, held})
		}
		if len(changed.By) < maxChangedBy && !slices.Contains(changed.By, held.ID) {
			changed.By = append(changed.By, held.ID)
		}
	}
	for _, update := range updates {
		eachOutcome(update, func(o outcome) { check(o.sent, o.replaced) })
		check(update.After.Latest, newlyHidden(update))
	}
	return changed
}

// checkValues doubts figures that are far from the evidence.
func (d *Doubt) checkValues(match Match, tolerance Tolerance) {
	var cause string
	switch {
	case match.Disagrees():
		cause = fmt.Sprintf("only %d of the %d figures that this node also holds are within %.0f%% of its own",
			match.Close, match.Shared, 100*(tolerance.Table-1))
	case match.Far > 0:
		match.worst = match.worst[:min(len(match.worst), match.Far)]
		cause = fmt.Sprintf("%s over %g times off what this node holds", areOf(match.Far, match.Shared), tolerance.Figure)
	case match.Shared >= ranking.TableSize && 2*match.Distant > match.Shared:
		cause = fmt.Sprintf("%d of %d figures are over %g times off what this node holds", match.Distant, match.Shared, tolerance.Many)
	default:
		return
	}
	d.Series = match.Disagrees()
	d.addValues(cause, match, tolerance)
}

// checkNewYears doubts a table's years after the last that has evidence, if they are off by more than the years
// between could explain. One country's series can jump, so a single figure gets the square of its usual room.
func (d *Doubt) checkNewYears(board ranking.Board, rows []ranking.CountryRow, tolerance Tolerance) {
	wide := tolerance
	wide.Figure *= tolerance.Figure
	match := compareNewYears(board, rows, wide)
	const offLatest = "%s over %g times off the latest that this node holds"
	switch {
	case match.Countries >= ranking.TableSize && 2*match.Distant > match.Shared:
		d.addValues(fmt.Sprintf(offLatest, areOf(match.Distant, match.Shared), wide.Many), match, tolerance)
	case match.Far > 0:
		match.worst = match.worst[:min(len(match.worst), match.Far)]
		d.addValues(fmt.Sprintf(offLatest, areOf(match.Far, match.Shared), wide.Figure), match, tolerance)
	}
}

// addValues adds a cause about values, with the worst figures and what may be wrong.
func (d *Doubt) addValues(cause string, match Match, tolerance Tolerance) {
	cause += ": " + worstFew(match.worst)
	d.Compared, d.Values, d.Scale = match.worst, true, match.scale(tolerance)
	switch {
	case d.Scale != 0:
		d.Needs = append(d.Needs, "unit")
		cause += ". The scale seems wrong: " + scaleWords(d.Scale)
	case d.Series:
		cause += ". It may be another series, such as " + tolerance.Mistakes + ", or have the wrong years"
	default:
		cause += ". Check the scale and the year, and that it is not of another series, such as " + tolerance.Mistakes
	}
	d.causes = append(d.causes, cause)
}

// checkReplacements doubts a table that would win only because it does not say when it was published, or for which year.
func (d *Doubt) checkReplacements(updates []ranking.CountryUpdate) {
	var overDated, overYears []Comparison
	for _, update := range updates {
		if !mayWinByOmission(update) {
			continue
		}
		eachOutcome(update, func(o outcome) {
			switch {
			case !o.replaced.Exists():
			case o.sent.Year != o.replaced.Year:
				overYears = append(overYears, Comparison{o.sent, o.replaced})
			case !o.sent.Class.Is(ranking.Dated) && o.replaced.Class.Is(ranking.Dated):
				overDated = append(overDated, Comparison{o.sent, o.replaced})
			}
		})
	}
	if overDated != nil {
		d.add("as_of", overDated, "the table has no release date, so it would replace %s with a date, however much newer they are: %s. "+
			"Pass the date on which it was published, in the form as_of=2024-04")
	}
	if overYears != nil {
		d.add("year", overYears, "the table names no year, so it would hide %s with a year: %s. "+
			"Pass the year that it is for, in the form year=2023, and if it has no release date, that too, in the form as_of=2024-04")
	}
}

// mayWinByOmission reports whether a figure has no year, or has no date while some held one has.
func mayWinByOmission(update ranking.CountryUpdate) bool {
	holdsDated := false
	for class, figures := range update.Before.Best {
		holdsDated = holdsDated || len(figures) > 0 && ranking.Class(class).Is(ranking.Dated)
	}
	return slices.ContainsFunc(update.Sent, func(row ranking.CountryRow) bool {
		return row.Figures[0].Year == gdp.NoYear || holdsDated && !row.Class.Is(ranking.Dated)
	})
}

func (d *Doubt) add(option string, replaced []Comparison, format string) {
	var largest []Comparison
	for _, c := range replaced {
		largest = keepLargest(largest, c, func(c Comparison) float64 { return ranking.Change{From: c.Held, To: c.Sent}.Size() })
	}
	d.causes = append(d.causes, fmt.Sprintf(format, plural(len(replaced), "figure"), worstFew(largest)))
	d.Needs = append(d.Needs, option)
	if d.Compared == nil {
		d.Compared = largest
	}
}
