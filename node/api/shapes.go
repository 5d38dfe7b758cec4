package api

import (
	"time"

	"gdprank/node/gdp"
	"gdprank/node/intake"
	"gdprank/node/wire"
)

func figureOf(f gdp.Figure) wire.Figure {
	figure := wire.Figure{
		Country: f.Country.String(), Name: f.Country.Name(), GDP: f.GDP, Year: yearOf(f.Year),
		Projected: f.Projected, AsOf: timeOf(f.AsOf), Ingestion: f.Ingestion.ID,
	}
	if f.Source != "" {
		figure.Source = new(f.Source)
	}
	return figure
}

func rowsOf(ranking []gdp.Figure, top int) []wire.Row {
	rows := make([]wire.Row, min(top, len(ranking)))
	for i := range rows {
		rows[i] = wire.Row{Rank: i + 1, Figure: figureOf(ranking[i])}
	}
	return rows
}

func yearOf(year gdp.Year) *int {
	if year == gdp.NoYear {
		return nil
	}
	return new(int(year))
}

func timeOf(date gdp.Date) *time.Time {
	if date == gdp.Undated {
		return nil
	}
	return new(date.Time())
}

func badRows(rows []intake.BadRow) (converted []wire.BadRow) {
	for _, row := range rows {
		converted = append(converted, wire.BadRow(row))
	}
	return converted
}

func readingOf(r *intake.Reading) *wire.Reading {
	if r == nil {
		return nil
	}
	return &wire.Reading{
		Format: r.Format, Shape: r.Shape, CountryColumn: r.CountryColumn, YearColumn: r.YearColumn, ValueColumn: r.ValueColumn,
		Series: r.Series, Unit: r.Unit, Source: r.Source, FirstYear: int(r.FirstYear), LastYear: int(r.LastYear),
		AsOf: timeOf(r.AsOf), Notes: r.Notes,
	}
}

// orEmpty makes a list encode as [], not null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
