package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gdprank/node/gdp"
)

// A Kind is the class of a refusal.
type Kind int

// The kinds, each with the HTTP status that fits it.
const (
	Malformed   Kind = iota // 400
	TooLarge                // 413
	Unsupported             // 415
	Wrong                   // 422
)

// A Refusal says why a body was not read, and how to mend it.
type Refusal struct {
	Kind    Kind
	Detail  string
	Needs   []string // every option that would mend it: "unit", "as_of", "column", "year"
	Columns []string // the candidates, when "column" is needed
	BadRows []BadRow // the first 100

	found finding
}

func (r *Refusal) Error() string { return r.Detail }

// A finding is how near a refused file came to holding GDP. Among the files of a container, the nearest explains
// the refusal, and one that holds GDP is never passed over.
type finding uint8

const (
	foundNothing finding = iota
	foundOtherSeries
	foundGDP
)

func refuse(kind Kind, format string, args ...any) *Refusal {
	return &Refusal{Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

func (r *Refusal) having(found finding) *Refusal {
	r.found = found
	return r
}

// add puts one more cause in the detail, with the option that mends it, if there is one.
func (r *Refusal) add(option, format string, args ...any) {
	if r.Detail != "" {
		r.Detail += "; also, "
	}
	r.Detail += fmt.Sprintf(format, args...)
	if option != "" && !slices.Contains(r.Needs, option) {
		r.Needs = append(r.Needs, option)
	}
}

func unsupported(what string) *Refusal {
	return refuse(Unsupported, "this is %s, which is not read: send CSV, JSON, xlsx or xls, bare or in a zip or gzip", what)
}

func damaged(format string, cause any) *Refusal {
	return refuse(Malformed, "the %s is damaged or cut short (%.200s): download or save it again",
		format, fmt.Sprint(cause)).having(foundGDP)
}

func tooManyFigures() *Refusal {
	return refuse(TooLarge, "the body holds more than %d figures: send it in parts", gdp.MaxFigures)
}

// A BadRow is a row, or one cell of it, that holds no valid figure. Lines count from 1.
type BadRow struct {
	Line           int
	Value, Message string
}

const maxBadRows = 100

// badRows counts all bad rows and lists the first.
type badRows struct {
	count int
	first []BadRow
}

func (b *badRows) full() bool { return len(b.first) >= maxBadRows }

func (b *badRows) add(line int, value string, err error) {
	if b.count++; !b.full() {
		b.first = append(b.first, BadRow{line, clip(value, 80), err.Error()})
	}
}

// merge takes in the bad rows that another pass found.
func (b *badRows) merge(other badRows) {
	b.count += other.count
	b.first = append(b.first, other.first...)
	slices.SortStableFunc(b.first, func(x, y BadRow) int { return cmp.Compare(x.Line, y.Line) })
	b.first = b.first[:min(len(b.first), maxBadRows)]
}

// explain adds the bad rows to a refusal. Skipping them is offered only if that would leave something.
func (b *badRows) explain(r *Refusal, goodRows bool) {
	text := fmt.Sprintf("line %d: %s", b.first[0].Line, b.first[0].Message)
	if b.count > 1 {
		text = fmt.Sprintf("%d rows are bad, the first on %s", b.count, text)
	}
	if goodRows {
		text += " (skip_invalid=true stores the good rows alone)"
	}
	r.add("", "%s", text)
	r.BadRows = b.first
}

// clip returns a copy of a user's text that is short enough to show.
func clip(text string, letters int) string {
	short := fmt.Sprintf("%.*s", letters, text)
	if len(short) < len(text) {
		short += "…"
	}
	return strings.ToValidUTF8(short, "\ufffd")
}

func quote(text string) string { return strconv.Quote(clip(text, 120)) }

// quoteAll quotes the first few of some texts.
func quoteAll(texts []string) string {
	const most = 8
	var quoted []string
	for _, text := range texts[:min(len(texts), most)] {
		quoted = append(quoted, quote(text))
	}
	if len(texts) > most {
		quoted = append(quoted, "and more")
	}
	return strings.Join(quoted, ", ")
}
