package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

// changesShown is how many changes of each kind the text shows without --limit.
const changesShown = 10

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
	if len(c.IDs) > 2 || slices.Contains(c.IDs, "") {
		return errors.New("name two ingestions, or one")
	}
	return checkIDs(c.IDs...)
}

func (c *diffCommand) Run(ctx context.Context, node *client.Client) error {
	of := client.Comparison{ID: c.IDs[0], Year: c.Year, Board: c.Board}
	if len(c.IDs) == 2 {
		of.Against, of.ID = c.IDs[0], c.IDs[1]
	}
	diff, err := node.Diff(ctx, of)
	if err != nil {
		return err
	}
	ids := slices.Clone(c.IDs)
	for _, old := range diff.DroppedFrom {
		ids = append(ids, old.Ingestion)
	}
	names := map[string]string{"": "all that stood just before"}
	for _, id := range slices.Compact(ids) {
		ingestion, err := node.Ingestion(ctx, id)
		if err != nil {
			return err
		}
		names[id] = render.Release(ingestion)
	}
	shown := diff
	shown.Changes = c.limited(diff.Changes)

	draw := func(p *render.Page, shown wire.Diff) {
		render.Diff(p, shown, names[of.Against], names[of.ID])
		for _, old := range diff.DroppedFrom {
			c.offerWithdrawal(p, diff, old, names[old.Ingestion])
		}
	}
	return render.AnswerTable(c.FormatFlags, shown, draw, render.DiffSheet)
}

// limited returns the first changes of each kind.
func (c *diffCommand) limited(changes []wire.Difference) []wire.Difference {
	limit := cmp.Or(int(c.Limit), math.MaxInt)
	if c.Limit == 0 && c.IsText() {
		limit = changesShown
	}
	seen := map[string]int{}
	return slices.DeleteFunc(slices.Clone(changes), func(d wire.Difference) bool {
		seen[render.KindOf(d)]++
		return seen[render.KindOf(d)] > limit
	})
}

// offerWithdrawal says how many dropped figures of an old ingestion still count, and how to withdraw them if that is wise.
func (c *diffCommand) offerWithdrawal(p *render.Page, diff wire.Diff, old wire.Predecessor, name string) {
	held := slices.DeleteFunc(render.OfKind(render.Dropped, diff.Changes), func(d wire.Difference) bool {
		return d.FromIngestion != old.Ingestion || d.FromUndone
	})
	if len(held) == 0 {
		return
	}
	p.Say("")
	p.Fact("Still held", render.Count(len(held), "dropped figure")+" of "+name)
	if !old.LaterRelease {
		p.More("That is no cause to withdraw any, since " + render.NotLater(diff.ID, old) + ".")
		return
	}
	if uncovered := render.Uncovered(diff.ID, held); uncovered != "" {
		p.More("No cause to withdraw " + uncovered + ".")
	}
	if slices.ContainsFunc(held, func(d wire.Difference) bool { return !d.Uncovered }) {
		args := []string{"retract", old.Ingestion, "--dropped-by", diff.ID}
		if c.Year != "" {
			args = append(args, "--year", c.Year)
		}
		p.Fact("Withdraw", c.Command(args...))
	}
}
