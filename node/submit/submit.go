// Package submit turns the body of a write into a command for a node. It chooses the board, has the body read, and
// adds to a refusal the options that would mend it. It knows nothing of HTTP.
package submit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gdprank/node/board"
	"gdprank/node/check"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/intake"
	"gdprank/node/intake/refusal"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/reference"
	"gdprank/node/replica"
	"gdprank/node/report"
	"gdprank/node/wire"
)

// A Viewer shows what a node holds.
type Viewer interface {
	View(read func(*ledger.Snapshot)) error
}

// A Target is what the board option of a write names. If that is no one board, only the body can say more.
type Target struct {
	board.Board
	all      bool // each built-in series of the body
	constant bool // constant prices, of the base year that the body gives
}

// ParseTarget reads the board option.
func ParseTarget(text string) (Target, error) {
	if strings.EqualFold(text, "all") {
		return Target{all: true}, nil
	}
	b, err := board.Find(text)
	if errors.Is(err, board.ErrNoBaseYear) {
		return Target{constant: true}, nil
	}
	return Target{Board: b}, err
}

// A Write is one ingestion on its way from a body to a receipt. The caller fills in what the request says.
type Write struct {
	Target  Target
	Options intake.Options
	Command replica.Ingest
	Receipt wire.Receipt

	read intake.Result // less its figures
}

// Read reads a body into the command, and notes in the receipt how it was read.
func (w *Write) Read(ctx context.Context, body []byte, node Viewer) error {
	if w.Target.all || w.Target.constant {
		if err := w.chooseBoard(ctx, body); err != nil {
			return err
		}
	}
	w.Options.Series = w.Target.Series
	result, err := intake.Read(ctx, body, w.Options)
	if w.Target.Coded {
		err = w.checkCoded(&result, err, node)
	}
	if err != nil {
		return err
	}
	w.Receipt = wire.Receipt{Board: w.Target.ID, Skipped: result.Skipped, Errors: result.BadRows, Read: result.Reading}
	w.Command.Checks.Tolerance, w.Command.Checks.Suspicion = w.Target.Tolerance, result.Suspicion
	w.Command.Content, err = event.Pack(event.Board{ID: w.Target.ID, Title: result.Title, Unit: result.Unit}, result.Observations)
	w.read, w.read.Observations = result, nil
	return err
}

// chooseBoard gives a write the one board of constant prices that its body names, or refuses it with the choices.
func (w *Write) chooseBoard(ctx context.Context, body []byte) error {
	ids, err := intake.Boards(ctx, body, w.Options)
	if err != nil {
		return err
	}
	refused := refusal.New(refusal.Wrong, "a write goes to one board, so board=all stores nothing")
	if w.Target.constant {
		constant := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return board.Held(id).Series.BaseYear == gdp.NoYear })
		if len(constant) == 1 {
			w.Target = Target{Board: board.Held(constant[0])}
			return nil
		}
		refused.Detail = "that code has a board for each base year, such as gdp-constant-2015, and the body does not give one base year"
	} else if ids == nil {
		refused.Detail = "the body holds the series of no built-in board: send it to one board, and the refusal will say what it holds"
	}
	refused.Boards = ids
	refused.OfferBoards()
	return refused
}

// checkCoded takes what came of reading a body for a coded board. Only a table with the code makes such a board, and
// only figures in its unit may join it.
func (w *Write) checkCoded(result *intake.Result, readErr error, node Viewer) error {
	refused, isRefusal := errors.AsType[*intake.Refusal](readErr)
	namesNoBoard := isRefusal && refused.Found == refusal.FoundOtherSeries && refused.Boards == nil
	if readErr != nil && !namesNoBoard {
		return readErr
	}
	var held board.Board
	var known bool
	var ids []string
	err := node.View(func(snapshot *ledger.Snapshot) {
		if held, known = report.Describe(snapshot, w.Target.Board); !known {
			ids = snapshot.Boards()
		}
	})
	switch {
	case err != nil:
		return err
	case !known && result.Title == "":
		return refusal.New(refusal.Wrong, "this node has no board %q, and only a table with exactly that code in a column such as "+
			`"Indicator Code" makes one: %s`, held.ID, board.Suggest(held.ID, ids))
	case held.Unit != "" && result.Unit != "" && !strings.EqualFold(held.Unit, result.Unit):
		result.Suspicion = &check.Suspicion{
			Reason: fmt.Sprintf("the table is in %q, and the board in %q, so their figures may not be comparable", result.Unit, held.Unit),
		}
	}
	return readErr
}

// Advise takes the error of the command. If the figures are far from the held ones, it adds the board whose held
// figures they match, or else the unit that would mend them.
func (w *Write) Advise(err error, node Viewer) error {
	refused, ok := errors.AsType[*check.Implausible](err)
	if !ok || !refused.Values || refused.Boards != nil {
		return err
	}
	if other, found := w.matchingBoard(node); found {
		matches := fmt.Sprintf("Its figures match those on the board %s, so it seems to be %s", other.ID, other.Series.Title)
		if w.read.Allows(other) {
			refused.Advise(matches + ": if it is, pass board=" + other.ID)
			refused.Offer(other.ID)
		} else {
			refused.Advise(matches + ", though the table says otherwise")
		}
	} else if right, ok := w.read.Scale.Times(refused.Scale); refused.Scale != 0 && ok {
		refused.Advise(fmt.Sprintf("With unit=%s, all is in line", w.Target.Series.UnitFor(right)))
	} else if refused.Scale != 0 {
		refused.Advise("Correct it where it is written")
	}
	return refused
}

// matchingBoard returns the other board whose held figures agree best with those of the write.
func (w *Write) matchingBoard(node Viewer) (best board.Board, found bool) {
	if w.Command.Content.Len() < ranking.TableSize {
		return best, false
	}
	rows, bestShare := ranking.Split(&event.Ingestion{Content: w.Command.Content}), 0.0
	err := node.View(func(snapshot *ledger.Snapshot) {
		for _, id := range reference.Boards { // the built-in ones whose figures can be compared
			b := board.Held(id)
			match := check.Compare(snapshot.Board(ledger.Filter{Board: id}), rows, b.Tolerance)
			if share := float64(match.Close) / float64(match.Shared); id != w.Target.ID && match.Agrees() && share > bestShare {
				best, bestShare = b, share
			}
		}
	})
	return best, err == nil && bestShare > 0
}
