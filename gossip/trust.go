package gossip

import (
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/memberlist"
)

// Without a key, anything that listens on a member's old port looks like a member. So a cluster without one keeps to
// the directories that it knows, and learns of others only by a join, which trades whole member lists:
//
//   - A node joins a seed on trust the first time that it reaches the address.
//   - Otherwise it first peeks at the address, and joins only if it knows a directory in the member list there.
//   - It admits no node of an unknown directory that it merely hears of. It peeks at that node, and the same rule decides.
//
// With a key, holding the key is proof enough, and none of this applies.

// What each side logs when the two stay apart.
const (
	logUnknownDirectory = "staying apart from a node whose data directory this cluster does not know; " +
		"if it belongs here, start it with a member as its --seed"
	logRefusedByOther = "a node of another cluster found this one at an address that it knew, and the two stay apart; " +
		"to join that cluster, start this node with --seed"
)

var errUnknownDirectory = errors.New("a node with an unknown data directory is there now")

// trustAll is called with the other side's member list at a join, whichever side dialled.
func (g *Gossip) trustAll(nodes []*memberlist.Node) {
	for _, node := range nodes {
		member, ok := memberOf(node)
		if !ok {
			continue
		}
		g.members.trust(member.Directory)
		if node.State == memberlist.StateAlive || node.State == memberlist.StateSuspect {
			g.noteIfStale(node, member)
		}
	}
}

// admit is called with memberlist locked, whenever it hears that a node is alive. An error makes it ignore the news.
func (g *Gossip) admit(node *memberlist.Node) error {
	if g.keyed() {
		return nil
	}
	member, ok := memberOf(node)
	if ok && g.members.knowsAny(member.Directory) {
		return nil
	}
	go g.joiner.dialNewcomer(node.Address())
	return errUnknownDirectory
}

// mayJoin decides on the node that a peek found at an address.
func (g *Gossip) mayJoin(address string, seed bool, found peekResult) bool {
	return g.keyed() || seed && g.members.neverReached(address) || g.members.knowsAny(found.directories...)
}

// Directories returns the ids of the data directories that belong to the cluster or once did, this node's included.
func (g *Gossip) Directories() []string {
	t := g.members
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Sorted(maps.Keys(t.known))
}

func (t *members) trust(directory string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.known.Add(directory)
}

func (t *members) knowsAny(directories ...string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(directories, func(directory string) bool {
		_, known := t.known[directory]
		return known
	})
}

// neverReached reports whether no seed and no member has been at an address, as far as this directory knows.
func (t *members) neverReached(address string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, reached := t.seedsReached[address]
	return !reached && !slices.ContainsFunc(t.gone, func(m Member) bool { return m.Address == address })
}

func (t *members) noteSeedReached(address string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, reached := t.seedsReached[address]; !reached {
		t.seedsReached.Add(address)
		signal(t.changed)
	}
}
