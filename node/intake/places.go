package intake

import (
	"slices"
	"strings"

	"gdprank/node/gdp"
)

func isPlace(cell string) bool { return findPlace(cell).Kind != gdp.IsUnknown }

func isCountry(cell string) bool {
	return cell != "NA" && !isDigit(cell[0]) && findPlace(cell).Kind == gdp.IsCountry
}

func isCode(cell string) bool { return len(cell) <= 3 && !isDigit(cell[0]) }

// countryColumns returns the columns that are named for countries and hold some, and those that have no name and
// hold little else. Only if there are none does it look at what the other columns hold.
func (h *header) countryColumns() []column {
	for _, holds := range []func(c column) bool{
		func(c column) bool {
			return c.role == countryRole && h.any(c, isPlace) || c.label == "" && h.mostly(c, isCountry)
		},
		func(c column) bool { return c.role != sourceRole && h.mostly(c, isCountry) },
		func(c column) bool { return c.role == countryRole },
		func(c column) bool { return c.role != sourceRole && h.any(c, isPlace) },
	} {
		var codes, names []column
		for _, c := range h.columns {
			if !holds(c) {
				continue
			} else if h.mostly(c, isCode) {
				codes = append(codes, c)
			} else {
				names = append(names, c)
			}
		}
		if found := append(codes, names...); len(found) > 0 {
			return found
		}
	}
	return nil
}

// checkCodes refuses codes of another system, such as FIPS, whose GM is Germany and not Gambia.
// A few names that differ from their codes may be only loose names, and get a note.
func (h *header) checkCodes(countries []column, reading *Reading) *Refusal {
	codes, names := countries[0].index, countries[len(countries)-1].index
	agree := map[gdp.Country]bool{}
	var differ []string
	for _, r := range h.body {
		code, name := findPlace(r.cell(codes)), findPlace(r.cell(names))
		if _, seen := agree[name.Country]; !seen && code.Kind == gdp.IsCountry && name.Kind == gdp.IsCountry && r.cell(codes) != "NA" {
			if agree[name.Country] = code == name; code != name {
				differ = append(differ, r.cell(codes)+" beside "+r.cell(names))
			}
		}
	}
	if len(differ) < 3 || 10*len(differ) < len(agree) {
		if differ != nil {
			reading.note("the code was used where the name is another country's: %s", quoteAll(differ))
		}
		return nil
	}
	return refuse(Wrong, "the columns %s and %s name different countries (%s): remove the one that is wrong, or not of ISO 3166-1",
		quote(countries[0].name()), quote(countries[len(countries)-1].name()), quoteAll(differ)).having(foundGDP)
}

// groupsWithCodes finds the aggregates to which a table gives a country's code, such as NAM for North America.
func (h *header) groupsWithCodes(countries []column) (groups []string) {
	codes, names := countries[0], countries[len(countries)-1]
	for _, r := range h.body {
		if name := r.cell(names.index); findPlace(name).Kind == gdp.IsAggregate && findPlace(r.cell(codes.index)).Kind == gdp.IsCountry {
			groups = union(groups, name)
		}
	}
	if groups != nil && !h.mostly(names, isCountry) { // the column gives each country's region
		return nil
	}
	return groups
}

// A placeFinder tells which place a row is about. It remembers the last row, as long tables repeat each country.
type placeFinder struct {
	columns []int
	groups  []string
	cells   []string
	last    rowPlace
	pacific bool // the table lists Melanesia or Polynesia
}

type rowPlace struct {
	gdp.Place
	micronesia bool // by that name alone, which is also a region's
}

func (f *placeFinder) of(r row) rowPlace {
	same := f.cells != nil
	for i, column := range f.columns {
		same = same && f.cells[i] == r.cell(column)
	}
	if same {
		return f.last
	}
	f.cells, f.last = f.cells[:0], rowPlace{}
	for _, column := range f.columns {
		f.cells = append(f.cells, r.cell(column))
	}
	for _, cell := range f.cells {
		if cell != f.cells[len(f.cells)-1] && slices.Contains(f.groups, f.cells[len(f.cells)-1]) {
			continue
		}
		// Beside a name, NA is as likely to be a missing code as Namibia's.
		if cell == "NA" && slices.ContainsFunc(f.cells, func(other string) bool { return other != "" && other != "NA" }) {
			continue
		}
		if place := findPlace(cell); place.Kind != gdp.IsUnknown {
			f.last = rowPlace{place, strings.EqualFold(withoutFootnotes(cell), "Micronesia")}
			f.pacific = f.pacific || place.Kind == gdp.IsAggregate && slices.ContainsFunc(f.cells, isPacificRegion)
			break
		}
	}
	return f.last
}

func isPacificRegion(cell string) bool {
	cell = withoutFootnotes(cell)
	return strings.EqualFold(cell, "Melanesia") || strings.EqualFold(cell, "Polynesia")
}

// text returns the last row's name, or failing that its code.
func (f *placeFinder) text() string {
	for _, cell := range slices.Backward(f.cells) {
		if cell != "" {
			return cell
		}
	}
	return ""
}
