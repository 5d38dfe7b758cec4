package client

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"gdprank/node/wire"
)

const forever = time.Duration(math.MaxInt64)

// An UnavailableError says why each node failed in the last round of tries.
type UnavailableError struct{ Causes []error }

func (e *UnavailableError) Error() string {
	causes := make([]string, len(e.Causes))
	for i, cause := range e.Causes {
		causes[i] = cause.Error()
	}
	return strings.Join(causes, "; ")
}

func (e *UnavailableError) Unwrap() []error { return e.Causes }

func (e *UnavailableError) retryAfter() (longest time.Duration) {
	for _, cause := range e.Causes {
		if t, ok := errors.AsType[*transient](cause); ok {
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

// do makes rounds of tries until one gets a final answer. Patience never cuts a try short; only ctx does.
func (c *Client) do(ctx context.Context, r *request) error {
	start := time.Now()
	for round := 0; ctx.Err() == nil; round++ {
		err := c.round(ctx, r)
		unavailable, again := errors.AsType[*UnavailableError](err)
		if !again {
			return err
		}
		if ctx.Err() != nil {
			break
		}
		left, asked := r.patience-time.Since(start), unavailable.retryAfter()
		if left <= asked || Replicas(err) > 0 && !r.insist {
			return err
		}
		c.config.OnRetry(err)
		pause(ctx, min(left, asked+c.config.Backoff(round)))
	}
	return ctx.Err()
}

// round tries each node that answers, once.
func (c *Client) round(ctx context.Context, r *request) error {
	nodes, cluster, err := c.roster(ctx)
	if err != nil {
		return err
	}
	var causes []error
	for i, node := range nodes {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if r.before != nil {
			if err := r.before(cluster); err != nil {
				return err
			}
		}
		err := c.try(ctx, node, cluster, r)
		if _, again := errors.AsType[*transient](err); !again {
			c.remember(slices.Concat(nodes[i:], nodes[:i]))
			return err
		}
		causes = append(causes, err)
	}
	c.remember(nil)
	return &UnavailableError{causes}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
