package pg

import "github.com/mc/mc/model"

// Origin is a replication origin's entry in shared memory. Its catalog row, and the
// locks on that, are the model's business. Each hold of ReplicationOriginLock is
// one step.
type Origin struct {
	// Sharing is how a second process joins the first. Set it in set-up.
	Sharing Sharing
	// RemoteLSN is the progress. Crash leaves it for the model to recover.
	RemoteLSN int

	name       string
	inMemory   bool
	acquiredBy *Proc
	refcount   int
	released   ConditionVariable
}

// Sharing is a design for several processes that use one origin.
type Sharing int

const (
	// LeaderOnly is PostgreSQL 16 to 18: only the first process is recorded.
	LeaderOnly Sharing = iota
	// BothWrite has a process that joins record itself in place of the first.
	BothWrite
	// Refcount keeps the origin busy until the last process has left.
	Refcount
)

var (
	origins          []*Origin
	maxActiveOrigins = unlimitedOrigins
)

const unlimitedOrigins = -1

// LimitOrigins sets max_active_replication_origins: giving an entry in memory to one
// origin more is an ERROR. By default there is no limit. Set-up only.
func LimitOrigins(limit int) {
	model.Require(limit >= 0, "max_active_replication_origins cannot be negative")
	maxActiveOrigins = limit
}

func (o *Origin) requireEntry() {
	if maxActiveOrigins == unlimitedOrigins || o.inMemory {
		return
	}
	active := 0
	for _, other := range origins {
		if other.inMemory {
			active++
		}
	}
	if active >= maxActiveOrigins {
		Ereport(ERROR, "no free replication state slot for origin "+o.name)
	}
}

// NewOrigin creates an origin that has no entry in memory yet. Set-up only.
func NewOrigin(name string) *Origin {
	if len(origins) == 0 {
		OnShmemExit(replicationOriginExitCleanup)
	}
	o := &Origin{name: name}
	origins = append(origins, o)
	OnCrash(func() { o.acquiredBy, o.refcount = nil, 0 })
	return o
}

// InMemory reports whether the origin takes up one of max_active_replication_origins.
func (o *Origin) InMemory() bool { return o.inMemory }

// AcquiredBy returns the process recorded as the owner, or nil.
func (o *Origin) AcquiredBy() *Proc { return o.acquiredBy }

// Busy reports whether an exclusive setup or a drop would be refused.
func (o *Origin) Busy() bool { return o.acquiredBy != nil || o.refcount > 0 }

// holder names a busy origin's owner or, once that has left, a remaining user.
func (o *Origin) holder() model.ID {
	if o.acquiredBy != nil {
		return o.acquiredBy.ID
	}
	return o.users()[0]
}

