package main

import (
	"fmt"
	"os"

	"gdprank/node"
)

type restoreCommand struct {
	File string `arg:"" help:"A file from gdprank backup."`
	Data string `required:"" env:"GDPRANK_DATA" placeholder:"DIR" help:"The data directory to make; it must be new or empty."`
}

func (c *restoreCommand) Run() error {
	backup, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer func() { _ = backup.Close() }()
	if err := node.Restore(backup, c.Data); err != nil {
		return fmt.Errorf("restore %s: %w", c.File, err)
	}
	return (&verifyCommand{Data: c.Data}).Run()
}
