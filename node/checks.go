package node

import (
	"context"
	"sync"
)

// smallLog is the size up to which a store is read in full before the node serves, and not in the background.
const smallLog = 4 << 20

// checks read a node's files in full, to find damage that no request has met yet.
type checks struct {
	inForeground bool
	ctx          context.Context
	cancel       context.CancelFunc
	running      sync.WaitGroup
	started      chan struct{} // closed once the node serves; so that background checks do not slow the start
}

func newChecks(logSize int64) *checks {
	c := &checks{inForeground: logSize <= smallLog, started: make(chan struct{})}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

// run returns a check's error if the store is small. Otherwise the check runs in the background, and passes its error
// to found.
func (c *checks) run(check func(context.Context) error, found func(error)) error {
	if c.inForeground {
		return check(c.ctx)
	}
	c.running.Go(func() {
		select {
		case <-c.started:
		case <-c.ctx.Done():
			return
		}
		if err := check(c.ctx); err != nil {
			found(err)
		}
	})
	return nil
}

// stop ends the checks, and waits for that.
func (c *checks) stop() {
	c.cancel()
	c.running.Wait()
}
