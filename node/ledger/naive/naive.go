// Package naive is the model's rules, written as plainly as they can be, for tests to hold the real ledger to.
// It keeps no index and shares no logic with the product: every answer, and every time, is worked out from all the writes.
// It also draws requests at random, and has a log in memory.
package naive

import (
	"cmp"
	"maps"
	"slices"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
)

// A Write is an ingestion record, with the observations that the client sent.
type Write struct {
	ID, Board string
	Hash      event.Hash
	event.Acceptance
	Sent  []gdp.Observation
	Times map[gdp.Country]gdp.Date
}

// A Model is the records that a node holds.
type Model struct {
	Writes      []Write
	Retractions []event.Retraction
	Withdrawals []event.Withdrawal
}

// Timed is rule 2: it gives a write the times that it has if a node with these records accepts it.
func (m Model) Timed(w Write) Write {
	w.Times = map[gdp.Country]gdp.Date{}
	for _, o := range w.Sent {
		time := w.Stamp
		for _, held := range m.Writes {
			if heldTime, has := held.Times[o.Country]; has && held.Board == w.Board {
				time = max(time, heldTime+1)
			}
		}
		w.Times[o.Country] = time
	}
	return w
}

func (w Write) identity() string { return w.ID + "\x00" + string(w.Hash[:]) }

// Counted is rule 3: the copies of an identity count as one, with the earliest stamp and the least times.
func (m Model) Counted() []Write {
	counted := map[string]Write{}
	for _, w := range m.Writes {
		w.Times = maps.Clone(w.Times)
		if other, isCopy := counted[w.identity()]; isCopy {
			w.Stamp = min(w.Stamp, other.Stamp)
			for country, time := range other.Times {
				w.Times[country] = min(w.Times[country], time)
			}
		}
		counted[w.identity()] = w
	}
	return slices.Collect(maps.Values(counted))
}

// A Row is a line of a ranking.
type Row struct {
	Country   gdp.Country
	Year      gdp.Year
	Value     float64
	Source    string
	AsOf      gdp.Date
	Projected bool
	ID        string
	Time      gdp.Date
}

type figure struct {
	Row
	identity string
	place    int // in its body, with a yearless figure last
	inTable  bool
}

// undone is rule 4.
func (m Model) undone(id string, o gdp.Observation, by gdp.Date) bool {
	for _, r := range m.Retractions {
		if r.ID == id && r.Stamp <= by {
			return true
		}
	}
	for _, w := range m.Withdrawals {
		if w.ID == id && w.Country == o.Country && w.Year == o.Year && w.Stamp <= by {
			return true
		}
	}
	return false
}

func (m Model) counts(w Write, o gdp.Observation, f ledger.Filter) bool {
	knownAt := cmp.Or(f.KnownAt, gdp.Forever)
	switch {
	case w.Board != f.Board:
	case w.Stamp > knownAt:
	case cmp.Or(o.AsOf, w.Stamp) > cmp.Or(f.AsOf, gdp.Forever):
	case f.Ingestion != "" && w.ID != f.Ingestion:
	case f.Source != "" && o.Source != f.Source:
	case f.Publisher != gdp.NoSource && publishers[o.Source] != f.Publisher:
	case m.undone(w.ID, o, knownAt):
	default:
		return true
	}
	return false
}

// registers are the figures of one country, by year.
type registers map[gdp.Year][]figure

// A View is the figures that a filter counts.
type View map[gdp.Country]registers

// View applies a filter, but for its countries.
func (m Model) View(f ledger.Filter) View {
	view := View{}
	for _, w := range m.Counted() {
		countries := map[gdp.Country]bool{}
		for _, o := range w.Sent {
			countries[o.Country] = true
		}
		for place, o := range w.Sent {
			if !m.counts(w, o, f) {
				continue
			}
			if o.Year == gdp.NoYear {
				place += len(w.Sent)
			}
			if view[o.Country] == nil {
				view[o.Country] = registers{}
			}
			row := Row{o.Country, o.Year, o.Value, o.Source, o.AsOf, projected(o, w.Stamp), w.ID, w.Times[o.Country]}
			view[o.Country][o.Year] = append(view[o.Country][o.Year], figure{row, w.identity(), place, len(countries) >= 10})
		}
	}
	return view
}

