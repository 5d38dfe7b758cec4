package ledger

import (
	"encoding/base64"
	"errors"
	"fmt"
	"iter"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

// A Summary describes one ingestion without its figures.
type Summary struct {
	ID string
	Variant
	Copies              []crdt.Dot // its records, in order of arrival
	Board, Note         string
	Digest              Digest // of a release, or of a retracted table; zero for any other
	Figures             int
	FirstYear, LastYear gdp.Year       // of the figures that have a year
	First               ranking.Figure // its first figure, with Time unset
	SeveralSources      bool           // whether any figure has another source than the first
}

func summaryOf(in *event.Ingestion, copies []crdt.Dot, rows []ranking.CountryRow) Summary {
	sum := Summary{ID: in.ID, Variant: Variant{in.Hash, in.Stamp}, Copies: copies, Board: in.Board.ID, Note: in.Note, Figures: in.Len()}
	for _, row := range rows {
		sum.SeveralSources = sum.SeveralSources || row.Source != rows[0].Source
		for _, figure := range row.Figures {
			if figure.Position == 0 {
				sum.First = figure
			}
			if figure.Year != gdp.NoYear && (sum.FirstYear == gdp.NoYear || figure.Year < sum.FirstYear) {
				sum.FirstYear = figure.Year
			}
			sum.LastYear = max(sum.LastYear, figure.Year)
		}
	}
	if !sum.First.Exists() { // a later figure of the same body replaced it
		sum.First = rows[0].Figures[0]
	}
	return sum
}

func listingKey(id string, v Variant) packer {
	return newKey(keyListing).date(v.Stamp).identity(id, v.Hash)
}

func (sum *Summary) entry() index.Entry {
	first := sum.First
	value := newValue().text(sum.Board).text(sum.Note).count(sum.Figures).uint16(uint16(sum.FirstYear)).uint16(uint16(sum.LastYear))
	value = value.uint16(uint16(first.Country)).byte(byte(first.Class)).text(first.Source).count(int(first.AsOf))
	value = value.float(first.Value).uint16(uint16(first.Year)).flag(sum.SeveralSources)
	if value = value.flag(sum.Digest != Digest{}); sum.Digest != (Digest{}) {
		value = value.digest(sum.Digest)
	}
	for _, dot := range sum.Copies {
		value = value.dot(dot)
	}
	return entryOf(listingKey(sum.ID, sum.Variant), value)
}

func unpackSummary(entry index.Entry) (sum Summary) {
	key := unpacker{entry.Key[1:]}
	sum.Stamp, sum.ID, sum.Hash = key.date(), key.name(), key.hash()
	u := unpacker{entry.Value}
	sum.Board, sum.Note, sum.Figures, sum.FirstYear, sum.LastYear = u.text(), u.text(), u.count(), gdp.Year(u.uint16()), gdp.Year(u.uint16())
	sum.First.Provenance = &ranking.Provenance{
		Country: gdp.Country(u.uint16()), Class: ranking.Class(u.byte()), Source: u.text(), AsOf: gdp.Date(u.count()),
		ID: sum.ID, Hash: sum.Hash, Stamp: sum.Stamp,
	}
	sum.First.Value, sum.First.Year, sum.SeveralSources = u.float(), gdp.Year(u.uint16()), u.flag()
	if u.flag() {
		sum.Digest = u.digest()
	}
	for u.more() {
		sum.Copies = append(sum.Copies, u.dot())
	}
	return sum
}

// Summaries describes the ingestions under an id, in order of hash. If one cannot be read, the snapshot has an error.
func (s *Snapshot) Summaries(id string) (summaries []Summary) {
	for _, variant := range s.Lookup(id).Variants {
		if summary, ok := s.Summary(id, variant); ok {
			summaries = append(summaries, summary)
		}
	}
	return summaries
}

// Summary describes an ingestion that Lookup gave. If it cannot be read, the snapshot has an error.
func (s *Snapshot) Summary(id string, v Variant) (Summary, bool) {
	key := string(listingKey(id, v))
	value, found := s.view.Get(key)
	if !found {
		s.fail(fmt.Errorf("%w: it lacks the ingestion %q", index.ErrDamaged, id))
		return Summary{}, false
	}
	return unpackSummary(index.Entry{Key: key, Value: value}), true
}

// ErrCursor is the refusal of a cursor that no page gave.
var ErrCursor = errors.New("it is not the next of an earlier page")

// A cursor is a place in a list, made of keys. It is good on any node, and a deep page costs no more than the first.
var cursorEncoding = base64.RawURLEncoding

// Cursor is the ingestion's place in [Snapshot.Newest].
func (sum *Summary) Cursor() string {
	return cursorEncoding.EncodeToString(listingKey(sum.ID, sum.Variant))
}

// Newest yields the ingestions, latest stamp first, starting after a cursor or, if that is empty, at the top.
// It yields none with a stamp after until.
func (s *Snapshot) Newest(cursor string, until gdp.Date) (iter.Seq[Summary], error) {
	const prefix = string(keyListing)
	bound := string(newKey(keyListing).uint64(uint64(until) + 1))
	if cursor != "" {
		key, err := cursorEncoding.DecodeString(cursor)
		if err != nil || len(key) <= len(event.Hash{}) || key[0] != keyListing {
			return nil, ErrCursor
		}
		bound = min(bound, string(key))
	}
	return func(yield func(Summary) bool) {
		for entry := range s.view.Descend(prefix, bound) {
			if !yield(unpackSummary(entry)) {
				return
			}
		}
	}, nil
}
