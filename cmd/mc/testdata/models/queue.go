package queue

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var queue, done int
var open, closed bool

func finish() {
	closed = true
}

func Model() {
	model.Process("producer", func() {
		open = true
		for range 2 {
			model.Atomic(func() { queue++ })
		}
	})
	model.Process("consumer", func() {
		for {
			model.Sleep(func() bool { return queue > 0 })
			model.Atomic(func() {
				queue--
				done++
			})
			if done == 3 {
				finish()
			}
		}
	})
	model.Process("closer", func() {
		model.Await(func() bool { return closed })
		open = false
	})
	properties.Sometimes("two", func() bool { return done == 2 })
	properties.Sometimes("closes", func() bool { return closed })
	properties.Sometimes("both", func() bool { return open && done == 2 && queue == 1 })
}
