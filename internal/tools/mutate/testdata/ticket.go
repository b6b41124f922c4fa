// Package ticket has clients that take tickets, while there are any, and a clock.
package ticket

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var issued, served, hour int

func Model() {
	for range 3 {
		model.Process("client", take)
	}
	model.Process("clock", tick)
	properties.AtRest("two-served", func() bool { return served == 2 })
}

func take() {
	model.Atomic(func() {
		n := issued
		if n == 2 {
			return
		}
		issued = n + 1
		served++
	})
}

func tick() {
	for {
		hour++
		hour %= 2
		model.Maybe()
	}
}
