package release

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// Model fails an origin's owner at any moment. Nobody who waits for it is stranded.
func Model() {
	model.Variant("owner-fails")
	o := pg.NewOrigin("pg_1")
	owner := pg.Process("owner", func() {
		pg.ReploriginSessionSetup(o, nil)
		pg.ReploriginSessionReset()
	})
	for range 2 {
		pg.Process("dropper", func() { pg.ReploriginStateClear(o, false, nil) })
	}
	model.Process("fault", func() {
		model.Atomic(func() {
			model.Maybe()
			pg.Fail(owner, "injected")
		})
	})
}
