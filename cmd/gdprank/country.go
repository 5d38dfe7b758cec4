package main

import (
	"context"
	"strconv"

	"gdprank/node/client"
	"gdprank/node/wire"
)

type countryCommand struct {
	Name string `arg:"" help:"A name, or an ISO 3166 code of two or three letters."`
	Year string `placeholder:"YEAR" help:"List every figure ever sent for that year, the winner first; none for the yearless ones."`
	nodeFlags
	jsonFlag
}

func (*countryCommand) Help() string {
	return `Examples:

  gdprank country Germany
  gdprank country us --year 2012`
}

func (c *countryCommand) Run(ctx context.Context) error {
	country, err := ask(ctx, &c.nodeFlags, func(node *client.Client, ctx context.Context) (wire.Country, error) {
		return node.Country(ctx, c.Name, c.Year)
	})
	if err != nil {
		return err
	}
	return c.show(country, func(p *page) {
		p.say(bold, "%s (%s)%s", country.Name, country.Country, when(c.Year != "", ", year "+c.Year))
		t := yearsTable(country.Years)
		if c.Year != "" {
			t = revisionsTable(country.Revisions)
		}
		if len(t.rows) == 0 {
			p.say("", "No figures.")
		} else {
			p.table(t)
		}
	})
}

func yearsTable(years []wire.Row) *table {
	t := newTable("YEAR", "RANK ", "GDP ", "AS OF", "NOTE")
	for _, row := range years {
		t.add(when(row.Hidden, faint), row.GDP, yearOf(row.Figure), when(row.Rank > 0, strconv.Itoa(row.Rank)), money(row.GDP),
			date(row.AsOf), when(row.Hidden, "not in the ranking"))
	}
	return t
}

func revisionsTable(revisions []wire.Revision) *table {
	t := newTable("STATE", "GDP ", "AS OF", "ACCEPTED", "INGESTION", "SOURCE")
	for i, r := range revisions {
		state, colour := "superseded", ""
		if r.Retracted {
			state, colour = "retracted", faint
		} else if i == 0 {
			state, colour = "stands", green
		}
		t.add(colour, 0, state+when(r.Projected, ", projected"), exactMoney(r.GDP), date(r.AsOf), localTime(r.Stamp), r.Ingestion, sourceOf(r.Figure))
	}
	return t
}
