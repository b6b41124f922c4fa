package pg

import "github.com/mc/mc/model"

// localHold is an entry in a process's own list of the heavyweight locks that it holds or
// is waiting for, as a LOCALLOCK is. The list is sorted, so that the order of arrival
// makes no new state.
type localHold struct {
	lock  *Lock
	mode  LockMode
	scope LockScope
	// level is the depth of the subtransaction that took it, and 0 for a session lock.
	level int
	count int
	next  *localHold
}

var myLocks = model.NewStatic[*localHold]("held locks", nil)

// LockHeldByMe reports whether the caller holds l in this mode. It is not a step.
func LockHeldByMe(l *Lock, mode LockMode) bool {
	return findLocal(func(h *localHold) bool { return h.lock == l && h.mode == mode }) != nil
}

// LockOrStrongerHeldByMe is LockHeldByMe for this mode or any that is numbered higher.
func LockOrStrongerHeldByMe(l *Lock, mode LockMode) bool {
	return findLocal(func(h *localHold) bool { return h.lock == l && h.mode >= mode }) != nil
}

// before puts the holds of inner subtransactions first, where a release finds them.
func (h *localHold) before(other *localHold) bool { return h.rank() > other.rank() }

func (h *localHold) rank() int { return h.level<<32 | h.lock.index<<8 | int(h.mode)<<4 | int(h.scope) }

// findLocal returns what points to the first matching entry, or nil.
func findLocal(matches func(*localHold) bool) **localHold {
	for link := myLocks.Get(); *link != nil; link = &(*link).next {
		if matches(*link) {
			return link
		}
	}
	return nil
}

func (l *Lock) remember(request claim) {
	hold := &localHold{lock: l, mode: request.mode, scope: request.scope, count: 1}
	switch request.scope {
	case ForTransaction:
		hold.level = mySession.Get().level
	case ForSession:
	case forAnInstant:
		return
	}
	addLocal(hold)
}

func addLocal(hold *localHold) {
	link := myLocks.Get()
	for *link != nil && (*link).before(hold) {
		link = &(*link).next
	}
	if *link != nil && !hold.before(*link) {
		(*link).count += hold.count
		return
	}
	hold.next, *link = *link, hold
}

// forget takes one hold off the caller's list, and reports whether there was one.
func (l *Lock) forget(mode LockMode, scope LockScope) bool {
	link := findLocal(func(h *localHold) bool { return h.lock == l && h.mode == mode && h.scope == scope })
	if link == nil {
		return false
	}
	(*link).count--
	if (*link).count == 0 {
		*link = (*link).next
	}
	return true
}

func forTransaction(h *localHold) bool { return h.scope == ForTransaction }

// releaseLocal is part of a step. It gives back the matching holds a whole lock at a
// time, so that each queue is looked at once, and tells then of each lock.
func releaseLocal(matches func(*localHold) bool, then func(*Lock)) {
	for _, l := range locks {
		onThis := func(h *localHold) bool { return h.lock == l && matches(h) }
		link := findLocal(onThis)
		if link == nil {
			continue
		}
		for ; link != nil; link = findLocal(onThis) {
			hold := *link
			*link = hold.next
			l.ungrant(claim{proc: MyProc(), mode: hold.mode, scope: hold.scope}, hold.count)
		}
		if then != nil {
			then(l)
		}
		l.wakeWaiters()
	}
}
