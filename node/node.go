// Package node is one running node: it takes commands, commits them, keeps in step with its peers, and gives views
// of the result. It knows nothing of HTTP or of file formats. All methods are safe for concurrent use.
package node

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/memberlist"

	"gdprank/crdt"
	"gdprank/gossip"
	"gdprank/node/feed"
	"gdprank/node/ledger"
	"gdprank/node/replica"
	"gdprank/store"
)

// Config is what a node is started with.
type Config struct {
	Dir       string
	Name      string // if empty, the name that the directory remembers, or a new one
	Cluster   string
	Version   string // of the program, for its peers to show
	Keys      []string
	Bind      netip.AddrPort
	Advertise netip.AddrPort // optional
	Seeds     []string
	Logger    *slog.Logger
	Clock     func() time.Time     // if nil, time.Now
	Transport memberlist.Transport // if not nil, replaces the sockets at Bind
}

// A Node is a running node.
type Node struct {
	config    Config
	directory *directory
	store     *store.Store
	index     *store.IndexFile
	ledger    *ledger.Ledger
	feed      *feed.Feed
	gossip    *gossip.Gossip
	replica   *replica.Replica
	queue     *queue
	metrics   metrics

	build   atomic.Pointer[build] // the one that the ledger has, or is about to have
	full    atomic.Bool           // the last commit found no room
	changed signal
	fatal   chan error
	failed  atomic.Bool

	checks  *checks
	stopped chan struct{} // closed when the writer has ended
	close   sync.Once
}

// startPatience is how long Start waits for the ledger. A longer build goes on behind an API that tells of it.
const startPatience = time.Second

// Start opens the data directory, takes up the state from its index and its log, and starts to look for peers.
func Start(config Config) (_ *Node, err error) {
	if config.Clock == nil {
		config.Clock = time.Now
	}
	n := &Node{config: config, fatal: make(chan error, 1), stopped: make(chan struct{}), metrics: newMetrics()}
	n.queue = newQueue(n.logHang)
	if n.directory, err = openDirectory(config.Dir, config.Name, config.Cluster); err != nil {
		return nil, err
	}
	var held crdt.Vector
	if n.store, held, err = store.Open(config.Dir); err != nil {
		return nil, errors.Join(err, n.directory.close())
	}
	n.checks = newChecks(n.store.Size())
	atStart := maps.Clone(held)
	if err = n.checks.run(func(ctx context.Context) error { return n.store.Check(ctx, atStart) }, n.fail); err == nil {
		n.gossip, err = gossip.Start(n.gossipConfig(held))
	}
	if err != nil {
		n.checks.stop()
		return nil, errors.Join(err, n.store.Close(), n.directory.close())
	}
	n.startWriter()
	close(n.checks.started)
	return n, nil
}

func (n *Node) startWriter() {
	n.index = store.NewIndexFile(n.config.Dir)
	n.ledger, n.feed = ledger.New(n.store, n.index), feed.New(n.store)
	n.replica = replica.New(n.ledger, n.gossip.Protocol(), n.config.Clock, func() crdt.Origin { return crdt.Origin(rand.Uint64()) })
	first := &build{done: make(chan struct{})}
	n.build.Store(first)
	go func() {
		defer close(n.stopped)
		w := writer{Node: n, indexer: indexer{node: n, began: time.Now()}}
		w.run()
	}()
	select {
	case <-first.done:
	case <-n.stopped:
	case <-time.After(startPatience):
	}
}

func (n *Node) logHang(hung bool) {
	if hung {
		n.config.Logger.Warn(ErrHung.Error(), "data", n.config.Dir)
	} else {
		n.config.Logger.Info("the disk answers again")
	}
}

// Fatal yields the error of a failed fsync or a damaged store. The process must then stop.
func (n *Node) Fatal() <-chan error { return n.fatal }

// Failed reports whether Fatal has yielded an error, or has one waiting.
func (n *Node) Failed() bool { return n.failed.Load() }

func (n *Node) fail(err error) {
	n.failed.Store(true)
	select {
	case n.fatal <- err:
	default:
	}
}

func (n *Node) failIfDamaged(err error) {
	if _, damaged := errors.AsType[*store.DamageError](err); damaged {
		n.fail(err)
	}
}

// Close gives peers a few seconds to take what only this node holds, leaves the cluster and closes the store.
func (n *Node) Close() (err error) {
	n.close.Do(func() {
		n.handOver()
		n.queue.stop() // only now, since a peer that stops at the same time is handing over to this node
		<-n.stopped
		n.checks.stop()
		n.gossip.Stop()
		err = errors.Join(n.index.Close(), n.store.Close(), n.directory.close())
	})
	return err
}

// Name returns the node's label.
func (n *Node) Name() string { return n.directory.Name }

// Cluster returns the cluster's name.
func (n *Node) Cluster() string { return n.config.Cluster }

// Now reads the node's clock.
func (n *Node) Now() time.Time { return n.config.Clock() }
