package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/wire"
)

// splice marks a change between figures of different publishers.
const splice = "†"

// Ranking adds the rows of a ranking. Detailed adds shares and, if the rows have several, publishers.
func Ranking(p *Page, r wire.Ranking, detailed bool) {
	if r.Board != gdp.DefaultBoard {
		p.Paint(Bold, "%s", title(r.Title, r.Unit))
	}
	p.Table(rankingTable(r, detailed))
}

// title names a board, with its unit unless the name has that.
func title(name, unit string) string {
	return name + textIf(!strings.Contains(name, unit), ", "+unit)
}

func rankingTable(r wire.Ranking, detailed bool) *Table {
	unit, since := unitIn(r.Board, r.Title, r.Unit), YearIfAny(r.Since)
	if board.Held(r.Board).Coded && r.Unit != "" { // such a board's values are printed as bare numbers
		unit.Header += " IN " + Shorten(r.Unit)
	}
	t := NewTable("# ", "COUNTRY", unit.Header+" ", "YEAR", "SHARE ", "SOURCE", "# IN "+since+" ", "MOVE ", "IN "+since+" ", "CHANGE ")
	dated := slices.ContainsFunc(r.Ranking, func(row wire.Row) bool { return row.Year != nil })
	mixed := slices.ContainsFunc(r.Ranking, func(row wire.Row) bool { return publisherOf(row) != publisherOf(r.Ranking[0]) })
	marked := slices.ContainsFunc(r.Ranking, isSpliced)
	for _, row := range r.Ranking {
		share := textIf(detailed && r.Total != nil, fmt.Sprintf("%.2f%%", 100*row.Share))
		if share != "" && row.PartOf != "" {
			share = "(in " + row.PartOf + ") " + share
		}
		var rankThen, move, valueThen, change string
		if then := row.Previous; then != nil {
			rankThen, move, valueThen = strconv.Itoa(then.Rank), placesMoved(then.Move), valueIn(unit, then.Value, then.Unit)
			change = textIf(strings.EqualFold(then.Unit, row.Unit), unit.Change(then.Value, row.Value)) + mark(then.Spliced, splice, marked)
		}
		t.Add("", row.Value, strconv.Itoa(row.Rank), row.Name, valueIn(unit, row.Value, row.Unit), textIf(dated, Year(row.Figure)),
			share, textIf(detailed && mixed, publisherOf(row)), rankThen, move, valueThen, change)
	}
	return t
}

// valueIn spells a value with its own unit, if that is not its column's.
func valueIn(unit Unit, value float64, own string) string {
	return unit.Short(value) + textIf(own != "", " "+Shorten(own))
}

// Units warns that a reply's figures are in several units, if they are.
func Units(p *Page, units []string) {
	if units != nil {
		p.Warning("Units", "The figures are in different units, and cannot be compared: %s", strings.Join(units, "; "))
	}
}

// Age warns if even the newest of a ranking's rows was released over 18 months ago. An undated one may be of any age.
func Age(p *Page, r wire.Ranking, now time.Time) {
	var newest time.Time
	for _, row := range r.Ranking {
		if row.AsOf != nil && row.AsOf.After(newest) {
			newest = *row.AsOf
		}
	}
	if !newest.IsZero() && newest.AddDate(0, 18, 0).Before(now) {
		p.Warning("Old", "The latest release here is of %s, over 18 months ago. gdprank pull fetches newer ones.", Date(&newest))
	}
}

func publisherOf(row wire.Row) string { return cmp.Or(publisher(row.Figure), "no source") }

func isSpliced(row wire.Row) bool { return row.Previous != nil && row.Previous.Spliced }

// mark returns the sign if a cell has it, or a space to keep the digits aligned if only other cells of its column do.
func mark(has bool, sign string, inColumn bool) string {
	if has {
		return sign
	}
	return textIf(inColumn, " ")
}

func placesMoved(places int) string {
	if places == 0 {
		return "="
	}
	return fmt.Sprintf("%+d", places)
}

// listed is how many sources, years or countries a remark names.
const listed = 3

