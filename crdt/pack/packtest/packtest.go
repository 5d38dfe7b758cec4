// Package packtest helps to fuzz decoders.
package packtest

import (
	"math"
	"runtime"
	"testing"
)

// Frugal fails the test if decoding allocates by a length that the input declares, not by the bytes that it has.
// A decoded value may be some times wider than its bytes: a record of 13 becomes a struct of 72, in a growing slice.
func Frugal(t *testing.T, input []byte, decode func()) {
	const widening, slack = 16, 2048
	least := uint64(math.MaxUint64)
	for range 5 { // other goroutines allocate too, but not every time
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		decode()
		runtime.ReadMemStats(&after)
		if least = min(least, after.TotalAlloc-before.TotalAlloc); least <= uint64(widening*len(input)+slack) {
			return
		}
	}
	t.Errorf("decoding %d bytes allocated %d", len(input), least)
}
