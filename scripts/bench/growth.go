package main

import (
	"context"
	"fmt"
	"math"
	"time"

	"golang.org/x/sync/errgroup"
)

// grow loads a node, then compares it with an empty one, and reports what its history costs.
func (r *rig) grow(loadOf func(*node) *load, figures int) *node {
	n := r.node("")
	l := loadOf(n)
	each := figures/l.figures/l.connections + 1
	loading := timed(func() { l.run(r.ctx, each) })
	n.holds(l.done)
	fmt.Printf("  %d figures loaded in %.1f s; each takes %d B of memory and %d B of disk\n", l.done, loading.Seconds(), n.memory()/l.done, n.disk()/l.done)

	kill(n.cmd)
	restart := timed(n.start)
	var fresh *node
	catchUp := timed(func() { fresh = r.node(n.gossip) })
	if fresh.status().Digest != n.status().Digest {
		check(fmt.Errorf("the new node is ready with %d figures", fresh.status().Observations))
	}
	kill(fresh.cmd)
	fmt.Printf("  restart %.2f s, %.2fx the load time; a new node's catch-up %.2f s, %.2fx\n",
		restart.Seconds(), restart.Seconds()/loading.Seconds(), catchUp.Seconds(), catchUp.Seconds()/loading.Seconds())
	r.readsDuring("a new node catches up", n, func() { fresh = r.node(n.gossip) })
	kill(fresh.cmd)
	r.await("the node is alone", func() bool {
		members := n.status().Members
		return members[1].State != "alive" && members[2].State != "alive"
	})

	var ratios []float64
	for range *rounds {
		empty := r.node("")
		ratios = append(ratios, l.run(r.ctx, each/10).rate/loadOf(empty).run(r.ctx, each/10).rate)
		kill(empty.cmd)
	}
	n.holds(l.done)
	fmt.Printf("  it then takes figures at %.2fx the rate of an empty node\n", median(ratios))
	return n
}

// readsDuring reads the top ten, one read after another, for as long as some work takes.
func (r *rig) readsDuring(what string, n *node, work func()) {
	ctx, cancel := context.WithCancel(r.ctx)
	var reads []time.Duration
	var reader errgroup.Group
	reader.Go(func() (err error) {
		for ; err == nil && (ctx.Err() == nil || reads == nil); time.Sleep(time.Millisecond) {
			reads = append(reads, timed(func() { err = call("GET", n.http, "/v1/ranking", "", nil) }))
		}
		return err
	})
	defer cancel()
	work()
	cancel()
	check(reader.Wait())
	fmt.Printf("  while %s, %d reads: p99 %s, worst %s\n", what, len(reads), ms(quantile(reads, 0.99)), ms(quantile(reads, math.Nextafter(1, 0))))
}

func tenMillionFigures(r *rig) {
	body, figures := table(175, 64)
	n := r.grow(func(n *node) *load { return httpLoad(n.http, 2, figures, post, body) }, 10_000_000)
	large, figures := table(240, 220)
	for _, step := range []struct{ verb, method, body string }{{"loaded", "PUT", large}, {"undone", "DELETE", ""}} {
		r.readsDuring(fmt.Sprintf("tables of %d figures are %s", figures, step.verb), n, func() {
			for i := range 40 {
				check(call(step.method, n.http, fmt.Sprint("/v1/ingestions/large-", i), step.body, nil))
			}
		})
	}
}

func aMillionWrites(r *rig) {
	body := singleWrites()[0] // all to one register
	full := r.grow(func(n *node) *load { return httpLoad(n.http, connections, 1, post, body) }, 1_000_000)
	undos := map[*node][]time.Duration{}
	empty := r.node("")
	for i := range 400 {
		n, path := []*node{full, empty}[i%2], fmt.Sprint("/v1/ingestions/undo-", i)
		check(call("PUT", n.http, path, body, nil))
		undos[n] = append(undos[n], timed(func() { check(call("DELETE", n.http, path, "", nil)) }))
	}
	fmt.Printf("  undoing one write takes %s, %.2fx the time on an empty node\n", ms(median(undos[full])), median(undos[full]).Seconds()/median(undos[empty]).Seconds())
}
