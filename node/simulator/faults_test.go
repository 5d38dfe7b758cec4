package simulator

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"gdprank/crdt"
	"gdprank/node/gdp"
	"gdprank/node/gdp/naive"
	"gdprank/node/replica"
)

var (
	seeds    = flag.Uint64("seeds", 300, "how many seeds to run")
	onlySeed = flag.Int64("seed", -1, "the one seed to run")
)

const (
	stormTime = 12 * time.Second
	healTime  = 60 * time.Second
	year      = 365 * 24 * time.Hour
)

func TestNoFaultLosesAWriteOrKeepsNodesApart(t *testing.T) {
	first, end := uint64(0), *seeds
	if *onlySeed >= 0 {
		first, end = uint64(*onlySeed), uint64(*onlySeed)+1
	}
	var acked int
	for seed := first; seed < end; seed++ {
		w, err := simulate(seed)
		if err != nil {
			t.Fatalf("-seed %d: %v", seed, err)
		}
		acked += w.acked
	}
	if t.Logf("%d seeds, %d acknowledged commands", end-first, acked); acked < 10*int(end-first) && *onlySeed < 0 {
		t.Error("the faults let too few writes through to show anything")
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	for seed := range uint64(10) {
		a, _ := simulate(seed)
		b, _ := simulate(seed)
		if a.trace.Sum64() != b.trace.Sum64() || a.messages == 0 {
			t.Fatalf("seed %d gave two different runs, of %d and %d messages", seed, a.messages, b.messages)
		}
	}
}

func simulate(seed uint64) (w *world, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case failure:
			err = errors.New(string(thrown))
		default:
			panic(fmt.Sprintf("-seed %d: %v", seed, thrown))
		}
	}()
	w = newWorld(seed, 2+int(seed%4))
	w.loss, w.duplication, w.failedCommits = w.Float64()/2, w.Float64()/4, w.Float64()/8
	w.latency, w.jitter = w.upTo(20*time.Millisecond), w.upTo(300*time.Millisecond)
	w.noDatagrams, w.noPushes = w.chance(0.1), w.chance(0.1) // these two outlast the storm
	for i := range 40 {
		w.after(w.upTo(stormTime), func() { w.client(i) })
	}
	for range w.IntN(25) {
		w.after(w.upTo(stormTime), w.fault)
	}
	for range 3 {
		w.after(w.upTo(stormTime), func() { w.checkRanking(w.anyHost().process) })
	}
	w.run(stormTime)
	w.heal()
	return w, nil
}

func (w *world) fault() {
	h := w.anyHost()
	replace := func(held crdt.Vector, directory string) {
		if w.now < stormTime {
			h.process, h.disk.lostAt, h.disk = nil, w.now, w.newDisk(held, directory)
			w.after(w.upTo(time.Second), h.start)
		}
	}
	switch w.IntN(10) {
	case 0, 1: // a crash drops whatever was not flushed
		h.process = nil
		w.after(w.upTo(2*time.Second), h.start)
	case 2: // a wiped disk
		replace(nil, "")
	case 3: // a disk goes back to an earlier copy of the directory, or to a backup, which has no id
		held, directory := maps.Clone(h.disk.held), []string{h.disk.directory, ""}[w.IntN(2)]
		w.after(w.upTo(4*time.Second), func() { replace(held, directory) })
	case 4: // a clone
		w.addHost(w.newDisk(h.disk.held, h.disk.directory)).start()
	case 5:
		h.skew = w.upTo(20*year) - 10*year
	case 6: // a split in two
		side := w.Uint64()
		for i, from := range w.hosts {
			for j, to := range w.hosts {
				w.cut[link{from, to}] = side>>i&1 != side>>j&1
			}
		}
	case 7, 8: // one way of one link
		w.cut[link{h, w.anyHost()}] = true
	case 9:
		clear(w.cut)
	}
}

