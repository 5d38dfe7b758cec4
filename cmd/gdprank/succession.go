package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

// Dropped returns the figures that a diff counts as dropped and that have not been undone since, by their ingestion.
func Dropped(diff wire.Diff) map[string][]wire.Difference {
	dropped := map[string][]wire.Difference{}
	for _, d := range diff.Changes {
		if d.To == nil && !d.FromUndone {
			dropped[d.FromIngestion] = append(dropped[d.FromIngestion], d)
		}
	}
	return dropped
}

// Registers names the figures of some changes for a withdrawal.
func Registers(changes []wire.Difference) (registers []client.Register) {
	for _, d := range changes {
		registers = append(registers, client.Register{Country: d.Country, Year: cmp.Or(render.YearIfAny(d.Year), "none")})
	}
	return registers
}

// checkLater says why one ingestion does not seem to be a later release of another, if it does not. What it lacks
// is then no sign that a figure is wrong.
func checkLater(old, later wire.Ingestion) error {
	switch {
	case old.First == nil || later.First == nil:
		return errors.New("the node does not hold both")
	case later.Retracted:
		return fmt.Errorf("%s is retracted", later.ID)
	case old.Source == nil && later.Source == nil:
		return fmt.Errorf("neither %s nor %s names a source, so they may be of different publishers", old.ID, later.ID)
	case publisherOf(old) != publisherOf(later):
		return fmt.Errorf("%s is from %s, and %s from %s", old.ID, publisherOf(old), later.ID, publisherOf(later))
	case isOlder(later, old):
		return fmt.Errorf("%s is the older of the two", later.ID)
	case 2*later.Accepted < old.Accepted:
		return fmt.Errorf("%s has under half as many figures as %s", later.ID, old.ID)
	}
	return nil
}

// A Coverage sorts changes by whether a later release has any figure for their year. An extract of fewer years has
// not dropped the others. Yearless figures are covered only by a release with no years.
type Coverage struct {
	Covered, Outside []wire.Difference
}

// Cover asks a node which changes a later release covers.
func Cover(ctx context.Context, node *client.Client, changes []wire.Difference, later string) (c Coverage, err error) {
	has, err := node.Years(ctx, client.Filter{Ingestion: later})
	for _, d := range changes {
		if d.Year == nil && len(has.Years) == 0 || d.Year != nil && slices.Contains(has.Years, *d.Year) {
			c.Covered = append(c.Covered, d)
		} else {
			c.Outside = append(c.Outside, d)
		}
	}
	return c, err
}

// DescribeOutside gives "12 figures, since ID does not cover 2019, 2020".
func (c Coverage) DescribeOutside(later string) string {
	var years []string
	for _, d := range c.Outside {
		years = append(years, cmp.Or(render.YearIfAny(d.Year), "yearless figures"))
	}
	slices.Sort(years)
	return fmt.Sprintf("%s, since %s does not cover %s", render.Count(len(c.Outside), "figure"), later, render.List(slices.Compact(years), 4))
}

func publisherOf(in wire.Ingestion) string { return render.Publisher(in.First.Publisher, in.Source) }

// isOlder goes by the dates of publication if both have one and they differ, and otherwise by when they were accepted.
func isOlder(a, b wire.Ingestion) bool {
	if a.AsOf != nil && b.AsOf != nil && !a.AsOf.Equal(*b.AsOf) {
		return a.AsOf.Before(*b.AsOf)
	}
	return a.Stamp.Before(*b.Stamp)
}
