package ledger

import (
	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/store/index"
)

// Held is what a ledger holds under one id. Its zero value is nothing.
type Held struct {
	// Variants are the ingestions, in order of hash. There are several only if two sides of a split accepted
	// different content under the id.
	Variants    []Variant
	Retraction  crdt.Register[event.Acceptance] // the earliest
	Rejected    bool                            // some retraction is no mere cancellation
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
	for _, variant := range h.Variants {
		if variant.Hash == hash {
			return variant, true
		}
	}
	return Variant{}, false
}

func idKey(id string) packer { return newKey(keyID).raw(id) }

func (h Held) entry(id string) index.Entry {
	value := newValue().count(h.Withdrawals).count(len(h.Variants))
	for _, variant := range h.Variants {
		value = value.hash(variant.Hash).date(variant.Stamp)
	}
	if retraction, retracted := h.Retraction.Get(); retracted {
		value = value.acceptance(retraction).flag(h.Rejected)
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
		h.Rejected = u.flag()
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

// withdrawals returns the stamp of each withdrawal under an id, for all countries if only is nil.
func (s *Snapshot) withdrawals(id string, only *gdp.Country) map[event.Register]gdp.Date {
	stamps := map[event.Register]gdp.Date{}
	prefix := newKey(keyWithdrawal).name(id)
	idEnd := len(prefix)
	if only != nil {
		prefix = prefix.uint16(uint16(*only))
	}
	for entry := range s.view.All(string(prefix)) {
		key, value := unpacker{entry.Key[idEnd:]}, unpacker{entry.Value}
		stamps[event.Register{Country: gdp.Country(key.uint16()), Year: gdp.Year(key.uint16())}] = value.acceptance().Stamp
	}
	return stamps
}
