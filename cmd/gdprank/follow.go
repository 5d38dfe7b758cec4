package main

import (
	"bufio"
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
	"sync/atomic"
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

// A readResult is what one wait for the input gave.
type readResult struct {
	lines []inputLine
	err   error
}

// followLines sends each line of the input with the template's options, in order, until the input or ctx ends. It does
// not read while it sends, so every whole line that it has read is in the outbox. It fails if any line was not stored.
func followLines(ctx context.Context, input *os.File, writer *client.Client, with *WriteFlags, template client.Write) error {
	f := follower{writer: writer, flags: with, template: template}
	if err := f.checkFlags(ctx); err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE) // a closed output is then an error, which can name the first unsent line
	r, reads := newLineReader(input), make(chan readResult, 1)
	for ctx.Err() == nil {
		go func() { // since nothing can interrupt a read
			lines, err := r.next()
			reads <- readResult{lines, err}
		}()
		got := await(ctx, reads)
		err := f.send(ctx, got.lines)
		if errors.Is(got.err, io.EOF) {
			return errors.Join(err, f.summary())
		}
		if err = cmp.Or(err, got.err); err != nil {
			return f.stopped(err)
		}
	}
	if r.arrived.begun.Load() > int64(f.last) || hasMore(input) {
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
		return render.Explain(err)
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
	return errors.Join(cause, render.Hint("Nothing from line %d on was sent, or is in the outbox.", f.last+1), f.summary())
}

// await returns the result of a read, or an empty one if ctx ends first. If both are ready, the result wins.
func await(ctx context.Context, reads <-chan readResult) readResult {
	select {
	case got := <-reads:
		return got
	case <-ctx.Done():
	}
	if len(reads) > 0 {
		return <-reads
	}
	return readResult{}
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
	return render.Explain(denial)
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
		p.Say("", "line %d: %s %s as %s%s", number, verb, render.Count(r.Accepted, "figure"), r.ID, lost)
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
	if unconfirmed, ok := errors.AsType[*client.UnconfirmedError](err); ok {
		f.waiting++
		err = render.ErrorAbout("it waits in the outbox as "+unconfirmed.Entry.ID, render.WhyInOutbox(unconfirmed.Entry, unconfirmed.Err))
	} else {
		f.refused++
		err = render.ExplainOn(f.template.Board, err)
	}
	for _, text := range render.ErrorLines(render.ErrorAbout(fmt.Sprint("gdprank: line ", number), err)) {
		render.Notice("%s", text)
	}
}

func (f *follower) summary() error {
	if f.refused == 0 && f.waiting == 0 {
		return nil
	}
	err := fmt.Errorf("%s stored, %s refused, %s left in the outbox", render.Count(f.stored, "line"), render.Number(f.refused), render.Number(f.waiting))
	if f.waiting > 0 {
		err = errors.Join(err, render.Hint("Finish them: %s", f.flags.OutboxCommand("--flush")))
	}
	return err
}

// bufferSize is twice the text decoder's buffer, so that no whole line is left waiting inside the decoder.
const bufferSize = 8 << 10

// An inputLine is a line that is not blank, with its number in the input.
type inputLine struct {
	number int
	text   []byte // cut off once it is longer than wire.MaxBody
}

// A lineReader gives the lines of an input as they arrive.
type lineReader struct {
	input   *bufio.Reader
	count   int // of the lines that were read, blank ones too
	arrived *lineCounter
}

// A lineCounter counts the lines that have been taken from an input, so that Ctrl-C can tell whether one is unsent.
type lineCounter struct {
	input io.Reader
	ended int          // how many line ends were read
	begun atomic.Int64 // the number of the last line with any text, even if unfinished; any goroutine may read it
}

func (t *lineCounter) Read(p []byte) (int, error) {
	n, err := t.input.Read(p)
	if text := bytes.TrimRightFunc(p[:n], isSpace); len(text) > 0 {
		t.begun.Store(int64(t.ended + bytes.Count(text, lineEnd) + 1))
	}
	t.ended += bytes.Count(p[:n], lineEnd)
	return n, err
}

var lineEnd = []byte("\n")

func isSpace(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' }

func newLineReader(input io.Reader) *lineReader {
	arrived := &lineCounter{input: transform.NewReader(input, unicode.BOMOverride(transform.Nop))}
	return &lineReader{input: bufio.NewReaderSize(arrived, bufferSize), arrived: arrived}
}

// next waits for a line, and returns it with those that have arrived with it. It may return lines and an error too.
func (r *lineReader) next() (lines []inputLine, err error) {
	for err == nil && (len(lines) == 0 || r.hasLine()) {
		var text []byte
		text, err = r.readLine()
		r.count++
		whole := err == nil || errors.Is(err, io.EOF)
		blank := len(bytes.TrimFunc(text, isSpace)) == 0 && len(text) <= wire.MaxBody // an overlong line may have text past the cut
		if whole && !blank {
			lines = append(lines, inputLine{r.count, text})
		}
	}
	return lines, err
}

func (r *lineReader) hasLine() bool {
	buffered, _ := r.input.Peek(r.input.Buffered())
	return bytes.IndexByte(buffered, '\n') >= 0
}

func (r *lineReader) readLine() (text []byte, err error) {
	for {
		part, err := r.input.ReadSlice('\n')
		if len(text) <= wire.MaxBody {
			text = append(text, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return text, err
		}
	}
}
