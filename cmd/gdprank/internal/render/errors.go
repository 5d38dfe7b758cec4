package render

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"gdprank/node/client"
	"gdprank/node/wire"
)

// A Message is an error in the command line's terms: its cause, and then any lines of detail or advice.
// A line end inside a line is a user's text, and is escaped when it is printed.
type Message []string

func (m Message) Error() string { return strings.Join(m, "\n") }

// Add returns the message with one more line.
func (m Message) Add(format string, args ...any) Message {
	return append(m, fmt.Sprintf(format, args...))
}

// About returns the message with "subject: " before its first line.
func (m Message) About(subject string) Message {
	return append(Message{subject + ": " + m[0]}, m[1:]...)
}

// Print writes the message to standard error.
func (m Message) Print() {
	for _, line := range m.About("gdprank") {
		Notice("%s", line)
	}
}

// Explain puts an error in the command line's terms. For nil it returns no lines.
func Explain(err error) Message { return ExplainOn("", err) }

// ExplainOn is [Explain] for a write to a board, in whose unit it shows figures.
func ExplainOn(board string, err error) (m Message) {
	switch err := err.(type) { //nolint:errorlint // only the outermost error says how to split it into lines
	case nil:
		return nil
	case Message:
		return err
	case *client.UnconfirmedError:
		return WhyInOutbox(err.Entry, err.Err)
	case *client.UnavailableError:
		if !errors.As(err, new(*wire.Problem)) {
			return m.Add("no node answers (%v)", err).Add("Start one with gdprank serve, or name another with --node.")
		}
		for _, cause := range err.Causes {
			m = append(m, cause.Error())
		}
		return m
	}
	for _, part := range joinedIn(err) {
		m = append(m, ExplainOn(board, part)...)
	}
	switch problem := Refusal(err); {
	case m != nil:
		return m
	case problem != nil:
		return explainRefusal(board, problem)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return Message{err.Error(), "If the node's certificate is from a private authority, pass --ca-file."}
	case errors.Is(err, context.Canceled):
		return Message{strings.Replace(err.Error(), context.Canceled.Error(), "interrupted", 1)}
	}
	return Message{err.Error()}
}

// joinedIn returns the parts of an error that [errors.Join] made. One that has words of its own has no parts.
func joinedIn(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && errors.Join(joined.Unwrap()...).Error() == err.Error() {
		return joined.Unwrap()
	}
	return nil
}

func explainRefusal(board string, problem *wire.Problem) Message {
	if problem.Status == http.StatusUnauthorized {
		return Message{"the node's token is missing or wrong: pass --token-file, or set GDPRANK_TOKEN"}
	}
	if len(problem.Compared) > 0 {
		return comparison(UnitOf(board), problem)
	}
	m := Message{AsFlags(problem.Detail)}
	for _, option := range problem.Needs {
		if !strings.Contains(m[0], Flag(option)) {
			m = m.Add("It needs %s.", Flag(option))
		}
	}
	if len(problem.Boards) > 1 {
		m = m.Add("With --board all, gdprank import loads each built-in series that a file holds.")
	}
	if len(problem.Errors) > 1 || len(problem.Errors) == 1 && !strings.Contains(problem.Detail, problem.Errors[0].Message) {
		for _, row := range problem.Errors {
			m = append(m, BadRow(row))
		}
	}
	return slices.Compact(m) // a JSON file may be all on one line
}

// comparedInText matches a node's list of figures side by side, such as ": Peru is 1, against 2 (ingestion x); …".
var comparedInText = regexp.MustCompile(`(?:[:;] [^:;]+ is [^:;]+, against [^:;]+ \(ingestion [^)]+\))+(?:, accepted at [^.]+)?`)

// comparison gives the cause of a refusal, the figures at fault as a table, and then each sentence of advice.
// The node's advice is complete: an option in Needs that it does not name would not help.
func comparison(unit Unit, problem *wire.Problem) Message {
	sentences := strings.Split(AsFlags(comparedInText.ReplaceAllString(problem.Detail, "")), ". ")
	t := NewTable("COUNTRY", "YEAR", "SENT ", "HELD ", "HELD FOR", "HELD IN")
	for _, c := range problem.Compared {
		sent, held := unit.Apart(c.Sent, c.Held)
		year, heldYear := YearIfAny(c.Year), YearIfAny(c.HeldYear)
		switch heldYear {
		case year:
			heldYear = ""
		case "":
			heldYear = "no year"
		}
		t.Add("", 0, c.Name, year, sent, held, heldYear, c.Ingestion)
	}
	var p Page
	p.Table(t)

	m := Message{sentences[0] + ":"}
	for _, row := range p.Lines {
		m = m.Add("  %s", row)
	}
	for _, sentence := range sentences[1:] {
		m = m.Add("%s.", sentence)
	}
	return m
}

