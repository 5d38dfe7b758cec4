package intake

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gdprank/node/gdp"
	"gdprank/node/intake/refusal"
)

const (
	Malformed   = refusal.Malformed
	TooLarge    = refusal.TooLarge
	Unsupported = refusal.Unsupported
	Wrong       = refusal.Wrong
)

var now = time.Date(2025, 6, 1, 12, 0, 0, 0, time.UTC)

func day(text string) gdp.Date {
	first, _, err := gdp.ParsePeriod(text)
	if err != nil {
		panic(err)
	}
	return first
}

// show writes observations as "FRA 2023 3.03e+12 @2024-10-24 projected <source>; ...", less what they lack.
func show(observations []gdp.Observation) string {
	var all []string
	for _, o := range observations {
		text := o.Country.String()
		if o.Year != gdp.NoYear {
			text += fmt.Sprint(" ", o.Year)
		}
		text += fmt.Sprint(" ", o.Value)
		if o.AsOf != gdp.Undated {
			text += " @" + o.AsOf.Time().Format(time.DateOnly)
		}
		text += [...]string{"", " actual", " projected"}[o.Claim]
		if o.Source != "" {
			text += " <" + o.Source + ">"
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

// read reads a body on a clock that stands still, so that a busy machine cannot take it past the time limit.
func read(t *testing.T, body string, o Options) (result Result, err error) {
	o.Now = now
	synctest.Test(t, func(t *testing.T) { result, err = Read(t.Context(), []byte(body), o) })
	return result, err
}

func mustRead(t *testing.T, body string, o Options) Result {
	t.Helper()
	result, err := read(t, body, o)
	if err != nil {
		t.Fatalf("refused: %v", err)
	}
	if result.Suspicion != nil {
		t.Fatalf("suspected: %s", result.Suspicion.Reason)
	}
	return result
}

func mustRefuse(t *testing.T, body string, o Options) *Refusal {
	t.Helper()
	result, err := read(t, body, o)
	if s := result.Suspicion; s != nil { // as an empty node would
		return &Refusal{Kind: Wrong, Detail: s.Reason, Needs: append(s.Needs, "force"), Boards: s.Boards}
	}
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok {
		t.Fatalf("read as %.200s, with error %v", show(result.Observations), err)
	}
	return refusal
}

// A readCase is a body that gives exactly these observations.
type readCase struct {
	name, body string
	options    Options
	want       string
}

func checkReads(t *testing.T, cases []readCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := show(mustRead(t, c.body, c.options).Observations); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// advised are the options that a refusal needs exactly when its detail names them.
var advised = []string{"board", "skip_invalid"}

// A refuseCase is a body whose refusal says this, and needs exactly these other options.
type refuseCase struct {
	name, body string
	options    Options
	says       string
	needs      string
}

func checkRefusals(t *testing.T, kind refusal.Kind, cases []refuseCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := mustRefuse(t, c.body, c.options)
			for _, option := range advised {
				if r.Asks(option) != strings.Contains(r.Detail, option+"=") {
					t.Errorf("needs %q, but says: %s", r.Needs, r.Detail)
				}
			}
			others := slices.DeleteFunc(slices.Clone(r.Needs), func(option string) bool { return slices.Contains(advised, option) })
			if needs := strings.Join(slices.Sorted(slices.Values(others)), " "); r.Kind != kind || !strings.Contains(r.Detail, c.says) || needs != c.needs {
				t.Errorf("got kind %d, needs %q: %s\nwant kind %d, needs %q: …%s…", r.Kind, needs, r.Detail, kind, c.needs, c.says)
			}
		})
	}
}

func TestOptionsAreChecked(t *testing.T) {
	const body = `{"country": "FRA", "gdp": 1}`
	checkRefusals(t, Malformed, []refuseCase{
		{"unit", body, Options{Unit: "lakh"}, `"lakh" is not one of dollars, thousand`, ""},
		{"year", body, Options{Year: 1066}, "year=1066", ""},
		{"long source", body, Options{Source: strings.Repeat("x", gdp.MaxSource+1)}, "shorten", ""},
		{"source not UTF-8", body, Options{Source: "\xff"}, "UTF-8", ""},
		{"as_of ahead", body, Options{AsOf: day("2025-06-03")}, "as_of 2025-06-03", ""},
	})
	checkReads(t, []readCase{{"as_of tomorrow", body, Options{AsOf: day("2025-06-02")}, "FRA 1 @2025-06-02"}})
}

func TestResultSharesNothingWithTheBody(t *testing.T) {
	for _, text := range []string{
		`[{"country": "FRA", "gdp": 1, "source": "INSEE"}, {"country": "Frnace", "gdp": 1}]`,
		"GDP 2023\ncountry,gdp,source\nFRA,3e12,INSEE\nFrnace,3e12,INSEE\n",
	} {
		body, options := []byte(text), Options{SkipInvalid: true, Now: now}
		got, err := Read(t.Context(), body, options)
		clear(body)
		if want := mustRead(t, text, options); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("after the body was cleared: %+v, %v; want %+v", got, err, want)
		}
	}
}
