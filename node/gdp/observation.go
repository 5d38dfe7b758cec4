package gdp

import (
	"fmt"
	"strconv"
	"time"
)

// The bounds that a write must keep. The merge checks none of them.
const (
	MaxGDP          = 1e15
	FirstYear  Year = 1800
	LastYear   Year = 2200
	MaxFigures      = 250_000 // in one ingestion
	MaxEncoded      = 8 << 20 // bytes of one ingestion
	MaxSource       = 500     // bytes of one source
)

// The ids of the boards that the model itself knows.
const (
	DefaultBoard = "gdp"        // GDP in current US dollars
	GrowthBoard  = "gdp-growth" // real growth, in percent
)

// An Observation is one country's figure, in the unit of its board, as a request stated it.
type Observation struct {
	Country Country
	Year    Year
	Claim   Claim
	Value   float64
	AsOf    Date
	Source  string
}

// A Claim is what a figure says about being a projection.
type Claim uint8

// A figure that says nothing is judged by its year and date: see [Observation.ProjectedAt].
const (
	Unstated Claim = iota
	Actual
	Projection
)

// ProjectedAt reports whether the observation is a projection, had it been accepted in the given year.
func (o Observation) ProjectedAt(accepted Year) bool {
	switch {
	case o.Year == NoYear:
		return false
	case o.Claim != Unstated:
		return o.Claim == Projection
	case o.AsOf != Undated:
		return o.AsOf < yearEnds[o.Year-FirstYear]
	default:
		return o.Year > accepted
	}
}

// A Year is a calendar year from FirstYear to LastYear, or NoYear.
type Year uint16

// NoYear marks a yearless figure.
const NoYear Year = 0

// ParseYear reads a year written as plain digits.
func ParseYear(text string) (Year, error) {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil || Year(n) < FirstYear || Year(n) > LastYear {
		return NoYear, fmt.Errorf("%q is not a year from %d to %d", text, FirstYear, LastYear)
	}
	return Year(n), nil
}

// yearEnds holds the first instant after each year.
var yearEnds = func() (ends [LastYear - FirstYear + 1]Date) {
	for i := range ends {
		ends[i] = DateOf(time.Date(int(FirstYear)+i+1, 1, 1, 0, 0, 0, 0, time.UTC))
	}
	return ends
}()
