package node

import (
	"time"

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
	s := Status{Digest: n.Vector().Digest(), Members: n.gossip.Members()}
	s.Counts, s.Figures, s.DistinctFigures = n.ledger.Counts(), n.ledger.Figures(), n.ledger.DistinctFigures()
	if err := n.Ready(); err != nil {
		s.Warnings = append(s.Warnings, err.Error())
	}
	if s.Unapplied > 0 {
		s.Warnings = append(s.Warnings, UnappliedWarning)
	}
	s.Warnings = append(s.Warnings, n.gossip.Warnings()...)
	return s
}

// Ready returns nil if the node has caught up and can write, and otherwise says why not.
func (n *Node) Ready() error {
	if err := n.queue.refusal(); err != nil {
		return err
	}
	if err := n.build.Load().unfinished(); err != nil {
		return err
	}
	if err := n.catchingUp(); err != nil {
		return err
	}
	if n.full.Load() {
		return ErrFull
	}
	return n.clockError()
}
