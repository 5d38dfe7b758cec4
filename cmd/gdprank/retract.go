package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

type retractCommand struct {
	ID        string   `arg:"" name:"id" help:"An ingestion's id, from its receipt or from gdprank log; or - for the ids on standard input, one to a line."`
	Country   nonEmpty `xor:"figures" placeholder:"NAME" help:"With --year: withdraw only that figure."`
	Year      nonEmpty `placeholder:"YEAR" help:"The year of that figure, or none; with --dropped-by, the only year to withdraw from."`
	DroppedBy nonEmpty `xor:"figures" placeholder:"ID" help:"Withdraw only the figures that this later release lacks."`
	Board     string   `placeholder:"BOARD" help:"Refuse an ingestion of any other series."`
	Force     bool     `help:"Go ahead even if the node has not seen the id, or if --dropped-by seems to be no later release of it or has fewer years."`
	ReplicaFlags
	OutboxFlags
	render.JSONFlag
}

func (*retractCommand) Help() string {
	return `Each figure that is undone falls back to the best that remains, which the command names. Any other copy of the same release is undone too. An undo is for good, and is safe to repeat.

Examples:

  gdprank retract k5qz7w2m4xv3hj6a
  gdprank retract k5qz7w2m4xv3hj6a --force --replicas 2
  gdprank retract k5qz7w2m4xv3hj6a --country Georgia --year 1989
  gdprank retract k5qz7w2m4xv3hj6a --dropped-by k5r2b7d3mqa4tj2c
  gdprank retract - --replicas 2`
}

// Validate finds wrong usage.
func (c *retractCommand) Validate() error {
	if c.DroppedBy == "" && (c.Country == "") != (c.Year == "") {
		return errors.New("one figure needs both --country and --year, which is none for a yearless one")
	}
	if c.ID == "-" && (c.Country != "" || c.DroppedBy != "") {
		return errors.New("the ids on standard input are retracted whole: to withdraw figures, name one id")
	}
	return checkIDs(c.ID, string(c.DroppedBy))
}

// checkIDs refuses a malformed id. An empty one is a flag that was not given.
func checkIDs(ids ...string) error {
	for _, id := range ids {
		if id != "" && !wire.ValidID(id) {
			return fmt.Errorf("%q is not an id: %s", id, wire.IDRule)
		}
	}
	return nil
}

func (c *retractCommand) Run(ctx context.Context, sender *client.Client) (err error) {
	options := c.Options()
	options.Board = c.Board
	if c.ID == "-" {
		return c.retractInput(ctx, sender, options)
	}
	var held wire.Ingestion
	if !c.Force { // a node takes any id, so a mistyped one would seem to work and undo nothing
		held, err = sender.Ingestion(ctx, c.ID)
		if problem := render.Refusal(err); problem != nil && problem.Status == http.StatusNotFound {
			return fmt.Errorf("the node has not seen the id %q: check it with gdprank log, or pass --force if it is still on its way", c.ID)
		} else if err != nil {
			return render.Explain(err).Add("Nothing was retracted. With --force, the id is not checked first, and the retraction can wait in the outbox.")
		}
	}
	switch {
	case c.DroppedBy != "":
		return c.withdrawDropped(ctx, sender, options)
	case c.Country != "":
		return c.withdrawOne(ctx, sender, cmp.Or(held.Board, c.Board), options)
	}
	retraction, err := sender.Retract(ctx, c.ID, options)
	if err != nil {
		return c.ExplainSend(c.Board, err)
	}
	return c.Answer(retraction, func(p *render.Page) {
		switch {
		case held.Retracted:
			p.Say("%s was already retracted.", c.ID)
		case !retraction.Seen && c.Force:
			p.Caution("Retracted %s, which the node has not seen: nothing sent under it will ever count.", c.ID)
		case held.Accepted > 0:
			p.Done("Retracted %s, which held %s.", c.ID, render.Count(held.Accepted, "figure"))
		default:
			p.Done("Retracted %s.", c.ID)
		}
		render.Undone(p, retraction.Undone)
	})
}

