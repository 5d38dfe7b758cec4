package check

import (
	"fmt"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
)

// Options are what a write is judged by.
type Options struct {
	Tolerance Tolerance
	Suspicion *Suspicion // that the body gives by itself, if any
	// Force lets in a write that would be refused as implausible.
	Force bool
	// UnchangedSince, if set, refuses a write that would replace a figure accepted after it, unless that figure's
	// id is in Except. Force does not lift this.
	UnchangedSince gdp.Date
	Except         []string
}

// A Suspicion is a reason to refuse a write that was found without the held figures. Those count for more, and may clear it.
type Suspicion struct {
	Reason        string
	Needs, Boards []string // the options that would mend it, and the choices for "board"
	// ClearedBy is the number of countries whose held figures must agree with the write. It is 0 if none can clear it.
	ClearedBy int
}

// Implausible is the refusal of a write that is probably a mistake.
type Implausible struct {
	Needs    []string     // the options that may mend it, "force" among them
	Boards   []string     // those that would take the write
	Compared []Comparison // the worst few
	// Values is set if the figures are far from the evidence.
	Values bool
	// Scale is the power of a thousand by which they must then be multiplied to fit, or 0 if none explains them.
	Scale int

	causes []string // the one about values comes first
}

func (e *Implausible) Error() string {
	causes := slices.Clone(e.causes)
	if e.Values {
		causes[0] += fmt.Sprintf(". If the held figures are the wrong ones, retract %s", e.Compared[0].Held.ID)
	}
	return strings.Join(causes, ". Also, ")
}

// Advise adds a sentence to a refusal for values.
func (e *Implausible) Advise(sentence string) { e.causes[0] += ". " + sentence }

// Offer names a board that would take the write.
func (e *Implausible) Offer(board string) {
	e.Needs, e.Boards = slices.Insert(e.Needs, 0, "board"), []string{board}
}

// A Changed is the refusal of a write that would replace figures accepted after [Options.UnchangedSince].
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

// Write returns nil for a write that may be stored, and otherwise a [*Changed] or a [*Implausible].
// The updates are those of the rows on the board.
func Write(board ranking.Board, rows []ranking.CountryRow, updates []ranking.CountryUpdate, options Options) error {
	if options.UnchangedSince != 0 {
		if changed := changedSince(updates, options); changed.Figures > 0 {
			return &changed
		}
	}
	if options.Force {
		return nil
	}
	var refusal Implausible
	match := Compare(board, rows, options.Tolerance)
	refusal.checkValues(match, options.Tolerance)
	isTable := rows[0].Class.Is(ranking.InTable)
	if isTable && !refusal.Values {
		refusal.checkNewYears(board, rows, options.Tolerance)
	}
	// If the held figures have shown the wrong scale, the suspicion can only say so again.
	if s := options.Suspicion; s != nil && !match.clears(s) && (refusal.Scale == 0 || s.Boards != nil) {
		refusal.causes, refusal.Boards = append(refusal.causes, s.Reason), s.Boards
		refusal.Needs = append(slices.DeleteFunc(refusal.Needs, func(option string) bool { return slices.Contains(s.Needs, option) }), s.Needs...)
	}
	if isTable {
		refusal.checkReplacements(updates)
	}
	if refusal.causes == nil {
		return nil
	}
	refusal.Needs = append(refusal.Needs, "force")
	return new(refusal)
}

func changedSince(updates []ranking.CountryUpdate, options Options) (changed Changed) {
	check := func(sent, held ranking.Figure) {
		if !held.Exists() || held.Stamp <= options.UnchangedSince || slices.Contains(options.Except, held.ID) {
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

// checkValues refuses figures that are far from the evidence.
func (e *Implausible) checkValues(match Match, tolerance Tolerance) {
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
	e.addValues(cause, match, tolerance)
}

// checkNewYears refuses a table's years after the last that has evidence, if they are off by more than the years
// between could explain. One country's series can jump, so a single figure gets the square of its usual room.
func (e *Implausible) checkNewYears(board ranking.Board, rows []ranking.CountryRow, tolerance Tolerance) {
	wide := tolerance
	wide.Figure *= tolerance.Figure
	match := compareNewYears(board, rows, wide, nearLatest)
	const offLatest = "%s over %g times off the latest that this node holds"
	switch {
	case match.Countries >= ranking.TableSize && 2*match.Distant > match.Shared:
		e.addValues(fmt.Sprintf(offLatest, areOf(match.Distant, match.Shared), wide.Many), match, tolerance)
	case match.Far > 0:
		match.worst = match.worst[:min(len(match.worst), match.Far)]
		e.addValues(fmt.Sprintf(offLatest, areOf(match.Far, match.Shared), wide.Figure), match, tolerance)
	case tolerance != (Tolerance{}):
		wide.Table = nextYear
		if next := compareNewYears(board, rows, wide, 1); next.Disagrees() {
			e.addValues(fmt.Sprintf("only %d of the %d figures for a new year are within %g times of the year before",
				next.Close, next.Shared, nextYear), next, tolerance)
		}
	}
}

// addValues adds a cause about values, with the worst figures and what may be wrong.
func (e *Implausible) addValues(cause string, match Match, tolerance Tolerance) {
	cause += ": " + worstFew(match.worst)
	e.Compared, e.Values, e.Scale = match.worst, true, match.scale(tolerance)
	switch {
	case e.Scale != 0:
		e.Needs = append(e.Needs, "unit")
		cause += ". The scale seems wrong: " + ScaleWords(e.Scale)
	case match.Disagrees():
		cause += ". It may be another series, such as " + tolerance.Mistakes + ", or have the wrong years"
	default:
		cause += ". Check the scale and the year, and that it is not of another series, such as " + tolerance.Mistakes
	}
	e.causes = append(e.causes, cause)
}

// checkReplacements refuses a table that would win only because it does not say when it was published, or for which year.
func (e *Implausible) checkReplacements(updates []ranking.CountryUpdate) {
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
		e.add("as_of", overDated, "the table has no release date, so it would replace %s with a date, however much newer they are: %s. "+
			"Pass the date on which it was published, in the form as_of=2024-04")
	}
	if overYears != nil {
		e.add("year", overYears, "the table names no year, so it would hide %s with a year: %s. "+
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

func (e *Implausible) add(option string, replaced []Comparison, format string) {
	var largest []Comparison
	for _, c := range replaced {
		largest = keepLargest(largest, c, func(c Comparison) float64 { return ranking.Change{From: c.Held, To: c.Sent}.Size() })
	}
	e.causes = append(e.causes, fmt.Sprintf(format, plural(len(replaced), "figure"), worstFew(largest)))
	e.Needs = append(e.Needs, option)
	if e.Compared == nil {
		e.Compared = largest
	}
}
