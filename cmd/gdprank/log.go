package main

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"gdprank/node/client"
	"gdprank/node/wire"
)

type logCommand struct {
	Limit string `short:"n" default:"20" placeholder:"N" help:"How many ingestions, or all (${default})."`
	nodeFlags
	jsonFlag
}

func (*logCommand) Help() string {
	return `Examples:

  gdprank log
  gdprank log --limit all --json`
}

func (c *logCommand) limit() int {
	if c.Limit == "all" {
		return math.MaxInt
	}
	n, _ := strconv.Atoi(c.Limit)
	return n
}

// Validate finds wrong usage.
func (c *logCommand) Validate() error {
	if c.limit() < 1 {
		return fmt.Errorf("--limit %q is not a number of ingestions, or all", c.Limit)
	}
	return nil
}

func (c *logCommand) Run(ctx context.Context) error {
	log, err := ask(ctx, &c.nodeFlags, func(node *client.Client, ctx context.Context) (wire.Ingestions, error) {
		return node.Ingestions(ctx, c.limit())
	})
	if err != nil {
		return err
	}
	if log.Next != "" {
		defer notice("There are older ones: raise --limit.")
	}
	return c.show(log, func(p *page) {
		if len(log.Ingestions) == 0 {
			p.say("", "No ingestions yet.")
			return
		}
		t := newTable("ID", "ACCEPTED", "FIGURES ", "STATE", "FIRST FIGURE", "SOURCE")
		for _, in := range log.Ingestions {
			state := strings.TrimSpace(when(in.Retracted, "retracted ") + when(in.Variants > 1, count(in.Variants, "variant")))
			var accepted, first, source string
			if f := in.First; f != nil && in.Stamp != nil {
				accepted, source = localTime(*in.Stamp), sourceOf(*f)
				first = f.Country + " " + money(f.GDP) + when(f.Year != nil, " in "+yearOf(*f))
			}
			t.add(when(in.Retracted, faint), 0, in.ID, accepted, number(in.Accepted), state, first, source)
		}
		p.table(t)
	})
}
