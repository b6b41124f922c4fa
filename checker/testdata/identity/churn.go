// Package churn sends fresh objects through a queue for ever.
package churn

import "github.com/mc/mc/model"

type message struct{ tags map[string]bool }

func Model() {
	queue := []*message{}
	model.Process("producer", func() {
		for {
			m := &message{map[string]bool{"new": true}}
			model.Atomic(func() {
				model.Sleep(func() bool { return len(queue) < 2 })
				queue = append(queue, m)
			})
		}
	})
	model.Process("consumer", func() {
		for {
			model.Atomic(func() {
				model.Sleep(func() bool { return len(queue) > 0 })
				queue = queue[1:]
			})
		}
	})
}
