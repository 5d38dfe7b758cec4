package main

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"gdprank/node/wire"
)

const (
	fanOut      = 32
	spareMemory = 1 << 20 // KiB, which a tree leaves free
)

func (r *rig) mirror(upstream *node) *node {
	n := &node{rig: r, http: freeAddress(), upstream: upstream, data: must(os.MkdirTemp(r.dir, ""))}
	n.start()
	return n
}

func mirrorCatchUp(r *rig) {
	var s sheet
	for _, h := range []history{inTables, inSingles} {
		r.apart(func(r *rig) {
			n := r.node("")
			figures := n.fill(h).figures
			catchUp := func(start func() *node) float64 {
				var fresh *node
				took := timed(func() { fresh = start() })
				holdAll(n, fresh)
				fresh.stop()
				check(os.RemoveAll(fresh.data))
				return took.Seconds()
			}
			for range *rounds {
				member, mirror := catchUp(func() *node { return r.node(n.gossip) }), catchUp(func() *node { return r.mirror(n) })
				s.add(h.name, "%.0f | %.2f s | %.2f s | %.2fx", figures, member, mirror, mirror/member)
			}
		})
	}
	s.print("History", "Figures", "A member", "A mirror", "Against the member")
}

// mirrorTree has a read wait on every mirror, and times each from the sending of the write that it waits for.
func mirrorTree(r *rig) {
	tree := []*node{r.node("")}
	tree[0].writeTable()
	for len(tree) <= *mirrors && availableMemory() > spareMemory {
		tree = append(tree, r.mirror(tree[(len(tree)-1)/fanOut]))
	}
	var s sheet
	for range *rounds {
		id, read := wire.NewID(), make([]time.Time, len(tree))
		var readers errgroup.Group
		for i, n := range tree {
			readers.Go(func() error {
				defer func() { read[i] = time.Now() }()
				return n.call("GET", "/v1/ranking?wait=1m&after="+id, "", nil)
			})
		}
		time.Sleep(*duration) // for the reads to arrive
		sent := time.Now()
		check(tree[0].call("PUT", "/v1/ingestions/"+id+"?force=true", `{"country": "KEN", "gdp": 1e11}`, nil))
		check(readers.Wait())
		var lags []float64
		for _, at := range read {
			lags = append(lags, millis(at.Sub(sent)))
		}
		s.add(strconv.Itoa(len(tree)-1), "%.0f ms | %.0f ms | %.0f MiB", median(lags), slices.Max(lags), tree[len(tree)-1].memory())
	}
	s.print("Mirrors", "Read on half", "Read on all", "Memory of a leaf")
}

// availableMemory is in KiB.
func availableMemory() int {
	return must(strconv.Atoi(string(regexp.MustCompile(`MemAvailable:\s+(\d+)`).FindSubmatch(must(os.ReadFile("/proc/meminfo")))[1])))
}
