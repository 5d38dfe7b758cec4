package gossip

import (
	"context"
	"strconv"
	"time"

	"github.com/hashicorp/memberlist"

	"gdprank/crdt/pack"
	"gdprank/gossip/protocol"
)

func nameOf(id protocol.ID) string { return strconv.FormatUint(uint64(id), 36) }

func idOf(node *memberlist.Node) protocol.ID {
	id, _ := strconv.ParseUint(node.Name, 36, 64)
	return protocol.ID(id)
}

// meta is what memberlist tells peers about this node: the msgpack array [name, directory].
func (g *Gossip) meta() []byte {
	return pack.Write(0, func(w *pack.Writer) {
		w.Array(2)
		w.Text(g.config.Name)
		w.Text(g.config.Directory)
	})
}

// joined is called with memberlist locked, first of all for this node itself.
func (g *Gossip) joined(node *memberlist.Node) {
	id, member := idOf(node), Member{Address: node.Address(), State: Alive}
	if pack.Read(node.Meta, func(r *pack.Reader) {
		r.Fields(2)
		member.Name, member.Directory = string(r.Bytes()), string(r.Bytes())
	}) != nil {
		return // not a gdprank node
	}
	t := &g.members
	t.mu.Lock()
	defer t.mu.Unlock()
	if id == g.Self {
		t.self = member
		t.self.Self = true
		return
	}
	if member.Address == t.self.Address || t.alive[id] != nil {
		return // an earlier run of this node
	}
	ctx, cancel := context.WithCancel(g.ctx)
	p, wake := &process{Member: member, node: *node, cancel: cancel}, make(chan struct{}, 1)
	if t.add(id, p) && member.Directory != t.self.Directory {
		g.config.Logger.Info("peer joined", "name", member.Name, "address", member.Address)
	}
	g.Join(protocol.Peer{ID: id, Address: member.Address, Directory: member.Directory, Wake: func() { signal(wake) }})
	go g.send(ctx, id, &p.node, wake)
}

// lost is called with memberlist locked. It cannot tell a failure from a goodbye, which comes first if there is one.
func (g *Gossip) lost(node *memberlist.Node) {
	g.members.mu.Lock()
	defer g.members.mu.Unlock()
	if member, gone := g.members.remove(idOf(node), Failed); gone {
		g.config.Logger.Warn("peer failed", "name", member.Name, "address", member.Address)
	}
	g.Leave(idOf(node))
}

func (g *Gossip) heardFrom(id protocol.ID, goodbye bool) {
	t := &g.members
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.alive[id]
	switch {
	case p == nil:
		return
	case goodbye:
		if member, gone := t.remove(id, Left); gone {
			g.config.Logger.Info("peer left", "name", member.Name, "address", member.Address)
		}
		g.Leave(id)
	case p.Directory == t.self.Directory && !p.Twin:
		p.Twin = true
		g.config.Logger.Warn(p.TwinWarning())
	}
	p.heard = time.Now()
}

// TwinWarning explains [Member.Twin].
func (m Member) TwinWarning() string {
	return "the node at " + m.Address + " runs on a copy of this node's data directory, so the two count as one replica: " +
		"stop one of them, delete its node.json, and start it with --seed"
}
