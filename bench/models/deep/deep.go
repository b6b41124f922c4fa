// Package deep measures what it costs to meet a step for the first time, in a process
// like those translated from C: it has a deep stack, dozens of private objects and
// statics, and a private state that is new at every step.
package deep

import (
	"github.com/mc/mc/model"
)

type item struct {
	id, state, size int
	name            string
	next            *item
}

var turn int //nolint:unused // writing it is what makes a step

func descend(depth int, list *item, work func()) int {
	if depth == 0 {
		work()
		return 0
	}
	mine := &item{id: depth, size: 3 * depth, name: "item", next: &item{next: list}}
	return descend(depth-1, mine, work) + mine.state + list.id
}

// Model declares the one process.
func Model() {
	steps := model.Int("steps", 300_000, "the process's steps")
	globals := model.NewStatic("globals", [24]int{})
	model.Process("backend", func() {
		for i := range globals.Get() {
			globals.Get()[i] = i
		}
		descend(16, &item{}, func() {
			for i := range steps / 600 {
				for j := range 600 {
					turn = (i + j) % 2
				}
			}
		})
	})
}
