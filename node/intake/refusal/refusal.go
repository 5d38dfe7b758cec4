// Package refusal says why a body was not read, and how to mend it. Every stage of the reader refuses in these terms.
package refusal

import (
	"fmt"
	"slices"
	"strings"

	"gdprank/node/wire"
)

// A Kind is the class of a refusal, and the HTTP status that fits it.
type Kind int

// The kinds.
const (
	Malformed   Kind = 400
	TooLarge    Kind = 413
	Unsupported Kind = 415
	Wrong       Kind = 422
)

// An Error is a refusal.
type Error struct {
	Kind    Kind
	Detail  string
	Needs   []string      // every option that would mend it: "unit", "as_of", "column", "year", "skip_invalid", "board"
	Boards  []string      // the candidates, when "board" is needed
	Columns []string      // the candidates, when "column" is needed
	BadRows []wire.BadRow // the first MaxBadRows
	Found   Finding
}

func (e *Error) Error() string { return e.Detail }

// A Finding is how near a refused file came to holding the wanted figures. Among the files of an archive, the nearest
// one explains the refusal, and one that may hold the figures is never passed over for another.
type Finding uint8

// The findings, from the farthest to the nearest.
const (
	FoundNothing Finding = iota
	FoundTable           // with no figure that can be read
	FoundOtherSeries
	FoundFigures
)

// New returns a refusal with one cause.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

// OverLimit refuses a body that is past one of the stated limits.
func OverLimit(format string, args ...any) *Error {
	return New(TooLarge, "%s: send only the series to be ranked, as CSV", fmt.Sprintf(format, args...))
}

// NotRead refuses a kind of file that is not read, such as "a PDF".
func NotRead(what string) *Error {
	return New(Unsupported, "this is %s, which is not read: send CSV, JSON, xlsx or xls, bare or in a zip or gzip", what)
}

// Having sets the finding, and returns the refusal.
func (e *Error) Having(found Finding) *Error {
	e.Found = found
	return e
}

// Add puts one more cause in the detail. The option is the one that mends it, or empty if none does.
func (e *Error) Add(option, format string, args ...any) {
	if e.Detail != "" {
		e.Detail += "; also, "
	}
	e.Detail += fmt.Sprintf(format, args...)
	if option != "" && !e.Asks(option) {
		e.Needs = append(e.Needs, option)
	}
}

// OfferBoards adds the option for the refusal's Boards, if it has any.
func (e *Error) OfferBoards() {
	if len(e.Boards) == 0 {
		return
	}
	choice := "board=" + strings.Join(e.Boards, ", board=")
	if len(e.Boards) > 1 {
		choice = "one of " + choice
	}
	e.Needs = append(e.Needs, "board")
	e.Detail += ". To store what it holds, pass " + choice
}

// Asks reports whether the refusal already needs an option.
func (e *Error) Asks(option string) bool { return slices.Contains(e.Needs, option) }