// client sends a few commands under ids that other clients use too, with the same or with other content.
func (w *world) client(number int) {
	body := naive.Observations(w.Rand, []int{1, 1, 4, 200}[w.IntN(4)])
	content, _ := gdp.Pack(body)
	w.sent[content.Hash()] = body
	id := fmt.Sprint("id-", number-w.IntN(8)/7)
	w.try(replica.Command{ID: id, Content: &content, Replicas: 1 + w.IntN(3)}, 4)
	if w.chance(0.2) {
		w.after(w.upTo(time.Second), func() { w.try(replica.Command{ID: id, Replicas: 1 + w.IntN(2)}, 4) })
	}
}

// try sends a command to any node, and again to another if it fails or the answer is lost.
func (w *world) try(command replica.Command, tries int) {
	answered, start := false, w.now
	w.after(time.Second, func() {
		if (!answered || w.chance(0.1)) && tries > 1 && w.now < stormTime {
			w.try(command, tries-1)
		}
	})
	p, c := w.anyHost().process, command
	if p == nil {
		return
	}
	var await func()
	await = func() {
		if c.Err != nil {
			answered = errors.Is(c.Err, replica.ErrConflict) || errors.Is(c.Err, replica.ErrRetracted)
			return
		}
		replicas := 1
		if c.Waiter != nil {
			select {
			case <-c.Waiter.Done():
			default:
				if w.now < start+time.Second {
					p.after(10*time.Millisecond, await)
					return
				}
			}
			replicas = p.machine.End(c.Waiter)
		}
		w.acknowledge(&c, replicas, start)
		answered = replicas >= c.Replicas
	}
	p.requests = append(p.requests, request{&c, await})
	p.write()
}

// acknowledge checks that a command is on as many disks as its reply says. Disks only grow, so that then holds at
// every later step. A disk that was lost while its confirmation could be in flight counts: no protocol can know better.
func (w *world) acknowledge(c *replica.Command, replicas int, start time.Duration) {
	directories := crdt.Set[string]{}
	for _, d := range w.disks {
		if d.held.Covers(c.Dot) && (d.lostAt == 0 || d.lostAt >= start-3*(w.latency+w.jitter)) {
			directories.Add(d.directory)
		}
	}
	w.require(len(directories) >= replicas, "%s was acknowledged with %d replicas, and is on %d disks", c.ID, replicas, len(directories))
	switch event := gdp.Decode(w.records[c.Dot]).(type) {
	case *gdp.Ingestion:
		w.require(c.Content != nil && event.ID == c.ID && event.Hash() == c.Content.Hash(), "%s was acknowledged as %s", c.ID, event.ID)
	case gdp.Retraction:
		w.require(c.Content == nil && event.ID == c.ID, "%s was acknowledged as the retraction of %s", c.ID, event.ID)
	}
	w.acked++
}

// checkRanking holds what a node shows to the model of the records whose commit has returned.
func (w *world) checkRanking(p *process) {
	if p != nil {
		p.replica.View(func(state *gdp.State) {
			err := w.modelOf(p.shown).Check(state)
			w.require(err == nil, "%s: %v", p.address, err)
		})
	}
}

// heal ends the faults, and checks that every node comes to hold and rank all that any surviving disk held,
// and so every acknowledged write of which a disk survived.
func (w *world) heal() {
	w.loss, w.duplication, w.failedCommits = 0, 0, 0
	clear(w.cut)
	var survived crdt.Vector
	for _, h := range w.hosts {
		h.start()
	}
	w.run(2 * time.Second) // the last commands end
	for _, h := range w.hosts {
		survived.Join(h.disk.held)
	}
	apart := func(h *host) bool {
		return h.process.writing || h.process.machine.Held().Digest() != w.hosts[0].process.machine.Held().Digest()
	}
	for slices.ContainsFunc(w.hosts, apart) {
		w.require(w.now < stormTime+healTime, "the nodes stay apart")
		w.run(250 * time.Millisecond)
	}
	for _, h := range w.hosts {
		w.require(survived.Beyond(h.disk.held) == 0, "%s lacks records that a surviving disk held", h.address)
		w.require(h.disk.held.Digest() == h.process.machine.Held().Digest(), "the digest of %s is not that of its disk", h.address)
		w.checkRanking(h.process)
	}
}
