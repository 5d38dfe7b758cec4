package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"gdprank/node/wire"
)

const ingestionPath = "/v1/ingestions/"

// ErrUndone ends a send that missed its deadline. Nothing of it counts, even if it arrives late.
var ErrUndone = errors.New("it was not confirmed by its deadline, so it is undone")

// An UnconfirmedError ends a send that is still in the outbox, if there is one. It may or may not have been stored.
// If it wraps a problem with the status 412, the send was late and would have replaced a newer figure.
type UnconfirmedError struct {
	Entry Entry
	Err   error
	// Unanswered says that some try may have been stored. Without it, every try was refused, or none was made.
	Unanswered bool
}

func (e *UnconfirmedError) Error() string {
	what := "ingestion " + e.Entry.ID
	switch {
	case e.Entry.Retract:
		what = "retraction of " + e.Entry.ID
	case len(e.Entry.RetractAll) > 0:
		what = fmt.Sprintf("retraction of %d ingestions", len(e.Entry.RetractAll))
	case e.Entry.Undoes():
		what = "withdrawal from " + e.Entry.ID
	}
	return fmt.Sprintf("the %s is not confirmed: %v", what, e.Err)
}

func (e *UnconfirmedError) Unwrap() error { return e.Err }

// A Write is figures to send.
type Write struct {
	Body []byte // JSON, JSON Lines or a file
	Options
	Label string // what to call it in a listing of the outbox
	// Deadline, if not zero, takes the place of Config.Patience: a write that is not confirmed by then is retracted.
	Deadline time.Time
	Progress func(sent int) // optional; called from another goroutine, and from 0 again on each try
}

// Send stores figures under a new id. They count once, however many tries and processes it takes.
//
// If the node already holds the same release, the receipt has Unchanged and the id of the held ingestion.
func (c *Client) Send(ctx context.Context, w Write) (wire.Receipt, error) {
	s, deliver := c.newWrite(w), c.deliver
	if s.fitsBatch() {
		deliver = c.batcher.send
	}
	if err := deliver(ctx, s); err != nil {
		return wire.Receipt{}, err
	}
	return s.receipt, nil
}

func (c *Client) newWrite(w Write) *send {
	id := c.newID()
	s := c.newSend(Entry{name: id, ID: id, Label: w.Label, Options: w.Options, Deadline: w.Deadline})
	s.body, s.progress = w.Body, w.Progress
	return s
}

// An Outcome is what [Client.Send] would have returned for a write.
type Outcome struct {
	Receipt wire.Receipt
	Err     error
}

