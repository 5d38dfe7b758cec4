package gossip

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/netip"
	"strings"
	"time"

	"github.com/hashicorp/memberlist"
	"golang.org/x/time/rate"

	"gdprank/gossip/protocol"
)

const (
	dialTimeout = 2 * time.Second
	// streamTimeout bounds one message over TCP. The largest takes that long at 3.4 Mbit/s.
	streamTimeout = 30 * time.Second
	// memberlist dials for each stream, and a closed connection holds its port for a minute.
	streamsPerSecond = 60
	streamBurst      = 20
)

func listen(address netip.AddrPort, logger *log.Logger) (transport memberlist.Transport, err error) {
	config := &memberlist.NetTransportConfig{BindAddrs: []string{address.Addr().String()}, BindPort: int(address.Port()), Logger: logger}
	for range 10 { // a port that the system picks for TCP may be taken for UDP
		if transport, err = memberlist.NewNetTransport(config); err == nil {
			return transport, nil
		}
	}
	return nil, fmt.Errorf("cannot listen for gossip on %s: %s; choose another address with --gossip", address, causeOf(err))
}

// causeOf returns the innermost part of an error that memberlist has flattened to text.
func causeOf(err error) string {
	text := strings.TrimSpace(err.Error())
	return strings.TrimSpace(text[strings.LastIndex(text, ": ")+1:])
}

// deadlined gives up on a peer that accepts no connection or reads no bytes. memberlist would write for ever.
type deadlined struct{ memberlist.Transport }

func (t deadlined) DialTimeout(address string, timeout time.Duration) (net.Conn, error) {
	conn, err := t.Transport.DialTimeout(address, min(timeout, dialTimeout))
	if err != nil {
		return nil, unreachable{err}
	}
	_ = conn.SetDeadline(time.Now().Add(streamTimeout))
	return conn, nil
}

// unreachable marks a failed dial in a way that survives memberlist, which flattens errors to text.
type unreachable struct{ error }

const unreachableMark = "unreachable: "

func (u unreachable) Error() string { return unreachableMark + u.error.Error() }

// send carries what the machine owes one peer, one message at a time, until ctx ends.
// A failed send is dropped: only a peer's answer counts, and repair makes up for the rest.
func (g *Gossip) send(ctx context.Context, id protocol.ID, node *memberlist.Node, wake <-chan struct{}) {
	streams := rate.NewLimiter(streamsPerSecond, streamBurst)
	select {
	case <-g.created:
	case <-ctx.Done():
	}
	for {
		select {
		case <-wake:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return
		}
		messages, err := g.Next(id)
		if err != nil {
			g.config.Damaged(err)
		}
		for _, message := range messages {
			encoded := message.Encode()
			if !message.Stream {
				err = g.list.SendBestEffort(node, encoded)
			} else if err = streams.Wait(ctx); err == nil {
				err = g.list.SendReliable(node, encoded)
			}
			if err != nil {
				g.config.Logger.Debug("a send failed", "address", node.Address(), "error", err)
				continue
			}
			g.Traffic.Sent.add(message.Message, len(encoded))
			if message.Kind == protocol.Probe {
				g.Traffic.Probes.Add(1)
			}
		}
	}
}
