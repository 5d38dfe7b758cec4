package gossip

import (
	"context"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/memberlist"

	"gdprank/gossip/protocol"
)

func TestAHundredNodesHealAfterATenMinuteSplit(t *testing.T) {
	t.Parallel()
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(100)
		for _, n := range nodes {
			n.commit(100)
		}
		c.within(time.Second, "every write spreads", func() bool { return together(nodes...) })
		c.checkIdleTraffic()

		side := func(a netip.AddrPort) bool { return a.Compare(addressOf(50)) < 0 }
		c.split(func(from, to netip.AddrPort) bool { return side(from) != side(to) })
		for _, n := range nodes {
			n.commit(100, 3000)
		}
		if c.pass(10 * time.Minute); !together(nodes[:50]...) || !together(nodes[50:]...) {
			c.Fatal("each side should agree within itself, and see the other as failed")
		}
		c.split(nil)
		took := c.within(15*time.Second, "the sides agree", func() bool { return together(nodes...) })
		if c.Logf("healed in %v", took); nodes[0].Held().Beyond(nil) != 300 {
			c.Errorf("%d of 300 records are held", nodes[0].Held().Beyond(nil))
		}
	})
}

func (c *cluster) checkIdleTraffic() {
	const seconds = 60
	c.pass(20 * time.Second) // news of the joins dies down
	for _, n := range c.nodes {
		n.port.sent.Store(0)
	}
	c.pass(seconds * time.Second)
	var total, most int64
	for _, n := range c.nodes {
		total, most = total+n.port.sent.Load(), max(most, n.port.sent.Load())
	}
	c.Logf("idle at %d nodes: a node sends %d B/s on average, and the busiest %d", len(c.nodes), total/int64(len(c.nodes))/seconds, most/seconds)
	if most/seconds >= 4000 {
		c.Error("want under 4 kB/s")
	}
}

func TestIdleTrafficAtTenNodes(t *testing.T) {
	inCluster(t, func(c *cluster) {
		for _, n := range c.startAll(10) {
			n.commit(slices.Repeat([]int{100}, 1000)...)
		}
		c.checkIdleTraffic()
	})
}

func TestFullLoadOpensFewConnections(t *testing.T) {
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(2)
		for range 5000 { // each too large for a datagram
			nodes[0].commit(2000)
			c.pass(time.Millisecond)
		}
		perSecond := nodes[0].port.dials.Load() / 5
		if c.Logf("%d connections a second", perSecond); perSecond >= 100 {
			c.Error("want under 100")
		}
		c.within(time.Second, "the peer keeps up", func() bool { return together(nodes...) })
	})
}

func TestRecordsGatherUnderLoadAndALoneOneGoesAtOnce(t *testing.T) {
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(2)
		c.pass(time.Minute)
		arrived := func() bool { return nodes[1].Held().Covers(nodes[0].own) }
		nodes[0].commit(10)
		c.pass(protocol.PushEvery / 2)
		if !arrived() {
			c.Error("a lone record waited")
		}
		before := nodes[0].Traffic().Sent.Messages.Load()
		for range 1000 {
			nodes[0].commit(10)
			c.pass(time.Millisecond)
		}
		c.pass(protocol.PushEvery + protocol.PushEvery/2)
		if sent := nodes[0].Traffic().Sent.Messages.Load() - before; sent > 120 || !arrived() {
			c.Errorf("a second of commits took %d messages; the last has arrived: %v", sent, arrived())
		}
	})
}

func TestRecordsBeyondMemberlistsCapsSpread(t *testing.T) {
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(2)
		nodes[0].commit(8<<20, 1, 8<<20, 1400, 8<<20)
		c.within(time.Second, "by push", func() bool { return together(nodes...) })
		nodes[0].crash()
		late := c.start(2, func(config *Config) { config.Seeds = []string{addressOf(1).String()} })
		if c.within(5*time.Second, "by repair, from a node that is not their origin", late.ready); late.Held().Beyond(nil) != 5 {
			c.Errorf("caught up with %v", late.Held())
		}
	})
}

