package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

type countryCommand struct {
	Names []string `arg:"" name:"name" sep:"none" help:"A name, or an ISO 3166 code of two or three letters; or a group, for its sum. Several are shown side by side."`
	Year  string   `xor:"years" placeholder:"YEAR" help:"List every figure ever sent for that year, the winner first; none for the yearless ones."`
	Since int      `xor:"years" placeholder:"YEAR" help:"Leave out the years before that one."`
	FilterFlags
	NodeFlags
	render.FormatFlags
}

func (*countryCommand) Help() string {
	return `Examples:

  gdprank country Germany
  gdprank country us --year 2012
  gdprank country India Japan Germany --since 2010 --source IMF
  gdprank country EU USA China`
}

// Validate finds wrong usage.
func (c *countryCommand) Validate() error {
	if c.Year != "" && len(c.Names) > 1 {
		return errors.New("--year lists the revisions of one country; to compare several in one year, use gdprank top --year with --countries")
	}
	return nil
}

func (c *countryCommand) Run(ctx context.Context, node *client.Client) error {
	var countries []wire.Country
	for _, name := range c.Names {
		country, err := node.CountryWith(ctx, c.Filter(), name, c.Year)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(countries, func(other wire.Country) bool { return other.Country == country.Country }) {
			countries = append(countries, country)
		}
	}
	if c.Year != "" {
		draw := func(p *render.Page, country wire.Country) { render.Revisions(p, country, c.Year) }
		return render.AnswerTable(c.FormatFlags, countries[0], draw, render.RevisionsSheet)
	}
	compared := render.Compare(countries, c.Since)
	var err error
	if first := compared.Countries[0]; len(c.Names) == 1 && !c.IsCSV() {
		err = c.Answer(first, func(p *render.Page) { render.Country(p, first, c.Detailed(p) || c.Since != 0) })
	} else {
		err = render.AnswerTable(c.FormatFlags, compared, render.SideBySide, render.ComparisonSheet)
	}
	if err == nil && c.IsText() {
		render.Remarks(func(p *render.Page) {
			render.Standings(p, countries)
			render.Splices(p, compared.Countries)
			for _, country := range countries {
				render.Units(p, country.Units)
				if len(country.Years) == 0 {
					c.whyEmpty(ctx, p, node, country)
				}
			}
		})
	}
	return err
}

func (c *countryCommand) whyEmpty(ctx context.Context, p *render.Page, node *client.Client, country wire.Country) {
	all, err := node.CountryWith(ctx, client.Filter{Board: country.Board}, country.Country, "")
	switch {
	case err != nil:
	case len(all.Years) == 0:
		p.Fact("Why", fmt.Sprintf("The board %s has no figure for %s.", country.Board, country.Name))
	default:
		p.Fact("Why", fmt.Sprintf("%s has %s, which the filters leave out.", country.Name, render.Count(len(all.Years), "figure")))
	}
}
