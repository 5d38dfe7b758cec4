package figures

import (
	"cmp"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/plan"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/rows"
)

// sizes describes the figures once they have values.
type sizes struct {
	scales    []meaning.Scale // of the bare numbers
	unvouched unvouched
}

// A completer gives drafts their defaults and values.
type completer struct {
	*gathered
	all     defaults
	starred []gdp.Year // those that a footnote calls forecasts

	sizes    sizes
	rejected badRows
}

// complete finishes each draft, and drops those that turn out bad or not to be countries.
func complete(g *gathered, all defaults) sizes {
	c := completer{gathered: g, all: all}
	for _, column := range g.plan.Values {
		if g.notes.StarIsForecast && column.Year != gdp.NoYear && strings.Contains(column.Label, "*") {
			c.starred = append(c.starred, column.Year)
		}
	}
	g.drafts.keepIf(c.completeOne)
	g.bad.merge(&c.rejected)
	return c.sizes
}

// completeOne reports whether the draft at an index has become a figure.
func (c *completer) completeOne(i int) bool {
	figure, detail := &c.drafts.figures[i], &c.drafts.details[i]
	if detail.micronesia && c.listsPacific {
		c.skipped.Aggregates++
		return false
	}
	c.fillGaps(figure, detail)

	text, amount := c.drafts.text(i), c.drafts.amount(i)
	scale, byDefault := c.scaleOf(detail)
	isBare := amount.Scale == meaning.Unscaled
	var err error
	if figure.Value, err = c.request.Series.Value(&amount, c.all.decimal, scale); err == nil {
		err = c.checkYear(figure, detail)
	}
	if err != nil {
		c.rejected.add(int(detail.line), refusal.Fault{Value: text, Err: err}, gdp.Place{Kind: gdp.IsCountry, Country: figure.Country}, c.request.Series)
		c.rejected.lose(text, scale)
		if isBare && byDefault {
			c.rejected.noteOverLimit(err, figure.Country, text, &amount, scale)
		}
		return false
	}
	if isBare {
		c.sizes.scales = withNew(c.sizes.scales, max(scale, meaning.Ones))
		// Rows with scales of their own are left out, so that they cannot hide a row that lacks one.
		if byDefault && c.request.Scale == meaning.Unscaled {
			c.sizes.unvouched.add(figure, text, scale)
		} else if !byDefault && scale > meaning.Ones {
			c.sizes.unvouched.besideScaledRows = true
		}
	}
	return true
}

// fillGaps gives a figure the year, claim, date and source that its row did not.
func (c *completer) fillGaps(figure *gdp.Observation, detail *draft) {
	if !detail.hasYear {
		figure.Year = c.all.year
	}
	titledForecast := !detail.hasYear && figure.Year != gdp.NoYear && figure.Year == c.notes.ForecastYear
	if titledForecast || slices.Contains(c.starred, figure.Year) {
		figure.Claim = cmp.Or(figure.Claim, gdp.Projection)
	}
	figure.AsOf = cmp.Or(figure.AsOf, c.all.asOf)
	// "Estimates Start After" may name a fiscal year, whose calendar year had not ended at the release.
	if figure.Claim == gdp.Actual && c.plan.Projected == plan.None && figure.AsOf != gdp.Undated && figure.Year >= figure.AsOf.Year() {
		figure.Claim = gdp.Projection
	}
	if figure.Source == "" {
		figure.Source = c.all.source
	}
}

// scaleOf returns the scale of a draft's number, and whether that is the default, which the unit option sets.
func (c *completer) scaleOf(detail *draft) (scale meaning.Scale, byDefault bool) {
	scale = detail.scale
	byDefault = !detail.scaleFixed && (c.all.replacesRowsOwn || scale == meaning.Unscaled)
	if byDefault {
		scale = c.all.scale
	}
	// The unit option is about the number as it is stored, whatever a format shows.
	isAsked := byDefault && c.request.Scale != meaning.Unscaled
	if detail.shown != (rows.Shown{}) && !isAsked {
		scale = detail.shown.StoredScale(scale)
	}
	return scale, byDefault
}

func (c *completer) checkYear(figure *gdp.Observation, detail *draft) error {
	if figure.Year != gdp.NoYear {
		return nil
	}
	// A node's own rows in JSON say whether they are projected, and have null for no year.
	nullIsNone := c.sheet.Keyed && c.plan.Projected != plan.None
	if !detail.hasYear && c.rowsHaveYears && !nullIsNone {
		return errNoYear
	}
	if figure.Claim == gdp.Projection {
		return errYearlessProjection
	}
	return nil
}
