package wire

import "time"

// Status is what a node holds and whom it knows.
type Status struct {
	Name            string   `json:"name"`
	Cluster         string   `json:"cluster"`
	Version         string   `json:"version"`
	Digest          string   `json:"digest"`
	Ingestions      int      `json:"ingestions"`
	Observations    int      `json:"observations"`
	Retractions     int      `json:"retractions"`
	Withdrawals     int      `json:"withdrawals"`
	Figures         int      `json:"figures"` // registers that have a winner now, on all boards
	Unapplied       int      `json:"unapplied"`
	DistinctFigures int      `json:"distinct_figures"`
	Members         []Member `json:"members"`
	Warnings        []string `json:"warnings"`

	OutOfTouch time.Time `json:"out_of_touch,omitzero"` // as in [OutOfTouchHeader]
	Mirror     *Mirror   `json:"mirror,omitzero"`       // nil for a member
}

// A Mirror says what a node follows.
type Mirror struct {
	Upstreams []string `json:"upstreams"`
	Boards    []string `json:"boards,omitempty"` // if it holds only these
}

// A Member is a node of the cluster, compared with the one that answers.
type Member struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	State   string `json:"state"` // alive, failed or left
	Self    bool   `json:"self"`
	Version string `json:"version"` // empty if it has not said
	// Agrees is null for a member that is gone or did not answer.
	Agrees      *bool    `json:"agrees"`
	Behind      uint64   `json:"behind"` // records that it lacks
	Ahead       uint64   `json:"ahead"`  // records that it has and the answering node lacks
	ClockOffset *float64 `json:"clock_offset_seconds"`
}
