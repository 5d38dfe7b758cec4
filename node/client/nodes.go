package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"gdprank/node/wire"
)

// stragglerTime is how long the other nodes have to answer a probe once one has.
const stragglerTime = 500 * time.Millisecond

// A nodeSet is what a client has learnt of its nodes.
type nodeSet struct {
	mu        sync.Mutex
	cluster   string                   // once it is set, it never changes
	answering []string                 // nodes that last proved to be of the cluster; the slice is replaced, never changed
	ahead     map[string]time.Duration // how far each node's clock was ahead of this one's, at its last probe
}

// known returns the nodes that answer, or nil if they must first be probed.
func (n *nodeSet) known() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.answering
}

// clusterName is empty only until the first node has answered.
func (n *nodeSet) clusterName() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.cluster
}

// onClockOf returns what a node's clock showed at a time of this machine's.
func (n *nodeSet) onClockOf(node string, t time.Time) time.Time {
	n.mu.Lock()
	defer n.mu.Unlock()
	return t.Add(n.ahead[node])
}

func (n *nodeSet) remember(answering []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.answering = answering
}

// reachable returns the nodes worth trying, probing them if need be. The token goes to no other node.
func (c *Client) reachable(ctx context.Context) (nodes []string, err error) {
	n := c.nodes
	if nodes = n.known(); nodes != nil {
		return nodes, nil
	}
	cluster := n.clusterName()
	probes := c.probeAll(ctx, cluster)

	n.mu.Lock()
	defer n.mu.Unlock()
	var causes []error
	for i, p := range probes {
		switch node := c.config.Nodes[i]; {
		case p.err != nil:
			causes = append(causes, p.err)
		case n.cluster != "" && p.cluster != n.cluster:
			causes = append(causes, fmt.Errorf("%s is of the cluster %q, not %q", node, p.cluster, n.cluster))
		case nodes != nil && p.cluster != cluster:
			return nil, fmt.Errorf("%s is of the cluster %q, but %s is of %q: name the nodes of one cluster", nodes[0], cluster, node, p.cluster)
		default:
			nodes, cluster = append(nodes, node), p.cluster
			n.ahead[node] = p.ahead
		}
	}
	if nodes != nil {
		n.answering, n.cluster = nodes, cluster
		return nodes, nil
	}
	if slices.ContainsFunc(causes, isTransient) {
		return nil, &UnavailableError{causes}
	}
	return nil, errors.Join(causes...)
}

// A probe is what a node's /healthz says of it.
type probe struct {
	cluster string
	ahead   time.Duration // of the node's clock
	err     error
}

// probeAll asks every node for its cluster at once, so that a dead one costs little and a foreign one is noticed.
func (c *Client) probeAll(ctx context.Context, wanted string) []probe {
	ctx, cancel := context.WithTimeoutCause(ctx, c.config.Timeout, fmt.Errorf("no answer for %s", c.config.Timeout))
	defer cancel()
	probes := make([]probe, len(c.config.Nodes))
	var all sync.WaitGroup
	for i, node := range c.config.Nodes {
		all.Go(func() {
			p := c.probe(ctx, node)
			probes[i] = p
			if p.err == nil && (wanted == "" || wanted == p.cluster) {
				time.AfterFunc(stragglerTime, cancel)
			}
		})
	}
	all.Wait()
	return probes
}

func (c *Client) probe(ctx context.Context, node string) probe {
	out, err := http.NewRequestWithContext(ctx, http.MethodGet, node+"/healthz", nil)
	if err != nil {
		return probe{err: err}
	}
	asked := time.Now()
	response, err := c.http.Do(out)
	if misconfigured(err) {
		return probe{err: networkError(node, err)}
	} else if err != nil {
		return probe{err: &transientError{error: networkError(node, err)}}
	}
	defer func() { _ = response.Body.Close() }()
	ahead := clockAhead(response.Header.Get("Date"), asked, time.Now())
	cluster, err := clusterOf(node, response)
	if err == nil {
		_, _ = io.CopyN(io.Discard, response.Body, largestProblem) // so that the connection is used again
	}
	return probe{cluster, ahead, err}
}

func clusterOf(node string, response *http.Response) (string, error) {
	if retryable(response.StatusCode) {
		return "", statusError(node, response)
	}
	if response.Header.Get("Content-Type") == "application/problem+json" {
		return "", fmt.Errorf("%s: %v", node, statusError(node, response)) //nolint:errorlint // it must not pass for the refusal of a write
	}
	cluster, _ := url.PathUnescape(response.Header.Get(wire.ClusterHeader))
	if cluster == "" {
		return "", fmt.Errorf("%s does not answer as a gdprank node (%s at /healthz): check the scheme and the port", node, response.Status)
	}
	return cluster, nil
}

// clockAhead returns how far a node's clock is ahead of this one, from the Date of a reply, which is in whole seconds.
// It returns 0 if the clocks may agree, and otherwise the least lead that is possible. A late send then counts as a
// little older than it is, which may hold it back but never lets it overturn a correction.
func clockAhead(date string, asked, answered time.Time) time.Duration {
	shown, err := http.ParseTime(date)
	if err != nil {
		return 0
	}
	least, most := shown.Sub(answered), shown.Add(time.Second).Sub(asked)
	if least <= 0 && 0 <= most {
		return 0
	}
	return least
}