func (o *Origin) users() (ids []model.ID) {
	for _, p := range procs {
		if p.origin == o {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// SessionOrigin returns the origin that p has set up and not yet left, or nil.
func (p *Proc) SessionOrigin() *Origin { return p.origin }

// ReploriginSessionSetup makes o the caller's origin. With a nil acquiredBy it is an
// ERROR if o is busy; otherwise, if that process is not the owner. One step.
//
//mc:mirrors origin.c:replorigin_session_setup
func ReploriginSessionSetup(o *Origin, acquiredBy *Proc) {
	model.Atomic(func() {
		me := MyProc()
		if me.origin != nil {
			Ereport(ERROR, "cannot setup replication origin when one is already setup")
		}
		o.requireEntry()
		switch {
		case acquiredBy == nil && o.Busy():
			model.Log("ERROR: replication origin with ID <*> is already active for PID <pid %d>", o.holder())
			Ereport(ERROR, "replication origin "+o.name+" is already active")
		case acquiredBy == nil || o.Sharing == BothWrite:
			o.acquiredBy = me
		case o.acquiredBy != acquiredBy:
			Ereport(ERROR, "replication origin "+o.name+" is not acquired by the leader")
		}
		if o.Sharing == Refcount {
			o.refcount++
		}
		o.inMemory = true
		me.origin = o
	})
}

// ReploriginSessionReset leaves the caller's origin, clears its owner whoever that
// is, and wakes those who wait to drop it.
//
//mc:mirrors origin.c:replorigin_session_reset
func ReploriginSessionReset() {
	leaveOrigin(func(o *Origin) bool {
		if o == nil {
			Ereport(ERROR, "no replication origin is configured")
		}
		return o.Sharing != Refcount || o.acquiredBy == MyProc()
	})
}

//mc:mirrors origin.c:ReplicationOriginExitCleanup
func replicationOriginExitCleanup() {
	leaveOrigin(func(o *Origin) bool { return o != nil && o.acquiredBy == MyProc() })
}

func leaveOrigin(clearsOwner func(*Origin) bool) {
	var wake *ConditionVariable
	var hold failureHold
	model.Atomic(func() {
		o := MyProc().origin
		if clearsOwner(o) {
			o.acquiredBy = nil
			model.Note("clears acquired_by of origin %s", o.name)
		} else if o != nil {
			model.Note("leaves origin %s", o.name)
		} else {
			return
		}
		if o.Sharing == Refcount {
			o.refcount--
		}
		MyProc().origin = nil
		// Whoever joins the list later tests the origin again before it sleeps.
		if !o.Busy() && o.released.waiters > 0 {
			wake = &o.released
			hold.set(true)
		}
	})
	if wake != nil {
		wake.broadcast(hold)
	}
}

// ReploriginSessionAdvance moves the caller's origin forward to lsn, whoever owns
// it. One step.
//
//mc:mirrors origin.c:replorigin_session_advance
func ReploriginSessionAdvance(lsn int) {
	model.Atomic(func() {
		o := sessionOrigin()
		o.RemoteLSN = max(o.RemoteLSN, lsn)
	})
}

// ReploriginSessionGetProgress returns the progress of the caller's origin. One step.
//
//mc:mirrors origin.c:replorigin_session_get_progress
func ReploriginSessionGetProgress() (lsn int) {
	model.Atomic(func() { lsn = sessionOrigin().RemoteLSN })
	return lsn
}

func sessionOrigin() *Origin {
	o := MyProc().origin
	model.Assert(o != nil, "the process has not set up a replication origin")
	return o
}

// ReploriginAdvance sets the progress of an origin, backwards too, and gives it an
// entry in memory. It is an ERROR if the origin is busy. One step.
//
//mc:mirrors origin.c:replorigin_advance
func ReploriginAdvance(o *Origin, lsn int) {
	model.Atomic(func() {
		if o.Busy() {
			Ereport(ERROR, "replication origin "+o.name+" is already active")
		}
		o.requireEntry()
		o.inMemory, o.RemoteLSN = true, lsn
	})
}

// ReploriginStateClear erases an origin's entry and its progress. While the origin
// is busy it raises ERROR if nowait, and otherwise sleeps on a condition variable,
// which the deadlock detector does not see. Unless nil, cleared runs in the step
// that erases. One step if the origin is not busy.
//
//mc:mirrors origin.c:replorigin_state_clear
func ReploriginStateClear(o *Origin, nowait bool, cleared func()) {
	model.Waiting(func() model.Wait {
		return model.Wait{For: "the release of origin " + o.name, On: o.users()}
	})
	for {
		busy := false
		model.Atomic(func() {
			if busy = o.Busy(); busy && nowait {
				model.Log("ERROR: could not drop replication origin with ID <*>, in use by PID <pid %d>", o.holder())
				Ereport(ERROR, "could not drop replication origin "+o.name+", which is in use")
			}
			if busy {
				return
			}
			o.inMemory, o.RemoteLSN = false, 0
			MyProc().cancelSleep()
			if cleared != nil {
				cleared()
			}
		})
		if !busy {
			return
		}
		ConditionVariableSleep(&o.released)
	}
}

// Awaited reports whether a process sleeps until the origin is released, to drop it.
// It is for properties.
func (o *Origin) Awaited() bool { return o.released.listed() != 0 }