// Basis says what a ranking rests on, and warns of what could mislead.
func Basis(p *Page, r wire.Ranking) {
	var years []string
	for _, y := range r.Years {
		years = append(years, cmp.Or(YearIfAny(y.Year), "no year")+counted(y.Countries, len(r.Years)))
	}
	var total string
	if r.Total != nil {
		total = "with " + UnitOf(r.Board).Short(*r.Total) + " in all"
	}
	p.Fact("Ranked", Countries(r.Countries), total)
	p.Fact("Years", List(years, listed))
	if r.ReferenceYear != nil {
		p.Fact("Reference", YearIfAny(r.ReferenceYear), "the latest year that enough countries have a figure for")
	}
	Stale(p, r)
	for i, s := range r.Sources[:min(len(r.Sources), listed)] {
		p.Fact("Sources", sourceName(s)+counted(s.Countries, len(r.Sources)), textIf(i == listed-1 && len(r.Sources) > listed, "and others"))
	}
	if r.Mixed {
		p.Warning("Mixed", "It mixes publishers, whose figures differ. --source ranks one alone.")
		if slices.ContainsFunc(r.Sources, func(s wire.SourceCount) bool { return s.Source == nil }) {
			p.More("A table with no source counts as a publisher of its own.")
		}
	}
	if r.Sparse {
		p.Warning("Sparse", "Under half of the countries have a figure for %s.", YearIfAny(r.Year))
	}
	if len(r.Absent) > 0 {
		p.Warning("Missing", "No figure for %s: %s", YearIfAny(r.Year), strings.Join(r.Absent, ", "))
	}
	Units(p, r.Units)
	overlaps(p, r)
	if r.MembersAsOf != "" {
		p.Warning("Members", "%s has its members of %s here, whatever the year.", r.Group, r.MembersAsOf)
	}
	if r.Since != nil {
		movesBasis(p, r)
	}
}

// Stale names the largest countries that a ranking leaves out because their figures are too old, or it cannot place them.
func Stale(p *Page, r wire.Ranking) {
	if r.Unplaced != nil {
		p.Warning("Left out", "No known population or income group: %s", List(r.Unplaced, listed))
	}
	if len(r.Stale) == 0 {
		return
	}
	var names []string
	for _, stale := range r.Stale {
		names = append(names, fmt.Sprintf("%s (%d)", stale.Name, stale.Year))
	}
	p.Fact("Too old", List(names, listed))
	p.More("They are left out. --year latest ranks each country by its last known figure.")
}

// overlaps names the rows whose figure is also counted in that of a larger state.
func overlaps(p *Page, r wire.Ranking) {
	parts := map[string][]string{}
	for _, row := range r.Ranking {
		if row.PartOf != "" {
			parts[row.PartOfName] = append(parts[row.PartOfName], row.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		p.Warning("Overlap", "The figure for %s also covers %s.", name, List(parts[name], listed))
	}
}

// movesBasis says whom the moves since a year are counted among, and warns of what could mislead in them.
func movesBasis(p *Page, r wire.Ranking) {
	if r.Compared == nil || *r.Compared == 0 {
		p.Warning("No moves", "No country has both a figure for %d and a later one.", *r.Since)
		return
	}
	p.Fact("Moves", fmt.Sprintf("counted among the %s with a figure for %d and a later one", Countries(*r.Compared), *r.Since))
	if slices.ContainsFunc(r.Ranking, func(row wire.Row) bool { return row.Previous != nil && row.Previous.Projected }) {
		p.Warning("Forecast", "Some figures for %d are projections.", *r.Since)
	}
	if slices.ContainsFunc(r.Ranking, isSpliced) {
		p.Warning("Spliced "+splice, "The two figures are not known to be one publisher's. --source or --ingestion compares like with like.")
	}
}

// counted gives " (12)" for an item with 12 countries, or "" if it is the only item in its list.
func counted(countries, items int) string {
	return textIf(items > 1, fmt.Sprintf(" (%d)", countries))
}

func sourceName(s wire.SourceCount) string {
	source, publisher := Shorten(Text(s.Source)), Text(s.Publisher)
	if !strings.Contains(source, publisher) {
		return publisher + ": " + source
	}
	return cmp.Or(source, "none stated")
}
