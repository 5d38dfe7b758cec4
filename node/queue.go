package node

import (
	"cmp"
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

// A queuedRequest waits for its result.
type queuedRequest struct {
	request replica.Request
	result  replica.Result
	err     error         // if set, there is no result, and nothing was stored
	done    chan struct{} // closed once one of the two is set
}

// The queue has two lanes, so that many large requests delay a small one by a round at most.
const (
	smallLane = iota
	largeLane
	lanes
)

// A queue hands requests to the writer. Whatever gathers during one fsync goes into the next round, so many writes
// share one fsync.
type queue struct {
	work   chan struct{} // holds a token while the writer has something to look at
	onHang func(hung bool)

	mu       sync.Mutex
	waiting  [lanes][]*queuedRequest
	lastDone [lanes]chan struct{} // of the request that came last; nil before the first
	expected int                  // when the small lane is this long, gathered is closed
	gathered chan struct{}        // for awaitCommitGroup; may be nil
	stopping error                // ErrStopping, or nil
	hung     error                // ErrHung, or nil
}

// newQueue takes a function to call when the disk hangs, and when it answers again.
func newQueue(onHang func(hung bool)) *queue {
	return &queue{work: make(chan struct{}, 1), onHang: onHang}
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
	return cmp.Or(q.stopping, q.hung)
}

// submit waits for a request's round to end.
func (q *queue) submit(request replica.Request) (replica.Result, error) {
	t, lane := &queuedRequest{request: request, done: make(chan struct{})}, smallLane
	if request.Heavy() {
		lane = largeLane
	}
	q.mu.Lock()
	if err := cmp.Or(q.stopping, q.hung); err != nil {
		q.mu.Unlock()
		return replica.Result{}, err
	}
	q.waiting[lane], q.lastDone[lane] = append(q.waiting[lane], t), t.done
	if q.gathered != nil && len(q.waiting[smallLane]) >= q.expected {
		close(q.gathered)
		q.gathered = nil
	}
	q.mu.Unlock()
	q.wake()
	<-t.done
	return t.result, t.err
}

const (
	minCommitGroup = 32                   // the fewest concurrent requests for which the writer delays a commit
	commitDelay    = 2 * time.Millisecond // the longest such delay, which holds up all else
	stragglers     = 8                    // one in so many is not waited for: the processor would idle until the last came
)

// awaitCommitGroup delays the next commit under heavy load, as a database's commit delay does. The load is the requests
// that the last round answered, and those that wait. It returns once nearly as many wait again. Without it, clients
// that send on each reply fall into small groups with a commit each, which take the processor from the requests.
// It makes single writes a tenth faster, and replicated ones a seventh.
func (q *queue) awaitCommitGroup(answered int) {
	q.mu.Lock()
	waiting := len(q.waiting[smallLane])
	group := answered + waiting
	q.expected = group - group/stragglers
	if group < minCommitGroup || waiting >= q.expected {
		q.mu.Unlock()
		return
	}
	gathered := make(chan struct{})
	q.gathered = gathered
	q.mu.Unlock()
	select {
	case <-gathered:
	case <-time.After(commitDelay):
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

// next takes the first request of a lane, if it has one. The caller must close its done.
func (q *queue) next(lane int) *queuedRequest {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting[lane]) == 0 {
		return nil
	}
	t := q.waiting[lane][0]
	q.waiting[lane][0], q.waiting[lane] = nil, q.waiting[lane][1:]
	return t
}

// state reports whether any request waits, and whether more may still come.
func (q *queue) state() (busy, open bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting[smallLane])+len(q.waiting[largeLane]) > 0, q.stopping == nil
}

// rejectAll ends the wait of every request with an error.
func (q *queue) rejectAll(err error) {
	for lane := range lanes {
		for t := q.next(lane); t != nil; t = q.next(lane) {
			t.err = err
			close(t.done)
		}
	}
}

// stop lets the writer end, once it has served the requests that wait.
func (q *queue) stop() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stopping = ErrStopping
	q.wake()
}

// onDisk runs a step of the writer that waits for the disk. If that hangs, the requests that gathered behind it are
// refused. Those in it must wait, since they may yet be stored.
func (q *queue) onDisk(step func() error) error {
	refused := make(chan struct{})
	watchdog := time.AfterFunc(hangTime, func() {
		defer close(refused)
		q.setHung(ErrHung)
		q.rejectAll(ErrHung)
	})
	err := step()
	if !watchdog.Stop() {
		<-refused
		q.setHung(nil)
	}
	return err
}

func (q *queue) setHung(hung error) {
	q.mu.Lock()
	q.hung = hung
	q.mu.Unlock()
	q.onHang(hung != nil)
}