func TestALoneNodeHasLostItsPeersOnlyIfSomeMayTakeWrites(t *testing.T) {
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(2)
		lost := func() bool { return !nodes[0].Lost().IsZero() }
		nodes[1].leave()
		if c.pass(time.Minute); lost() {
			c.Error("a cluster that was shrunk on purpose counts as lost")
		}
		rotated := c.start(1, after(nodes[1]), func(config *Config) { config.Keys = []string{"another key"} })
		c.within(5*time.Second, "the peer is back under another key", lost)
		rotated.leave()
		back := c.start(1, after(nodes[1]))
		c.within(5*time.Second, "it is back under the old key", func() bool { return !lost() })
		back.crash()
		c.within(20*time.Second, "it has failed", lost)
	})
}

func TestMembersFailLeaveAndComeBack(t *testing.T) {
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(3)
		shows := func(states ...string) func() bool {
			return func() bool { return slices.Equal(nodes[0].states(), states) }
		}
		nodes[1].crash()
		nodes[2].leave()
		c.within(20*time.Second, "one failed and one left", shows(Alive, Failed, Left))

		moved := c.start(7, func(config *Config) { // with no seed, and on another address
			config.Seeds, config.Remembered, config.Directory = nil, nodes[1].remembered, nodes[1].config.Directory
			config.Name = "node-1"
		})
		c.within(2*time.Second, "it replaces its old entry", shows(Alive, Alive, Left))
		moved.crash()
		c.start(7, func(config *Config) { config.Name, config.Directory = "node-1", moved.config.Directory })
		c.pass(time.Minute)
		if log := nodes[0].log.String(); !shows(Alive, Alive, Left)() || strings.Count(log, "\n") != 5 {
			c.Errorf("after a quick restart the states are %v, and the log is not a line for each coming and going:\n%s", nodes[0].states(), log)
		}
	})
}

func TestAClusterThatStopsAllAtOnceFindsItselfAgain(t *testing.T) {
	inCluster(t, func(c *cluster) {
		before := c.startAll(3)
		var stops sync.WaitGroup
		for _, n := range before {
			stops.Go(n.leave)
		}
		stops.Wait()
		for host, n := range before {
			c.start(host, func(config *Config) { config.Seeds, config.Remembered = nil, n.remembered })
		}
		c.within(5*time.Second, "they meet with no seed", func() bool { return together(c.nodes[3:]...) })
	})
}

func TestASeedThatStartsLastIsFoundAndMissedOnce(t *testing.T) {
	inCluster(t, func(c *cluster) {
		early := c.start(1)
		early.commit(10)
		c.pass(time.Minute)
		if err := early.Stranded(); err == nil || !strings.Contains(err.Error(), addressOf(0).String()+": i/o timeout") || early.ready() {
			c.Errorf("alone, it says %v", err)
		}
		seed := c.start(0)
		c.within(5*time.Second, "they meet", func() bool { return together(early, seed) && early.ready() })
		if log := early.log.String() + seed.log.String(); strings.Count(log, "cannot reach a seed") != 1 || len(early.Warnings()) > 0 {
			c.Errorf("want one line about the seed:\n%s", log)
		}
	})
}

func TestStrangersAreKeptOutAndToldWhy(t *testing.T) {
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(2)
		nodes[1].crash() // the first stranger takes over an address that the cluster keeps trying
		strangers := []*testNode{
			c.start(1, func(config *Config) { config.Cluster = "another" }),
			c.start(2, func(config *Config) { config.Keys = []string{"another"} }),
			c.start(3, func(config *Config) { config.Keys = nil }),
		}
		rotating := c.start(4, func(config *Config) { config.Keys = []string{"key", "next"} })
		for _, n := range strangers {
			n.commit(10)
		}
		c.pass(time.Minute)
		if !together(nodes[0], rotating) || len(rotating.Held()) > 0 {
			c.Errorf("the cluster sees %v, and holds %v", nodes[0].states(), rotating.Held())
		}
		for _, n := range strangers {
			if log := n.log.String(); !together(n) || strings.Count(log, "\n") != 1 || !strings.Contains(log, "--cluster name or its key") {
				c.Errorf("a stranger sees %v, and logs:\n%s", n.states(), log)
			}
		}
	})
}

