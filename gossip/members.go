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

	"gdprank/crdt"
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
)

// A Member is a node of the cluster. The fields with JSON names are remembered from one run to the next.
type Member struct {
	Name      string `json:"name"`
	Address   string `json:"address"`
	Directory string `json:"directory"`
	// Started orders the runs of one directory. It is in microseconds by the member's clock, or 0 if it did not say.
	Started   int64     `json:"started,omitzero"`
	GoneSince time.Time `json:"gone_since,omitzero"`

	Version   string             `json:"-"` // empty if it has not said in this run
	State     string             `json:"-"`
	Self      bool               `json:"-"`
	Agreement protocol.Agreement `json:"-"`
}

// sameNode reports whether one member takes the other's place.
func (m Member) sameNode(other Member) bool {
	return m.Address == other.Address || m.Directory == other.Directory
}

// members is the member table, kept from memberlist's events: its own list hands out pointers that race.
// Its methods take the lock, except add, remove, addGone, anyAlive and current, whose callers hold it.
type members struct {
	mu               sync.Mutex
	self             Member
	alive            map[protocol.ID]*peerRun  // just the machine's peers
	addressConflicts map[protocol.ID]time.Time // other runs at this node's own address, and since when
	gone             []Member                  // oldest first

	known        crdt.Set[string] // the directories that belong to the cluster, this node's included
	seedsReached crdt.Set[string] // the addresses at which a seed has ever answered

	changed  chan struct{} // there is something new to remember
	lastJoin time.Time
	leaving  time.Time // when this node began to leave
}

// A peerRun is a live run of a peer. After a crash and a quick restart, two runs of it are alive for a moment.
type peerRun struct {
	Member
	node          memberlist.Node
	joined, heard time.Time
	cancel        context.CancelFunc // ends its sender
}

// add reports whether the peer is new, and not one that restarted before it was found to have failed.
func (t *members) add(id protocol.ID, p *peerRun) bool {
	news := !t.anyAlive(func(m Member) bool { return m.Address == p.Address })
	t.alive[id] = p
	t.known.Add(p.Directory)
	t.lastJoin = p.joined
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
	ownEarlierRun := p.sameNode(t.self) && p.heard.IsZero()
	if ownEarlierRun || t.anyAlive(p.sameNode) {
		return Member{}, false
	}
	p.State, p.GoneSince = state, time.Now()
	t.addGone(p.Member)
	return p.Member, true
}

func (t *members) addGone(m Member) {
	t.gone = append(t.gone, m)
	slices.SortStableFunc(t.gone, func(a, b Member) int { return a.GoneSince.Compare(b.GoneSince) })
	t.gone = t.gone[max(len(t.gone)-maxGone, 0):]
	signal(t.changed)
}

func (t *members) anyAlive(match func(Member) bool) bool {
	for _, p := range t.alive {
		if match(p.Member) {
			return true
		}
	}
	return false
}

// heardFrom notes a message from a run, and reports whether that is a live member.
func (t *members) heardFrom(id protocol.ID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.alive[id]
	if p != nil {
		p.heard = time.Now()
	}
	return p != nil
}

// noteDepartures takes a live peer's word for who has left, so that all nodes come to list the same members.
// It returns those that were taken to have failed.
func (t *members) noteDepartures(from protocol.ID, departures []departure) (corrected []Member) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.alive[from] == nil {
		return nil
	}
	for _, d := range departures {
		m := Member{Name: d.name, Address: d.address, Directory: d.directory, Started: d.started, GoneSince: time.Now().Add(-d.ago), State: Left}
		if m.sameNode(t.self) || t.anyAlive(m.sameNode) {
			continue
		}
		if i := slices.IndexFunc(t.gone, m.sameNode); i >= 0 {
			listed := t.gone[i]
			if listed.State == Left || listed.Directory != m.Directory || listed.Started > m.Started {
				continue // it is no news, or another run has come and failed since
			}
			t.gone = slices.Delete(t.gone, i, i+1)
			corrected = append(corrected, m)
		}
		t.addGone(m)
	}
	return corrected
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

// address returns this node's own.
func (t *members) address() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.self.Address
}

func (t *members) alone() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.alive) == 0
}

// lastGone returns when the node's last peer went, or zero if it has one or never had, and whether any has failed.
func (t *members) lastGone() (last time.Time, anyFailed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.alive) > 0 {
		return last, false
	}
	for _, m := range t.gone {
		if m.sameNode(t.self) {
			continue
		}
		anyFailed = anyFailed || m.State == Failed
		if m.GoneSince.After(last) {
			last = m.GoneSince
		}
	}
	return last, anyFailed
}

// aliveAt reports whether a live peer is at the address.
func (t *members) aliveAt(address string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.anyAlive(func(m Member) bool { return m.Address == address })
}

