package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"gdprank/node/wire"
)

// A send is a write, a retraction or a withdrawal on its way to the cluster. [Client.deliver] takes it through its life:
//
//  1. It is recorded in the outbox, in a file that this process keeps locked.
//  2. It is tried on one node after another, in rounds, until a node confirms or refuses it or patience runs out.
//  3. It is removed from the outbox, unless its outcome is still open.
//
// A small write may take step 1 and its first try in a [batch], and a flush resumes at step 2. Each step is on disk before
// the request that depends on it, and each request may be repeated, so a kill at any point leaves work that a flush can finish.
type send struct {
	Entry    // what the outbox keeps of it
	body     []byte
	progress func(sent int)

	recorded bool      // record has run, so it has a file of its own if there is an outbox
	lock     *fileLock // on that file

	inFlush    bool // so the outbox may hold the only copy of the body
	forced     bool // by that flush
	unanswered bool // some try, in this process or another, ended in neither a receipt nor a refusal
	lateness        // what it needs so as not to overturn a later write; see late.go

	// What came of it before deliver, as a rule in a batch.
	ended     bool   // it needs no more tries
	err       error  // what it ended in, or else how its try on failedOn failed
	failedOn  string // a node on which its first round need not try again
	abandoned bool   // its caller stopped waiting while its batch was under way

	// The node's reply, in the field for its kind.
	receipt     wire.Receipt
	retraction  wire.Retraction
	retractions []*wire.Retraction // by their place in RetractAll; nil until confirmed
	withdrawals []*wire.Withdrawal // by their place in Withdraw; nil until confirmed
}

// end gives a send its outcome early, for deliver to return.
func (s *send) end(err error) { s.ended, s.err = true, err }

func (c *Client) newSend(e Entry) *send {
	e.Created, e.Nodes = time.Now(), c.config.Nodes
	return &send{Entry: e}
}

// deliver takes a send through the steps that it has left.
func (c *Client) deliver(ctx context.Context, s *send) error {
	if s.ended {
		return s.err
	}
	if !s.recorded {
		if ctx.Err() != nil { // the interrupt may also have cut short whatever made the body
			return ctx.Err()
		}
		if c.nodes.known() != nil && s.Deadline.IsZero() {
			s.Cluster = c.nodes.clusterName() // its first try follows at once, and this saves writing and syncing its file twice
		}
		if err := c.record(s); err != nil {
			return err
		}
	}
	defer s.lock.release()
	return c.finish(ctx, s)
}

// record gives a new send a file of its own.
func (c *Client) record(s *send) error {
	if len(s.body) > wire.MaxBody {
		return errTooLarge
	}
	if err := c.config.Outbox.add(s); err != nil {
		return notRecorded(err)
	}
	return nil
}

func notRecorded(err error) error {
	return fmt.Errorf("nothing was sent, as the outbox cannot be written: %w", err)
}

// finish tries a recorded send until it has an outcome, or undoes it once its deadline has passed.
func (c *Client) finish(ctx context.Context, s *send) error {
	defer func() {
		if s.inOrderFile {
			c.config.Outbox.forgetOrder()
		}
	}()
	if s.Deadline.IsZero() {
		return c.settle(s, c.tryNodes(ctx, s))
	}
	if !s.Retract {
		timed, cancel := context.WithDeadline(ctx, s.Deadline)
		defer cancel()
		err := c.tryNodes(timed, s)
		missed := err != nil && timed.Err() != nil && ctx.Err() == nil
		if !missed {
			return c.settle(s, err)
		}
	}
	return c.undo(ctx, s)
}

// undo ends a write that has missed its deadline. If a node may have stored it, it retracts the write's own id.
func (c *Client) undo(ctx context.Context, s *send) error {
	if s.Tried() && !s.Retract {
		// The entry becomes a retraction, so that no flush with an earlier clock can take up the write again.
		s.Retract, s.Options, s.body = true, Options{}, nil
		if err := c.config.Outbox.save(s); err != nil {
			return s.unconfirmed(err)
		}
	}
	if s.Retract {
		if err := c.tryNodes(ctx, s); err != nil {
			return s.unconfirmed(err)
		}
	}
	return errors.Join(ErrUndone, c.config.Outbox.remove(s.name))
}

// tryNodes makes rounds of tries, until one is confirmed or refused or patience runs out.
func (c *Client) tryNodes(ctx context.Context, s *send) error {
	plan := retryPlan{patience: c.config.Patience, onPause: func() { s.late, s.failedOn = true, "" }}
	if !s.Deadline.IsZero() && !s.Retract && !s.inFlush { // its sender waits until ctx ends at the deadline; a flush has other entries to get to
		plan.patience, plan.untilReplicated = forever, true
	}
	return c.retry(ctx, plan, func(node string) error {
		if node == s.failedOn {
			return s.err
		}
		return try{c, s, node}.run(ctx)
	})
}

// noteTry takes account of how a try ended.
func (s *send) noteTry(err error) {
	if err != nil && refusalOf(err) == nil {
		s.unanswered, s.late = true, true
	}
}

// settle takes a send out of the outbox if its caller can be told for certain what came of it.
func (c *Client) settle(s *send, err error) error {
	if s.staysAfter(err) {
		return s.unconfirmed(err)
	}
	return s.afterRemoval(err, c.config.Outbox.remove(s.name))
}

// staysAfter reports whether a send must stay in the outbox after its tries have ended in err, which may be nil.
func (s *send) staysAfter(err error) bool {
	_, unavailable := errors.AsType[*UnavailableError](err)
	switch {
	case err == nil:
		return false
	case unavailable, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return true
	case refusedWith(err, http.StatusGone): // its id is retracted, so no try of it counts
		return false
	case refusedWith(err, http.StatusPreconditionFailed): // only its sender can say which figure is right
		return true
	}
	return s.inFlush || s.unanswered // a refusal says nothing of an earlier try
}

// afterRemoval returns the error for a send's caller, given those of its tries and of its removal from the outbox.
func (s *send) afterRemoval(err, removalErr error) error {
	switch {
	case removalErr == nil:
		return err
	case err == nil:
		s.unanswered = true
		return s.unconfirmed(fmt.Errorf("a node has it, but it cannot be taken out of the outbox: %w", removalErr))
	}
	return errors.Join(err, removalErr)
}

func (s *send) unconfirmed(err error) error {
	return &UnconfirmedError{Entry: s.Entry, Err: err, Unanswered: s.unanswered}
}
