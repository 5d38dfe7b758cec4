package gdp

// HeldFacts lets tests compare a state with the join of its events.
func (s *State) HeldFacts() Facts { return s.facts }
