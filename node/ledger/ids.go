package ledger

import (
	"fmt"
	"slices"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

// Held is what a ledger holds under one id. Its zero value is nothing.
type Held struct {
	// Variants are the ingestions, in order of hash. There are several only if two sides of a split accepted
	// different content under the id.
	Variants    []Variant
	Retraction  crdt.Register[event.Acceptance] // the earliest
	Withdrawals int
}

// A Variant is one ingestion under an id.
type Variant struct {
	Hash  event.Hash
	Stamp gdp.Date
}

// Retracted reports whether the id is retracted.
func (h Held) Retracted() bool {
	_, retracted := h.Retraction.Get()
	return retracted
}

// Variant returns the ingestion with a hash.
func (h Held) Variant(hash event.Hash) (Variant, bool) {
	i := slices.IndexFunc(h.Variants, func(v Variant) bool { return v.Hash == hash })
	if i < 0 {
		return Variant{}, false
	}
	return h.Variants[i], true
}

func idKey(id string) packer { return newKey(keyID).raw(id) }

func (h Held) entry(id string) index.Entry {
	value := newValue().count(h.Withdrawals).count(len(h.Variants))
	for _, variant := range h.Variants {
		value = value.hash(variant.Hash).date(variant.Stamp)
	}
	if retraction, retracted := h.Retraction.Get(); retracted {
		value = value.acceptance(retraction)
	}
	return entryOf(idKey(id), value)
}

// Lookup returns what is held under an id.
func (s *Snapshot) Lookup(id string) (h Held) {
	value, found := s.view.Get(string(idKey(id)))
	if !found {
		return h
	}
	u := unpacker{value}
	h.Withdrawals = u.count()
	for range u.count() {
		h.Variants = append(h.Variants, Variant{u.hash(), u.date()})
	}
	if u.more() {
		h.Retraction.Offer(u.acceptance())
	}
	return h
}

func (p packer) dot(dot crdt.Dot) packer { return p.uint64(uint64(dot.Origin)).count(int(dot.Number)) }

func (u *unpacker) dot() crdt.Dot {
	return crdt.Dot{Origin: crdt.Origin(u.uint64()), Number: uint64(u.count())}
}

func (p packer) acceptance(a event.Acceptance) packer { return p.dot(a.Dot).date(a.Stamp) }

func (u *unpacker) acceptance() event.Acceptance {
	return event.Acceptance{Dot: u.dot(), Stamp: u.date()}
}

// A Summary describes one ingestion without its figures.
type Summary struct {
	ID string
	Variant
	Copies              []crdt.Dot // its records, in order of arrival
	Board, Note         string
	Figures             int
	FirstYear, LastYear gdp.Year       // of the figures that have a year
	First               ranking.Figure // its first figure, with no time
}

func summaryOf(in *event.Ingestion, copies []crdt.Dot, rows []ranking.CountryRow) Summary {
	sum := Summary{ID: in.ID, Variant: Variant{in.Hash, in.Stamp}, Copies: copies, Board: in.Board.ID, Note: in.Note, Figures: in.Len()}
	for _, row := range rows {
		for _, m := range row.Figures {
			if m.Place == 0 {
				sum.First = m
			}
			if m.Year != gdp.NoYear && (sum.FirstYear == gdp.NoYear || m.Year < sum.FirstYear) {
				sum.FirstYear = m.Year
			}
			sum.LastYear = max(sum.LastYear, m.Year)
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
	value = value.float(first.Value).uint16(uint16(first.Year))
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
	sum.First.Value, sum.First.Year = u.float(), gdp.Year(u.uint16())
	for u.more() {
		sum.Copies = append(sum.Copies, u.dot())
	}
	return sum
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

// Summaries describes all the ingestions that Lookup gave.
func (s *Snapshot) Summaries(id string, held Held) (summaries []Summary) {
	for _, variant := range held.Variants {
		if summary, ok := s.Summary(id, variant); ok {
			summaries = append(summaries, summary)
		}
	}
	return summaries
}

func (s *Snapshot) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func releasePrefix(hash event.Hash) packer { return newKey(keyRelease).hash(hash) }

// Release returns the id under which a dated table with this content is held and not retracted.
func (s *Snapshot) Release(hash event.Hash) (id string, found bool) {
	prefix := string(releasePrefix(hash))
	entry, found := s.view.Before(prefix, index.End(prefix))
	return entry.Value, found
}

func withdrawalKey(id string, register event.Register) string {
	return string(newKey(keyWithdrawal).name(id).uint16(uint16(register.Country)).uint16(uint16(register.Year)))
}

// Withdrawal returns the earliest withdrawal of one figure.
func (s *Snapshot) Withdrawal(id string, register event.Register) (event.Acceptance, bool) {
	value, found := s.view.Get(withdrawalKey(id, register))
	if !found {
		return event.Acceptance{}, false
	}
	return new(unpacker{value}).acceptance(), true
}

// withdrawals returns the stamp of each withdrawal under an id.
func (s *Snapshot) withdrawals(id string) map[event.Register]gdp.Date {
	stamps := map[event.Register]gdp.Date{}
	prefix := string(newKey(keyWithdrawal).name(id))
	for entry := range s.view.All(prefix) {
		key, value := unpacker{entry.Key[len(prefix):]}, unpacker{entry.Value}
		stamps[event.Register{Country: gdp.Country(key.uint16()), Year: gdp.Year(key.uint16())}] = value.acceptance().Stamp
	}
	return stamps
}
