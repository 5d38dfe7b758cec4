package sheet

import (
	"bytes"
	"context"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"gdprank/node/intake/refusal"
)

// A reply of the World Bank's API is [page, [record, ...]].
var worldBankStart = regexp.MustCompile(`^\s*\[\s*\{[^{}]*"per_page"\s*:`)

func isWorldBankReply(data []byte) bool {
	start := data[:min(len(data), 500)]
	return bytes.Contains(start, []byte("per_page")) && worldBankStart.Match(start)
}

var worldBankErrorStart = regexp.MustCompile(`^\s*\[\s*\{\s*"message"\s*:\s*\[`)

// worldBankError quotes the reply in which the API says that a request was wrong. It returns nil for any other JSON.
func worldBankError(data []byte) error {
	const longest = 16 << 10
	var reply []struct {
		Messages []struct {
			Key   string `json:"key"`
			Value string `json:"value"`
		} `json:"message"`
	}
	if len(data) > longest || !worldBankErrorStart.Match(data) || json.Unmarshal(data, &reply) != nil {
		return nil //nolint:nilerr // JSON of another shape is not this reply
	}
	var said []string
	for _, message := range reply[0].Messages {
		said = append(said, message.Key+": "+message.Value)
	}
	return refusal.New(refusal.Wrong, "this is an error from the World Bank's API, which says %s: correct the address and download it again",
		refusal.QuoteAll(said))
}

// Older versions of the API put numbers in quotes, so they are taken as they come.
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

var worldBankHeader = []string{"countryiso3code", "country id", "country", "indicator", "indicator id", "unit", "obs_status", "date", "value"}

// scanWorldBank reads one reply, or several that follow one another.
func scanWorldBank(ctx context.Context, data []byte, info *Info, visit func(Row) error) error {
	if err := visit(Row{Line: 1, Cells: worldBankHeader}); err != nil {
		return err
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsonOptions...)
	lines := lineCounter{data: data}
	var cells []string
	for decoder.StackDepth() > 0 || !isUsedUp(decoder, data) {
		err := ctx.Err()
		switch {
		case err != nil:
			return err
		case decoder.PeekKind() != '{':
			_, err = decoder.ReadToken()
		case decoder.StackDepth() == 1:
			err = readWorldBankPage(decoder, info)
		default:
			var r worldBankRecord
			if err = json.UnmarshalDecode(decoder, &r); err != nil {
				break
			}
			cells = append(cells[:0], r.Alpha3, r.Country.ID, r.Country.Value, r.Indicator.Value, r.Indicator.ID, r.Unit, r.Status, r.Date, cellOf(r.Value))
			if err := visit(Row{Line: lines.at(int(decoder.InputOffset())), Cells: cells}); err != nil {
				return err
			}
		}
		if err != nil {
			return malformedJSON(data, err).Having(refusal.FoundFigures)
		}
	}
	return nil
}

func readWorldBankPage(decoder *jsontext.Decoder, info *Info) error {
	var page worldBankPage
	if err := json.UnmarshalDecode(decoder, &page); err != nil {
		return err
	}
	if pages := cellOf(page.Pages); pages != "1" && len(info.Remarks) < maxMembers {
		info.Remarks = append(info.Remarks, fmt.Sprintf("page %.9s of %.9s", cellOf(page.Page), pages))
	}
	info.addDate(page.Updated)
	return nil
}
