package ledger

import (
	"cmp"
	"slices"
	"weak"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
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

// NeedsHistory reports whether the filter needs more than each country's current best figures.
func (f Filter) NeedsHistory() bool { return f != Filter{Board: f.Board, Countries: f.Countries} }

// Everywhere returns the filter for all countries, which is what decides the reference year.
func (f Filter) Everywhere() Filter {
	f.Countries = gdp.Set{}
	return f
}

func (f Filter) admits(p *ranking.Provenance) bool {
	knownAt := cmp.Or(f.KnownAt, gdp.Forever)
	switch {
	case p.Stamp > knownAt:
		return false
	case p.Undone() && p.UndoneAt <= knownAt:
		return false
	case f.AsOf != 0 && cmp.Or(p.AsOf, p.Stamp) > f.AsOf:
		return false
	}
	return f.Source == "" || p.Source == f.Source
}

// HasSource reports whether the filter counts figures from a source.
func (f Filter) HasSource(source string) bool {
	return (f.Source == "" || source == f.Source) && (f.Publisher == gdp.NoSource || gdp.PublisherOf(source) == f.Publisher)
}

// Board returns the countries with the figures that a filter counts.
func (s *Snapshot) Board(f Filter) ranking.Board { return new(BoardCache).Board(s, f) }

// A BoardCache is for a filter that is read again and again. Its zero value is empty.
type BoardCache struct {
	// filtered is keyed by the country as the ledger had it, which any change replaces. The key does not keep that in memory.
	filtered map[weak.Pointer[ranking.Country]]*ranking.Country
}

// Board is [Snapshot.Board], but reads the history of only those countries that have changed since the last call.
// The filter must be the same each time.
func (c *BoardCache) Board(s *Snapshot, f Filter) ranking.Board {
	current := s.board(f.Board).Only(f.Countries)
	if !f.NeedsHistory() {
		return current
	}
	if f.Ingestion != "" {
		return ranking.BoardOf(s.admitted(f))
	}
	reader, board := s.newHistoryReader(f), make(ranking.Board, len(current))
	filtered := make(map[weak.Pointer[ranking.Country]]*ranking.Country, len(current))
	for i, country := range slices.Backward(current) { // as the index is read, so that each block is read once
		if s.stopped() {
			return nil
		}
		key := weak.Make(country)
		if board[i] = c.filtered[key]; board[i] == nil {
			board[i] = reader.country(country)
		}
		filtered[key] = board[i]
	}
	if s.Err() == nil {
		c.filtered = filtered
	}
	return board
}

// admitted returns the rows of the filter's ingestion that it admits, in order of country.
func (s *Snapshot) admitted(f Filter) []ranking.CountryRow {
	return slices.DeleteFunc(s.RowsOn(f.Board, f.Ingestion), func(row ranking.CountryRow) bool {
		return !f.HasSource(row.Source) || !f.admits(row.Provenance) || !f.Countries.Has(row.Country)
	})
}

// A historyReader finds the entries of history that a filter counts.
type historyReader struct {
	snapshot     *Snapshot
	filter       Filter
	publisher    gdp.Publisher
	onePublisher bool // no other publisher's figures count
}

func (s *Snapshot) newHistoryReader(f Filter) historyReader {
	if f.Source != "" {
		return historyReader{s, f, gdp.PublisherOf(f.Source), true}
	}
	return historyReader{s, f, f.Publisher, f.Publisher != gdp.NoSource}
}

// skips reports whether an entry's group is of another publisher than the filter's.
func (r historyReader) skips(e *historyEntry) bool {
	return r.onePublisher && e.publisher != r.publisher
}

// country returns a country with only the figures that the filter counts.
func (r historyReader) country(current *ranking.Country) *ranking.Country {
	prefix := countryPrefix(r.filter.Board, current.Code)
	if r.filter.KnownAt == 0 || r.filter.KnownAt >= current.LatestUndo {
		prefix = prefix.flag(false) // no undone figure can count
	}
	var admitted []historyEntry
	for last := range r.snapshot.lastOfEachGroup(string(prefix)) {
		if r.skips(&last) {
			continue
		}
		if entry, found := r.lastThatPasses(last, current.MaxRaise, r.filter.admits); found {
			admitted = append(admitted, entry)
		}
	}
	country := &ranking.Country{Code: current.Code}
	country.SetBest(bestOf(admitted))
	return country
}

// lastThatPasses goes back through a group from one of its entries, and returns the first that passes a test.
//
// The test must refuse what was published or accepted too late for the filter. Such entries are jumped over, so a past
// view costs the same however much came later. Keys hold the time and not the stamp, but no time is more than
// maxRaise after its stamp.
func (r historyReader) lastThatPasses(from historyEntry, maxRaise gdp.Date, test func(*ranking.Provenance) bool) (historyEntry, bool) {
	lastAsOf, lastStamp := cmp.Or(r.filter.AsOf, gdp.Forever), cmp.Or(r.filter.KnownAt, gdp.Forever)
	if !from.Class.Is(ranking.Dated) {
		lastStamp = min(lastStamp, lastAsOf)
	}
	prefix := from.group
	entry, found := from, true
	for found && !test(&entry.Provenance) {
		bound := entry.key
		switch {
		case entry.AsOf > lastAsOf:
			bound = string(packer(prefix).date(lastAsOf + 1))
		case entry.Time-maxRaise > lastStamp:
			bound = string(packer(prefix).date(entry.AsOf).date(lastStamp + maxRaise + 1))
		}
		entry, found = r.snapshot.before(prefix, bound)
	}
	return entry, found
}
