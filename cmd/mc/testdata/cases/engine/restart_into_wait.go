// A process that is restarted straight into a blocked wait is never unblocked.
//
// want: => exit=1 unstuck=violated
// want: -D step=true => exit=0 unstuck=holds
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	step := model.Bool("step", false, "take a step before waiting")
	p := model.Process("p", func() {
		if step {
			model.Choose(1)
		}
		model.Await(func() bool { return false })
	})
	model.Process("supervisor", func() {
		for {
			model.Restart(p)
		}
	})
	properties.NeverStuck("unstuck")
}
