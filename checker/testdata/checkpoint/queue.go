// Package queue is a model that sample checkpoints belong to. Do not edit it.
package queue

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	var queue []*int
	served := map[int]bool{}
	for id := range model.Int("n", 2, "producers") {
		model.Process("producer", func() {
			for range 2 {
				ticket := id
				model.Atomic(func() { queue = append(queue, &ticket) })
			}
		})
	}
	model.Process("consumer", func() {
		for {
			var ticket *int
			model.Atomic(func() {
				model.Sleep(func() bool { return len(queue) > 0 })
				ticket, queue = queue[0], queue[1:]
			})
			served[*ticket] = true
		}
	})
	properties.Always("short", func() bool { return len(queue) < 4 })
	properties.Eventually("served", func() bool { return served[0] && served[1] })
}
