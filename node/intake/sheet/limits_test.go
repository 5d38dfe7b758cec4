package sheet

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"gdprank/node/intake/refusal"
)

func isKey(cell string) bool { return cell == "key" }

func isRefusal(err error, kind refusal.Kind, says string) bool {
	refused, ok := errors.AsType[*refusal.Error](err)
	return ok && refused.Kind == kind && strings.Contains(refused.Detail, says)
}

func TestNestedContainersShareOneAllowance(t *testing.T) {
	text := "key,value\n" + strings.Repeat("a,1\n", 100)
	inner := gzipped(text)
	o := opener{isKey: isKey, allowance: newAllowance(t.Context())}
	o.unpacked = int64(len(inner)+len(text)) - 1
	if _, err := o.open(inMemory([]byte(gzipped(inner)), "")); !isRefusal(err, refusal.TooLarge, "unpacked") {
		t.Errorf("got %v", err)
	}
}

func numberedKeys(count int) string {
	keys := make([]string, count)
	for i := range keys {
		keys[i] = `"` + strconv.Itoa(i) + `":1`
	}
	return strings.Join(keys, ",")
}

func TestBounds(t *testing.T) {
	many := strings.Repeat
	for says, body := range map[string]string{
		"columns":               xlsx("0", "<row>"+many("<c/>", 1<<14+1)+"</row>"),
		"nested":                xlsx("0", many("<a>", 64)),
		"a tag or text":         xlsx("0", "<row "+many(`a="" `, 1<<18)+"/>"),
		"a cell":                xlsx("0", "<row><c><v>"+many(many("1", 1000)+"<x/>", maxRowBytes/999)+"</v></c></row>"),
		"MiB long":              xlsx("0", "<row>"+many(`<c t="s"><v>1</v></c>`, 1100)+"</row>"),
		"more than 2000 keys":   "[{" + many(`"a":1,`, MaxColumns) + `"a":1}]`,
		"65535 styles":          zipped("xl/workbook.xml", "<workbook/>", "xl/styles.xml", "<s><cellXfs>"+many("<xf/>", 1<<16)+"</cellXfs></s>"),
		"more than 500000 rows": `{"a":{` + numberedKeys(500_001) + "}}",
		"files inside":          "PK\x03\x04" + many(zipEntrySignature, maxZipEntries+1),
		"filled cells":          `{"a":[` + many("1,", 1_500_000) + "1]}",
	} {
		if _, err := firstSheet(t.Context(), body); !isRefusal(err, refusal.TooLarge, says) {
			t.Errorf("want a refusal that says %q, got %v", says, err)
		}
	}
}

func TestOnlyTextTablesMayExceedWhatIsHeld(t *testing.T) {
	for text, fits := range map[string]bool{"key,a\nx,1\n": true, `[{"key":1}]`: false, "\ufeff" + `[{"key":1}]`: false} {
		o := opener{isKey: isKey, allowance: newAllowance(t.Context())}
		o.held = 5
		_, err := o.open(inMemory([]byte(gzipped(text)), ""))
		if fits && err != nil || !fits && !isRefusal(err, refusal.TooLarge, "JSON") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestReadingStopsWhenTheContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, body := range []string{"key,a\nx,1\n", `[{"a":1}]`, `[{"per_page":1},[]]`, gzipped("key,a\n"), xlsx("0", "")} {
		if _, err := firstSheet(ctx, body); !errors.Is(err, context.Canceled) {
			t.Errorf("%.20q: got %v", body, err)
		}
	}
}
