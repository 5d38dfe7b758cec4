package gossip

import (
	"bytes"
	"context"
	"time"

	"github.com/hashicorp/memberlist"

	"gdprank/gossip/protocol"
)

// delegate keeps memberlist's callbacks out of the exported methods. None of them may block.
type delegate struct{ g *Gossip }

func (d delegate) NodeMeta(int) []byte                        { return d.g.meta() }
func (d delegate) NotifyMsg(buffer []byte)                    { d.g.receive(buffer) }
func (d delegate) NotifyAlive(node *memberlist.Node) error    { return d.g.admit(node) }
func (d delegate) NotifyJoin(node *memberlist.Node)           { d.g.joined(node) }
func (d delegate) NotifyLeave(node *memberlist.Node)          { d.g.lost(node) }
func (d delegate) NotifyMerge(nodes []*memberlist.Node) error { d.g.trustAll(nodes); return nil }
func (d delegate) LocalState(bool) []byte                     { return d.g.joinState().encode() }
func (d delegate) MergeRemoteState(state []byte, _ bool)      { d.g.mergeJoinState(decodeJoinState(state)) }
func (delegate) NotifyUpdate(*memberlist.Node)                {}
func (delegate) GetBroadcasts(int, int) [][]byte              { return nil }

// joined is called with memberlist locked, first of all for this node itself.
func (g *Gossip) joined(node *memberlist.Node) {
	id := idOf(node)
	member, ok := memberOf(node)
	if !ok {
		return
	}
	g.noteIfStale(node, member)
	t := g.members
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case id == g.self:
		t.self = member
		t.self.Self = true
		return
	case member.Address == t.self.Address: // an earlier run of this node, which is soon evicted, or a wrong --advertise
		t.addressConflicts[id] = time.Now()
		return
	case !t.leaving.IsZero(): // Stop may already be waiting for the senders
		return
	}
	ctx, cancel := context.WithCancel(g.ctx)
	p := &peerRun{Member: member, node: *node, joined: time.Now(), cancel: cancel}
	if t.add(id, p) && member.Directory != t.self.Directory {
		g.config.Logger.Info("peer joined", "name", member.Name, "address", member.Address)
	}
	wake, wakeSoon := make(chan struct{}, 1), make(chan struct{}, 1)
	g.machine.Join(protocol.Peer{
		ID: id, Address: member.Address, Directory: member.Directory,
		Wake: func() { signal(wake) }, WakeSoon: func() { signal(wakeSoon) },
	})
	g.tasks.Go(func() { g.send(ctx, id, &p.node, wake, wakeSoon) })
}

// lost is called with memberlist locked. It cannot tell a failure from a goodbye, which comes first if there is one.
func (g *Gossip) lost(node *memberlist.Node) {
	id, t := idOf(node), g.members
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.addressConflicts, id)
	// A peer that this node has said goodbye to says none back.
	if member, gone := t.remove(id, Failed); gone && t.leaving.IsZero() {
		g.config.Logger.Warn("peer failed", "name", member.Name, "address", member.Address)
	}
	g.machine.Leave(id)
}

// receive is called by memberlist, which reuses the buffer.
func (g *Gossip) receive(buffer []byte) {
	message, err := protocol.Decode(bytes.Clone(buffer))
	if err != nil {
		g.config.Logger.Debug("dropped a message", "error", err)
		return
	}
	g.traffic.Received.add(message, len(buffer))
	if message.Kind == protocol.Goodbye {
		g.saidGoodbye(message.From)
		return
	}
	// Without a key, a message from a run that is no member may be meant for whoever had this port before.
	if isMember := g.members.heardFrom(message.From); isMember || g.keyed() {
		g.machine.Receive(message)
	}
}

func (g *Gossip) saidGoodbye(id protocol.ID) {
	t := g.members
	t.heardFrom(id)
	t.mu.Lock()
	defer t.mu.Unlock()
	if member, gone := t.remove(id, Left); gone {
		g.logLeft(member)
	}
	g.machine.Leave(id)
}

func (g *Gossip) logLeft(member Member) {
	g.config.Logger.Info("peer left", "name", member.Name, "address", member.Address)
}

// signal puts a token in a channel with room for one.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
