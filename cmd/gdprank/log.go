package main

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

type logCommand struct {
	Limit  rowCount `short:"n" placeholder:"N" help:"How many ingestions, or all (20; with --ids, all)."`
	Board  nonEmpty `placeholder:"BOARD" help:"List only the ingestions of that series."`
	Source nonEmpty `placeholder:"NAME" help:"List only those whose figures are all of that publisher, or that exact source."`
	Since  nonEmpty `placeholder:"TIME" help:"List only those accepted from that day or month in UTC, or that RFC 3339 time."`
	Until  nonEmpty `placeholder:"TIME" help:"List only those accepted by the end of it."`
	IDs    bool     `name:"ids" help:"Print only their ids, for gdprank retract -."`
	NodeFlags
	render.FormatFlags
}

func (*logCommand) Help() string {
	return `Examples:

  gdprank log
  gdprank log --board population
  gdprank log --limit all --json
  gdprank log --source robot --since 2026-03-01T14:00:00Z --ids`
}

// Validate finds wrong usage.
func (c *logCommand) Validate() error {
	if c.IDs && (c.JSON || c.Format != "text") {
		return errors.New("--ids prints one id to a line, and no other format")
	}
	return nil
}

func (c *logCommand) Run(ctx context.Context, node *client.Client) error {
	filter := client.LogFilter{Board: string(c.Board), Source: string(c.Source), Since: string(c.Since), Until: string(c.Until)}
	limit := 20
	if c.IDs {
		limit = math.MaxInt
	}
	log, err := node.IngestionsWith(ctx, filter, cmp.Or(int(c.Limit), limit))
	if err != nil {
		return err
	}
	if log.Next != "" {
		defer render.Notice("There are older ones: raise --limit.")
	}
	draw := func(p *render.Page, log wire.Ingestions) {
		switch {
		case c.IDs:
			for _, in := range log.Ingestions {
				p.Say("%s", in.ID)
			}
		case len(log.Ingestions) > 0:
			render.Log(p, log)
		case filter != client.LogFilter{}:
			p.Say("No ingestions match.")
		default:
			p.Say("No ingestions yet.")
		}
	}
	return render.AnswerTable(c.FormatFlags, log, draw, render.LogSheet)
}
