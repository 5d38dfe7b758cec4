package client

// To follow a write, start at the type send in send.go. Client.deliver drives it through retry (rounds over the nodes),
// try (one node) and doOn (one request). Small writes first pass through the batcher, which may make them one batch.

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"gdprank/node/wire"
)

// Config says whom a Client talks to and how hard it tries. Only Nodes is required.
type Config struct {
	Nodes     []string // URLs of nodes of one cluster, in order of preference
	Token     string
	Outbox    Outbox            // if empty, an unfinished write dies with the process
	Transport http.RoundTripper // if nil, a copy of http.DefaultTransport that keeps more idle connections

	Patience     time.Duration // how long a write is retried; a minute if zero
	ReadPatience time.Duration // how long a read is retried; a second if zero
	Timeout      time.Duration // how long a node may be silent, beyond what a request asks it to wait; 10 s if zero

	Backoff func(round int) time.Duration // the pause after a round of tries, counted from 0; if nil, jittered doubling
	OnRetry func(cause error)             // if not nil, called before each pause
	// OnReply, if not nil, is called with each good reply, before that is read. The time is zero, unless the node is
	// cut off and may have missed writes since then.
	OnReply func(outOfTouch time.Time)
}

// A Client is bound to the first cluster that answers it.
type Client struct {
	config  Config
	http    *http.Client
	nodes   *nodeSet
	batcher *batcher
	// idSuffix ends the id of every write of this client, so that a send can tell them from other people's.
	idSuffix string
}

// New checks the configuration. It does no I/O.
func New(config Config) (*Client, error) {
	var nodes []string
	for _, text := range config.Nodes {
		node, err := NodeURL(text)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(nodes, node) {
			nodes = append(nodes, node)
		}
	}
	if len(nodes) == 0 {
		return nil, errors.New("no node is named")
	}
	config.Nodes = nodes
	config.Patience = cmp.Or(config.Patience, time.Minute)
	config.ReadPatience = cmp.Or(config.ReadPatience, time.Second)
	config.Timeout = cmp.Or(config.Timeout, 10*time.Second)
	if config.Backoff == nil {
		config.Backoff = backoff
	}
	if config.OnRetry == nil {
		config.OnRetry = func(error) {}
	}
	if config.Transport == nil {
		config.Transport = defaultTransport()
	}
	return newClient(config, ""), nil
}

// newClient takes a configuration with its defaults filled in. If a cluster is named, the client talks to no other.
func newClient(config Config, cluster string) *Client {
	// A redirect could carry the token to a host that nobody named, or turn a write into a GET that succeeds.
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c := &Client{
		config:   config,
		http:     &http.Client{Transport: config.Transport, CheckRedirect: noRedirect},
		nodes:    &nodeSet{cluster: cluster, ahead: map[string]time.Duration{}},
		idSuffix: idSuffix(wire.NewID()),
	}
	c.batcher = &batcher{client: c, queues: map[Options][]*pendingSend{}}
	return c
}

// NodeURL returns the one spelling of a node's URL by which the outbox knows it. HOST:PORT means plain HTTP.
func NodeURL(text string) (string, error) {
	if strings.Contains(text, "@") { // not quoted, as it may hold a password
		return "", errors.New("a node's URL must not hold a user or a password")
	}
	full := strings.TrimSpace(text)
	if !strings.Contains(full, "://") {
		full = "http://" + full
	}
	u, err := url.Parse(full)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.ContainsAny(full, "?#") {
		return "", fmt.Errorf("%q is not a node's URL, such as http://127.0.0.1:7480", text)
	}
	u.Host = strings.ToLower(u.Host)
	return strings.TrimRight(u.String(), "/"), nil
}

// backoff doubles from 100 ms to 3.2 s, less up to half at random, so that senders that failed together spread out.
func backoff(round int) time.Duration {
	most := 100 * time.Millisecond << min(round, 5)
	return most - rand.N(most/2)
}
