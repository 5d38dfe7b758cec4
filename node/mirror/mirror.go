// Package mirror keeps a node in step with upstream nodes, of which it is no peer.
//
// It keeps one request waiting at each upstream. The answer says what the upstream holds beyond the mirror's vector,
// and the mirror then fetches that from one upstream of the cluster at a time. A lone upstream sends the records with
// its answer. They go into the inbox of a [protocol.Machine] that has no peers, so the node commits them as a member's.
//
// Like that machine, a Mirror only decides: [Mirror.Next] gives requests, and [Mirror.Answered] takes their outcomes.
// [Mirror.Follow] drives them in a node, as the simulator does in its tests. All methods are safe for concurrent use.
//
// An idle request is renewed every five seconds. Its cursor has about 10 bytes for each run of a member that took a
// write, and may have 1 MiB. For a board that the mirror leaves out, the upstream sends a stand-in with only the
// record's number and time. No member, restore or salvage takes a stand-in.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
)

const (
	// waitTime is how long an upstream holds a request. Each answer shows that it is alive, and how its sources stand.
	waitTime = 5 * time.Second
	// retryTime is the pause after a failure, and takes the place of waitTime while the mirror catches up.
	retryTime = 250 * time.Millisecond
	// pollEvery is the least time between two waiting requests, so that steady writes are fetched in groups.
	pollEvery = 10 * time.Millisecond
)

// Settings say what a mirror follows.
type Settings struct {
	URLs   []string
	Boards []string // sorted; empty for all
	// Ask makes one request. It must give up on an upstream that is silent for some seconds past the request's wait.
	Ask func(ctx context.Context, url string, request Request) (Page, error)
}

// A Request asks a node for what it holds beyond a vector.
type Request struct {
	After   crdt.Vector
	Boards  []string
	Wait    time.Duration // for there to be any
	Records bool          // if not, the page only says what there is
}

// A Page answers a request.
type Page struct {
	Sources []Source
	Ahead   crdt.Vector // the node's entries that are beyond the request's, whether or not all their records are here
	Records []crdt.Record
}

// Memory is what a mirror's directory keeps from one run to the next.
type Memory struct {
	Boards []string `json:"boards,omitempty"`
	// Reached has the URLs that the mirror was last ready with, and where each led.
	Reached map[string][]Source `json:"reached,omitempty"`
}

// Config is all that a mirror depends on.
type Config struct {
	Settings
	ID         string // of the data directory
	Machine    *protocol.Machine
	Remembered Memory
	Remember   func(Memory)
	Clock      func() time.Time
	Logger     *slog.Logger
}

// A Mirror is one node's side of its upstreams.
type Mirror struct {
	config  Config
	ready   atomic.Bool
	lost    atomic.Pointer[time.Time] // see Lost
	fetched atomic.Uint64

	mu        sync.Mutex
	upstreams []*upstream
	memory    Memory
	accepted  crdt.Vector // by the inbox, at the last look
}

type upstream struct {
	url      string
	sources  []Source    // as it last gave them, but for those that come through this mirror
	asked    crdt.Vector // of its last request
	ahead    crdt.Vector // of its last page
	err      error       // why it is of no use now
	lost     time.Time   // since when the mirror may have missed its records; zero once it has stored the goal
	goal     crdt.Vector // what it held at its first useful page since then; nil before that, and once stored
	reached  bool        // the mirror has once stored a goal of this URL, in this run or before
	fetching bool        // a request for records is under way
	due      time.Time   // when that or another request should be answered
	rest     time.Time   // no request before this
}

var (
	errUnheard = errors.New("it has not answered yet")
	errPending = errors.New("it has not caught up itself; its /readyz says why")
)

// New returns a mirror that has heard from nobody.
func New(config Config) *Mirror {
	m := &Mirror{config: config, memory: config.Remembered}
	for _, url := range config.URLs {
		u := &upstream{url: url, err: errUnheard, lost: config.Clock()}
		if u.sources, u.reached = m.memory.Reached[url]; !u.reached {
			u.sources = []Source{{Members: []string{url}}}
		}
		m.upstreams = append(m.upstreams, u)
	}
	m.lost.Store(new(time.Time))
	m.judge()
	return m
}

// Follow makes the requests to every upstream, and returns once ctx has ended.
func (m *Mirror) Follow(ctx context.Context) {
	var followers sync.WaitGroup
	for i, url := range m.config.URLs {
		followers.Go(func() {
			for ctx.Err() == nil {
				if request, ok := m.Next(i); !ok {
					time.Sleep(pollEvery)
				} else if page, err := m.config.Ask(ctx, url, request); ctx.Err() == nil {
					m.Answered(i, page, err)
				}
			}
		})
	}
	followers.Wait()
}

