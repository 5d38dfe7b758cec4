package api

import (
	"bufio"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gdprank/crdt"
	"gdprank/node/feed"
	"gdprank/node/wire"
)

// drain reads the feed to its end, and returns each event as "type id countries".
func (p *peer) drain(cursor, query string) (events []string, next string) {
	p.Helper()
	for more := true; more; {
		page := as[wire.Changes](p.expect(200, "GET /v1/changes?limit=2&after="+cursor+"&"+query, ""))
		for _, e := range page.Events {
			text := e.Type + " " + e.ID
			for _, f := range e.Figures {
				text += " " + f.Country
			}
			events = append(events, text)
		}
		cursor, more = page.Next, page.More
	}
	return events, cursor
}

func TestTheFeedResumesOnAnyNodeAndSharesOutCountries(t *testing.T) {
	t.Parallel()
	a := start(t)
	b := start(t, a.asSeed)
	const both = "?replicas=2&wait=30s"
	a.expect(201, "PUT /v1/ingestions/one"+both, "["+figure("USA", 1)+","+figure("CHN", 2)+"]")
	b.expect(201, "PUT /v1/ingestions/two"+both, figure("USA", 3))
	a.expect(200, "DELETE /v1/ingestions/one/figures/CHN/none"+both, "")
	events, cursor := b.drain("", "")
	a.equal(events, "[ingestion one USA CHN ingestion two USA withdrawal one]")
	_, now := a.drain("now", "")
	a.equal(now, cursor)

	waited := make(chan reply)
	go func() { waited <- a.send("POST /v1/changes?wait=30s", fmt.Sprintf(`{"after": %q}`, cursor)) }()
	b.expect(200, "DELETE /v1/ingestions/two"+both, "")
	page := as[wire.Changes](<-waited)
	a.equal([]any{len(page.Events), page.Events[0].Type, *page.Events[0].Board}, "[1 retraction gdp]")

	// The CRC-32 of USA is even and that of CHN odd. Consumers count on that.
	events, _ = a.drain("", "partition=0/2")
	a.equal(events, "[ingestion one USA ingestion two USA retraction two]")
	events, _ = a.drain("", "partition=1/2")
	a.equal(events, "[ingestion one CHN withdrawal one retraction two]")
	events, _ = a.drain("", "board=population")
	a.equal(events, "[withdrawal one retraction two]")
	for _, query := range []string{"after=" + cursor[:len(cursor)-4], "partition=2/2", "after=yesterday"} {
		a.expect(400, "GET /v1/changes?"+query, "")
	}
}

func TestAPageOfTheFeedIsBoundedInBytes(t *testing.T) {
	t.Parallel()
	p := start(t)
	var years []string
	for year := 1800; year < 2020; year++ {
		years = append(years, fmt.Sprint(year))
	}
	for range 4 {
		p.expect(201, "POST /v1/ingestions?source="+strings.Repeat("x", 500), table(1, years...))
	}
	page := as[wire.Changes](p.expect(200, "GET /v1/changes", ""))
	p.equal([]any{len(page.Events), page.More}, "[2 true]")
}

func TestTheFeedsStreamResumesFromItsLastEvent(t *testing.T) {
	t.Parallel()
	p := start(t)
	// first opens the stream, lets something happen, and returns the first event with its id.
	first := func(query, lastID string, meanwhile func()) (id string, e wire.Event) {
		request := must(http.NewRequest(http.MethodGet, p.url+"/v1/changes/stream?"+query, nil))
		request.Header.Set("Last-Event-ID", lastID)
		stream := must(http.DefaultClient.Do(request)) //nolint:bodyclose // closed below, past must
		defer func() { _ = stream.Body.Close() }()
		meanwhile()
		for lines := bufio.NewReader(stream.Body); ; {
			field, value, _ := strings.Cut(strings.TrimSpace(must(lines.ReadString('\n'))), ": ")
			switch field {
			case "id":
				id = value
			case "data":
				return id, as[wire.Event](reply{body: value})
			}
		}
	}
	p.expect(201, "PUT /v1/ingestions/before", figure("KEN", 1))
	id, e := first("after=now&limit=1", "", func() {
		p.batch("", `{"id":"one","body":`+figure("KEN", 2)+`}`, `{"id":"two","body":`+figure("KEN", 3)+`}`)
	})
	p.equal([]any{e.ID, e.Figures[0].Value}, "[one 2]")
	_, e = first("after=now", id, func() {})
	p.equal(e.ID, "two")

	long := crdt.Vector{}
	for origin := range crdt.Origin(6000) {
		long[origin] = 1
	}
	id, e = first("after="+feed.FormatCursor(long), feed.FormatCursor(long), func() {})
	p.equal([]any{id, e.ID}, "[ before]") // only the last event of a burst has an id
	p.equal(p.expect(200, "GET /v1/changes", "").Header.Values("Vary"), "[Accept]")
	answered.Store("streamChanges", true)
}
