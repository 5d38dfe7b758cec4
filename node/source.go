package node

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"gdprank/crdt"
	"gdprank/gossip"
	"gdprank/gossip/protocol"
	"gdprank/node/mirror"
)

// A source is where a node gets the records of others: a [member] from its peers, a [follower] from its upstreams.
// It is all that the two kinds of node differ in while they run.
type source interface {
	// Protocol returns the machine whose arrivals the node commits.
	Protocol() *protocol.Machine
	// CatchingUp says why the node is not ready, and Unreadable why it should not even serve reads.
	CatchingUp() error
	Unreadable() error
	// Lost returns since when the node has been cut off from a cluster, or zero.
	Lost() time.Time
	Sources() []mirror.Source
	Members() []gossip.Member
	Warnings() []string
	collect(put putMetric)
	// handOver comes before the writer stops, and Stop after.
	handOver()
	Stop()
}

type putMetric func(name, help string, value float64, labels prometheus.Labels)

// outOfTouchAfter is how long a node is cut off before it tells its readers.
const outOfTouchAfter = 10 * time.Second

// OutOfTouch returns since when the node may have missed writes, or zero if it is in touch or has only just lost it.
func (n *Node) OutOfTouch() time.Time {
	if lost := n.source.Lost(); !lost.IsZero() && n.Now().Sub(lost) >= outOfTouchAfter {
		return lost.UTC().Truncate(time.Second)
	}
	return time.Time{}
}

// Mirrors returns what the node follows. It has no URLs if the node is a member.
func (n *Node) Mirrors() mirror.Settings { return n.config.Mirror }

// recordsBudget is about the most bytes of records in a page for a mirror.
const recordsBudget = 512 << 10

// Page answers a mirror's request, without waiting. It does so even if the node is not ready, and says that in the
// page, or mirrors in a loop would wait for each other. The node must hold the request's boards.
func (n *Node) Page(request mirror.Request) (page mirror.Page, err error) {
	page.Sources = n.source.Sources() // first, so that the records are all that it vouches for
	held := n.Vector()
	page.Ahead = held.Ahead(request.After)
	if request.Records {
		page.Records, err = n.feed.Records(request.After, held, request.Boards, recordsBudget)
	}
	return page, err
}

// A follower is the source of a mirror.
type follower struct {
	*mirror.Mirror
	machine *protocol.Machine
	urls    []string
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func (n *Node) startFollower(held crdt.Vector) *follower {
	saved := n.directory.saved()
	ctx, cancel := context.WithCancel(context.Background())
	f := &follower{urls: n.config.Mirror.URLs, cancel: cancel}
	f.machine = protocol.New(protocol.Config{Held: held, Clock: n.config.Clock, Arrived: n.queue.wake})
	f.Mirror = mirror.New(mirror.Config{
		Settings: n.config.Mirror, ID: saved.ID, Machine: f.machine, Clock: n.config.Clock, Logger: n.config.Logger,
		Remembered: *saved.Mirror,
		Remember: func(memory mirror.Memory) {
			if err := n.directory.update(func(id *identity) { id.Mirror = &memory }); err != nil {
				n.config.Logger.Warn("cannot save that this mirror has caught up, so a restart may need every upstream", "error", err)
			}
		},
	})
	f.running.Go(func() { f.Follow(ctx) })
	return f
}

func (f *follower) Protocol() *protocol.Machine { return f.machine }

// Unreadable holds until the mirror is ready: what it lacks may be a whole shard, or a retraction.
func (f *follower) Unreadable() error { return f.CatchingUp() }

func (f *follower) Members() []gossip.Member { return nil }

func (f *follower) Warnings() (warnings []string) {
	for i, err := range f.Failures() {
		if err != nil && f.CatchingUp() == nil { // or else that has said it
			warnings = append(warnings, fmt.Sprintf("this mirror cannot follow %s: %v", f.urls[i], err))
		}
	}
	return warnings
}

func (f *follower) collect(put putMetric) {
	put("mirror_records_total", "Records that upstreams have sent.", float64(f.Fetched()), nil)
	for i, err := range f.Failures() {
		put("mirror_upstream_up", "1 while an upstream answers, and has caught up itself.", one(err == nil), prometheus.Labels{"url": f.urls[i]})
	}
}

// handOver only ends the fetching, since a mirror holds nothing of its own.
func (f *follower) handOver() { f.cancel() }

func (f *follower) Stop() { f.running.Wait() }
