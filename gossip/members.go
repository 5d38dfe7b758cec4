package gossip

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"

	"gdprank/gossip/protocol"
)

// The states of a member.
const (
	Alive  = "alive"
	Failed = "failed"
	Left   = "left"
)

const (
	// listedFor is how long a member that is gone stays in the status. A failed one is still tried after that.
	listedFor = 72 * time.Hour
	// maxGone bounds the members that are kept though gone; the longest gone are dropped.
	maxGone = 256
	// settleTime is how long after a join the member list is checked against peers' lists.
	settleTime = 4 * time.Second
)

// A Member is a node of the cluster. The fields with JSON names are remembered from one run to the next.
type Member struct {
	Name      string    `json:"name"`
	Address   string    `json:"address"`
	Directory string    `json:"directory"`
	GoneSince time.Time `json:"gone_since,omitzero"`

	State    string            `json:"-"`
	Self     bool              `json:"-"`
	Standing protocol.Standing `json:"-"`
}

// members is the member table, kept from memberlist's events: its own list hands out pointers that race.
type members struct {
	mu       sync.Mutex
	self     Member
	alive    map[protocol.ID]*process
	rivals   map[protocol.ID]time.Time // processes at this node's own address, and since when
	gone     []Member                  // oldest first
	changed  chan struct{}
	lastJoin time.Time
	leaving  time.Time // when this node began to leave
}

// A process is one run of a peer. After a crash and a quick restart, two runs of it are alive for some seconds.
type process struct {
	Member
	node          memberlist.Node
	joined, heard time.Time
	cancel        context.CancelFunc
}

// sameNode reports whether one member takes the other's place.
func (m Member) sameNode(other Member) bool {
	return m.Address == other.Address || m.Directory == other.Directory
}

func (t *members) remember(peers []Member) {
	t.alive, t.rivals, t.changed = map[protocol.ID]*process{}, map[protocol.ID]time.Time{}, make(chan struct{}, 1)
	for _, peer := range peers {
		peer.State, peer.GoneSince = Failed, cmp.Or(peer.GoneSince, time.Now())
		t.gone = append(t.gone, peer)
	}
}

// add reports whether the process is news, and not a restart that nobody missed.
func (t *members) add(id protocol.ID, p *process) bool {
	news := !t.anyAlive(func(m Member) bool { return m.Address == p.Address })
	t.alive[id], t.lastJoin = p, p.joined
	t.gone = slices.DeleteFunc(t.gone, p.sameNode)
	signal(t.changed)
	return news
}

// remove reports whether a node is gone, and has not merely been restarted.
func (t *members) remove(id protocol.ID, state string) (Member, bool) {
	p := t.alive[id]
	if p == nil {
		return Member{}, false
	}
	p.cancel()
	delete(t.alive, id)
	signal(t.changed)
	if t.anyAlive(p.sameNode) || p.sameNode(t.self) && p.heard.IsZero() {
		return Member{}, false
	}
	p.State, p.GoneSince = state, time.Now()
	t.gone = append(t.gone[max(len(t.gone)+1-maxGone, 0):], p.Member)
	return p.Member, true
}

func (t *members) anyAlive(match func(Member) bool) bool {
	for _, p := range t.alive {
		if match(p.Member) {
			return true
		}
	}
	return false
}

// leave returns the peers to say goodbye to.
func (t *members) leave() (nodes []*memberlist.Node) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.leaving = time.Now()
	for _, p := range t.alive {
		nodes = append(nodes, &p.node)
	}
	return nodes
}

// reached reports whether a live peer is at the address.
func (t *members) reached(address string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.anyAlive(func(m Member) bool { return m.Address == address })
}

// unsettled reports whether a peer joined just now, and if so returns the address of any live one. When many join at
// once, memberlist's gossip misses some, and in a large cluster its own exchange of lists comes only twice a minute.
func (t *members) unsettled() (address string, unsettled bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.lastJoin) > settleTime || len(t.alive) == 0 {
		return "", false
	}
	return slices.Collect(maps.Values(t.alive))[rand.IntN(len(t.alive))].Address, true
}

func (t *members) failedAddresses() (addresses []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, m := range t.gone {
		if m.State == Failed {
			addresses = append(addresses, m.Address)
		}
	}
	return addresses
}

// Members returns this node, then its peers by name.
func (g *Gossip) Members() []Member {
	standings, t := g.Standings(), &g.members
	t.mu.Lock()
	defer t.mu.Unlock()
	var peers []Member
	ids := slices.SortedFunc(maps.Keys(t.alive), func(a, b protocol.ID) int { return t.alive[b].heard.Compare(t.alive[a].heard) })
	for _, id := range ids { // of two runs at one address, the one that spoke last is the real one
		if m := t.alive[id].Member; !slices.ContainsFunc(peers, func(p Member) bool { return p.Address == m.Address }) {
			m.Standing = standings[id]
			peers = append(peers, m)
		}
	}
	for _, m := range t.gone {
		if time.Since(m.GoneSince) < listedFor && m.Address != t.self.Address {
			peers = append(peers, m)
		}
	}
	slices.SortFunc(peers, func(a, b Member) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Address, b.Address)) })
	return append([]Member{t.self}, peers...)
}

// savePeers passes on each change to the peers that are worth trying after a restart. Those that leave along with
// this node are among them, or a cluster that is stopped all at once would forget itself.
func (g *Gossip) savePeers() {
	for t := &g.members; g.ctx.Err() == nil || len(t.changed) > 0; {
		select {
		case <-g.ctx.Done():
			continue
		case <-t.changed:
		}
		t.mu.Lock()
		peers := slices.DeleteFunc(slices.Clone(t.gone), func(m Member) bool {
			return m.State == Left && (t.leaving.IsZero() || m.GoneSince.Before(t.leaving))
		})
		for _, p := range t.alive {
			if !slices.ContainsFunc(peers, func(m Member) bool { return m.Address == p.Address }) {
				peers = append(peers, p.Member)
			}
		}
		t.mu.Unlock()
		g.config.Remember(peers)
	}
}

// signal leaves a note in a channel with room for one.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
