package refusal

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"gdprank/node/wire"
)

// MaxBadRows is how many bad rows a reply lists.
const MaxBadRows = 100

// BadRows counts all bad rows and lists the first of them.
type BadRows struct {
	Count int
	First []wire.BadRow
}

// Full reports whether further rows are only counted, so that nobody will see their messages.
func (b *BadRows) Full() bool { return len(b.First) >= MaxBadRows }

// Add takes one bad row, in any order. It asks for the error's message only if the row is among the first.
func (b *BadRows) Add(line int, err error) {
	b.Count++
	if at := sort.Search(len(b.First), func(i int) bool { return b.First[i].Line > line }); at < MaxBadRows {
		cause, _ := errors.AsType[fault](err)
		b.First = slices.Insert(b.First[:min(len(b.First), MaxBadRows-1)], at, wire.BadRow{Line: line, Value: Clip(cause.value, 80), Message: err.Error()})
	}
}

// A fault is what is wrong with a row, and the value that shows it.
type fault struct {
	error
	value string
}

func (f fault) Unwrap() error { return f.error }

// About gives an error the value that shows it, for the list of bad rows. Nil stays nil.
func About(value string, err error) error {
	if err == nil {
		return nil
	}
	return fault{err, value}
}

// Faultf returns an error about a value, whose message begins with that. The format may wrap an error with %w.
func Faultf(value, format string, args ...any) error {
	return About(Clip(value, 200), fmt.Errorf("%s %w", Quote(value), fmt.Errorf(format, args...)))
}
