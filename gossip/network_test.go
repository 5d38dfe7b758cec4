package gossip

import (
	"bytes"
	"errors"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/memberlist"
)

// What the kernel would add to a datagram, and to a whole connection of a few segments.
const udpOverhead, tcpOverhead = 28, 300

// A network carries memberlist's traffic in memory, so that it runs in virtual time.
type network struct {
	mu    sync.Mutex
	ports map[string]*port
	cut   func(from, to netip.AddrPort) bool
}

// A port is a [memberlist.Transport].
type port struct {
	net         *network
	address     netip.AddrPort
	packets     chan *memberlist.Packet
	streams     chan net.Conn
	sent, dials atomic.Int64
}

func (n *network) open(address netip.AddrPort) *port {
	n.mu.Lock()
	defer n.mu.Unlock()
	p := &port{net: n, address: address, packets: make(chan *memberlist.Packet, 1024), streams: make(chan net.Conn, 128)}
	n.ports[address.String()] = p
	return p
}

func (n *network) split(cut func(from, to netip.AddrPort) bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.cut = cut
}

func (p *port) route(address string) *port {
	p.net.mu.Lock()
	defer p.net.mu.Unlock()
	to := p.net.ports[address]
	if to == nil || p.net.ports[p.address.String()] != p || p.net.cut != nil && p.net.cut(p.address, to.address) {
		return nil
	}
	return to
}

func (p *port) FinalAdvertiseAddr(ip string, port int) (net.IP, int, error) {
	if ip != "" {
		return net.ParseIP(ip).To4(), port, nil
	}
	return p.address.Addr().AsSlice(), int(p.address.Port()), nil
}

func (p *port) PacketCh() <-chan *memberlist.Packet { return p.packets }
func (p *port) StreamCh() <-chan net.Conn           { return p.streams }

func (p *port) WriteTo(b []byte, address string) (time.Time, error) {
	p.sent.Add(int64(len(b) + udpOverhead))
	if to := p.route(address); to != nil {
		select {
		case to.packets <- &memberlist.Packet{Buf: bytes.Clone(b), From: net.UDPAddrFromAddrPort(p.address), Timestamp: time.Now()}:
		default:
		}
	}
	return time.Now(), nil
}

func (p *port) DialTimeout(address string, timeout time.Duration) (net.Conn, error) {
	p.dials.Add(1)
	p.sent.Add(tcpOverhead)
	to := p.route(address)
	if to == nil {
		time.Sleep(timeout) // virtual
		return nil, errors.New("dial: i/o timeout")
	}
	to.sent.Add(tcpOverhead)
	near, far := net.Pipe()
	select {
	case to.streams <- counted{far, to}:
		return counted{near, p}, nil
	default:
		return nil, errors.New("dial: connection refused")
	}
}

// Shutdown unplugs the port, which alone is how a crash looks to the others.
func (p *port) Shutdown() error {
	p.net.mu.Lock()
	defer p.net.mu.Unlock()
	if p.net.ports[p.address.String()] == p {
		delete(p.net.ports, p.address.String())
	}
	return nil
}

type counted struct {
	net.Conn
	owner *port
}

func (c counted) Write(b []byte) (int, error) {
	c.owner.sent.Add(int64(len(b)))
	return c.Conn.Write(b)
}

// A transcript gathers a log.
type transcript struct {
	mu sync.Mutex
	bytes.Buffer
}

func (t *transcript) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.Buffer.Write(b)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.Buffer.String()
}
