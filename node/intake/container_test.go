package intake

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
	"math"
	"mime/multipart"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"gdprank/node/gdp"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(io.WriteString(w, text))
	check(w.Close())
	return b.String()
}

// zipped packs pairs of a name and a text.
func zipped(files ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(files); i += 2 {
		must(io.WriteString(must(w.Create(files[i])), files[i+1]))
	}
	check(w.Close())
	return b.String()
}

var asForm = Options{ContentType: "multipart/form-data; boundary=edge"}

// form uploads a file after pairs of a field and its value.
func form(text string, fields ...string) string {
	var b bytes.Buffer
	w := multipart.NewWriter(&b)
	check(w.SetBoundary("edge"))
	for i := 0; i < len(fields); i += 2 {
		check(w.WriteField(fields[i], fields[i+1]))
	}
	must(io.WriteString(must(w.CreateFormFile("file", "gdp.csv")), text))
	check(w.Close())
	return b.String()
}

// xlsx makes a workbook with a sheet of notes, and then one of these rows from cell B2 on.
func xlsx(from1904 bool, rows ...[]any) string {
	book := excelize.NewFile()
	check(book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	check(book.SetCellValue("Sheet1", "A1", "Read me"))
	must(book.NewSheet("Data"))
	for i, row := range rows {
		check(book.SetSheetRow("Data", must(excelize.CoordinatesToCellName(2, i+2)), &row))
	}
	return must(book.WriteToBuffer()).String()
}

func xls() string { return string(must(os.ReadFile("testdata/wide.xls"))) }

const italy = "country,gdp\nItaly,2e12\n"

func TestContainers(t *testing.T) {
	utf16 := func(mark unicode.BOMPolicy, text string) string {
		return must(unicode.UTF16(unicode.LittleEndian, mark).NewEncoder().String(text))
	}
	dated := [][]any{{"Last updated", time.Date(2024, 5, 30, 0, 0, 0, 0, time.UTC)}, {}, {"Country", "Date", "GDP (billions)"},
		{"Chad", time.Date(2023, 12, 31, 0, 0, 0, 0, time.UTC), "20.292999999999999"}, {"Peru", 2022, 1.234}}
	const fromSheet = "TCD 2023 2.0293e+10 @2024-05-30; PER 2022 1.234e+09 @2024-05-30"
	checkReads(t, []readCase{
		{"gzip", gzipped(italy), Options{}, "ITA 2e+12"},
		{"gzip of JSON", gzipped(`{"country":"IT","gdp":2}`), Options{}, "ITA 2"},
		{"zip with metadata", zipped("Metadata.csv", "Country Code,Region\nITA,Europe\n", "__MACOSX/._gdp.csv", "\x00\x05", "about.json", `{"title":"GDP"}`,
			"ppp.csv", "country,gdp ppp\nItaly,3e12\n", "gdp.csv", italy), Options{}, "ITA 2e+12"},
		{"form", form(italy, "submit", "Send"), asForm, "ITA 2e+12"},
		{"zip in a form", form(zipped("gdp.csv", italy)), asForm, "ITA 2e+12"},
		{"UTF-16 with no mark", utf16(unicode.IgnoreBOM, weoText), Options{}, weoFigures},
		{"UTF-16 JSON", utf16(unicode.UseBOM, `{"country":"IT","gdp":2}`), Options{}, "ITA 2"},
		{"declared charset", "country,gdp,source\nItaly,2e12,Universit\xe0\n", Options{ContentType: "text/csv; charset=latin1"}, "ITA 2e+12 <Università>"},
		{"xlsx", xlsx(false, dated...), Options{}, fromSheet},
		{"xlsx that counts from 1904", xlsx(true, dated...), Options{}, fromSheet},
		{"xls", xls(), Options{}, "TUR 2021 8.19865e+11 @2024-05-30; TUR 2022 9.07e+11 @2024-05-30; TUR 2023 1.10802e+12 @2024-05-30; TUV 2021 6e+07 @2024-05-30"},
	})
	checkRefusals(t, Wrong, []refuseCase{
		{"two files with GDP", zipped("a.csv", italy, "b.csv", italy), Options{}, `"a.csv", "b.csv"`, ""},
		{"a second that needs mending", zipped("a.csv", italy, "b.csv", "country,gdp\nChad,13\n"), Options{}, `"a.csv", "b.csv"`, ""},
		{"the nearest file explains", zipped("a.txt", "hello\n", "b.csv", "country,gdp\nChad,13\n"), Options{}, `in the file "b.csv"`, "unit"},
		{"a mistyped year is no date", xlsx(false, []any{"country", "year", "gdp"}, []any{"Chad", 20233, 1e10}), Options{}, "line 3", ""},
		{"empty zip", zipped(), Options{}, "no file", ""},
	})
	checkRefusals(t, Malformed, []refuseCase{
		{"gzip cut short", gzipped(italy)[:30], Options{}, "gzip is damaged", ""},
		{"zip cut short", zipped("a.csv", italy)[:60], Options{}, "zip is damaged", ""},
		{"xls cut short", xls()[:9000], Options{}, "xls is damaged", ""},
		{"form cut short", form(italy)[:130], asForm, "damaged", ""},
		{"option in a form", form(italy, "unit", "million"), asForm, "query", ""},
	})
	checkRefusals(t, Unsupported, []refuseCase{
		{"PDF", "%PDF-1.7\n", Options{}, "a PDF", ""},
		{"HTML", "<html>\n", Options{}, "HTML", ""},
		{"ods", zipped("content.xml", ""), Options{}, "office document", ""},
		{"noise", "\x07\x91\x00\x00\xfe\n\x03,\x00", Options{}, "binary", ""},
		{"packed over and over", gzipped(gzipped(gzipped(gzipped(italy)))), Options{}, "packed", ""},
		{"charset", italy, Options{ContentType: "text/csv; charset=klingon"}, "klingon", ""},
	})
}

func TestLimits(t *testing.T) {
	declaring := func(name string, size uint64) string {
		var b bytes.Buffer
		w := zip.NewWriter(&b)
		must(w.Create("xl/workbook.xml"))
		must(w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size}))
		check(w.Close())
		return b.String()
	}
	checkRefusals(t, TooLarge, []refuseCase{
		{"zip", declaring("a.csv", maxUnpacked+1), Options{}, "unpacked", ""},
		{"zip size that wraps", declaring("a.csv", math.MaxUint64), Options{}, "unpacked", ""},
		{"workbook part", declaring("xl/styles.xml", maxWorkbookPart+1), Options{}, "styles.xml", ""},
		{"workbook row", zipped("xl/workbook.xml", "", "xl/worksheets/sheet1.xml", strings.Repeat("<c/>", maxWorkbookPart/3)), Options{}, "a row", ""},
		{"columns", italy + "Chad" + strings.Repeat(",1", maxColumns), Options{}, "columns", ""},
		{"figures", generatedWide(gdp.MaxFigures/64+1, "1"), Options{}, "250000 figures", ""},
	})
	for name, body := range map[string]string{"gzip": gzipped(italy), "gzip in a zip": zipped("a", gzipped(italy+strings.Repeat("\n", 100)))} {
		q := request{room: int64(len(italy)) - 1}
		if _, refusal := q.read(file{data: []byte(body)}); refusal == nil || refusal.Kind != TooLarge {
			t.Errorf("%s over its allowance: %v", name, refusal)
		}
	}
}

