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
	"time"

	"gdprank/node/wire"
)

const largestProblem = 1 << 20

// A request is what is tried on one node after another.
type request struct {
	method, path string
	query        url.Values
	body         []byte
	slack        time.Duration              // how long a healthy node may take over it
	progress     func(sent int)             // optional
	before       func(cluster string) error // optional; called before each try
	take         func(reply io.Reader) error
	patience     time.Duration
	// insist keeps retrying a write that stands, but on too few disks.
	insist bool
}

// A transient is the failure of one try, which another node or a later time may mend.
type transient struct {
	error
	retryAfter time.Duration
}

func (t *transient) Unwrap() error { return t.error }

// try makes the request once.
func (c *Client) try(ctx context.Context, node, cluster string, r *request) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := c.config.Timeout + r.slack
	watchdog := time.AfterFunc(silence, func() { cancel(fmt.Errorf("no answer for %s", silence.Round(time.Millisecond))) })
	defer watchdog.Stop()

	out, err := http.NewRequestWithContext(ctx, r.method, node+r.path, nil)
	if err != nil {
		return err
	}
	out.URL.RawQuery = r.query.Encode()
	out.Header.Set(wire.ClusterHeader, url.PathEscape(cluster))
	if c.config.Token != "" {
		out.Header.Set("Authorization", "Bearer "+c.config.Token)
	}
	if len(r.body) > 0 {
		body := bytes.NewReader(r.body)
		out.ContentLength, out.Body = body.Size(), io.NopCloser(readerFunc(func(p []byte) (int, error) {
			watchdog.Reset(silence)
			n, err := body.Read(p)
			if r.progress != nil {
				r.progress(len(r.body) - body.Len())
			}
			return n, err
		}))
	}
	response, err := c.http.Do(out)
	if err != nil {
		return &transient{error: networkError(node, err)}
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode >= 300 {
		return statusError(node, response)
	}
	var broken error
	err = r.take(readerFunc(func(p []byte) (int, error) {
		watchdog.Reset(silence)
		defer watchdog.Stop() // a slow taker is not a silent node
		n, err := response.Body.Read(p)
		if err != nil && err != io.EOF {
			broken = err
		}
		return n, err
	}))
	if err != nil && broken != nil {
		return &transient{error: networkError(node, broken)}
	}
	return err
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
	if problem.Status = response.StatusCode; !retryable(problem.Status) {
		return problem
	}
	failure, after := &transient{error: fmt.Errorf("%s: %w", node, problem)}, response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 31); err == nil {
		failure.retryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(after); err == nil {
		failure.retryAfter = time.Until(date)
	}
	return failure
}

// decodeInto takes a JSON reply. It reads all of it first, so that a broken one leaves nothing in the value.
func decodeInto(value any) func(io.Reader) error {
	return func(reply io.Reader) error {
		body, err := io.ReadAll(reply)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(body, value); err != nil {
			return fmt.Errorf("the reply is not a gdprank node's: %w", err)
		}
		return nil
	}
}
