package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

type outboxCommand struct {
	Flush bool   `xor:"action" help:"Finish the sends that were meant for the nodes named with --node."`
	Show  string `xor:"action" placeholder:"ID" help:"Print the figures that wait under an id."`
	Drop  string `xor:"action" placeholder:"ID" help:"Discard a send. A try that was stored is not undone."`
	Force bool   `help:"With --flush: store sends even if they replace newer figures, or the node doubts them."`
	Only  string `placeholder:"ID" help:"With --flush: finish this send alone."`
	OutboxFlags
	render.JSONFlag
}

func (*outboxCommand) Help() string {
	return `A send goes only to the nodes and the cluster that it was meant for, and counts once. One that would replace a figure sent after it waits for --force or --drop. A flush fails if it leaves any, and says why.

Examples:

  gdprank outbox
  gdprank outbox --flush --node http://db1:7480
  gdprank outbox --flush --force --only k5qz7w2m4xv3hj6a
  gdprank outbox --show k5qz7w2m4xv3hj6a > figures.csv
  gdprank outbox --drop k5qz7w2m4xv3hj6a`
}

// Validate finds wrong usage.
func (c *outboxCommand) Validate() error {
	if (c.Force || c.Only != "") && !c.Flush {
		return errors.New("--force and --only go with --flush")
	}
	return nil
}

func (c *outboxCommand) Run(ctx context.Context) error {
	outbox, err := c.Directory()
	switch {
	case err != nil:
		return err
	case c.Flush:
		return c.flush(ctx)
	case c.Show != "":
		body, err := outbox.Body(c.Show)
		if err != nil {
			return err
		}
		return render.PrintFile(body)
	case c.Drop != "":
		return c.drop(outbox)
	}
	entries, err := outbox.List()
	if err != nil {
		return err
	}
	return c.Answer(map[string]any{"outbox": outbox, "entries": entries}, func(p *render.Page) { render.Outbox(p, outbox, entries) })
}

func (c *outboxCommand) drop(outbox client.Outbox) error {
	dropped, err := outbox.Drop(c.Drop)
	if err != nil {
		return err
	}
	return c.Answer(map[string]any{"dropped": dropped}, func(p *render.Page) {
		for _, e := range dropped {
			p.Say("Dropped %s.", sendName(e))
			wasWrite := !e.Undoes() || !e.Deadline.IsZero() // a write that misses its deadline becomes a retraction
			if e.Tried() && wasWrite {
				meant := NodeFlags{Node: e.Nodes, TokenFile: c.TokenFile, CAFile: c.CAFile}
				p.Caution("A node may have stored it. To be sure that it never counts: %s", meant.Command("retract", e.ID, "--force"))
			}
		}
	})
}

// sendName gives a send's id and, unless its file is damaged, what it is.
func sendName(e client.Entry) string {
	if e.Damage != "" {
		return e.ID
	}
	return e.ID + " (" + render.SendLabel(e) + ")"
}

// flushed is a line of outbox --flush --json.
type flushed struct {
	ID      string        `json:"id"`
	Outcome string        `json:"outcome"` // stored, unchanged, retracted, withdrawn, busy or left
	Reason  string        `json:"reason,omitzero"`
	Receipt *wire.Receipt `json:"receipt,omitzero"`

	Retraction  *wire.Retraction  `json:"retraction,omitzero"`
	Retractions []wire.Retraction `json:"retractions,omitempty"`
	Withdrawals []wire.Withdrawal `json:"withdrawals,omitempty"`
}

func (c *outboxCommand) flush(ctx context.Context) error {
	sender, err := c.ProvideClient()
	if err != nil {
		return err
	}
	var seen, left int
	var printErr error
	err = sender.FlushWith(ctx, client.FlushOptions{Force: c.Force, Only: c.Only}, func(f client.Flushed) {
		line := flushed{ID: f.Entry.ID, Outcome: "retracted", Receipt: f.Receipt, Retraction: f.Retraction, Retractions: f.Retractions, Withdrawals: f.Withdrawals}
		reasons := c.reasons(f)
		seen++
		switch {
		case errors.Is(f.Err, client.ErrBusy):
			line.Outcome = "busy"
		case f.Left:
			line.Outcome = "left"
			left++
		case f.Receipt != nil && f.Receipt.Unchanged:
			line.Outcome = "unchanged"
		case f.Receipt != nil:
			line.Outcome = "stored"
		case len(f.Entry.Withdraw) > 0:
			line.Outcome = "withdrawn"
		}
		line.Reason = reasons.Error()
		printErr = cmp.Or(printErr, c.Answer(line, func(p *render.Page) { c.draw(p, f, reasons) }))
	})
	if left > 0 {
		err = errors.Join(err, fmt.Errorf("%s left in the outbox", render.Count(left, "send")))
	} else if seen == 0 && err == nil {
		render.Notice("The outbox is empty.")
	}
	return errors.Join(err, printErr)
}

func (c *outboxCommand) reasons(f client.Flushed) render.Message {
	m := render.WhyInOutbox(f.Entry, f.Err)
	if errors.Is(f.Err, client.ErrOtherNodes) {
		m = m.Add("To send it, flush with --node %s", render.Shell(strings.Join(f.Entry.Nodes, ",")))
	}
	if f.Left && render.Refusal(f.Err) != nil {
		if f.Unanswered {
			m = m.Add(render.EarlierTry)
		}
		m = append(m, c.Remedies(f.Entry, f.Err)...)
	}
	return m
}

func (c *outboxCommand) draw(p *render.Page, f client.Flushed, reasons []string) {
	name := sendName(f.Entry)
	switch {
	case f.Receipt != nil:
		render.Receipt(p, render.SendLabel(f.Entry), *f.Receipt, c.Command)
	case f.Left:
		p.Caution("Left %s: %s", name, reasons[0])
		for _, reason := range reasons[1:] {
			p.Say("  %s", reason)
		}
	case f.Err != nil:
		p.Say("Finished %s: %s", name, strings.Join(reasons, "; "))
	case !f.Entry.Retract:
		p.Done("Finished %s.", name)
	default:
		p.Done("Retracted %s.", f.Entry.ID)
	}
	if f.Retraction != nil {
		render.Undone(p, f.Retraction.Undone)
	}
	render.Retractions(p, f.Retractions)
	render.Withdrawals(p, f.Withdrawals)
}
