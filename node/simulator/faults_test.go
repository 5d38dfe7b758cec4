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
	"gdprank/gossip/protocol"
	"gdprank/store/index"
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

// simulate runs a storm on a cluster. Each of more adds to the world before that, and returns what to check after it.
func simulate(seed uint64, more ...func(*world) (check func())) (w *world, err error) {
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
	var checks []func()
	for _, add := range more {
		checks = append(checks, add(w))
	}
	w.run(stormTime)
	w.heal()
	for _, check := range checks {
		check()
	}
	return w, nil
}

func (w *world) fault() {
	h := w.anyHost()
	replace := func(held crdt.Vector, directory string) {
		if w.now < stormTime {
			index := h.disk.index
			h.process, h.disk.lostAt, h.disk = nil, w.now, w.newDisk(held, directory)
			if w.chance(0.5) { // only the log is replaced
				h.disk.index = index.Copy()
			}
			w.after(w.upTo(time.Second), h.start)
		}
	}
	switch w.IntN(11) {
	case 0, 1: // a crash drops whatever was not flushed, and perhaps the index
		h.process = nil
		if w.chance(0.2) {
			h.disk.index = new(index.MemoryDisk)
		}
		w.after(w.upTo(2*time.Second), h.start)
	case 2: // a wiped disk
		replace(nil, "")
	case 3: // a disk goes back to an earlier copy of the directory, or to a backup, which has no id
		held, directory := maps.Clone(h.disk.held), []string{h.disk.directory, ""}[w.IntN(2)]
		w.after(w.upTo(4*time.Second), func() { replace(held, directory) })
	case 4: // a clone
		clone := w.newDisk(h.disk.held, h.disk.directory)
		clone.index = h.disk.index.Copy()
		w.addHost(clone).start()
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
	case 10: // damage takes the end of each origin, and the node heals
		var sound crdt.Vector
		for _, last := range h.disk.held.Dots() {
			sound.Raise(crdt.Dot{Origin: last.Origin, Number: w.Uint64N(last.Number + 1)})
		}
		if replace(sound, h.disk.directory); h.process == nil {
			h.disk.healing = 1
		}
	}
}

// checkRanking holds what a node shows to the model of the records whose commit has returned.
func (w *world) checkRanking(p *process) {
	if p != nil {
		model := p.disk.modelOf(p.shown)
		err := model.Check(p.ledger, model.Filter(w.Rand))
		w.require(err == nil, "%s: %v", p.address, err)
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
		return h.process.writing || h.process.machine.Stage() != protocol.CaughtUp || h.process.machine.Held().Digest() != w.hosts[0].process.machine.Held().Digest()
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
