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

// History has an entry for each row of each ingestion: one country's figures of one class. Its key is
//
//	board, country, undone, class, publisher, years | as_of, time, identity
//
// The entries that agree up to the bar are a group. They all have the same years, and their keys sort in the order in
// which they compete. So the last entry that a view admits beats all before it, and the view reads only that one,
// however long the history is. For example, the World Bank's rows for France from 1960 to 2023 are one group, whichever
// release they are of.
type group struct {
	prefix    string // the key up to the bar
	undone    bool
	class     ranking.Class
	publisher gdp.Publisher
	years     string // the first and last year of each unbroken stretch, as two bytes each
}

func countryPrefix(board string, country gdp.Country) packer {
	return newKey(keyHistory).name(board).uint16(uint16(country))
}

// classPrefix covers the groups of one class whose figures count.
func classPrefix(board string, country gdp.Country, class ranking.Class) string {
	return string(countryPrefix(board, country).flag(false).byte(byte(class)))
}

// pieces yields the parts of a row that get an entry each. A table's row is one part. Smaller writes come in any
// number and with any years, so they are cut at each gap in their years, which bounds the groups that they can make.
func pieces(row ranking.CountryRow) iter.Seq[ranking.CountryRow] {
	return func(yield func(ranking.CountryRow) bool) {
		start, figures := 0, row.Figures
		for end := 1; end <= len(figures); end++ {
			if end < len(figures) && (row.Class.Is(ranking.InTable) || figures[end-1].Year+1 == figures[end].Year) {
				continue
			}
			if !yield(ranking.CountryRow{Provenance: row.Provenance, Figures: figures[start:end]}) {
				return
			}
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
	key := countryPrefix(board, row.Country).flag(row.UndoneAt != 0).byte(byte(row.Class))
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

// positionAt reads what packPositions wrote.
func positionAt(positions string, i int) uint32 {
	stored := func(i int) uint32 { return new(unpacker{positions[i*positionSize:]}).uint32() }
	last := len(positions)/positionSize - 1
	if i <= last {
		return stored(i)
	}
	return stored(last) + uint32(i-last)*(stored(last)-stored(last-1))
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
func (g group) stretches() iter.Seq2[gdp.Year, gdp.Year] {
	return func(yield func(first, last gdp.Year) bool) {
		for u := (unpacker{g.years}); u.more(); {
			if !yield(gdp.Year(u.uint16()), gdp.Year(u.uint16())) {
				return
			}
		}
	}
}

// search returns how many of the group's years come before one, and whether it has that year.
func (g group) search(year gdp.Year) (before int, found bool) {
	for first, last := range g.stretches() {
		if year <= last {
			return before + int(year) - int(first), first <= year
		}
		before += int(last-first) + 1
	}
	return before, false
}

// A historyEntry is an entry of history, with its figures still packed.
type historyEntry struct {
	ranking.Provenance
	group             group
	key               string
	positions, values string
}

func unpackHistory(entry index.Entry) (e historyEntry) {
	key := unpacker{entry.Key[1:]}
	key.name() // the board
	e.Country = gdp.Country(key.uint16())
	e.group = group{undone: key.flag(), class: ranking.Class(key.byte()), publisher: gdp.Publisher(key.byte())}
	e.group.years = key.text()
	e.group.prefix = entry.Key[:len(entry.Key)-len(key.rest)]
	e.Class, e.AsOf, e.Time, e.ID, e.Hash = e.group.class, key.date(), key.date(), key.name(), key.hash()

	value := unpacker{entry.Value}
	e.Stamp, e.UndoneAt, e.Source = value.date(), gdp.Date(value.count()), value.text()
	e.Title, e.Unit, e.positions = value.text(), value.text(), value.text()
	e.key, e.values = entry.Key, value.rest
	return e
}

// row reads all the figures.
func (e *historyEntry) row() ranking.CountryRow {
	row := ranking.CountryRow{Provenance: e.provenance(), Figures: make(ranking.Figures, 0, len(e.values)/valueSize)}
	for first, last := range e.group.stretches() {
		for year := first; year <= last; year++ {
			row.Figures = append(row.Figures, e.figure(row.Provenance, len(row.Figures), year))
		}
	}
	return row
}

// provenance returns a copy that shares no memory with the index's block, which it would keep from being freed.
func (e *historyEntry) provenance() *ranking.Provenance {
	p := e.Provenance
	p.ID, p.Source, p.Title, p.Unit = strings.Clone(p.ID), strings.Clone(p.Source), strings.Clone(p.Title), strings.Clone(p.Unit)
	return &p
}

// at reads the figure of one of the entry's years.
func (e *historyEntry) at(year gdp.Year) ranking.Figure {
	i, _ := e.group.search(year)
	return e.figure(e.provenance(), i, year)
}

func (e *historyEntry) figure(provenance *ranking.Provenance, i int, year gdp.Year) ranking.Figure {
	value := unpacker{e.values[i*valueSize:]}
	return ranking.Figure{Provenance: provenance, Value: value.float(), Position: positionAt(e.positions, i), Year: year}
}

// bestOf lets entries of one country compete. It takes them from the best down, and unpacks only those that have a year
// which the better ones of their class lack: of thousands of tables with different gaps, a handful.
func bestOf(entries []historyEntry) (best ranking.BestFigures) {
	inOrder := make([]*historyEntry, len(entries))
	for i := range entries {
		inOrder[i] = &entries[i]
	}
	slices.SortFunc(inOrder, func(a, b *historyEntry) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), strings.Compare(b.key[len(b.group.prefix):], a.key[len(a.group.prefix):]))
	})
	var taken [gdp.LastYear + 1]bool
	for i, entry := range inOrder {
		if i > 0 && entry.Class != inOrder[i-1].Class {
			clear(taken[:])
		}
		wins := false
		for first, last := range entry.group.stretches() {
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
			last, found = s.before(prefix, last.group.prefix)
		}
	}
}
