package ranking

import (
	"cmp"
	"slices"

	"gdprank/node/event"
	"gdprank/node/gdp"
)

// TableSize is the number of countries from which an ingestion is a table.
const TableSize = 10

// A Strand is the figures of one ingestion that have the same provenance: as a rule, one country's row of a file.
type Strand struct {
	*Provenance
	Marks Marks // at least one
}

// Split cuts an ingestion into its strands, in order of country.
func Split(in *event.Ingestion) []Strand {
	strands := gather(in)
	slices.SortStableFunc(strands, func(a, b Strand) int { return cmp.Compare(a.Country, b.Country) })
	countries := 0
	for i, strand := range strands {
		if i == 0 || strand.Country != strands[i-1].Country {
			countries++
		}
	}
	for i := range strands {
		strands[i].Marks = inOrder(strands[i].Marks)
		if countries >= TableSize {
			strands[i].Lane |= Tabled
		}
	}
	return strands
}

// A strandKey tells the strands of one ingestion apart.
type strandKey struct {
	country gdp.Country
	lane    Lane
	label   uint32
}

// gather puts each figure in its strand. It takes the body a stretch at a time, since a strand's figures mostly
// follow one another.
func gather(in *event.Ingestion) (strands []Strand) {
	marks := make(Marks, in.Len())
	places := map[strandKey]int{}
	accepted := in.Stamp.Year()
	var key strandKey
	start := 0
	endStretch := func(end int) {
		stretch := marks[start:end:end]
		place, known := places[key]
		if known {
			strands[place].Marks = append(strands[place].Marks, stretch...)
			return
		}
		if end < len(marks) { // which spares a single figure the map
			places[key] = len(strands)
		}
		strands = append(strands, Strand{provenanceOf(in, key), stretch})
	}
	for i := range marks {
		figure := in.Figure(i)
		next := strandKey{figure.Country, laneOf(figure, in.Labels[figure.Label].AsOf, accepted), figure.Label}
		if i > 0 && next != key {
			endStretch(i)
			start = i
		}
		key = next
		marks[i] = Mark{Value: figure.Value, Place: uint32(i), Year: figure.Year}
	}
	endStretch(len(marks))
	for _, strand := range strands {
		for i := range strand.Marks {
			strand.Marks[i].Provenance = strand.Provenance
		}
	}
	return strands
}

func laneOf(figure event.Figure, asOf gdp.Date, accepted gdp.Year) (lane Lane) {
	if asOf != gdp.Undated {
		lane |= Dated
	}
	if (gdp.Observation{Year: figure.Year, Claim: figure.Claim, AsOf: asOf}).ProjectedAt(accepted) {
		lane |= Projected
	}
	return lane
}

func provenanceOf(in *event.Ingestion, key strandKey) *Provenance {
	label := in.Labels[key.label]
	return &Provenance{
		Country: key.country, Lane: key.lane, Source: label.Source, AsOf: label.AsOf, Time: in.TimeOf(key.country),
		ID: in.ID, Hash: in.Hash, Stamp: in.Stamp,
	}
}

// inOrder sorts figures by year. Of two for one year, which no node accepts, it keeps the later.
func inOrder(marks Marks) Marks {
	rising := 1
	for rising < len(marks) && marks[rising-1].Year < marks[rising].Year {
		rising++
	}
	if rising == len(marks) { // as most are
		return marks
	}
	slices.SortFunc(marks, func(a, b Mark) int {
		if a.Year != b.Year {
			return cmp.Compare(a.Year, b.Year)
		}
		return cmp.Compare(b.Place, a.Place)
	})
	return slices.CompactFunc(marks, func(a, b Mark) bool { return a.Year == b.Year })
}
