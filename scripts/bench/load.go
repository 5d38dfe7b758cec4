package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

// A load is requests that are made up beforehand and written straight to sockets, so that one light client drives
// HTTP and Redis alike.
type load struct {
	address     string
	connections int
	requests    [][]byte
	figures     int                       // that one request carries
	reply       func(*bufio.Reader) error // reads the reply to one request
	done        int                       // figures acknowledged, over all runs
}

type result struct {
	rate      float64 // figures a second
	latencies []time.Duration
}

// run keeps one request in flight on each connection until ctx ends, or each has made the given number.
func (l *load) run(ctx context.Context, each int) result {
	latencies := make([][]time.Duration, l.connections)
	var connections errgroup.Group
	took := timed(func() {
		for c := range l.connections {
			connections.Go(func() error {
				conn, err := net.Dial("tcp", l.address)
				if err != nil {
					return err
				}
				defer func() { _ = conn.Close() }()
				_ = conn.SetDeadline(time.Now().Add(5 * time.Minute))
				replies := bufio.NewReader(conn)
				for i := 0; i < each && ctx.Err() == nil && err == nil; i++ {
					start := time.Now()
					if _, err = conn.Write(l.requests[(7*c+i)%len(l.requests)]); err == nil {
						err = l.reply(replies)
					}
					latencies[c] = append(latencies[c], time.Since(start))
				}
				return err
			})
		}
		check(connections.Wait())
	})
	all := slices.Concat(latencies...)
	l.done += len(all) * l.figures
	return result{float64(len(all)*l.figures) / took.Seconds(), all}
}

func httpLoad(address string, connections, figures int, line string, bodies ...string) *load {
	l := &load{address: address, connections: connections, figures: figures, reply: httpReply}
	for _, body := range bodies {
		l.requests = append(l.requests, fmt.Appendf(nil, "%s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n%s", line, address, len(body), body))
	}
	return l
}

func httpReply(r *bufio.Reader) error {
	line, err := r.ReadSlice('\n')
	if err == nil && !bytes.HasPrefix(line, []byte("HTTP/1.1 20")) {
		return fmt.Errorf("the reply was %q", line)
	}
	length := -1
	for err == nil && len(line) > 2 {
		line, err = r.ReadSlice('\n')
		if value, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			length, err = strconv.Atoi(string(bytes.TrimSpace(value)))
		}
	}
	if err == nil {
		_, err = r.Discard(length)
	}
	return err
}

// redisLoad sends the commands in pipelines of the given depth.
func redisLoad(address string, connections, depth int, commands ...[]string) *load {
	l := &load{address: address, connections: connections, figures: depth}
	for first := 0; first+depth <= len(commands); first += depth {
		var request []byte
		for _, words := range commands[first : first+depth] {
			request = fmt.Appendf(request, "*%d\r\n", len(words))
			for _, word := range words {
				request = fmt.Appendf(request, "$%d\r\n%s\r\n", len(word), word)
			}
		}
		l.requests = append(l.requests, request)
	}
	l.reply = func(r *bufio.Reader) error { return redisReplies(r, depth, func([]byte) {}) }
	return l
}

// redisReplies reads some replies, and passes each string in them to take.
func redisReplies(r *bufio.Reader, count int, take func([]byte)) error {
	for ; count > 0; count-- {
		line, err := r.ReadSlice('\n')
		if err != nil {
			return err
		}
		switch line[0] {
		case '-':
			return fmt.Errorf("the reply was %q", line)
		case '*':
			more, _ := strconv.Atoi(string(bytes.TrimSpace(line[1:])))
			count += more
		case '$':
			if line, err = r.ReadSlice('\n'); err != nil {
				return err
			}
			take(line[:len(line)-2])
		}
	}
	return nil
}
