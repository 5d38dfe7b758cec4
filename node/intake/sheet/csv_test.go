package sheet

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSplitterReadsWhatEncodingCSVWritesWhereverABlockEnds(t *testing.T) {
	seed(t)
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringOfN(rapid.RuneFrom([]rune("a ,\"\r\né")), 0, 5, -1)
		rows := rapid.SliceOfN(rapid.SliceOfN(cell, 1, 4), 1, 5).Draw(t, "rows")
		padding := []string{strings.Repeat("x", blockSize-rapid.IntRange(0, 40).Draw(t, "room"))}
		var text bytes.Buffer
		if err := csv.NewWriter(&text).WriteAll(append([][]string{padding}, rows...)); err != nil {
			t.Fatal(err)
		}
		s := splitter{from: &text, separator: ','}
		var got [][]string
		err := s.scan(func(row Row) error {
			got = append(got, slices.Clone(row.Cells))
			return nil
		})
		// The splitter ends every text with a line end of its own.
		if want := slices.Concat([][]string{padding}, rows, [][]string{{""}}); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("the rows are %.20q, %v", got, err)
		}
	})
}
