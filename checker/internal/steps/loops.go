package steps

// A message that is sent again to a set, or a flag that is raised again, leaves a state
// as it was. In some models most steps are like that, and the store need not hear of them.

// Sieve takes such successors out of one thread's batches, for as long as that pays.
type Sieve struct {
	// rest is the number of batches to pass before looking again.
	rest int
	kept []uint64
}

// Sift returns the successors of some states, perhaps without those that equal their state.
func (s *Sieve) Sift(states []uint64, out *Successors) []uint64 {
	const worthwhile, longRest = 8, 64
	if s.rest > 0 || len(out.Edges) == 0 {
		s.rest--
		return out.States
	}
	words := uint64(len(states) / len(out.Ends))
	s.kept = resize(s.kept, len(out.States))
	successors, kept, n, next := &out.States[0], &s.kept[0], uint64(0), uint64(0)
	for i, end := range out.Ends {
		state := &states[uint64(i)*words]
		for ; next < uint64(end)*words; next += words {
			var difference uint64
			for w := range words {
				word := *at(successors, next+w)
				*at(kept, n+w), difference = word, difference|(word^*at(state, w))
			}
			n += words * ((difference | -difference) >> 63)
		}
	}
	if dropped := len(out.States) - int(n); dropped*worthwhile < len(out.States) {
		s.rest = longRest
	}
	return s.kept[:n]
}
