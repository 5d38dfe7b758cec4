package ledger

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

// A historyEntry is one row of one ingestion: one country's figures of one class. Its key is
//
//	board, country, undone, class, publisher, years | as_of, time, identity
//
// The entries that agree up to the bar are a group. They all have the same years, and their keys sort in the order in
// which they compete. So the last entry that a view admits beats all before it, and the view reads only that one,
// however long the history is. For example, the World Bank's rows for France from 1960 to 2023 are one group, whichever
// release they are of.
type historyEntry struct {
	ranking.Provenance
	key       string
	group     string // the key up to the bar
	publisher gdp.Publisher
	years     string // the first and last year of each unbroken stretch, as two bytes each

	positions, values string // of the figures, still packed
}

func countryPrefix(board string, country gdp.Country) packer {
	return newKey(keyHistory).name(board).uint16(uint16(country))
}

// classPrefix covers the groups of one class whose figures count.
func classPrefix(board string, country gdp.Country, class ranking.Class) string {
	return string(countryPrefix(board, country).flag(false).byte(byte(class)))
}

// putHistory gives a row's entries. A table's row has one. Smaller writes come in any number and with any years, so they
// are cut at each gap in their years, which bounds the groups that they can make.
func putHistory(board string, row ranking.CountryRow, put func(index.Entry)) {
	start, figures := 0, row.Figures
	for end := 1; end <= len(figures); end++ {
		if end == len(figures) || !row.Class.Is(ranking.InTable) && figures[end-1].Year+1 != figures[end].Year {
			put(packHistory(board, ranking.CountryRow{Provenance: row.Provenance, Figures: figures[start:end]}))
			start = end
		}
	}
}

// The bytes that an entry's value takes for a figure's own value, and for its position in its ingestion.
const (
	valueSize    = 8
	positionSize = 4
)

func packHistory(board string, row ranking.CountryRow) index.Entry {
	key := countryPrefix(board, row.Country).flag(row.Undone()).byte(byte(row.Class))
	key = key.byte(byte(gdp.PublisherOf(row.Source)))
	key = packOrder(packYears(key, row.Figures), row.Provenance)

	const room = 768 // for a row of eighty years
	value := make(packer, 0, room).date(row.Stamp).count(int(row.UndoneAt)).text(row.Source).text(row.Title).text(row.Unit)
	value = packPositions(value, row.Figures)
	for _, figure := range row.Figures {
		value = value.float(figure.Value)
	}
	return entryOf(key, value)
}

// packPositions omits a tail of positions that continues at a constant step. Of a file's row it thus stores only two.
func packPositions(value packer, figures ranking.Figures) packer {
	stepTo := func(i int) uint32 { return figures[i].Position - figures[i-1].Position }
	needed := len(figures)
	for needed > 2 && stepTo(needed-1) == stepTo(needed-2) {
		needed--
	}
	value = value.count(positionSize * needed)
	for _, figure := range figures[:needed] {
		value = value.uint32(figure.Position)
	}
	return value
}

func packYears(key packer, figures ranking.Figures) packer {
	stretches := newValue()
	for i, figure := range figures {
		if i == 0 || figures[i-1].Year+1 != figure.Year {
			stretches = stretches.uint16(uint16(figure.Year))
		}
		if i == len(figures)-1 || figure.Year+1 != figures[i+1].Year {
			stretches = stretches.uint16(uint16(figure.Year))
		}
	}
	return append(key.count(len(stretches)), stretches...)
}

// packOrder adds the part of a key that orders the entries of a group.
func packOrder(key packer, p *ranking.Provenance) packer {
	return key.date(p.AsOf).date(p.Time).identity(p.ID, p.Hash)
}

// stretches yields the first and last year of each unbroken stretch.
func (e *historyEntry) stretches() iter.Seq2[gdp.Year, gdp.Year] {
	return func(yield func(first, last gdp.Year) bool) {
		for u := (unpacker{e.years}); u.more(); {
			if !yield(gdp.Year(u.uint16()), gdp.Year(u.uint16())) {
				return
			}
		}
	}
}

func (e *historyEntry) hasYear(year gdp.Year) bool {
	for first, last := range e.stretches() {
		if year <= last {
			return first <= year
		}
	}
	return false
}

func unpackHistory(entry index.Entry) (e historyEntry) {
	key := unpacker{entry.Key[1:]}
	key.name() // the board
	e.Country = gdp.Country(key.uint16())
	key.flag() // whether it is undone
	e.Class, e.publisher, e.years = ranking.Class(key.byte()), gdp.Publisher(key.byte()), key.text()
	e.group = entry.Key[:len(entry.Key)-len(key.rest)]
	e.AsOf, e.Time, e.ID, e.Hash = key.date(), key.date(), key.name(), key.hash()

	value := unpacker{entry.Value}
	e.Stamp, e.UndoneAt, e.Source = value.date(), gdp.Date(value.count()), value.text()
	e.Title, e.Unit, e.positions = value.text(), value.text(), value.text()
	e.key, e.values = entry.Key, value.rest
	return e
}

// row reads the figures. It shares no memory with the index's block, which it would keep from being freed.
func (e *historyEntry) row() ranking.CountryRow {
	p := e.Provenance
	p.ID, p.Source, p.Title, p.Unit = strings.Clone(p.ID), strings.Clone(p.Source), strings.Clone(p.Title), strings.Clone(p.Unit)
	figures := make(ranking.Figures, 0, len(e.values)/valueSize)
	values, positions := unpacker{e.values}, unpacker{e.positions}
	var position, step uint32
	for first, last := range e.stretches() {
		for year := first; year <= last; year++ {
			if positions.more() { // or else the last step goes on; see packPositions
				step = positions.uint32() - position
			}
			position += step
			figures = append(figures, ranking.Figure{Provenance: &p, Value: values.float(), Position: position, Year: year})
		}
	}
	return ranking.CountryRow{Provenance: &p, Figures: figures}
}

// bestOf lets entries of one country compete. It takes them from the best down, and unpacks only those that have a year
// which the better ones of their class lack: of thousands of tables with different gaps, a handful.
func bestOf(entries []historyEntry) (best ranking.BestFigures) {
	inOrder := make([]*historyEntry, len(entries))
	for i := range entries {
		inOrder[i] = &entries[i]
	}
	slices.SortFunc(inOrder, func(a, b *historyEntry) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), strings.Compare(b.key[len(b.group):], a.key[len(a.group):]))
	})
	var taken [gdp.LastYear + 1]bool
	for i, entry := range inOrder {
		if i > 0 && entry.Class != inOrder[i-1].Class {
			clear(taken[:])
		}
		wins := false
		for first, last := range entry.stretches() {
			for year := first; year <= last; year++ {
				wins, taken[year] = wins || !taken[year], true
			}
		}
		if wins {
			best.Add(entry.row())
		}
	}
	return best
}

// before returns the last entry with a prefix whose key is less than a bound.
func (s *Snapshot) before(prefix, bound string) (historyEntry, bool) {
	entry, found := s.view.Before(prefix, bound)
	if !found {
		return historyEntry{}, false
	}
	return unpackHistory(entry), true
}

// lastOfEachGroup yields the last entry of each group with a prefix.
func (s *Snapshot) lastOfEachGroup(prefix string) iter.Seq[historyEntry] {
	return func(yield func(historyEntry) bool) {
		last, found := s.before(prefix, index.End(prefix))
		for found && yield(last) {
			last, found = s.before(prefix, last.group)
		}
	}
}
