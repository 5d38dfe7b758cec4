package main

import (
	"context"
	"errors"
	"fmt"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node"
	"gdprank/store"
)

type salvageCommand struct {
	Data string `env:"GDPRANK_DATA" default:"./gdprank-data" placeholder:"DIR" help:"The damaged data directory (${default}), which is only read."`
	Into string `required:"" placeholder:"NEW" help:"The data directory to make; it must be new or empty."`
	render.JSONFlag
}

func (*salvageCommand) Help() string {
	return `Every record whose checksum holds is copied, wherever it lies in the file, and what is lost is reported.
The new directory has a new identity. The report ends with the command that starts it under the old name and cluster.

Examples:

  gdprank salvage --data /var/lib/gdprank --into /var/lib/gdprank-salvaged
  gdprank serve --data /var/lib/gdprank-salvaged`
}

func (c *salvageCommand) Run(ctx context.Context) error {
	found, err := node.Salvage(ctx, c.Data, c.Into)
	if errors.Is(err, store.ErrNothingToSalvage) {
		return render.Explain(err).Add("Start a new directory with --seed to refill it from the cluster, or use gdprank restore.")
	} else if err != nil {
		return err
	}
	found.Gaps = append([]store.Gap{}, found.Gaps...) // so that JSON has a list, and not null
	s := salvageSummary{
		Data: c.Data, Into: c.Into, Name: found.Name, Cluster: found.Cluster, Peers: append([]string{}, found.Peers...),
		Digest: fmt.Sprintf("%x", found.Held.Digest()), Salvaged: found.Salvaged,
	}
	return c.Answer(s, func(p *render.Page) {
		p.Done("Recovered %s into %s. %s was not changed.", render.Count(s.Recovered, "record"), s.Into, s.Data)
		s.sayLoss(p)
		s.sayHowToStart(p)
	})
}

// A salvageSummary is what was recovered from a damaged directory.
type salvageSummary struct {
	Data    string   `json:"data"`
	Into    string   `json:"into"`
	Name    string   `json:"name"`
	Cluster string   `json:"cluster"`
	Peers   []string `json:"peers"`
	Digest  string   `json:"digest"`
	store.Salvaged
}

// gapsShown keeps the report on one screen.
const gapsShown = 10

func (s salvageSummary) sayLoss(p *render.Page) {
	if s.Unreadable > 0 {
		p.Caution("The disk could not read %s.", render.Count(s.Unreadable, "byte"))
	}
	if s.Uncommitted > 0 {
		p.Say("Left out %s whose commit had failed.", render.Count(s.Uncommitted, "record"))
	}
	if s.Unconfirmed > 0 {
		p.Caution("Kept %s from the last commit, or from one that failed: see gdprank log.", render.Count(s.Unconfirmed, "record"))
	}
	switch {
	case s.Lost == 0 && s.Exact:
		p.Done("Nothing was lost.")
		return
	case s.Lost == 0:
		p.Caution("No record is known to be lost, but the file no longer lists all that it held.")
		return
	}
	lost := render.Count(s.Lost, "record")
	if !s.Exact {
		lost = "at least " + lost
	}
	p.Paint(render.Red, "Lost %s.", lost)
	for _, gap := range s.Gaps[:min(len(s.Gaps), gapsShown)] {
		text := render.Count(gap.Last-gap.First+1, "record") + " of origin " + gap.Origin
		if !gap.After.IsZero() {
			text += ", after " + render.LocalTime(gap.After)
		}
		if !gap.Before.IsZero() {
			text += ", before " + render.LocalTime(gap.Before)
		}
		p.Say("  %s", text)
	}
	if len(s.Gaps) > gapsShown {
		p.Say("  and %s, which --json lists", render.Count(len(s.Gaps)-gapsShown, "more gap"))
	}
	p.Caution("A lost record may be a retraction. The figures that it undid then count again, until you retract them again.")
}

func (s salvageSummary) sayHowToStart(p *render.Page) {
	args := []string{"--data", s.Into}
	if s.Cluster == "" {
		p.Caution("The node's name and cluster could not be read: give --name and --cluster again.")
	} else {
		args = append(args, "--name", s.Name, "--cluster", s.Cluster)
	}
	for _, peer := range s.Peers[:min(len(s.Peers), 3)] {
		args = append(args, "--seed", peer)
	}
	p.Say("Start it with: gdprank serve %s", render.Shell(args...))
	if len(s.Peers) > 0 {
		p.Say("It then gets back every lost record that a peer holds.")
	}
}
