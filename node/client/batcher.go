package client

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// largestBatch keeps a batch's request and file to a couple of megabytes.
	largestBatch = 512
	// longestHoldUp is how long a group of sends may keep the next one waiting. It matters only if the group's request
	// hangs, is retried or waits for replicas. No send ever waits for a batch to fill.
	longestHoldUp = 25 * time.Millisecond
)

// A batcher lets the small sends of many goroutines share requests. Sends wait in a queue while earlier ones are under
// way, and then leave it together as a group, whose first try is one batch. Any further try is up to each send's caller.
type batcher struct {
	client *Client

	mu sync.Mutex
	// A batch asks for replicas once for all its lines, so there is a queue for each value of Options.replication.
	// A key is present exactly while a drain goroutine serves it.
	queues map[Options][]*pendingSend
}

// A pendingSend is a send that its caller has lent to the batcher. The caller may touch it again only once it is
// returned, or the caller has taken it back out of the queue.
type pendingSend struct {
	send     *send
	returned chan struct{} // closed after its first try, or once it is abandoned
	group    *group        // nil while it is in the queue; set under batcher.mu
}

// A group is the sends that left a queue together.
type group struct {
	pending   []*pendingSend
	cancelled chan cancellation // has room for one from each caller
	callers   sync.WaitGroup    // those whose sends have not ended
}

// A cancellation tells a group that a caller's context has ended.
type cancellation struct {
	pending *pendingSend
	cause   error
}

// send queues a send, waits for its first try, and delivers it alone if that did not end it.
func (q *batcher) send(ctx context.Context, s *send) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	p := q.enqueue(s)
	select {
	case <-p.returned:
	case <-ctx.Done():
		if q.takeBack(p) {
			return ctx.Err()
		}
		p.group.cancelled <- cancellation{p, ctx.Err()}
		<-p.returned
	}
	defer p.group.callers.Done()
	return q.client.deliver(ctx, s)
}

func (q *batcher) enqueue(s *send) *pendingSend {
	key, p := s.Options.replication(), &pendingSend{send: s, returned: make(chan struct{})}
	q.mu.Lock()
	defer q.mu.Unlock()
	queue, served := q.queues[key]
	q.queues[key] = append(queue, p)
	if !served {
		go q.drain(key)
	}
	return p
}

// takeBack removes a send from its queue, and reports whether it was still there.
func (q *batcher) takeBack(p *pendingSend) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if p.group != nil {
		return false
	}
	key := p.send.Options.replication()
	q.queues[key] = slices.DeleteFunc(q.queues[key], func(other *pendingSend) bool { return other == p })
	return true
}

// drain starts one group after another, until the queue is empty.
func (q *batcher) drain(key Options) {
	for g := q.nextGroup(key); g != nil; g = q.nextGroup(key) {
		ended := make(chan struct{})
		go func() {
			g.run(q.client)
			close(ended)
		}()
		select {
		case <-ended:
		case <-time.After(longestHoldUp):
		}
	}
}

// nextGroup takes the sends at the head of a queue. If there are none, it deletes the queue and returns nil.
func (q *batcher) nextGroup(key Options) *group {
	q.mu.Lock()
	defer q.mu.Unlock()
	queue := q.queues[key]
	if len(queue) == 0 {
		delete(q.queues, key)
		return nil
	}
	n := min(len(queue), largestBatch)
	q.queues[key] = slices.Clone(queue[n:])
	g := &group{pending: queue[:n], cancelled: make(chan cancellation, n)}
	g.callers.Add(n)
	for _, p := range g.pending {
		p.group = g
	}
	return g
}

// run returns each send to its caller, and waits until they have all ended. So a lone send, which its caller delivers,
// makes later ones queue too, and callers that send again at once are in time for the next group.
func (g *group) run(c *Client) {
	g.firstTry(c)
	for _, p := range g.pending {
		if !p.send.abandoned {
			close(p.returned)
		}
	}
	g.callers.Wait()
}

// firstTry tries the sends as a batch. It leaves a lone send untried, and all of them if no node is known to answer.
func (g *group) firstTry(c *Client) {
	nodes := c.nodes.known()
	if len(g.pending) == 1 || nodes == nil {
		return
	}
	sends, lastID := make([]*send, len(g.pending)), ""
	for i, p := range g.pending {
		sends[i], lastID = p.send, max(lastID, p.send.ID)
	}
	for _, s := range sends {
		s.lastOfGroup = lastID
	}
	if b := c.recordBatch(sends, nodes[0]); b != nil {
		b.finish(g.post(b))
	}
}

// post makes the batch's request, and meanwhile lets go of each caller that cancels, whose send stays in the outbox.
// The last caller to cancel ends the request instead, and waits for its result, so that no work outlives all the callers.
func (g *group) post(b *batch) []error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	reply := make(chan []error)
	go func() { reply <- b.post(ctx) }()
	for waiting := len(g.pending); ; waiting-- {
		select {
		case errs := <-reply:
			return errs
		case c := <-g.cancelled:
			if waiting == 1 {
				cancel()
				return <-reply
			}
			s := c.pending.send
			s.abandoned, s.unanswered = true, true
			s.body = slices.Clone(s.body) // the caller may now reuse its buffer
			s.end(s.unconfirmed(c.cause))
			close(c.pending.returned)
		}
	}
}
