package workbook

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"gdprank/node/intake/refusal"
)

// An xlsx is a zip of XML parts. They are streamed here, because the libraries for it build each row, and every part
// but the sheets, as a tree of any size: a body of 254 KiB took 3 GB.
type xlsx struct {
	*book
	ctx   context.Context
	parts map[string]*zip.File // by name, in small letters
	links map[string]string    // the names of parts, by the id and by the kind of the workbook's link to them
	left  uint64               // of maxXML
}

// OpenXLSX reads all of a workbook but its sheets. Reading stops when the context ends.
func OpenXLSX(ctx context.Context, archive *zip.Reader) ([]Sheet, error) {
	x := &xlsx{
		book: newBook(), ctx: ctx, parts: map[string]*zip.File{}, left: maxXML,
		links: map[string]string{"officeDocument": "xl/workbook.xml", "styles": "xl/styles.xml", "sharedStrings": "xl/sharedstrings.xml"},
	}
	for _, part := range archive.File {
		x.parts[partName(part.Name)] = part
	}
	x.readLinks("")
	x.readSheetList(x.links["officeDocument"])
	x.readStyles()
	for e := range x.elements(x.links["sharedStrings"], maxXML) {
		if e.name == "si" {
			x.share(asTyped(e.richText()))
		}
	}
	return x.sheets, x.err
}

func partName(name string) string { return strings.ToLower(strings.ReplaceAll(name, `\`, "/")) }

// readLinks reads the links of a part, or for the empty name those of the whole file.
func (x *xlsx) readLinks(part string) {
	folder, name := path.Split(part)
	for e := range x.elements(folder+"_rels/"+name+".rels", maxSettingsXML) {
		target, isAbsolute := strings.CutPrefix(partName(e.attribute("Target")), "/")
		if !isAbsolute {
			target = path.Join(folder, target)
		}
		x.links[e.attribute("Id")], x.links[path.Base(e.attribute("Type"))] = target, target
	}
}

func (x *xlsx) readSheetList(main string) {
	x.readLinks(main)
	for e := range x.elements(main, maxSettingsXML) {
		if is1904, _ := strconv.ParseBool(e.attribute("date1904")); is1904 {
			x.from1904 = true
		}
		if e.name == "sheet" {
			name, part := e.attribute("name"), x.links[e.attribute("id")]
			x.addSheet(Sheet{name, cmp.Or(e.attribute("state"), "visible") != "visible", func() (*Grid, error) { return x.readSheet(name, part) }})
		}
	}
}

func (x *xlsx) readStyles() {
	var list string // that an element is in: others than these two have elements of the same names
	for e := range x.elements(x.links["styles"], maxSettingsXML) {
		switch {
		case e.depth == 2:
			list = e.name
		case e.name == "numFmt" && list == "numFmts":
			x.codes[e.number("numFmtId")] = e.attribute("formatCode")
		case e.name == "xf" && list == "cellXfs":
			x.addStyle(e.number("numFmtId"))
		}
	}
}

func (x *xlsx) readSheet(name, part string) (*Grid, error) {
	if x.parts[part] == nil {
		return nil, fmt.Errorf("the sheet %s is missing", refusal.Quote(name))
	}
	grid, at := x.newGrid(), position{row: -1}
	for e := range x.elements(part, maxXML) {
		switch e.name { // a row or a cell that does not say where it is follows the one before it
		case "row":
			at = position{row: at.row + 1}
			if number := e.attribute("r"); number != "" {
				at.row = positionOf(number).row
			}
		case "c":
			if reference := e.attribute("r"); reference != "" {
				at.column = positionOf(reference).column
			}
			readCell(e, at, grid)
			at.column++
		case "mergeCell":
			first, last, _ := strings.Cut(e.attribute("ref"), ":")
			grid.merge(positionOf(first), positionOf(last).row)
		}
	}
	return grid, x.err
}

// positionOf reads a reference such as B7. A part that is missing or unreadable is -1.
func positionOf(reference string) position {
	var column int32
	for ; reference != "" && 'A' <= reference[0] && reference[0] <= 'Z' && column <= excelColumns; reference = reference[1:] {
		column = column*26 + int32(reference[0]-'A') + 1
	}
	row, _ := strconv.ParseUint(reference, 10, 31)
	return position{int32(row) - 1, column - 1}
}

// unsavedFormula stands in a cell whose formula was never calculated, so that it is not taken for a blank.
const unsavedFormula = "(a formula with no saved value: open the workbook and save it again)"

func readCell(cell element, at position, grid *Grid) {
	var value, inline string
	var hasFormula bool
	for e := range cell.inside {
		switch e.name {
		case "f":
			hasFormula = true
		case "v":
			value = unescape(e.text())
		case "is":
			inline = e.richText()
		}
	}
	text, kind := cmp.Or(inline, value), cmp.Or(cell.attribute("t"), "n") // some programs write a text in both
	switch number, err := strconv.ParseFloat(strings.TrimSpace(text), 64); {
	case text == "" && hasFormula && kind != "str": // a formula may give the empty text
		grid.putText(at, unsavedFormula)
	case kind == "s" && err == nil:
		grid.putShared(at, int(number))
	case kind == "s" && text != "":
		grid.fail(err)
	case kind == "b" && err == nil:
		grid.putText(at, strconv.FormatBool(number == 1))
	case kind == "n" && err == nil:
		grid.putNumber(at, number, cell.number("s"))
	default:
		grid.putText(at, asTyped(text))
	}
}

// richText joins the runs of the current element, less any guide to their pronunciation.
func (r *xmlReader) richText() string {
	var runs []string
	for e := range r.inside {
		switch e.name {
		case "t":
			runs = append(runs, e.text())
		case "rPh":
			e.text()
		}
	}
	return unescape(strings.Join(runs, ""))
}

// escapedUnit is how a workbook writes a character that XML cannot hold: _x000D_ is a carriage return.
var escapedUnit = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

func unescape(text string) string {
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
	if 16 < len(text) && len(text) < 30 && '0' <= text[0] && text[0] <= '9' && strings.Contains(text, ".") {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return formatNumber(number)
		}
	}
	return text
}
