package main

import (
	"context"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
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

func (c *sourcesCommand) Run(ctx context.Context, node *client.Client) error {
	sources, err := node.Sources(ctx, c.Board)
	if err != nil {
		return err
	}
	if sources.More {
		defer render.Notice("There are more sources than a node lists.")
	}
	return render.AnswerTable(c.FormatFlags, sources, render.Sources, render.SourcesSheet)
}
