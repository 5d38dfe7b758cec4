// Package report puts what a ledger holds into the shapes of the API's replies. It knows nothing of HTTP.
package report

import (
	"cmp"
	"time"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// Figure returns a figure of a board.
func Figure(board string, m ranking.Figure) wire.Figure {
	figure := wire.Figure{
		Country: m.Country.String(), Name: m.Country.Name(), Value: m.Value, Year: Year(m.Year), Projected: m.Projected(),
		Source: orNull(m.Source), Publisher: orNull(gdp.PublisherOf(m.Source).String()), AsOf: Time(m.AsOf), Ingestion: m.ID,
	}
	if board == gdp.DefaultBoard {
		figure.GDP = m.Value
	}
	return figure
}

// Rows returns the first rows of a ranking.
func Rows(board string, ranked []ranking.Figure, top int) []wire.Row {
	rows := make([]wire.Row, min(top, len(ranked)))
	for i := range rows {
		rows[i] = wire.Row{Rank: i + 1, Figure: Figure(board, ranked[i])}
	}
	return rows
}

// rowsOn returns all the rows of a ranking, each with its unit if that is not the board's.
func rowsOn(b board.Board, ranked []ranking.Figure) []wire.Row {
	rows := Rows(b.ID, ranked, len(ranked))
	for i := range rows {
		rows[i].Unit = otherUnit(b, ranked[i])
	}
	return rows
}

// Year returns null for gdp.NoYear.
func Year(year gdp.Year) *int { return orNull(int(year)) }

// Time returns null for gdp.Undated.
func Time(date gdp.Date) *time.Time {
	if date == gdp.Undated {
		return nil
	}
	return new(date.Time())
}

// orNull makes a zero value encode as null.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}

// publisherOf returns the name by which figures count as one publisher's: its own if it is known, or else the source.
// Nothing says that two tables with no source are one publisher's, so each counts by itself.
func publisherOf(m ranking.Figure) string {
	if m.Source == "" && m.Class.Is(ranking.InTable) {
		return "\x00" + m.ID // no source has a zero byte
	}
	return cmp.Or(gdp.PublisherOf(m.Source).String(), m.Source)
}

// spliced reports whether a change from one figure to another may be only a difference between publishers.
func spliced(a, b ranking.Figure) bool { return publisherOf(a) != publisherOf(b) }
