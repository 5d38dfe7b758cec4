package gossip

import (
	"errors"
	"net"
	"time"

	"github.com/hashicorp/memberlist"
)

// A visitor is a memberlist of its own that lives for one exchange of member lists over one connection.
// memberlist's only way to learn who is at an address is to join, which merges both sides at once. A visitor joins in
// this node's place, with nobody in its list, so that both sides are left as they were.
//
// It is that memberlist's transport and all of its delegates.
type visitor struct {
	conn net.Conn
	// ghost is the one name that its list may hold, if any.
	ghost string
	card  card
	found finding
}

// A finding is what a visitor learned of the node at an address.
type finding struct {
	card        card
	directories []string // of all in its member list
}

// visit hands a card to the node at an address, and returns what it finds there.
func (g *Gossip) visit(address string, c card) (finding, error) {
	v := &visitor{card: c}
	err := g.sendVisitor(v, address, func(*memberlist.Memberlist) {})
	return v.found, err
}

// sendVisitor makes the exchange, once prepare has had its way with the visitor's list.
func (g *Gossip) sendVisitor(v *visitor, address string, prepare func(*memberlist.Memberlist)) (err error) {
	if v.conn, err = g.transport.DialTimeout(address, dialTimeout); err != nil {
		return err
	}
	c := g.wireSettings()
	c.Name = "visitor"
	if v.ghost != "" {
		c.Name = v.ghost
	}
	c.ProbeInterval, c.GossipInterval, c.PushPullInterval = 0, 0, 0
	c.Transport, c.Delegate, c.Merge, c.Alive = v, v, v, v
	list, err := memberlist.Create(c)
	if err != nil {
		return errors.Join(err, v.conn.Close())
	}
	defer func() { _ = list.Shutdown() }()
	prepare(list)
	_, err = list.Join([]string{address})
	return err
}

func (v *visitor) NotifyAlive(node *memberlist.Node) error {
	if node.Name != v.ghost {
		return errors.New("a visitor keeps no members")
	}
	return nil
}

func (v *visitor) NotifyMerge(nodes []*memberlist.Node) error {
	for _, node := range nodes {
		if member, ok := memberOf(node); ok {
			v.found.directories = append(v.found.directories, member.Directory)
		}
	}
	return nil
}

func (v *visitor) LocalState(bool) []byte                { return v.card.encode() }
func (v *visitor) MergeRemoteState(state []byte, _ bool) { v.found.card = decodeCard(state) }
func (v *visitor) NodeMeta(int) []byte                   { return nil }
func (v *visitor) NotifyMsg([]byte)                      {}
func (v *visitor) GetBroadcasts(int, int) [][]byte       { return nil }

func (v *visitor) DialTimeout(string, time.Duration) (net.Conn, error) { return v.conn, nil }
func (v *visitor) FinalAdvertiseAddr(string, int) (net.IP, int, error) {
	return net.IPv4(127, 0, 0, 1), 0, nil
}
func (v *visitor) WriteTo([]byte, string) (time.Time, error) { return time.Now(), nil }
func (v *visitor) PacketCh() <-chan *memberlist.Packet       { return nil }
func (v *visitor) StreamCh() <-chan net.Conn                 { return nil }
func (v *visitor) Shutdown() error                           { return v.conn.Close() }
