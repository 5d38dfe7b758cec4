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

// Hint returns a further line of an error, to be joined to it with errors.Join.
func Hint(format string, args ...any) error { return fmt.Errorf(format, args...) }

// ErrorLines returns a line for each of the errors that err joins. A line end inside one is a user's text, and is escaped.
func ErrorLines(err error) []string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var lines, texts []string
		for _, part := range joined.Unwrap() {
			lines, texts = append(lines, ErrorLines(part)...), append(texts, part.Error())
		}
		if strings.Join(texts, "\n") == err.Error() {
			return lines
		}
	}
	if errors.Is(err, context.Canceled) {
		return []string{Escape(strings.Replace(err.Error(), context.Canceled.Error(), "interrupted", 1))}
	}
	return []string{Escape(err.Error())}
}

// ErrorAbout puts "subject: " before the first line of an error.
func ErrorAbout(subject string, err error) error {
	lines := ErrorLines(err)
	joined := fmt.Errorf("%s: %s", subject, lines[0])
	for _, line := range lines[1:] {
		joined = errors.Join(joined, errors.New(line))
	}
	return joined
}

// Explain puts an error of the client in the command line's terms.
func Explain(err error) error { return ExplainOn("", err) }

// ExplainOn is [Explain] for a write to a board, in whose unit it shows figures.
func ExplainOn(board string, err error) error {
	if errors.As(err, new(*tls.CertificateVerificationError)) {
		return errors.Join(err, Hint("If the node's certificate is from a private authority, pass --ca-file."))
	}
	if unavailable, ok := errors.AsType[*client.UnavailableError](err); ok {
		if errors.As(err, new(*wire.Problem)) {
			return errors.Join(unavailable.Causes...)
		}
		return errors.Join(fmt.Errorf("no node answers (%w)", unavailable), Hint("Start one with gdprank serve, or name another with --node."))
	}
	problem, ok := errors.AsType[*wire.Problem](err)
	if !ok {
		return err
	}
	if problem.Status == http.StatusUnauthorized {
		return errors.New("the node's token is missing or wrong: pass --token-file, or set GDPRANK_TOKEN")
	}
	if len(problem.Compared) > 0 {
		return comparison(UnitOf(board), problem)
	}
	detail := AsFlags(problem.Detail)
	lines := []error{errors.New(detail)}
	for _, option := range problem.Needs {
		if !strings.Contains(detail, Flag(option)) {
			lines = append(lines, Hint("It needs %s.", Flag(option)))
		}
	}
	if len(problem.Boards) > 1 {
		lines = append(lines, Hint("With --board all, gdprank import loads each built-in series that a file holds."))
	}
	if len(problem.Errors) > 1 || len(problem.Errors) == 1 && !strings.Contains(problem.Detail, problem.Errors[0].Message) {
		for _, row := range slices.Compact(slices.Clone(problem.Errors)) { // a JSON file may be all on one line
			lines = append(lines, errors.New(BadRow(row)))
		}
	}
	return errors.Join(lines...)
}

// comparedInText matches a node's list of figures side by side, such as ": Peru is 1, against 2 (ingestion x); …".
var comparedInText = regexp.MustCompile(`(?:[:;] [^:;]+ is [^:;]+, against [^:;]+ \(ingestion [^)]+\))+(?:, accepted at [^.]+)?`)

// comparison gives the cause of a refusal, the figures at fault as a table, and then each sentence of advice.
// The node's advice is complete: an option in Needs that it does not name would not help.
func comparison(unit Unit, problem *wire.Problem) error {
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

	lines := []error{Hint("%s:", sentences[0])}
	for _, row := range p.Lines {
		lines = append(lines, Hint("  %s", row))
	}
	for _, sentence := range sentences[1:] {
		lines = append(lines, Hint("%s.", sentence))
	}
	return errors.Join(lines...)
}

// BadRow gives a row that cannot be stored a line.
func BadRow(row wire.BadRow) string {
	if row.Value == "" || strings.Contains(row.Message, row.Value) {
		return fmt.Sprintf("  line %d: %s", row.Line, AsFlags(row.Message))
	}
	return fmt.Sprintf("  line %d: %s (%q)", row.Line, AsFlags(row.Message), row.Value)
}

// optionInText matches an option with its value, an option that starts a complaint, and quoted text, which is the user's.
var optionInText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b(?:skip_invalid|dry_run|force)=true\b|` +
	`\b(?:year|source|as_of|unit|column|replicas|wait|board|note|known_at|since|group|countries)=|` +
	`(?:^|; )(?:year|as_of|replicas|wait|top|after|after_undo|board|note|known_at|since|sort|group|countries|ingestion|partition): `)

// AsFlags respells the query options in a node's message: unit=million becomes --unit million.
func AsFlags(message string) string {
	message = strings.Replace(message, "/v1/boards lists", "gdprank boards lists", 1)
	return optionInText.ReplaceAllStringFunc(message, func(match string) string {
		if option, ok := strings.CutSuffix(match, "=true"); ok {
			return Flag(option)
		} else if option, ok := strings.CutSuffix(match, "="); ok {
			return Flag(option) + " "
		} else if option, ok := strings.CutPrefix(match, "; "); ok {
			return "; " + Flag(option)
		} else if !strings.HasPrefix(match, `"`) {
			return Flag(match)
		}
		return match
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
func WhyInOutbox(entry client.Entry, cause error) error {
	if replicas := client.Replicas(cause); replicas > 0 {
		return fmt.Errorf("%s stands and keeps spreading, but is on only %d of the %d disks asked for",
			shortOfDisks(entry, cause), replicas, entry.Options.Replicas)
	}
	if unavailable, ok := errors.AsType[*client.UnavailableError](cause); ok {
		return fmt.Errorf("no node confirmed it (%w)", unavailable)
	}
	if problem := Refusal(cause); problem != nil { // the caller gives the outbox's own command to force it
		shorter := *problem
		shorter.Detail = strings.TrimSuffix(problem.Detail, ". To store it as it is, pass force=true")
		return ExplainOn(entry.Options.Board, &shorter)
	}
	return Explain(cause)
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
