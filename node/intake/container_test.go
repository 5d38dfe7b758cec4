package intake

import (
	"archive/zip"
	"bytes"
	"io"
	"math"
	"mime/multipart"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/intake/sheet"
)

var asForm = Options{ContentType: "multipart/form-data; boundary=edge"}

// form uploads a file after pairs of a field and its value.
func form(text string, fields ...string) string {
	var b bytes.Buffer
	w := multipart.NewWriter(&b)
	mustSucceed(w.SetBoundary("edge"))
	for i := 0; i < len(fields); i += 2 {
		mustSucceed(w.WriteField(fields[i], fields[i+1]))
	}
	must(io.WriteString(must(w.CreateFormFile("file", "gdp.csv")), text))
	mustSucceed(w.Close())
	return b.String()
}

// xlsx makes a workbook with a sheet of notes, and then one of these rows from cell B2 on.
func xlsx(from1904 bool, rows ...[]any) string {
	book := excelize.NewFile()
	mustSucceed(book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	mustSucceed(book.SetCellValue("Sheet1", "A1", "Read me"))
	must(book.NewSheet("Data"))
	for i, row := range rows {
		mustSucceed(book.SetSheetRow("Data", must(excelize.CoordinatesToCellName(2, i+2)), &row))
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

func TestAFileWithUnknownWordsIsReadAmongOthersOnlyIfItsFiguresMatch(t *testing.T) {
	perCapita := Options{Series: board.Held("gdp-per-capita").Series}
	const header, about = "country,year,GDP zork\n", "x,y\n1,2\n"
	body := zipped("a.csv", header+"USA,2023,81700\nFrance,2023,44460\nItaly,2023,38373\n", "b.csv", about)
	if r := mustRead(t, body, perCapita); len(r.Observations) != 3 {
		t.Errorf("got %v", r.Observations)
	}
	body = zipped("a.csv", header+"USA,2023,817\nFrance,2023,9460\nItaly,2023,383730\n", "b.csv", about)
	if refused := mustRefuse(t, body, perCapita); !strings.Contains(refused.Detail, `in the file "a.csv", the words "GDP zork"`) {
		t.Errorf("got %v", refused)
	}
}

func TestLimits(t *testing.T) {
	declaring := func(name string, size uint64) string {
		var b bytes.Buffer
		w := zip.NewWriter(&b)
		must(w.Create("xl/workbook.xml"))
		must(w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size}))
		mustSucceed(w.Close())
		return b.String()
	}
	checkRefusals(t, TooLarge, []refuseCase{
		{"zip", declaring("a.csv", 256<<20+1), Options{}, "unpacked", ""},
		{"zip size that wraps", declaring("a.csv", math.MaxUint64), Options{}, "unpacked", ""},
		{"workbook part", declaring("xl/styles.xml", 16<<20+1), Options{}, "styles.xml", ""},
		{"columns", italy + "Chad" + strings.Repeat(",1", sheet.MaxColumns), Options{}, "columns", ""},
		{"figures", generatedWide(gdp.MaxFigures/64+1, "1"), Options{}, "250000 figures", ""},
	})
}