// SendInOrder is [Client.Send] for writes of which a later one must beat an earlier. Small ones go in batches.
// A refusal stops none of the others. Once no node confirms a write, the later ones that are not yet confirmed stay
// in the outbox behind it, with [ErrBehind].
func (c *Client) SendInOrder(ctx context.Context, writes []Write) (outcomes []Outcome) {
	ctx, halt := context.WithCancelCause(ctx) // a send whose context has ended stays in the outbox
	defer halt(nil)
	for part := range slices.Chunk(writes, largestBatch) {
		sends := make([]*send, len(part))
		for i, w := range part {
			sends[i] = c.newWrite(w)
			sends[i].Created = sends[0].Created // so that their ids order them, whatever the clock does
		}
		c.recordAll(ctx, sends)
		for _, s := range sends {
			halted := errors.Is(context.Cause(ctx), ErrBehind)
			err := c.deliver(ctx, s)
			if unconfirmed, ok := errors.AsType[*UnconfirmedError](err); ok && halted {
				unconfirmed.Err = ErrBehind
			} else if errors.As(err, new(*UnavailableError)) {
				halt(ErrBehind)
			}
			outcome := Outcome{Err: err}
			if err == nil {
				outcome.Receipt = s.receipt
			}
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}

// recordAll puts all the sends in the outbox, even if ctx has ended. If they can be one batch, it also makes that first try.
func (c *Client) recordAll(ctx context.Context, sends []*send) {
	misfit := func(s *send) bool { return !s.fitsBatch() || s.Options.replication() != sends[0].Options.replication() }
	var nodes []string
	if ctx.Err() == nil && !slices.ContainsFunc(sends, misfit) {
		nodes, _ = c.reachable(ctx) // if it fails, each send finds out why
	}
	if nodes == nil || sends[0].isLate() { // a late try has a condition of its own, which a line cannot carry
		for _, s := range sends {
			if err := c.record(s); err != nil {
				s.end(err)
			}
		}
	} else if b := c.recordBatch(sends, nodes[0]); b != nil {
		b.finish(b.post(ctx))
		for _, s := range sends[1:] {
			s.failedOn = "" // only the first need pass over a node that failed: the rest go where it gets through
		}
	}
}

// Retract undoes an ingestion for good, even one that has yet to arrive. Of the options, it takes Replicas, Wait
// and Board, with which a node refuses an id that is of another board.
func (c *Client) Retract(ctx context.Context, id string, o Options) (wire.Retraction, error) {
	if err := checkID(id); err != nil {
		return wire.Retraction{}, err
	}
	s := c.newSend(Entry{name: wire.NewID(), ID: id, Retract: true, Options: o.ofUndo()})
	err := c.deliver(ctx, s)
	return s.retraction, err
}

// RetractAll is [Client.Retract] for many ids. They are one entry in the outbox, but each is retracted by itself:
// if one is refused, others may be retracted, and their replies come with the error.
func (c *Client) RetractAll(ctx context.Context, ids []string, o Options) ([]wire.Retraction, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	for _, id := range ids {
		if err := checkID(id); err != nil {
			return nil, err
		}
	}
	name := wire.NewID()
	s := c.newSend(Entry{name: name, ID: name, RetractAll: slices.Clone(ids), Options: o.ofUndo()})
	err := c.deliver(ctx, s)
	return confirmed(s.retractions), err
}

// A Register names one figure of an ingestion.
type Register struct {
	Country string `json:"country"` // a name or a code
	Year    string `json:"year"`    // or "none", for a yearless figure
}

// Withdraw undoes some figures of an ingestion for good, and is safe to repeat. They are one entry in the outbox, but
// each is withdrawn by itself: if one is refused, others may be withdrawn, and their replies come with the error.
// It takes the options that Retract does.
func (c *Client) Withdraw(ctx context.Context, id string, figures []Register, o Options) ([]wire.Withdrawal, error) {
	if err := checkID(id); err != nil || len(figures) == 0 {
		return nil, err
	}
	for _, figure := range figures {
		if !isSegment(figure.Country) || !isSegment(figure.Year) {
			return nil, fmt.Errorf("%q and %q are not a country and a year", figure.Country, figure.Year)
		}
	}
	s := c.newSend(Entry{name: wire.NewID(), ID: id, Withdraw: slices.Clone(figures), Options: o.ofUndo()})
	err := c.deliver(ctx, s)
	return confirmed(s.withdrawals), err
}

// DryRun returns the receipt that Send would get, with a preview. It has an id only if the release is already held.
// It stores nothing and needs no outbox.
func (c *Client) DryRun(ctx context.Context, w Write) (receipt wire.Receipt, err error) {
	if len(w.Body) > wire.MaxBody {
		return receipt, errTooLarge
	}
	receipt, err = decode[wire.Receipt](c.do(ctx, &request{
		method: http.MethodPost, path: "/v1/ingestions", query: with(w.Query(), "dry_run", "true"), body: w.Body,
		extraTime: w.extraTime(w.Body), progress: w.Progress, patience: c.config.ReadPatience,
	}))
	if !receipt.Unchanged {
		receipt.ID = ""
	}
	return receipt, err
}

// errTooLarge is checked before sending, since a node that refuses a body unread may cut the connection, which looks worth a retry.
var errTooLarge = fmt.Errorf("it is over %d MiB: gzip it, or send it in parts", wire.MaxBody>>20)

func checkID(id string) error {
	if !wire.ValidID(id) {
		return fmt.Errorf("%q is not an id: %s", id, wire.IDRule)
	}
	return nil
}
