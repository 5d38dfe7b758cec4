// Command bench measures gdprank beside Redis, etcd and a net/http handler that does nothing, and as its store grows.
//
// It starts the real servers on loopback, each flushing to disk before it answers, runs the sides in turn, checks that
// every acknowledged write is there, and prints medians and ratios as Markdown tables. It needs Linux and
// redis-server. It builds etcd from the module in ./etcd.
//
//	go run ./scripts/bench [-rounds 3] [-time 3s] [-scale 1] [PART...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"
)

var (
	rounds   = flag.Int("rounds", 3, "how many times each side runs")
	duration = flag.Duration("time", 3*time.Second, "the length of one run of a side")
	scale    = flag.Float64("scale", 1, "the size of the large stores: 1 is 40 million figures in tables, or a minute of single writes")
	mirrors  = flag.Int("mirrors", 1000, "the size of the tree of mirrors, if memory allows")
	floorAt  = flag.String("floor", "", "serve the handler that does nothing at this address (used by the benchmark itself)")
)

type part struct {
	name, about string
	run         func(*rig)
}

var parts = []part{
	{"writes", "single writes, 64 in flight, beside Redis doing the same job in a script, and bare ZADD", writes},
	{"replicated", "the same on three nodes with replicas=2, beside three etcd members", replicated},
	{"tables", "figures in CSV tables, beside Redis", tables},
	{"reads", "top-ten reads, beside Redis", reads},
	{"spread", "a write onto five disks, beside a local one", spread},
	{"ids", "batches under random ids, beside ids that sort by time", ids},
	{"grow-tables", "what a long history of tables costs", func(r *rig) { growth(r, inTables) }},
	{"grow-singles", "what a long history of batched single writes costs", func(r *rig) { growth(r, inSingles) }},
	{"mirror", "a new mirror's catch-up, beside a new member's", mirrorCatchUp},
	{"tree", "the time until a write can be read on every mirror of a tree", mirrorTree},
	{"routes", "each route and command, on a small store and on large ones", timeRoutes},
}

func main() {
	flag.Usage = usage
	flag.Parse()
	if *floorAt != "" {
		fmt.Fprintln(os.Stderr, http.ListenAndServe(*floorAt, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})))
		return
	}
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func usage() {
	fmt.Fprintln(os.Stderr, "Usage: bench [FLAG...] [PART...]\n\nParts, all of which run if none is named:")
	for _, p := range parts {
		fmt.Fprintf(os.Stderr, "  %-13s %s\n", p.name, p.about)
	}
	fmt.Fprintln(os.Stderr, "\nFlags:")
	flag.PrintDefaults()
}

// run goes on to the next part if one fails.
func run(names []string) error {
	if *rounds < 1 || *duration <= 0 || *scale <= 0 || *mirrors < 1 {
		return errors.New("-rounds, -time, -scale and -mirrors must be above zero")
	}
	for _, name := range names {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			return fmt.Errorf("%q is not a part: -help lists them, and flags go before them", name)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	dir, err := os.MkdirTemp("", "gdprank-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := withRig(ctx, dir, (*rig).buildGdprank); err != nil {
		return err
	}
	fmt.Printf("%d cores, %s, medians of %d rounds, data under %s (set TMPDIR to measure another disk)\n",
		runtime.NumCPU(), runtime.Version(), *rounds, os.TempDir())
	var failures []error
	for _, p := range parts {
		if ctx.Err() != nil || len(names) > 0 && !slices.Contains(names, p.name) {
			continue
		}
		fmt.Printf("\n## %s: %s\n\n", p.name, p.about)
		if err := withRig(ctx, dir, p.run); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
		}
	}
	return errors.Join(failures...)
}

// scaled applies -scale to a size.
func scaled[T int | time.Duration](size T) T { return max(1, T(float64(size)**scale)) }
