package crdt

// Ordered values have a total order, in which only equal values tie.
type Ordered[T any] interface {
	comparable
	// Compare is positive if the receiver beats other, and negative if it loses.
	Compare(other T) int
}

// Greater is the join of two values, as a [Register] makes it.
func Greater[T Ordered[T]](a, b T) T {
	if b.Compare(a) > 0 {
		return b
	}
	return a
}

// A Register keeps the greatest value that it was given. Ordered by time, it is last-writer-wins.
// The zero T stands for no value.
type Register[T Ordered[T]] struct{ value T }

// Get returns the value, if there is one.
func (r Register[T]) Get() (T, bool) {
	var none T
	return r.value, r.value != none
}

// Offer gives the register a value, and reports whether it took it.
func (r *Register[T]) Offer(value T) bool {
	var none T
	if value == none || r.value != none && Greater(r.value, value) == r.value {
		return false
	}
	r.value = value
	return true
}

// Join keeps the greater value.
func (r *Register[T]) Join(other Register[T]) { r.Offer(other.value) }
