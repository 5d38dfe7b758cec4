package node

import (
	"context"
	"errors"
	"sync"
	"time"

	"gdprank/node/replica"
)

// hangTime is how long the disk may keep the writer waiting before the node says so and refuses new writes.
const hangTime = 10 * time.Second

// The reasons for which a queue takes no request.
var (
	ErrStopping = errors.New("the node is stopping")
	ErrHung     = errors.New("this node's disk has not finished a write in 10 s, so it takes no new ones: write to another node")
)

// A ticket is a request that waits for its result.
type ticket struct {
	request replica.Request
	result  replica.Result
	err     error         // if set, there is no result, and nothing was stored
	done    chan struct{} // closed once one of the two is set
}

// The queue has two lines, so that a crowd of large requests delays a small one by a round at most.
const (
	lightLine = iota
	heavyLine
	lines
)

// A queue hands requests to the writer. Whatever gathers during one fsync goes into the next round, so many writes
// share one fsync. Only just after a crowd does the writer wait for more.
type queue struct {
	work     chan struct{} // holds a note while the writer has something to look at
	watchdog *time.Timer
	onHang   func(hung bool)

	mu       sync.Mutex
	waiting  [lines][]*ticket
	lastDone [lines]chan struct{} // of the ticket that came last; nil before the first
	expected int                  // when the light line is this long, gathered is closed
	gathered chan struct{}        // for awaitCrowd; may be nil
	stopping bool
	blocked  time.Time // since when the writer has waited for the disk; zero while it does not
	hung     bool
}

// newQueue takes a function to call when the disk hangs, and when it answers again. That must not use the queue.
func newQueue(onHang func(hung bool)) *queue {
	q := &queue{work: make(chan struct{}, 1), onHang: onHang}
	q.watchdog = time.AfterFunc(hangTime, q.checkHang)
	return q
}

func (q *queue) wake() {
	select {
	case q.work <- struct{}{}:
	default:
	}
}

// refusal says why the queue takes no request now, or is nil.
func (q *queue) refusal() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.refusalLocked()
}

func (q *queue) refusalLocked() error {
	switch {
	case q.stopping:
		return ErrStopping
	case q.hung:
		return ErrHung
	}
	return nil
}

// submit waits for a request's round to end.
func (q *queue) submit(request replica.Request) (replica.Result, error) {
	t, line := &ticket{request: request, done: make(chan struct{})}, lightLine
	if request.Heavy() {
		line = heavyLine
	}
	q.mu.Lock()
	if err := q.refusalLocked(); err != nil {
		q.mu.Unlock()
		return replica.Result{}, err
	}
	q.waiting[line], q.lastDone[line] = append(q.waiting[line], t), t.done
	if q.gathered != nil && len(q.waiting[lightLine]) >= q.expected {
		close(q.gathered)
		q.gathered = nil
	}
	q.mu.Unlock()
	q.wake()
	<-t.done
	return t.result, t.err
}

const (
	leastCrowd = 32                   // requests at once
	crowdTime  = 2 * time.Millisecond // the longest wait for a crowd, which holds up all else
	stragglers = 8                    // one in so many is not waited for: the processor would idle until the last came
)

// awaitCrowd follows a round that answered some requests. If they and those that wait are a crowd, it waits until
// nearly as many are in the light line. Clients that send again on each reply otherwise fall into small groups with a commit
// each, and those commits take the processor from the requests.
func (q *queue) awaitCrowd(answered int) {
	q.mu.Lock()
	waiting := len(q.waiting[lightLine])
	crowd := answered + waiting
	q.expected = crowd - crowd/stragglers
	if crowd < leastCrowd || waiting >= q.expected {
		q.mu.Unlock()
		return
	}
	gathered := make(chan struct{})
	q.gathered = gathered
	q.mu.Unlock()
	select {
	case <-gathered:
	case <-time.After(crowdTime):
	}
}

// awaitServed waits until the requests that were submitted before the call have ended, or for a time at most.
func (q *queue) awaitServed(patience time.Duration) {
	q.mu.Lock()
	lastDone := q.lastDone
	q.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for _, done := range lastDone {
		if done != nil {
			select {
			case <-done:
			case <-ctx.Done():
			}
		}
	}
}

// next takes the first ticket of a line, if it has one. The caller must close its done.
func (q *queue) next(line int) *ticket {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting[line]) == 0 {
		return nil
	}
	t := q.waiting[line][0]
	q.waiting[line][0], q.waiting[line] = nil, q.waiting[line][1:]
	return t
}

// state reports whether any request waits, and whether more may still come.
func (q *queue) state() (busy, open bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting[lightLine])+len(q.waiting[heavyLine]) > 0, !q.stopping
}

// turnAway ends the wait of every request with an error.
func (q *queue) turnAway(err error) {
	for line := range lines {
		for t := q.next(line); t != nil; t = q.next(line) {
			t.err = err
			close(t.done)
		}
	}
}

// stop lets the writer end, once it has served the requests that wait.
func (q *queue) stop() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stopping = true
	q.wake()
}

// onDisk runs a step of the writer that waits for the disk, and watches how long it takes.
func (q *queue) onDisk(step func() error) error {
	q.mu.Lock()
	q.blocked = time.Now()
	q.mu.Unlock()
	q.watchdog.Reset(hangTime)
	err := step()
	q.watchdog.Stop()
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.hung {
		q.onHang(false)
	}
	q.blocked, q.hung = time.Time{}, false
	return err
}

// checkHang also refuses the requests that gathered behind the step. Those in it must wait, since they may yet be stored.
func (q *queue) checkHang() {
	q.mu.Lock()
	hung := !q.blocked.IsZero() && time.Since(q.blocked) >= hangTime
	if hung {
		q.hung = true
		q.onHang(true)
	}
	q.mu.Unlock()
	if hung {
		q.turnAway(ErrHung)
	}
}