// BadRow gives a row that cannot be stored a line.
func BadRow(row wire.BadRow) string {
	text := fmt.Sprintf("  line %d: %s", row.Line, AsFlags(row.Message))
	if !strings.Contains(row.Message, row.Value) {
		text += fmt.Sprintf(" (%q)", row.Value)
	}
	return text
}

// optionInText matches an option with its value, an option that starts a complaint, and quoted text, which is the user's.
var optionInText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b(?:skip_invalid|dry_run|force)=true\b|` +
	`\b(?:year|source|as_of|unit|column|replicas|wait|board|note|known_at|since|group|countries)=|` +
	`(?:^|; )(?:year|as_of|replicas|wait|top|after|after_undo|board|note|known_at|since|sort|group|countries|ingestion|partition|min_population): `)

// AsFlags respells the query options in a node's message: unit=million becomes --unit million.
func AsFlags(message string) string {
	message = strings.Replace(message, "/v1/boards lists", "gdprank boards lists", 1)
	return optionInText.ReplaceAllStringFunc(message, func(match string) string {
		if match[0] == '"' {
			return match
		}
		option := strings.TrimPrefix(match, "; ")
		return textIf(option != match, "; ") + Flag(strings.NewReplacer("=true", "", "=", " ").Replace(option))
	})
}

// Flag spells a query option as a flag.
func Flag(option string) string { return "--" + strings.ReplaceAll(option, "_", "-") }

// EarlierTry is said of a send that was refused after a try that went unanswered.
const EarlierTry = "An earlier try may have been stored."

// Refusal returns the problem with which a node turned a send down, or nil.
func Refusal(err error) *wire.Problem {
	if errors.As(err, new(*client.UnavailableError)) {
		return nil
	}
	problem, _ := errors.AsType[*wire.Problem](err)
	return problem
}

// Flags spells the options of a query as the words of a command.
func Flags(query url.Values) (flags []string) {
	for _, name := range slices.Sorted(maps.Keys(query)) {
		switch value := query.Get(name); {
		case name == "skip_invalid" || name == "force" || name == "reverse":
			flags = append(flags, Flag(name))
		case strings.HasPrefix(value, "-"): // as a word of its own, it would be read as a flag
			flags = append(flags, Flag(name)+"="+value)
		default:
			flags = append(flags, Flag(name), value)
		}
	}
	return flags
}

// WhyInOutbox explains why a send is still in the outbox.
func WhyInOutbox(entry client.Entry, cause error) (m Message) {
	if replicas := client.Replicas(cause); replicas > 0 {
		return m.Add("%s stands and keeps spreading, but is on only %d of the %d disks asked for",
			shortOfDisks(entry, cause), replicas, entry.Options.Replicas)
	}
	if unavailable, ok := errors.AsType[*client.UnavailableError](cause); ok {
		return m.Add("no node confirmed it (%v)", unavailable)
	}
	if problem := Refusal(cause); problem != nil { // the caller gives the outbox's own command to force it
		problem.Detail = strings.TrimSuffix(problem.Detail, ". To store it as it is, pass force=true")
	}
	return ExplainOn(entry.Options.Board, cause)
}

// shortOfDisks names what a node holds on too few disks.
func shortOfDisks(entry client.Entry, cause error) string {
	if entry.Retract {
		return "the retraction of " + entry.ID
	}
	if len(entry.RetractAll) > 0 {
		return "a part of the " + SendLabel(entry)
	}
	if entry.Undoes() {
		return "the withdrawal from " + entry.ID
	}
	if problem, ok := errors.AsType[*wire.Problem](cause); ok && problem.ID != "" && problem.ID != entry.ID {
		return "the same release, already held as " + problem.ID + ","
	}
	return entry.ID
}
