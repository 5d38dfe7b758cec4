// Package survey finds the boards that would take a table, at the cost of one more pass over it.
//
// It cuts an [Excerpt] from the sheet, and then tries the reader itself on that for each board, so it has no rules
// of its own about series.
package survey

import (
	"slices"

	"gdprank/node/board"
	"gdprank/node/intake/figures"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/plan"
)

// A Survey is the excerpts of all the sheets of a body, with what the sender has said of it.
type Survey struct {
	Excerpts []*Excerpt
	Request  figures.Request
	Column   string
}

// Best returns the loosening of a series by which the body fits it best, and that fit.
func (s *Survey) Best(series *meaning.Series) (best *meaning.Series, bestFit meaning.Fit) {
	for _, loosened := range series.Loosened() {
		for _, e := range s.Excerpts {
			if fit := s.fit(e, loosened); fit > bestFit {
				best, bestFit = loosened, fit
			}
			if bestFit == meaning.Named {
				return best, bestFit
			}
		}
	}
	return best, bestFit
}

func (s *Survey) fit(e *Excerpt, series *meaning.Series) meaning.Fit {
	request, head := s.Request, &plan.Head{Rows: e.rows}
	request.Series, request.TakeVague = series, true
	p, err := plan.Make(e.info, head, plan.Request{Series: series, Column: s.Column, Year: request.Year})
	if err != nil {
		return meaning.Differs
	}
	info := *e.info
	info.Size = 0 // or the table would make room for all the figures of the sheet
	table, err := figures.NewTable(&info, p, head, request)
	if err != nil {
		return meaning.Differs
	}
	return table.Fit()
}

// BuiltIn returns the built-in boards whose series the body holds. A table that names no series is the default board's.
func (s *Survey) BuiltIn() (found []board.Board) {
	var said meaning.Sense
	candidates := slices.Clone(board.BuiltIn)
	for _, e := range s.Excerpts {
		said |= e.said
		for _, base := range slices.Sorted(slices.Values(e.bases)) {
			candidates = withNew(candidates, board.Constant(base))
		}
	}
	named := s.named(false)
	for _, b := range withNew(candidates, named...) {
		if !b.Series.IsHintedAtBy(said) && !has(named, b) {
			continue
		}
		if _, fit := s.Best(b.Series); fit == meaning.Named || fit == meaning.Silent && b.ID == board.GDP.ID {
			found = append(found, b)
		}
	}
	return found
}

// Coded returns the first few other boards whose codes the body holds.
func (s *Survey) Coded() []board.Board {
	named := s.named(true)
	return slices.DeleteFunc(named[:min(len(named), maxCodes)], func(b board.Board) bool {
		_, fit := s.Best(b.Series)
		return fit != meaning.Named
	})
}

// named returns the coded boards, or the built-in ones, that some cell names.
func (s *Survey) named(coded bool) (all []board.Board) {
	for _, e := range s.Excerpts {
		all = withNew(all, e.named...)
	}
	return slices.DeleteFunc(all, func(b board.Board) bool { return b.Coded != coded })
}

func has(boards []board.Board, b board.Board) bool {
	return slices.ContainsFunc(boards, func(listed board.Board) bool { return listed.ID == b.ID })
}

func withNew(boards []board.Board, more ...board.Board) []board.Board {
	for _, b := range more {
		if !has(boards, b) {
			boards = append(boards, b)
		}
	}
	return boards
}
