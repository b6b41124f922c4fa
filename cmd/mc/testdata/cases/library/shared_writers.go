// Two writers under LW_SHARED, the usual slip in a patch. One step for each section would hide the lost update.
//
// want: --variant with => exit=2 says="holds l in shared mode and races on x"
// want: --variant plain => exit=1 no-lost-update=violated
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("with", "plain")
	l := pg.NewLWLock("l")
	x := 0
	for range 2 {
		pg.Process("p", func() {
			if variant == "with" {
				pg.WithLWLock(l, pg.LW_SHARED, func() { x++ })
			} else {
				pg.LWLockAcquire(l, pg.LW_SHARED)
				x++
				pg.LWLockRelease(l)
			}
		})
	}
	properties.AtRest("no-lost-update", func() bool { return x == 2 })
}
