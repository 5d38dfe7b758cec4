package refusal

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestCausesAddUpAndEachOptionIsNeededOnce(t *testing.T) {
	e := New(Wrong, "first")
	e.Add("unit", "second")
	e.Add("unit", "third")
	if e.Error() != "first; also, second; also, third" || !slices.Equal(e.Needs, []string{"unit"}) {
		t.Errorf("got %+v", e)
	}
}

func TestBadRowsAreTheFirstByLineInWhateverOrderTheyCome(t *testing.T) {
	var rows BadRows
	for start := range 2 {
		for line := start; line < 300; line += 2 {
			rows.Add(line, errors.New("bad"))
		}
	}
	if rows.Count != 300 || len(rows.First) != MaxBadRows || rows.First[MaxBadRows-1].Line != MaxBadRows-1 {
		t.Errorf("got %d rows, listed up to %+v", rows.Count, rows.First[len(rows.First)-1])
	}
}

func TestQuotedTextIsShortAndInert(t *testing.T) {
	if got := Quote("\x1b[2J\xff" + strings.Repeat("é", 500)); len(got) > 300 || !strings.HasPrefix(got, "\"\\x1b[2J\ufffd") {
		t.Errorf("got %s", got)
	}
}
