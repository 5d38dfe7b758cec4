package main

import (
	"context"
	"slices"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

type statusCommand struct {
	NodeFlags
	render.JSONFlag
}

func (*statusCommand) Help() string {
	return `The node asks every live member what it holds. The exit code is 0 whenever the node answers, whether or not they agree.

Examples:

  gdprank status
  gdprank status --json | jq '.members[] | select(.agrees != true)'`
}

func (c *statusCommand) Run(ctx context.Context, node *client.Client) error {
	status, err := node.Status(ctx)
	if err == nil && slices.ContainsFunc(status.Members, differs) { // it may be a write in flight
		status, err = node.Status(ctx)
	}
	if err != nil {
		return err
	}
	return c.Answer(status, func(p *render.Page) { render.Status(p, status) })
}

func differs(m wire.Member) bool { return m.State == "alive" && m.Agrees != nil && !*m.Agrees }
