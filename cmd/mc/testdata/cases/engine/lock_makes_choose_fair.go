// Choose may avoid a value for ever, even if that branch takes a lock Fairly.
// Only a Fairly with no wait after it makes the branch fair.
//
// want: => exit=1 done=violated
// want: -D branch=true => exit=0 done=holds
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	l := pg.NewLWLock("l")
	done := false
	branch := model.Bool("branch", false, "make the branch itself fair")
	pg.Process("p", func() {
		for !done {
			model.Atomic(func() {
				if model.Choose(2) == 1 {
					pg.WithLWLock(l, pg.LW_EXCLUSIVE, func() { done = true })
					if branch {
						model.Fairly()
					}
				}
			})
		}
	})
	properties.Eventually("done", func() bool { return done })
}
