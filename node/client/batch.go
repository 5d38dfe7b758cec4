package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"gdprank/node/wire"
)

// largestLine is the size up to which a body is worth a line in a batch.
const largestLine = 4 << 10

// A batch is the first try of several sends, which share one file in the outbox and one request. It takes three steps:
// [Client.recordBatch], post and finish. It is never repeated: a send that it does not end is then delivered alone.
type batch struct {
	client *Client
	sends  []*send
	node   string
	body   []byte    // of the request: a line for each send
	name   string    // of its file in the outbox
	lock   *fileLock // on that file
}

// A batchError is the failure of a whole request. Even if it is a refusal, a send may fare otherwise alone.
type batchError struct{ error }

func (e *batchError) Unwrap() error { return e.error }

// recordBatch puts the sends in one file of the outbox. They must fit a batch, and ask for the same replicas.
// If that fails, it ends them all and returns nil.
func (c *Client) recordBatch(sends []*send, node string) *batch {
	b, cluster := &batch{client: c, sends: sends, node: node, name: "batch-" + sends[0].ID}, c.nodes.clusterName()
	for _, s := range sends {
		s.Cluster = cluster
		b.body = s.appendLine(b.body)
	}
	var err error
	if b.lock, err = c.config.Outbox.create(b.name, batchFormat, sends...); err != nil {
		for _, s := range sends {
			s.end(notRecorded(err))
		}
		return nil
	}
	return b
}

// post makes the request, and returns each send's error. A send that has none has its receipt.
func (b *batch) post(ctx context.Context) []error {
	options := b.sends[0].Options.replication()
	answer, err := b.client.doOn(ctx, b.node, &request{
		method: http.MethodPost, path: "/v1/batch", query: options.Query(), body: b.body, extraTime: options.extraTime(b.body),
	})
	lines := bytes.Split(bytes.TrimSpace(answer.body), []byte("\n"))
	if err == nil && len(lines) != len(b.sends) {
		err = fmt.Errorf("%w: it has %d lines for %d writes", errNotANode, len(lines), len(b.sends))
	}
	if err != nil {
		return slices.Repeat([]error{&batchError{err}}, len(b.sends))
	}
	errs := make([]error, len(b.sends))
	for i, s := range b.sends {
		errs[i] = s.readLine(b.node, lines[i])
	}
	return errs
}

// finish takes the errors that post returned, removes the batch's file, and ends the sends that need no more tries.
func (b *batch) finish(errs []error) {
	defer b.lock.release()
	outboxErr := b.removeFile(errs)
	for i, s := range b.sends {
		err := errs[i]
		s.noteTry(err)
		switch {
		case s.abandoned: // it has ended already
			s.lock.release()
		case err == nil:
			s.end(s.afterRemoval(nil, outboxErr))
		case outboxErr != nil: // it is still in the batch's file, for a flush
			s.lock.release()
			s.end(s.unconfirmed(errors.Join(err, outboxErr)))
		case isFinal(err):
			s.end(err)
		case isTransient(err):
			s.failedOn, s.err = b.node, err
		}
	}
}

// removeFile gives a file of its own to each send that must stay in the outbox, and then removes the batch's.
func (b *batch) removeFile(errs []error) error {
	outbox := b.client.config.Outbox
	allConfirmed := true
	failures := make([]error, len(b.sends))
	var copies sync.WaitGroup // at once, so that they share the disk's syncs
	for i, s := range b.sends {
		if s.abandoned || errs[i] != nil {
			allConfirmed = false
		}
		if s.abandoned || !isFinal(errs[i]) {
			copies.Go(func() { failures[i] = outbox.add(s) })
		}
	}
	copies.Wait()
	if err := errors.Join(failures...); err != nil {
		return err
	}
	if allConfirmed { // should a power cut bring the file back, flushing it changes nothing
		return outbox.removeUnsynced(b.name)
	}
	return outbox.remove(b.name)
}

// isFinal reports whether a send needs no more tries after its line has ended in err, which may be nil. A 409 with
// held_as is sent again alone, to get the receipt of the held release.
func isFinal(err error) bool {
	if _, whole := errors.AsType[*batchError](err); whole {
		return false
	}
	return err == nil || refusalOf(err) != nil && heldAs(err) == ""
}

// fitsBatch reports whether a send can be a line of a batch, and mean there what it would alone.
func (s *send) fitsBatch() bool {
	if !s.Deadline.IsZero() || s.progress != nil || len(s.body) > largestLine {
		return false
	}
	for _, values := range s.lineOptions() {
		if !utf8.ValidString(values[0]) {
			return false
		}
	}
	body := s.lineBody()
	isObjectOrArray := bytes.HasPrefix(body, []byte("{")) || bytes.HasPrefix(body, []byte("["))
	// With a line end in it, the line numbers in a refusal would be wrong.
	return isObjectOrArray && !bytes.ContainsAny(body, "\r\n") && jsontext.Value(body).IsValid()
}

// lineOptions returns the options that are not in the batch's query.
func (s *send) lineOptions() url.Values {
	options := s.Options
	options.Replicas, options.Wait = 0, 0
	return options.Query()
}

func (s *send) lineBody() []byte { return bytes.TrimRight(s.body, " \t\r\n") }

// appendLine adds the send to a batch's request: {"id":"...","year":"2023","body":{...}}
func (s *send) appendLine(text []byte) []byte {
	text = appendMember(append(text, '{'), "id", s.ID)
	for name, values := range s.lineOptions() {
		text = appendMember(text, name, values[0])
	}
	text = append(text, `"body":`...)
	text = append(text, s.lineBody()...)
	return append(text, "}\n"...)
}

// appendMember adds a member of an object, and a comma. Both texts must be valid UTF-8.
func appendMember(text []byte, name, value string) []byte {
	text, _ = jsontext.AppendQuote(text, name)
	text = append(text, ':')
	text, _ = jsontext.AppendQuote(text, value)
	return append(text, ',')
}

// readLine takes the send's receipt from its line of a batch's reply, or returns the problem that is there instead.
func (s *send) readLine(node string, line []byte) error {
	answer := wire.BatchReceipt{Receipt: &s.receipt}
	if err := json.Unmarshal(line, &answer); err != nil {
		return fmt.Errorf("%w: %w", errNotANode, err)
	}
	if answer.Status < http.StatusMultipleChoices {
		if s.receipt.ID != s.ID {
			return errWrongID
		}
		return nil
	}
	problem, err := decode[wire.Problem](reply{body: line}, nil)
	if err != nil {
		return err
	}
	return problemError(node, &problem, "")
}
