package sheet

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"gdprank/node/intake/refusal"
)

// scanned writes rows as lines of cells between bars. A number with a format is followed by <words/thousands>.
func scanned(scan func(func(Row) error) error) (string, error) {
	var lines []string
	err := scan(func(row Row) error {
		cells := row.Clone().Cells
		for i := range cells {
			if format := row.Format(i); format != nil {
				cells[i] += fmt.Sprintf("<%s/%d>", format.Words, format.Thousands)
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
		return nil
	})
	return strings.Join(lines, "\n"), err
}

// firstSheet returns the rows of the first sheet in a body.
func firstSheet(ctx context.Context, body string) (string, error) {
	content, err := Open(ctx, []byte(body), "", isKey)
	for err == nil {
		switch c := content.(type) {
		case *Bundle:
			content, err = c.Members[0].Open()
		case JSON:
			content, err = c.Sheet(ctx)
		case *Sheet:
			return scanned(c.Each)
		}
	}
	return "", err
}

// xlsx returns a workbook with one sheet, in which style 1 has the given format.
func xlsx(format, sheetXML string) string {
	return zipped(
		"xl/workbook.xml", `<workbook><sheets><sheet name="a" r:id="r1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="r1" Target="/xl/a.xml"/></Relationships>`,
		"xl/styles.xml", `<styleSheet><numFmts><numFmt numFmtId="164" formatCode='`+format+`'/></numFmts>`+
			`<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="164"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml", `<sst><si><r><t>a</t></r><r><t>b_x0021_</t></r><rPh><t>no</t></rPh></si><si><t>`+strings.Repeat("x", 1000)+`</t></si></sst>`,
		"xl/a.xml", "<worksheet>"+sheetXML+"</worksheet>")
}

func TestBodiesBecomeRows(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"the separator that sets the key apart": {"key;a,b,c\nx;1,5\n", "key|a,b,c\nx|1,5"},
		"a text in a gzip in a zip":             {zipped("a", gzipped("key,a\n\nx,1,,\n")), "key|a\nx|1"},
		"kinds of cell": {xlsx("0", `<row><c t="s"><v>0</v></c><c r="C1" t="inlineStr"><is><t>d</t></is></c>`+
			`<c><f>1+1</f><v>2.0000000000000001E1</v></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c></row>`), "ab!||d|20|true|#N/A"},
		"a merge goes down and not across": {xlsx("0", `<row><c><v>1</v></c><c r="C1"><v>2</v></c></row><row><c><v>9</v></c><c r="C2"><v>3</v></c></row>`+
			`<row><c r="C3"><v>4</v></c></row><mergeCell ref="A1:B2"/>`), "1||2\n1||3\n||4"},
		"a date, and a year that has a date's format": {xlsx("yyyy", `<row><c s="1"><v>44927</v></c><c s="1"><v>2023</v></c></row>`), "2023-01-01|2023"},

		"records":         {`[{"a":1,"b":null},{"B":"x","c":[2]}]`, "a|b|c\n1\n|x|[2]"},
		"pandas, columns": {`{"a":{"r":1,"s":2},"b":{"s":3}}`, "|a|b\nr|1\ns|2|3"},
		"pandas, lists":   {`{"a":[1,2],"b":[3,4]}`, "|a|b\n|1|3\n|2|4"},
		"pandas, split":   {`{"columns":["a","b"],"index":["r","s"],"data":[[1,null],[2,3]]}`, "|a|b\nr|1\ns|2|3"},
		"DataMapper":      {`{"values":{"X":{"USA":{"1980":2.5},"":null},"":null},"api":{"version":"1"}}`, "indicator code|country|year|value\nX|USA|1980|2.5"},
	} {
		if got, err := firstSheet(t.Context(), c.body); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestBrokenBodiesAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		body string
		kind refusal.Kind
		says string
	}{
		"XML that ends too soon":  {xlsx("0", "<row><c><v>1"), refusal.Malformed, "damaged"},
		"a missing string":        {xlsx("0", `<row><c t="s"><v>7</v></c></row>`), refusal.Malformed, "damaged"},
		"a cell with no place":    {xlsx("0", `<row><c r="?"><v>1</v></c></row>`), refusal.Malformed, "damaged"},
		"a tag that closes twice": {xlsx("0", "</worksheet><row/>"), refusal.Malformed, "damaged"},
		"a repeated key":          {`[{"a":1,"A":2}]`, refusal.Wrong, "twice"},
		"a number among objects":  {`[{"a":1},2]`, refusal.Wrong, "item 2 is not an object"},
		"the World Bank's error":  {`[{"message":[{"id":"120","key":"Invalid value","value":"No such thing"}]}]`, refusal.Wrong, `"Invalid value: No such thing"`},
	} {
		if _, err := firstSheet(t.Context(), c.body); !isRefusal(err, c.kind, c.says) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