func (t *members) sinceLastJoin() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Since(t.lastJoin)
}

// live returns the live peers, in no order.
func (t *members) live() (live []Member) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.alive {
		live = append(live, p.Member)
	}
	return live
}

// goneAs returns the members that have failed, or those that have left, oldest first.
func (t *members) goneAs(state string) []Member {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.gone), func(m Member) bool { return m.State != state })
}

// someAddresses returns the addresses of up to count members, at random.
func someAddresses(members []Member, count int) (addresses []string) {
	for _, i := range rand.Perm(len(members))[:min(count, len(members))] {
		addresses = append(addresses, members[i].Address)
	}
	return addresses
}

// current returns the live run at each address. Of two, the one that spoke last is the real one.
func (t *members) current() []protocol.ID {
	byAddress := make(map[string]protocol.ID, len(t.alive))
	for id, p := range t.alive {
		if other, taken := byAddress[p.Address]; !taken || p.heard.After(t.alive[other].heard) {
			byAddress[p.Address] = id
		}
	}
	return slices.Collect(maps.Values(byAddress))
}

// Members returns this node, then its peers by name.
func (g *Gossip) Members() []Member {
	agreements, t := g.machine.Agreements(), g.members
	t.mu.Lock()
	defer t.mu.Unlock()
	var peers []Member
	for _, id := range t.current() {
		m := t.alive[id].Member
		m.Agreement = agreements[id]
		peers = append(peers, m)
	}
	for _, m := range t.gone {
		if time.Since(m.GoneSince) < listedFor && m.Address != t.self.Address {
			peers = append(peers, m)
		}
	}
	slices.SortFunc(peers, func(a, b Member) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Address, b.Address)) })
	return append([]Member{t.self}, peers...)
}

// Memory is what a data directory keeps of its cluster from one run to the next. The first release keeps only Peers.
type Memory struct {
	// Healing is that of [protocol.Config], until the node has caught up.
	Healing int `json:"healing,omitzero"`
	// Peers are worth trying until they answer. Those that leave along with this node are among them,
	// or a cluster that is stopped all at once would forget itself.
	Peers []Member `json:"peers"`
	Left  []Member `json:"left,omitempty"`
	// SeedsReached are the addresses at which a seed has ever answered.
	SeedsReached []string `json:"seeds_reached,omitempty"`
	// Joining is true if the directory has met peers but has never caught up.
	Joining bool `json:"joining,omitempty"`
}

// wasMember reports whether the directory has ever been a member of a cluster.
func (m Memory) wasMember() bool { return !m.Joining && len(m.Peers)+len(m.Left) > 0 }

func newMembers(directory string, memory Memory) *members {
	t := &members{alive: map[protocol.ID]*peerRun{}, addressConflicts: map[protocol.ID]time.Time{}, changed: make(chan struct{}, 1)}
	t.known.Add(directory)
	recall := func(members []Member, state string) {
		for _, m := range members {
			m.State = state
			m.GoneSince = cmp.Or(m.GoneSince, time.Now())
			t.gone = append(t.gone, m)
			t.known.Add(m.Directory)
		}
	}
	recall(memory.Left, Left)
	recall(memory.Peers, Failed)
	for _, address := range memory.SeedsReached {
		t.seedsReached.Add(address)
	}
	return t
}

func (t *members) memory() Memory {
	t.mu.Lock()
	defer t.mu.Unlock()
	memory := Memory{Peers: []Member{}, SeedsReached: slices.Sorted(maps.Keys(t.seedsReached))}
	for _, m := range t.gone {
		leftBeforeThisNode := t.leaving.IsZero() || m.GoneSince.Before(t.leaving)
		if m.State == Left && leftBeforeThisNode {
			memory.Left = append(memory.Left, m)
		} else {
			memory.Peers = append(memory.Peers, m)
		}
	}
	for _, id := range t.current() {
		memory.Peers = append(memory.Peers, t.alive[id].Member)
	}
	return memory
}

// save passes on each change of the memory, until the node has stopped and nothing is left to pass on.
func (g *Gossip) save() {
	wasMember := g.config.Remembered.wasMember()
	remember := func() {
		memory := g.members.memory()
		memory.Joining = !wasMember && g.machine.Stage() != protocol.CaughtUp
		if g.Healing() != nil {
			memory.Healing = g.config.Remembered.Healing
		}
		g.config.Remember(memory)
	}
	caughtUp := g.machine.CaughtUp()
	for {
		select {
		case <-g.members.changed:
			remember()
		case <-caughtUp:
			caughtUp = nil
			if !wasMember && !g.members.alone() || g.config.Remembered.Healing > 0 {
				remember()
			}
			g.saved.Store(true)
		case <-g.ctx.Done():
			if len(g.members.changed) > 0 {
				remember()
			}
			return
		}
	}
}
