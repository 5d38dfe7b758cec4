package feed

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"gdprank/node/event"
	"gdprank/node/gdp"
)

// maxPartitions is more than there are countries.
const maxPartitions = 1024

// A Partition is one consumer's share of the countries. Its zero value has them all.
type Partition struct{ number, of uint32 }

// ParsePartition reads I/N, where I counts from 0.
func ParsePartition(text string) (Partition, error) {
	numberText, ofText, _ := strings.Cut(text, "/")
	number, numberErr := strconv.ParseUint(numberText, 10, 32)
	of, ofErr := strconv.ParseUint(ofText, 10, 32)
	if numberErr != nil || ofErr != nil || number >= of || of > maxPartitions {
		return Partition{}, fmt.Errorf("%q is not I/N, with I from 0 to N-1 and N at most %d", text, maxPartitions)
	}
	return Partition{uint32(number), uint32(of)}, nil
}

// Has reports whether the CRC-32 of a country's three-letter code, modulo N, is I. Consumers count on this for ever.
func (p Partition) Has(country gdp.Country) bool {
	return p.of == 0 || crc32.ChecksumIEEE([]byte(country.String()))%p.of == p.number
}

// A Selection is the part of the feed that one consumer wants.
type Selection struct {
	Board     string // or empty, for all
	Partition Partition
}

// Wants reports whether an event has anything for the consumer. An undo may come before its ingestion, when its board
// is not known, so it goes to every board.
func (s Selection) Wants(e event.Event) bool {
	switch e := e.(type) {
	case *event.Ingestion:
		if s.Board != "" && e.Board.ID != s.Board {
			return false
		}
		for i := range e.Len() {
			if s.Partition.Has(e.Figure(i).Country) {
				return true
			}
		}
		return false
	case event.Omitted:
		return false
	case event.Withdrawal:
		return s.Partition.Has(e.Country)
	}
	return true
}
