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
	if member.Address == t.self.Address { // an earlier run of this node, which is soon lost, or a wrong --advertise
		t.rivals[id] = time.Now()
		return
	}
	ctx, cancel := context.WithCancel(g.ctx)
	p, wake := &process{Member: member, node: *node, joined: time.Now(), cancel: cancel}, make(chan struct{}, 1)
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
	delete(g.members.rivals, idOf(node))
	// A peer that this node has said goodbye to says none back.
	if member, gone := g.members.remove(idOf(node), Failed); gone && g.members.leaving.IsZero() {
		g.config.Logger.Warn("peer failed", "name", member.Name, "address", member.Address)
	}
	g.Leave(idOf(node))
}

func (g *Gossip) heardFrom(id protocol.ID, goodbye bool) {
	t := &g.members
	t.mu.Lock()
	defer t.mu.Unlock()
	if p := t.alive[id]; p != nil {
		p.heard = time.Now()
	}
	if goodbye {
		if member, gone := t.remove(id, Left); gone {
			g.config.Logger.Info("peer left", "name", member.Name, "address", member.Address)
		}
		g.Leave(id)
	}
}
