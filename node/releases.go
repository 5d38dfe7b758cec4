package node

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"gdprank/node/ledger"
)

// collectReleases gives the age of each board that has a release. It loads no board.
func (n *Node) collectReleases(put func(name, help string, value float64, labels prometheus.Labels)) {
	_ = n.ledger.Read(func(s *ledger.Snapshot) { // a scrape does not wait for the index to be built
		for _, board := range s.Boards() {
			if date, found := s.LastPublished(board); found {
				put("release_age_seconds", "Time since a board's newest release was published.", time.Since(date.Time()).Seconds(), prometheus.Labels{"board": board})
			}
		}
	})
}
