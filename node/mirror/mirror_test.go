package mirror

import (
	"errors"
	"log/slog"
	"testing"
	"time"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
)

// A rig plays a mirror's upstreams, its writer and its clock.
type rig struct {
	*testing.T
	*Mirror
	machine *protocol.Machine
	memory  Memory
	now     time.Time
}

func (r *rig) start(urls ...string) *rig {
	r.machine = protocol.New(protocol.Config{Held: crdt.Vector{}, Arrived: func() {}})
	r.Mirror = New(Config{
		Settings: Settings{URLs: urls}, ID: "self", Machine: r.machine, Logger: slog.New(slog.DiscardHandler),
		Clock: func() time.Time { return r.now }, Remembered: r.memory, Remember: func(memory Memory) { r.memory = memory },
	})
	return r
}

func newRig(t *testing.T, urls ...string) *rig {
	return (&rig{T: t, now: time.Unix(1e9, 0)}).start(urls...)
}

// answer ends the next request to the i-th upstream.
func (r *rig) answer(i int, page Page, err error) {
	for ok := false; !ok; _, ok = r.Next(i) {
		r.now = r.now.Add(time.Second)
	}
	r.Answered(i, page, err)
}

func (r *rig) expectLost(want bool, when string) {
	r.Helper()
	if r.Lost().IsZero() == want {
		r.Errorf("%s, the time of loss is %v", when, r.Lost())
	}
}

func pageOf(members ...string) Page { return Page{Sources: []Source{{Members: members}}} }

var errDown = errors.New("it is down")

func TestClustersAreToldApartByTheirMembers(t *testing.T) {
	r := newRig(t, "a", "b", "shard")
	r.answer(0, pageOf("a"), nil)
	r.answer(1, pageOf("a", "b"), nil)
	r.answer(2, pageOf("c"), nil)
	r.start("a", "b", "shard")
	r.answer(0, Page{}, errDown)
	r.answer(1, pageOf("a", "b", "newcomer"), nil)
	r.answer(2, pageOf("c"), nil)
	r.expectLost(false, "with one node of a cluster down")
	r.answer(0, Page{Sources: []Source{{Members: []string{"stranded"}, Pending: true}}}, nil)
	r.expectLost(false, "while that node is being replaced")
	r.answer(2, Page{}, errDown)
	r.expectLost(true, "with a shard down")
}

func TestAURLThatIsAddedMustBeCaughtUpWith(t *testing.T) {
	r := newRig(t, "a")
	r.answer(0, pageOf("a"), nil)
	if err := r.start("a").CatchingUp(); err != nil {
		t.Errorf("after a restart: %v", err)
	}
	if r.start("a", "shard").CatchingUp() == nil {
		t.Error("it is ready without the new shard")
	}
	if r.answer(1, pageOf("b"), nil); r.CatchingUp() != nil {
		t.Errorf("it waits for a URL that it had reached: %v", r.CatchingUp())
	}
}

func TestAMirrorIsOutOfTouchUntilItHasStoredWhatItMissed(t *testing.T) {
	r := newRig(t, "a")
	r.answer(0, pageOf("a"), nil)
	news := pageOf("a")
	news.Ahead, news.Records = crdt.Vector{7: 1}, []crdt.Record{{Dot: crdt.Dot{Origin: 7, Number: 1}}}
	r.answer(0, news, nil)
	r.machine.Failed()
	r.answer(0, news, nil)
	since := r.Lost()
	r.answer(0, pageOf("a"), nil)
	r.machine.Failed()
	r.answer(0, news, nil)
	if r.expectLost(true, "on a full disk"); !r.Lost().Equal(since) {
		t.Errorf("the time of loss moved from %v to %v", since, r.Lost())
	}
	r.machine.Committed(r.machine.Take(), crdt.Dot{}, nil)
	r.answer(0, pageOf("a"), nil)
	r.expectLost(false, "with room again")

	r.answer(0, Page{}, errDown)
	news.Ahead, news.Records = crdt.Vector{7: 1000}, nil
	r.answer(0, news, nil)
	r.expectLost(true, "far behind after an outage")
}
