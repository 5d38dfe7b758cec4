// Package ranking holds the rules by which figures win and countries are ranked. It does no I/O and reads no clock.
//
// A [Figure] is a figure with all that decides whether it wins. Figures of one [Class] have a total order, so the best
// of each year is a last-writer-wins register. A [BestFigures] is those registers for one country, and is a lattice.
// docs/model.md has the rules, and docs/architecture.md a picture. No value here is changed once it is shared.
package ranking

import (
	"bytes"
	"cmp"
	"strings"

	"gdprank/node/event"
	"gdprank/node/gdp"
)

// A Class is a class of figures, by three traits. The first two are why classes exist: rule 1 is no total order, since
// a later undated figure beats a dated one that in turn beats a still later figure of an older release.
type Class uint8

// The traits of a class.
const (
	Dated     Class = 1 << iota // it has a date of publication
	Projected                   // it is no actual figure
	InTable                     // it came in a table, and so is evidence for the door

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

	ID       string
	Hash     event.Hash
	Stamp    gdp.Date
	UndoneAt gdp.Date // the stamp of the figures' retraction or withdrawal; 0 while they count
}

// SameIngestion reports whether two provenances have one identity.
func (p *Provenance) SameIngestion(other *Provenance) bool {
	return p == other || p.Hash == other.Hash && p.ID == other.ID
}

// A Figure is one figure, with all that decides whether it wins. The zero Figure is no figure.
type Figure struct {
	*Provenance
	Value float64
	Place uint32 // in its ingestion
	Year  gdp.Year
}

// Exists reports whether the mark is a figure.
func (m Figure) Exists() bool { return m.Provenance != nil }

// Projected reports whether the figure is a projection.
func (m Figure) Projected() bool { return m.Class.Is(Projected) }

// Compare orders figures that are both dated or both undated: an older release never replaces a newer one.
func (m Figure) Compare(other Figure) int {
	if m.AsOf != other.AsOf {
		return cmp.Compare(m.AsOf, other.AsOf)
	}
	return m.compareTime(other)
}

// compareTime is last-writer-wins. Within one ingestion a yearless figure wins, and then the later in the body.
func (m Figure) compareTime(other Figure) int {
	switch {
	case m.Time != other.Time:
		return cmp.Compare(m.Time, other.Time)
	case !m.SameIngestion(other.Provenance):
		return cmp.Or(strings.Compare(m.ID, other.ID), bytes.Compare(m.Hash[:], other.Hash[:]))
	case m.Year == other.Year:
		return cmp.Compare(m.Place, other.Place)
	case m.Year == gdp.NoYear:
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
