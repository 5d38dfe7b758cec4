package workbook

import (
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gdprank/node/intake/refusal"
)

// The size of a sheet in Excel.
const (
	excelRows    = 1 << 20
	excelColumns = 1 << 14
)

// UnsavedFormula stands in a cell whose formula was never calculated, so that it is not taken for a blank.
const UnsavedFormula = "(a formula with no saved value: open the workbook and save it again)"

// A cellReader puts the cells of one sheet's XML in a grid.
type cellReader struct {
	grid   Grid
	shared []span
	epoch  time.Time

	// The current cell. An element that does not say where it is follows the one before it.
	row, column int
	kind        string
	style       int
	hasFormula  bool
	value       xmlValue
}

func (r *cellReader) start(e xml.StartElement) error {
	switch e.Name.Local {
	case "row":
		r.row++
		r.column = -1
		if number, err := strconv.Atoi(attribute(e, "r")); err == nil {
			r.row = number - 1
		}
	case "c":
		return r.startCell(e)
	case "f":
		r.hasFormula = true
	case "is": // some programs write a text in v too
		r.value.text = r.value.text[:0]
		r.value.ignoresV = true
	case "mergeCell":
		first, last, _ := strings.Cut(attribute(e, "ref"), ":")
		from, fromOK := parseReference(first)
		to, toOK := parseReference(last)
		if fromOK && toOK {
			r.grid.merge(from, to.row)
		}
	default:
		r.value.start(e.Name.Local)
	}
	return nil
}

func (r *cellReader) startCell(e xml.StartElement) error {
	r.column++
	if reference := attribute(e, "r"); reference != "" {
		at, ok := parseReference(reference)
		if !ok {
			return fmt.Errorf("%s is not a cell", refusal.Quote(reference))
		}
		r.column = int(at.column)
	}
	switch {
	case r.row < 0:
		return errors.New("a cell is in no row")
	case r.row >= excelRows:
		return refusal.OverLimit("the sheet has more than %d rows", excelRows)
	case r.column >= excelColumns:
		return refusal.OverLimit("line %d has more than %d columns", r.row+1, excelColumns)
	}
	r.kind, r.style, r.hasFormula = attribute(e, "t"), 0, false
	if style := attribute(e, "s"); style != "" {
		r.style, _ = strconv.Atoi(style) // a style that is no number is the default one
	}
	r.value = xmlValue{text: r.value.text[:0]}
	return nil
}

// parseReference reads a position such as B7.
func parseReference(reference string) (at position, ok bool) {
	column, i := 0, 0
	for ; i < len(reference) && 'A' <= reference[i] && reference[i] <= 'Z' && column <= excelColumns; i++ {
		column = column*26 + int(reference[i]-'A') + 1
	}
	row, err := strconv.Atoi(reference[i:])
	if err != nil || row < 1 || row > excelRows || column < 1 || column > excelColumns {
		return at, false
	}
	return position{int32(row - 1), uint16(column - 1)}, true
}

func (r *cellReader) end(name string) error {
	r.value.end(name)
	if name == "c" && r.row >= 0 && r.column >= 0 {
		if err := r.putCell(position{int32(r.row), uint16(r.column)}, r.value.take()); err != nil {
			return err
		}
	}
	return r.grid.store.check()
}

func (r *cellReader) putCell(at position, text string) error {
	switch {
	case text == "" && r.hasFormula && r.kind != "str": // a formula may give the empty text
		r.grid.putText(at, UnsavedFormula)
	case text == "":
	case r.kind == "s":
		i, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || i < 0 || i >= len(r.shared) {
			return errors.New("a cell names a text that is not there")
		}
		r.grid.put(at, r.shared[i], noStyle)
	case r.kind == "b":
		r.grid.putText(at, strconv.FormatBool(text == "1"))
	case r.kind == "" || r.kind == "n":
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			r.grid.putNumber(at, number, r.style, r.epoch)
		} else {
			r.grid.putText(at, text)
		}
	default:
		r.grid.putText(at, asTyped(text))
	}
	return nil
}

// An xmlValue collects the value of a cell or a shared string. That is the text in its elements v and t,
// except in a guide to pronunciation.
type xmlValue struct {
	text                []byte
	inText, inPhonetics bool
	ignoresV            bool
}

func (v *xmlValue) start(name string) { v.mark(name, true) }
func (v *xmlValue) end(name string)   { v.mark(name, false) }

func (v *xmlValue) mark(name string, inside bool) {
	switch name {
	case "v", "t":
		v.inText = inside && (name == "t" || !v.ignoresV)
	case "rPh":
		v.inPhonetics = inside
	}
}

func (v *xmlValue) add(text []byte) error {
	if v.inText && !v.inPhonetics {
		v.text = append(v.text, text...)
	}
	if len(v.text) > maxXMLToken {
		return refusal.OverLimit("a cell of the workbook is over %d MiB", maxXMLToken>>20)
	}
	return nil
}

// escapedUnit is how a workbook writes a character that XML cannot hold: _x000D_ is a carriage return.
var escapedUnit = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

// take returns the value, and starts on the next.
func (v *xmlValue) take() string {
	text := string(v.text)
	v.text = v.text[:0]
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedUnit.ReplaceAllStringFunc(text, func(escaped string) string {
		unit, _ := strconv.ParseUint(escaped[2:6], 16, 16)
		return string(rune(unit))
	})
}

// asTyped shortens a number that was stored as text with all the digits of a float, such as 20.292999999999999.
func asTyped(text string) string {
	hasFloatsDigits := 16 < len(text) && len(text) < 30 && '0' <= text[0] && text[0] <= '9' && strings.Contains(text, ".")
	if hasFloatsDigits {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return formatNumber(number)
		}
	}
	return text
}
