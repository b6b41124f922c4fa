package bell

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	var latch, work bool
	model.Process("backend", func() {
		model.Maybe()
		work = true
		latch = true
	})
	model.Process("<i>worker", func() {
		rounds := 0
		for {
			if work {
				work = false
			}
			latch = false
			rounds = min(rounds+1, 2)
			model.Nap(func() bool { return latch })
			model.Assert(rounds > 0, "it has looked")
		}
	})
	properties.AtRest("heard", func() bool { return !work })
	properties.Sometimes("rings", func() bool { return latch })
}
