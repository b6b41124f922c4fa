// Package philosophers is the dining philosophers, a benchmark of 3^n states.
package philosophers

import "github.com/mc/mc/model"

// Model seats n philosophers, who each take their lower-numbered fork first.
func Model() {
	n := model.Int("n", 5, "philosophers")
	model.Require(n >= 2, "n must be at least 2")
	taken := make([]bool, n)
	take := func(fork int) {
		model.Atomic(func() {
			model.Await(func() bool { return !taken[fork] })
			taken[fork] = true
		})
	}

	for i := range n {
		low, high := min(i, (i+1)%n), max(i, (i+1)%n)
		model.Process("philosopher", func() {
			for {
				take(low)
				take(high)
				taken[low] = false
				taken[high] = false
			}
		})
	}
}
