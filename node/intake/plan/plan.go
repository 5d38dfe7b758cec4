// Package plan is the third stage of the reader. From the first rows of a sheet it makes a [Plan]: a plain value that
// says which column holds what, and why. It reads no figure.
package plan

import (
	"cmp"
	"fmt"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// None is the index of a column that a table lacks. A row's cell at that index is empty.
const None = -1

// A Plan says how to read the rows of one sheet.
type Plan struct {
	Titles    []string // the lines above the header
	Corner    string   // what stands above the countries, if it describes the figures instead of naming the column
	Header    []string // the filled cells of the header's main row; nil if the table has no header
	BodyStart int      // the index in the head of the first row below the header
	Width     int      // the number of cells in the header or, if there is none, in the narrowest row of figures
	Labelled  int      // the number of columns up to the last one with a label

	Across *Across // if the countries are in columns; the fields below are then about the unfolded rows

	Columns    []Column // all of them, in order
	Countries  []Column // letter codes before names
	Groups     []string // names of aggregates to which the table gives a country's code
	Describers []Column // those that say which series a row is of, or in what scale
	Footnotes  []int    // the columns in which a figure's footnote may stand

	NAIsNamibia bool // the countries are given in two letters; elsewhere NA says that a code is missing

	Year, Source, AsOf, Projected, LastActual int // indexes, or None

	Choice

	Publisher string        // if the format shows it, and the table has no column of sources
	Scale     meaning.Scale // of the figures, if the format implies one
	Remarks   []string      // for the receipt
}

// A Column is one column of a sheet.
type Column struct {
	Index int
	Label string // from all the rows of the header, top to bottom
	Role  Role
	Why   string // it has that role, if the reason is not its header
}

// Name returns the label, or failing that the column's number.
func (c Column) Name() string {
	if c.Label == "" {
		return fmt.Sprintf("column %d", c.Index+1)
	}
	return c.Label
}

// MayHoldFigures reports whether the column has no other role.
func (c Column) MayHoldFigures() bool { return c.Role == noRole }

// shortName is the name as a receipt gives it.
func (c Column) shortName() string { return refusal.Clip(c.Name(), 120) }

// A Request is what the sender has said that bears on the plan.
type Request struct {
	Series *meaning.Series
	Column string   // the header of the figures, if the sender chose one
	Year   gdp.Year // of the figures, if the sender gave one
}

// Make works out the plan of a sheet. If several columns may hold the figures, it picks one and lists the rivals,
// so that the rest of the table can be checked and one refusal can name all that is missing.
func Make(info *sheet.Info, head *Head, request Request) (*Plan, error) {
	p, t, err := outline(info, head, request.Series)
	if err != nil {
		return nil, err
	}
	if len(t.header) == 1 && !info.Keyed && p.Across == nil {
		if err := t.checkHeader(&t.header[0], p.Countries[0], request.Year); err != nil {
			return nil, err
		}
	}
	if err := t.checkSlips(); err != nil {
		return nil, err
	}
	if p.Choice, err = t.chooseValues(request.Column, p.Header != nil); err != nil {
		return nil, err
	}
	if info.Keyed && request.Column == "" && p.Rivals == nil {
		if err := checkCurrencyKeys(&p.Choice, request.Series); err != nil {
			return nil, err
		}
	}
	t.ignoreCountriesCurrency(&p.Choice)
	t.ignoreDisplayScale(p.Values)
	p.locate(t)

	if p.Source == None {
		p.Publisher = t.publisher(info.Origin, p.Values)
	}
	if info.Origin == sheet.DataMapperAPI {
		p.Scale = request.Series.DataMapperScale
	}
	return p, nil
}

// Outline returns the part of a plan that holds for any series: the header, the countries and the roles of the
// columns. It chooses no figures.
func Outline(info *sheet.Info, head *Head, series *meaning.Series) (*Plan, error) {
	p, t, err := outline(info, head, series)
	if err != nil {
		return nil, err
	}
	p.Columns = t.columns
	return p, nil
}

func outline(info *sheet.Info, head *Head, series *meaning.Series) (*Plan, *sample, error) {
	p := &Plan{}
	parts, err := p.findHeader(head.Rows, info.Keyed, series)
	if err != nil {
		return nil, nil, err
	}
	t := &sample{series: series, keyed: info.Keyed, columns: parts.columns(), header: parts.header, body: parts.body}

	if p.Countries = t.countryColumns(); p.Countries == nil {
		return nil, nil, noCountries(head.Rows, series)
	}
	if err := p.settleCountries(t); err != nil {
		return nil, nil, err
	}
	t.settleRoles()
	return p, t, nil
}

// findHeader sorts the first rows into titles, header and body.
func (p *Plan) findHeader(head []sheet.Row, keyed bool, series *meaning.Series) (found parts, err error) {
	var at int
	if p.Across, at = findAcross(head, series); p.Across != nil {
		found = p.Across.parts(head[:at], head[at+1:])
		p.BodyStart = at + 1
	} else {
		if keyed && len(head) > 0 {
			found = splitKeyed(head)
		} else if found, err = split(head, series); err != nil {
			return found, err
		}
		p.BodyStart = len(head) - len(found.body)
	}
	p.Width = found.width(series)
	for _, title := range found.titles {
		p.Titles = append(p.Titles, title.Text())
	}
	if found.main != nil {
		p.Header = found.main.Filled()
	}
	return found, nil
}

// settleCountries checks the columns of countries against each other, and gives them their role.
func (p *Plan) settleCountries(t *sample) (err error) {
	if p.Remarks, err = t.compareCodesWithNames(p.Countries); err != nil {
		return err
	}
	p.Groups = t.groupsWithCodes(p.Countries)
	p.NAIsNamibia = t.mayHoldAlpha2(p.Countries[0])
	for _, c := range p.Countries {
		if c.Role == noRole {
			p.Corner = cmp.Or(c.Label, p.Corner)
		}
		if c.Role != Country {
			t.assign(c.Index, Country, "its cells are countries")
		}
	}
	return nil
}

// locate records where each role has ended up.
func (p *Plan) locate(t *sample) {
	p.Columns = t.columns
	for _, c := range t.columns {
		if c.Label != "" {
			p.Labelled = c.Index + 1
		}
		if c.Role.DescribesFigures() {
			p.Describers = append(p.Describers, c)
		}
		isMargin := c.Role == noRole && c.Label == "" && c.Index > p.Values[0].Index
		if c.Role == Comment || c.Role == Footnote || isMargin {
			p.Footnotes = append(p.Footnotes, c.Index)
		}
	}
	p.Source, p.AsOf = t.first(Source), t.first(AsOf)
	p.Projected, p.LastActual = t.first(Projected), t.first(LastActual)
	p.Year = None
	if !p.IsWide() {
		p.Year = t.yearColumn(p.Values[0].Index)
	}
}

// IsWide reports whether the table has a column for each year.
func (p *Plan) IsWide() bool { return len(p.Values) > 1 && p.Values[0].Year != gdp.NoYear }

func noCountries(head []sheet.Row, series *meaning.Series) error {
	if len(head) == 0 {
		return refusal.New(refusal.Wrong, "the table is empty, so it holds no %s figure", series.Name)
	}
	return refusal.New(refusal.Wrong, "no column of countries with %s figures beside it was found in the table that begins %s: "+
		"it needs a row for each country, under a header such as country,year,gdp", series.Name, refusal.Quote(head[0].Text()))
}
