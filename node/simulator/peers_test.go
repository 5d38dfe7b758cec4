package simulator

import (
	"maps"
	"slices"
	"time"

	"gdprank/gossip/protocol"
)

// A membership is a process's side of the protocol, and the peers that it believes to be alive.
type membership struct {
	id      protocol.ID
	machine *protocol.Machine
	peers   map[protocol.ID]*process
}

func (p *process) join() membership {
	id := protocol.ID(p.w.Uint64())
	machine := protocol.New(protocol.Config{
		Self: id, Directory: p.disk.directory, Log: p.disk, Held: p.disk.held, Healing: p.disk.healing,
		Rand: p.w.Rand, Clock: p.clock, Arrived: p.write,
	})
	return membership{id: id, machine: machine, peers: map[protocol.ID]*process{}}
}

// tick also plays memberlist, which notices within a second or so who can be reached, and is sometimes wrong.
func (p *process) tick() {
	p.machine.Tick()
	if p.disk.healing > 0 && p.machine.Stage() == protocol.CaughtUp {
		p.w.require(len(p.peers) > 0, "%s has healed with no peer", p.address)
		p.disk.healing = 0
	}
	reachable := func(other *process) bool {
		return other != nil && other != p && other.process == other && !p.w.cut[link{p.host, other.host}] && !p.w.cut[link{other.host, p.host}]
	}
	for _, id := range slices.Sorted(maps.Keys(p.peers)) {
		if !reachable(p.peers[id]) && p.w.chance(0.05) || p.w.chance(p.w.loss/50) {
			delete(p.peers, id)
			p.machine.Leave(id)
		}
	}
	foundAll := true
	for _, h := range p.w.hosts {
		other := h.process
		if !reachable(other) || p.peers[other.id] != nil {
			continue
		}
		if !p.w.chance(0.4) {
			foundAll = false
			continue
		}
		p.peers[other.id] = other
		wake := p.sender(other)
		p.machine.Join(protocol.Peer{ID: other.id, Address: h.address, Directory: h.disk.directory, Wake: wake, WakeSoon: p.paced(wake)})
	}
	p.machine.Searched(protocol.Search{Done: foundAll, Independent: true})
	p.after(protocol.TickEvery, p.tick)
}

// paced calls wake at once, but at most once in PushEvery.
func (p *process) paced(wake func()) (wakeSoon func()) {
	var due bool
	var rested time.Duration
	return func() {
		if due {
			return
		}
		due = true
		p.after(max(rested-p.w.now, 0), func() {
			due, rested = false, p.w.now+protocol.PushEvery
			wake()
		})
	}
}

func (p *process) sender(to *process) (wake func()) {
	var due bool
	var free time.Duration
	return func() {
		if due {
			return
		}
		due = true
		p.after(max(free-p.w.now, 0), func() {
			due, free = false, p.w.now
			messages, _ := p.machine.Next(to.id)
			for _, message := range messages {
				free += p.w.transmit(link{p.host, to.host}, message)
			}
		})
	}
}
