// Package door is a model with log lines of its own.
package door

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	locked := model.Variant("locked", "open") == "locked"
	inside := 0
	for range 2 {
		model.Process("guest", func() {
			model.Atomic(func() {
				model.Sleep(func() bool { return !locked || inside == 0 })
				inside++
				model.Log("LOG: guest <name %d> enters", model.Self())
			})
			model.Maybe()
			model.Log("LOG: guest <name %d> leaves", model.Self())
			model.Atomic(func() { inside-- })
		})
	}
	properties.Always("alone", func() bool { return inside < 2 })
}