// readIDs reads the whole of standard input, so that nothing is undone if any line is no id.
func readIDs() (ids []string, err error) {
	lines := bufio.NewScanner(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)))
	for number := 1; lines.Scan(); number++ {
		id := strings.TrimSpace(lines.Text())
		if err := checkIDs(id); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if id != "" {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 && lines.Err() == nil {
		return nil, errors.New("the input has no ids")
	}
	slices.Sort(ids)
	return slices.Compact(ids), lines.Err()
}

func (c *retractCommand) retractInput(ctx context.Context, sender *client.Client, options client.Options) error {
	ids, err := interruptible(ctx, readIDs)
	if err != nil {
		return fmt.Errorf("nothing was retracted: %w", err)
	}
	replies, err := sender.RetractAll(ctx, ids, options)
	if err != nil {
		return c.ExplainSend(c.Board, err).Add("Confirmed so far: %d of %d. It is safe to repeat them all.", len(replies), len(ids))
	}
	err = c.Answer(map[string]any{"retractions": replies}, func(p *render.Page) {
		p.Done("Retracted %s.", render.Count(len(replies), "ingestion"))
		render.Retractions(p, replies)
	})
	if err == nil && !c.Force && slices.ContainsFunc(replies, func(r wire.Retraction) bool { return !r.Seen }) {
		return errors.New("some ids undid nothing: check them with gdprank log")
	}
	return err
}

// withdrawOne prints the figure that now stands in the unit of board, or as a bare number if --force left that unknown.
func (c *retractCommand) withdrawOne(ctx context.Context, sender *client.Client, board string, options client.Options) error {
	withdrawn, err := sender.Withdraw(ctx, c.ID, []client.Register{{Country: string(c.Country), Year: string(c.Year)}}, options)
	if err != nil {
		return c.ExplainSend(c.Board, err)
	}
	w := withdrawn[0]
	return c.Answer(w, func(p *render.Page) {
		text := fmt.Sprintf("Withdrew the figure of %s for %s from %s", w.Country, cmp.Or(render.YearIfAny(w.Year), "no year"), c.ID)
		if !w.Seen {
			text += ", which the node has not seen"
		}
		p.Done("%s.", text)
		var unit render.Unit
		if board != "" {
			unit = render.UnitOf(board)
		}
		render.Withdrawal(p, unit, w)
	})
}

func (c *retractCommand) withdrawDropped(ctx context.Context, sender *client.Client, options client.Options) error {
	diff, err := sender.Diff(ctx, client.Comparison{ID: string(c.DroppedBy), Against: c.ID, Year: string(c.Year), Board: c.Board})
	if err != nil {
		return err
	}
	dropped, uncovered := render.OfKind(render.Dropped, diff.Changes), ""
	if !c.Force {
		if len(diff.DroppedFrom) == 0 {
			return errors.New("nothing was withdrawn, since the node is too old to say whether that is a later release: upgrade it, or pass --force")
		}
		if old := diff.DroppedFrom[0]; !old.LaterRelease {
			return fmt.Errorf("nothing was withdrawn, since %s: check the ids with gdprank diff, or pass --force", render.NotLater(diff.ID, old))
		}
		uncovered = render.Uncovered(diff.ID, dropped)
		dropped = slices.DeleteFunc(dropped, func(d wire.Difference) bool { return d.Uncovered })
	}
	var figures []client.Register
	undoneBefore := 0
	for _, d := range dropped {
		if d.FromUndone {
			undoneBefore++
		}
		if !d.FromUndone || c.Replicas > 1 { // an earlier withdrawal may be on too few disks
			figures = append(figures, client.Register{Country: d.Country, Year: cmp.Or(render.YearIfAny(d.Year), "none")})
		}
	}
	withdrawn, err := sender.Withdraw(ctx, c.ID, figures, options)
	if err != nil {
		return c.ExplainSend(c.Board, err)
	}
	result := map[string]any{"id": c.ID, "dropped": diff.Dropped, "outside": diff.Dropped - len(dropped), "withdrawals": append([]wire.Withdrawal{}, withdrawn...)}
	return c.Answer(result, func(p *render.Page) {
		text := fmt.Sprintf("Withdrew %s of %s that %s dropped", render.Count(len(dropped)-undoneBefore, "figure"), c.ID, diff.ID)
		if undoneBefore > 0 {
			text += "; " + render.Number(undoneBefore) + " had been undone before"
		}
		p.Done("%s.", text)
		render.Withdrawals(p, withdrawn)
		if uncovered != "" {
			p.Caution("Left %s. --force withdraws those too.", uncovered)
		}
	})
}
