package client

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"gdprank/node/wire"
)

// Reasons for which a flush leaves an entry untried.
var (
	ErrOtherNodes = errors.New("it was meant for other nodes")
	ErrBehind     = errors.New("an earlier send to the same nodes did not get through, and must go first")
)

// A Flushed is what a flush did with one entry.
type Flushed struct {
	Entry   Entry
	Receipt *wire.Receipt // if figures were stored
	Left    bool          // it is still in the outbox
	Err     error         // why it is left, or why it will never count
	// Unanswered says of one that is left that some try may have been stored.
	Unanswered bool

	// The node's replies to an undo, which name any twins that were undone with it.
	Retraction  *wire.Retraction
	Retractions []wire.Retraction // of RetractAll, as Withdrawals
	Withdrawals []wire.Withdrawal // those that were confirmed, even if the entry is left
}

// FlushOptions change what a flush sends.
type FlushOptions struct {
	// Force stores a send even if it replaces a newer figure, or the node doubts it.
	Force bool
	// Only, if set, is the id of the one send to finish.
	Only string
}

// Flush finishes the sends in the outbox, oldest first, and reports on each. An entry goes only to nodes that both it
// and this client name, and only if they are of its cluster. One that a node refuses is left, as it may be the only copy.
// A node refuses, with the status 412, one that would replace a figure that was sent after it.
func (c *Client) Flush(ctx context.Context, report func(Flushed)) error {
	return c.FlushWith(ctx, FlushOptions{}, report)
}

// FlushWith is [Client.Flush] with options.
func (c *Client) FlushWith(ctx context.Context, options FlushOptions, report func(Flushed)) error {
	outbox := c.config.Outbox
	if options.Only != "" {
		if _, err := outbox.find(options.Only); err != nil {
			return err
		}
	}
	if _, err := os.Stat(string(outbox)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	// Two flushes that shared the entries out could reverse the order of a figure and its correction.
	lock, err := outbox.lockFlush(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	outbox.removeLeftovers()
	defer outbox.forgetOrder()
	entries, err := outbox.List()
	if err != nil {
		return err
	}
	f := flush{client: c, force: options.Force, order: outbox.keepOrder(entries), unpacked: map[string]error{}, narrowed: map[string]*Client{}}
	for _, e := range entries {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if options.Only != "" && e.ID != options.Only {
			continue
		}
		s, err := f.claim(e)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			report(Flushed{Entry: e, Left: true, Err: err, Unanswered: e.Tried()})
			continue
		}
		flushed := f.finish(ctx, s)
		s.lock.release()
		report(flushed)
	}
	return nil
}

// A flush is what one pass over the outbox has learnt so far.
type flush struct {
	client   *Client
	force    bool
	order    sendOrder
	stored   []string           // the ids of the sends that it has stored, in order
	stuck    []string           // the nodes that it could not get through to
	unpacked map[string]error   // what came of unpacking each batch
	narrowed map[string]*Client // by cluster and nodes, so that they are probed once and not for each send
}

func (f *flush) claim(e Entry) (*send, error) {
	outbox := f.client.config.Outbox
	if _, tried := f.unpacked[e.batch]; !tried {
		f.unpacked[e.batch] = outbox.unpack(e.batch)
	}
	if err := f.unpacked[e.batch]; err != nil {
		return nil, err
	}
	return outbox.claim(e.name)
}

func (f *flush) finish(ctx context.Context, s *send) Flushed {
	nodes := shared(f.client.config.Nodes, s.Nodes)
	left := func(err error) Flushed {
		return Flushed{Entry: s.Entry, Left: true, Err: err, Unanswered: s.unanswered}
	}
	s.inFlush, s.late, s.unanswered = true, true, s.Tried()
	switch {
	case s.Damage != "":
		return left(errors.New(s.Damage))
	case len(nodes) == 0:
		return left(fmt.Errorf("%w: %s", ErrOtherNodes, strings.Join(s.Nodes, ", ")))
	case len(shared(nodes, f.stuck)) > 0:
		return left(ErrBehind)
	}
	s.forced, s.order = f.force, f.order
	s.flushedBefore = f.stored[max(0, len(f.stored)-exceptedUnasked):]

	err := f.narrow(nodes, s.Cluster).finish(ctx, s)
	if errors.As(err, new(*UnavailableError)) && Replicas(err) == 0 {
		f.stuck = append(f.stuck, nodes...)
	}
	flushed := Flushed{Entry: s.Entry, Err: err}
	if unconfirmed, ok := errors.AsType[*UnconfirmedError](err); ok {
		flushed = left(unconfirmed.Err)
	}
	flushed.Retractions, flushed.Withdrawals = confirmed(s.retractions), confirmed(s.withdrawals)
	if s.retraction.ID == s.ID {
		flushed.Retraction = &s.retraction
	} else if err == nil && !s.Undoes() {
		flushed.Receipt = &s.receipt
		f.stored = append(f.stored, s.ID)
	}
	return flushed
}

// narrow returns a client that keeps to some of the nodes, and to a cluster if one is given.
func (f *flush) narrow(nodes []string, cluster string) *Client {
	key := fmt.Sprintf("%q %q", cluster, nodes)
	if f.narrowed[key] == nil {
		config := f.client.config
		config.Nodes = nodes
		f.narrowed[key] = newClient(config, cluster)
	}
	return f.narrowed[key]
}

func shared(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(node string) bool { return !slices.Contains(b, node) })
}
