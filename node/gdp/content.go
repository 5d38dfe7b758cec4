package gdp

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"

	"gdprank/crdt/pack"
)

// A figure is packed into 12 little-endian bytes, on disk and in memory alike: the GDP as a float64, then
// 15 bits of country, 9 of year (0 for none, 1 for FirstYear) and 2 of claim. Where an ingestion has several
// labels, 4 more bytes say which is the figure's.
const (
	figureSize   = 12
	labelledSize = 16
	yearShift    = 15
	claimShift   = 24
	leastLabel   = 4 // encoded bytes
)

// A label is what the figures of a table usually share.
type label struct {
	source string
	asOf   Date
}

// Content is the figures of one request, packed and hashed. It holds nothing that comes from a clock.
type Content struct {
	hash    [16]byte
	figures string
	*notes
}

// notes are what most single writes lack, so that they can share one empty set and stay small.
type notes struct {
	labels []label
	raised []raise // by country; set only in an Ingestion
}

var noNotes = &notes{labels: []label{{}}}

func notesOf(labels []label, raised []raise) *notes {
	if len(labels) == 1 && labels[0] == (label{}) && len(raised) == 0 {
		return noNotes
	}
	return &notes{labels, raised}
}

// ErrTooLarge is the refusal of observations that do not fit in one record.
var ErrTooLarge = errors.New("an ingestion may hold 250,000 figures and 8 MiB encoded: send the figures in several parts")

// Pack packs observations that are already validated: at least one, and no two of one country, year and date.
func Pack(observations []Observation) (Content, error) {
	labels, labelOf := shareLabels(observations)
	packed := make([]byte, 0, len(observations)*strideOf(labels))
	for i, o := range observations {
		key := uint32(o.Country) | uint32(o.Year.slot())<<yearShift | uint32(o.Claim)<<claimShift
		packed = binary.LittleEndian.AppendUint64(packed, math.Float64bits(o.GDP))
		packed = binary.LittleEndian.AppendUint32(packed, key)
		if len(labels) > 1 {
			packed = binary.LittleEndian.AppendUint32(packed, labelOf[i])
		}
	}
	encoded := pack.Write(len(packed)+64, func(w *pack.Writer) {
		writeLabels(w, labels)
		w.Bytes(packed)
	})
	if len(observations) > MaxFigures || len(encoded) > MaxEncoded {
		return Content{}, ErrTooLarge
	}
	sum := sha256.Sum256(encoded)
	return Content{[16]byte(sum[:]), string(packed), notesOf(labels, nil)}, nil
}

// shareLabels returns the distinct labels in order of first use and, if there are several, that of each observation.
func shareLabels(observations []Observation) (labels []label, labelOf []uint32) {
	first := label{observations[0].Source, observations[0].AsOf}
	labels = []label{first}
	var index map[label]uint32
	for i, o := range observations {
		l := label{o.Source, o.AsOf}
		if l == first {
			continue
		}
		if index == nil {
			index, labelOf = map[label]uint32{}, make([]uint32, len(observations))
		}
		if index[l] == 0 {
			index[l] = uint32(len(labels))
			labels = append(labels, l)
		}
		labelOf[i] = index[l]
	}
	return labels, labelOf
}

func strideOf(labels []label) int {
	if len(labels) > 1 {
		return labelledSize
	}
	return figureSize
}

func writeLabels(w *pack.Writer, labels []label) {
	w.Array(len(labels))
	for _, l := range labels {
		w.Array(2)
		w.Text(l.source)
		w.Uint(uint64(l.asOf))
	}
}

func readLabels(r *pack.Reader) []label {
	labels := make([]label, r.Array(leastLabel))
	for i := range labels {
		if r.Array(1) != 2 {
			r.Fail(errors.New("a label is not a pair"))
		}
		labels[i] = label{string(r.Bytes()), Date(r.Uint(uint64(lastDate)))}
	}
	return labels
}

// Hash is equal for equal observations in equal order. With an id, it is an ingestion's identity.
func (c *Content) Hash() [16]byte { return c.hash }

// Len returns the number of figures.
func (c *Content) Len() int { return len(c.figures) / strideOf(c.labels) }

// Observation unpacks the i-th figure.
func (c *Content) Observation(i int) Observation {
	stride := strideOf(c.labels)
	figure := c.figures[i*stride:][:stride]
	key, l := word(figure[8:]), c.labels[0]
	if stride == labelledSize {
		l = c.labels[word(figure[12:])]
	}
	return Observation{
		Country: Country(key & (1<<yearShift - 1)),
		Year:    yearInSlot(int(key & (1<<claimShift - 1) >> yearShift)),
		Claim:   Claim(key >> claimShift),
		GDP:     math.Float64frombits(uint64(word(figure)) | uint64(word(figure[4:]))<<32),
		AsOf:    l.asOf,
		Source:  l.source,
	}
}

// wellFormed reports whether every figure can be unpacked and filed. It is about the encoding, not the model's bounds.
func (c *Content) wellFormed() bool {
	stride := strideOf(c.labels)
	if len(c.labels) == 0 || len(c.figures) == 0 || len(c.figures)%stride != 0 {
		return false
	}
	for i := range c.Len() {
		if stride == labelledSize && int(word(c.figures[i*stride+12:])) >= len(c.labels) {
			return false
		}
		o := c.Observation(i)
		if o.Country >= countryCodes || o.Year > LastYear || o.Claim > Projection || !(math.Abs(o.GDP) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

func word(s string) uint32 {
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

func (y Year) slot() int {
	if y == NoYear {
		return 0
	}
	return int(y-FirstYear) + 1
}

func yearInSlot(slot int) Year {
	if slot == 0 {
		return NoYear
	}
	return FirstYear + Year(slot) - 1
}
