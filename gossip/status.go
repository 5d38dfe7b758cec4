package gossip

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gdprank/gossip/protocol"
)

// Stranded is not nil while a directory that has never been a member is in touch with none of its seeds,
// itself aside. It names each seed and the cause. When it is nil, it takes no lock.
func (g *Gossip) Stranded() error {
	if g.machine.Stage() != protocol.Stranded {
		return nil
	}
	return fmt.Errorf("this node has never joined its cluster, and cannot reach a seed: %s", strings.Join(g.joiner.seedFailures(), "; "))
}

// Healing is not nil while a node whose log has lost records has yet to get them back.
func (g *Gossip) Healing() error {
	if g.config.Remembered.Healing == 0 || g.machine.Stage() == protocol.CaughtUp {
		return nil
	}
	return errors.New("this node's store was damaged, and it serves no reads until it has caught up with its peers; " +
		"if they are gone for good, stop it and run gdprank salvage")
}

// CatchingUp says why the node may lack what its cluster holds. Once it is nil, it stays so.
func (g *Gossip) CatchingUp() error {
	if err := cmp.Or(g.Healing(), g.Stranded()); err != nil {
		return err
	}
	// A node that has once been ready must be ready if it restarts alone, so its directory is told first.
	readyAfterRestart := g.saved.Load() || g.config.Remembered.wasMember() || len(g.config.Seeds) == 0
	if g.machine.Stage() == protocol.CaughtUp && readyAfterRestart {
		return nil
	}
	for _, m := range g.Members() {
		if m.Agreement.Stranded {
			return fmt.Errorf("this node is still catching up, and its peer at %s cannot reach a seed of its own", m.Address)
		}
	}
	return errors.New("this node is still catching up with its peers")
}

// Lost returns when the node lost the last of its peers, if some may still take writes. Otherwise it is zero.
// One that said goodbye takes none, unless it is back under a key that this node lacks.
func (g *Gossip) Lost() time.Time {
	last, anyFailed := g.members.lastGone()
	if last.IsZero() || anyFailed || g.joiner.isLockedOut() {
		return last
	}
	return time.Time{}
}

// conflictTime is how long another node must claim this node's address before it cannot be an earlier run that crashed.
const conflictTime = 20 * time.Second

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
	for _, since := range t.addressConflicts {
		if time.Since(since) >= conflictTime {
			warnings = append(warnings, fmt.Sprintf("another node has this node's address, %s: give each its own with --advertise", t.self.Address))
		}
	}
	copies := map[string][]*peerRun{t.self.Directory: {{Member: t.self, heard: time.Now()}}}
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
