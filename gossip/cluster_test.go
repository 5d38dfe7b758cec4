package gossip

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"gdprank/crdt"
)

// A cluster is real memberlist and the real protocol, on a network and disks in memory and in virtual time.
type cluster struct {
	*testing.T
	network
	nodes []*testNode
}

type testNode struct {
	*Gossip
	port *port
	log  transcript

	commits    sync.Mutex
	own        crdt.Dot
	mu         sync.Mutex
	records    map[crdt.Dot]crdt.Record
	remembered Memory
	stopped    bool
	onRead     func() // if set, it is called before each read of the log
}

func TestMain(m *testing.M) {
	debug.SetGCPercent(300) // each collection scans the stacks of ten thousand senders
	// The race detector can crash inside the runtime while virtual timers fire on several threads. It finds races on one, too.
	runtime.GOMAXPROCS(1)
	m.Run()
}

func inCluster(t *testing.T, test func(*cluster)) {
	synctest.Test(t, func(t *testing.T) {
		c := &cluster{T: t, network: network{ports: map[string]*port{}}}
		defer func() {
			var stops sync.WaitGroup
			for _, n := range c.nodes {
				stops.Go(n.leave)
			}
			stops.Wait()
			c.pass(2 * stallTimeout) // memberlist's goroutines end in their own time
		}()
		test(c)
	})
}

func (c *cluster) pass(d time.Duration) { time.Sleep(d) } // virtual

// within lets virtual time pass until the condition holds, and returns how long that took.
func (c *cluster) within(limit time.Duration, what string, holds func() bool) time.Duration {
	c.Helper()
	start := time.Now()
	for ; !holds(); c.pass(100 * time.Millisecond) {
		if time.Since(start) >= limit {
			c.Fatalf("not within %v: %s", limit, what)
		}
	}
	return time.Since(start)
}

func addressOf(host int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, byte(host + 1)}), 7946)
}

// start runs a node on a host, by default with the first host as its seed.
func (c *cluster) start(host int, change ...func(*Config)) *testNode {
	n := &testNode{port: c.open(addressOf(host)), records: map[crdt.Dot]crdt.Record{}, own: crdt.Dot{Origin: crdt.Origin(rand.Uint64())}}
	arrived := make(chan struct{}, 1)
	config := Config{
		Name: fmt.Sprint("node-", host), Directory: fmt.Sprintf("directory%07d", host), Cluster: "gdprank", Keys: []string{"key"},
		Seeds: []string{addressOf(0).String()}, Transport: n.port, Log: n, Clock: time.Now,
		Logger: slog.New(slog.NewTextHandler(&n.log, nil)), Arrived: func() { signal(arrived) },
		Damaged: func(err error) { c.Error(err) },
		Remember: func(memory Memory) {
			n.mu.Lock()
			defer n.mu.Unlock()
			n.remembered = memory
		},
	}
	for _, apply := range change {
		apply(&config)
	}
	var err error
	if n.Gossip, err = Start(config); err != nil {
		c.Fatal(err)
	}
	go func() {
		for n.ctx.Err() == nil {
			select {
			case <-arrived:
				n.commit()
			case <-n.ctx.Done():
			}
		}
	}()
	c.nodes = append(c.nodes, n)
	return n
}

func (c *cluster) startAll(count int, change ...func(*Config)) []*testNode {
	for host := range count {
		c.start(host, change...)
	}
	c.within(15*time.Second, "all join", func() bool { return together(c.nodes...) })
	return slices.Clone(c.nodes)
}

func (n *testNode) leave() {
	if !n.stopped {
		n.stopped = true
		n.Stop()
	}
}

func (n *testNode) crash() {
	_ = n.port.Shutdown()
	n.leave()
}

// commit stores what has arrived, and a new record of each size.
func (n *testNode) commit(sizes ...int) {
	n.commits.Lock()
	defer n.commits.Unlock()
	records, own := n.machine.Take(), crdt.Dot{}
	for _, size := range sizes {
		n.own.Number++
		records, own = append(records, crdt.Seal(n.own, 1, make([]byte, size))), n.own
	}
	n.mu.Lock()
	for _, record := range records {
		n.records[record.Dot] = record
	}
	n.mu.Unlock()
	n.machine.Committed(records, own, nil)
}

func (n *testNode) Read(first crdt.Dot, last uint64, budget int) (records []crdt.Record, _ error) {
	if n.onRead != nil {
		n.onRead()
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for dot := first; dot.Number <= last; dot.Number++ {
		if budget -= len(n.records[dot].Encoded); budget < 0 && len(records) > 0 {
			break
		}
		records = append(records, n.records[dot])
	}
	return records, nil
}

func (n *testNode) Held() crdt.Vector { return n.machine.Held() }
func (n *testNode) ready() bool       { return n.CatchingUp() == nil }

// The changes that tests make to a node's configuration.

func keyless(config *Config) { config.Keys = nil }

func seeds(hosts ...int) func(*Config) {
	return func(config *Config) {
		config.Seeds = nil
		for _, host := range hosts {
			config.Seeds = append(config.Seeds, addressOf(host).String())
		}
	}
}

func directory(id string) func(*Config) { return func(config *Config) { config.Directory = id } }

// after makes a node the next run of one that has stopped. Its log starts empty.
func after(earlier *testNode) func(*Config) {
	return func(config *Config) {
		config.Name, config.Directory, config.Remembered = earlier.config.Name, earlier.config.Directory, earlier.remembered
	}
}

func (n *testNode) states() (states []string) {
	for _, m := range n.Members() {
		states = append(states, m.State)
	}
	return states
}

// together reports whether the nodes hold the same records, and each sees just that many members alive.
func together(nodes ...*testNode) bool {
	digest := nodes[0].Held().Digest()
	return !slices.ContainsFunc(nodes, func(n *testNode) bool {
		return n.Held().Digest() != digest || len(slices.DeleteFunc(n.states(), func(s string) bool { return s != Alive })) != len(nodes)
	})
}
