package catalog

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// relationSet has a bit for each catalog.
type relationSet int

// inbox holds the invalidations that a process has yet to read, of the catalogs that it has callbacks for.
type inbox struct{ wanted, unread relationSet }

const maxProcesses = 32

var (
	//mc:c mc_run_callbacks
	RunCallbacks func(catalog int)

	inboxes     [maxProcesses]inbox
	myInterests = model.NewStatic("catalogs with callbacks", relationSet(0))
)

// Listen notes that the caller has registered a callback for a catalog.
//
//mc:c mc_listen
func Listen(catalog int) {
	if *myInterests.Get() == 0 {
		pg.RegisterOnShmemExit(func(int) { inboxes[model.Self()] = inbox{} })
	}
	*myInterests.Get() |= 1 << catalog
	inboxes[model.Self()].wanted = *myInterests.Get()
}

func sendInvalidations(changed relationSet) {
	model.Atomic(func() {
		for i := range inboxes {
			if news := changed & inboxes[i].wanted; news != 0 {
				inboxes[i].unread |= news
			}
		}
	})
}

func acceptInvalidations() {
	if *myInterests.Get() == 0 {
		return
	}
	var changed relationSet
	model.Atomic(func() {
		if changed = inboxes[model.Self()].unread; changed != 0 {
			inboxes[model.Self()].unread = 0
			model.Note("accepts an invalidation")
		}
	})
	invalidate(changed)
}

// CommandCounterIncrement runs the caller's callbacks for its own writes.
//
//mc:c
func CommandCounterIncrement() { invalidate(written()) }

func invalidate(changed relationSet) {
	for r := range relations {
		if changed&*myInterests.Get()&(1<<r) != 0 {
			RunCallbacks(int(r))
		}
	}
}
