package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// intrude is a backend that tries to acquire or drop an origin. A refusal changes
// nothing, and so is not counted.
func intrude() {
	for {
		acquired := false
		model.Atomic(func() {
			intrusions.Spend()
			o := origins[model.Choose(len(origins))]
			refusal := pg.PG_TRY(func() {
				if model.Choose(2) == 0 {
					pg_replication_origin_session_setup(o)
					acquired = true
				} else {
					watched.pg_replication_origin_drop(o)
				}
			})
			if refusal != nil {
				intrusions.Left++
			}
		})
		if acquired {
			pg.ReploriginSessionReset()
		}
	}
}

//mc:mirrors origin.c:pg_replication_origin_session_setup
func pg_replication_origin_session_setup(o *pg.Origin) { watched.setUpOrigin(o, nil) }

//mc:mirrors origin.c:pg_replication_origin_drop
func pg_replication_origin_drop(o *pg.Origin) {
	pg.ReploriginStateClear(o, true, nil)
	model.Note("drops the origin")
}
