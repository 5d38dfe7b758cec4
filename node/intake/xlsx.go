package intake

import (
	"archive/zip"
	"bytes"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// excelize streams sheets, but holds every other part as a tree many times its size.
const (
	maxSharedStrings = 16 << 20
	maxWorkbookPart  = 4 << 20
)

// epochOf returns the day from which a workbook counts its dates.
func epochOf(from1904 bool) time.Time {
	if from1904 {
		return time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
}

func (q *request) readXLSX(data []byte, archive *zip.Reader) (result Result, refusal *Refusal) {
	if refusal := checkParts(archive); refusal != nil {
		return Result{}, refusal
	}
	defer func() {
		if cause := recover(); cause != nil { // excelize trusts the indexes in a file
			result, refusal = Result{}, damaged("xlsx", cause)
		}
	}()
	// With both limits the same, nothing goes to a temporary file, and so nothing needs closing.
	book, err := excelize.OpenReader(bytes.NewReader(data),
		excelize.Options{RawCellValue: true, UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return Result{}, damaged("xlsx", err)
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return Result{}, damaged("xlsx", err)
	}
	kind := sheet{format: "xlsx", epoch: epochOf(properties.Date1904 != nil && *properties.Date1904)}
	var members []member
	for _, name := range book.GetSheetList() {
		members = append(members, member{name, func() (Result, *Refusal) { return readWorksheet(newTable(q, kind), book, name) }})
	}
	return readOneOf("sheet", members)
}

// checkParts bounds the parts of a workbook and verifies their checksums, which excelize does not.
func checkParts(archive *zip.Reader) *Refusal {
	for _, part := range archive.File {
		name, limit := strings.ToLower(part.Name), uint64(maxWorkbookPart)
		isSheet := strings.HasPrefix(name, "xl/worksheets/sheet")
		switch {
		case name == "xl/sharedstrings.xml":
			limit = maxSharedStrings
		case isSheet || strings.HasPrefix(name, "xl/media/") || name == "xl/calcchain.xml":
			limit = maxUnpacked
		}
		if part.UncompressedSize64 > limit {
			return refuse(TooLarge, "the workbook's part %s is over %d MiB: save the GDP sheet as CSV", quote(part.Name), limit>>20)
		}
		var rows rowMeter
		if err := unzip(&rows, part); err != nil {
			return damaged("xlsx", err)
		}
		if isSheet && rows.longest > maxWorkbookPart {
			return refuse(TooLarge, "a row of the workbook is over %d MiB: save the GDP sheet as CSV", maxWorkbookPart>>20)
		}
	}
	return nil
}

// A rowMeter roughly measures the longest row of a sheet's XML, since excelize holds a whole row at once.
type rowMeter struct{ current, longest int }

func (m *rowMeter) Write(xml []byte) (int, error) {
	if m.current += len(xml); bytes.Contains(xml, []byte("row>")) || bytes.Contains(xml, []byte("<row")) {
		m.current = 0
	}
	m.longest = max(m.longest, m.current)
	return len(xml), nil
}

func readWorksheet(t *table, book *excelize.File, name string) (Result, *Refusal) {
	rows, err := book.Rows(name)
	if err != nil {
		return Result{}, damaged("xlsx", err)
	}
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return Result{}, damaged("xlsx", err)
		}
		for i, cell := range cells {
			cells[i] = asTyped(cell)
		}
		if refusal := t.addSheetRow(line, cells); refusal != nil {
			return Result{}, refusal
		}
	}
	if err := rows.Close(); err != nil {
		return Result{}, damaged("xlsx", err)
	}
	return t.finish()
}

// asTyped turns 20.292999999999999, as a workbook stores it, back into 20.293, so that a scale applies exactly.
func asTyped(cell string) string {
	if len(cell) > 16 && len(cell) < 30 && isDigit(cell[0]) && strings.Contains(cell, ".") {
		if number, err := strconv.ParseFloat(cell, 64); err == nil {
			return formatNumber(number)
		}
	}
	return cell
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// addSheetRow charges a row as the text that it would be, since a few bytes of a workbook can repeat a long
// string or put a cell thousands of columns out.
func (t *table) addSheetRow(line int, cells []string) *Refusal {
	size := len(cells) + 1
	for _, cell := range cells {
		size += len(cell)
	}
	if refusal := t.q.spend(int64(size)); refusal != nil {
		return refusal
	}
	return t.add(line, cells)
}
