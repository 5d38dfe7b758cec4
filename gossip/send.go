package gossip

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/hashicorp/memberlist"
	"golang.org/x/time/rate"

	"gdprank/gossip/protocol"
)

// memberlist dials for each stream, and a closed connection holds its port for a minute.
const (
	streamsPerSecond = 60
	streamBurst      = 20
)

// Traffic counts what the protocol has sent and received.
type Traffic struct {
	Sent, Received Flow
	Probes         atomic.Uint64
}

// A Flow counts one direction of traffic.
type Flow struct{ Messages, Records, Bytes atomic.Uint64 }

func (f *Flow) add(message protocol.Message, size int) {
	f.Messages.Add(1)
	f.Records.Add(uint64(len(message.Records)))
	f.Bytes.Add(uint64(size))
}

// Traffic returns the counters, which go on counting.
func (g *Gossip) Traffic() *Traffic { return &g.traffic }

// send carries what the machine owes one peer, one message at a time, until ctx ends.
// A failed send is dropped: only a peer's answer counts, and repair makes up for the rest.
func (g *Gossip) send(ctx context.Context, id protocol.ID, node *memberlist.Node, wake, wakeSoon <-chan struct{}) {
	streams := rate.NewLimiter(streamsPerSecond, streamBurst)
	select {
	case <-g.created:
	case <-ctx.Done():
	}
	var pause <-chan time.Time // not nil for PushEvery after a wakeSoon, during which the next must wait
	for {
		soon := wakeSoon
		if pause != nil {
			soon = nil
		}
		select {
		case <-wake:
		case <-soon:
			pause = time.After(protocol.PushEvery)
		case <-pause:
			pause = nil
			continue
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return
		}
		messages, err := g.machine.Next(id)
		if err != nil {
			g.config.Damaged(err)
		}
		for _, message := range messages {
			if message.Stream && streams.Wait(ctx) != nil {
				return
			}
			g.transmit(node, message)
		}
	}
}

func (g *Gossip) transmit(node *memberlist.Node, message protocol.Outgoing) {
	encoded := message.Encode()
	send := g.list.SendBestEffort
	if message.Stream {
		send = g.list.SendReliable
	}
	if err := send(node, encoded); err != nil {
		g.config.Logger.Debug("a send failed", "address", node.Address(), "error", err)
		return
	}
	g.traffic.Sent.add(message.Message, len(encoded))
	if message.Kind == protocol.Probe {
		g.traffic.Probes.Add(1)
	}
}
