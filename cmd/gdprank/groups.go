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

func (c *groupsCommand) Run(ctx context.Context) error {
	groups, err := ask(ctx, &c.NodeFlags, (*client.Client).Groups)
	if err != nil {
		return err
	}
	return c.AnswerTable(groups, func(p *render.Page) { render.Groups(p, groups) }, func(s *render.Sheet) { render.GroupsSheet(s, groups) })
}
