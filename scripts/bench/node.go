package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"gdprank/node/wire"
)

// A node is a gdprank server.
type node struct {
	rig                      *rig
	process                  *process
	http, gossip, seed, data string
	upstream                 *node // of a mirror

	acknowledged atomic.Int64 // figures
	releases     atomic.Int64 // release dates given out to tables
}

func (r *rig) node(seed string) *node {
	n := &node{rig: r, http: freeAddress(), gossip: freeAddress(), seed: seed, data: must(os.MkdirTemp(r.dir, ""))}
	n.start()
	return n
}

// cluster starts nodes, and waits until each knows all.
func (r *rig) cluster(size int) []*node {
	nodes := []*node{r.node("")}
	for len(nodes) < size {
		nodes = append(nodes, r.node(nodes[0].gossip))
	}
	for _, n := range nodes {
		n.awaitCount("members", size, func(s wire.Status) int { return len(s.Members) })
	}
	return nodes
}

// start returns once the node is ready, and so has caught up, and has given a ranking.
func (n *node) start() { n.startUntil("/readyz", "/v1/ranking") }

// startUntil returns once each path has given a good reply.
func (n *node) startUntil(paths ...string) {
	source := []string{"--gossip", n.gossip, "--seed", cmp.Or(n.seed, n.gossip), "--cluster", "bench-" + filepath.Base(n.rig.dir)}
	if n.upstream != nil {
		source = []string{"--mirror", n.upstream.http}
	}
	n.process = n.rig.spawn(n.rig.program("gdprank"), append([]string{"serve", "--data", n.data, "--http", n.http}, source...)...)
	for _, path := range paths {
		n.process.await(patience, func() error { return n.call("GET", path, "", nil) })
	}
}

func (n *node) stop() { n.process.end(syscall.SIGTERM) }

var httpClient = &http.Client{Timeout: patience}

// open makes a request, and returns the body of a good reply.
func (n *node) open(method, path, body string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(n.rig.ctx, method, "http://"+n.http+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= 300 {
		problem, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		return nil, fmt.Errorf("%s %s: %s", method, path, problem)
	}
	return response.Body, nil
}

// call makes a request and reads the whole reply, which it decodes into a value unless that is nil.
func (n *node) call(method, path, body string, into any) error {
	reply, err := n.open(method, path, body)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Close() }()
	if into != nil {
		err = json.NewDecoder(reply).Decode(into)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, reply)
	}
	return err
}

// watch opens a stream of rankings, and returns after the first. The rest is read and dropped until it is closed.
func (n *node) watch(path string) io.Closer {
	stream := must(n.open("GET", path, ""))
	events := bufio.NewReader(stream)
	for line := ""; !strings.HasPrefix(line, "data:"); {
		line = must(events.ReadString('\n'))
	}
	go func() { _, _ = io.Copy(io.Discard, events) }()
	return stream
}

// write stores a body, and returns its id.
func (n *node) write(query, body string) string {
	var receipt wire.Receipt
	check(n.call("POST", "/v1/ingestions"+query, body, &receipt))
	n.acknowledged.Add(int64(receipt.Accepted))
	return receipt.ID
}

func (n *node) writeTable() string {
	return n.write("?as_of="+n.nextRelease(), string(appendTable(nil)))
}

// nextRelease returns a later date each time, so that each table replaces the one before.
func (n *node) nextRelease() string { return releaseDate(n.releases.Add(1)).Format(time.RFC3339) }

func (n *node) status() (status wire.Status) {
	check(n.call("GET", "/v1/status", "", &status))
	return status
}

func (n *node) awaitCount(what string, want int, count func(wire.Status) int) {
	n.process.await(time.Minute, func() error {
		if got := count(n.status()); got != want {
			return fmt.Errorf("a node has %d %s, and should have %d", got, what, want)
		}
		return nil
	})
}

// holdAll checks that each node of a cluster holds as many figures as they all acknowledged.
func holdAll(cluster ...*node) {
	acknowledged := 0
	for _, n := range cluster {
		acknowledged += int(n.acknowledged.Load())
	}
	for _, n := range cluster {
		n.awaitCount("figures", acknowledged, func(s wire.Status) int { return s.Observations })
	}
}

// memory is the resident memory that is not a cache of files, in MiB.
func (n *node) memory() float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", n.process.cmd.Process.Pid)))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`RssAnon:\s+(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
}

func (n *node) bytesPerFigure(file string) float64 {
	return float64(must(os.Stat(filepath.Join(n.data, file))).Size()) / float64(n.acknowledged.Load())
}
