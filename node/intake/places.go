package intake

import (
	"regexp"
	"slices"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// sharedNames are those of a country that may also stand for a region or for another country. They mean the region if
// the table lists one of the places beside them, and a code decides between countries.
var sharedNames = []struct{ name, regionIfListed *regexp.Regexp }{
	{regexp.MustCompile(`(?i)^Micron.si[ae]\W*$`), regexp.MustCompile(`(?i)^(?:M.lan|Polyn).si[ae]\W*$`)},
	{regexp.MustCompile(`(?i)^Chin[ae]$`), regexp.MustCompile(`(?i)^Chin[ae], (?:mainland|continental)`)}, // as FAOSTAT has them
}

var vagueName = regexp.MustCompile(`(?i)^(?:Congo|Korea|Virgin Islands)$`)

// contradicts reports whether a name is surely that of another country than a code's.
func contradicts(name string, code gdp.Place) bool {
	named := meaning.Place(name)
	return named.Kind == gdp.IsCountry && named != code && !vagueName.MatchString(name)
}

// A place is what the cells of one row say of its country.
type place struct {
	gdp.Place
	text   string // the name, or failing that the code
	shared uint8  // a bit for each of sharedNames that it has
	fault  error  // if the cells disagree
}

// A placeFinder tells which place a row is about. It remembers the last row, as long tables repeat each country.
type placeFinder struct {
	columns     []*column
	naIsNamibia bool // the countries are given in two letters; elsewhere NA says that a code is missing

	cells   []string // of the last row
	last    place
	regions uint8 // a bit for each of sharedNames that is a region in this table
}

func newPlaceFinder(p *plan) placeFinder {
	isPair := func(cell string) bool { return len(cell) == 2 && isCountry(cell) }
	return placeFinder{columns: p.countries, naIsNamibia: p.countries[0].any(isPair) || !p.countries[0].any(isCountry)}
}

// of returns the place of a row, which is valid until the next call.
func (f *placeFinder) of(row *sheet.Row) *place {
	if slices.EqualFunc(f.cells, f.columns, func(cell string, c *column) bool { return cell == row.Cell(c.index) }) {
		return &f.last
	}
	f.cells, f.last = f.cells[:0], place{}
	for _, c := range f.columns {
		cell := row.Cell(c.index)
		f.cells = append(f.cells, cell)
		if cell != "" && cell != "NA" {
			f.take(cell)
		}
	}
	if f.last.text == "" && slices.Contains(f.cells, "NA") {
		if f.last.text = "NA"; f.naIsNamibia {
			f.take("NA")
		}
	}
	return &f.last
}

// take adds a cell to the last place. A group's name outweighs a code, as North America's does NAM.
func (f *placeFinder) take(cell string) {
	p, named := &f.last, meaning.Place(cell)
	for i, shared := range sharedNames {
		if shared.regionIfListed.MatchString(cell) {
			f.regions |= 1 << i
		}
		if p.Kind == gdp.IsUnknown && shared.name.MatchString(cell) {
			p.shared |= 1 << i
		}
	}
	switch {
	case p.Kind == gdp.IsUnknown, named.Kind == gdp.IsAggregate && len(cell) > 3:
		p.Place = named
	case p.Kind == gdp.IsCountry && named != p.Place && contradicts(cell, p.Place):
		p.fault = refusal.Faultf(p.text, "is %s, but stands beside %s: the two name different countries, so mend one, "+
			"or remove a column of codes that are not of ISO 3166-1", p.Country.Name(), refusal.Quote(cell))
	}
	p.text = cell
}
