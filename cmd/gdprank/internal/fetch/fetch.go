// Package fetch downloads files, and whole series from the publishers' APIs. It checks that a reply is complete, and
// leaves its figures to the node. No error quotes the user name, password or query of a URL.
package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxSize      = 64 << 20 // of one download, with all its pages and after any Content-Encoding is undone
	maxTries     = 4
	maxRedirects = 10
	maxWait      = 5 * time.Minute // that a Retry-After may ask for
)

var errTooLarge = fmt.Errorf("the download is over %d MiB", maxSize>>20)

// A Client downloads. It shares nothing with the client of a node, so it cannot send that one's token.
type Client struct {
	UserAgent string
	IMFKey    string        // optional
	Timeout   time.Duration // of one try, with all its pages
	Pause     time.Duration // before the second try; it then doubles
	Progress  io.Writer     // is given the bytes as they arrive
	OnRetry   func(cause error, wait time.Duration)
}

// ParseURL accepts the address of a download.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("a URL must be http://HOST/… or https://HOST/…, with any special character of a password percent-encoded")
	}
	return u, nil
}

// Name describes a URL by its file and its host, since any other part may be a credential.
func Name(u *url.URL) string {
	file, _, _ := strings.Cut(path.Base("/"+u.Path), ";")
	return strings.ToValidUTF8(fmt.Sprintf("%.60s from %.60s", file, u.Host), "?")
}

// Download gets all of a file, or all of one release of a series, or fails. It starts again after any error that is
// not [backoff.Permanent].
func (c *Client) Download(ctx context.Context, from Publisher, address string) ([]byte, error) {
	try := func() ([]byte, error) {
		timed, cancel := context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("the download was not complete after %s", c.Timeout))
		defer cancel()
		return from.download(c, timed, address)
	}
	pauses := &backoff.ExponentialBackOff{InitialInterval: c.Pause, RandomizationFactor: 0.25, Multiplier: 2, MaxInterval: maxWait}
	body, err := backoff.Retry(ctx, try,
		backoff.WithBackOff(pauses), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(0), backoff.WithNotify(c.OnRetry))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return body, err
}

// get makes one request. The default transport honours HTTPS_PROXY, and asks for gzip and undoes it.
func (c *Client) get(ctx context.Context, address string, header http.Header) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, backoff.Permanent(errors.Unwrap(err))
	}
	request.Header = header
	request.Header.Set("User-Agent", c.UserAgent)
	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, backoff.Permanent(errors.New(untrusted.Error())) // as text, so that it is not taken for a node's
	} else if err != nil {
		return nil, errors.Unwrap(err) // the wrapper quotes the URL
	}
	defer func() { _ = response.Body.Close() }()
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, errorOf(response)
	case response.ContentLength > maxSize:
		return nil, backoff.Permanent(errTooLarge)
	}
	body, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, maxSize+1), c.Progress))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the reply broke off: %w", err)
	case len(body) > maxSize:
		return nil, backoff.Permanent(errTooLarge)
	}
	return body, nil
}

// checkRedirect keeps credentials from another host, and figures from plain HTTP once they were asked for over HTTPS.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch {
	case len(earlier) > maxRedirects:
		return backoff.Permanent(fmt.Errorf("it redirects over %d times", maxRedirects))
	case earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return backoff.Permanent(errors.New("it redirects from HTTPS to plain HTTP"))
	case next.URL.Host != earlier[0].URL.Host:
		next.Header.Del(imfKeyHeader)
	}
	next.Header.Del("Referer") // which has the query
	return nil
}

// A statusError is a reply other than 200.
type statusError struct {
	status int
	words  string // the start of its body
	wait   error  // a *backoff.RetryAfterError, or nil
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("the answer was %d %s", e.status, http.StatusText(e.status))
	if e.words != "" {
		text += ": " + e.words
	}
	return text
}

func (e *statusError) Unwrap() error { return e.wait }

// errorOf returns the error of a reply other than 200, which says whether and when to try again.
func errorOf(response *http.Response) error {
	start, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	err := &statusError{status: response.StatusCode, words: excerpt(start)}
	if err.status < 500 && err.status != http.StatusTooManyRequests && err.status != http.StatusRequestTimeout {
		return backoff.Permanent(err)
	}
	wait := retryAfter(response.Header.Get("Retry-After"))
	if wait > maxWait {
		return backoff.Permanent(fmt.Errorf("it asks to be left alone for %s", wait.Round(time.Second)))
	}
	if wait > 0 {
		err.wait = &backoff.RetryAfterError{Duration: wait}
	}
	return err
}

// retryAfter reads seconds or a date. For anything else it returns 0.
func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseUint(header, 10, 32)
	return time.Duration(seconds) * time.Second
}

// excerpt returns the start of a reply, as one line.
func excerpt(body []byte) string {
	return strings.Join(strings.Fields(fmt.Sprintf("%.300s", body)), " ")
}
