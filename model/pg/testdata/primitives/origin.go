package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("leader-only", "both-write", "refcount")
	o := pg.NewOrigin("pg_1")
	o.Sharing = map[string]pg.Sharing{"leader-only": pg.LeaderOnly, "both-write": pg.BothWrite, "refcount": pg.Refcount}[variant]
	spare := pg.NewOrigin("pg_2")
	pg.LimitOrigins(1)
	var ready, joined, dropped bool
	refused := func(f func()) { model.Assert(pg.PG_TRY(f) != nil, "not refused") }

	leader := pg.Process("leader", func() {
		refused(pg.ReploriginSessionReset)
		pg.ReploriginAdvance(o, 5)
		refused(func() { pg.ReploriginAdvance(spare, 1) })
		refused(func() { pg.ReploriginSessionSetup(spare, nil) })
		pg.ReploriginSessionSetup(o, nil)
		refused(func() { pg.ReploriginSessionSetup(o, nil) })
		pg.ReploriginSessionAdvance(3)
		model.Assert(pg.ReploriginSessionGetProgress() == 5, "moved back")
		ready = true
		model.Await(func() bool { return joined })
		pg.ProcExit()
	})
	worker := pg.Process("worker", func() {
		model.Await(func() bool { return ready })
		refused(func() { pg.ReploriginSessionSetup(o, nil) })
		refused(func() { pg.ReploriginAdvance(o, 0) })
		refused(func() { pg.ReploriginStateClear(o, true, nil) })
		if variant != "both-write" {
			refused(func() { pg.ReploriginSessionSetup(o, pg.MyProc()) })
		}
		pg.ReploriginSessionSetup(o, leader)
		joined = true
		pg.ProcExit()
	})
	pg.Process("dropper", func() {
		model.Await(func() bool { return joined })
		pg.ReploriginStateClear(o, false, func() { dropped = true })
		pg.ReploriginAdvance(spare, 1)
	})

	properties.AtRest("dropped", func() bool { return dropped && !o.InMemory() && spare.InMemory() && o.RemoteLSN == 0 })
	properties.Always("not-under-leader", func() bool { return !dropped || leader.SessionOrigin() == nil })
	properties.Always("not-under-worker", func() bool { return !dropped || worker.SessionOrigin() == nil })
}
