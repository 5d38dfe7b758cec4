package gossip

import (
	"cmp"
	"errors"
	"net"
	"slices"
	"time"

	"github.com/hashicorp/memberlist"
)

// A pushPullClient makes one exchange of member lists, which memberlist calls a push/pull, without joining.
// memberlist's only way to learn who is at an address is to join, which merges both sides at once. So the client starts
// a throwaway memberlist with nobody in its list, and lets that join. Both real lists are left as they were.
//
// It is the throwaway memberlist's transport and all of its delegates.
type pushPullClient struct {
	conn      net.Conn
	speaksFor string // the name of a stale run, which is then the one member in its list; or empty
	send      joinState
	found     peekResult
}

// A peekResult is what a push/pull showed of the node at an address.
type peekResult struct {
	state       joinState
	directories []string // of all in its member list
}

// peek sends a join state to the node at an address and returns what it finds there, without joining it.
func (g *Gossip) peek(address string, send joinState) (peekResult, error) {
	client := &pushPullClient{send: send}
	err := g.pushPull(client, address, func(*memberlist.Memberlist) {})
	return client.found, err
}

// pushPull makes the exchange. It first calls prepare with the throwaway memberlist.
func (g *Gossip) pushPull(client *pushPullClient, address string, prepare func(*memberlist.Memberlist)) (err error) {
	if client.conn, err = g.transport.DialTimeout(address, dialTimeout); err != nil {
		return err
	}
	c := g.wireSettings()
	c.Name = cmp.Or(client.speaksFor, "peek")
	c.ProbeInterval, c.GossipInterval, c.PushPullInterval = 0, 0, 0
	c.Transport, c.Delegate, c.Merge, c.Alive = client, client, client, client
	list, err := memberlist.Create(c)
	if err != nil {
		return errors.Join(err, client.conn.Close())
	}
	defer func() { _ = list.Shutdown() }()
	prepare(list)
	_, err = list.Join([]string{address})
	return err
}

func (client *pushPullClient) NotifyAlive(node *memberlist.Node) error {
	if node.Name != client.speaksFor {
		return errors.New("a push/pull client keeps no members")
	}
	return nil
}

func (client *pushPullClient) NotifyMerge(nodes []*memberlist.Node) error {
	for _, node := range nodes {
		if member, ok := memberOf(node); ok {
			client.found.directories = append(client.found.directories, member.Directory)
		}
	}
	return nil
}

func (client *pushPullClient) LocalState(bool) []byte { return client.send.encode() }
func (client *pushPullClient) MergeRemoteState(state []byte, _ bool) {
	client.found.state = decodeJoinState(state)
}
func (client *pushPullClient) NodeMeta(int) []byte             { return nil }
func (client *pushPullClient) NotifyMsg([]byte)                {}
func (client *pushPullClient) GetBroadcasts(int, int) [][]byte { return nil }

func (client *pushPullClient) DialTimeout(string, time.Duration) (net.Conn, error) {
	return client.conn, nil
}
func (client *pushPullClient) FinalAdvertiseAddr(string, int) (net.IP, int, error) {
	return net.IPv4(127, 0, 0, 1), 0, nil
}
func (client *pushPullClient) WriteTo([]byte, string) (time.Time, error) { return time.Now(), nil }
func (client *pushPullClient) PacketCh() <-chan *memberlist.Packet       { return nil }
func (client *pushPullClient) StreamCh() <-chan net.Conn                 { return nil }
func (client *pushPullClient) Shutdown() error                           { return client.conn.Close() }

// A stale run is an earlier run of this node that crashed, and that the cluster still takes to be alive. memberlist
// finds one such run a second at best, and meanwhile every write is sent to each of them. So a new run leaves the
// cluster in the name of each stale one, and memberlist spreads that as it would any other leave.

const (
	// toldDirectly is how many peers are told of such a leave by this node. The rest hear of it by gossip.
	toldDirectly = 3
	// leaveIncarnation is the incarnation number of such a leave. memberlist ignores one that is below the stale run's
	// own, which rose with each suspicion that it refuted. A run that is alive after all refutes this leave too, and
	// its number is then higher for good.
	leaveIncarnation = 100
)

// noteIfStale is called for each node that is said to be alive, perhaps with memberlist locked.
func (g *Gossip) noteIfStale(node *memberlist.Node, member Member) {
	if member.Directory == g.config.Directory && idOf(node) != g.self {
		go g.evict(memberlist.Node{Name: node.Name, Addr: slices.Clone(node.Addr), Port: node.Port})
	}
}

func (g *Gossip) evict(stale memberlist.Node) {
	<-g.created
	own := g.members.address()
	if stale.Address() != own {
		if _, err := g.list.Ping(stale.Name, &net.UDPAddr{IP: stale.Addr, Port: int(stale.Port)}); err == nil {
			return // it is alive, on a copy of this directory
		}
	}
	leave := func(list *memberlist.Memberlist) {
		for range leaveIncarnation - 1 {
			_ = list.UpdateNode(0) // which raises the incarnation number by one
		}
		_ = list.Leave(0)
	}
	others := slices.DeleteFunc(g.members.live(), func(m Member) bool { return m.Directory == g.config.Directory })
	// If this fails, the stale run is in the next member list too, and is evicted then.
	tell := func(address string) { _ = g.pushPull(&pushPullClient{speaksFor: stale.Name}, address, leave) }
	for _, address := range someAddresses(others, toldDirectly) {
		go func() {
			g.introduce(address)
			tell(address)
		}()
	}
	tell(own)
}

// introduce trades member lists with a peer, once. Gossip about this run is spent on the stale ones too, so the peer
// may not have heard of it. When those left, it would then take the node for failed until their next exchange.
func (g *Gossip) introduce(address string) {
	done := make(chan struct{})
	defer close(done)
	if earlier, found := g.introduced.LoadOrStore(address, done); found {
		<-earlier.(chan struct{})
		return
	}
	_, _ = g.dial(address, false)
}
