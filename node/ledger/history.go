package ledger

import (
	"iter"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

// History has one entry for each row. Its key is
//
//	board, country, undone, class, publisher, lone, reach, years | as_of, time, identity
//
// The part before the bar is the row's group. Within a group the keys sort as the rows compete, and every
// row has the same years, so the last one that a view admits beats all before it. A view therefore reads one
// entry of each group, however long the history is. Groups are as many as the shapes of what was sent.
//
// The groups that agree up to lone are a shelf. Read from the end, a shelf gives the latest years first.
type group struct {
	prefix    string
	shelf     string // the prefix of the shelf
	undone    bool
	class     ranking.Class
	publisher gdp.Publisher
	lone      bool     // it has one year, as single writes do; on such a shelf, a year's group can be looked up
	reach     gdp.Year // its last year, or beyond all if it has a yearless figure, which may compete with any
	years     string   // the first and last year of each unbroken stretch, as two bytes each
}

func countryPrefix(board string, country gdp.Country) packer {
	return newKey(keyHistory).name(board).uint16(uint16(country))
}

// classPrefix covers the groups of one class whose figures count.
func classPrefix(board string, country gdp.Country, class ranking.Class) string {
	return string(countryPrefix(board, country).flag(false).byte(byte(class)))
}

// pieces yields the parts in which a row is filed. A table's row is one. Smaller writes come in any number, with
// any years, so each of their unbroken stretches is filed apart, which bounds the groups that they can make.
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

// The bytes that an entry's value takes for a figure's own value, and for its place in its ingestion.
const (
	valueSize = 8
	placeSize = 4
)

func historyEntry(board string, row ranking.CountryRow) index.Entry {
	lone := len(row.Figures) == 1 && row.Figures[0].Year != gdp.NoYear
	key := countryPrefix(board, row.Country).flag(row.UndoneAt != 0).byte(byte(row.Class))
	key = key.byte(byte(gdp.PublisherOf(row.Source))).flag(lone)
	key = packOrder(packYears(key, row.Figures), row.Provenance)

	const room = 768 // for a row of eighty years
	value := make(packer, 0, room).date(row.Stamp).count(int(row.UndoneAt)).text(row.Source)
	value = packPlaces(value, row.Figures)
	for _, m := range row.Figures {
		value = value.float(m.Value)
	}
	return entryOf(key, value)
}

// packPlaces leaves out the last places as far as they go on in equal steps. In a file's row, all but two do.
func packPlaces(value packer, figures ranking.Figures) packer {
	stepTo := func(i int) uint32 { return figures[i].Place - figures[i-1].Place }
	needed := len(figures)
	for needed > 2 && stepTo(needed-1) == stepTo(needed-2) {
		needed--
	}
	value = value.count(placeSize * needed)
	for _, m := range figures[:needed] {
		value = value.uint32(m.Place)
	}
	return value
}

// placeAt reads what packPlaces wrote.
func placeAt(places string, i int) uint32 {
	stored := func(i int) uint32 { return new(unpacker{places[i*placeSize:]}).uint32() }
	last := len(places)/placeSize - 1
	if i <= last {
		return stored(i)
	}
	return stored(last) + uint32(i-last)*(stored(last)-stored(last-1))
}

func packYears(key packer, figures ranking.Figures) packer {
	reach := figures[len(figures)-1].Year
	if figures[0].Year == gdp.NoYear {
		reach = gdp.LastYear + 1
	}
	stretches := newValue()
	for i, m := range figures {
		if i == 0 || figures[i-1].Year+1 != m.Year {
			stretches = stretches.uint16(uint16(m.Year))
		}
		if i == len(figures)-1 || m.Year+1 != figures[i+1].Year {
			stretches = stretches.uint16(uint16(m.Year))
		}
	}
	return append(key.uint16(uint16(reach)).count(len(stretches)), stretches...)
}

// packOrder adds the part of a key that orders the rows of a group.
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

// nearest returns the one year of the group that a default ranking may show: the last of actual figures, or the first
// of projections.
func (g group) nearest() gdp.Year {
	if g.class.Is(ranking.Projected) {
		return gdp.Year(new(unpacker{g.years}).uint16())
	}
	return gdp.Year(new(unpacker{g.years[len(g.years)-2:]}).uint16())
}

// A filed row is an entry of history, read as far as its provenance.
type filed struct {
	ranking.Provenance
	group          group
	key            string
	places, values string
}

func unpackFiled(entry index.Entry) (f filed) {
	key := unpacker{entry.Key[1:]}
	key.name() // the board
	f.Country = gdp.Country(key.uint16())
	f.group = group{undone: key.flag(), class: ranking.Class(key.byte()), publisher: gdp.Publisher(key.byte()), lone: key.flag()}
	f.group.shelf = entry.Key[:len(entry.Key)-len(key.rest)]
	f.group.reach, f.group.years = gdp.Year(key.uint16()), key.text()
	f.group.prefix = entry.Key[:len(entry.Key)-len(key.rest)]
	f.Class, f.AsOf, f.Time, f.ID, f.Hash = f.group.class, key.date(), key.date(), key.name(), key.hash()

	value := unpacker{entry.Value}
	f.Stamp, f.UndoneAt, f.Source = value.date(), gdp.Date(value.count()), value.text()
	f.places = value.text()
	f.key, f.values = entry.Key, value.rest
	return f
}

// row reads all the figures.
func (f *filed) row() ranking.CountryRow {
	row := ranking.CountryRow{Provenance: new(f.Provenance), Figures: make(ranking.Figures, 0, len(f.values)/valueSize)}
	for first, last := range f.group.stretches() {
		for year := first; year <= last; year++ {
			row.Figures = append(row.Figures, f.mark(row.Provenance, len(row.Figures), year))
		}
	}
	return row
}

// part reads the figures of some years, which are in order.
func (f *filed) part(years ...gdp.Year) ranking.CountryRow {
	row := ranking.CountryRow{Provenance: new(f.Provenance)}
	for _, year := range years {
		if i, found := f.group.search(year); found {
			row.Figures = append(row.Figures, f.mark(row.Provenance, i, year))
		}
	}
	return row
}

func (f *filed) mark(provenance *ranking.Provenance, i int, year gdp.Year) ranking.Figure {
	value := unpacker{f.values[i*valueSize:]}
	return ranking.Figure{Provenance: provenance, Value: value.float(), Place: placeAt(f.places, i), Year: year}
}

// before returns the last row with a prefix whose key is less than a bound.
func (s *Snapshot) before(prefix, bound string) (filed, bool) {
	entry, found := s.view.Before(prefix, bound)
	if !found {
		return filed{}, false
	}
	return unpackFiled(entry), true
}

// heads yields the last row of each group with a prefix.
func (s *Snapshot) heads(prefix string) iter.Seq[filed] {
	return func(yield func(filed) bool) {
		head, found := s.before(prefix, index.End(prefix))
		for found && yield(head) {
			head, found = s.before(prefix, head.group.prefix)
		}
	}
}
