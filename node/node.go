package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/memberlist"

	"gdprank/crdt"
	"gdprank/node/feed"
	"gdprank/node/ledger"
	"gdprank/node/mirror"
	"gdprank/node/replica"
	"gdprank/store"
	"gdprank/store/index"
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
	Mirror    mirror.Settings // with URLs, the node is a mirror, and the keys, addresses and seeds are not used
	Logger    *slog.Logger
	Clock     func() time.Time     // if nil, time.Now
	Transport memberlist.Transport // if not nil, replaces the sockets at Bind
	Damage    error                // what ended the last run, if [Node.MayHeal] said so

	stopTimeout time.Duration // if not zero, a test's shorter one
}

func (c Config) mirrors() bool { return len(c.Mirror.URLs) > 0 }

// A Node is a running node. It makes its parts and hands them what they need; none of them refers back to it.
type Node struct {
	config    Config
	directory *directory
	store     *store.Store
	indexFile indexFile
	checks    *checks
	source    source
	ledger    *ledger.Ledger
	replica   *replica.Replica
	feed      *feed.Feed
	queue     *queue
	indexer   *indexer
	writer    *writer
	metrics   metrics

	fatal  chan error
	failed atomic.Bool
	close  sync.Once
}

// An indexFile is a [store.IndexFile], or a test's wrapper of one.
type indexFile interface {
	index.Disk
	Prefetch(context.Context)
	Close() error
}

// startPatience is how long Start waits for the ledger. A longer build goes on behind an API that tells of it.
const startPatience = time.Second

// Start opens the data directory, loads the state from its index and its log, and starts to look for peers.
func Start(config Config) (*Node, error) { return start(config, store.NewIndexFile(config.Dir)) }

func start(config Config, file indexFile) (_ *Node, err error) {
	if config.Clock == nil {
		config.Clock = time.Now
	}
	n := &Node{config: config, indexFile: file, fatal: make(chan error, 1), metrics: newMetrics()}
	n.queue = newQueue(n.logHang)
	if n.directory, err = openDirectory(config); err != nil {
		return nil, err
	}
	held, err := n.openStore()
	if err != nil {
		return nil, errors.Join(err, n.directory.close())
	}
	for _, warning := range n.directory.damageWarnings() {
		config.Logger.Warn(warning)
	}
	if config.mirrors() {
		n.source = n.startFollower(held)
	} else if n.source, err = n.startMember(held); err != nil {
		n.checks.stop()
		return nil, errors.Join(err, n.store.Close(), n.directory.close())
	}
	n.startWriter()
	_ = n.indexer.Wait(startPatience)
	close(n.checks.started)
	return n, nil
}

// openSoundStore leaves the store open, unless it fails.
func (n *Node) openSoundStore() (held crdt.Vector, err error) {
	if n.store, held, err = store.Open(n.config.Dir); err != nil {
		return nil, err
	}
	n.store.Partial = len(n.config.Mirror.Boards) > 0
	n.checks = newChecks(n.store.Size())
	atStart := maps.Clone(held)
	if err = n.checks.run(func(ctx context.Context) error { return n.store.Check(ctx, atStart) }, n.fail); err != nil {
		n.checks.stop()
		return nil, errors.Join(err, n.store.Close())
	}
	n.store.Damaged = n.fail // only now, since damage that the start finds may be healed
	return held, nil
}

func (n *Node) startWriter() {
	n.ledger, n.feed = ledger.New(n.store, n.indexFile), feed.New(n.store)
	n.ledger.Only = n.config.Mirror.Boards
	n.replica = replica.New(n.ledger, n.source.Protocol(), n.config.Clock, func() crdt.Origin { return crdt.Origin(rand.Uint64()) })
	n.indexer = &indexer{
		ledger: n.ledger, prefetch: n.indexFile.Prefetch, held: n.source.Protocol().Held, queue: n.queue, checks: n.checks,
		saveTime: n.metrics.save, logger: n.config.Logger, dir: n.config.Dir, closed: make(chan struct{}), lastSave: time.Now(),
	}
	n.indexer.wanted.Store(newBuild(nil))
	n.writer = &writer{
		store: n.store, ledger: n.ledger, replica: n.replica, queue: n.queue, indexer: n.indexer,
		metrics: n.metrics, config: n.config, fail: n.fail, stopped: make(chan struct{}),
	}
	n.writer.changed.Store(new(make(chan struct{})))
	go n.writer.run()
}

func (n *Node) logHang(hung bool) {
	if hung {
		n.config.Logger.Warn(ErrHung.Error(), "data", n.config.Dir)
	} else {
		n.config.Logger.Info("the disk answers again")
	}
}

