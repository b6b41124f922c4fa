// Package filter is Peterson's filter lock, a benchmark.
package filter

import "github.com/mc/mc/model"

// Model lets n processes compete for the critical section.
func Model() {
	n := model.Int("n", 3, "processes")
	model.Require(n >= 2, "n must be at least 2")
	level := make([]int, n)
	victim := make([]int, n)
	var occupied bool

	for i := range n {
		model.Process("contender", func() {
			for {
				model.Atomic(func() {}) // the work outside the critical section
				for l := 1; l < n; l++ {
					level[i] = l
					victim[l] = i
					for k := range n {
						model.Atomic(func() {
							model.Await(func() bool { return k == i || level[k] < l || victim[l] != i })
							if l == n-1 && k == n-1 {
								model.Assert(!occupied, "two processes are in the critical section")
								occupied = true
							}
						})
					}
				}
				model.Atomic(func() {
					occupied = false
					level[i] = 0
				})
			}
		})
	}
}
