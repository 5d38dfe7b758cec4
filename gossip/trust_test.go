package gossip

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestWithoutAKeyAReusedPortMergesNothing(t *testing.T) {
	for _, dead := range []int{0, 2} { // the others' seed, and a plain member
		for _, how := range []string{"crashed", "left", "crashed, and the rest restart"} {
			t.Run(fmt.Sprintf("host %d %s", dead, how), func(t *testing.T) {
				inCluster(t, func(c *cluster) {
					nodes := c.startAll(3, keyless)
					friend := c.start(5, keyless, seeds())
					if how == "left" {
						nodes[dead].leave()
					} else {
						_ = nodes[dead].port.Shutdown()
					}
					scratch := c.start(dead, keyless, seeds(5), directory("scratch"))
					scratch.commit(10)
					a, b := nodes[1], nodes[2-dead]
					a.commit(10)                            // it is pushed to the dead node's address
					joiner := c.start(3, keyless, seeds(1)) // and news of this one is gossiped there
					c.pass(time.Minute)
					log := a.log.String() + b.log.String()
					if strings.HasSuffix(how, "restart") {
						b.crash()
						b = c.start(2-dead, keyless, after(b))
						c.pass(time.Minute)
					}
					if !together(a, b, joiner) || !together(scratch, friend) || len(a.Held()) != 1 || len(scratch.Held()) != 1 {
						c.Errorf("the cluster sees %v and holds %v; the scratch node, %v and %v", a.states(), a.Held(), scratch.states(), scratch.Held())
					}
					stillTried := dead == 0 || how != "left"
					if stillTried && (!strings.Contains(log, logUnknownDirectory) || !strings.Contains(scratch.log.String(), logRefusedByOther)) {
						c.Errorf("want each side to say why:\n%s\n%s", log, scratch.log.String())
					}
				})
			})
		}
	}
}

func TestWithoutAKeyANewDirectoryGetsInByItsSeed(t *testing.T) {
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(10, keyless)
		nodes[1].commit(10)
		nodes[0].crash()
		nodes[0] = c.start(0, keyless, seeds(4), directory("wiped"))
		c.within(3*time.Second, "the wiped seed is back", func() bool { return together(nodes...) })

		nodes[5].crash()
		c.pass(time.Minute)
		nodes[5] = c.start(5, keyless, seeds(), directory(nodes[5].config.Directory))
		c.within(3*time.Second, "a known directory is found where it was", func() bool { return together(nodes...) })

		// Two clusters become one when a seed starts last.
		early := []*testNode{c.start(20, keyless, seeds(30)), c.start(21, keyless, seeds(20))}
		c.pass(time.Minute)
		nodes = append(append(nodes, early...), c.start(30, keyless))
		c.within(10*time.Second, "all are one cluster", func() bool { return together(nodes...) })
		for _, n := range nodes {
			if strings.Contains(n.log.String(), "apart") {
				c.Errorf("%s logs:\n%s", n.config.Name, n.log.String())
			}
		}
	})
}

func TestWithAKeyANewDirectoryIsFoundAtAnOldAddress(t *testing.T) {
	inCluster(t, func(c *cluster) {
		nodes := c.startAll(2)
		nodes[1].commit(10)
		nodes[0].crash()
		wiped := c.start(0, seeds(), directory("wiped"))
		c.within(20*time.Second, "it is refilled", func() bool { return together(wiped, nodes[1]) })
	})
}
