package simulator

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
	"gdprank/node/feed"
	"gdprank/node/gdp"
	"gdprank/node/mirror"
)

// following is what makes a host a mirror.
type following struct {
	upstreams []*host // by the number of the URL; one may move to another host
	memory    mirror.Memory
}

func (w *world) newMirror(name string, boards []string, upstreams ...*host) *host {
	h := &host{w: w, address: name, disk: w.newDisk(nil, ""), following: &following{upstreams: upstreams}}
	h.disk.boards = boards
	w.disks = w.disks[:len(w.disks)-1] // it is no replica
	return h
}

func (p *process) follow() {
	settings := mirror.Settings{Boards: p.disk.boards}
	for i := range p.following.upstreams {
		settings.URLs = append(settings.URLs, fmt.Sprint(p.address, "-upstream-", i))
		p.after(0, func() { p.ask(i) })
	}
	p.mirror = mirror.New(mirror.Config{
		Settings: settings, ID: p.disk.directory, Machine: p.machine, Clock: p.clock, Logger: slog.New(slog.DiscardHandler),
		Remembered: p.following.memory, Remember: func(memory mirror.Memory) { p.following.memory = memory },
	})
}

// ask plays one request to the i-th upstream, and then the next.
func (p *process) ask(i int) {
	w := p.w
	request, ok := p.mirror.Next(i)
	if !ok {
		p.after(50*time.Millisecond, func() { p.ask(i) })
		return
	}
	answer := func(page mirror.Page, err error) {
		p.after(w.latency+w.upTo(w.jitter), func() {
			p.mirror.Answered(i, page, err)
			p.ask(i)
		})
	}
	upstream, over := p.following.upstreams[i].process, w.now+request.Wait
	var wait func()
	wait = func() {
		switch {
		case upstream == nil || upstream.process != upstream || w.cut[link{p.host, upstream.host}] || w.chance(w.loss/10):
			answer(mirror.Page{}, errors.New("the connection is cut"))
		case upstream.shown.Beyond(request.After) == 0 && w.now < over:
			p.after(50*time.Millisecond, wait)
		default:
			answer(upstream.page(request), nil)
		}
	}
	p.after(w.latency, wait)
}

func (p *process) page(request mirror.Request) (page mirror.Page) {
	page.Sources = []mirror.Source{{Members: []string{"member"}, Pending: p.machine.Stage() != protocol.CaughtUp}}
	if p.mirror != nil {
		page.Sources = p.mirror.Sources()
	}
	page.Ahead = p.shown.Ahead(request.After)
	if request.Records {
		var err error
		page.Records, err = feed.New(p.disk).Records(request.After, p.shown, request.Boards, 1+p.w.IntN(4000))
		p.w.require(err == nil, "%s cannot read its log: %v", p.address, err)
	}
	return page
}

// addMirrors adds two that follow members and each other, one of a single board below them, and a leaf below that.
func addMirrors(w *world) (check func()) {
	left := w.newMirror("left", nil, w.hosts[0], w.hosts[1])
	right := w.newMirror("right", nil, w.anyHost(), left)
	left.following.upstreams = append(left.following.upstreams, right)
	edge := w.newMirror("edge", []string{gdp.DefaultBoard}, left, right)
	mirrors := []*host{left, right, edge, w.newMirror("leaf", edge.disk.boards, edge)}
	anyMirror := func() *host { return mirrors[w.IntN(len(mirrors))] }
	for _, h := range mirrors {
		w.after(w.upTo(stormTime/2), h.start)
	}
	for range 5 {
		w.after(w.upTo(stormTime), func() { w.checkRanking(anyMirror().process) })
		w.after(w.upTo(stormTime), func() { mirrors[w.IntN(2)].following.upstreams[0] = w.anyHost() })
		w.after(w.upTo(stormTime), func() {
			h := anyMirror()
			w.cut[link{h, h.following.upstreams[0]}] = true
		})
		w.after(w.upTo(stormTime), func() {
			h := anyMirror()
			h.process = nil
			w.after(w.upTo(2*time.Second), h.start)
		})
	}
	return func() {
		w.checkMirrorsCatchUp(mirrors)
		for _, h := range w.hosts {
			h.process = nil
		}
		w.run(time.Minute)
		for _, h := range mirrors {
			w.require(!h.process.mirror.Lost().IsZero() && h.process.mirror.CatchingUp() == nil, "%s does not know that its cluster is gone", h.address)
		}
	}
}

// checkMirrorsCatchUp allows a mirror more than its cluster holds: a record whose other disks were lost.
func (w *world) checkMirrorsCatchUp(mirrors []*host) {
	var all crdt.Vector
	for _, h := range slices.Concat(w.hosts, mirrors) {
		all.Join(h.disk.held)
	}
	for _, h := range mirrors {
		for end := w.now + healTime; ; w.run(250 * time.Millisecond) {
			if p := h.process; all.Beyond(p.shown) == 0 && p.mirror.CatchingUp() == nil && p.mirror.Lost().IsZero() {
				break
			}
			w.require(w.now < end, "%s stays behind, unready or out of touch: %v", h.address, h.process.mirror.CatchingUp())
		}
		w.checkRanking(h.process)
	}
}

func TestMirrorsFollowThroughEveryFaultAndALoopFoolsNone(t *testing.T) {
	for seed := range *seeds / 10 {
		if _, err := simulate(seed, addMirrors); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestNoMirrorIsReadyBeforeTheOneThatItFollows(t *testing.T) {
	w := newWorld(1, 1)
	down := &host{}
	parent := w.newMirror("parent", nil, w.hosts[0], down)
	child := w.newMirror("child", nil, parent)
	parent.start()
	child.start()
	if w.run(time.Minute); child.process.mirror.CatchingUp() == nil {
		t.Error("it is ready, though its upstream lacks a shard")
	}
	parent.following.upstreams[1] = w.hosts[0]
	if w.run(2 * time.Second); child.process.mirror.CatchingUp() != nil {
		t.Error(child.process.mirror.CatchingUp())
	}
}
