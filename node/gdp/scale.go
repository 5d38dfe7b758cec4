package gdp

import (
	"fmt"
	"math"
)

// A Scale is a power of a thousand.
type Scale uint8

// Unscaled is the scale of a number about which nothing has been said. It counts as Ones.
const (
	Unscaled Scale = iota
	Ones
	Thousands
	Millions
	Billions
	Trillions
)

var scaleNames = [...]string{"ones", "ones", "thousand", "million", "billion", "trillion"}

// String returns the scale as the unit option spells it.
func (s Scale) String() string { return scaleNames[s] }

// Power returns the scale's power of ten.
func (s Scale) Power() int { return 3 * int(max(s, Ones)-Ones) }

// Times returns the scale that is some powers of a thousand larger, if there is one. Unscaled has none.
func (s Scale) Times(powers int) (scale Scale, ok bool) {
	n := int(s) + powers
	return Scale(n), s != Unscaled && int(Ones) <= n && n <= int(Trillions)
}

// InWords writes a large value to four digits, "27.36 trillion", and any other in figures.
func InWords(value float64) string {
	for scale := Trillions; scale >= Millions; scale-- {
		if size := math.Pow10(scale.Power()); math.Abs(value) >= size {
			return fmt.Sprintf("%.4g %s", value/size, scale)
		}
	}
	return fmt.Sprintf("%.6g", value)
}
