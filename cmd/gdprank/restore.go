package main

import (
	"context"
	"fmt"
	"os"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node"
)

type restoreCommand struct {
	File string `arg:"" help:"A file from gdprank backup."`
	Data string `required:"" env:"GDPRANK_DATA" placeholder:"DIR" help:"The data directory to make; it must be new or empty."`
	render.JSONFlag
}

func (*restoreCommand) Help() string {
	return `The restored node has a new identity, and joins nobody until it is given a --seed.

Examples:

  gdprank restore monday.backup --data restored
  gdprank serve --data restored`
}

func (c *restoreCommand) Run(ctx context.Context) error {
	backup, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer func() { _ = backup.Close() }()
	context.AfterFunc(ctx, func() { _ = backup.Close() }) // Ctrl-C makes the restore fail, and so clean up
	if err := node.Restore(backup, c.Data); err != nil {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		return fmt.Errorf("restore %s: %w", c.File, err)
	}
	return (&verifyCommand{c.Data, c.JSONFlag}).Run(ctx)
}
