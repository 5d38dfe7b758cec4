package intake

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A reply of the World Bank's API is [page, [record, ...]].
var worldBankStart = regexp.MustCompile(`^\s*\[\s*\{[^{}]*"per_page"\s*:`)

func isWorldBankReply(data []byte) bool {
	start := data[:min(len(data), 500)]
	return bytes.Contains(start, []byte("per_page")) && worldBankStart.Match(start)
}

type worldBankPage struct {
	Page    jsontext.Value `json:"page"`
	Pages   jsontext.Value `json:"pages"`
	Updated string         `json:"lastupdated"`
}

type worldBankRecord struct {
	Indicator worldBankName  `json:"indicator"`
	Country   worldBankName  `json:"country"`
	Alpha3    string         `json:"countryiso3code"`
	Date      string         `json:"date"`
	Value     jsontext.Value `json:"value"`
	Unit      string         `json:"unit"`
	Status    string         `json:"obs_status"`
}

type worldBankName struct {
	ID    string `json:"id"`
	Value string `json:"value"`
}

// readWorldBankReply lays the records out as a long table. Several replies may follow one another.
func (q *request) readWorldBankReply(data []byte) (Result, *Refusal) {
	var (
		t       = newTable(q, sheet{format: "World Bank JSON"})
		decoder = jsontext.NewDecoder(bytes.NewBuffer(data))
		lines   = lineCounter{data: data}
		notes   []string
		refusal = t.add(1, []string{"countryiso3code", "country id", "country", "indicator", "indicator id", "unit", "obs_status", "date", "value"})
		err     error
	)
	for refusal == nil && err == nil {
		kind, depth := decoder.PeekKind(), decoder.StackDepth()
		switch {
		case depth == 0 && len(bytes.TrimSpace(data[decoder.InputOffset():])) == 0:
			t.reading.Notes = notes
			return t.finish()
		case kind == '{' && depth == 1:
			var page worldBankPage
			if err = json.UnmarshalDecode(decoder, &page); err != nil {
				break
			}
			if pages := scalar(page.Pages); pages != "1" && len(notes) < maxMembers {
				notes = append(notes, fmt.Sprintf("page %.9s of %.9s", scalar(page.Page), pages))
			}
			t.notes.read("Last updated: "+page.Updated, false)
		case kind == '{':
			var r worldBankRecord
			if err = json.UnmarshalDecode(decoder, &r); err == nil {
				refusal = t.add(lines.at(int(decoder.InputOffset())), []string{r.Alpha3, r.Country.ID, r.Country.Value,
					r.Indicator.Value, r.Indicator.ID, r.Unit, r.Status, r.Date, scalar(r.Value)})
			}
		default:
			_, err = decoder.ReadToken()
		}
	}
	if err != nil {
		refusal = malformedJSON(data, err).having(foundGDP)
	}
	return Result{}, refusal
}

// scalar returns the text of a number, which older versions of the API put in quotes.
func scalar(value jsontext.Value) string {
	if len(value) == 0 || value.Kind() == 'n' {
		return ""
	}
	return string(unquote(value))
}
