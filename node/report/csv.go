package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"time"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// The tables here load back, and a spreadsheet runs none of their cells. A new column goes at the end.

// WriteExport writes figures as CSV.
func WriteExport(to io.Writer, b board.Board, figures []ranking.Figure) {
	b = describedBy(b, figures)
	writeCSV(to, rowsOn(b, figures), func(l *line, r wire.Row) {
		l.addFigure(b, r)
		l.addBoard(b)
	})
}

// WriteRanking writes a ranking as CSV.
func WriteRanking(to io.Writer, b board.Board, reply wire.Ranking) {
	b.Title, b.Unit = reply.Title, reply.Unit
	writeCSV(to, reply.Ranking, func(l *line, r wire.Row) {
		l.add("rank", r.Rank)
		l.addFigure(b, r)
		l.add("ingestion", r.Ingestion)
		l.addBoard(b)
		if b.Sums {
			l.add("share", r.Share)
		}
		then := cmp.Or(r.Previous, &wire.Previous{})
		if reply.Since != nil {
			first := len(l.cells)
			l.add("previous_year", then.Year)
			l.add("previous_rank", then.Rank)
			l.add("previous_value", then.Value)
			l.add("spliced", then.Spliced)
			l.add("previous_of", then.Of)
			l.add("previous_projected", then.Projected)
			l.add("move", then.Move)
			if r.Previous == nil {
				clear(l.cells[first:])
			}
		}
		l.add("part_of", r.PartOf)
		if reply.Since != nil {
			l.add("change_"+reply.ChangeIn, orElse(then.Change, ""))
		}
	})
}

// WriteCountry writes the years of a country or a group as CSV. Like an export, it leaves out a hidden figure.
func WriteCountry(to io.Writer, b board.Board, reply wire.Country) {
	b.Title, b.Unit = reply.Title, reply.Unit
	writeCSV(to, reply.Years, func(l *line, r wire.Row) {
		l.addFigure(b, r)
		l.addBoard(b)
		if reply.Members == 0 {
			l.add("rank", r.Rank)
		} else {
			l.add("members", r.Members)
			l.add("of_members", reply.Members)
			l.add("mixed", r.Mixed)
		}
		l.add("spliced", r.Spliced)
		if b.Sums {
			l.add("share", r.Share)
			l.add("share_of", "countries ranked")
		}
	})
}

// writeCSV takes its headers from the line that fill makes of an empty row. It fails only if the client is gone, and
// then says nothing.
func writeCSV(to io.Writer, rows []wire.Row, fill func(*line, wire.Row)) {
	w := csv.NewWriter(to)
	defer w.Flush()
	var l line
	fill(&l, wire.Row{})
	_ = w.Write(l.headers)
	for _, row := range rows {
		if !row.Hidden {
			l = line{l.headers[:0], l.cells[:0]}
			fill(&l, row)
			_ = w.Write(l.cells)
		}
	}
}

// A line is the cells of one row, each with the header of its column.
type line struct{ headers, cells []string }

// add takes text, a bool, an int, a float or a time.
func (l *line) add(header string, value any) {
	var cell string
	switch value := value.(type) {
	case string:
		cell = gdp.Defuse(value)
	case bool:
		cell = strconv.FormatBool(value)
	case int:
		cell = strconv.Itoa(value)
	case float64:
		cell = strconv.FormatFloat(value, 'f', -1, 64)
	case time.Time:
		cell = value.Format(time.RFC3339Nano)
	}
	l.headers, l.cells = append(l.headers, header), append(l.cells, cell)
}

func (l *line) addFigure(b board.Board, r wire.Row) {
	valueHeader, unit := "value", b.Unit
	if b.ID == gdp.DefaultBoard {
		valueHeader, unit = "gdp", "dollars"
	}
	l.add("country", r.Country)
	l.add("name", r.Name)
	l.add("year", orElse(r.Year, "none"))
	l.add(valueHeader, r.Value)
	l.add("unit", cmp.Or(r.Unit, unit))
	l.add("projected", r.Projected)
	l.add("source", orElse(r.Source, ""))
	l.add("as_of", orElse(r.AsOf, ""))
}

// addBoard keeps a table of another series from being loaded as GDP.
func (l *line) addBoard(b board.Board) {
	if b.ID != gdp.DefaultBoard {
		l.add("board", b.ID)
	}
	if b.Coded { // a node that lacks the board takes its title from here
		l.add("indicator", b.Title)
	}
}

// orElse returns a value, or a text in place of null.
func orElse[T any](value *T, ifNull string) any {
	if value == nil {
		return ifNull
	}
	return *value
}
