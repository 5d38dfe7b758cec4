package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/cenkalti/backoff/v5"

	"gdprank/node/board"
)

// A Publisher has an API that gives a series by its code.
type Publisher struct {
	origin   string
	path     string // and query, with %s for the code
	dotted   bool   // whether its codes for the built-in boards have dots
	download func(c *Client, ctx context.Context, address string) ([]byte, error)
}

// Publishers has each by its name on the command line.
var Publishers = map[string]Publisher{
	"worldbank": {
		origin: "https://api.worldbank.org", path: "/v2/country/all/indicator/%s?format=json&per_page=20000",
		dotted: true, download: (*Client).worldBank,
	},
	"imf": { // %2B is the latest version of the database; only all attributes include the date of publication
		origin: "https://api.imf.org", path: "/external/sdmx/3.0/data/dataflow/IMF.RES/WEO/%%2B/*.%s.A?attributes=all",
		download: (*Client).imf,
	},
}

// Code returns the publisher's code for a board, or "" if it does not publish that one.
func (p Publisher) Code(b board.Board) string {
	if b.Coded {
		return b.ID
	}
	for _, code := range b.Series.Codes {
		if strings.Contains(code, ".") == p.dotted {
			return code
		}
	}
	return ""
}

// Address returns the URL of a series, at another origin than the publisher's if that is not empty.
func (p Publisher) Address(origin, code string) string {
	return strings.TrimRight(cmp.Or(origin, p.origin), "/") + fmt.Sprintf(p.path, url.PathEscape(code))
}

// AnyServer is the publisher of a plain file.
var AnyServer = Publisher{download: (*Client).file}

func (c *Client) file(ctx context.Context, address string) ([]byte, error) {
	body, err := c.get(ctx, address, http.Header{"Accept": {"text/csv, */*;q=0.9"}})
	if refusal, ok := errors.AsType[*statusError](err); ok {
		refusal.words = "" // a page of error often repeats the URL
	}
	return body, err
}

var errNoFigures = errors.New("the publisher has no figures of this series")

const imfKeyHeader = "Ocp-Apim-Subscription-Key"

func (c *Client) imf(ctx context.Context, address string) ([]byte, error) {
	header := http.Header{"Accept": {"text/csv"}}
	if c.IMFKey != "" {
		header.Set(imfKeyHeader, c.IMFKey)
	}
	body, err := c.get(ctx, address, header)
	if refusal, ok := errors.AsType[*statusError](err); ok {
		if c.IMFKey != "" {
			refusal.words = strings.ReplaceAll(refusal.words, c.IMFKey, "…")
		}
		switch refusal.status {
		case http.StatusNoContent:
			return nil, backoff.Permanent(errNoFigures)
		case http.StatusUnauthorized:
			return nil, backoff.Permanent(errors.Join(refusal, errors.New("try later, or put a valid key of the IMF's API in GDPRANK_IMF_KEY")))
		}
	}
	return body, err
}

// worldBank returns the pages one after another, which a node reads as one table.
func (c *Client) worldBank(ctx context.Context, address string) ([]byte, error) {
	var pages []byte
	var first worldBankPage
	for number, rows := 1, 0; ; number++ {
		body, err := c.get(ctx, fmt.Sprint(address, "&page=", number), http.Header{})
		if err != nil {
			return nil, err
		}
		page, err := readWorldBankPage(body)
		if err != nil {
			return nil, err
		}
		if number == 1 {
			first = page
		}
		pages, rows = append(pages, body...), rows+page.rows
		last := number >= first.Pages
		switch {
		case first.Total == 0:
			return nil, backoff.Permanent(errNoFigures)
		case len(pages) > maxSize:
			return nil, backoff.Permanent(errTooLarge)
		case page.Updated != first.Updated || page.Total != first.Total:
			return nil, errors.New("the release changed between two pages")
		case page.Page != number:
			return nil, fmt.Errorf("page %d came in place of page %d", page.Page, number)
		case page.rows == 0 || last && rows != first.Total:
			return nil, fmt.Errorf("%d rows came, and not the %d announced", rows, first.Total)
		case last:
			return pages, nil
		}
	}
}

// A worldBankPage is the first element of a reply. The second has the rows.
type worldBankPage struct {
	Page     int    `json:"page"`
	Pages    int    `json:"pages"`
	Total    int    `json:"total"`
	Updated  string `json:"lastupdated"`
	Messages []struct {
		ID    string `json:"id"`
		Key   string `json:"key"`
		Value string `json:"value"`
	} `json:"message"` // an error, which comes with status 200

	rows int
}

func readWorldBankPage(body []byte) (page worldBankPage, err error) {
	var rows []struct{}
	if json.Unmarshal(body, &[]any{&page, &rows}) != nil {
		return page, fmt.Errorf("the reply is cut off, or is not the API's: %s", excerpt(body))
	}
	page.rows = len(rows)
	if len(page.Messages) == 0 {
		return page, nil
	}
	message := page.Messages[0]
	err = fmt.Errorf("the World Bank says: %s", excerpt([]byte(message.Key+": "+message.Value)))
	if message.ID == "105" || message.ID == "199" { // the server's own faults
		return page, err
	}
	return page, backoff.Permanent(err)
}
