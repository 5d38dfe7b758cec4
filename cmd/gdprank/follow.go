package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

// A follower is one run of import --follow. It counts the lines that were stored, refused and left in the outbox.
type follower struct {
	writer   *client.Client
	flags    *WriteFlags
	template client.Write

	last                     int // the number of the last line that was dealt with
	stored, refused, waiting int
}

// follow sends each line of an input, in order, until the input or ctx ends. It does not read while it sends, so every
// whole line that it has read is in the outbox. It fails if any line was not stored.
func (c *importCommand) follow(ctx context.Context, writer *client.Client, name string) error {
	input, err := interruptible(ctx, func() (*os.File, error) { return openInput(name) }) // a named pipe waits for its writer
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	f := follower{writer: writer, flags: &c.WriteFlags, template: c.newWrite(name)}
	if err := f.checkFlags(ctx); err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE) // a closed output is then an error, which can name the first unsent line
	r := newLineReader(input)
	for ctx.Err() == nil {
		text, readErr := interruptible(ctx, r.read)
		err := f.send(ctx, r.split(text))
		if errors.Is(readErr, io.EOF) {
			return errors.Join(err, f.summary())
		}
		if err != nil || readErr != nil && ctx.Err() == nil {
			return f.stopped(cmp.Or(err, readErr))
		}
	}
	if r.hasBegunLine() || hasMore(input) {
		return f.stopped(ctx.Err())
	}
	return f.summary()
}

// checkFlags fails if the node would refuse every line because of the token or a flag. It makes a dry run of an
// empty row: a refusal that does not blame that row is about the token or a flag.
func (f *follower) checkFlags(ctx context.Context) error {
	w := f.flags.Complete(f.template)
	w.Body, w.SkipInvalid = []byte("{}"), false
	_, err := f.writer.DryRun(ctx, w)
	if problem := render.Refusal(err); problem != nil && len(problem.Errors) == 0 {
		return err
	}
	return nil // if no node answers, the lines wait in the outbox
}

// hasMore reports whether an input is a plain file that has not been read to its end.
func hasMore(input *os.File) bool {
	info, err := input.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	offset, err := input.Seek(0, io.SeekCurrent)
	return err == nil && offset < info.Size()
}

// stopped is the error of a run that ends before its input does.
func (f *follower) stopped(cause error) error {
	return errors.Join(render.Explain(cause).Add("Nothing from line %d on was sent, or is in the outbox.", f.last+1), f.summary())
}

// A lineReceipt is what --json prints for a line that was stored.
type lineReceipt struct {
	Line int `json:"line"`
	wire.Receipt
}

// send stores some lines, and reports on each in order. It fails if it cannot print, or if the token is refused.
func (f *follower) send(ctx context.Context, lines []inputLine) error {
	var writes []client.Write
	outcomes := make([]client.Outcome, len(lines))
	for i, l := range lines {
		if outcomes[i].Err = checkJSON(l.text); outcomes[i].Err == nil {
			w := f.flags.Complete(f.template)
			w.Body, w.Label = l.text, fmt.Sprintf("line %d of %s", l.number, w.Label)
			writes = append(writes, w)
		}
	}
	sent := f.writer.SendInOrder(ctx, writes)
	denial := f.keepDenied(ctx, writes, sent)
	var printErr error
	for i, outcome := range outcomes {
		if outcome.Err == nil {
			outcome, sent = sent[0], sent[1:]
		}
		f.last = lines[i].number
		if outcome.Err != nil {
			f.fail(f.last, outcome.Err)
		} else {
			printErr = cmp.Or(printErr, f.confirm(f.last, outcome.Receipt))
		}
	}
	return cmp.Or(denial, printErr)
}

// keepDenied puts the last writes in the outbox if they were refused for their token, since a pipe will not give them
// again. It changes their outcomes to say so, and returns the refusal.
func (f *follower) keepDenied(ctx context.Context, writes []client.Write, sent []client.Outcome) error {
	first := len(sent)
	for first > 0 && isDenial(sent[first-1].Err) {
		first--
	}
	if first == len(sent) {
		return nil
	}
	denial := sent[first].Err
	ended, end := context.WithCancel(ctx)
	end() // a send whose context has ended is recorded, and not tried
	for i, kept := range f.writer.SendInOrder(ended, writes[first:]) {
		if unconfirmed, ok := errors.AsType[*client.UnconfirmedError](kept.Err); ok {
			unconfirmed.Err = denial
		}
		sent[first+i] = kept
	}
	return denial
}

