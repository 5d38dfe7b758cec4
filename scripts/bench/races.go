package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type side struct {
	name string
	run  func(context.Context, time.Duration) result
}

// race runs all sides in turn, and compares each with each of the others' sides, round by round.
func (r *rig) race(ours, others []side) {
	sides := slices.Concat(ours, others)
	var s sheet
	for range *rounds {
		var results []result
		for _, side := range sides {
			results = append(results, side.run(r.ctx, *duration))
			time.Sleep(*duration / 6) // so that one side's work in the background does not slow the next
		}
		for i, got := range results {
			numbers := []float64{got.Rate, millis(quantile(got.Latencies, 0.99))}
			for _, other := range results[len(ours):] {
				numbers = append(numbers, got.Rate/other.Rate)
			}
			s.add(sides[i].name, "%.0f/s | %.1f ms"+strings.Repeat(" | %.2fx", len(others)), numbers...)
		}
	}
	header := []string{"Work", "Rate", "p99 of a request"}
	for _, other := range others {
		header = append(header, "Against "+other.name)
	}
	s.print(header...)
}

// waysToWrite are the ways in which 64 single writes can be in flight.
func (n *node) waysToWrite(replicas int) []side {
	query := ""
	if replicas > 0 {
		query = fmt.Sprint("?replicas=", replicas)
	}
	return []side{
		{"A request for each write", n.singles(query).runFor},
		{"One batch of 64", n.batches(query, 1, nil).runFor},
		{"Two batches of 32", n.batches(query, 2, nil).runFor},
		{"Go client, 64 goroutines", n.sends("", replicas).runFor},
		{"Go client with an outbox", n.sends(filepath.Join(n.rig.dir, "outbox"), replicas).runFor},
	}
}

func writes(r *rig) {
	r.printRedisVersion()
	n, scripted, bare := r.node(""), r.redis(), r.redis() // two, so that bare ZADD does not pay for the script's history
	r.race(n.waysToWrite(0), []side{
		{"Redis script, 64 connections", scripted.scripts(inFlight, 1).runFor},
		{"Redis script, a pipeline of 64", scripted.scripts(1, inFlight).runFor},
		{"Redis ZADD, 64 connections", bare.zadds(inFlight, 1, len(countries)).runFor},
		{"Redis ZADD, a pipeline of 64", bare.zadds(1, inFlight, len(countries)).runFor},
	})
	holdAll(n)
	scripted.holdsAll()
	bare.holdsAll()
}

func replicated(r *rig) {
	etcd, nodes := r.etcd(), r.cluster(3)
	r.race(nodes[0].waysToWrite(2), []side{{"etcd", etcd}})
	holdAll(nodes...)
}

func tables(r *rig) {
	r.printRedisVersion()
	n, redis := r.node(""), r.redis()
	r.race([]side{{"Figures in tables, 2 connections", n.tables().runFor}},
		[]side{{"Redis ZADD, 2 pipelines of 1,000", redis.zadds(2, 1000, tableFigures).runFor}})
	holdAll(n)
	redis.holdsAll()
}

func reads(r *rig) {
	r.printRedisVersion()
	n, redis := r.node(""), r.redis()
	n.writeTable()
	redis.zadds(1, 1000, tableCountries).run(r.ctx, patience, 10)
	command := appendCommand(nil, "ZREVRANGE", "gdp", "0", "9", "WITHSCORES")
	topTen := func(request []byte) []byte { return append(request, command...) }
	r.race([]side{{"Top ten, 64 connections", topTens(n.http).runFor}}, []side{
		{"Redis ZREVRANGE", redis.pipelines(inFlight, 1, nil, topTen).runFor},
		{"net/http doing nothing", topTens(r.floor()).runFor},
	})
}

func spread(r *rig) {
	const pause = 20 * time.Millisecond // the nodes are idle when a write comes
	alone, nodes := r.node(""), r.cluster(5)
	timeWrite := func(n *node, query string) float64 {
		time.Sleep(pause)
		return millis(timed(func() { n.write(query, string(appendAnyFigure(nil))) }))
	}
	var s sheet
	for range *rounds {
		var local, everywhere []float64
		for i := range 1 + int(*duration/pause/2) {
			local = append(local, timeWrite(alone, ""))
			everywhere = append(everywhere, timeWrite(nodes[i%5], "?replicas=5"))
		}
		const format = "%.2f ms | %.2f ms | %.2fx"
		s.add("A local write", format, median(local), quantile(local, 0.99), 1)
		s.add("Onto five disks", format, median(everywhere), quantile(everywhere, 0.99), median(everywhere)/median(local))
	}
	holdAll(alone)
	holdAll(nodes...)
	s.print("Write", "Median", "p99", "Against a local write")
}
