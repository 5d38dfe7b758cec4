package client

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gdprank/node/wire"
)

// forever is a patience that never runs out.
const forever = time.Duration(math.MaxInt64)

// An UnavailableError says why each node failed in the last round of tries.
type UnavailableError struct{ Causes []error }

func (e *UnavailableError) Error() string {
	return strings.ReplaceAll(fmt.Sprint(errors.Join(e.Causes...)), "\n", "; ")
}

func (e *UnavailableError) Unwrap() []error { return e.Causes }

func (e *UnavailableError) retryAfter() (longest time.Duration) {
	for _, cause := range e.Causes {
		if t, ok := errors.AsType[*transientError](cause); ok {
			longest = max(longest, t.retryAfter)
		}
	}
	return longest
}

// Replicas returns how many disks hold a write that failed only for want of more. For any other error it is 0.
func Replicas(err error) (most int) {
	if unavailable, ok := errors.AsType[*UnavailableError](err); ok {
		for _, cause := range unavailable.Causes {
			if problem, ok := errors.AsType[*wire.Problem](cause); ok {
				most = max(most, problem.Replicas)
			}
		}
	}
	return most
}

// A retryPlan says how long and how hard to try.
type retryPlan struct {
	patience        time.Duration // no pause lasts beyond it, but it never cuts a try short
	untilReplicated bool          // keep retrying a write that stands, but on too few disks
	onPause         func()        // optional; called between two rounds
}

// retry makes rounds of tries, with a pause after each, until a try ends in anything but a transientError.
func (c *Client) retry(ctx context.Context, plan retryPlan, try func(node string) error) error {
	start := time.Now()
	for round := 0; ctx.Err() == nil; round++ {
		err := c.round(ctx, try)
		unavailable, again := errors.AsType[*UnavailableError](err)
		if !again {
			return err
		}
		if ctx.Err() != nil {
			break
		}
		left, asked := plan.patience-time.Since(start), unavailable.retryAfter()
		if left <= asked || Replicas(err) > 0 && !plan.untilReplicated {
			return err
		}
		if plan.onPause != nil {
			plan.onPause()
		}
		c.config.OnRetry(err)
		pause(ctx, min(left, asked+c.config.Backoff(round)))
	}
	return ctx.Err()
}

// round tries each node that answers, once.
func (c *Client) round(ctx context.Context, try func(node string) error) error {
	nodes, err := c.reachable(ctx)
	if err != nil {
		return err
	}
	var causes []error
	for i := 0; i < len(nodes) && ctx.Err() == nil; i++ {
		err := try(nodes[i])
		if !isTransient(err) {
			c.nodes.remember(slices.Concat(nodes[i:], nodes[:i])) // the next round starts with this one
			return err
		}
		causes = append(causes, err)
	}
	if ctx.Err() != nil { // which says nothing of the nodes
		return ctx.Err()
	}
	c.nodes.remember(nil) // the next round probes them all again
	return &UnavailableError{causes}
}

// pause waits for a time, or until ctx ends.
func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
