package main

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

// Some filters are pointers, so that --source "$UNSET" is refused, and does not list all for gdprank retract.
type logCommand struct {
	Limit  rowCount `short:"n" placeholder:"N" help:"How many ingestions, or all (20; with --ids, all)."`
	Board  string   `placeholder:"BOARD" help:"List only the ingestions of that series."`
	Source *string  `placeholder:"NAME" help:"List only those whose figures are all of that publisher, or that exact source."`
	Since  *string  `placeholder:"TIME" help:"List only those accepted from that day or month in UTC, or that RFC 3339 time."`
	Until  *string  `placeholder:"TIME" help:"List only those accepted by the end of it."`
	IDs    bool     `name:"ids" help:"Print only their ids, for gdprank retract -."`
	NodeFlags
	render.FormatFlags
}

func (*logCommand) Help() string {
	return `Examples:

  gdprank log
  gdprank log --board population
  gdprank log --limit all --json
  gdprank log --source robot --since 2026-03-01T14:00:00Z --ids`
}

// Validate finds wrong usage.
func (c *logCommand) Validate() error {
	for _, given := range []*string{c.Source, c.Since, c.Until} {
		if given != nil && *given == "" {
			return errors.New("--source, --since and --until must not be empty")
		}
	}
	if c.IDs && (c.JSON || c.Format != "text") {
		return errors.New("--ids prints one id to a line, and no other format")
	}
	return nil
}

func (c *logCommand) Run(ctx context.Context) error {
	filter := client.LogFilter{Board: c.Board, Source: render.Text(c.Source), Since: render.Text(c.Since), Until: render.Text(c.Until)}
	limit := 20
	if c.IDs {
		limit = math.MaxInt
	}
	log, err := ask(ctx, &c.NodeFlags, func(node *client.Client, ctx context.Context) (wire.Ingestions, error) {
		return node.IngestionsWith(ctx, filter, cmp.Or(int(c.Limit), limit))
	})
	if err != nil {
		return err
	}
	if log.Next != "" {
		defer render.Notice("There are older ones: raise --limit.")
	}
	draw := func(p *render.Page) {
		switch {
		case c.IDs:
			for _, in := range log.Ingestions {
				p.Lines = append(p.Lines, render.Escape(in.ID))
			}
		case len(log.Ingestions) > 0:
			render.Log(p, log)
		case filter != client.LogFilter{Board: filter.Board}:
			p.Say("", "No ingestions match.")
		case c.Board != "":
			p.Say("", "No ingestions of %s yet.", c.Board)
		default:
			p.Say("", "No ingestions yet.")
		}
	}
	return c.AnswerTable(log, draw, func(s *render.Sheet) { render.LogSheet(s, log) })
}
