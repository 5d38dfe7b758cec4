package node

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"gdprank/crdt"
	"gdprank/gossip"
	"gdprank/node/mirror"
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

// Address returns the gossip address that peers use. A mirror has none.
func (n *Node) Address() string {
	if members := n.source.Members(); len(members) > 0 {
		return members[0].Address
	}
	return ""
}

// A member is the source of a node that belongs to a cluster.
type member struct {
	*gossip.Gossip
	logger *slog.Logger
}

func (n *Node) startMember(held crdt.Vector) (member, error) {
	saved := n.directory.saved()
	g, err := gossip.Start(gossip.Config{
		Name: saved.Name, Directory: saved.ID, Cluster: n.config.Cluster, Keys: n.config.Keys, Version: n.config.Version,
		Bind: n.config.Bind, Advertise: n.config.Advertise, Transport: n.config.Transport,
		Seeds: n.config.Seeds, Remembered: saved.Memory,
		Remember: func(memory gossip.Memory) {
			if err := n.directory.update(func(id *identity) { id.Memory = memory }); err != nil {
				n.config.Logger.Warn("cannot save the list of peers, so a restart may need --seed", "error", err)
			}
		},
		Log: n.store, Held: held, Arrived: n.queue.wake, Damaged: n.fail, Clock: n.config.Clock, Logger: n.config.Logger,
	})
	return member{g, n.config.Logger}, err
}

// Unreadable holds while the node heals, or is empty and has never reached its cluster.
func (g member) Unreadable() error {
	if err := g.Stranded(); err != nil && g.Protocol().Held().Beyond(nil) == 0 {
		return err
	}
	return g.Healing()
}

func (g member) Sources() []mirror.Source {
	return []mirror.Source{{Members: g.Directories(), Pending: g.CatchingUp() != nil, Lost: g.Lost()}}
}

// handOver gives peers a few seconds to take what only this node holds.
func (g member) handOver() {
	ctx, cancel := context.WithTimeout(context.Background(), handOverTime)
	defer cancel()
	expected := func(m gossip.Member) bool { return !m.Self && m.State != gossip.Left }
	if !g.HandOver(ctx) && slices.ContainsFunc(g.Members(), expected) {
		g.logger.Warn("stopping before any peer confirmed all records; they will spread when this node is back")
	}
}

// collect gives the metrics of traffic and members.
func (g member) collect(put putMetric) {
	traffic := g.Traffic()
	put("repair_rounds_total", "Digests sent to peers.", float64(traffic.Probes.Load()), nil)
	for direction, flow := range map[string]*gossip.Flow{"sent": &traffic.Sent, "received": &traffic.Received} {
		labels := prometheus.Labels{"direction": direction}
		put("gossip_messages_total", "Messages between this node and its peers.", float64(flow.Messages.Load()), labels)
		put("gossip_records_total", "Records in those messages.", float64(flow.Records.Load()), labels)
		put("gossip_bytes_total", "Bytes of those messages, before encryption.", float64(flow.Bytes.Load()), labels)
	}

	inState := map[string]float64{gossip.Alive: 0, gossip.Failed: 0, gossip.Left: 0}
	for _, m := range g.Members() {
		inState[m.State]++
		if m.Agreement.Timed {
			labels := prometheus.Labels{"peer": m.Name, "address": m.Address}
			put("peer_lag_records", "Records that a peer lacked at the last exchange of digests.", float64(m.Agreement.Behind), labels)
			put("peer_lead_records", "Records that only the peer had at the last exchange of digests.", float64(m.Agreement.Ahead), labels)
			put("peer_clock_offset_seconds", "A peer's clock less this node's.", m.Agreement.Offset.Seconds(), labels)
		}
	}
	for state, count := range inState {
		put("members", "Members by state, this node included.", count, prometheus.Labels{"state": state})
	}
}

// ProbePeers exchanges digests with every live peer, and waits a moment for the answers.
func (n *Node) ProbePeers(ctx context.Context) {
	select {
	case <-n.source.Protocol().ProbePeers():
	case <-time.After(probePatience):
	case <-ctx.Done():
	}
}

func (n *Node) clockError() error {
	ahead, skewed := n.source.Protocol().Skew(maxSkew)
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