func TestCopiesOfADirectoryCountOnceAndDrawAWarning(t *testing.T) {
	inCluster(t, func(c *cluster) {
		first := c.start(0)
		twin := c.start(1, func(config *Config) { config.Directory = first.config.Directory })
		first.commit(10)
		c.within(5*time.Second, "they agree", func() bool { return together(first, twin) })
		ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
		defer cancel()
		if first.HandOver(ctx) || !strings.Contains(twin.log.String(), "copies of one data directory") {
			c.Errorf("the twin counted, or drew no warning:\n%s", twin.log.String())
		}
		other := c.start(2)
		if c.within(5*time.Second, "a third joins", func() bool { return together(first, twin, other) }); !first.HandOver(context.Background()) {
			c.Error("another directory did not count")
		}
		c.within(10*time.Second, "every node warns", func() bool { return len(first.Warnings()) == 1 && len(other.Warnings()) == 1 })
	})
}

func TestAWrongAdvertisedAddressDrawsAWarning(t *testing.T) {
	inCluster(t, func(c *cluster) {
		c.start(0)
		for host, want := range map[int]string{1: "another node has this node's address", 2: "does not answer"} {
			n := c.start(host, func(config *Config) { config.Advertise = addressOf(9 * (host - 1)) })
			c.within(time.Minute, want, func() bool { return strings.Contains(n.log.String(), want) && len(n.Warnings()) > 0 })
			n.crash()
		}
	})
}

func TestOnlyTheOddClockIsSkewed(t *testing.T) {
	inCluster(t, func(c *cluster) {
		jump := time.Now().Add(time.Minute)
		odd := c.start(0, func(config *Config) {
			config.Clock = func() time.Time {
				if time.Now().Before(jump) {
					return time.Now()
				}
				return time.Now().Add(time.Hour)
			}
		})
		skewed := func(n *testNode) bool {
			_, skewed := n.machine.Skew(5 * time.Minute)
			return skewed
		}
		right := c.start(1)
		if c.pass(2 * time.Minute); skewed(odd) || skewed(right) {
			c.Error("of two clocks, neither can be called the wrong one")
		}
		third := c.start(2)
		c.within(5*time.Second, "the odd one knows", func() bool { return skewed(odd) })
		if offset := right.Members()[1].Agreement.Offset; skewed(right) || skewed(third) || offset != time.Hour {
			c.Errorf("a right clock is taken for wrong, or the offset is %v", offset)
		}
	})
}

func TestStopWaitsForASenderThatIsReadingTheLog(t *testing.T) {
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(2)
		var reading atomic.Bool
		nodes[0].onRead = func() {
			reading.Store(true)
			c.pass(10 * time.Second)
			reading.Store(false)
		}
		nodes[0].commit(10)
		c.within(time.Second, "the push is being read", reading.Load)
		nodes[0].leave()
		if reading.Load() {
			c.Error("the log is still being read, and the node would now close it")
		}
	})
}

func TestACrashLoopLeavesNoStaleRuns(t *testing.T) {
	for name, hostOf := range map[string]func(run int) int{
		"at one address":   func(int) int { return 2 },
		"at new addresses": func(run int) int { return 3 + run },
	} {
		t.Run(name, func(t *testing.T) {
			inCluster(t, func(c *cluster) {
				nodes := c.startAll(3)
				looping := nodes[2]
				for run := range 68 {
					_ = looping.port.Shutdown()
					go looping.Stop() // which would wait a second for its goodbye to get out
					looping.stopped = true
					looping = c.start(hostOf(run), directory(looping.config.Directory))
					c.pass(200 * time.Millisecond)
				}
				c.pass(time.Second / 2) // the stale runs have now left its pings unanswered
				for _, n := range nodes[:2] {
					if _, known := n.machine.Agreements()[looping.self]; !known {
						c.Errorf("%s has not heard of the new run, and sees %v", n.config.Name, n.states())
					}
				}
				c.pass(3 * time.Second / 2)
				for _, n := range []*testNode{nodes[0], nodes[1], looping} {
					if peers := len(n.machine.Agreements()); peers != 2 || len(n.Members()) != 3 {
						c.Errorf("%s sends each write to %d runs, and sees %v", n.config.Name, peers, n.states())
					}
				}
				c.pass(time.Minute)
				if log := nodes[0].log.String() + looping.log.String(); strings.Contains(log, "--advertise") || strings.Contains(log, "copies") {
					c.Errorf("there were false warnings:\n%s", log)
				}
				looping.crash()
				c.within(15*time.Second, "a real failure is seen as soon as ever", func() bool { return together(nodes[0], nodes[1]) })
			})
		})
	}
}

