package intake

import (
	"fmt"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// A column is one column of a sheet.
type column struct {
	index  int
	label  string // from all the rows of the header, top to bottom
	role   role
	why    string      // it has that role, if the reason is not its header
	sample []sheet.Row // the plan's

	// Of a column with no role.
	says meaning.Words
	year gdp.Year

	// Of a column of release dates, which mostly repeat.
	lastCell string
	lastDate gdp.Date
}

// name returns the label, or failing that the column's number.
func (c *column) name() string {
	if c.label == "" {
		return fmt.Sprintf("column %d", c.index+1)
	}
	return refusal.Clip(c.label, 120)
}

// assign gives the column a role for a reason other than its header.
func (c *column) assign(r role, why string) { c.role, c.why = r, why }

// share returns how many of the column's first cells pass a test, and how many hold something.
func (c *column) share(test func(cell string) bool) (passed, filled int) {
	last, passes := "", false // long tables repeat a cell many times over
	for _, row := range c.sample {
		cell := row.Cell(c.index)
		if meaning.IsBlank(cell) && cell != "NA" { // NA may be Namibia
			continue
		}
		if cell != last {
			last, passes = cell, test(cell)
		}
		if filled++; passes {
			passed++
		}
	}
	return passed, filled
}

func (c *column) any(test func(cell string) bool) bool {
	passed, _ := c.share(test)
	return passed > 0
}

func (c *column) mostly(test func(cell string) bool) bool {
	passed, filled := c.share(test)
	return 2*passed > filled
}

func (c *column) only(test func(cell string) bool) bool {
	passed, filled := c.share(test)
	return passed > 0 && passed == filled
}

func (c *column) hasDigits() bool { return c.any(meaning.HasDigit) }

// isConstant reports whether the column has one text throughout.
func (c *column) isConstant() bool {
	return c.only(func(cell string) bool { return cell == c.sample[0].Cell(c.index) })
}