// Fatal yields the error of a failed fsync or a damaged store. The node must then stop; see [Node.MayHeal].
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

// stopTimeout bounds Close. With the time that requests get to end, it is within the usual 30 s before a kill.
const stopTimeout = 15 * time.Second

// Close gives peers a few seconds to take what only this node holds, leaves the cluster and closes the store.
// If that hangs, as it does with the disk, Close returns an error, and the process should exit.
func (n *Node) Close() error {
	var err error
	n.close.Do(func() {
		stopped := make(chan error, 1)
		go func() { stopped <- n.stop() }()
		select {
		case err = <-stopped:
		case <-time.After(cmp.Or(n.config.stopTimeout, stopTimeout)):
			err = fmt.Errorf("gave up waiting for %s to close: its disk may hang; every acknowledged write is stored", n.config.Dir)
		}
	})
	return err
}

func (n *Node) stop() error {
	n.source.handOver()
	n.queue.stop() // only now, since a peer that stops at the same time is handing over to this node
	<-n.writer.stopped
	n.checks.stop()
	n.source.Stop()
	return errors.Join(n.indexFile.Close(), n.store.Close(), n.directory.close())
}

// Name returns the node's label.
func (n *Node) Name() string { return n.directory.saved().Name }

// Cluster returns the cluster's name.
func (n *Node) Cluster() string { return n.config.Cluster }

// Now reads the node's clock.
func (n *Node) Now() time.Time { return n.config.Clock() }

// Do carries out a request, and returns once each command is on this node's disk or refused.
// After an error, none of them was stored.
func (n *Node) Do(request replica.Request) (result replica.Result, err error) {
	if n.config.mirrors() {
		return result, errors.New("a mirror takes no writes")
	}
	if err := n.clockError(); err != nil {
		return result, err
	}
	err = n.indexer.Use(func() error {
		result, err = n.queue.submit(request)
		return err
	})
	return result, err
}

// Try returns the outcome that a command would have now, and stores nothing.
func (n *Node) Try(command replica.Command) (outcome replica.Outcome) {
	outcome.Err = n.indexer.Use(func() error {
		outcome, _ = n.replica.Try(command)
		return outcome.Err
	})
	return outcome
}

// Replicas waits until the records of a result are on as many disks as its request asked for, or the wait or ctx
// ends. It returns the number of disks for each origin of those records, or nil if the request asked for one.
func (n *Node) Replicas(ctx context.Context, result replica.Result, wait time.Duration) map[crdt.Origin]int {
	if len(result.Waiters) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	disks := make(map[crdt.Origin]int, len(result.Waiters))
	for origin, waiter := range result.Waiters {
		select {
		case <-waiter.Done():
		case <-ctx.Done():
		}
		disks[origin] = n.source.Protocol().End(waiter)
	}
	return disks
}

// View calls read with a snapshot of the ledger. If the index proves damaged, read is called again with a sound
// one, so it must start afresh each time. What it found is good only if View returns nil.
func (n *Node) View(read func(*ledger.Snapshot)) error {
	return n.indexer.Use(func() error { return n.ledger.Read(read) })
}

// Unreadable says why reads should go to another node, or is nil.
func (n *Node) Unreadable() error { return n.source.Unreadable() }

// Vector names the records that are on disk, and can be read.
func (n *Node) Vector() crdt.Vector { return n.source.Protocol().Held() }

// Changes is [feed.Feed.Between] for the node's log.
func (n *Node) Changes(passed, held crdt.Vector) iter.Seq2[feed.Change, error] {
	return n.feed.Between(passed, held)
}

// Version grows whenever the ledger changes. To label a View with it, call it before the View.
func (n *Node) Version() uint64 { return n.ledger.Version() }

// Changed returns a channel that the next commit closes. To miss no change, call it before the View.
func (n *Node) Changed() <-chan struct{} { return *n.writer.changed.Load() }

// awaitEvery is the first pause between two looks of one Await. It doubles up to a hundred times this, so that
// thousands that wait in vain cannot starve the writer.
const awaitEvery = time.Millisecond

// Await waits until what the node holds under an id passes a test.
func (n *Node) Await(ctx context.Context, id string, test func(ledger.Held) bool) error {
	for pause := time.Duration(0); ; pause = min(2*pause+awaitEvery, 100*awaitEvery) {
		changed := n.Changed()
		var held ledger.Held
		if err := n.View(func(s *ledger.Snapshot) { held = s.Lookup(id) }); err != nil || test(held) {
			return err
		}
		rested := time.After(pause)
		select {
		case <-changed:
			<-rested
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
