package main

import (
	"context"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
)

type groupsCommand struct {
	NodeFlags
	render.FormatFlags
}

func (*groupsCommand) Help() string {
	return `A group has the same members in every year: those of the day that is shown.

Examples:

  gdprank groups`
}

func (c *groupsCommand) Run(ctx context.Context, node *client.Client) error {
	groups, err := node.Groups(ctx)
	if err != nil {
		return err
	}
	return render.AnswerTable(c.FormatFlags, groups, render.Groups, render.GroupsSheet)
}
