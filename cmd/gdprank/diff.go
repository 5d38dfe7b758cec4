package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

const (
	// changesShown is how many changes of each kind a person is shown unasked.
	changesShown = 10
	// holdersShown is how many of the ingestions whose figures were dropped are named.
	holdersShown = 3
)

type diffCommand struct {
	IDs   []string `arg:"" name:"id" help:"OLD and NEW, from gdprank log; or NEW alone, to compare it with all that stood just before it."`
	Year  string   `placeholder:"YEAR" help:"Compare that year alone."`
	Limit rowCount `short:"n" placeholder:"N" help:"How many changes of each kind, or all (10 as text, and otherwise all)."`
	Board string   `placeholder:"BOARD" help:"Refuse ingestions of any other series."`
	NodeFlags
	render.FormatFlags
}

func (*diffCommand) Help() string {
	return `Ingestions are compared as they were sent, whatever has been undone since.

Examples:

  gdprank diff k5qz7w2m4xv3hj6a k5r2b7d3mqa4tj2c
  gdprank diff k5r2b7d3mqa4tj2c --year 2023 --format csv`
}

// Validate finds wrong usage.
func (c *diffCommand) Validate() error {
	if len(c.IDs) > 2 {
		return errors.New("name two ingestions, or one")
	}
	return checkIDs(c.IDs...)
}

func (c *diffCommand) Run(ctx context.Context) error {
	node, err := c.Connect(client.Config{})
	if err != nil {
		return err
	}
	of := client.Comparison{ID: c.IDs[len(c.IDs)-1], Against: render.When(len(c.IDs) == 2, c.IDs[0]), Year: c.Year, Board: c.Board}
	diff, err := node.Diff(ctx, of)
	if err != nil {
		return render.Explain(err)
	}
	dropped := Dropped(diff)
	holders := slices.SortedFunc(maps.Keys(dropped), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(dropped[b]), len(dropped[a])), cmp.Compare(a, b))
	})
	holders = holders[:min(len(holders), holdersShown)]
	held := map[string]wire.Ingestion{}
	for _, id := range slices.Concat(c.IDs, holders) {
		if held[id], err = node.Ingestion(ctx, id); err != nil {
			return render.Explain(err)
		}
	}
	coverage := map[string]Coverage{}
	for _, id := range holders {
		if checkLater(held[id], held[of.ID]) != nil {
			continue
		}
		if coverage[id], err = Cover(ctx, node, dropped[id], of.ID); err != nil {
			return render.Explain(err)
		}
	}
	diff.Changes = c.limited(diff.Changes)

	draw := func(p *render.Page) {
		p.Say(render.Bold, "%s%s", diff.Board, render.When(c.Year != "", " in "+c.Year))
		p.Fact("Old", cmp.Or(render.When(of.Against == "", "all that stood just before"), render.Release(held[of.Against])))
		p.Fact("New", render.Release(held[of.ID]))
		render.Diff(p, diff)
		for _, id := range holders {
			c.offerWithdrawal(p, held[id], held[of.ID], len(dropped[id]), coverage[id])
		}
	}
	return c.AnswerTable(diff, draw, func(s *render.Sheet) { render.DiffSheet(s, diff) })
}

// limited returns the first changes of each kind.
func (c *diffCommand) limited(changes []wire.Difference) []wire.Difference {
	limit := cmp.Or(int(c.Limit), math.MaxInt)
	if c.Limit == 0 && c.IsText() {
		limit = changesShown
	}
	seen := map[string]int{}
	return slices.DeleteFunc(changes, func(d wire.Difference) bool {
		seen[render.KindOf(d)]++
		return seen[render.KindOf(d)] > limit
	})
}

func (c *diffCommand) offerWithdrawal(p *render.Page, old, later wire.Ingestion, dropped int, coverage Coverage) {
	p.Say("", "")
	p.Fact("Still held", render.Count(dropped, "dropped figure")+" of "+render.Release(old))
	if err := checkLater(old, later); err != nil {
		p.More("That is no cause to withdraw any: " + err.Error() + ".")
		return
	}
	if len(coverage.Outside) > 0 {
		p.More("No cause to withdraw " + coverage.DescribeOutside(later.ID) + ".")
	}
	if len(coverage.Covered) == 0 {
		return
	}
	args := []string{"retract", old.ID, "--dropped-by", later.ID}
	if c.Year != "" {
		args = append(args, "--year", c.Year)
	}
	p.Fact("Withdraw", c.Command(args...))
}
