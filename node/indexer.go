package node

import (
	"errors"
	"time"
)

// The changes that only memory holds are saved once they are saveEvery old or take saveBacklog bytes. So that memory
// and the next start's replay stay bounded, writes wait while maxBacklog bytes gather behind a save.
const (
	saveEvery   = time.Second
	saveBacklog = 12 << 20
	maxBacklog  = 24 << 20
)

// An indexer is the writer's part in keeping the index. Each save runs in a goroutine of its own, one at a time.
type indexer struct {
	node  *Node
	built *build // the last that was begun

	saving  chan error // gives the outcome of the save under way; nil if there is none
	unsaved error      // why the last checkpoint is not on disk
	began   time.Time  // the last save
}

// keepUp starts a save if one is due, and returns the error of one that has just ended.
func (x *indexer) keepUp() error {
	if x.saving != nil {
		if len(x.saving) == 0 {
			return nil
		}
		if err := x.await(); err != nil {
			return err
		}
	}
	if x.due() {
		x.save()
	}
	return nil
}

func (x *indexer) due() bool {
	rested := time.Since(x.began) >= saveEvery
	switch backlog := x.node.ledger.Backlog(); {
	case x.unsaved != nil:
		return rested
	case backlog >= saveBacklog:
		return true
	default:
		return backlog > 0 && rested
	}
}

// makeRoom waits until the backlog may grow.
func (x *indexer) makeRoom() error {
	if x.node.ledger.Backlog() < maxBacklog {
		return nil
	}
	return x.await()
}

// save starts to write a new checkpoint, or the last one again if that failed.
func (x *indexer) save() {
	ledger, outcome := x.node.ledger, make(chan error, 1)
	if x.unsaved == nil {
		ledger.Checkpoint()
	}
	x.saving, x.began = outcome, time.Now()
	go func() {
		start := time.Now()
		err := ledger.Save()
		x.node.metrics.save.Observe(time.Since(start).Seconds())
		outcome <- err
	}()
}

// await waits for the save under way, and returns nil if the last checkpoint is on disk.
func (x *indexer) await() error {
	if x.saving == nil {
		return x.unsaved
	}
	err := <-x.saving
	if errors.Is(err, ErrFull) && x.unsaved == nil {
		x.node.config.Logger.Warn("the disk has no room for the index, so its changes wait in memory", "data", x.node.config.Dir)
	}
	x.unsaved, x.saving = err, nil
	return err
}

// finish ends the save under way, and perhaps saves the rest. What is not saved is replayed at the next start.
func (x *indexer) finish(saveRest bool) {
	if x.await() == nil && saveRest && x.node.ledger.Backlog() > 0 {
		x.save()
		_ = x.await()
	}
}
