package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// intrude is a backend that acquires or drops an origin which is not busy.
//
//mc:mirrors origin.c:pg_replication_origin_session_setup
//mc:mirrors origin.c:pg_replication_origin_drop
func intrude() {
	acquired := false
	model.Atomic(func() {
		model.Maybe()
		o := origins[model.Choose(len(origins))]
		model.Await(func() bool { return intrusionsLeft > 0 && !o.Busy() })
		intrusionsLeft--
		if acquired = model.Choose(2) == 0; acquired {
			setUpOrigin(o, nil)
		} else {
			pg.ReploriginStateClear(o, true, nil)
			model.Note("drops the origin")
			observeDrop(o)
		}
	})
	if acquired {
		pg.ReploriginSessionReset()
	}
}
