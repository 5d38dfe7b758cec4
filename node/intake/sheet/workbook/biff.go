package workbook

import (
	"cmp"
	"errors"
	"math"
	"strconv"

	"gdprank/node/intake/refusal"
)

// The records of BIFF8 that hold, place or format a value, as Microsoft's [MS-XLS] numbers them.
const (
	recordFormula    = 0x006
	recordEOF        = 0x00a
	recordDate1904   = 0x022
	recordFilePass   = 0x02f
	recordContinue   = 0x03c
	recordBoundSheet = 0x085
	recordMulRK      = 0x0bd
	recordRString    = 0x0d6
	recordXF         = 0x0e0
	recordMergeCells = 0x0e5
	recordSST        = 0x0fc
	recordLabelSST   = 0x0fd
	recordNumber     = 0x203
	recordLabel      = 0x204
	recordBoolErr    = 0x205
	recordString     = 0x207
	recordRK         = 0x27e
	recordFormat     = 0x41e
	recordBOF        = 0x809

	versionBIFF8 = 0x600
)

func notExcel97() error {
	return refusal.NotRead("an office document with a password, or not of Excel 97 or later")
}

var errCutShort = errors.New("a record is incomplete")

// parseBIFF reads a stream once from start to end, and trusts no count in it further than the bytes that are there.
// The stream is a section for the whole workbook and then one for each sheet.
func parseBIFF(stream []byte) ([]Sheet, error) {
	r := &biffRecords{book: newBook(), rest: stream}
	grids := map[int]*Grid{} // by where their sheets start
	for id := range r.section {
		switch id {
		case recordBOF:
			if r.uint(2) != versionBIFF8 {
				r.fail(notExcel97())
			}
		case recordFilePass:
			r.fail(notExcel97())
		case recordDate1904:
			r.from1904 = r.uint(2) == 1
		case recordBoundSheet:
			grid := r.newGrid()
			grids[int(r.uint(4))] = grid
			hidden := r.uint(2)&3 != 0 // the other byte is the kind of sheet
			r.addSheet(Sheet{r.text(r.uint(1)), hidden, func() (*Grid, error) { return grid, nil }})
		case recordFormat:
			number := int(r.uint(2))
			r.codes[number] = r.text(r.uint(2))
		case recordXF:
			r.skip(2) // the font
			r.addStyle(int(r.uint(2)))
		case recordSST:
			r.skip(4) // how often the strings are used
			for count := r.uint(4); count > 0 && r.err == nil; count-- {
				r.share(r.text(r.uint(2)))
			}
		}
	}
	for range r.sheets {
		grid, ok := grids[len(stream)-len(r.rest)]
		if !ok {
			return nil, cmp.Or(r.err, errors.New("a sheet is not where the workbook says"))
		}
		r.readCells(grid)
	}
	return r.sheets, r.err
}

// section yields the type of each record of the next section. It passes over inner sections, which are charts.
func (r *biffRecords) section(yield func(id int) bool) {
	id := r.next()
	if id != recordBOF {
		r.fail(errCutShort)
	}
	for depth := 0; r.err == nil; id = r.next() {
		if id == recordBOF {
			depth++
		}
		if depth == 1 && (id == recordEOF || !yield(id)) {
			return
		}
		if id == recordEOF {
			depth--
		}
	}
}

func (r *biffRecords) readCells(grid *Grid) {
	var at position // it outlasts a formula, whose text follows in a record of its own
	var style int
	for id := range r.section {
		switch id {
		case recordNumber, recordRK, recordMulRK, recordLabelSST, recordLabel, recordRString, recordBoolErr, recordFormula:
			at, style = position{int32(r.uint(2)), int32(r.uint(2))}, int(r.uint(2))
		}
		switch id {
		case recordNumber:
			grid.putNumber(at, math.Float64frombits(r.uint(8)), style)
		case recordRK, recordMulRK:
			const cellSize = 6 // a style and a number
			grid.putNumber(at, unpackNumber(r.uint(4)), style)
			for len(r.data) >= cellSize {
				at.column++
				style = int(r.uint(2))
				grid.putNumber(at, unpackNumber(r.uint(4)), style)
			}
		case recordLabelSST:
			grid.putShared(at, int(r.uint(4)))
		case recordLabel, recordRString, recordString:
			grid.putText(at, r.text(r.uint(2)))
		case recordBoolErr:
			grid.putText(at, truthOrError(byte(r.uint(1)), r.uint(1) == 1))
		case recordFormula:
			// Its saved result is a float, unless the top two bytes are all ones. Then the first byte gives its kind,
			// and the third the value of a truth or an error.
			const truthResult, errorResult = 1, 2
			if result := r.uint(8); result>>48 != 0xffff {
				grid.putNumber(at, math.Float64frombits(result), style)
			} else if kind := byte(result); kind == truthResult || kind == errorResult {
				grid.putText(at, truthOrError(byte(result>>16), kind == errorResult))
			}
		case recordMergeCells:
			for count := r.uint(2); count > 0 && r.err == nil; count-- {
				firstRow, lastRow := int32(r.uint(2)), int32(r.uint(2))
				grid.merge(position{firstRow, int32(r.uint(2))}, lastRow)
				r.skip(2) // the last column
			}
		}
	}
}

// unpackNumber decodes an RK: two flags, and thirty bits that are an integer or the top of a float.
func unpackNumber(rk uint64) float64 {
	const inHundredths, isInteger = 1, 2
	bits := rk &^ (inHundredths | isInteger)
	number := math.Float64frombits(bits << 32)
	if rk&isInteger != 0 {
		number = float64(int32(bits) >> 2)
	}
	if rk&inHundredths != 0 {
		number /= 100
	}
	return number
}

func truthOrError(value byte, isError bool) string {
	const notAvailable = 0x2a
	switch {
	case !isError:
		return strconv.FormatBool(value != 0)
	case value == notAvailable:
		return "#N/A"
	}
	return "#ERROR"
}
