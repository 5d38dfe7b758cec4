package main

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/gdp"
	"gdprank/node/wire"
)

type putCommand struct {
	Country   string `arg:"" help:"A name, or an ISO 3166 code of two or three letters."`
	Value     string `arg:"" name:"gdp" help:"Current US dollars, or with --board a value in its unit, such as 4.456e12 or \"4.5 trillion\"."`
	Projected *bool  `negatable:"" help:"Say whether it is a projection, rather than leave that to its year."`
	WriteFlags
}

func (*putCommand) Help() string {
	return `The figure goes to the outbox first, and is retried until a node confirms it.

Examples:

  gdprank put Germany 4.456e12 --year 2023
  gdprank put "South Korea" "1.8 trillion" --year 2024 --source IMF
  gdprank put Argentina -1.6 --board gdp-growth --year 2023
  gdprank put CHL 335 --unit billion --replicas 2 --deadline 30s`
}

func (c *putCommand) Run(ctx context.Context, writer *client.Client) error {
	field := "gdp"
	if c.Board != "" {
		field = "value"
	}
	figure := map[string]any{"country": c.Country, field: strings.TrimSpace(c.Value)}
	if c.Projected != nil {
		figure["projected"] = *c.Projected
	}
	body, err := json.Marshal(figure)
	if err != nil {
		return err
	}
	label := strings.Join(strings.Fields(c.Country+" "+c.Value+" "+c.Unit), " ")
	if c.Year != "" {
		label += " in " + c.Year
	}
	receipt, err := c.Send(ctx, writer, client.Write{Body: body, Label: label, Options: client.Options{Board: c.Board}})
	if problem, ok := errors.AsType[*wire.Problem](err); ok {
		problem.Detail = strings.TrimPrefix(problem.Detail, "line 1: ") // the user wrote no lines
	}
	if err != nil {
		return c.ExplainSend(c.Board, err)
	}
	defer c.Remind()
	const leastGDP = 1e6
	value, err := strconv.ParseFloat(c.Value, 64)
	if err == nil && value < leastGDP && receipt.Board == gdp.DefaultBoard && c.Unit == "" && !c.Force {
		defer render.Notice("%s was read as plain dollars. For another scale, send it again with --unit million, billion or trillion.", c.Value)
	}
	return c.Answer(receipt, func(p *render.Page) {
		render.Receipt(p, label, receipt, c.Command)
		if receipt.Superseded > 0 && receipt.Projected == 0 && c.AsOf != "" {
			p.More("If yours is a correction of it, send yours again without --as-of.")
		}
	})
}

var negativeNumber = regexp.MustCompile(`^-[.,]?\d`)

// keepNegatives puts a space before the value of a put if it is negative, so that it is not taken for a flag.
func keepNegatives(args []string) []string {
	if len(args) == 0 || args[0] != "put" {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if negativeNumber.MatchString(arg) {
			args[i] = " " + arg
		}
	}
	return args
}
