package replica

import (
	"slices"

	"gdprank/crdt"
	"gdprank/node/check"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
)

// A decision is a command's outcome, and the events that must be committed for it to hold. There may be none.
type decision struct {
	Outcome

	// A new ingestion, with what was worked out to judge it.
	ingestion *event.Ingestion
	held      ledger.Held
	rows      []ranking.CountryRow
	updates   []ranking.CountryUpdate

	// Or undos, in order of number.
	undos []undo
}

// An undo is a retraction or a withdrawal.
type undo interface {
	event.Event
	Record() crdt.Record
}

func (d *decision) makesRecords() bool { return d.ingestion != nil || d.undos != nil }

func refusal(err error) decision { return decision{Outcome: Outcome{Err: err}} }

func (c *Ingest) decide(s *ledger.Snapshot, next event.Acceptance) decision {
	var held ledger.Held
	if !c.MadeUp {
		held = s.Lookup(c.ID)
	}
	if held.Retracted() {
		return refusal(ErrRetracted)
	}
	if variant, isRetry := held.Variant(c.Content.Hash); isRetry {
		return decision{Outcome: repeat(s, c.ID, variant)}
	}

	boardID := c.Content.Board.ID
	board := s.Board(ledger.Filter{Board: boardID})
	in := &event.Ingestion{ID: c.ID, Acceptance: next, Content: c.Content, Note: c.Note}
	if boardID != gdp.DefaultBoard && in.Board.Title == "" { // a write that does not describe its board is in the present unit
		described, _ := s.Description(boardID)
		in.Board.Unit = described.Unit
	}
	rows := ranking.Split(in)
	board.Time(in, rows)
	var known *Outcome
	var twins []string
	if rows[0].Class.Is(ranking.InTable) {
		sent := ledger.ReleaseOf(in)
		known = c.knownRelease(s, in, sent)
		if in.Dated() {
			twins = otherHolders(s, c.ID, sent.Digest)
		}
	}
	if len(held.Variants) > 0 && (known == nil || !known.Unchanged) {
		return refusal(ErrConflict)
	}
	if known != nil {
		return decision{Outcome: *known}
	}
	updates := board.Updates(s.Unwithdrawn(in, held, rows))
	if err := check.Write(board, rows, updates, c.Checks); err != nil {
		return refusal(err)
	}
	outcome := Outcome{ID: c.ID, Effect: check.EffectOf(boardID, board, in.Len(), updates), Twins: twins}
	if c.DryRun {
		return decision{Outcome: outcome}
	}
	outcome.Dot = in.Dot
	return decision{Outcome: outcome, ingestion: in, held: held, rows: rows, updates: updates}
}

// repeat answers a write that the node holds. It is not judged again.
func repeat(s *ledger.Snapshot, id string, variant ledger.Variant) Outcome {
	summary, ok := s.Summary(id, variant)
	if !ok {
		return Outcome{Err: s.Err()}
	}
	rows := slices.DeleteFunc(s.Rows(summary), ranking.CountryRow.Undone)
	board := s.Board(ledger.Filter{Board: summary.Board})
	effect := check.EffectOf(summary.Board, board, summary.Figures, board.Updates(rows))
	return Outcome{ID: id, Repeated: true, Dot: summary.Copies[0], Effect: effect, Twins: otherHolders(s, id, summary.Digest)}
}

// knownRelease answers a table that is not to be stored, because it is a release that the node holds or has retracted.
// For any other it returns nil.
func (c *Ingest) knownRelease(s *ledger.Snapshot, in *event.Ingestion, sent ledger.Release) *Outcome {
	var retracted *RetractedError
	anyCounts := false
	for _, twin := range s.Twins(sent.Digest) {
		held := s.Lookup(twin.ID)
		if retraction, isRetracted := held.Retraction.Get(); isRetracted {
			if held.Rejected {
				retracted = &RetractedError{twin.ID, retraction.Stamp}
			}
			continue
		}
		anyCounts = true
		identical := twin.Hash == sent.Hash
		reverts := sent.AsOf > twin.AsOf && !s.IsNewest(twin) // the publisher has gone back to earlier figures
		if !identical && (c.Checks.Force || reverts || !in.Dated()) {
			continue
		}
		if !c.MadeUp && c.ID != twin.ID {
			return &Outcome{Err: &HeldError{twin.ID, identical}}
		}
		outcome := repeat(s, twin.ID, twin.Variant)
		outcome.Unchanged = true
		return &outcome
	}
	if retracted != nil && !anyCounts && !c.Checks.Force { // a twin that counts was loaded in spite of the retraction
		return &Outcome{Err: retracted}
	}
	return nil
}

func (c *Retract) decide(s *ledger.Snapshot, next event.Acceptance) decision {
	d := beginUndo(s, c.ID)
	if earlier, retracted := s.Lookup(c.ID).Retraction.Get(); retracted {
		d.Repeated, d.Dot = true, earlier.Dot
		return d
	}
	if !c.Cancel {
		d.Twins = twinsOf(s, c.ID)
	}
	d.addUndos(next, func(id string, accepted event.Acceptance) undo {
		return event.Retraction{ID: id, Acceptance: accepted, Cancel: c.Cancel}
	})
	return d
}

func (c *Withdraw) decide(s *ledger.Snapshot, next event.Acceptance) decision {
	d := beginUndo(s, c.ID)
	if earlier, withdrawn := s.Withdrawal(c.ID, c.Register); withdrawn {
		d.Repeated, d.Dot = true, earlier.Dot
		return d
	}
	if !d.Unseen && s.FiguresOf(c.ID, c.Register) == nil {
		return refusal(ErrNoFigure)
	}
	for _, twin := range twinsOf(s, c.ID) {
		if _, withdrawn := s.Withdrawal(twin, c.Register); !withdrawn {
			d.Twins = append(d.Twins, twin)
		}
	}
	d.addUndos(next, func(id string, accepted event.Acceptance) undo {
		return event.Withdrawal{ID: id, Acceptance: accepted, Register: c.Register}
	})
	return d
}

// addUndos makes an undo for each twin, and then for the command's own id. A disk that has that last one has them all.
func (d *decision) addUndos(next event.Acceptance, undoOf func(id string, accepted event.Acceptance) undo) {
	for _, id := range append(slices.Clone(d.Twins), d.ID) {
		d.undos, d.Dot = append(d.undos, undoOf(id, next)), next.Dot
		next.Dot.Number++
	}
}

// beginUndo starts the decision of an undo with what the node holds under its id.
func beginUndo(s *ledger.Snapshot, id string) decision {
	if summaries := s.Summaries(id); len(summaries) > 0 {
		return decision{Outcome: Outcome{ID: id, Board: summaries[0].Board}}
	}
	return decision{Outcome: Outcome{ID: id, Unseen: true}}
}

// twinsOf returns the other ids that hold the figures of a release and nothing else, if neither is retracted.
func twinsOf(s *ledger.Snapshot, id string) (ids []string) {
	if s.Lookup(id).Retracted() {
		return nil
	}
	for _, summary := range s.Summaries(id) {
		ids = append(ids, otherHolders(s, id, summary.Digest)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// otherHolders returns the other ids that hold the figures with a digest and nothing else, and are not retracted.
func otherHolders(s *ledger.Snapshot, id string, digest ledger.Digest) (ids []string) {
	for _, twin := range s.Twins(digest) {
		if other := s.Lookup(twin.ID); twin.ID != id && !other.Retracted() && len(other.Variants) == 1 {
			ids = append(ids, twin.ID)
		}
	}
	return ids
}
