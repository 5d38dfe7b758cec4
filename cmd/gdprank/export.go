package main

import (
	"context"

	"gdprank/node/client"
)

type exportCommand struct{ nodeFlags }

func (*exportCommand) Help() string {
	return `The CSV has the winning figure of each country and year, and loads back with gdprank import. For the history too, use gdprank backup.

Examples:

  gdprank export > figures.csv`
}

func (c *exportCommand) Run(ctx context.Context) error {
	csv, err := ask(ctx, &c.nodeFlags, (*client.Client).Export)
	if err != nil {
		return err
	}
	return printFile(csv)
}
