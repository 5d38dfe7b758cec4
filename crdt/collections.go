package crdt

// A Set only grows.
type Set[K comparable] map[K]struct{}

// Add puts a key in the set.
func (s *Set[K]) Add(key K) {
	if *s == nil {
		*s = Set[K]{}
	}
	(*s)[key] = struct{}{}
}

// Join takes the union.
func (s *Set[K]) Join(other Set[K]) {
	for key := range other {
		s.Add(key)
	}
}

// A Map holds a lattice under each key. Keys are never removed.
type Map[K comparable, V any, L Lattice[V]] map[K]V

// JoinAt joins a value into the one under the key.
func (m *Map[K, V, L]) JoinAt(key K, value V) {
	if *m == nil {
		*m = Map[K, V, L]{}
	}
	held := (*m)[key]
	L(&held).Join(value)
	(*m)[key] = held
}

// Join joins the values key by key.
func (m *Map[K, V, L]) Join(other Map[K, V, L]) {
	for key, value := range other {
		m.JoinAt(key, value)
	}
}
