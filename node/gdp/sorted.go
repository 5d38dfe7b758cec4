package gdp

import (
	"iter"
	"slices"
	"sort"
)

// chunkSize bounds what one insertion or removal moves.
const chunkSize = 256

// sorted is an ascending list in chunks. Unlike a B-tree's nodes, its chunks are left full by appends,
// which is how nearly every entry arrives.
//
// Its methods take the order as a predicate that is false up to some item and true from there on.
type sorted[T any] [][]T

// push adds an item that is above all others.
func (s *sorted[T]) push(item T) {
	if n := len(*s); n == 0 || len((*s)[n-1]) >= chunkSize {
		*s = append(*s, nil)
	}
	last := &(*s)[len(*s)-1]
	*last = append(*last, item)
}

// search returns the place of the first item that is above; chunk is len(s) if there is none.
func (s sorted[T]) search(above func(T) bool) (chunk, i int) {
	if last, ok := s.last(); !ok || !above(last) {
		return len(s), 0
	}
	chunk = sort.Search(len(s), func(c int) bool { return above(s[c][len(s[c])-1]) })
	return chunk, sort.Search(len(s[chunk]), func(i int) bool { return above(s[chunk][i]) })
}

// insert adds an item before the first that is above.
func (s *sorted[T]) insert(item T, above func(T) bool) {
	chunk, i := s.search(above)
	if chunk == len(*s) {
		s.push(item)
		return
	}
	if items := (*s)[chunk]; len(items) >= chunkSize {
		const half = chunkSize / 2
		*s = slices.Insert(*s, chunk+1, slices.Clone(items[half:]))
		(*s)[chunk] = items[:half]
		if i > half {
			chunk, i = chunk+1, i-half
		}
	}
	(*s)[chunk] = slices.Insert((*s)[chunk], i, item)
}

// remove takes out and returns the first item that is above, which must exist.
func (s *sorted[T]) remove(above func(T) bool) T {
	chunk, i := s.search(above)
	item := (*s)[chunk][i]
	if (*s)[chunk] = slices.Delete((*s)[chunk], i, i+1); len((*s)[chunk]) == 0 {
		*s = slices.Delete(*s, chunk, chunk+1)
	}
	return item
}

func (s sorted[T]) last() (item T, ok bool) {
	if len(s) == 0 {
		return item, false
	}
	chunk := s[len(s)-1]
	return chunk[len(chunk)-1], true
}

// descend yields the items that are not above, greatest first.
func (s sorted[T]) descend(above func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for chunk, i := s.search(above); chunk > 0 || i > 0; {
			if i == 0 {
				chunk, i = chunk-1, len(s[chunk-1])
			}
			if i--; !yield(s[chunk][i]) {
				return
			}
		}
	}
}

// never makes descend yield every item.
func never[T any](T) bool { return false }
