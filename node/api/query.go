package api

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"gdprank/node/gdp"
	"gdprank/node/wire"
)

const (
	defaultWait = 5 * time.Second
	maxWait     = 5 * time.Minute
	defaultPage = 100
	maxPage     = 1000
	maxExcepted = 1000
	maxNote     = 500
)

// A query is a request's options. Reading them gathers every fault, so that one reply names them all.
// The options that a route takes are those that it reads before it calls Err.
type query struct {
	values url.Values
	known  []string // the names that have been read
	faults []string
}

func parseQuery(text string) *query {
	q := new(query)
	if text == "" {
		return q
	}
	var err error
	if q.values, err = url.ParseQuery(text); err != nil {
		q.fault("the query is malformed (%s)", clip(err.Error()))
	}
	q.values.Del("_") // some tools add it, to get past caches
	return q
}

func (q *query) fault(format string, args ...any) {
	q.faults = append(q.faults, fmt.Sprintf(format, args...))
}

// Err names the faults, if there are any. An option that has not been read is one, and so is one that is given twice.
func (q *query) Err() error {
	for name, values := range q.values {
		if !slices.Contains(q.known, name) {
			known := slices.Compact(slices.Sorted(slices.Values(q.known)))
			q.fault("%q is not an option here (the options are: %s)", clip(name), cmp.Or(strings.Join(known, ", "), "none"))
		} else if len(values) > 1 {
			q.fault("%s is given more than once", name)
		}
	}
	if len(q.faults) == 0 {
		return nil
	}
	slices.Sort(q.faults)
	return problem(http.StatusBadRequest, "%s", strings.Join(q.faults[:min(len(q.faults), 10)], "; "))
}

// Has reports whether an option is given.
func (q *query) Has(name string) bool {
	if q.values != nil {
		q.known = append(q.known, name)
	}
	return q.values.Has(name)
}

// readOption reads one option, or gives the fallback if it is absent.
func readOption[T any](q *query, name string, fallback T, parse func(string) (T, error)) T {
	if !q.Has(name) {
		return fallback
	}
	value, err := parse(q.values.Get(name))
	if err != nil {
		q.fault("%s: %s", name, clipTo(err.Error(), 500))
	}
	return value
}

// Text reads any text.
func (q *query) Text(name string) string {
	if !q.Has(name) {
		return ""
	}
	return q.values.Get(name)
}

// Flag reads true or false.
func (q *query) Flag(name string) bool {
	return readOption(q, name, false, func(text string) (bool, error) {
		value, err := strconv.ParseBool(text)
		if err != nil {
			return false, fmt.Errorf("%q is not true or false", text)
		}
		return value, nil
	})
}

// Number reads a whole number within bounds.
func (q *query) Number(name string, fallback, least, most int) int {
	return readOption(q, name, fallback, func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		return n, nil
	})
}

// Year reads the option of that name.
func (q *query) Year() gdp.Year { return readOption(q, "year", gdp.NoYear, gdp.ParseYear) }

// Limit is the size of a page.
func (q *query) Limit(most int) int { return q.Number("limit", defaultPage, 1, most) }

// BadCursor turns the refusal of the next option, if there is one, into a problem.
func (q *query) BadCursor(refusal error) error {
	if refusal == nil {
		return nil
	}
	return problem(http.StatusBadRequest, "next: %q: %v", clip(q.Text("next")), refusal)
}

// Wait reads the option of that name.
func (q *query) Wait(fallback time.Duration) time.Duration {
	return readOption(q, "wait", fallback, func(text string) (time.Duration, error) {
		wait, err := time.ParseDuration(text)
		if err != nil || wait < 0 || wait > maxWait {
			return 0, fmt.Errorf("%q is not a time such as 500ms or 5s, of at most 5m", text)
		}
		return wait, nil
	})
}

// A period is the first and the last instant of a day, a month or a time. Its zero value is none.
type period struct{ First, Last gdp.Date }

// Period reads a day, a month or a time.
func (q *query) Period(name string) period {
	return readOption(q, name, period{}, func(text string) (p period, err error) {
		if i := strings.LastIndexByte(text, ' '); i > len(time.DateOnly) {
			text = text[:i] + "+" + text[i+1:] // the + of a zone, which a query turns into a space
		}
		p.First, p.Last, err = gdp.ParsePeriod(text)
		return p, err
	})
}

// ID reads the id of an ingestion.
func (q *query) ID(name string) string { return readOption(q, name, "", parseID) }

// IDs reads a list of ids with commas between them.
func (q *query) IDs(name string) []string {
	return readOption(q, name, nil, func(text string) ([]string, error) {
		ids := strings.Split(text, ",")
		if len(ids) > maxExcepted {
			return nil, fmt.Errorf("it has more than %d ids", maxExcepted)
		}
		for _, id := range ids {
			if _, err := parseID(id); err != nil {
				return nil, err
			}
		}
		return ids, nil
	})
}

// parseID refuses a text that is no id.
func parseID(id string) (string, error) {
	if !wire.ValidID(id) {
		return "", problem(http.StatusBadRequest, "%q is not an id: %s", clip(id), wire.IDRule)
	}
	return strings.Clone(id), nil // or the state would keep the whole request line
}

// clip shortens a user's text for quoting.
func clip(text string) string { return clipTo(text, 140) }

func clipTo(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// Note reads the option of that name.
func (q *query) Note() string {
	return readOption(q, "note", "", func(note string) (string, error) {
		if len(note) > maxNote || !utf8.ValidString(note) {
			return "", fmt.Errorf("it must be UTF-8 text of at most %d bytes", maxNote)
		}
		return note, nil
	})
}
