package doorbell

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	var rung bool
	var parcels, looks int
	model.Process("courier", func() {
		model.Atomic(func() {
			model.Maybe()
			parcels++
		})
		rung = true
	})
	model.Process("resident", func() {
		for {
			model.Atomic(func() {
				if parcels > 0 {
					parcels, looks = 0, 1
				}
			})
			rung = false
			model.Nap(func() bool { return rung })
		}
	})
	properties.AtRest("taken-in", func() bool { return parcels == 0 && looks < 2 })
}