func TestANodeThatWasAwayLearnsWhoLeft(t *testing.T) {
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(3)
		nodes[1].crash()
		nodes[2].leave()
		c.pass(time.Minute)
		nodes[0].crash() // the one witness remembers it across a restart
		witness, away := c.start(0, after(nodes[0])), c.start(1, after(nodes[1]))
		c.within(5*time.Second, "it hears of the goodbye", func() bool { return slices.Equal(away.states(), []string{Alive, Alive, Left}) })
		away.crash()
		away = c.start(1, after(away), func(config *Config) { config.Remembered = Memory{} })
		c.within(5*time.Second, "so does one that had not saved its peers", func() bool { return slices.Equal(away.states(), []string{Alive, Alive, Left}) })

		back := c.start(2, after(nodes[2]))
		c.within(5*time.Second, "the one that left returns", func() bool { return together(witness, away, back) })
		back.crash()
		c.within(20*time.Second, "and fails", func() bool { return together(witness, away) })
		stale := departure{address: addressOf(2).String(), directory: back.config.Directory, started: nodes[2].started.UnixMicro()}
		away.mergeJoinState(joinState{run: witness.self, left: []departure{stale}})
		if states := away.states(); states[2] != Failed {
			c.Errorf("the goodbye of an earlier run gave %v", states)
		}
	})
}

func TestAPeerOfTheFirstReleaseDrawsOneWarning(t *testing.T) {
	inCluster(t, func(c *cluster) {
		n, address := c.start(0), addressOf(1)
		n.joined(&memberlist.Node{Name: nameOf(7), Addr: address.Addr().AsSlice(), Port: address.Port(), Meta: unhex(frozenFirstMeta)})
		c.pass(time.Minute)
		if log := n.log.String(); strings.Count(log, "runs the first release") != 1 || len(n.Warnings()) != 1 || !n.ready() {
			c.Errorf("it warns of %q, is ready: %v, and logs:\n%s", n.Warnings(), n.ready(), log)
		}
	})
}

func TestASeedThatHangsUpIsSparedAndBlamedOnlyIfThatPersists(t *testing.T) {
	inCluster(t, func(c *cluster) {
		overloaded := c.open(addressOf(0))
		n := c.start(1)
		hangUp := func(times int) {
			for range times {
				_ = (<-overloaded.streams).Close()
			}
			c.pass(time.Millisecond)
		}
		if hangUp(persistentHangUps - 1); n.log.String() != "" || strings.Contains(n.Stranded().Error(), "--cluster") {
			c.Errorf("after a few hang-ups it says %v, and logs:\n%s", n.Stranded(), n.log.String())
		}
		start := time.Now()
		hangUp(10)
		if log := n.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, keepsHangingUp) || time.Since(start) < time.Minute {
			c.Errorf("ten more tries took %v, and it logs:\n%s", time.Since(start), log)
		}
		seed := c.start(0)
		c.within(10*time.Second, "it joins the seed once that answers", func() bool { return together(n, seed) })
	})
}

func TestAnotherKeyIsToldAtOnce(t *testing.T) {
	inCluster(t, func(c *cluster) {
		c.start(0)
		for _, n := range []*testNode{c.start(1, keyless), c.start(2, func(config *Config) { config.Keys = []string{"another"} })} {
			if c.pass(rejoinEvery / 4); !strings.Contains(n.log.String(), refusesToJoin) {
				c.Errorf("it says %v, and logs:\n%s", n.Stranded(), n.log.String())
			}
		}
	})
}
