package bounds

import (
	"context"
	"net/http"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"

	"gdprank/node/wire"
)

// The sizes of the limits, and the times that a client is given.
const (
	MaxWrites       = 4096 // under way
	maxWaitingReads = 4096
	maxStreams      = 1024 // open event streams
	maxDownloads    = 8    // exports under way
	maxBackups      = 8
	MaxBodyBytes    = 128 << 20 // of all bodies in flight
	maxLines        = 40_000    // of the short batches under way, and of the long ones
	shortBatch      = 1000
	queueTime       = 5 * time.Second
	readQueueTime   = 2 * time.Second  // not 0, or refused readers would come back at once and crowd out the writes
	requestTime     = 15 * time.Second // for the headers and a small body to arrive
	idleTime        = 2 * time.Minute  // between two requests on a connection
)

// Limits bound what requests can hold at once, so that overload gives 503 and memory stays flat.
type Limits struct {
	Writes, Reads, WaitingReads, Streams, Downloads, Backups, Bodies, Parsers Limit

	shortLines, longLines Limit

	// unfinished is the part of bodies that may be held by uploads which will ask for more.
	unfinished *semaphore.Weighted
}

// NewLimits returns the limits of one server, none of them taken.
func NewLimits() *Limits {
	return &Limits{
		Writes:       Limit{semaphore.NewWeighted(MaxWrites), 0, "writes", writeClaim},
		Reads:        Limit{semaphore.NewWeighted(int64(max(runtime.GOMAXPROCS(0)-1, 1))), readQueueTime, "reads", readClaim},
		WaitingReads: Limit{semaphore.NewWeighted(maxWaitingReads), 0, "reads that wait", readClaim},
		Streams:      Limit{semaphore.NewWeighted(maxStreams), 0, "open streams", readClaim},
		Downloads:    Limit{semaphore.NewWeighted(maxDownloads), queueTime, "downloads", readClaim},
		Backups:      Limit{semaphore.NewWeighted(maxBackups), queueTime, "backups", writeClaim},
		Bodies:       Limit{semaphore.NewWeighted(MaxBodyBytes), queueTime, "uploads", writeClaim},
		Parsers:      Limit{semaphore.NewWeighted(int64(min(runtime.NumCPU(), 4))), 6 * queueTime, "files to read", writeClaim},

		shortLines: Limit{semaphore.NewWeighted(maxLines), queueTime, "batches", writeClaim},
		longLines:  Limit{semaphore.NewWeighted(maxLines), 6 * queueTime, "long batches", writeClaim},

		unfinished: semaphore.NewWeighted(MaxBodyBytes - wire.MaxBody),
	}
}

// Lines returns the limit from which a batch takes its number of lines. A short batch never waits behind long ones.
func (l *Limits) Lines(lines int) *Limit {
	if lines <= shortBatch {
		return &l.shortLines
	}
	return &l.longLines
}

// A Limit is one thing that requests take shares of.
type Limit struct {
	*semaphore.Weighted
	Patience time.Duration // how long Take waits for room
	What     string
	claim    claim // that a share gives its connection
}

// Take must be followed by a Release of the same weight, unless it fails.
func (l Limit) Take(ctx context.Context, weight int64) error {
	if l.TryAcquire(weight) {
		stake(ctx, l.claim)
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, l.Patience)
	defer cancel()
	if l.Acquire(ctx, weight) != nil {
		return wire.NewProblem(http.StatusServiceUnavailable, "the node is overloaded with %s: try again in a moment, or on another node", l.What)
	}
	stake(ctx, l.claim)
	return nil
}
