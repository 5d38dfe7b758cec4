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
func Number(n int) string { return board.Grouped(strconv.Itoa(n)) }

// Count gives "1 figure" or "2,000 figures", for a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Year gives a figure's year, and says if it is a projection.
func Year(f wire.Figure) string {
	switch {
	case f.Year == nil:
		return "none"
	case f.Projected:
		return fmt.Sprint(*f.Year, " projected")
	}
	return strconv.Itoa(*f.Year)
}

// YearIfAny gives "" for nil.
func YearIfAny(year *int) string {
	if year == nil {
		return ""
	}
	return strconv.Itoa(*year)
}

// Source gives a figure's source, shortened for a table.
func Source(f wire.Figure) string {
	if f.Source == nil {
		return ""
	}
	return Shorten(*f.Source)
}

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

// Shell quotes a word of a command that the user may paste.
func Shell(word string) string {
	if shellSafe.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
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

// Publisher names where figures come from as briefly as it can.
func Publisher(publisher, source *string) string {
	return cmp.Or(Text(publisher), Shorten(Text(source)), "no source")
}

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
