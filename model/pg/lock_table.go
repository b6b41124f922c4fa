package pg

import "github.com/mc/mc/model"

// maxClaims bounds a lock's holds in the stronger modes, and its wait queue. Slots never used cost nothing.
const maxClaims = 8

// Lock is a heavyweight lock: one lock tag, with its holders and its wait queue.
type Lock struct {
	name  string
	index int
	// granted is kept sorted, so that the order of arrival makes no new state. Both
	// lists end at the first nil proc.
	granted [maxClaims + 1]claim
	queue   [maxClaims + 1]claim
	// weak has each process's holds in the weak modes, which granted leaves out.
	weak [maxProcs]weakHolds
}

// claim is a hold on a lock, or a request for one.
type claim struct {
	proc  *Proc
	mode  LockMode
	scope LockScope
	// repeats counts the acquisitions after the first.
	repeats int
}

type claims = [maxClaims + 1]claim

var locks []*Lock

// NewLock creates a lock. Its name completes "waits for ShareLock on ...". Set-up only.
func NewLock(name string) *Lock {
	if len(locks) == 0 {
		OnAbort(LockReleaseAll)
		OnCrash(resetLockTable)
	}
	l := &Lock{name: name, index: len(locks)}
	locks = append(locks, l)
	return l
}

// HeldBy reports whether p holds l in this mode. It is for properties and wait
// conditions.
func (l *Lock) HeldBy(p *Proc, mode LockMode) bool { return l.modesOf(p)&mode.bit() != 0 }

// WaitsForLock returns the lock in whose queue p stands, or nil. It is for
// properties and wait conditions.
func (p *Proc) WaitsForLock() *Lock { return p.waitLock }

func (l *Lock) modesOf(p *Proc) (modes modeSet) {
	modes = l.weak[p.ID].modes()
	for i := 0; l.granted[i].proc != nil; i++ {
		if l.granted[i].proc == p {
			modes |= l.granted[i].mode.bit()
		}
	}
	return modes
}

//mc:mirrors lock.c:LockCheckConflicts
func (l *Lock) heldAgainst(request claim) bool {
	for i := 0; l.granted[i].proc != nil; i++ {
		if l.granted[i].blocks(request) {
			return true
		}
	}
	return l.weakBlockers(request) != nil
}

func (c *claim) blocks(request claim) bool {
	return request.mode.conflictsWith(c.mode.bit()) && c.proc.group() != request.proc.group()
}

func (c *claim) rank() int { return int(c.proc.ID)<<8 | int(c.mode)<<4 | int(c.scope) }

//mc:mirrors lock.c:GrantLock
func (l *Lock) grant(request claim) {
	if request.scope == forAnInstant {
		return
	}
	if request.isWeak() {
		l.grantWeak(request)
		return
	}
	i := 0
	for l.granted[i].proc != nil && l.granted[i].rank() < request.rank() {
		i++
	}
	if hold := &l.granted[i]; hold.proc != nil && hold.rank() == request.rank() {
		hold.repeats += 1 + request.repeats
		return
	}
	insertClaim(&l.granted, i, request)
}

// ungrant takes away count holds, which must exist.
func (l *Lock) ungrant(hold claim, count int) {
	if hold.isWeak() {
		l.weak[hold.proc.ID] -= weakHolds(count) * oneWeakHold(hold.mode, hold.scope)
		return
	}
	i := 0
	for l.granted[i].rank() != hold.rank() {
		i++
	}
	if l.granted[i].repeats < count {
		removeClaim(&l.granted, i)
	} else {
		l.granted[i].repeats -= count
	}
}

// drop takes away all the holds of one who cannot: a prepared transaction, or a process
// that has crashed. It grants what that lets through.
func (l *Lock) drop(p *Proc) {
	if p.ID < maxProcs && l.weak[p.ID] != 0 {
		l.weak[p.ID] = 0
	}
	for i := 0; l.granted[i].proc != nil; {
		if l.granted[i].proc == p {
			removeClaim(&l.granted, i)
		} else {
			i++
		}
	}
	l.wakeWaiters()
}

// wakeWaiters grants, so a waiter has the lock before it runs again.
//
//mc:mirrors proc.c:ProcLockWakeup
func (l *Lock) wakeWaiters() {
	var ahead modeSet
	for i := 0; l.queue[i].proc != nil; {
		request := l.queue[i]
		if request.mode.conflictsWith(ahead) || l.heldAgainst(request) {
			ahead |= request.mode.bit()
			i++
			continue
		}
		removeClaim(&l.queue, i)
		l.grant(request)
		request.proc.waitLock = nil
		wake(request.proc)
		model.Note("%v is granted %v on %s", request.proc.ID, request.mode, l.name)
	}
}

// leaveWaitQueue is for the running process.
//
//mc:mirrors lock.c:RemoveFromWaitQueue
func (p *Proc) leaveWaitQueue() {
	l := p.waitLock
	if l == nil {
		return
	}
	p.waitLock = nil
	place := l.placeOf(p)
	l.forget(l.queue[place].mode, l.queue[place].scope)
	removeClaim(&l.queue, place)
	l.wakeWaiters()
}

func (l *Lock) placeOf(waiter *Proc) int {
	i := 0
	for l.queue[i].proc != waiter {
		i++
	}
	return i
}

func insertClaim(list *claims, at int, c claim) {
	for i := at; c.proc != nil; i++ {
		model.Assert(i < maxClaims, "a heavyweight lock has at most 8 holds and 8 waiters")
		list[i], c = c, list[i]
	}
}

func removeClaim(list *claims, at int) {
	for i := at; list[i].proc != nil; i++ {
		list[i] = list[i+1]
	}
}

// resetLockTable leaves only what prepared transactions hold, as recovery does.
func resetLockTable() {
	for _, l := range locks {
		for l.queue[0].proc != nil {
			removeClaim(&l.queue, 0)
		}
		for _, p := range procs {
			l.drop(p)
		}
	}
}