// InYear ranks one year.
func (v View) InYear(year gdp.Year) (rows []Row) {
	for _, registers := range v {
		if registers[year] != nil {
			rows = append(rows, winner(registers[year]).Row)
		}
	}
	return ranked(rows)
}

// Latest ranks each present-day country's last known figure.
func (v View) Latest() (rows []Row) {
	for country, registers := range v {
		if !country.Former() {
			rows = append(rows, latest(registers).Row)
		}
	}
	return ranked(rows)
}

// ReferenceYear is the first part of rule 7. It is gdp.NoYear if there is none.
func (v View) ReferenceYear() (reference gdp.Year) {
	countries, withFigure, withActual := 0, map[gdp.Year]int{}, map[gdp.Year]int{}
	for country, registers := range v {
		if country.Former() || len(registers) == 1 && registers[gdp.NoYear] != nil {
			continue
		}
		countries++
		for year, figures := range registers {
			withFigure[year]++
			if !winner(figures).Projected {
				withActual[year]++
			}
		}
	}
	for year := range withFigure {
		if float64(withFigure[year]) >= float64(countries)/2 && float64(withActual[year]) >= float64(countries)/10 {
			reference = max(reference, year)
		}
	}
	return reference
}

// Default is the rest of rule 7: the default ranking of a board, and the last figures of the countries left out.
func (v View) Default(board string) (rows, stale []Row) {
	reference, mayBeOlder := v.ReferenceYear(), gdp.Year(2)
	if board == "gdp-growth" {
		mayBeOlder = 0
	}
	for country, registers := range v {
		last := latest(registers)
		switch {
		case country.Former():
		case reference == gdp.NoYear, last.Year == gdp.NoYear, !last.Projected && last.Year >= reference:
			rows = append(rows, last.Row)
		case registers[reference] != nil:
			rows = append(rows, winner(registers[reference]).Row)
		case last.Projected, reference-last.Year <= mayBeOlder, !last.inTable:
			rows = append(rows, last.Row)
		default:
			stale = append(stale, last.Row)
		}
	}
	return ranked(rows), ranked(stale)
}

func ranked(rows []Row) []Row {
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.Value, a.Value), cmp.Compare(a.Country.String(), b.Country.String()))
	})
	return rows
}

// Revisions lists the figures of a register in the order in which undoing each winner would bring them up.
func (v View) Revisions(country gdp.Country, year gdp.Year) (rows []Row) {
	for left := slices.Clone(v[country][year]); len(left) > 0; {
		next := winner(left)
		rows = append(rows, next.Row)
		left = slices.DeleteFunc(left, func(f figure) bool { return f == next })
	}
	return rows
}

// latest returns a country's last known figure.
func latest(byYear registers) figure {
	var contenders, projections []figure
	for _, year := range slices.Sorted(maps.Keys(byYear)) {
		w := winner(byYear[year])
		switch {
		case w.Projected:
			projections = append(projections, w)
		case year != gdp.NoYear:
			contenders = []figure{w} // only the latest actual year
		}
	}
	if byYear[gdp.NoYear] != nil {
		contenders = append(contenders, winner(byYear[gdp.NoYear]))
	}
	if contenders == nil {
		return projections[0]
	}
	return winner(contenders)
}

// winner is rule 1.
func winner(figures []figure) figure {
	if actuals := slices.DeleteFunc(slices.Clone(figures), func(f figure) bool { return f.Projected }); len(actuals) > 0 {
		figures = actuals
	}
	byTime := func(a, b figure) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.identity, b.identity), cmp.Compare(a.place, b.place))
	}
	newestRelease := slices.MaxFunc(figures, func(a, b figure) int { return cmp.Or(cmp.Compare(a.AsOf, b.AsOf), byTime(a, b)) })
	undated := slices.DeleteFunc(slices.Clone(figures), func(f figure) bool { return f.AsOf != gdp.Undated })
	return slices.MaxFunc(append(undated, newestRelease), byTime)
}

// projected is rules 5 and 6.
func projected(o gdp.Observation, stamp gdp.Date) bool {
	switch {
	case o.Year == gdp.NoYear:
		return false
	case o.Claim != gdp.Unstated:
		return o.Claim == gdp.Projection
	case o.AsOf != gdp.Undated:
		return o.AsOf.Time().Year() <= int(o.Year)
	}
	return stamp.Time().Year() < int(o.Year)
}
