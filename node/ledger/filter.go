package ledger

import (
	"cmp"
	"slices"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

// A Filter picks the figures that a view counts. With only a board, it counts all that are not undone.
type Filter struct {
	Board string
	// AsOf, if set, counts only figures that were published, or if undated accepted, by then.
	AsOf gdp.Date
	// KnownAt, if set, counts only what had been accepted by then, and undoes only what had been undone.
	KnownAt gdp.Date
	// Publisher or Source, if set, counts only one publisher's figures, or those of one exact source.
	Publisher gdp.Publisher
	Source    string
	// Ingestion, if set, counts only the figures under that id.
	Ingestion string
	// Countries are the only ones that count.
	Countries gdp.Set
}

// NeedsHistory reports whether the standings in memory will not do.
func (f Filter) NeedsHistory() bool { return f != Filter{Board: f.Board, Countries: f.Countries} }

func (f Filter) admits(p *ranking.Provenance) bool {
	knownAt := cmp.Or(f.KnownAt, gdp.Forever)
	switch {
	case p.Stamp > knownAt:
		return false
	case p.UndoneAt != 0 && p.UndoneAt <= knownAt:
		return false
	case f.AsOf != 0 && cmp.Or(p.AsOf, p.Stamp) > f.AsOf:
		return false
	}
	return f.Source == "" || p.Source == f.Source
}

// publisher returns the one publisher whose figures may count, if the filter names any.
func (f Filter) publisher() (gdp.Publisher, bool) {
	if f.Source != "" {
		return gdp.PublisherOf(f.Source), true
	}
	return f.Publisher, f.Publisher != gdp.NoSource
}

// Board returns the standings that a filter gives.
func (s *Snapshot) Board(f Filter) ranking.Board {
	switch {
	case !f.NeedsHistory():
		return s.countries(f)
	case f.Ingestion != "":
		return ranking.BoardOf(s.admitted(f))
	}
	fold := s.newFold(f)
	var board ranking.Board
	for _, held := range s.countries(f) {
		country := &ranking.Country{Code: held.Code}
		country.SetBest(fold.standing(held, everything{}))
		board = append(board, country)
	}
	return board
}

// countries returns the filter's countries as they are in memory.
func (s *Snapshot) countries(f Filter) ranking.Board {
	if f.Countries == (gdp.Set{}) {
		return s.boards[f.Board]
	}
	return slices.DeleteFunc(slices.Clone(s.boards[f.Board]), func(c *ranking.Country) bool { return !f.Countries.Has(c.Code) })
}

// admitted returns the rows of the filter's ingestion that it admits, in order of country.
func (s *Snapshot) admitted(f Filter) []ranking.CountryRow {
	publisher, onePublisher := f.publisher()
	return slices.DeleteFunc(s.RowsOn(f.Board, f.Ingestion, s.Lookup(f.Ingestion)), func(row ranking.CountryRow) bool {
		ofAnother := onePublisher && gdp.PublisherOf(row.Source) != publisher
		return ofAnother || !f.admits(row.Provenance) || !f.Countries.Has(row.Country)
	})
}

// A fold works out standings from history.
type fold struct {
	snapshot     *Snapshot
	filter       Filter
	publisher    gdp.Publisher
	onePublisher bool
}

func (s *Snapshot) newFold(f Filter) fold {
	publisher, onePublisher := f.publisher()
	return fold{s, f, publisher, onePublisher}
}

// skips reports whether a group is of another publisher than the filter's.
func (f fold) skips(g group) bool { return f.onePublisher && g.publisher != f.publisher }

// A reading is the part of history that a caller needs.
type reading interface {
	// nextReach returns the reach of the next group that can change what is needed of a standing: g itself, or an
	// earlier one on its shelf. It is gdp.NoYear if none can.
	nextReach(g group, standing *ranking.BestFigures) gdp.Year
	// needed returns the figures of a row that can.
	needed(row *filed) ranking.CountryRow
}

// everything is the reading of whole standings.
type everything struct{}

func (everything) nextReach(g group, _ *ranking.BestFigures) gdp.Year { return g.reach }
func (everything) needed(row *filed) ranking.CountryRow               { return row.row() }

// standing lets the best row of each group that the filter admits compete.
func (f fold) standing(country *ranking.Country, read reading) (standing ranking.BestFigures) {
	packed := countryPrefix(f.filter.Board, country.Code)
	if f.filter.KnownAt == 0 {
		packed = packed.flag(false) // no undone figure can count
	}
	prefix := string(packed)
	for bound := index.End(prefix); ; {
		head, found := f.snapshot.before(prefix, bound)
		if !found {
			return standing
		}
		if f.skips(head.group) {
			bound = head.group.shelf
			continue
		}
		if reach := read.nextReach(head.group, &standing); reach < head.group.reach {
			bound = string(packer(head.group.shelf).uint16(uint16(reach) + 1))
			continue
		}
		if best, found := f.best(head, country.MaxRaise, f.filter.admits); found {
			standing.Add(read.needed(&best))
		}
		bound = head.group.prefix
	}
}

// best returns the last row of a group that passes a test, starting at head. It jumps over those that are too late
// for the filter, which the test must refuse. No row's time is more than lead after its stamp.
func (f fold) best(head filed, lead gdp.Date, test func(*ranking.Provenance) bool) (filed, bool) {
	lastAsOf, lastStamp := cmp.Or(f.filter.AsOf, gdp.Forever), cmp.Or(f.filter.KnownAt, gdp.Forever)
	if !head.Class.Is(ranking.Dated) {
		lastStamp = min(lastStamp, lastAsOf)
	}
	row, found := head, true
	for found && !test(&row.Provenance) {
		bound := row.key
		switch {
		case row.AsOf > lastAsOf:
			bound = string(packer(head.group.prefix).date(lastAsOf + 1))
		case row.Time-lead > lastStamp:
			bound = string(packer(head.group.prefix).date(row.AsOf).date(lastStamp + lead + 1))
		}
		row, found = f.snapshot.before(head.group.prefix, bound)
	}
	return row, found
}
