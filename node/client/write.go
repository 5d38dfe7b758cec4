package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"gdprank/node/wire"
)

const ingestionPath = "/v1/ingestions/"

// ErrUndone ends a send that missed its deadline. Nothing of it counts, even if it arrives late.
var ErrUndone = errors.New("it was not confirmed by its deadline, so it is undone")

// An UnconfirmedError ends a send that may or may not have been stored. It is still in the outbox, if there is one.
type UnconfirmedError struct {
	Entry Entry
	Err   error
}

func (e *UnconfirmedError) Error() string {
	if e.Entry.Retract {
		return fmt.Sprintf("the retraction of %s is not confirmed: %v", e.Entry.ID, e.Err)
	}
	return fmt.Sprintf("the ingestion %s is not confirmed: %v", e.Entry.ID, e.Err)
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
func (c *Client) Send(ctx context.Context, w Write) (wire.Receipt, error) {
	if len(w.Body) > wire.MaxBody {
		return wire.Receipt{}, errTooLarge
	}
	id := wire.NewID()
	s := &send{Entry: Entry{name: id, ID: id, Label: w.Label, Options: w.Options, Deadline: w.Deadline}, body: w.Body, progress: w.Progress}
	err := c.begin(ctx, s)
	return s.receipt, err
}

// Retract undoes an ingestion for good, even one that has yet to arrive. Of the options, it takes Replicas and Wait.
func (c *Client) Retract(ctx context.Context, id string, o Options) (wire.Retraction, error) {
	if err := checkID(id); err != nil {
		return wire.Retraction{}, err
	}
	s := &send{Entry: Entry{name: wire.NewID(), ID: id, Retract: true, Options: Options{Replicas: o.Replicas, Wait: o.Wait}}}
	err := c.begin(ctx, s)
	return s.retraction, err
}

// DryRun returns the receipt that Send would get, with a preview and no id. It stores nothing and needs no outbox.
func (c *Client) DryRun(ctx context.Context, w Write) (receipt wire.Receipt, err error) {
	if len(w.Body) > wire.MaxBody {
		return receipt, errTooLarge
	}
	q := w.Query()
	q.Set("dry_run", "true")
	err = c.do(ctx, &request{
		method: http.MethodPut, path: ingestionPath + wire.NewID(), query: q, body: w.Body,
		slack: w.slack(w.Body), progress: w.Progress, take: decodeInto(&receipt), patience: c.config.ReadPatience,
	})
	receipt.ID = ""
	return receipt, err
}

// errTooLarge is found here, since a node that refuses a body unread may cut the connection, which looks worth a retry.
var errTooLarge = fmt.Errorf("it is over %d MiB: gzip it, or send it in parts", wire.MaxBody>>20)

func checkID(id string) error {
	if !wire.ValidID(id) {
		return fmt.Errorf("%q is not an id: %s", id, wire.IDRule)
	}
	return nil
}
