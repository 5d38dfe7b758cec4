package main

import (
	"context"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

type sourcesCommand struct {
	Board string `placeholder:"BOARD" help:"The series (gdp)."`
	NodeFlags
	render.FormatFlags
}

func (*sourcesCommand) Help() string {
	return `--source takes a publisher, in any letter case, or the exact text of one source.

Examples:

  gdprank sources
  gdprank sources --board population`
}

func (c *sourcesCommand) Run(ctx context.Context) error {
	sources, err := ask(ctx, &c.NodeFlags, func(node *client.Client, ctx context.Context) (wire.Sources, error) {
		return node.Sources(ctx, c.Board)
	})
	if err != nil {
		return err
	}
	if sources.More {
		defer render.Notice("There are more sources than a node lists.")
	}
	return c.AnswerTable(sources, func(p *render.Page) { render.Sources(p, sources) }, func(s *render.Sheet) { render.SourcesSheet(s, sources) })
}
