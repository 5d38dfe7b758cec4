package node

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gdprank/crdt"
	"gdprank/gossip"
)

// handOverTime is how long a stopping node gives its peers to take what only it holds.
const handOverTime = 3 * time.Second

const (
	// maxSkew is how far a node's clock may be from most of its peers' while it takes writes.
	maxSkew = 5 * time.Minute
	// probePatience is how long ProbePeers waits for a peer's answer.
	probePatience = 1500 * time.Millisecond
)

// ErrClock is wrapped by the refusal of a node whose clock is far from its peers'.
var ErrClock = errors.New("this node's clock is wrong")

func (n *Node) gossipConfig(held crdt.Vector) gossip.Config {
	saved := n.directory.saved()
	return gossip.Config{
		Name: saved.Name, Directory: saved.ID, Cluster: n.config.Cluster, Keys: n.config.Keys, Version: n.config.Version,
		Bind: n.config.Bind, Advertise: n.config.Advertise, Transport: n.config.Transport,
		Seeds: n.config.Seeds, Remembered: saved.Memory,
		Remember: func(memory gossip.Memory) {
			if err := n.directory.update(func(id *identity) { id.Memory = memory }); err != nil {
				n.config.Logger.Warn("cannot save the list of peers, so a restart may need --seed", "error", err)
			}
		},
		Log: n.store, Held: held, Arrived: n.queue.wake, Damaged: n.fail, Clock: n.config.Clock, Logger: n.config.Logger,
	}
}

// Address returns the gossip address that peers use.
func (n *Node) Address() string { return n.gossip.Members()[0].Address }

// handOver gives peers a few seconds to take what only this node holds.
func (n *Node) handOver() {
	ctx, cancel := context.WithTimeout(context.Background(), handOverTime)
	defer cancel()
	expected := func(m gossip.Member) bool { return !m.Self && m.State != gossip.Left }
	if !n.gossip.HandOver(ctx) && slices.ContainsFunc(n.gossip.Members(), expected) {
		n.config.Logger.Warn("stopping before any peer confirmed all records; they will spread when this node is back")
	}
}

// ProbePeers exchanges digests with every live peer, and waits a moment for the answers.
func (n *Node) ProbePeers(ctx context.Context) {
	select {
	case <-n.gossip.Protocol().ProbePeers():
	case <-time.After(probePatience):
	case <-ctx.Done():
	}
}

func (n *Node) clockError() error {
	ahead, skewed := n.gossip.Protocol().Skew(maxSkew)
	if !skewed {
		return nil
	}
	way := "ahead of"
	if ahead < 0 {
		way = "behind"
	}
	return fmt.Errorf("%w: it is %s %s most of its peers', so it takes no writes; set the clock, or write to another node",
		ErrClock, ahead.Abs().Round(time.Second), way)
}