// Next returns the request to make of the i-th upstream, unless it must be asked for again in a moment.
// Each request must be followed by Answered.
func (m *Mirror) Next(i int) (Request, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	u, now := m.upstreams[i], m.config.Clock()
	accepted, room := m.config.Machine.Accepted()
	if m.accepted.Beyond(accepted) > 0 { // a commit failed, and the disk may be full
		for _, u := range m.upstreams {
			u.rest = now.Add(time.Second)
			u.lose(now)
		}
		m.judge()
	}
	m.accepted = maps.Clone(accepted)
	resting := now.Before(u.rest) && u.rest.Sub(now) <= time.Second // or else the clock has been set back
	if !room || resting {
		return Request{}, false
	}
	request := Request{After: accepted, Boards: m.config.Boards, Records: true}
	if u.ahead.Beyond(accepted) == 0 {
		request.Wait, request.Records, u.rest = waitTime, len(m.upstreams) == 1, now.Add(pollEvery)
		if !m.ready.Load() || !u.lost.IsZero() {
			request.Wait = retryTime
		}
	} else if slices.ContainsFunc(m.upstreams, func(other *upstream) bool { return other.fetching && other.sharesCluster(u) }) {
		return Request{}, false
	}
	u.asked, u.fetching, u.due = accepted, request.Records, now.Add(request.Wait)
	return request, true
}

// Answered takes the outcome of the i-th upstream's request.
func (m *Mirror) Answered(i int, page Page, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	u, now := m.upstreams[i], m.config.Clock()
	u.fetching, u.ahead = false, page.Ahead
	if err != nil {
		u.rest = now.Add(retryTime)
	} else {
		m.fetched.Add(uint64(len(page.Records)))
		m.config.Machine.Receive(protocol.Message{Records: page.Records})
		for _, record := range page.Records {
			m.accepted.Raise(record.Dot)
		}
		err = u.hear(page, m.config.ID)
	}
	switch {
	case err == nil && u.err != nil:
		m.config.Logger.Info("following an upstream", "url", u.url)
	case err != nil && (u.err == nil || errors.Is(u.err, errUnheard)):
		m.config.Logger.Warn("cannot follow an upstream", "url", u.url, "error", err)
	}
	if err != nil {
		u.lose(earlier(u.due, now))
	}
	u.err = err
	m.judge()
}

// lose notes that records of the upstream may be missed from a time on, until the mirror has caught up with it anew.
func (u *upstream) lose(since time.Time) {
	u.lost, u.goal = earlier(u.lost, since), nil
}

// hear takes in what a page says of its node, and returns an error if that has not caught up.
func (u *upstream) hear(page Page, self string) error {
	sources := slices.DeleteFunc(page.Sources, func(s Source) bool { return slices.Contains(s.Via, self) })
	pending := slices.ContainsFunc(sources, func(s Source) bool { return s.Pending })
	if !pending || !u.reached { // a new node at an old URL may have yet to meet its cluster
		u.sources = sources
	}
	if pending {
		return errPending
	}
	if u.goal == nil && !u.lost.IsZero() {
		u.goal = crdt.Vector{}
		u.goal.Join(u.asked) // which may not be on disk yet
		u.goal.Join(page.Ahead)
	}
	for origin, number := range u.goal { // it may have lost its disk, or the URL may now be another node's
		u.goal[origin] = min(number, max(u.asked[origin], page.Ahead[origin]))
	}
	return nil
}

// CatchingUp says why a new mirror may lack what its upstreams hold. Once it is nil, it stays so, and in later runs
// too unless they add a URL.
func (m *Mirror) CatchingUp() error {
	if m.ready.Load() {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.judge() // so that it has remembered before anyone hears that it is ready
	return m.whyNotReady()
}

// judge brings readiness, the time of loss and the memory up to date.
func (m *Mirror) judge() {
	for _, u := range m.upstreams {
		if u.goal != nil && u.goal.Beyond(m.config.Machine.Held()) == 0 {
			u.lost, u.goal, u.reached = time.Time{}, nil, true
		}
	}
	if m.whyNotReady() == nil {
		m.remember()
		m.ready.Store(true)
	}
	m.lost.Store(new(m.firstLoss()))
}

// remember saves where the URLs lead, if one is new or leads to other clusters.
func (m *Mirror) remember() {
	reached := map[string][]Source{}
	for _, u := range m.upstreams {
		reached[u.url] = []Source{}
		for _, s := range u.sources {
			reached[u.url] = append(reached[u.url], Source{Members: s.Members, Via: s.Via})
		}
	}
	sameClusters := func(a, b []Source) bool { return slices.EqualFunc(a, b, Source.sameCluster) }
	if !maps.EqualFunc(reached, m.memory.Reached, sameClusters) {
		m.memory = Memory{Boards: m.config.Boards, Reached: reached}
		m.config.Remember(m.memory)
	}
}

func (m *Mirror) whyNotReady() error {
	if m.ready.Load() {
		return nil
	}
	var causes []string
	for _, u := range m.upstreams {
		switch {
		case u.reached:
		case u.err != nil:
			causes = append(causes, fmt.Sprintf("%s: %v", u.url, u.err))
		default:
			causes = append(causes, u.url+" has records that are still to come")
		}
	}
	if causes == nil && len(m.sources()) == 0 {
		causes = []string{"each of them only follows this mirror"}
	}
	if causes == nil {
		return nil
	}
	return fmt.Errorf("this mirror has yet to catch up with its upstreams: %s", strings.Join(causes, "; "))
}

// Failures returns, for each upstream in turn, why it cannot be followed now, or nil.
func (m *Mirror) Failures() (failures []error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, u := range m.upstreams {
		failures = append(failures, u.err)
	}
	return failures
}

// Fetched counts the records that upstreams have sent in this run.
func (m *Mirror) Fetched() uint64 { return m.fetched.Load() }
