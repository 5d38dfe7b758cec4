package client

import "runtime"

// HoldQueue makes small sends wait in their queue, as if a request were under way, until release is called.
func (c *Client) HoldQueue(o Options) (release func()) {
	q, key := c.batcher, o.replication()
	for served := true; served; runtime.Gosched() {
		q.mu.Lock()
		if _, served = q.queues[key]; !served {
			q.queues[key] = nil
		}
		q.mu.Unlock()
	}
	return func() { go q.drain(key) }
}

// Queued returns how many sends wait in a queue.
func (c *Client) Queued(o Options) int {
	c.batcher.mu.Lock()
	defer c.batcher.mu.Unlock()
	return len(c.batcher.queues[o.replication()])
}
