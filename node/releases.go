package node

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"gdprank/node/gdp"
	"gdprank/node/ledger"
)

// maxSourcesScanned bounds a scrape when a producer gives each write a source of its own. Known publishers come first.
const maxSourcesScanned = 1000

// collectReleases gives the age of each board that has a figure with a date and a source. It loads no board.
func (n *Node) collectReleases(put func(name, help string, value float64, labels prometheus.Labels)) {
	newest := map[string]gdp.Date{}
	err := n.ledger.Read(func(s *ledger.Snapshot) {
		for _, board := range s.Boards() {
			scanned := 0
			for source := range s.Sources(board) {
				newest[board] = max(newest[board], source.AsOf)
				if scanned++; scanned == maxSourcesScanned {
					break
				}
			}
		}
	})
	for board, date := range newest {
		if err == nil && date != gdp.Undated { // a scrape does not wait for the index to be built
			put("release_age_seconds", "Time since a board's newest release was published.", time.Since(date.Time()).Seconds(), prometheus.Labels{"board": board})
		}
	}
}
