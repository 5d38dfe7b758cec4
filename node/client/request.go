package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"gdprank/node/wire"
)

const (
	largestProblem = 1 << 20
	// bufferedBody is the size up to which a body fits a socket's buffer, so that its progress says nothing.
	bufferedBody = 16 << 10
)

// A request is an HTTP request that any node can answer.
type request struct {
	method, path string
	query        url.Values
	body         []byte
	extraTime    time.Duration              // beyond Config.Timeout, for which a healthy node may be silent over it
	patience     time.Duration              // for how long [Client.do] retries it
	progress     func(sent int)             // optional
	stream       func(body io.Reader) error // optional; takes a good reply's body as it arrives
}

// A reply is a node's good answer to a request. Its body is whole, or nil if the request has a stream.
type reply struct {
	header http.Header
	body   []byte
}

// A transientError is the failure of one try, which another node or a later time may mend.
type transientError struct {
	error
	retryAfter time.Duration
}

func (t *transientError) Unwrap() error { return t.error }

// isTransient reports whether another try may mend an error.
func isTransient(err error) bool {
	_, ok := errors.AsType[*transientError](err)
	return ok
}

// refusalOf returns the problem with which a node turned a request down for good, or nil.
func refusalOf(err error) *wire.Problem {
	problem, ok := errors.AsType[*wire.Problem](err)
	if !ok || retryable(problem.Status) {
		return nil
	}
	return problem
}

// refusedWith reports whether a node turned a request down for good, with the status.
func refusedWith(err error, status int) bool {
	refusal := refusalOf(err)
	return refusal != nil && refusal.Status == status
}

// do makes a request on one node after another, until it gets a final answer or its patience runs out.
func (c *Client) do(ctx context.Context, r *request) (answer reply, err error) {
	err = c.retry(ctx, retryPlan{patience: r.patience}, func(node string) (err error) {
		answer, err = c.doOn(ctx, node, r)
		return err
	})
	return answer, err
}

// doOn makes a request once, on one node. It gives up when the node has been silent for too long.
func (c *Client) doOn(ctx context.Context, node string, r *request) (answer reply, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := c.config.Timeout + r.extraTime
	watchdog := time.AfterFunc(silence, func() { cancel(fmt.Errorf("no answer for %s", silence.Round(time.Millisecond))) })
	defer watchdog.Stop()

	out, err := http.NewRequestWithContext(ctx, r.method, node+r.path, nil)
	if err != nil {
		return answer, err
	}
	out.URL.RawQuery = r.query.Encode()
	out.Header.Set(wire.ClusterHeader, url.PathEscape(c.nodes.clusterName()))
	if c.config.Token != "" {
		out.Header.Set("Authorization", "Bearer "+c.config.Token)
	}
	if len(r.body) > 0 {
		out.ContentLength = int64(len(r.body))
		out.Body = io.NopCloser(r.bodyReader(func() { watchdog.Reset(silence) }))
	}
	response, err := c.http.Do(out)
	if err != nil {
		return answer, &transientError{error: networkError(node, err)}
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode >= 300 {
		return answer, statusError(node, response)
	}
	if c.config.OnReply != nil {
		c.config.OnReply(outOfTouch(response.Header))
	}
	var broken error
	body := readerFunc(func(p []byte) (int, error) {
		watchdog.Reset(silence)
		defer watchdog.Stop() // a slow reader is not a silent node
		n, err := response.Body.Read(p)
		if err != nil && err != io.EOF {
			broken = err
		}
		return n, err
	})
	answer.header = response.Header
	if r.stream != nil {
		err = r.stream(body)
	} else {
		answer.body, err = io.ReadAll(body)
	}
	if err != nil && broken != nil {
		return reply{}, &transientError{error: networkError(node, broken)}
	}
	return answer, err
}

func outOfTouch(h http.Header) time.Time {
	since, _ := time.Parse(time.RFC3339, h.Get(wire.OutOfTouchHeader)) // zero without the header
	return since
}

// bodyReader returns the body. If that is large, it calls alive as each part is sent.
func (r *request) bodyReader(alive func()) io.Reader {
	body := bytes.NewReader(r.body)
	if len(r.body) <= bufferedBody && r.progress == nil {
		return body // net/http writes a bytes.Reader together with the headers
	}
	return readerFunc(func(p []byte) (int, error) {
		alive()
		n, err := body.Read(p)
		if r.progress != nil {
			r.progress(len(r.body) - body.Len())
		}
		return n, err
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// networkError names the node once, and drops the layers that would repeat it.
func networkError(node string, err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the connection was cut")
	}
	return fmt.Errorf("%s: %w", node, err)
}

// misconfigured reports whether a network error is one that waiting will not mend.
func misconfigured(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted || errors.Is(err, http.ErrSchemeMismatch)
}

// retryable includes 408 and 429, which only a proxy sends, and 421, since another node may be of the right cluster.
func retryable(status int) bool {
	return status >= 500 || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status == http.StatusMisdirectedRequest
}

func statusError(node string, response *http.Response) error {
	problem := new(wire.Problem)
	if json.NewDecoder(io.LimitReader(response.Body, largestProblem)).Decode(problem) != nil || problem.Detail == "" {
		problem = &wire.Problem{Title: http.StatusText(response.StatusCode), Detail: "the answer was " + response.Status}
	}
	problem.Status = response.StatusCode
	return problemError(node, problem, response.Header.Get("Retry-After"))
}

// problemError returns a refusal as it is, and any other problem as a transientError.
func problemError(node string, problem *wire.Problem, retryAfter string) error {
	if !retryable(problem.Status) {
		return problem
	}
	failure := &transientError{error: fmt.Errorf("%s: %w", node, problem)}
	if seconds, err := strconv.ParseUint(retryAfter, 10, 31); err == nil {
		failure.retryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		failure.retryAfter = time.Until(date)
	}
	return failure
}

// errNotANode is the error for a success that no node would have written.
var errNotANode = errors.New("the reply is not a gdprank node's")

// errWrongID is the error for a receipt of something else than was sent.
var errWrongID = fmt.Errorf("%w: it does not name the id", errNotANode)

// decode takes what came of a request, and reads the reply as JSON.
func decode[T any](answer reply, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(answer.body, &value); err != nil {
		return value, fmt.Errorf("%w: %w", errNotANode, err)
	}
	return value, nil
}

// defaultTransport is net/http's own with more idle connections. That one keeps two to a host, so that most of
// a program's concurrent requests would each open and close one.
var defaultTransport = sync.OnceValue(func() http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok { // the program has put its own there
		return http.DefaultTransport
	}
	transport := standard.Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 1024, 256
	return transport
})
