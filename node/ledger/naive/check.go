package naive

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
)

// Rows turns the product's figures into the form of the model's.
func Rows(figures []ranking.Figure) (rows []Row) {
	for _, m := range figures {
		rows = append(rows, Row{m.Country, m.Year, m.Value, m.Source, m.AsOf, m.Projected(), m.ID, m.Time})
	}
	return rows
}

// Filter draws a filter whose times and id are, as a rule, near those of the model's records.
func (m Model) Filter(r *rand.Rand) ledger.Filter {
	dates, ids := slices.Clone(Dates[2:]), []string{"never-sent"}
	for _, w := range m.Writes {
		dates, ids = append(dates, w.Stamp), append(ids, w.ID)
	}
	for _, retraction := range m.Retractions {
		dates = append(dates, retraction.Stamp)
	}
	f := ledger.Filter{Board: Board(r).ID}
	if r.IntN(2) == 0 {
		f.AsOf = pick(r, dates) - gdp.Date(r.IntN(2))
	}
	if r.IntN(2) == 0 {
		f.KnownAt = pick(r, dates) - gdp.Date(r.IntN(2))
	}
	switch r.IntN(8) {
	case 0:
		f.Publisher = gdp.IMF
	case 1:
		f.Source = pick(r, Sources)
	case 2:
		f.Ingestion = pick(r, ids)
	}
	if r.IntN(4) == 0 {
		f.Countries = gdp.SetOf(pick(r, Countries), pick(r, Countries), pick(r, Countries))
	}
	return f
}

// Check compares a ledger with the model: its counts, each board's default view, and the views of some filters.
func (m Model) Check(l *ledger.Ledger, filters ...ledger.Filter) (err error) {
	if got, want := l.Counts().Ingestions, len(m.Counted()); got != want {
		return fmt.Errorf("it counts %d ingestions, and holds %d", got, want)
	}
	for _, board := range Boards {
		filters = append(filters, ledger.Filter{Board: board})
	}
	readErr := l.Read(func(s *ledger.Snapshot) {
		for _, f := range filters {
			if err = m.View(f).check(s, f); err != nil {
				err = fmt.Errorf("with the filter %+v, %w", f, err)
				return
			}
		}
	})
	return errors.Join(readErr, err)
}

func (v View) check(s *ledger.Snapshot, f ledger.Filter) error {
	board, reference := s.Board(f), s.Board(f.Everywhere()).Reference(f.Board)
	if want := v.ReferenceYear(); reference.Year != want {
		return fmt.Errorf("the reference year is %d, and should be %d", reference.Year, want)
	}
	ranked, stale := v.Default(f.Board)
	type expected struct {
		name string
		pick ranking.Pick
		rows []Row
	}
	all := []expected{{"default", reference.Pick, ranked}, {"stale", reference.Stale, stale}, {"latest", ranking.Latest, v.Latest()}}
	for _, year := range Years {
		all = append(all, expected{fmt.Sprint(year), ranking.InYear(year), v.InYear(year)})
	}
	for _, want := range all {
		rows := slices.DeleteFunc(want.rows, func(row Row) bool { return !f.Countries.Has(row.Country) })
		if got := Rows(board.Rank(want.pick)); !slices.Equal(got, rows) {
			return fmt.Errorf("the ranking %q is\n%v\nand should be\n%v", want.name, got, rows)
		}
	}
	for i, year := range Years {
		register := event.Register{Country: Countries[i%len(Countries)], Year: year}
		if !f.Countries.Has(register.Country) {
			continue
		}
		if got, want := Rows(counting(s, f, register)), v.Revisions(register.Country, year); !slices.Equal(got, want) {
			return fmt.Errorf("the revisions of %v are\n%v\nand should be\n%v", register, got, want)
		}
	}
	return nil
}

// counting pages through the revisions of a register, and returns those that are not undone.
func counting(s *ledger.Snapshot, f ledger.Filter, register event.Register) (all []ranking.Figure) {
	for cursor, more := "", true; more; more = cursor != "" {
		var page []ranking.Figure
		page, cursor, _ = s.Revisions(f, register, cursor, 3) // the cursor is its own
		all = append(all, page...)
	}
	return slices.DeleteFunc(all, func(m ranking.Figure) bool { return m.UndoneAt != 0 })
}
