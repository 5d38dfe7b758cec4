package main

import (
	"bytes"
	"context"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
)

type exportCommand struct {
	Year string `placeholder:"YEAR" help:"Write that year alone."`
	FilterFlags
	Format string `enum:"csv" default:"csv" placeholder:"FORMAT" help:"Always csv."`
	NodeFlags
}

func (*exportCommand) Help() string {
	return `The CSV has the winning figure of each country and year on one board, and loads back with gdprank import. For the history too, use gdprank backup.

Examples:

  gdprank export > figures.csv
  gdprank export --board population --group EU --year 2023`
}

func (c *exportCommand) Run(ctx context.Context, node *client.Client) error {
	csv, err := node.ExportWith(ctx, c.Filter(), c.Year)
	if err != nil {
		return err
	}
	if onlyHeader := bytes.Count(csv, []byte("\n")) == 1; onlyHeader {
		defer render.Remarks(func(p *render.Page) {
			view := client.View{Year: c.Year, Filter: c.Filter()}
			p.Say("%s", noFigures(view))
			whyEmpty(ctx, p, node, view)
		})
	}
	return render.PrintFile(csv)
}
