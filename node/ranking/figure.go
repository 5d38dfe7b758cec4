// Package ranking holds the rules by which figures win and countries are ranked. It does no I/O and reads no clock.
//
// A [Figure] carries all that decides whether it wins. The figures of one [Class] have a total order, so the best of
// each year is a last-writer-wins register. [BestFigures] is those registers for one country, and is a lattice.
// A [Board] is all the countries of one series, and ranks them. docs/model.md has the numbered rules, and
// docs/architecture.md a picture. No value here is changed once it is shared.
package ranking

import (
	"bytes"
	"cmp"
	"strings"

	"gdprank/node/event"
	"gdprank/node/gdp"
)

// A Class sorts figures by three traits. Rule 1 is no total order: a later undated figure beats a dated one, which in
// turn beats a still later figure of an older release. Among figures of one class, it is.
type Class uint8

// The traits of a class.
const (
	Dated     Class = 1 << iota // it has a date of publication
	Projected                   // it is no actual figure
	InTable                     // it came in a table, and was not sent by itself

	Classes = 8
)

// Is reports whether the class has a trait.
func (l Class) Is(trait Class) bool { return l&trait != 0 }

// A Provenance is all that some figures of one country in one ingestion share.
type Provenance struct {
	Country gdp.Country
	Class   Class
	Source  string
	AsOf    gdp.Date
	Time    gdp.Date // by rules 2 and 3

	Title, Unit string // of the series, as the ingestion gave them for a board that is not built in

	ID       string
	Hash     event.Hash
	Stamp    gdp.Date
	UndoneAt gdp.Date // the stamp of the figures' retraction or withdrawal; 0 while they count
}

// Undone reports whether the figures are retracted or withdrawn.
func (p *Provenance) Undone() bool { return p.UndoneAt != 0 }

// SameIngestion reports whether two provenances have one identity.
func (p *Provenance) SameIngestion(other *Provenance) bool {
	return p == other || p.Hash == other.Hash && p.ID == other.ID
}

// A Figure is a value for one country and year, with all that decides whether it wins. The zero Figure is no figure.
type Figure struct {
	*Provenance
	Value    float64
	Position uint32 // in its ingestion
	Year     gdp.Year
}

// Exists reports whether this is a figure at all.
func (f Figure) Exists() bool { return f.Provenance != nil }

// Projected reports whether the figure is a projection.
func (f Figure) Projected() bool { return f.Class.Is(Projected) }

// Compare orders figures that are both dated or both undated: an older release never replaces a newer one.
func (f Figure) Compare(other Figure) int {
	if f.AsOf != other.AsOf {
		return cmp.Compare(f.AsOf, other.AsOf)
	}
	return f.compareTime(other)
}

// compareTime is last-writer-wins. Within one ingestion a yearless figure wins, and then the later in the body.
func (f Figure) compareTime(other Figure) int {
	switch {
	case f.Time != other.Time:
		return cmp.Compare(f.Time, other.Time)
	case !f.SameIngestion(other.Provenance):
		return cmp.Or(strings.Compare(f.ID, other.ID), bytes.Compare(f.Hash[:], other.Hash[:]))
	case f.Year == other.Year:
		return cmp.Compare(f.Position, other.Position)
	case f.Year == gdp.NoYear:
		return 1
	}
	return -1
}

// Better is rule 1 for two figures that are both actual or both projections. Either may be no figure.
func Better(a, b Figure) Figure {
	if !a.Exists() {
		return b
	}
	if !b.Exists() {
		return a
	}
	order := a.compareTime(b)
	if a.Class.Is(Dated) && b.Class.Is(Dated) {
		order = a.Compare(b)
	}
	if order >= 0 {
		return a
	}
	return b
}
