package ledger

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

// Each board's best figures are saved in the index at each checkpoint. Memory holds only the boards that have changed
// since, and the few that were read last. Any other is loaded when it is needed.
const (
	cachedBoards = 24
	// boardMemory is about how many bytes a board takes, with 200 countries and 60 years.
	boardMemory = 400 << 10
)

// A savedBoard is what is always kept in memory of a board that the index holds.
type savedBoard struct {
	ranking.Extent
	hash    uint64 // the sum of the hashes of its countries' entries
	version uint64 // of the ledger when it was saved. It is not saved itself, and only tells cached copies apart.
}

// A loadedBoard is a board as it was saved.
type loadedBoard struct {
	countries ranking.Board
	hashes    map[gdp.Country]uint64
}

// A changedBoard is a board that has changed since the last checkpoint.
type changedBoard struct {
	saved loadedBoard
	now   ranking.Board
}

// A boardVersion names one loadedBoard in the cache.
type boardVersion struct {
	id      string
	version uint64
}

// Boards returns the ids of the boards that have ever had a figure, in order.
func (s *state) Boards() []string {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(s.saved)), maps.Keys(s.changed))
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Extent returns how much a board holds, without loading it. It reports whether the board has ever had a figure.
func (s *state) Extent(id string) (ranking.Extent, bool) {
	if changed, found := s.changed[id]; found {
		return changed.now.Extent(), true
	}
	saved, found := s.saved[id]
	return saved.Extent, found
}

// Figures counts the registers that have a winner, on all boards.
func (l *Ledger) Figures() (count int) {
	l.mu.Lock()
	s := l.state
	l.mu.Unlock()
	for _, saved := range s.saved {
		count += saved.Registers
	}
	for id, changed := range s.changed {
		count += changed.now.Extent().Registers - s.saved[id].Registers
	}
	return count
}

// board returns a board as it is now. If it cannot be loaded, the snapshot has an error.
func (s *Snapshot) board(id string) ranking.Board {
	if changed, found := s.changed[id]; found {
		return changed.now
	}
	return s.loadBoard(id).countries
}

// loadBoard returns a board as it was at the last checkpoint.
func (s *Snapshot) loadBoard(id string) loadedBoard {
	saved, found := s.saved[id]
	if !found {
		return loadedBoard{}
	}
	key := boardVersion{id, saved.version}
	if cached, found := s.ledger.boards.Get(key); found {
		return cached
	}
	loaded, sum := loadedBoard{hashes: map[gdp.Country]uint64{}}, uint64(0)
	for entry := range s.view.All(string(newKey(keyCountry).name(id))) {
		country := unpackCountry(entry)
		loaded.countries = append(loaded.countries, country)
		loaded.hashes[country.Code] = xxhash.Sum64String(entry.Value)
		sum += loaded.hashes[country.Code]
	}
	slices.Reverse(loaded.countries)
	s.work += saved.Registers / 10
	if sum != saved.hash {
		s.fail(fmt.Errorf("%w: the countries of a board are not all of one checkpoint", index.ErrDamaged))
	}
	if s.Err() == nil {
		s.ledger.boards.Add(key, loaded)
	}
	return loaded
}

// setCountry replaces a country in a draft.
func (d *Draft) setCountry(id string, country *ranking.Country) {
	changed, found := d.changed[id]
	if !found {
		changed.saved = d.loadBoard(id)
		changed.now = changed.saved.countries
	}
	if _, owned := d.owned[id]; !owned {
		d.owned.Add(id)
		changed.now = slices.Clone(changed.now)
	}
	changed.now.Set(country)
	d.changed[id] = changed
}

// saveBoard puts a board's changed countries in a checkpoint, and leaves the board in the cache.
func (l *Ledger) saveBoard(id string, changed changedBoard, checkpoint *index.Batch) savedBoard {
	saved := savedBoard{Extent: changed.now.Extent(), version: l.Version()}
	hashes := make(map[gdp.Country]uint64, len(changed.now))
	for _, country := range changed.now {
		hash := changed.saved.hashes[country.Code]
		if changed.saved.countries.Country(country.Code) != country {
			packed := packCountry(id, country)
			checkpoint.Put(string(newKey(keyCountry).name(id).uint16(uint16(country.Code))), packed)
			hash = xxhash.Sum64String(packed)
		}
		hashes[country.Code] = hash
		saved.hash += hash
	}
	value := newValue().uint64(saved.hash).count(saved.Countries).count(saved.Registers)
	checkpoint.Put(string(newKey(keyBoard).raw(id)), string(value.uint16(uint16(saved.FirstYear)).uint16(uint16(saved.LastYear))))
	l.boards.Remove(boardVersion{id, l.state.saved[id].version})
	l.boards.Add(boardVersion{id, saved.version}, loadedBoard{changed.now, hashes})
	return saved
}

func unpackBoard(entry index.Entry) (id string, saved savedBoard) {
	u := unpacker{entry.Value}
	saved.hash, saved.Countries, saved.Registers = u.uint64(), u.count(), u.count()
	saved.FirstYear, saved.LastYear = gdp.Year(u.uint16()), gdp.Year(u.uint16())
	return strings.Clone(entry.Key[1:]), saved
}

// packCountry writes a country's best figures as the entries of history that they would have by themselves.
func packCountry(board string, country *ranking.Country) string {
	value := newValue().date(country.LatestTime).date(country.MaxRaise).date(country.LatestUndo)
	for _, figures := range country.Best {
		for len(figures) > 0 {
			count := 1
			for count < len(figures) && figures[count].Provenance == figures[0].Provenance {
				count++
			}
			entry := packHistory(board, ranking.CountryRow{Provenance: figures[0].Provenance, Figures: figures[:count]})
			value = value.text(entry.Key).text(entry.Value)
			figures = figures[count:]
		}
	}
	return string(value)
}

func unpackCountry(entry index.Entry) *ranking.Country {
	key, value := unpacker{entry.Key[1:]}, unpacker{entry.Value}
	key.name() // the board
	country := &ranking.Country{Code: gdp.Country(key.uint16()), LatestTime: value.date(), MaxRaise: value.date(), LatestUndo: value.date()}
	var best ranking.BestFigures
	for value.more() {
		packed := unpackHistory(index.Entry{Key: value.text(), Value: value.text()})
		best.Add(packed.row())
	}
	country.SetBest(best)
	return country
}
