package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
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
		for i, want := range append([][]string{padding}, rows...) {
			if err := s.next(); err != nil || !slices.Equal(s.cells, want) {
				t.Fatalf("row %d is %.20q, %v", i, s.cells, err)
			}
		}
		// The splitter ends every text with a line end of its own.
		if err := s.next(); err != nil || !slices.Equal(s.cells, []string{""}) || !errors.Is(s.next(), io.EOF) {
			t.Fatalf("after the last row: %q, %v", s.cells, err)
		}
	})
}
