package report

import (
	"cmp"
	"maps"
	"slices"

	"gdprank/node/check"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// Effect puts what a write did in its receipt.
func Effect(r *wire.Receipt, effect check.Effect) {
	r.Accepted, r.Projected, r.Superseded, r.Replaced = effect.Accepted, effect.Projected, effect.Superseded, effect.Replaced
	r.Withdrawn = effect.Withdrawn
	r.SupersededBy = append([]string{}, effect.SupersededBy...)
	r.Changes, r.Moves = make([]wire.Change, len(effect.Changes)), moves(effect.Moves)
	for i, c := range effect.Changes {
		r.Changes[i] = changeOf(c)
	}
	for _, c := range effect.Corrections {
		r.Corrections = append(r.Corrections, wire.Correction{Change: changeOf(c), Ingestion: c.From.ID})
	}
}

func changeOf(c ranking.Change) wire.Change {
	year := min(c.From.Year, c.To.Year) // they differ only if one is yearless
	return wire.Change{Country: c.To.Country.String(), Name: c.To.Country.Name(), Year: Year(year), From: c.From.Value, To: c.To.Value}
}

// maxSuccessors is how many ingestions the reply to an undo names.
const maxSuccessors = 10

// Replacements returns each of an id's figures with what now stands in its place, which may be no figure.
func Replacements(s *ledger.Snapshot, id string) (changes []ranking.Change) {
	for _, summary := range s.Summaries(id) {
		board := s.Board(ledger.Filter{Board: summary.Board})
		for _, row := range s.Rows(summary) {
			best := &board.Country(row.Country).Best
			for _, figure := range row.Figures {
				changes = append(changes, ranking.Change{From: figure, To: best.Shown(figure.Year)})
			}
		}
	}
	return changes
}

// Undone sums up an undo, given what has replaced the figures that it undid.
func Undone(twins []string, moved []ranking.Move, replacements []ranking.Change) wire.Undone {
	undone := wire.Undone{Twins: twins, Moves: moves(moved)}
	byID := map[string]wire.Successor{}
	for _, change := range replacements {
		if !change.To.Exists() {
			undone.Vacant++
			continue
		}
		successor, known := byID[change.To.ID]
		if !known {
			successor = wire.Successor{Ingestion: change.To.ID, Source: orNull(change.To.Source), AsOf: Time(change.To.AsOf)}
		}
		successor.Figures++
		if change.To.Value == change.From.Value {
			successor.Same++
		}
		byID[change.To.ID] = successor
	}
	undone.InPlace = slices.SortedFunc(maps.Values(byID), func(a, b wire.Successor) int {
		return cmp.Or(cmp.Compare(b.Same, a.Same), cmp.Compare(b.Figures, a.Figures), cmp.Compare(a.Ingestion, b.Ingestion))
	})
	undone.InPlace = undone.InPlace[:min(len(undone.InPlace), maxSuccessors)]
	return undone
}

func moves(moves []ranking.Move) (converted []wire.Move) {
	for _, move := range moves {
		converted = append(converted, wire.Move{Country: move.Country.String(), Name: move.Country.Name(), From: orNull(move.From), To: orNull(move.To)})
	}
	return converted
}

// Comparisons returns the figures for which a write was refused.
func Comparisons(comparisons []check.Comparison) (converted []wire.Comparison) {
	for _, c := range comparisons {
		converted = append(converted, wire.Comparison{
			Country: c.Sent.Country.String(), Name: c.Sent.Country.Name(), Year: Year(c.Sent.Year), Sent: c.Sent.Value,
			Held: c.Held.Value, HeldYear: Year(c.Held.Year), Ingestion: c.Held.ID,
		})
	}
	return converted
}
