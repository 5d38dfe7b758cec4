package node

import (
	"cmp"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"gdprank/crdt"
	"gdprank/gossip"
	"gdprank/node/ledger"
)

// UnappliedWarning explains a count of unapplied records.
const UnappliedWarning = "this node holds records that only a newer release can read, so its ranking may differ from its peers': upgrade it"

// Status is what a node holds and whom it knows.
type Status struct {
	ledger.Counts
	Digest          crdt.Digest
	Figures         int // registers that have a winner
	DistinctFigures int
	Members         []gossip.Member
	Warnings        []string
}

// statusPatience is how long a status waits for the writes under way.
const statusPatience = 250 * time.Millisecond

// Status returns the node's status. What it says of a peer is as old as their last exchange of digests.
//
// A write goes on even if its client hangs up. So that the status of a node whose clients have all stopped is
// final, it comes after the writes that were queued before it.
func (n *Node) Status() Status {
	n.queue.awaitServed(statusPatience)
	s := Status{Digest: n.Vector().Digest(), Members: n.source.Members()}
	s.Counts, s.Figures, s.DistinctFigures = n.ledger.Counts(), n.ledger.Figures(), n.ledger.DistinctFigures()
	if err := n.Ready(); err != nil {
		s.Warnings = append(s.Warnings, err.Error())
	}
	if since := n.OutOfTouch(); !since.IsZero() {
		s.Warnings = append(s.Warnings, "this node has been out of touch since "+since.Format(time.RFC3339)+", and may lack later writes")
	}
	if s.Unapplied > 0 {
		s.Warnings = append(s.Warnings, UnappliedWarning)
	}
	s.Warnings = append(s.Warnings, n.directory.damageWarnings()...)
	s.Warnings = append(s.Warnings, n.source.Warnings()...)
	return s
}

// Ready returns nil if the node has caught up and can write, and otherwise says why not.
func (n *Node) Ready() error {
	if err := cmp.Or(n.queue.refusal(), n.indexer.Progress(), n.source.CatchingUp()); err != nil {
		return err
	}
	if n.writer.full.Load() {
		return ErrFull
	}
	return n.clockError()
}

type metrics struct{ commit, save, arrival prometheus.Histogram }

func newMetrics() metrics {
	histogram := func(name, help string) prometheus.Histogram {
		return prometheus.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.00025, 4, 10)})
	}
	return metrics{
		histogram("gdprank_commit_duration_seconds", "Time of one transaction, its fsync included."),
		histogram("gdprank_index_save_duration_seconds", "Time to write the changes that have gathered to the index."),
		histogram("gdprank_record_arrival_seconds", "Time from a record's stamp on another node to its commit on this one."),
	}
}

// Describe implements [prometheus.Collector]. It describes nothing, since the series follow the members.
func (n *Node) Describe(chan<- *prometheus.Desc) {}

// Collect implements [prometheus.Collector].
func (n *Node) Collect(to chan<- prometheus.Metric) {
	to <- n.metrics.commit
	to <- n.metrics.save
	to <- n.metrics.arrival
	put := func(name, help string, value float64, labels prometheus.Labels) {
		kind := prometheus.GaugeValue
		if strings.HasSuffix(name, "_total") {
			kind = prometheus.CounterValue
		}
		if metric, err := prometheus.NewConstMetric(prometheus.NewDesc("gdprank_"+name, help, nil, labels), kind, value); err == nil {
			to <- metric // the only error is a peer's name that is not UTF-8
		}
	}

	counts := n.ledger.Counts()
	put("ingestions", "Ingestions held, retracted ones included.", float64(counts.Ingestions), nil)
	put("observations", "Observations held, retracted ones included.", float64(counts.Observations), nil)
	put("retractions", "Retracted ids.", float64(counts.Retractions), nil)
	put("unapplied_records", "Records that only a newer release can read.", float64(counts.Unapplied), nil)
	put("ready", "1 if the node has caught up and can write.", one(n.Ready() == nil), nil)
	put("disk_full", "1 while the disk has no room for a commit.", one(n.writer.full.Load()), nil)
	put("damaged_files", "Damaged stores that the node has healed from, and still keeps.", float64(len(n.directory.damageWarnings())), nil)
	put("out_of_touch", "1 while the node tells its readers that it is cut off.", one(!n.OutOfTouch().IsZero()), nil)
	n.collectReleases(put)
	n.source.collect(put)
}

// collectReleases gives the age of each board that has a release. It loads no board.
func (n *Node) collectReleases(put putMetric) {
	_ = n.ledger.Read(func(s *ledger.Snapshot) { // a scrape does not wait for the index to be built
		for _, board := range s.Boards() {
			if date, found := s.LastPublished(board); found {
				put("release_age_seconds", "Time since a board's newest release was published.", time.Since(date.Time()).Seconds(), prometheus.Labels{"board": board})
			}
		}
	})
}

func one(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
