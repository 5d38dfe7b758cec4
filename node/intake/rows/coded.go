package rows

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/plan"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// maxTitle is the most letters in a title or a unit that comes from a file.
const maxTitle = 200

// unitInTitle finds the unit in "CO2 emissions (kt)".
var unitInTitle = regexp.MustCompile(`\(([^()]+)\)`)

// describeByCode reads a row for a series that only its code names. The row's words then rule nothing out: they are
// kept as the title and the unit, and a scale among them is part of that unit.
func (c *clues) describeByCode(row *sheet.Row, p *plan.Plan) *Series {
	isExport := slices.ContainsFunc(p.Describers, func(column plan.Column) bool { return column.Role == plan.Board })
	var title, unit, description string
	for _, column := range p.Describers {
		cell := row.Cell(column.Index)
		if meaning.IsBlank(cell) {
			continue
		}
		switch column.Role {
		case plan.SeriesCode, plan.Board:
			c.codes = append(c.codes, cell)
			title = cmp.Or(title, c.takeCode(cell, ""))
		case plan.Series:
			title = cmp.Or(title, c.takeCode(cell, cell))
		case plan.Description:
			description = cell
		case plan.Unit, plan.Currency:
			scale, err := meaning.ParseUnit(cell)
			if err == nil && scale > meaning.Ones && !isExport {
				c.takeScale(cell, scale)
			} else if !isFrequency(column) {
				unit = cmp.Or(unit, cell)
			}
		default:
			c.read(column, cell)
		}
	}
	s := c.series
	s.Title = refusal.Clip(gdp.Restore(cmp.Or(title, description, c.wanted.Board)), maxTitle)
	if found := unitInTitle.FindStringSubmatch(s.Title); unit == "" && found != nil {
		unit = found[1]
	}
	s.Unit = refusal.Clip(gdp.Restore(unit), maxTitle)
	s.Name = refusal.Clip(strings.Join(slices.DeleteFunc(append(c.codes, title), isEmpty), "; "), 200)
	s.Other = s.Other || !c.vouched
	s.Named, s.SpeltOut = c.vouched, c.vouched
	if isExport {
		s.Scale, s.ScaleFixed = max(s.Scale, meaning.Ones), true
	}
	return &s
}

// takeCode notes whether a cell is the wanted code, alone or before its label. It returns that label, or for any other
// cell the fallback.
func (c *clues) takeCode(cell, fallback string) string {
	if cell == c.wanted.Board {
		c.vouched = true
		return ""
	}
	if code, label, _ := meaning.CutCode(cell); code == c.wanted.Board {
		c.vouched = true
		return label
	}
	return fallback
}

// isFrequency reports whether a column with the role of a unit is about time.
func isFrequency(column plan.Column) bool {
	key := meaning.Key(column.Label)
	return strings.HasPrefix(key, "freq") || slices.Contains([]string{"quarter", "qtr", "month"}, key)
}

func isEmpty(text string) bool { return text == "" }
