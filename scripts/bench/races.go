package main

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"strconv"
	"time"
)

const (
	connections = 64
	post        = "POST /v1/ingestions"
)

type side struct {
	name string
	*load
}

// race runs the sides in turn, and compares the first with each of the others, round by round.
func (r *rig) race(sides ...side) {
	rates, p99s := make([][]float64, len(sides)), make([][]time.Duration, len(sides))
	for range *rounds {
		for i, s := range sides {
			got := r.runFor(s.load)
			rates[i], p99s[i] = append(rates[i], got.rate), append(p99s[i], quantile(got.latencies, 0.99))
		}
	}
	for i, s := range sides {
		fmt.Printf("  %-28s %9.0f /s   p99 %9s", s.name, median(rates[i]), ms(median(p99s[i])))
		var ratios []float64
		for round, rate := range rates[i] {
			ratios = append(ratios, rates[0][round]/rate)
		}
		if i > 0 {
			fmt.Printf("   gdprank is %.2fx", median(ratios))
		}
		fmt.Println()
	}
}

func (r *rig) runFor(l *load) result {
	ctx, cancel := context.WithTimeout(r.ctx, *duration)
	defer cancel()
	got := l.run(ctx, math.MaxInt)
	check(r.ctx.Err())
	return got
}

// redisHolds checks that every acknowledged ZADD is there.
func (r *rig) redisHolds(writes *load) {
	sum, all := 0, redisLoad(writes.address, 1, 1, []string{"ZRANGE", "gdp", "0", "-1", "WITHSCORES"})
	all.reply = func(replies *bufio.Reader) error {
		return redisReplies(replies, 1, func(word []byte) {
			score, _ := strconv.Atoi(string(word)) // 0 for a member's name
			sum += score
		})
	}
	if all.run(r.ctx, 1); sum != writes.done {
		check(fmt.Errorf("of %d writes, Redis holds %d", writes.done, sum))
	}
}

func writes(r *rig) {
	n := r.node("")
	ours, theirs := httpLoad(n.http, connections, 1, post, singleWrites()...), redisLoad(r.redis(), connections, 1, zadds(240)...)
	r.race(side{"gdprank, single writes", ours}, side{"Redis ZADD", theirs}, side{"floor", httpLoad(r.floor(), connections, 1, post, singleWrites()...)})
	n.holds(ours.done)
	r.redisHolds(theirs)
}

func replicated(r *rig) {
	nodes, leader := r.cluster(3), r.etcd()
	ours := httpLoad(nodes[0].http, connections, 1, post+"?replicas=2", singleWrites()...)
	theirs := httpLoad(leader, connections, 1, "POST /v3/kv/put", `{"key": "REVVLzIwMjM=", "value": "NDQ1NjA4MTAxNjcwNS45Ng=="}`)
	r.race(side{"gdprank, replicas=2 of 3", ours}, side{"etcd, 3 members", theirs})
	var status etcdStatus
	if check(call("POST", leader, "/v3/maintenance/status", "{}", &status)); status.Header.Revision-1 != theirs.done {
		check(fmt.Errorf("of %d writes, etcd holds %d", theirs.done, status.Header.Revision-1))
	}
	body, figures := table(20, 10) // too large for a datagram, and small enough to come by the thousand
	large := httpLoad(nodes[0].http, connections, figures, post, body)
	for _, l := range []*load{ours, large} {
		before := dials()
		took := timed(func() { r.runFor(l) })
		fmt.Printf("  %.0f connections a second to each peer, under writes of %d figures\n", float64(dials()-before-connections)/2/took.Seconds(), l.figures)
	}
	for _, n := range nodes {
		n.holds(ours.done + large.done)
	}
}

func tables(r *rig) {
	n := r.node("")
	body, figures := table(175, 64)
	ours, theirs := httpLoad(n.http, 2, figures, post, body), redisLoad(r.redis(), 2, 1000, zadds(figures)...)
	r.race(side{"gdprank, figures in tables", ours}, side{"Redis ZADD, pipelined", theirs})
	n.holds(ours.done)
	r.redisHolds(theirs)
}

func reads(r *rig) {
	n, redis := r.node(""), r.redis()
	body, _ := table(175, 64)
	check(call("POST", n.http, "/v1/ingestions", body, nil))
	redisLoad(redis, 1, 175, zadds(175)...).run(r.ctx, 1)
	r.race(side{"gdprank, top ten", httpLoad(n.http, connections, 1, "GET /v1/ranking", "")},
		side{"Redis ZREVRANGE", redisLoad(redis, connections, 1, []string{"ZREVRANGE", "gdp", "0", "9", "WITHSCORES"})},
		side{"floor", httpLoad(r.floor(), connections, 1, "GET /v1/ranking", "")})
}

func spread(r *rig) {
	alone, nodes, bodies := r.node(""), r.cluster(5), singleWrites()
	var local, everywhere []time.Duration
	for i, body := range bodies {
		time.Sleep(20 * time.Millisecond)
		everywhere = append(everywhere, timed(func() { check(call("POST", nodes[i%5].http, "/v1/ingestions?replicas=5", body, nil)) }))
		time.Sleep(20 * time.Millisecond)
		local = append(local, timed(func() { check(call("POST", alone.http, "/v1/ingestions", body, nil)) }))
	}
	for _, n := range append(nodes, alone) {
		n.holds(len(bodies))
	}
	fmt.Printf("  one local write   %s, p99 %s\n  onto five disks   %s, p99 %s   %.2fx\n", ms(median(local)), ms(quantile(local, 0.99)),
		ms(median(everywhere)), ms(quantile(everywhere, 0.99)), median(everywhere).Seconds()/median(local).Seconds())
}
