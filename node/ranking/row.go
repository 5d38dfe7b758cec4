package ranking

import (
	"cmp"
	"slices"

	"gdprank/node/event"
	"gdprank/node/gdp"
)

// TableSize is the number of countries from which an ingestion is a table.
const TableSize = 10

// A CountryRow is the figures of one ingestion that have the same provenance: as a rule, one country's row of a file.
// A row with projections, or with several sources or dates, is split into one for each.
type CountryRow struct {
	*Provenance
	Figures Figures // at least one
}

// Split cuts an ingestion into its rows, in order of country.
func Split(in *event.Ingestion) []CountryRow {
	all := make([]uint32, in.Len())
	for i := range all {
		all[i] = uint32(i)
	}
	rows := gather(in, all)
	slices.SortStableFunc(rows, func(a, b CountryRow) int { return cmp.Compare(a.Country, b.Country) })
	countries := 0
	for i, row := range rows {
		if i == 0 || row.Country != rows[i-1].Country {
			countries++
		}
	}
	for i := range rows {
		rows[i].finish(countries >= TableSize)
	}
	return rows
}

// SplitCountry returns the rows that Split gives for one country. The caller knows whether the ingestion is a table.
func SplitCountry(in *event.Ingestion, country gdp.Country, inTable bool) []CountryRow {
	rows := gather(in, in.PositionsOf(country))
	for i := range rows {
		rows[i].finish(inTable)
	}
	return rows
}

// finish makes a gathered row ready for use.
func (row *CountryRow) finish(inTable bool) {
	row.Figures = inOrder(row.Figures)
	if inTable {
		row.Class |= InTable
	}
}

// A rowKey tells the rows of one ingestion apart.
type rowKey struct {
	country gdp.Country
	class   Class
	label   uint32
}

// gather puts the figures at some positions in their rows. It takes the body a stretch at a time, since a row's figures mostly
// follow one another.
func gather(in *event.Ingestion, positions []uint32) (rows []CountryRow) {
	if len(positions) == 0 {
		return nil
	}
	figures := make(Figures, len(positions))
	places := map[rowKey]int{}
	accepted := in.Stamp.Year()
	var key rowKey
	start := 0
	endStretch := func(end int) {
		stretch := figures[start:end:end]
		place, known := places[key]
		if known {
			rows[place].Figures = append(rows[place].Figures, stretch...)
			return
		}
		if end < len(figures) { // which spares a single figure the map
			places[key] = len(rows)
		}
		rows = append(rows, CountryRow{provenanceOf(in, key), stretch})
	}
	for i, position := range positions {
		figure := in.Figure(int(position))
		next := rowKey{figure.Country, classOf(figure, in.Labels[figure.Label].AsOf, accepted), figure.Label}
		if i > 0 && next != key {
			endStretch(i)
			start = i
		}
		key = next
		figures[i] = Figure{Value: figure.Value, Position: position, Year: figure.Year}
	}
	endStretch(len(figures))
	for _, row := range rows {
		for i := range row.Figures {
			row.Figures[i].Provenance = row.Provenance
		}
	}
	return rows
}

func classOf(figure event.Figure, asOf gdp.Date, accepted gdp.Year) (class Class) {
	if asOf != gdp.Undated {
		class |= Dated
	}
	if (gdp.Observation{Year: figure.Year, Claim: figure.Claim, AsOf: asOf}).ProjectedAt(accepted) {
		class |= Projected
	}
	return class
}

func provenanceOf(in *event.Ingestion, key rowKey) *Provenance {
	label := in.Labels[key.label]
	return &Provenance{
		Country: key.country, Class: key.class, Source: label.Source, AsOf: label.AsOf, Time: in.TimeOf(key.country),
		Title: in.Board.Title, Unit: in.Board.Unit, ID: in.ID, Hash: in.Hash, Stamp: in.Stamp,
	}
}

// inOrder sorts figures by year. Of two for one year, which no node accepts, it keeps the later.
func inOrder(figures Figures) Figures {
	rising := 1
	for rising < len(figures) && figures[rising-1].Year < figures[rising].Year {
		rising++
	}
	if rising == len(figures) { // as most are
		return figures
	}
	slices.SortFunc(figures, func(a, b Figure) int {
		if a.Year != b.Year {
			return cmp.Compare(a.Year, b.Year)
		}
		return cmp.Compare(b.Position, a.Position)
	})
	return slices.CompactFunc(figures, func(a, b Figure) bool { return a.Year == b.Year })
}
