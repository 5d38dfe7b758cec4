package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/wire"
)

// Number spells a count with commas.
func Number[N int | int64 | uint64](n N) string { return board.Grouped(fmt.Sprint(n)) }

// Count gives "1 figure" or "2,000 figures", for a noun whose plural ends in s.
func Count[N int | int64 | uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Year gives a figure's year, and says if it is a projection.
func Year(f wire.Figure) string {
	if f.Year == nil {
		return "none"
	}
	return YearIfAny(f.Year) + textIf(f.Projected, " projected")
}

// YearIfAny gives "" for nil.
func YearIfAny(year *int) string {
	if year == nil {
		return ""
	}
	return strconv.Itoa(*year)
}

// Source gives a figure's source, shortened for a table.
func Source(f wire.Figure) string { return Shorten(Text(f.Source)) }

// Date gives a date of publication, with its time of day if it has one.
func Date(t *time.Time) string {
	if t == nil {
		return ""
	}
	return strings.TrimSuffix(t.UTC().Format(time.RFC3339), "T00:00:00Z")
}

// LocalTime gives a stamp in the user's zone.
func LocalTime(t time.Time) string { return t.Local().Format(time.DateTime) }

// joinNonEmpty joins with commas the parts that are not empty.
func joinNonEmpty(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// textIf gives the text if the condition holds, and otherwise "": an empty cell, or a part that a line leaves out.
func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Shell joins the words of a command, quoted so that the user may paste them.
func Shell(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Countries gives "1 country" or "12 countries".
func Countries(n int) string {
	if n == 1 {
		return "1 country"
	}
	return Number(n) + " countries"
}

// Years spells a run of years, which may be one or none.
func Years(first, last *int) string {
	if first == nil || last == nil || *first == *last {
		return cmp.Or(YearIfAny(first), YearIfAny(last))
	}
	return fmt.Sprintf("%d-%d", *first, *last)
}

// Text gives "" for nil.
func Text(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

// publisher names where a figure comes from as briefly as it can, or gives "" if that is not stated.
func publisher(f wire.Figure) string { return cmp.Or(Text(f.Publisher), Source(f)) }

// List joins the first few items with commas, and counts the rest.
func List(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(items[:most], ", "), Number(len(items)-most))
	}
	return strings.Join(items, ", ")
}

// BoardID returns the id of the board that a flag names, which may be by a code, in capitals, or not at all.
func BoardID(flag string) string {
	b, _ := board.Find(cmp.Or(flag, gdp.DefaultBoard))
	return cmp.Or(b.ID, flag)
}

// A Unit spells the values of one board.
type Unit = board.Notation

// UnitOf returns the unit of a board, or of the default one if the id is empty.
func UnitOf(id string) Unit { return board.Held(BoardID(id)).Notation() }

// unitIn is [UnitOf] for a reply, whose title and unit say whether a board that is not built in holds rates.
func unitIn(id, title, unit string) Unit {
	b := board.Held(BoardID(id))
	if b.Coded {
		b.Title, b.Unit = title, unit
	}
	return b.Notation()
}
