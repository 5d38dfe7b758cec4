package check

import (
	"slices"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
)

// listed is the most ingestions and changes that an effect names.
const listed = 10

// An Effect is how an ingestion's figures fare against the others that a node holds.
type Effect struct {
	Accepted, Projected int
	Withdrawn           int              // figures that have been withdrawn, and never count
	Superseded          int              // figures that lose to another ingestion's
	SupersededBy        []string         // the ids of up to ten such ingestions
	Replaced            int              // winners whose value changes
	Changes             []ranking.Change // the ten largest of those, the largest first
	Corrections         []ranking.Change // all those in which a table replaces a figure that was sent by itself
	Moves               []ranking.Move   // in the top ten of the default ranking
}

// EffectOf returns the effect of an ingestion's updates on the board with an id, whether or not the board holds it already.
// The ingestion has a number of figures, and the updates lack those that are withdrawn.
func EffectOf(id string, board ranking.Board, figures int, updates []ranking.CountryUpdate) Effect {
	effect := Effect{Accepted: figures, Withdrawn: figures}
	for _, update := range updates {
		for _, row := range update.Sent {
			effect.Withdrawn -= len(row.Figures)
			if row.Class.Is(ranking.Projected) {
				effect.Projected += len(row.Figures)
			}
		}
		eachOutcome(update, func(o outcome) {
			if !o.winner.SameIngestion(o.sent.Provenance) {
				effect.supersede(o.winner.ID)
			}
			if o.replaced.Exists() && o.replaced.Value != o.sent.Value {
				effect.replace(ranking.Change{From: o.replaced, To: o.sent})
			}
		})
		if hidden := newlyHidden(update); hidden.Exists() && hidden.Value != update.After.Latest.Value {
			effect.replace(ranking.Change{From: hidden, To: update.After.Latest})
		}
	}
	effect.Moves = moves(id, board, updates)
	return effect
}

// An outcome is what comes of one figure.
type outcome struct {
	sent     ranking.Figure
	winner   ranking.Figure // the figure itself, or what beats it
	replaced ranking.Figure // if it wins, the figure of another ingestion that was shown in its place
}

// eachOutcome visits the figures of a update. A yearless figure wins only if it becomes the country's last known one,
// and then replaces the one that was.
func eachOutcome(update ranking.CountryUpdate, visit func(outcome)) {
	for _, row := range update.Sent {
		for _, sent := range row.Figures {
			o := outcome{sent: sent, winner: update.After.Best.Shown(sent.Year)}
			if o.winner == sent { // a figure that was already held keeps its place, and is not equal to this one
				o.replaced = update.Before.Best.Shown(sent.Year)
			}
			visit(o)
		}
	}
}

// newlyHidden returns the yearless figure that the ranking showed, if a figure with a year takes its place.
func newlyHidden(update ranking.CountryUpdate) ranking.Figure {
	before, after := update.Before.Latest, update.After.Latest
	if before.Exists() && before.Year == gdp.NoYear && after.Year != gdp.NoYear {
		return before
	}
	return ranking.Figure{}
}

func (e *Effect) supersede(by string) {
	e.Superseded++
	if len(e.SupersededBy) < listed && !slices.Contains(e.SupersededBy, by) {
		e.SupersededBy = append(e.SupersededBy, by)
	}
}

func (e *Effect) replace(change ranking.Change) {
	e.Replaced++
	if change.To.Class.Is(ranking.InTable) && !change.From.Class.Is(ranking.InTable) {
		e.Corrections = append(e.Corrections, change)
	}
	e.Changes = keepLargest(e.Changes, change, ranking.Change.Size)
}

// keepLargest adds an item to a list of the ten largest. Of equal ones, the earlier comes first.
func keepLargest[T any](list []T, item T, size func(T) float64) []T {
	place := len(list)
	for place > 0 && size(list[place-1]) < size(item) {
		place--
	}
	if place == listed {
		return list
	}
	return slices.Insert(list[:min(len(list), listed-1)], place, item)
}

// moves returns the changes in the top ten of the default ranking.
func moves(id string, board ranking.Board, updates []ranking.CountryUpdate) []ranking.Move {
	if len(updates) == 1 && updates[0].KeepsYears() && keepsTopTen(id, board, updates[0]) {
		return nil
	}
	return ranking.DefaultMoves(id, board, board.After(updates))
}

// keepsTopTen takes an update that leaves the reference year as it is. It spares most single writes the work of
// ranking the board twice, which would take longer than all the rest of the write.
func keepsTopTen(id string, board ranking.Board, update ranking.CountryUpdate) bool {
	isProjected := func(row ranking.CountryRow) bool { return row.Class.Is(ranking.Projected) }
	if update.Before.Latest == update.After.Latest && !slices.ContainsFunc(update.Sent, isProjected) {
		return true
	}
	pick := board.Reference(id).Pick
	before, after := pick(update.Before), pick(update.After)
	if !before.Exists() || !after.Exists() {
		return false
	}
	from, _ := board.Place(before, pick)
	to, _ := board.Place(after, pick)
	return from == to || min(from, to) > ranking.Top
}
