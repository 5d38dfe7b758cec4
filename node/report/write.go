package report

import (
	"gdprank/node/door"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// Effect puts what a write did in its receipt.
func Effect(r *wire.Receipt, effect door.Effect) {
	r.Accepted, r.Projected, r.Superseded, r.Replaced = effect.Accepted, effect.Projected, effect.Superseded, effect.Replaced
	r.Withdrawn = effect.Withdrawn
	r.SupersededBy = append([]string{}, effect.SupersededBy...)
	r.Changes, r.Moves = make([]wire.Change, len(effect.Changes)), moves(effect.Moves)
	for i, c := range effect.Changes {
		year := min(c.From.Year, c.To.Year) // they differ only if one is yearless
		r.Changes[i] = wire.Change{Country: c.To.Country.String(), Name: c.To.Country.Name(), Year: Year(year), From: c.From.Value, To: c.To.Value}
	}
}

func moves(moves []ranking.Move) (converted []wire.Move) {
	for _, move := range moves {
		converted = append(converted, wire.Move{Country: move.Country.String(), Name: move.Country.Name(), From: orNull(move.From), To: orNull(move.To)})
	}
	return converted
}

// Comparisons returns the figures for which a write was refused.
func Comparisons(comparisons []door.Comparison) (converted []wire.Comparison) {
	for _, c := range comparisons {
		converted = append(converted, wire.Comparison{
			Country: c.Sent.Country.String(), Name: c.Sent.Country.Name(), Year: Year(c.Sent.Year), Sent: c.Sent.Value,
			Held: c.Held.Value, HeldYear: Year(c.Held.Year), Ingestion: c.Held.ID,
		})
	}
	return converted
}
