package node

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gdprank/crdt"
	"gdprank/gossip"
	"gdprank/node/gdp"
)

const (
	// maxSkew is how far a node's clock may be from most of its peers' while it takes writes.
	maxSkew = 5 * time.Minute
	// surveyTime is how long a survey waits for a peer's answer.
	surveyTime = 1500 * time.Millisecond
)

// UnappliedWarning explains a count of unapplied records.
const UnappliedWarning = "this node holds records that only a newer release can read, so its ranking may differ from its peers': upgrade it"

// ErrClock is wrapped by the refusal of a node whose clock is far from its peers'.
var ErrClock = errors.New("this node's clock is wrong")

// Status is what a node holds and whom it knows.
type Status struct {
	gdp.Counts
	Digest          crdt.Digest
	DistinctFigures int
	Members         []gossip.Member
	Warnings        []string
}

// Status returns the node's status. What it says of a peer is as old as their last exchange of digests.
func (n *Node) Status() Status {
	s := Status{Digest: n.gossip.Held().Digest(), Members: n.gossip.Members()}
	n.View(func(state *gdp.State) { s.Counts, s.DistinctFigures = state.Counts(), state.DistinctFigures() })
	if err := n.Ready(); err != nil {
		s.Warnings = append(s.Warnings, err.Error())
	}
	if s.Unapplied > 0 {
		s.Warnings = append(s.Warnings, UnappliedWarning)
	}
	s.Warnings = append(s.Warnings, n.gossip.Warnings()...)
	return s
}

// Survey exchanges digests with every live peer, and waits a moment for the answers.
func (n *Node) Survey(ctx context.Context) {
	select {
	case <-n.gossip.Survey():
	case <-time.After(surveyTime):
	case <-ctx.Done():
	}
}

// Ready returns nil if the node has caught up and can write, and otherwise says why not.
func (n *Node) Ready() error {
	if !n.gossip.CaughtUp() {
		return errors.New("this node is still catching up with its peers")
	}
	if n.full.Load() {
		return ErrFull
	}
	return n.clockError()
}

func (n *Node) clockError() error {
	ahead, skewed := n.gossip.Skew(maxSkew)
	if !skewed {
		return nil
	}
	way := "ahead of"
	if ahead < 0 {
		way = "behind"
	}
	return fmt.Errorf("%w: it is %s %s most of its peers', so it takes no writes; set the clock, or write to another node",
		ErrClock, ahead.Abs().Round(time.Second), way)
}
