package event

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"gdprank/crdt/pack"
	"gdprank/node/gdp"
)

// A figure is packed into 12 little-endian bytes: its value as a float64, then 15 bits of country, 9 of year
// (0 for none, 1 for gdp.FirstYear) and 2 of claim. Where an ingestion has several labels, 4 more bytes say which
// is the figure's.
const (
	figureSize   = 12
	labelledSize = 16
	yearShift    = 15
	claimShift   = 24
	leastLabel   = 4 // encoded bytes
)

// A Label is what the figures of a file usually share.
type Label struct {
	Source string
	AsOf   gdp.Date
}

// A Board names the series that figures belong to.
type Board struct {
	ID string
	// Title and Unit are what a file said of a board that is not built in. They are no part of the hash.
	Title, Unit string
}

// A Hash is equal for equal observations in equal order on one board. With an id, it is an ingestion's identity.
type Hash [16]byte

// Content is the figures of one request, packed and hashed. It holds nothing that comes from a clock.
type Content struct {
	Board  Board
	Hash   Hash
	Labels []Label // distinct, in order of first use

	figures string
}

// ErrTooLarge is the refusal of observations that do not fit in one record.
var ErrTooLarge = errors.New("an ingestion may hold 250,000 figures and 8 MiB encoded: send the figures in several parts")

// Pack packs observations that are already validated: at least one, and no two of one country, year and date.
func Pack(board Board, observations []gdp.Observation) (Content, error) {
	labels, labelOf := shareLabels(observations)
	packed := make([]byte, 0, len(observations)*strideOf(labels))
	for i := range observations {
		o := &observations[i]
		key := uint32(o.Country) | packYear(o.Year)<<yearShift | uint32(o.Claim)<<claimShift
		packed = binary.LittleEndian.AppendUint64(packed, math.Float64bits(o.Value))
		packed = binary.LittleEndian.AppendUint32(packed, key)
		if len(labels) > 1 {
			packed = binary.LittleEndian.AppendUint32(packed, labelOf[i])
		}
	}
	w := pack.NewWriter(len(packed) + 64)
	writeLabels(w, labels)
	w.Bytes(packed)
	if board.ID != gdp.DefaultBoard {
		w.Text(board.ID)
	}
	hashed := w.Packed()
	if len(observations) > gdp.MaxFigures || len(hashed) > gdp.MaxEncoded {
		return Content{}, ErrTooLarge
	}
	sum := sha256.Sum256(hashed)
	return Content{Board: board, Hash: Hash(sum[:]), Labels: labels, figures: string(packed)}, nil
}

// shareLabels returns the distinct labels in order of first use and, if there are several, that of each observation.
func shareLabels(observations []gdp.Observation) (labels []Label, labelOf []uint32) {
	first := Label{observations[0].Source, observations[0].AsOf}
	labels = []Label{first}
	var places map[Label]uint32
	for i := range observations {
		label := Label{observations[i].Source, observations[i].AsOf}
		if label == first {
			continue
		}
		if places == nil {
			places, labelOf = map[Label]uint32{}, make([]uint32, len(observations))
		}
		if places[label] == 0 {
			places[label] = uint32(len(labels))
			labels = append(labels, label)
		}
		labelOf[i] = places[label]
	}
	return labels, labelOf
}

func strideOf(labels []Label) int {
	if len(labels) > 1 {
		return labelledSize
	}
	return figureSize
}

func writeLabels(w *pack.Writer, labels []Label) {
	w.Array(len(labels))
	for _, label := range labels {
		w.Array(2)
		w.Text(label.Source)
		w.Uint(uint64(label.AsOf))
	}
}

func readLabels(r *pack.Reader) []Label {
	labels := make([]Label, r.Array(leastLabel))
	for i := range labels {
		if r.Array(1) != 2 {
			r.Fail(errors.New("a label is not a pair"))
		}
		labels[i] = Label{string(r.Bytes()), readDate(r)}
	}
	return labels
}

// Len returns the number of figures.
func (c *Content) Len() int { return len(c.figures) / strideOf(c.Labels) }

// A Figure is an observation as it is packed.
type Figure struct {
	Register
	Claim gdp.Claim
	Label uint32 // its place in Content.Labels
	Value float64
}

// Figure unpacks the i-th figure.
func (c *Content) Figure(i int) Figure {
	stride := strideOf(c.Labels)
	packed := c.figures[i*stride:][:stride]
	key := uint32At(packed, 8)
	var label uint32
	if stride == labelledSize {
		label = uint32At(packed, 12)
	}
	return Figure{
		Register: Register{gdp.Country(key & (1<<yearShift - 1)), unpackYear(key & (1<<claimShift - 1) >> yearShift)},
		Claim:    gdp.Claim(key >> claimShift),
		Label:    label,
		Value:    math.Float64frombits(binary.LittleEndian.Uint64([]byte(packed[:8]))),
	}
}

// PositionsOf returns the positions of one country's figures.
func (c *Content) PositionsOf(country gdp.Country) (positions []uint32) {
	stride := strideOf(c.Labels)
	for at := 8; at < len(c.figures); at += stride {
		if gdp.Country(uint32At(c.figures, at)&(1<<yearShift-1)) == country {
			positions = append(positions, uint32(at/stride))
		}
	}
	return positions
}

// Observation unpacks the i-th figure with its label.
func (c *Content) Observation(i int) gdp.Observation {
	f := c.Figure(i)
	label := c.Labels[f.Label]
	return gdp.Observation{Country: f.Country, Year: f.Year, Claim: f.Claim, Value: f.Value, AsOf: label.AsOf, Source: label.Source}
}

// Dated reports whether every figure has a date of publication.
func (c *Content) Dated() bool {
	return !slices.ContainsFunc(c.Labels, func(label Label) bool { return label.AsOf == gdp.Undated })
}

// wellFormed reports whether every figure can be unpacked and filed. It is about the encoding, not the model's bounds.
func (c *Content) wellFormed() bool {
	if len(c.Labels) == 0 || len(c.figures) == 0 || len(c.figures)%strideOf(c.Labels) != 0 {
		return false
	}
	for i := range c.Len() {
		f := c.Figure(i)
		if f.Country >= gdp.CountryCodes || f.Year > gdp.LastYear || f.Claim > gdp.Projection {
			return false
		}
		if int(f.Label) >= len(c.Labels) || math.IsNaN(f.Value) || math.IsInf(f.Value, 0) {
			return false
		}
	}
	return true
}

func uint32At(s string, at int) uint32 { return binary.LittleEndian.Uint32([]byte(s[at : at+4])) }

func packYear(year gdp.Year) uint32 {
	if year == gdp.NoYear {
		return 0
	}
	return uint32(year-gdp.FirstYear) + 1
}

func unpackYear(packed uint32) gdp.Year {
	if packed == 0 {
		return gdp.NoYear
	}
	return gdp.FirstYear + gdp.Year(packed) - 1
}
