package gossip

import (
	"math"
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

// maxVersion keeps the meta within the 512 bytes that memberlist allows.
const maxVersion = 128

// meta is what memberlist tells peers about this node: the msgpack array [name, directory, started, version].
// The first release leaves out the last two.
func (g *Gossip) meta() []byte {
	w := pack.NewWriter(0)
	w.Array(4)
	w.Text(g.config.Name)
	w.Text(g.config.Directory)
	w.Uint(uint64(g.started.UnixMicro()))
	w.Text(g.config.Version[:min(len(g.config.Version), maxVersion)])
	return w.Packed()
}

// memberOf reads a node's meta, and reports whether it is a gdprank node.
func memberOf(node *memberlist.Node) (Member, bool) {
	member := Member{Address: node.Address(), State: Alive}
	r := pack.NewReader(node.Meta)
	fields := r.Array(1)
	member.Name = string(r.Bytes())
	member.Directory = string(r.Bytes())
	if fields > 2 {
		member.Started = int64(r.Uint(math.MaxUint64))
	}
	if fields > 3 {
		member.Version = string(r.Bytes())
	}
	return member, r.Err() == nil
}

// maxDepartures bounds a joinState, which goes both ways with every exchange of member lists.
const maxDepartures = 32

// A joinState is what a node sends with its member list, as memberlist's push/pull state: the msgpack array
// [run, address, refuses, [[name, address, directory, started, seconds ago], ...]].
type joinState struct {
	run     protocol.ID
	address string
	refuses bool        // the sender will not join the receiver, whose directory it does not know
	left    []departure // the latest of those that the sender knows of
}

// A departure says that a run left on purpose.
type departure struct {
	name, address, directory string
	started                  int64
	ago                      time.Duration // not a time, since clocks differ
}

func (g *Gossip) joinState() joinState {
	c := joinState{run: g.self, address: g.members.address()}
	left := g.members.goneAs(Left)
	for _, m := range left[max(len(left)-maxDepartures, 0):] {
		if ago := time.Since(m.GoneSince); ago < listedFor {
			c.left = append(c.left, departure{m.Name, m.Address, m.Directory, m.Started, max(ago, 0)})
		}
	}
	return c
}

func (g *Gossip) mergeJoinState(c joinState) {
	for _, member := range g.members.noteDepartures(c.run, c.left) {
		g.logLeft(member)
	}
	if c.refuses {
		g.config.Logger.Warn(logRefusedByOther, "address", c.address, "cluster", g.config.Cluster)
	}
}

func (c joinState) encode() []byte {
	var refuses uint64
	if c.refuses {
		refuses = 1
	}
	w := pack.NewWriter(0)
	w.Array(4)
	w.Uint(uint64(c.run))
	w.Text(c.address)
	w.Uint(refuses)
	w.Array(len(c.left))
	for _, d := range c.left {
		w.Array(5)
		w.Text(d.name)
		w.Text(d.address)
		w.Text(d.directory)
		w.Uint(uint64(d.started))
		w.Uint(uint64(d.ago / time.Second))
	}
	return w.Packed()
}

// decodeJoinState returns a zero joinState for bytes that it cannot read.
func decodeJoinState(encoded []byte) (c joinState) {
	r := pack.NewReader(encoded)
	r.Fields(4)
	c.run = protocol.ID(r.Uint(math.MaxUint64))
	c.address = string(r.Bytes())
	c.refuses = r.Uint(1) == 1
	for range min(r.Array(1), maxGone) {
		var d departure
		r.Fields(5)
		d.name = string(r.Bytes())
		d.address = string(r.Bytes())
		d.directory = string(r.Bytes())
		d.started = int64(r.Uint(math.MaxUint64))
		d.ago = time.Duration(r.Uint(math.MaxUint32)) * time.Second
		c.left = append(c.left, d)
	}
	if r.Err() != nil {
		return joinState{}
	}
	return c
}
