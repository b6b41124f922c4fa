// Package counter has workers that each add one to a total, under a lock or not.
package counter

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var (
	locked, logged bool
	total          int
)

func Model() {
	variant := model.Variant("locked", "racy")
	workers := model.Int("workers", 2, "how many add one")
	for range workers {
		model.Process("worker", func() {
			if variant == "locked" {
				lock()
			}
			total++
			if total == 3 {
				logged = true
			}
			locked = false
		})
	}
	properties.AtRest("all-counted", func() bool { return total == workers })
	properties.Always("bounded", func() bool { return total <= workers || logged })
}

func lock() {
	model.Atomic(func() {
		model.Await(func() bool { return !locked })
		locked = true
	})
}
