package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"gdprank/cmd/gdprank/internal/explain"
	"gdprank/cmd/gdprank/internal/flags"
	"gdprank/cmd/gdprank/internal/screen"
	"gdprank/cmd/gdprank/internal/show"
	"gdprank/cmd/gdprank/internal/succession"
	"gdprank/cmd/gdprank/internal/words"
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
	IDs   []string   `arg:"" name:"id" help:"OLD and NEW, from gdprank log; or NEW alone, to compare it with all that stood just before it."`
	Year  string     `placeholder:"YEAR" help:"Compare that year alone."`
	Limit flags.Rows `short:"n" placeholder:"N" help:"How many changes of each kind, or all (10 as text, and otherwise all)."`
	Board string     `placeholder:"BOARD" help:"Refuse ingestions of any other series."`
	flags.Nodes
	screen.FormatFlags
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
	of := client.Comparison{ID: c.IDs[len(c.IDs)-1], Against: words.When(len(c.IDs) == 2, c.IDs[0]), Year: c.Year, Board: c.Board}
	diff, err := node.Diff(ctx, of)
	if err != nil {
		return explain.Error(err)
	}
	dropped := succession.Dropped(diff)
	holders := slices.SortedFunc(maps.Keys(dropped), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(dropped[b]), len(dropped[a])), cmp.Compare(a, b))
	})
	holders = holders[:min(len(holders), holdersShown)]
	held := map[string]wire.Ingestion{}
	for _, id := range slices.Concat(c.IDs, holders) {
		if held[id], err = node.Ingestion(ctx, id); err != nil {
			return explain.Error(err)
		}
	}
	coverage := map[string]succession.Coverage{}
	for _, id := range holders {
		if succession.Check(held[id], held[of.ID]) != nil {
			continue
		}
		if coverage[id], err = succession.Cover(ctx, node, dropped[id], of.ID); err != nil {
			return explain.Error(err)
		}
	}
	diff.Changes = c.limited(diff.Changes)

	draw := func(p *screen.Page) {
		p.Say(screen.Bold, "%s%s", diff.Board, words.When(c.Year != "", " in "+c.Year))
		p.Fact("Old", cmp.Or(words.When(of.Against == "", "all that stood just before"), show.Release(held[of.Against])))
		p.Fact("New", show.Release(held[of.ID]))
		show.Diff(p, diff)
		for _, id := range holders {
			c.offerWithdrawal(p, held[id], held[of.ID], len(dropped[id]), coverage[id])
		}
	}
	return c.AnswerTable(diff, draw, func(s *screen.Sheet) { show.DiffSheet(s, diff) })
}

// limited returns the first changes of each kind.
func (c *diffCommand) limited(changes []wire.Difference) []wire.Difference {
	limit := cmp.Or(int(c.Limit), math.MaxInt)
	if c.Limit == 0 && c.IsText() {
		limit = changesShown
	}
	seen := map[string]int{}
	return slices.DeleteFunc(changes, func(d wire.Difference) bool {
		seen[show.KindOf(d)]++
		return seen[show.KindOf(d)] > limit
	})
}

func (c *diffCommand) offerWithdrawal(p *screen.Page, old, later wire.Ingestion, dropped int, coverage succession.Coverage) {
	p.Say("", "")
	p.Fact("Still held", words.Count(dropped, "dropped figure")+" of "+show.Release(old))
	if err := succession.Check(old, later); err != nil {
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
