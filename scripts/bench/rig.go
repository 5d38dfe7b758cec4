package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gdprank/node/wire"
)

// A rig holds the servers of one measure, and ends them with it.
type rig struct {
	ctx         context.Context
	binary, dir string
	started     []*exec.Cmd
}

// A failure ends a measure. It is thrown as a panic, which keeps the measures readable.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func withRig(ctx context.Context, binary string, run func(*rig)) (err error) {
	r := &rig{ctx: ctx, binary: binary}
	defer func() {
		for _, cmd := range r.started {
			kill(cmd)
		}
		_ = os.RemoveAll(r.dir)
		if thrown := recover(); thrown != nil {
			failed, ok := thrown.(failure)
			if !ok {
				panic(thrown)
			}
			err = cmp.Or(ctx.Err(), failed.error)
		}
	}()
	r.dir = must(os.MkdirTemp(filepath.Dir(binary), ""))
	run(r)
	return nil
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func (r *rig) spawn(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, name, args...)
	cmd.Dir = r.dir
	check(cmd.Start())
	r.started = append(r.started, cmd)
	return cmd
}

func (r *rig) await(what string, holds func() bool) {
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if check(r.ctx.Err()); time.Since(start) > time.Minute {
			check(fmt.Errorf("not within a minute: %s", what))
		}
	}
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	check(listener.Close())
	return listener.Addr().String()
}

// call makes one request, and decodes a good reply into a value unless that is nil.
func call(method, address, path, body string, into any) error {
	response, err := http.DefaultClient.Do(must(http.NewRequest(method, "http://"+address+path, strings.NewReader(body))))
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= 300 {
		return fmt.Errorf("%s %s: %s", method, path, reply)
	} else if err == nil && into != nil {
		return json.Unmarshal(reply, into)
	}
	return err
}

type node struct {
	*rig
	http, gossip, seed, data string
	cmd                      *exec.Cmd
}

// cluster starts nodes, and waits until each knows all.
func (r *rig) cluster(size int) []*node {
	nodes := []*node{r.node("")}
	for len(nodes) < size {
		nodes = append(nodes, r.node(nodes[0].gossip))
	}
	for _, n := range nodes {
		r.await("the nodes meet", func() bool { return len(n.status().Members) == size })
	}
	return nodes
}

func (r *rig) node(seed string) *node {
	n := &node{rig: r, http: freeAddress(), gossip: freeAddress(), seed: seed, data: must(os.MkdirTemp(r.dir, ""))}
	n.start()
	return n
}

// start returns once the node is ready, and so has caught up.
func (n *node) start() {
	n.cmd = n.spawn(n.binary, "serve", "--data", n.data, "--http", n.http, "--gossip", n.gossip,
		"--seed", cmp.Or(n.seed, n.gossip), "--cluster", "bench-"+filepath.Base(n.dir))
	n.await("the node is ready", func() bool { return call("GET", n.http, "/readyz", "", nil) == nil })
}

func (n *node) status() (status wire.Status) {
	check(call("GET", n.http, "/v1/status", "", &status))
	return status
}

// holds checks that every acknowledged figure is there.
func (n *node) holds(figures int) {
	n.await(fmt.Sprint("the node holds ", figures, " figures"), func() bool { return n.status().Observations == figures })
}

// memory is the resident memory that is not a cache of files.
func (n *node) memory() int {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", n.cmd.Process.Pid)))
	return must(strconv.Atoi(string(regexp.MustCompile(`RssAnon:\s+(\d+)`).FindSubmatch(status)[1]))) << 10
}

func (n *node) disk() (bytes int) {
	check(filepath.Walk(n.data, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			bytes += int(info.Size())
		}
		return err
	}))
	return bytes
}

// dials counts the TCP connections that this machine has opened.
func dials() int {
	counters := regexp.MustCompile(`Tcp: (?:-?\d+ ){4}(\d+)`).FindSubmatch(must(os.ReadFile("/proc/net/snmp")))
	return must(strconv.Atoi(string(counters[1])))
}

func (r *rig) floor() string {
	address := freeAddress()
	r.spawn(must(os.Executable()), "-floor", address)
	r.await("the floor serves", func() bool { return call("GET", address, "/", "", nil) == nil })
	return address
}

func (r *rig) redis() string {
	address := freeAddress()
	_, port, _ := net.SplitHostPort(address)
	r.spawn("redis-server", "--bind", "127.0.0.1", "--port", port, "--appendonly", "yes", "--appendfsync", "always", "--save", "")
	r.await("Redis serves", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return address
}

type etcdStatus struct {
	Leader string
	Header struct {
		Member   string `json:"member_id"`
		Revision int    `json:",string"`
	}
}

// etcd starts three members, and returns the leader's address.
func (r *rig) etcd() (leader string) {
	var clients, peers, named []string
	for i := range 3 {
		clients, peers = append(clients, freeAddress()), append(peers, "http://"+freeAddress())
		named = append(named, fmt.Sprint(i, "=", peers[i]))
	}
	for i, client := range clients {
		r.spawn("etcd", "--name", fmt.Sprint(i), "--listen-peer-urls", peers[i], "--initial-advertise-peer-urls", peers[i],
			"--listen-client-urls", "http://"+client, "--advertise-client-urls", "http://"+client, "--initial-cluster", strings.Join(named, ","))
	}
	r.await("etcd has a leader", func() bool {
		for _, leader = range clients {
			var status etcdStatus
			if call("POST", leader, "/v3/maintenance/status", "{}", &status) == nil && status.Leader == status.Header.Member {
				return true
			}
		}
		return false
	})
	return leader
}
