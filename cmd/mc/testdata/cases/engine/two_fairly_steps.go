// Fairness is owed to a process, so any of its Fairly steps serves.
//
// want: => exit=1 gets=violated
// want: -D first=false => exit=0 gets=holds
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	first := model.Bool("first", true, "the first step is a Fairly step too")
	got := false
	p := model.Process("p", func() {
		model.Atomic(func() {
			if first {
				model.Fairly()
			}
		})
		model.Atomic(func() { model.Fairly(); got = true })
	})
	model.Process("supervisor", func() {
		for {
			model.Restart(p)
		}
	})
	properties.Eventually("gets", func() bool { return got })
}
