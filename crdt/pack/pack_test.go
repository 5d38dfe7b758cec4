package pack

import (
	"encoding/hex"
	"math"
	"strings"
	"testing"
)

func TestEachFormChangesWidthWhereMsgpackDoes(t *testing.T) {
	uintOf := func(n uint64) func(*Writer) { return func(w *Writer) { w.Uint(n) } }
	arrayOf := func(n int) func(*Writer) { return func(w *Writer) { w.Array(n) } }
	textOf := func(n int) func(*Writer) { return func(w *Writer) { w.Text(strings.Repeat("a", n)) } }
	for want, write := range map[string]func(*Writer){
		"00": uintOf(0), "7f": uintOf(127), "cc80": uintOf(128), "ccff": uintOf(255), "cd0100": uintOf(256),
		"ce00010000": uintOf(1 << 16), "cf0000000100000000": uintOf(1 << 32), "cfffffffffffffffff": uintOf(math.MaxUint64),
		"90": arrayOf(0), "9f": arrayOf(15), "dc0010": arrayOf(16), "dd00010000": arrayOf(1 << 16),
		"c400": textOf(0), "c4ff61": textOf(255), "c5010061": textOf(256), "c60001000061": textOf(1 << 16),
		"c4020102": func(w *Writer) { w.Bytes([]byte{1, 2}) },
	} {
		w := NewWriter(0)
		write(w)
		if got := hex.EncodeToString(w.Packed()); !strings.HasPrefix(got, want) {
			t.Errorf("wrote %.20s, want %s", got, want)
		}
	}
}

func TestReaderTrustsNoDeclaredLength(t *testing.T) {
	pairs := func(r *Reader) int { return r.Array(2) }
	data := func(r *Reader) int { return len(r.Bytes()) }
	small := func(r *Reader) int { return int(r.Uint(255)) }
	twoFields := func(r *Reader) int { r.Fields(2); return 0 }
	last := func(r *Reader) int { r.Uint(9); r.End(); return 0 }
	for _, c := range []struct {
		name, input string
		read        func(*Reader) int
		want        int
		fails       bool
	}{
		{"an array that just fits", "9200000000", pairs, 2, false},
		{"an array that is a byte short", "92000000", pairs, 0, true},
		{"an array of four billion", "ddffffffff", pairs, 0, true},
		{"nil for an array", "c0", pairs, 0, true},
		{"data that just fits", "c4020102", data, 2, false},
		{"data that is a byte short", "c40201", data, 0, true},
		{"nil for data", "c0", data, 0, true},
		{"a number for data", "01", data, 0, true},
		{"the greatest number", "ccff", small, 255, false},
		{"one more", "cd0100", small, 0, true},
		{"a negative number", "ff", small, 0, true},
		{"half a number", "cd01", small, 0, true},
		{"no input", "", small, 0, true},
		{"a field too few", "9100", twoFields, 0, true},
		{"a field that a later release added", "93000000", twoFields, 0, false},
		{"the end", "01", last, 0, false},
		{"a byte past the end", "0101", last, 0, true},
	} {
		input, _ := hex.DecodeString(c.input)
		r := NewReader(input)
		if got := c.read(r); got != c.want || (r.Err() != nil) != c.fails {
			t.Errorf("%s: read %d, with the error %v", c.name, got, r.Err())
		}
	}
}

func TestReaderKeepsItsFirstErrorAndThenGivesZeros(t *testing.T) {
	r := NewReader([]byte{9, 1, 0x91, 0, 0xc4, 1, 7})
	r.Uint(8)
	first := r.Err()
	if n, length, data := r.Uint(9), r.Array(1), r.Bytes(); first == nil || n != 0 || length != 0 || len(data) != 0 || r.Err() != first { //nolint:errorlint // the very same
		t.Errorf("after %v it read %d, %d and %x, with %v", first, n, length, data, r.Err())
	}
}
