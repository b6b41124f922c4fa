// Package node sets up a subscriber that runs from ApplyLauncherMain down, with table sync
// and the subscription commands. The harnesses tablesync and subscriber both begin with it.
//
//mc:library
package node

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/apply"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/origins"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/internal/syncing"
	"github.com/mc/mc/model/source/server"
)

// Subscription is the one that has the tables and gets the log. Any other has neither, and begins disabled.
const Subscription = 0

// Options gives the subscriber's size.
type Options struct {
	Subscriptions int
	// Tables counts them all, and the first Ready need no synchronization. The sequences come after them.
	Tables, Ready, Sequences int
	// SyncWorkers, ParallelWorkers and SyncOrigins are the room beyond each subscription's own worker and origin.
	SyncWorkers, ParallelWorkers, SyncOrigins int

	Log   []publisher.Event
	Apply apply.Options
	// User is the parameter user, which names the Commands.
	User string
}

var relations int

// Start comes after server.Start. Set-up only.
func Start(o Options) {
	relations = o.Tables + o.Sequences
	catalog.Start(o.Subscriptions, relations)
	slots.Start(o.Subscriptions+o.SyncWorkers+o.ParallelWorkers, max(o.SyncWorkers, 1), o.ParallelWorkers)
	origins.Start(o.Subscriptions + o.SyncOrigins)
	publisher.Start(o.Subscriptions, o.Tables, o.Log)
	apply.Start(o.Apply)
	syncing.Start()
	createSubscriptions(o)
	Commands = commandsOf(o.User)
}

// createSubscriptions leaves what CREATE SUBSCRIPTION does.
func createSubscriptions(o Options) {
	for sub := range o.Subscriptions {
		catalog.Subscriptions[sub] = catalog.Disabled
		*catalog.OriginRow(sub, -1) = sub + 1
		if sub != Subscription {
			publisher.SlotOf(sub, -1).Start = publisher.End()
		}
	}
	catalog.Subscriptions[Subscription] = catalog.Enabled
	for relation := range relations {
		if relation >= o.Tables {
			catalog.MakeSequence(relation)
		}
		if relation < o.Ready {
			Row(relation).State = catalog.READY
		} else if o.User != "add" || relation != o.Tables-1 {
			Row(relation).State = catalog.INIT
		}
	}
}

// Row is the committed row of one of the subscription's tables or sequences.
func Row(relation int) *catalog.Table { return catalog.TableRow(Subscription, relation) }

// IsEnabled reports whether the subscription exists and is enabled.
func IsEnabled() bool { return catalog.Subscriptions[Subscription] == catalog.Enabled }

// AllReady reports whether all that the subscription has is READY.
func AllReady() bool {
	for relation := range relations {
		if state := Row(relation).State; state != catalog.READY && state != catalog.NoRow {
			return false
		}
	}
	return true
}

// Launcher declares the real launcher. Set-up only.
func Launcher() *pg.Proc { return server.Worker("launcher", func() { slots.LauncherMain() }) }

// Workers lists the main functions of the apply worker and the sync workers. failed is told of an ERROR that ends one.
func Workers(failed func(pg.ErrorData)) []server.Entry {
	mains := append(syncing.Entries(), server.Entry{Name: "ApplyWorkerMain", Main: func(slot int) { apply.ApplyWorkerMain(slot) }})
	for i, entry := range mains {
		mains[i].Main = func(slot int) {
			if failure := pg.PG_TRY(func() { entry.Main(slot) }); failure != nil {
				failed(*failure)
				pg.PG_RE_THROW(failure)
			}
		}
	}
	return mains
}

// LockWaiters counts those of a pool and of the others that wait for a lock, passing over nil.
// It looks at every process, so that a trace tells how each came to wait.
func LockWaiters(pool *pg.WorkerPool, others ...*pg.Proc) (count int) {
	note := func(p *pg.Proc) {
		if p != nil && p.WaitsForLock() != nil {
			count++
		}
	}
	for _, p := range others {
		note(p)
	}
	for i := range pool.Workers {
		note(pool.Workers[i].Proc)
	}
	return count
}