func isDenial(err error) bool {
	problem := render.Refusal(err)
	if problem == nil || errors.As(err, new(*client.UnconfirmedError)) {
		return false
	}
	return problem.Status == http.StatusUnauthorized || problem.Status == http.StatusForbidden
}

// confirm names a line that was stored, with the id that undoes it.
func (f *follower) confirm(number int, r wire.Receipt) error {
	f.stored++
	for _, row := range r.Errors {
		render.Notice("gdprank: line %d: skipped: %s", number, render.AsFlags(row.Message))
	}
	return f.flags.Answer(lineReceipt{number, r}, func(p *render.Page) {
		verb, lost := "stored", ""
		if r.Unchanged {
			verb = "already held"
		}
		if r.Superseded > 0 {
			lost = "; " + render.Number(r.Superseded) + " superseded by " + strings.Join(r.SupersededBy, ", ")
		}
		p.Say("line %d: %s %s as %s%s", number, verb, render.Count(r.Accepted, "figure"), r.ID, lost)
		render.Corrections(p, r)
	})
}

// checkJSON keeps a stray line from being read as a table. One that is too long is for the client to refuse.
func checkJSON(text []byte) error {
	if len(text) > wire.MaxBody {
		return nil
	}
	var value json.RawMessage
	if err := json.Unmarshal(text, &value); err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	if value[0] != '{' && value[0] != '[' {
		return errors.New(`it is not an object such as {"country": "DEU", "gdp": 4.5e12}, or an array of them`)
	}
	return nil
}

// fail names a line that was not stored.
func (f *follower) fail(number int, err error) {
	if problem := render.Refusal(err); problem != nil {
		// The node saw the line by itself, and calls it line 1.
		problem.Detail = strings.Replace(strings.TrimPrefix(problem.Detail, "line 1: "), "the first on line 1", fmt.Sprint("the first on line ", number), 1)
		for i := range problem.Errors {
			problem.Errors[i].Line = number
		}
	}
	m := render.ExplainOn(f.template.Board, err)
	if unconfirmed, ok := errors.AsType[*client.UnconfirmedError](err); ok {
		f.waiting++
		m = m.About("it waits in the outbox as " + unconfirmed.Entry.ID)
	} else {
		f.refused++
	}
	m.About(fmt.Sprint("line ", number)).Print()
}

func (f *follower) summary() error {
	if f.refused == 0 && f.waiting == 0 {
		return nil
	}
	m := render.Message{}.Add("%s stored, %s refused, %s left in the outbox", render.Count(f.stored, "line"), render.Number(f.refused), render.Number(f.waiting))
	if f.waiting > 0 {
		m = m.Add("Finish them: %s", f.flags.OutboxCommand("--flush"))
	}
	return m
}

// bufferSize is twice the text decoder's buffer, so that no whole line is left waiting inside the decoder.
const bufferSize = 8 << 10

// An inputLine is a line that is not blank, with its number in the input.
type inputLine struct {
	number int
	text   []byte // cut off once it is longer than wire.MaxBody
}

// A lineReader gives the lines of an input as they arrive. Only read waits, and it shares no state with the other
// methods, so it may be abandoned in another goroutine.
type lineReader struct {
	input   io.Reader
	count   int    // of the lines that have ended, blank ones too
	partial []byte // the start of the next line
}

func newLineReader(input io.Reader) *lineReader {
	return &lineReader{input: transform.NewReader(input, unicode.BOMOverride(transform.Nop))}
}

// read waits for some text. At the end of the input it adds a line end, which the last line may lack.
func (r *lineReader) read() ([]byte, error) {
	text := make([]byte, bufferSize)
	n, err := r.input.Read(text)
	if errors.Is(err, io.EOF) {
		return append(text[:n], '\n'), err
	}
	return text[:n], err
}

// split takes the next text, and returns the lines that end in it.
func (r *lineReader) split(text []byte) (lines []inputLine) {
	for part := range bytes.Lines(text) {
		if len(r.partial) <= wire.MaxBody {
			r.partial = append(r.partial, part...)
		}
		if part[len(part)-1] == '\n' {
			r.count++
			if r.hasBegunLine() {
				lines = append(lines, inputLine{r.count, r.partial})
			}
			r.partial = nil
		}
	}
	return lines
}

// hasBegunLine reports whether the next line has any text yet. An overlong one may have some past the cut.
func (r *lineReader) hasBegunLine() bool {
	return len(bytes.Trim(r.partial, " \t\r\n")) > 0 || len(r.partial) > wire.MaxBody
}
