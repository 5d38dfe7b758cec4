package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"gdprank/node/wire"
)

// stragglerTime is how long the other nodes have to answer a greeting once one has.
const stragglerTime = 500 * time.Millisecond

// roster returns the nodes worth trying, and their cluster. The token goes to no other node.
func (c *Client) roster(ctx context.Context) (nodes []string, cluster string, err error) {
	c.mu.Lock()
	nodes, cluster = c.answering, c.cluster
	c.mu.Unlock()
	if nodes != nil {
		return nodes, cluster, nil
	}
	greetings := c.greetAll(ctx, cluster)

	c.mu.Lock()
	defer c.mu.Unlock()
	var causes []error
	for i, g := range greetings {
		switch node := c.config.Nodes[i]; {
		case g.err != nil:
			causes = append(causes, g.err)
		case c.cluster != "" && g.cluster != c.cluster:
			causes = append(causes, fmt.Errorf("%s is of the cluster %q, not %q", node, g.cluster, c.cluster))
		case nodes != nil && g.cluster != cluster:
			return nil, "", fmt.Errorf("%s is of the cluster %q, but %s is of %q: name the nodes of one cluster", nodes[0], cluster, node, g.cluster)
		default:
			nodes, cluster = append(nodes, node), g.cluster
		}
	}
	if nodes != nil {
		c.answering, c.cluster = nodes, cluster
		return nodes, cluster, nil
	}
	if slices.ContainsFunc(causes, func(err error) bool { return errors.As(err, new(*transient)) }) {
		return nil, "", &UnavailableError{causes}
	}
	return nil, "", errors.Join(causes...)
}

func (c *Client) remember(answering []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answering = answering
}

type greeting struct {
	cluster string
	err     error
}

// greetAll asks every node for its cluster at once, so that a dead one costs little and a foreign one is noticed.
func (c *Client) greetAll(ctx context.Context, wanted string) []greeting {
	ctx, cancel := context.WithTimeoutCause(ctx, c.config.Timeout, fmt.Errorf("no answer for %s", c.config.Timeout))
	defer cancel()
	greetings := make([]greeting, len(c.config.Nodes))
	var all sync.WaitGroup
	for i, node := range c.config.Nodes {
		all.Go(func() {
			cluster, err := c.greet(ctx, node)
			if greetings[i] = (greeting{cluster, err}); err == nil && (wanted == "" || wanted == cluster) {
				time.AfterFunc(stragglerTime, cancel)
			}
		})
	}
	all.Wait()
	return greetings
}

func (c *Client) greet(ctx context.Context, node string) (cluster string, err error) {
	out, err := http.NewRequestWithContext(ctx, http.MethodGet, node+"/healthz", nil)
	if err != nil {
		return "", err
	}
	response, err := c.http.Do(out)
	if misconfigured(err) {
		return "", networkError(node, err)
	} else if err != nil {
		return "", &transient{error: networkError(node, err)}
	}
	defer func() { _ = response.Body.Close() }()
	if retryable(response.StatusCode) {
		return "", statusError(node, response)
	} else if response.Header.Get("Content-Type") == "application/problem+json" {
		return "", fmt.Errorf("%s: %v", node, statusError(node, response)) //nolint:errorlint // it must not pass for the refusal of a write
	}
	if cluster, _ = url.PathUnescape(response.Header.Get(wire.ClusterHeader)); cluster == "" {
		return "", fmt.Errorf("%s does not answer as a gdprank node (%s at /healthz): check the scheme and the port", node, response.Status)
	}
	return cluster, nil
}
