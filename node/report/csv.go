package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"time"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// The tables here load back, and a spreadsheet runs none of their cells. A new column goes at the end.

// A column is a header, and how a row fills it.
type column struct {
	header string
	cell   func(wire.Row) string
}

func figureColumns(b board.Board) []column {
	valueHeader, unit := "value", b.Unit
	if b.ID == gdp.DefaultBoard {
		valueHeader, unit = "gdp", "dollars"
	}
	return []column{
		{"country", func(r wire.Row) string { return r.Country }},
		{"name", func(r wire.Row) string { return r.Name }},
		{"year", func(r wire.Row) string { return cellOf(r.Year, strconv.Itoa, "none") }},
		{valueHeader, func(r wire.Row) string { return number(r.Value) }},
		{"unit", func(r wire.Row) string { return gdp.Defuse(cmp.Or(r.Unit, unit)) }},
		{"projected", func(r wire.Row) string { return strconv.FormatBool(r.Projected) }},
		{"source", func(r wire.Row) string { return cellOf(r.Source, gdp.Defuse, "") }},
		{"as_of", func(r wire.Row) string {
			return cellOf(r.AsOf, func(t time.Time) string { return t.Format(time.RFC3339Nano) }, "")
		}},
	}
}

// boardColumns keep a table of another series from being loaded as GDP.
func boardColumns(b board.Board) []column {
	if b.ID == gdp.DefaultBoard {
		return nil
	}
	columns := []column{{"board", func(wire.Row) string { return b.ID }}}
	if b.Coded { // a node that lacks the board takes its title from here
		columns = append(columns, column{"indicator", func(wire.Row) string { return gdp.Defuse(b.Title) }})
	}
	return columns
}

func previousColumn(header string, cell func(wire.Previous) string) column {
	return column{header, func(r wire.Row) string { return cellOf(r.Previous, cell, "") }}
}

var previousColumns = []column{
	previousColumn("previous_year", func(p wire.Previous) string { return strconv.Itoa(p.Year) }),
	previousColumn("previous_rank", func(p wire.Previous) string { return strconv.Itoa(p.Rank) }),
	previousColumn("previous_value", func(p wire.Previous) string { return number(p.Value) }),
	previousColumn("spliced", func(p wire.Previous) string { return strconv.FormatBool(p.Spliced) }),
	previousColumn("previous_of", func(p wire.Previous) string { return strconv.Itoa(p.Of) }),
	previousColumn("previous_projected", func(p wire.Previous) string { return strconv.FormatBool(p.Projected) }),
	previousColumn("move", func(p wire.Previous) string { return strconv.Itoa(p.Move) }),
}

// WriteExport writes figures as CSV.
func WriteExport(to io.Writer, b board.Board, figures []ranking.Figure) {
	b = describedBy(b, figures)
	writeCSV(to, slices.Concat(figureColumns(b), boardColumns(b)), rowsOn(b, figures))
}

// WriteRanking writes a ranking as CSV.
func WriteRanking(to io.Writer, b board.Board, reply wire.Ranking) {
	b.Title, b.Unit = reply.Title, reply.Unit
	columns := slices.Concat(
		[]column{{"rank", func(r wire.Row) string { return strconv.Itoa(r.Rank) }}},
		figureColumns(b),
		[]column{{"ingestion", func(r wire.Row) string { return gdp.Defuse(r.Ingestion) }}},
		boardColumns(b),
	)
	if b.Sums {
		columns = append(columns, column{"share", func(r wire.Row) string { return number(r.Share) }})
	}
	if reply.Since != nil {
		columns = append(columns, previousColumns...)
	}
	columns = append(columns, column{"part_of", func(r wire.Row) string { return r.PartOf }})
	if reply.Since != nil {
		columns = append(columns, previousColumn("change_"+reply.ChangeIn, func(p wire.Previous) string { return cellOf(p.Change, number, "") }))
	}
	writeCSV(to, columns, reply.Ranking)
}

// WriteCountry writes the years of a country or a group as CSV. Like an export, it leaves out a hidden figure.
func WriteCountry(to io.Writer, b board.Board, reply wire.Country) {
	b.Title, b.Unit = reply.Title, reply.Unit
	columns := slices.Concat(figureColumns(b), boardColumns(b))
	if reply.Members == 0 {
		columns = append(columns, column{"rank", func(r wire.Row) string { return strconv.Itoa(r.Rank) }})
	} else {
		columns = append(columns,
			column{"members", func(r wire.Row) string { return strconv.Itoa(r.Members) }},
			column{"of_members", func(wire.Row) string { return strconv.Itoa(reply.Members) }},
			column{"mixed", func(r wire.Row) string { return strconv.FormatBool(r.Mixed) }})
	}
	columns = append(columns, column{"spliced", func(r wire.Row) string { return strconv.FormatBool(r.Spliced) }})
	if b.Sums {
		columns = append(columns,
			column{"share", func(r wire.Row) string { return number(r.Share) }},
			column{"share_of", func(wire.Row) string { return "countries ranked" }})
	}
	writeCSV(to, columns, slices.DeleteFunc(slices.Clone(reply.Years), func(r wire.Row) bool { return r.Hidden }))
}

// writeCSV fails only if the client is gone, and then says nothing.
func writeCSV(to io.Writer, columns []column, rows []wire.Row) {
	w := csv.NewWriter(to)
	defer w.Flush()
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = c.header
	}
	_ = w.Write(cells)
	for _, row := range rows {
		for i, c := range columns {
			cells[i] = c.cell(row)
		}
		_ = w.Write(cells)
	}
}

func cellOf[T any](value *T, format func(T) string, ifNull string) string {
	if value == nil {
		return ifNull
	}
	return format(*value)
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
