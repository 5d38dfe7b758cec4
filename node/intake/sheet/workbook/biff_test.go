package workbook

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A biffStream is the records of an xls.
type biffStream []byte

func (s *biffStream) add(id uint16, fields ...any) {
	var data []byte
	for _, field := range fields {
		data = must(binary.Append(data, binary.LittleEndian, field))
	}
	*s = must(binary.Append(*s, binary.LittleEndian, []uint16{id, uint16(len(data))}))
	*s = append(*s, data...)
}

// The fixture has no formulas, and its writer never changes a string's width at a Continue record.
func TestWorkbookRecords(t *testing.T) {
	var stream biffStream
	add := stream.add
	add(recordBOF, uint16(0x600))
	add(recordBoundSheet, uint32(0), []byte{0, 0, 1, 0, 'S'})
	add(recordSST, []uint32{2, 2}, uint16(3), byte(8), uint16(1), []byte("ab"))
	add(recordContinue, byte(1), uint16('ā'), uint32(0), uint16(1), []byte{0, 'z'})
	add(recordEOF)
	stream[10] = byte(len(stream)) // where the sheet starts
	add(recordBOF, uint16(0x600))
	add(recordLabelSST, []uint16{0, 0, 0}, uint32(0))
	add(recordLabelSST, []uint16{0, 1, 0}, uint32(1))
	add(recordFormula, []uint16{0, 2, 0}, 2.5)
	add(recordFormula, []uint16{0, 3, 0}, uint64(0xffff<<48))
	add(recordString, uint16(2), []byte{0, 'o', 'k'})
	add(recordMulRK, []uint16{0, 4, 0}, int32(-7<<2|2), uint16(0), int32(1234<<2|3), uint16(5))
	add(recordBoolErr, []uint16{0, 6, 0}, []byte{7, 1})
	add(recordEOF)
	sheets := must(parseBIFF(stream))
	if got, want := scanned(must(sheets[0].Read()).Scan), "abā|z|2.5|ok|-7|12.34|#ERROR"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for end := range stream {
		if _, err := parseBIFF(stream[:end]); err == nil {
			t.Errorf("the first %d bytes of %d pass for a workbook", end, len(stream))
		}
	}
}

func TestXLSMergesFormatsAndHiddenSheets(t *testing.T) {
	label := func(s *biffStream, row, column uint16, text string) {
		s.add(recordLabel, []uint16{row, column, 0, uint16(len(text))}, byte(0), []byte(text))
	}
	var shown, hidden biffStream
	shown.add(recordBOF, uint16(versionBIFF8))
	shown.add(recordNumber, []uint16{0, 1, 2}, 45291.0)
	label(&shown, 1, 0, "EUR")
	shown.add(recordNumber, []uint16{1, 1, 1}, 5e6)
	shown.add(recordNumber, []uint16{2, 1, 0}, 6e6)
	shown.add(recordMergeCells, []uint16{1, 1, 2, 0, 0})
	shown.add(recordEOF)
	hidden.add(recordBOF, uint16(versionBIFF8))
	hidden.add(recordEOF)
	globals := func(size int) (s biffStream) {
		const code = `0,,"m"`
		s.add(recordBOF, uint16(versionBIFF8))
		s.add(recordFormat, []uint16{164, uint16(len(code))}, byte(0), []byte(code))
		for _, format := range []uint16{0, 164, 14} {
			s.add(recordXF, []uint16{0, format})
		}
		s.add(recordBoundSheet, uint32(size), []byte{0, 0, 1, 0, 'S'})
		s.add(recordBoundSheet, uint32(size+len(shown)), []byte{1, 0, 1, 0, 'H'})
		s.add(recordEOF)
		return s
	}
	sheets := must(parseBIFF(slices.Concat(globals(len(globals(0))), shown, hidden)))
	if got, want := scanned(must(sheets[0].Read()).Scan), "|2023-12-31\nEUR|5000000<m/2>\nEUR|6000000"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if first, second := sheets[0], sheets[1]; first.Hidden || !second.Hidden || second.Name != "H" {
		t.Errorf("the sheets are %+v and %+v", first, second)
	}
}

// scanned writes rows as lines of cells between bars. A number with a format is followed by <words/thousands>.
func scanned(scan func(func(Row) error) error) string {
	var text strings.Builder
	check(scan(func(row Row) error {
		before := "\n"
		for i, cell := range row.Cells {
			text.WriteString(before + cell)
			if format := row.Formats[i]; format != nil {
				fmt.Fprintf(&text, "<%s/%d>", format.Words, format.Thousands)
			}
			before = "|"
		}
		return nil
	}))
	return strings.TrimPrefix(text.String(), "\n")
}
