package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/http/httputil"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"gdprank/node/client"
)

// inFlight is how many single writes or reads are under way at once.
const inFlight = 64

// A load is workers that each keep one request in flight.
type load struct {
	workers      int
	figures      int           // that one request carries
	acknowledged *atomic.Int64 // counts the figures; nil for reads
	// connect returns what a worker calls for each request. What it opens lasts until ctx ends.
	connect func(ctx context.Context) (send func() error)
}

type result struct {
	Rate      float64 // figures a second
	Latencies []time.Duration
}

// runFor runs the load for a time, and then waits for the replies that are due.
func (l load) runFor(ctx context.Context, length time.Duration) result {
	return l.run(ctx, length, math.MaxInt)
}

// run ends after a time, or when each worker has made some requests.
func (l load) run(ctx context.Context, length time.Duration, each int) result {
	ctx, cancel := context.WithTimeout(ctx, length+patience)
	defer cancel()
	sends := make([]func() error, l.workers)
	for w := range sends {
		sends[w] = l.connect(ctx)
	}
	latencies := make([][]time.Duration, l.workers)
	var workers errgroup.Group
	start := time.Now()
	for w, send := range sends {
		workers.Go(func() (err error) {
			for i := 0; i < each && err == nil && (i == 0 || time.Since(start) < length); i++ {
				latencies[w] = append(latencies[w], timed(func() { err = send() }))
			}
			return err
		})
	}
	check(workers.Wait())
	took, all := time.Since(start), slices.Concat(latencies...)
	if l.acknowledged != nil {
		l.acknowledged.Add(int64(len(all) * l.figures))
	}
	return result{float64(len(all)*l.figures) / took.Seconds(), all}
}

// overSocket writes requests straight to a socket, so that one light client drives HTTP and Redis alike.
func overSocket(address string, appendRequest func([]byte) []byte, readReply func(*bufio.Reader) error) func(context.Context) func() error {
	return func(ctx context.Context) func() error {
		conn := must(net.Dial("tcp", address))
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		replies := bufio.NewReaderSize(conn, 64<<10)
		var request []byte
		return func() error {
			request = appendRequest(request[:0])
			if _, err := conn.Write(request); err != nil {
				return err
			}
			return readReply(replies)
		}
	}
}

// overHTTP sends requests with a first line such as "GET /". Each reply must hold so many receipts of a batch.
func overHTTP(address string, line func() string, appendBody func([]byte) []byte, receipts int) func(context.Context) func() error {
	return func(ctx context.Context) func() error {
		var body []byte
		appendRequest := func(request []byte) []byte {
			body = appendBody(body[:0])
			return fmt.Appendf(request, "%s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n%s", line(), address, len(body), body)
		}
		return overSocket(address, appendRequest, func(r *bufio.Reader) error { return readHTTP(r, receipts) })(ctx)
	}
}

func always(line string) func() string { return func() string { return line } }

func readHTTP(r *bufio.Reader, receipts int) error {
	line, err := r.ReadSlice('\n')
	good, length := bytes.HasPrefix(line, []byte("HTTP/1.1 20")), -1
	for err == nil && len(line) > 2 {
		line, err = r.ReadSlice('\n')
		if value, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			length, err = strconv.Atoi(string(bytes.TrimSpace(value)))
		}
	}
	if err != nil {
		return err
	}
	body, err := readBody(r, length)
	if err != nil {
		return err
	}
	if !good || bytes.Count(body, []byte(`{"status":201`)) != receipts {
		return fmt.Errorf("the reply was %.1000s", body)
	}
	return nil
}

// readBody returns bytes that last until the next read. A body of no stated length, -1, comes in chunks.
func readBody(r *bufio.Reader, length int) (body []byte, err error) {
	if length < 0 {
		body, err = io.ReadAll(httputil.NewChunkedReader(r))
		length = len("\r\n") // follows the last chunk
	} else {
		body, err = r.Peek(length)
	}
	if err == nil {
		_, err = r.Discard(length)
	}
	return body, err
}

func topTens(address string) load {
	noBody := func(body []byte) []byte { return body }
	return load{inFlight, 1, nil, overHTTP(address, always("GET /v1/ranking"), noBody, 0)}
}

// singles makes a request for each write.
func (n *node) singles(query string) load {
	return load{inFlight, 1, &n.acknowledged, overHTTP(n.http, always("POST /v1/ingestions"+query), appendAnyFigure, 0)}
}

// batches divides the writes in flight among some connections.
func (n *node) batches(query string, connections int, newID func() string) load {
	lines := inFlight / connections
	appendBody := func(body []byte) []byte { return appendBatch(body, lines, newID) }
	return load{connections, lines, &n.acknowledged, overHTTP(n.http, always("POST /v1/batch"+query), appendBody, lines)}
}

func (n *node) tables() load {
	madeTables()
	line := func() string { return "POST /v1/ingestions?as_of=" + n.nextRelease() }
	return load{2, tableFigures, &n.acknowledged, overHTTP(n.http, line, appendTable, 0)}
}

// sends has goroutines share one Go client.
func (n *node) sends(outbox string, replicas int) load {
	c := must(client.New(client.Config{Nodes: []string{n.http}, Outbox: client.Outbox(outbox)}))
	return load{inFlight, 1, &n.acknowledged, func(ctx context.Context) func() error {
		return func() error {
			_, err := c.Send(ctx, client.Write{Body: appendAnyFigure(nil), Options: client.Options{Replicas: replicas}})
			return err
		}
	}}
}
