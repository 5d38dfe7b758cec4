package node

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"gdprank/node/replica"
)

func TestAHungDiskRefusesNewWritesUntilItAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var told []bool
		q, disk, behind := newQueue(func(hung bool) { told = append(told, hung) }), make(chan error), make(chan error)
		go func() { _ = q.onDisk(func() error { return <-disk }) }()
		go func() {
			_, err := q.submit(replica.Request{})
			behind <- err
		}()
		start := time.Now()
		if err := <-behind; !errors.Is(err, ErrHung) || time.Since(start) != hangTime {
			t.Errorf("a write behind the commit gave %v after %v", err, time.Since(start))
		}
		if _, err := q.submit(replica.Request{}); !errors.Is(err, ErrHung) {
			t.Errorf("a new write gave %v", err)
		}
		disk <- nil
		synctest.Wait()
		if q.refusal() != nil || !slices.Equal(told, []bool{true, false}) {
			t.Errorf("afterwards it refuses with %v, and has told of %v", q.refusal(), told)
		}
	})
}

func TestAStatusComesAfterTheWritesBeforeItUnlessTheyHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(func(bool) {})
		waited := func() time.Duration {
			start := time.Now()
			q.awaitServed(time.Second)
			return time.Since(start)
		}
		idle := waited()
		go func() { _, _ = q.submit(replica.Request{}) }()
		synctest.Wait()
		inRound := q.next(smallLane)
		hung := waited()
		time.AfterFunc(time.Millisecond, func() { close(inRound.done) })
		if slow := waited(); idle != 0 || hung != time.Second || slow != time.Millisecond || waited() != 0 {
			t.Errorf("it waits %v when idle, %v for a hung write, and %v for one of a millisecond", idle, hung, slow)
		}
	})
}

func TestTheWriterWaitsOnlyForALargeGroupAndOnlyUntilItIsBack(t *testing.T) {
	const away = commitDelay / 4
	for _, c := range []struct {
		name                        string
		answered, waiting, comeBack int
		want                        time.Duration
	}{
		{"a lone write", 1, 0, 1, 0},
		{"a few", minCommitGroup/2 - 1, minCommitGroup / 2, 0, 0},
		{"a group that is already queued", 1, 63, 0, 0},
		{"a group that comes back", 40, 24, 32, away},
		{"a group that leaves", 40, 24, 31, commitDelay},
	} {
		synctest.Test(t, func(t *testing.T) {
			q := newQueue(func(bool) {})
			send := func(count int) {
				for range count {
					go func() { _, _ = q.submit(replica.Request{}) }()
				}
			}
			send(c.waiting)
			synctest.Wait()
			time.AfterFunc(away, func() { send(c.comeBack) })
			start := time.Now()
			q.awaitCommitGroup(c.answered)
			if waited := time.Since(start); waited != c.want {
				t.Errorf("%s: waited %v, and not %v", c.name, waited, c.want)
			}
			time.Sleep(commitDelay) // of virtual time
			q.rejectAll(ErrStopping)
		})
	}
}
