package gossip

import (
	"fmt"
	"slices"
	"time"
)

// rivalTime is how long another node must claim this node's address before it cannot be an earlier run that crashed.
const rivalTime = 20 * time.Second

// Warnings says what is wrong with the cluster's set-up, and will stay so until a person mends it.
func (g *Gossip) Warnings() []string {
	warnings := g.misconfigurations()
	if g.CatchingUp() == nil && g.members.alone() && g.joiner.missesASeed() {
		warnings = append(warnings, "this node has joined none of its seeds, so it ranks only what it holds itself; its log says why")
	}
	return warnings
}

func (g *Gossip) misconfigurations() (warnings []string) {
	agreements, t := g.machine.Agreements(), g.members
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, since := range t.rivals {
		if time.Since(since) >= rivalTime {
			warnings = append(warnings, fmt.Sprintf("another node has this node's address, %s: give each its own with --advertise", t.self.Address))
		}
	}
	copies := map[string][]*process{t.self.Directory: {{Member: t.self, heard: time.Now()}}}
	for id, p := range t.alive {
		if p.Started == 0 { // only the first release does not say when it started
			warnings = append(warnings, fmt.Sprintf("the node at %s runs the first release, whose messages this one cannot read: "+
				"upgrade it, or its writes stay on it", p.Address))
		} else if agreements[id].Mute {
			warnings = append(warnings, fmt.Sprintf("the node at %s is a member but does not answer: "+
				"check --advertise on both nodes, and that each can reach the other's address", p.Address))
		}
		for _, other := range copies[p.Directory] {
			if p.heard.After(other.joined) && other.heard.After(p.joined) { // so neither is the other's earlier run
				warnings = append(warnings, fmt.Sprintf("the nodes at %s and %s run on copies of one data directory, so they count as one replica: "+
					"stop one, delete its node.json, and start it with --seed", min(p.Address, other.Address), max(p.Address, other.Address)))
			}
		}
		copies[p.Directory] = append(copies[p.Directory], p)
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// warn logs each misconfiguration when it appears.
func (g *Gossip) warn() {
	var told []string
	for g.pause(2 * time.Second) {
		warnings := g.misconfigurations()
		for _, warning := range warnings {
			if !slices.Contains(told, warning) {
				g.config.Logger.Warn(warning)
			}
		}
		told = warnings
	}
}
