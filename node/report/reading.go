package report

import (
	"gdprank/node/intake"
	"gdprank/node/intake/refusal"
	"gdprank/node/wire"
)

// BadRows returns the rows that cannot be stored.
func BadRows(rows []refusal.BadRow) (converted []wire.BadRow) {
	for _, row := range rows {
		converted = append(converted, wire.BadRow(row))
	}
	return converted
}

// Reading says how a file was read. It is nil for plain JSON.
func Reading(r *intake.Reading) *wire.Reading {
	if r == nil {
		return nil
	}
	var columns []wire.Column
	for _, column := range r.Columns {
		columns = append(columns, wire.Column(column))
	}
	return &wire.Reading{
		Format: r.Format, Shape: r.Shape, CountryColumn: r.CountryColumn, YearColumn: r.YearColumn, ValueColumn: r.ValueColumn,
		Series: r.Series, Unit: r.Unit, Source: r.Source, FirstYear: int(r.FirstYear), LastYear: int(r.LastYear),
		AsOf: Time(r.AsOf), Columns: columns, Notes: r.Notes,
	}
}
