package main

import (
	"context"
	"fmt"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node"
)

type verifyCommand struct {
	Data string `env:"GDPRANK_DATA" default:"./gdprank-data" placeholder:"DIR" help:"Data directory (${default})."`
	render.JSONFlag
}

func (*verifyCommand) Help() string {
	return `Every record is checked, and nothing is changed. The digest is the one that gdprank status shows.
If the directory is damaged, gdprank salvage recovers what is sound in it.

Examples:

  gdprank verify
  gdprank verify --data /var/lib/gdprank --json`
}

type dataSummary struct {
	Data         string `json:"data"`
	Digest       string `json:"digest"`
	Ingestions   int    `json:"ingestions"`
	Observations int    `json:"observations"`
	Retractions  int    `json:"retractions"`
	Unapplied    int    `json:"unapplied"`
}

func (c *verifyCommand) Run(ctx context.Context) error {
	s, err := interruptible(ctx, func() (dataSummary, error) {
		counts, digest, err := node.Verify(c.Data)
		return dataSummary{c.Data, fmt.Sprintf("%x", digest), counts.Ingestions, counts.Observations, counts.Retractions, counts.Unapplied}, err
	})
	if err != nil {
		return err
	}
	return c.Answer(s, func(p *render.Page) {
		p.Done("%s is sound: %s, %s, %s, digest %s", s.Data, render.Count(s.Ingestions, "ingestion"),
			render.Count(s.Observations, "observation"), render.Count(s.Retractions, "retraction"), s.Digest)
		if s.Unapplied > 0 {
			p.Caution("It also holds %s that only a newer release can read.", render.Count(s.Unapplied, "record"))
		}
	})
}
