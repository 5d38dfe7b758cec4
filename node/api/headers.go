package api

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/munnerz/goautoneg"

	"gdprank/node/wire"
)

// format reads the option of that name, which is json or one of some others. Without it, the Accept header may ask for CSV.
func (c *call) format(others ...string) string {
	fallback := "json"
	if c.prefers("text/csv") {
		fallback = "csv"
	}
	return readOption(c.query, "format", fallback, func(text string) (string, error) {
		if text != "json" && !slices.Contains(others, text) {
			return "", fmt.Errorf("%q is not json or %s", text, strings.Join(others, " or "))
		}
		return text, nil
	})
}

// prefers reports whether the Accept header weighs a media type above JSON, and tells caches that the reply depends
// on that. Of two types that weigh the same, the one that is named more exactly, or else first, is preferred.
func (c *call) prefers(mediaType string) bool {
	c.w.Header().Add("Vary", "Accept")
	accept := strings.ToLower(strings.Join(c.r.Header["Accept"], ","))
	if !strings.Contains(accept, "text/") && !strings.Contains(accept, ";") {
		return false
	}
	ranges := goautoneg.ParseAccept(accept)
	weight, place := weigh(ranges, mediaType)
	jsonWeight, jsonPlace := weigh(ranges, jsonType)
	return weight > jsonWeight || weight > 0 && weight == jsonWeight && place < jsonPlace
}

// weigh returns the q of the most exact range that covers a media type, and that range's place in the list.
func weigh(ranges []goautoneg.Accept, mediaType string) (q float64, place int) {
	kind, _, _ := strings.Cut(mediaType, "/")
	for _, form := range []string{mediaType, kind + "/*", "*/*"} {
		for i, r := range ranges {
			if r.Type+"/"+r.SubType == form {
				return r.Q, i
			}
		}
	}
	return 0, len(ranges)
}

// refuseConditions refuses a write with a header that limits it. To ignore one would do for good what was not asked.
func refuseConditions(r *http.Request) error {
	if r.Header["Content-Range"] != nil {
		return problem(http.StatusBadRequest, "a body cannot be sent in ranges: send all of it, with no Content-Range")
	}
	for _, name := range [...]string{"If-Match", "If-None-Match", "If-Unmodified-Since"} {
		if r.Header[name] != nil {
			return problem(http.StatusBadRequest, "a write cannot be made to depend on %s, so nothing was done: send it without. "+
				"To spare figures that were accepted after some time, pass unless_changed_since=", name)
		}
	}
	return nil
}

// keyInID spells the three characters of base64 that an id lacks.
var keyInID = strings.NewReplacer("+", "-", "/", "_", "=", ".")

// idOfKey returns the id that an Idempotency-Key stands for. That is the key itself, unless it is base64 and no id.
func idOfKey(header string) string {
	key := strings.Trim(header, `"`)
	bare := strings.Trim(key, ":") // as a structured field marks bytes
	if _, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(bare, "=")); wire.ValidID(key) || err != nil || bare == "" {
		return key
	}
	return "base64:" + keyInID.Replace(bare)
}
