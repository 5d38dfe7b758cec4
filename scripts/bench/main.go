// Command bench measures gdprank beside Redis, etcd and a net/http handler that does nothing.
//
// It starts the real servers on loopback, each flushing to disk before it answers, runs each pair in turn, checks that
// every acknowledged write is there, and prints medians and ratios. It needs Linux, redis-server and etcd.
//
//	go run ./scripts/bench [-rounds 3] [-time 3s] [NAME...]
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

var (
	rounds   = flag.Int("rounds", 3, "how many times each side runs")
	duration = flag.Duration("time", 3*time.Second, "the length of one run")
	floorAt  = flag.String("floor", "", "serve the handler that does nothing at this address (used by the benchmark itself)")
)

type measure struct {
	name, needs, debian string
	run                 func(*rig)
}

var measures = []measure{
	{"writes", "redis-server", "redis-server", writes},
	{"replicated", "etcd", "etcd-server", replicated},
	{"tables", "redis-server", "redis-server", tables},
	{"reads", "redis-server", "redis-server", reads},
	{name: "spread", run: spread},
	{name: "figures", run: tenMillionFigures},
	{name: "singles", run: aMillionWrites},
}

func main() {
	if flag.Parse(); *floorAt != "" {
		fmt.Fprintln(os.Stderr, http.ListenAndServe(*floorAt, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})))
		return
	}
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(names []string) (err error) {
	for _, name := range names {
		if !slices.ContainsFunc(measures, func(m measure) bool { return m.name == name }) {
			return fmt.Errorf("%q is none of writes, replicated, tables, reads, spread, figures and singles", name)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := os.MkdirTemp("", "gdprank-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary := filepath.Join(dir, "gdprank")
	if said, err := exec.CommandContext(ctx, "go", "build", "-o", binary, "gdprank/cmd/gdprank").CombinedOutput(); err != nil {
		return fmt.Errorf("build gdprank: %w\n%s", err, said)
	}
	fmt.Printf("%d cores, %s, data under %s (set TMPDIR to measure another disk)\n", runtime.NumCPU(), runtime.Version(), os.TempDir())
	var missing error
	for _, m := range measures {
		if len(names) > 0 && !slices.Contains(names, m.name) {
			continue
		}
		fmt.Printf("\n%s\n", m.name)
		if _, err := exec.LookPath(cmp.Or(m.needs, "go")); err != nil {
			fmt.Printf("  skipped: %s is not on the PATH (Debian: apt-get install %s)\n", m.needs, m.debian)
			missing = fmt.Errorf("%s is missing", m.needs)
		} else if err := withRig(ctx, binary, m.run); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return missing
}

func median[T cmp.Ordered](values []T) T { return quantile(values, 0.5) }

func quantile[T cmp.Ordered](values []T, q float64) T {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)))]
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func ms(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1e3) }
