package walk

// CloseLoop mends a counterexample whose cycle comes back to the same state except in
// cells that are dead. It goes on round the cycle until those have been written, after
// which every round leaves the same values in them. r must be at the start.
func CloseLoop(r *Run, c *Counterexample) {
	stem := len(c.Moves) - c.Loop
	for _, move := range c.Moves[:stem] {
		r.Take(move)
	}
	ahead := r.Clone()
	for _, move := range c.Moves[stem:] {
		ahead.Take(move)
	}
	for i := 0; i < c.Loop && r.State.Key() != ahead.State.Key(); i++ {
		move := c.Moves[stem+i]
		r.Take(move)
		ahead.Take(move)
		c.Moves = append(c.Moves, move)
	}
}
