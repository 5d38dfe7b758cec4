package api

import (
	"strings"
	"testing"

	"gdprank/node/wire"
)

func TestAcceptIsWeighed(t *testing.T) {
	t.Parallel()
	p := start(t)
	for accept, want := range map[string]string{
		"": "json", "*/*": "json", "text/csv": "csv", "TEXT/CSV": "csv", "text/*": "csv", "text/html,*/*;q=0.8": "json",
		"text/csv;q=0, application/json": "json", "application/json;q=0.1, text/csv": "csv", "text/csv;q=0": "json",
		"text/csv, application/json": "csv", "application/json, text/csv": "json", "*/*, application/json;q=0": "csv",
	} {
		if got := p.expect(200, "GET /v1/ranking", "", "Accept", accept).Header.Get("Content-Type"); !strings.Contains(got, want) {
			t.Errorf("Accept: %s gave %s", accept, got)
		}
	}
	for _, path := range []string{"ranking", "ranking?format=csv", "countries/KEN", "changes"} {
		p.equal(p.expect(200, "GET /v1/"+path, "").Header.Values("Vary"), "[Accept]")
	}
}

func TestAKeyMayBeBase64AndABodyMayNotBeARange(t *testing.T) {
	t.Parallel()
	p := start(t)
	id := as[wire.Receipt](p.expect(201, "POST /v1/ingestions", figure("KEN", 1), "Idempotency-Key", "q+/9Zw==")).ID
	for _, key := range []string{`"q+/9Zw=="`, ":q+/9Zw==:", id} {
		p.expect(200, "POST /v1/ingestions", figure("KEN", 1), "Idempotency-Key", key)
	}
	p.expect(400, "POST /v1/ingestions", figure("KEN", 1), "Idempotency-Key", "two words")
	p.expect(400, "PUT /v1/ingestions/part", figure("KEN", 2), "Content-Range", "bytes 0-27/100")
	p.ranks("", "KEN 1")
}
