package gossip

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/memberlist"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
)

// MaxName is the most bytes in the name of a node or a cluster: both must fit in a datagram beside its message.
const MaxName = 64

// Config says who a node is and where its cluster is.
type Config struct {
	Name      string // a label for people
	Directory string // the id of the data directory
	Version   string // of the program, for people
	Cluster   string
	Keys      []string // the first encrypts, and any decrypts; with none, traffic is plain
	Bind      netip.AddrPort
	Advertise netip.AddrPort // optional
	Seeds     []string
	// Remembered is what earlier runs learned, and Remember is called with all of it whenever it changes.
	Remembered Memory
	Remember   func(Memory)

	Log     protocol.Log
	Held    crdt.Vector
	Arrived func()      // the machine has records to commit; must not block
	Damaged func(error) // the log could not be read
	Clock   func() time.Time
	Logger  *slog.Logger
	// Transport replaces the sockets at Bind.
	Transport memberlist.Transport
}

// Gossip is a node's running membership. The node commits what its machine takes in.
type Gossip struct {
	config  Config
	self    protocol.ID
	started time.Time
	machine *protocol.Machine
	traffic Traffic

	list      *memberlist.Memberlist
	created   chan struct{} // closed once list is set: memberlist calls back before it returns
	keyring   *memberlist.Keyring
	transport *transport

	members    *members
	joiner     *joiner
	introduced sync.Map    // by address, a channel that is closed once that peer has been told of this run
	saved      atomic.Bool // Remember has been told that the node caught up

	ctx  context.Context
	stop context.CancelFunc
	// tasks are the goroutines that Stop waits for, among them all that call Log or Remember.
	tasks sync.WaitGroup
}

// Start opens the gossip ports and looks for peers in the background.
func Start(config Config) (_ *Gossip, err error) {
	g := &Gossip{
		config:  config,
		self:    protocol.ID(rand.Uint64()),
		started: time.Now(),
		created: make(chan struct{}),
		members: newMembers(config.Directory, config.Remembered),
	}
	g.machine = protocol.New(protocol.Config{
		Self: g.self, Directory: config.Directory, Log: config.Log, Held: config.Held, Healing: config.Remembered.Healing,
		Rand: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())), Clock: config.Clock, Arrived: config.Arrived,
	})
	g.config.Held = nil // the machine has its own copy
	g.joiner = &joiner{g: g, seeds: map[string]outcome{}, streaks: map[string]streak{}}
	if g.keyring, err = keyringOf(config.Keys); err != nil {
		return nil, err
	}
	sockets := config.Transport
	if sockets == nil {
		if sockets, err = listen(config.Bind, g.debugLog()); err != nil {
			return nil, err
		}
	}
	g.transport = newTransport(sockets, g.machine.Arriving)
	g.ctx, g.stop = context.WithCancel(context.Background())
	if g.list, err = memberlist.Create(g.settings()); err != nil {
		g.stop()
		_ = g.transport.Shutdown()
		return nil, fmt.Errorf("start gossip on %s: %w; give the address that peers should use with --advertise", config.Bind, err)
	}
	close(g.created)
	g.joiner.start()
	g.tasks.Go(g.tick)
	g.tasks.Go(g.warn)
	g.tasks.Go(g.save)
	return g, nil
}

// Protocol returns the machine, whose arrivals the node commits.
func (g *Gossip) Protocol() *protocol.Machine { return g.machine }

func keyringOf(texts []string) (*memberlist.Keyring, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	var keys [][]byte
	for _, text := range texts {
		sum := sha256.Sum256([]byte(text))
		keys = append(keys, sum[:])
	}
	return memberlist.NewKeyring(keys, keys[0])
}

func (g *Gossip) keyed() bool { return g.keyring != nil }

func (g *Gossip) debugLog() *log.Logger {
	return slog.NewLogLogger(g.config.Logger.Handler(), slog.LevelDebug)
}

// wireSettings are those that decide whether two memberlists understand each other.
func (g *Gossip) wireSettings() *memberlist.Config {
	c := memberlist.DefaultLANConfig()
	c.Label = g.config.Cluster
	c.Keyring = g.keyring
	c.EnableCompression = false // it takes 30 times as long as sending
	c.TCPTimeout = stallTimeout
	c.Logger = g.debugLog()
	return c
}

func (g *Gossip) settings() *memberlist.Config {
	c := g.wireSettings()
	// The name is new at each start: memberlist refuses a crashed name at a new address for a minute,
	// and lets a second node with one name evict the first.
	c.Name = nameOf(g.self)
	c.PushPullInterval = 10 * time.Second
	c.Transport = g.transport
	c.Delegate, c.Events, c.Merge, c.Alive = delegate{g}, delegate{g}, delegate{g}, delegate{g}
	if address := g.config.Advertise; address.IsValid() {
		c.AdvertiseAddr, c.AdvertisePort = address.Addr().String(), int(address.Port())
	}
	return c
}

func (g *Gossip) tick() {
	ticker := time.NewTicker(protocol.TickEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			g.machine.Tick()
		case <-g.ctx.Done():
			return
		}
	}
}

// pause waits, and reports whether the node is still running.
func (g *Gossip) pause(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-g.ctx.Done():
		return false
	}
}

// HandOver gives peers until ctx ends to take whatever only this node holds, and reports whether one has it all.
func (g *Gossip) HandOver(ctx context.Context) bool {
	done := g.machine.HandOver()
	for {
		select {
		case <-done:
			return true
		case <-ctx.Done():
			return false
		case <-time.After(protocol.TickEvery):
			if g.members.alone() {
				return false
			}
		}
	}
}

// Stop says goodbye and closes the ports. Once it returns, the log is not read again.
func (g *Gossip) Stop() {
	goodbye := protocol.Message{Kind: protocol.Goodbye, From: g.self}.Encode()
	for _, node := range g.members.leave() {
		_ = g.list.SendBestEffort(node, goodbye) // without it, the peer sees a failure
	}
	_ = g.list.Leave(time.Second)
	g.stop()
	_ = g.list.Shutdown() // this ends every stream, and so frees the senders
	g.tasks.Wait()
}
