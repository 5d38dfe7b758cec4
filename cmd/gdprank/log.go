package main

import (
	"context"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

type logCommand struct {
	Limit rowCount `short:"n" default:"20" placeholder:"N" help:"How many ingestions, or all (${default})."`
	Board string   `placeholder:"BOARD" help:"List only the ingestions of that series."`
	NodeFlags
	render.FormatFlags
}

func (*logCommand) Help() string {
	return `Examples:

  gdprank log
  gdprank log --board population
  gdprank log --limit all --json`
}

func (c *logCommand) Run(ctx context.Context) error {
	log, err := ask(ctx, &c.NodeFlags, func(node *client.Client, ctx context.Context) (wire.Ingestions, error) {
		return node.IngestionsOn(ctx, c.Board, int(c.Limit))
	})
	if err != nil {
		return err
	}
	if log.Next != "" {
		defer render.Notice("There are older ones: raise --limit.")
	}
	draw := func(p *render.Page) {
		switch {
		case len(log.Ingestions) > 0:
			render.Log(p, log)
		case c.Board != "":
			p.Say("", "No ingestions of %s yet.", c.Board)
		default:
			p.Say("", "No ingestions yet.")
		}
	}
	return c.AnswerTable(log, draw, func(s *render.Sheet) { render.LogSheet(s, log) })
}
