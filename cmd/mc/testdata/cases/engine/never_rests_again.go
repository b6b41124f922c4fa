// Only the faulty branch keeps a process busy, so AtRest and deadlock never look at it.
//
// want: --strict => exit=1 served=holds vacuous=never-rests-again says="still busy: busy"
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	work, t := false, false
	model.Process("b", func() {
		if model.Choose(2) == 1 {
			work = true
			model.Await(func() bool { return !work })
		}
	})
	model.Process("busy", func() {
		model.Sleep(func() bool { return work })
		for {
			t = !t
		}
	})
	properties.AtRest("served", func() bool { return !work })
}
