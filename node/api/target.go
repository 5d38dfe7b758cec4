package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/intake"
	"gdprank/node/ledger"
	"gdprank/node/report"
)

// A target is what the board option of a write names. If that is no one board, only the body can say more.
type target struct {
	board.Board
	all      bool // each built-in series of the body
	constant bool // constant prices, of the base year that the body gives
}

func parseTarget(text string) (target, error) {
	if strings.EqualFold(text, "all") {
		return target{all: true}, nil
	}
	b, err := board.Find(text)
	if _, ok := errors.AsType[*board.NoBaseYear](err); ok {
		return target{constant: true}, nil
	}
	return target{Board: b}, err
}

// settleTarget gives a write its one board, or refuses it with the choices.
func (w *write) settleTarget(ctx context.Context) error {
	if !w.target.all && !w.target.constant {
		return nil
	}
	boards, err := intake.BuiltInBoards(ctx, w.body, w.options)
	if err != nil {
		return err
	}
	refusal := &intake.Refusal{Kind: intake.Wrong, Detail: "a write goes to one board, so board=all stores nothing"}
	if w.target.constant {
		constant := slices.DeleteFunc(slices.Clone(boards), func(b board.Board) bool { return b.Series.BaseYear == gdp.NoYear })
		if len(constant) == 1 {
			w.target = target{Board: constant[0]}
			return nil
		}
		refusal.Detail = "that code has a board for each base year, such as gdp-constant-2015, and the body does not give one base year"
	}
	switch {
	case boards != nil:
		intake.Offer(refusal, boards)
	case w.target.all:
		refusal.Detail = "the body holds the series of no built-in board: send it to one board, and the refusal will say what it holds"
	}
	return refusal
}

// checkCoded takes a write to a coded board, and the error of reading it, if any. Only a table with the code makes such
// a board, and only figures in its unit may join it.
func (s *Server) checkCoded(w *write, readErr error) error {
	refusal, isRefusal := errors.AsType[*intake.Refusal](readErr)
	namesNoBoard := isRefusal && refusal.Found == intake.FoundOtherSeries && refusal.Boards == nil
	if readErr != nil && !namesNoBoard {
		return readErr
	}
	var held board.Board
	var known bool
	var ids []string
	err := s.node.View(func(snapshot *ledger.Snapshot) {
		if held, known = report.Describe(snapshot, w.target.Board); !known {
			ids = snapshot.Boards()
		}
	})
	sent := w.command.Content.Board
	switch {
	case err != nil:
		return err
	case !known && sent.Title == "":
		nearest, _ := board.Nearest(held.ID, ids)
		return problem(http.StatusUnprocessableEntity, "this node has no board %q, and only a table with exactly that code in a column such as "+
			`"Indicator Code" makes one: did you mean %s?`, held.ID, nearest)
	case held.Unit != "" && sent.Unit != "" && !strings.EqualFold(held.Unit, sent.Unit):
		w.command.Terms.Unproven = fmt.Sprintf("the table is in %q, and the board in %q, so their figures may not be comparable", sent.Unit, held.Unit)
	}
	return readErr
}

// doubtOfVague says what is wrong with a table that may as well be of another series. For any other it is empty.
func doubtOfVague(result intake.Result, b board.Board) string {
	if result.Vague == "" {
		return ""
	}
	doubt := fmt.Sprintf("the table says only %q, and no figures on this board show that it is %s. If it is, say so in its header",
		clip(result.Vague), b.Series.Title)
	if result.Instead != nil {
		doubt += ". To have it taken at its word, pass board=" + strings.Join(result.Instead, " or board=")
	}
	return doubt
}
