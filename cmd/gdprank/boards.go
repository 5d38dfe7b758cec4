package main

import (
	"context"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
)

type boardsCommand struct {
	NodeFlags
	render.FormatFlags
}

func (*boardsCommand) Help() string {
	return `A board is one series, ranked apart. Constant prices have a board for each base year, such as gdp-constant-2015, and any other indicator one under its code. Those are listed once they have a figure.

Examples:

  gdprank boards`
}

func (c *boardsCommand) Run(ctx context.Context, node *client.Client) error {
	boards, err := node.Boards(ctx)
	if err != nil {
		return err
	}
	return render.AnswerTable(c.FormatFlags, boards, render.Boards, render.BoardsSheet)
}
