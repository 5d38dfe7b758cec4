package replica

import (
	"slices"

	"gdprank/crdt"
	"gdprank/node/door"
	"gdprank/node/event"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
)

// A decider is the state that a command is judged by.
type decider struct{ *ledger.Snapshot }

// A change applies a command to a draft, and returns its record. It is nil for a command that makes none.
type change func(*ledger.Draft) crdt.Record

func (c *Ingest) decide(d decider, accepted event.Acceptance) (Outcome, change) {
	var held ledger.Held
	if !c.MadeUp {
		held = d.Lookup(c.ID)
	}
	switch {
	case held.Retracted():
		return Outcome{Err: ErrRetracted}, nil
	case len(held.Variants) > 0:
		return d.repeat(c.ID, held, c.Content.Hash), nil
	}

	board := d.Board(ledger.Filter{Board: c.Content.Board.ID})
	in := &event.Ingestion{ID: c.ID, Acceptance: accepted, Content: c.Content, Note: c.Note}
	rows := ranking.Split(in)
	board.Time(in, rows)
	if ledger.IsRelease(in, rows) {
		if id, found := d.Release(in.Hash); found {
			return d.sameRelease(c, id), nil
		}
	}
	updates := board.Updates(d.Unwithdrawn(c.ID, held, rows))
	if err := door.Judge(board, rows, updates, c.Terms); err != nil {
		return Outcome{Err: err}, nil
	}
	outcome := Outcome{ID: c.ID, Effect: door.EffectOf(board, updates)}
	outcome.Effect.Accepted = in.Len()
	outcome.Effect.Withdrawn = d.WithdrawnOf(in, held)
	if c.DryRun {
		return outcome, nil
	}
	outcome.Dot = in.Dot
	return outcome, func(draft *ledger.Draft) crdt.Record {
		draft.Ingest(in, held, rows, updates)
		return in.Record()
	}
}

// repeat answers a write under an id that is taken. The same content is not judged again.
func (d decider) repeat(id string, held ledger.Held, hash event.Hash) Outcome {
	variant, same := held.Variant(hash)
	if !same {
		return Outcome{Err: ErrConflict}
	}
	summary, ok := d.Summary(id, variant)
	if !ok {
		return Outcome{Err: d.Err()}
	}
	rows := slices.DeleteFunc(d.Rows(id, held, variant), func(s ranking.CountryRow) bool { return s.UndoneAt != 0 })
	board := d.Board(ledger.Filter{Board: summary.Board})
	effect := door.EffectOf(board, board.Updates(rows))
	effect.Accepted = summary.Figures
	effect.Withdrawn = d.Withdrawn(id, held, variant)
	return Outcome{ID: id, Repeated: true, Dot: summary.Copies[0], Effect: effect}
}

func (d decider) sameRelease(c *Ingest, heldAs string) Outcome {
	if !c.MadeUp {
		return Outcome{Err: &HeldError{heldAs}}
	}
	outcome := d.repeat(heldAs, d.Lookup(heldAs), c.Content.Hash)
	outcome.Unchanged = true
	return outcome
}

func (c *Retract) decide(d decider, accepted event.Acceptance) (Outcome, change) {
	held := d.Lookup(c.ID)
	outcome := Outcome{ID: c.ID, Unseen: len(held.Variants) == 0, Dot: accepted.Dot}
	if earlier, retracted := held.Retraction.Get(); retracted {
		outcome.Repeated, outcome.Dot = true, earlier.Dot
		return outcome, nil
	}
	return outcome, applying(event.Retraction{ID: c.ID, Acceptance: accepted})
}

func (c *Withdraw) decide(d decider, accepted event.Acceptance) (Outcome, change) {
	held := d.Lookup(c.ID)
	outcome := Outcome{ID: c.ID, Unseen: len(held.Variants) == 0, Dot: accepted.Dot}
	if earlier, withdrawn := d.Withdrawal(c.ID, c.Register); withdrawn {
		outcome.Repeated, outcome.Dot = true, earlier.Dot
		return outcome, nil
	}
	hasFigure := func(s ranking.CountryRow) bool { return s.Country == c.Country && s.Figures.At(c.Year).Exists() }
	inVariant := func(v ledger.Variant) bool { return slices.ContainsFunc(d.Rows(c.ID, held, v), hasFigure) }
	if !outcome.Unseen && !slices.ContainsFunc(held.Variants, inVariant) {
		return Outcome{Err: ErrNoFigure}, nil
	}
	return outcome, applying(event.Withdrawal{ID: c.ID, Acceptance: accepted, Register: c.Register})
}

// An undoing is a retraction or a withdrawal.
type undoing interface {
	event.Event
	Record() crdt.Record
}

func applying(e undoing) change {
	return func(draft *ledger.Draft) crdt.Record {
		draft.Apply(e)
		return e.Record()
	}
}
