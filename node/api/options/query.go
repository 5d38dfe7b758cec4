// Package options reads what a request asks for: in its query, in its headers, or on the lines of a batch.
package options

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

// A Query is a request's options. Reading them gathers every fault, so that one reply names them all.
type Query struct {
	values url.Values
	faults []string
}

// Parse reads a request's query, which may have only the known options.
func Parse(r *http.Request, known ...string) Query {
	if r.URL.RawQuery == "" {
		return Query{}
	}
	var q Query
	var err error
	if q.values, err = url.ParseQuery(r.URL.RawQuery); err != nil {
		q.faults = append(q.faults, fmt.Sprintf("the query is malformed (%s)", Clip(err.Error())))
	}
	q.allow(known)
	return q
}

// allow faults any option that is not known, or is given twice.
func (q *Query) allow(known []string) {
	for name, values := range q.values {
		if !slices.Contains(known, name) {
			q.faults = append(q.faults, fmt.Sprintf("%q is not an option here (the options are: %s)", Clip(name), cmp.Or(strings.Join(known, ", "), "none")))
		} else if len(values) > 1 {
			q.faults = append(q.faults, name+" is given more than once")
		}
	}
}

// None refuses any query, for a route that takes none.
func None(r *http.Request) error {
	q := Parse(r)
	return q.Err()
}

// Empty reports whether no option is given.
func (q *Query) Empty() bool { return len(q.values) == 0 }

// Err names the faults of the options that were read, if there are any.
func (q *Query) Err() error {
	if len(q.faults) == 0 {
		return nil
	}
	slices.Sort(q.faults)
	return wire.NewProblem(http.StatusBadRequest, "%s", strings.Join(q.faults[:min(len(q.faults), 10)], "; "))
}

// Read reads one option, or gives the fallback if it is absent.
func Read[T any](q *Query, name string, fallback T, parse func(string) (T, error)) T {
	if !q.values.Has(name) {
		return fallback
	}
	value, err := parse(q.values.Get(name))
	if err != nil {
		q.faults = append(q.faults, name+": "+clipTo(err.Error(), 300))
	}
	return value
}

// Text reads any text.
func (q *Query) Text(name string) string { return q.values.Get(name) }

// Flag reads true or false.
func (q *Query) Flag(name string) bool {
	return Read(q, name, false, func(text string) (bool, error) {
		value, err := strconv.ParseBool(text)
		if err != nil {
			return false, fmt.Errorf("%q is not true or false", text)
		}
		return value, nil
	})
}

// Number reads a whole number within bounds.
func (q *Query) Number(name string, fallback, least, most int) int {
	return Read(q, name, fallback, func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		return n, nil
	})
}

// Year reads the option of that name.
func (q *Query) Year() gdp.Year { return Read(q, "year", gdp.NoYear, gdp.ParseYear) }

// Limit is the size of a page.
func (q *Query) Limit() int { return q.LimitOf(maxPage) }

// LimitOf is Limit with another bound.
func (q *Query) LimitOf(most int) int { return q.Number("limit", defaultPage, 1, most) }

// BadCursor turns the refusal of the next option, if there is one, into a problem.
func (q *Query) BadCursor(refusal error) error {
	if refusal == nil {
		return nil
	}
	return wire.NewProblem(http.StatusBadRequest, "next: %q: %v", Clip(q.Text("next")), refusal)
}

// Wait reads the option of that name.
func (q *Query) Wait() time.Duration { return q.WaitOr(defaultWait) }

// WaitOr is Wait with another default.
func (q *Query) WaitOr(fallback time.Duration) time.Duration {
	return Read(q, "wait", fallback, func(text string) (time.Duration, error) {
		wait, err := time.ParseDuration(text)
		if err != nil || wait < 0 || wait > maxWait {
			return 0, fmt.Errorf("%q is not a time such as 500ms or 5s, of at most 5m", text)
		}
		return wait, nil
	})
}

// A Period is the first and the last instant of a day, a month or a time. Its zero value is none.
type Period struct{ First, Last gdp.Date }

// Period reads a day, a month or a time.
func (q *Query) Period(name string) Period {
	return Read(q, name, Period{}, func(text string) (p Period, err error) {
		if i := strings.LastIndexByte(text, ' '); i > len(time.DateOnly) {
			text = text[:i] + "+" + text[i+1:] // the + of a zone, which a query turns into a space
		}
		p.First, p.Last, err = gdp.ParsePeriod(text)
		return p, err
	})
}

// IDs reads a list of ids with commas between them.
func (q *Query) IDs(name string) []string {
	return Read(q, name, nil, func(text string) ([]string, error) {
		ids := strings.Split(text, ",")
		if len(ids) > maxExcepted {
			return nil, fmt.Errorf("it has more than %d ids", maxExcepted)
		}
		for _, id := range ids {
			if _, err := ParseID(id); err != nil {
				return nil, err
			}
		}
		return ids, nil
	})
}

// ParseID refuses a text that is no id.
func ParseID(id string) (string, error) {
	if !wire.ValidID(id) {
		return "", wire.NewProblem(http.StatusBadRequest, "%q is not an id: %s", Clip(id), wire.IDRule)
	}
	return strings.Clone(id), nil // or the state would keep the whole request line
}

// Clip shortens a user's text for quoting.
func Clip(text string) string { return clipTo(text, 140) }

func clipTo(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// Note reads the option of that name.
func (q *Query) Note() string {
	return Read(q, "note", "", func(note string) (string, error) {
		if len(note) > maxNote || !utf8.ValidString(note) {
			return "", fmt.Errorf("it must be UTF-8 text of at most %d bytes", maxNote)
		}
		return note, nil
	})
}

// Has reports whether an option is given.
func (q *Query) Has(name string) bool { return q.values.Has(name) }