// The fixture has no formulas, and its writer never changes a string's width at a Continue record.
func TestWorkbookRecords(t *testing.T) {
	var stream []byte
	add := func(id uint16, fields ...any) {
		var data []byte
		for _, field := range fields {
			data = must(binary.Append(data, binary.LittleEndian, field))
		}
		stream = append(must(binary.Append(stream, binary.LittleEndian, []uint16{id, uint16(len(data))})), data...)
	}
	add(recordBOF, uint16(0x600))
	add(recordBoundSheet, uint32(0), []byte{0, 0, 1, 0, 'S'})
	add(recordSST, []uint32{2, 2}, uint16(3), byte(8), uint16(1), []byte("ab"))
	add(recordContinue, byte(1), uint16('ā'), uint32(0), uint16(1), []byte{0, 'z'})
	add(recordEOF)
	add(recordBOF, uint16(0x600))
	add(recordLabelSST, []uint16{0, 0, 0}, uint32(0))
	add(recordLabelSST, []uint16{0, 1, 0}, uint32(1))
	add(recordFormula, []uint16{0, 2, 0}, 2.5)
	add(recordFormula, []uint16{0, 3, 0}, uint64(0xffff<<48))
	add(recordString, uint16(2), []byte{0, 'o', 'k'})
	add(recordMulRK, []uint16{0, 4, 0}, int32(-7<<2|2), uint16(0), int32(1234<<2|3), uint16(5))
	add(recordBoolErr, []uint16{0, 6, 0}, []byte{7, 1})
	add(recordEOF)
	var book workbook
	check(book.parse(stream))
	var got []string
	for i, cell := range book.sheets[0].cells {
		if got = append(got, cell.text); int(cell.column) != i {
			t.Errorf("%q is in column %d, want %d", cell.text, cell.column, i)
		}
	}
	if got, want := strings.Join(got, " "), "abā z 2.5 ok -7 12.34 #ERROR"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for end := range stream {
		if new(workbook).parse(stream[:end]) == nil {
			t.Errorf("the first %d bytes of %d pass for a workbook", end, len(stream))
		}
	}
}
