package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gdprank/node/board"
	"gdprank/node/door"
	"gdprank/node/event"
	"gdprank/node/intake"
	"gdprank/node/intake/meaning"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
)

// withAdvice adds to a doubt about values the unit or the board that mends it. It tries the advice first: the unit
// option does nothing for a number that names its own scale, and no board takes a table that names another.
func (s *Server) withAdvice(ctx context.Context, w *write, refusal error) error {
	doubt, ok := errors.AsType[*door.Doubt](refusal)
	if !ok {
		return refusal
	}
	if w.instead != nil && doubt.Unproven {
		doubt.Offer(w.instead...)
	}
	if !doubt.Values {
		return doubt
	}
	_ = s.parsing(ctx, w.body, func() error { // a node too busy for this gives the doubt as it is
		if other, found := s.matchingBoard(w); found {
			if s.fitsOn(ctx, *w, other) {
				doubt.Advise(matchWords(other) + ": if it is, pass board=" + other.ID)
				doubt.Offer(other.ID)
			} else {
				doubt.Advise(matchWords(other) + ", though the table says otherwise")
			}
		} else if doubt.Scale != 0 {
			doubt.Advise(s.unitAdvice(ctx, *w, doubt.Scale))
		}
		return nil
	})
	return doubt
}

// unitAdvice takes the power of a thousand by which a write's figures must be multiplied.
func (s *Server) unitAdvice(ctx context.Context, again write, powers int) string {
	used := again.options.Unit
	if again.receipt.Read != nil {
		used = cmp.Or(used, again.receipt.Read.Unit)
	}
	scale, _ := meaning.ParseUnit(used) // several scales are as good as none
	if right := int(max(scale, meaning.Ones)) + powers; int(meaning.Ones) <= right && right <= int(meaning.Trillions) {
		again.options.Unit = again.target.Series.UnitFor(meaning.Scale(right))
		if s.fitsOn(ctx, again, again.target.Board) {
			return fmt.Sprintf("With unit=%s, all is in line", again.options.Unit)
		}
	}
	return "Correct it where it is written"
}

// offerInsteadOfUnit takes the refusal of a table for its scale. If the figures as they stand match those of another
// board, as GDP per capita that is called GDP does, it adds that board.
func (s *Server) offerInsteadOfUnit(ctx context.Context, w write, refusal *intake.Refusal) {
	asTheyStand := w
	asTheyStand.options.Unit = meaning.Ones.String()
	if len(s.otherBoards(w.target.ID)) == 0 || asTheyStand.read(ctx) != nil {
		return
	}
	other, found := s.matchingBoard(&asTheyStand)
	if !found {
		return
	}
	refusal.Detail += ". " + matchWords(other)
	if s.fitsOn(ctx, w, other) {
		intake.Offer(refusal, []board.Board{other})
	} else if s.fitsOn(ctx, asTheyStand, other) {
		intake.Offer(refusal, []board.Board{other})
		refusal.Detail += " and unit=" + other.Series.UnitFor(meaning.Ones)
	}
}

func matchWords(b board.Board) string {
	return fmt.Sprintf("Its figures match those on the board %s, so it seems to be %s", b.ID, b.Series.Title)
}

// otherBoards returns the boards that have had figures, but for one.
func (s *Server) otherBoards(except string) (ids []string) {
	_ = s.node.View(func(snapshot *ledger.Snapshot) { ids = snapshot.Boards() }) // a fault leaves none
	return slices.DeleteFunc(ids, func(id string) bool { return id == except })
}

// matchingBoard returns the other board whose held figures agree best with those of a write.
func (s *Server) matchingBoard(w *write) (best board.Board, found bool) {
	if w.command.Content.Len() < ranking.TableSize {
		return best, false
	}
	ids := s.otherBoards(w.target.ID)
	rows := ranking.Split(&event.Ingestion{Content: w.command.Content})
	bestShare := 0.0
	err := s.node.View(func(snapshot *ledger.Snapshot) {
		for _, id := range ids {
			b := board.Held(id)
			match := door.Compare(snapshot.Board(ledger.Filter{Board: id}), rows, b.Tolerance)
			if share := float64(match.Close) / float64(match.Shared); match.Agrees() && share > bestShare {
				best, bestShare = b, share
			}
		}
	})
	return best, err == nil && bestShare > 0
}

// fitsOn reports whether a board would read a write's body, and have no doubt about its values.
func (s *Server) fitsOn(ctx context.Context, again write, b board.Board) bool {
	again.target = target{Board: b}
	if again.read(ctx) != nil {
		return false
	}
	doubt, doubted := errors.AsType[*door.Doubt](s.node.Try(&again.command).Err)
	return !doubted || !doubt.Values
}
