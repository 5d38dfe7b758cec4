package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"gdprank/node/wire"
)

// A send is an entry in the hands of the one process that holds its lock. Each step is on disk before the request
// that depends on it, and each request may be repeated, so a kill at any point leaves work that a flush can finish.
type send struct {
	Entry
	body     []byte
	progress func(sent int)
	// adopted is set in a flush. The caller then has no other copy of the body, and knows nothing of earlier tries.
	adopted bool
	tries   int

	receipt    wire.Receipt
	retraction wire.Retraction
}

// begin records a new send and finishes it.
func (c *Client) begin(ctx context.Context, s *send) error {
	if ctx.Err() != nil { // the interrupt may also have cut short whatever made the body
		return ctx.Err()
	}
	s.Created, s.Nodes = time.Now(), c.config.Nodes
	release, err := c.config.Outbox.add(s)
	if err != nil {
		return fmt.Errorf("nothing was sent, as the outbox cannot be written: %w", err)
	}
	defer release()
	return c.finish(ctx, s)
}

// finish delivers a send, or undoes it once its deadline has passed.
func (c *Client) finish(ctx context.Context, s *send) error {
	if s.Deadline.IsZero() {
		return c.settle(s, c.deliver(ctx, s))
	}
	if !s.Retract {
		timed, cancel := context.WithDeadline(ctx, s.Deadline)
		defer cancel()
		if err := c.deliver(timed, s); err == nil || timed.Err() == nil || ctx.Err() != nil {
			return c.settle(s, err)
		}
		if !s.Tried() {
			return errors.Join(ErrUndone, c.config.Outbox.remove(s.name))
		}
		// Recorded, so that no flush with an earlier clock can take up the write again.
		s.Retract, s.Options, s.body = true, Options{}, nil
		if err := c.config.Outbox.save(s); err != nil {
			return &UnconfirmedError{s.Entry, err}
		}
	}
	if err := c.deliver(ctx, s); err != nil {
		return &UnconfirmedError{s.Entry, err}
	}
	return errors.Join(ErrUndone, c.config.Outbox.remove(s.name))
}

func (c *Client) deliver(ctx context.Context, s *send) error {
	r := &request{
		method: http.MethodPut, path: ingestionPath + s.ID, query: s.Options.Query(), body: s.body,
		slack: s.Options.slack(s.body), progress: s.progress, take: decodeInto(&s.receipt), patience: c.config.Patience,
		before: func(cluster string) error { return c.bind(s, cluster) },
	}
	confirmed := &s.receipt.ID
	if s.Retract {
		r.method, r.take, confirmed = http.MethodDelete, decodeInto(&s.retraction), &s.retraction.ID
	} else if !s.Deadline.IsZero() && !s.adopted {
		r.patience, r.insist = forever, true
	}
	if err := c.do(ctx, r); err != nil {
		return err
	}
	if *confirmed != s.ID {
		return errors.New("the reply is not a gdprank node's: it does not name the id")
	}
	return nil
}

// bind counts a try, and before the first one records whose it is.
func (c *Client) bind(s *send, cluster string) error {
	if !s.Tried() {
		s.Cluster = cluster
		if err := c.config.Outbox.save(s); err != nil {
			s.Cluster = ""
			return err
		}
	}
	s.tries++
	return nil
}

// settle takes a send out of the outbox if its caller can be told for certain what came of it.
func (c *Client) settle(s *send, err error) error {
	_, unavailable := errors.AsType[*UnavailableError](err)
	unanswered := unavailable || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	problem, refused := errors.AsType[*wire.Problem](err)
	switch {
	case err == nil:
		if err := c.config.Outbox.remove(s.name); err != nil {
			return &UnconfirmedError{s.Entry, fmt.Errorf("a node has it, but it cannot be taken out of the outbox: %w", err)}
		}
		return nil
	case unanswered:
	case refused && problem.Status == http.StatusGone && s.tries > 0,
		!s.adopted && (s.tries == 0 || s.tries == 1 && refused): // a refusal says nothing of an earlier try
		return errors.Join(err, c.config.Outbox.remove(s.name))
	}
	return &UnconfirmedError{s.Entry, err}
}
