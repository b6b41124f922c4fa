package pg

import (
	"fmt"

	"github.com/mc/mc/model"
)

var withoutLatches, slowDetector bool

// WaitWithoutLatches makes waits for heavyweight locks and on shm_mq block on what
// they wait for, and neither set nor reset any latch. That saves many states, and
// hides the wakeups that such a wait swallows. Set-up only.
func WaitWithoutLatches() { withoutLatches = true }

// SlowDeadlockDetector makes deadlock_timeout a fallback, as a Nap's timer is. A cycle of
// lock waits then comes to rest before it is broken, so that AtRest and "deadlock" report
// it, with its wait-for graph. It has no effect with WaitWithoutLatches. Set-up only.
func SlowDeadlockDetector() { slowDetector = true }

// wake does nothing if p is nil.
func wake(p *Proc) {
	if p != nil && !withoutLatches {
		SetLatch(&p.Latch)
	}
}

// awaitDirectly is the part of a step that stands for a wait under WaitWithoutLatches.
func awaitDirectly(ready func() bool) {
	requireFreeToWait()
	me := MyProc()
	me.runHandlers()
	model.Await(func() bool { return ready() || me.mustServeInterrupt() })
}

// request grants a request if it can. Otherwise, if mayWait, the caller is queued.
//
//mc:mirrors proc.c:JoinWaitQueue
func (l *Lock) request(request claim, mayWait bool) (granted bool) {
	model.Assert(request.mode >= AccessShareLock && request.mode <= AccessExclusiveLock, "not a lock mode")
	model.Assert(request.scope >= ForTransaction && request.scope <= forAnInstant, "not a lock scope: write pg.ForTransaction or pg.ForSession")
	if LockHeldByMe(l, request.mode) {
		l.grant(request)
		l.remember(request)
		return true
	}
	place, ahead := l.placeFor(request.proc)
	if !request.mode.conflictsWith(ahead) && !l.heldAgainst(request) {
		l.grant(request)
		l.remember(request)
		return true
	}
	if !mayWait {
		return false
	}
	if next := l.queue[place]; next.proc != nil && request.mode.conflictsWith(l.modesOf(next.proc)) {
		reportDeadlock([]waitEdge{
			{waiter: request.proc, blocker: next.proc, lock: l, mode: request.mode},
			{waiter: next.proc, blocker: request.proc, lock: l, mode: next.mode},
		})
	}
	insertClaim(&l.queue, place, request)
	l.remember(request)
	request.proc.waitLock = l
	model.Log("LOG?: process <*> still waiting for %v on <* %s> after <*>", request.mode, l.name)
	model.Narrate(func() { model.Note("waits for %s", explainLockWait().For) })
	return false
}

// placeFor returns where p's request goes in the queue, and the modes that it must let
// pass. That is the tail, or in front of the first request that p's group blocks.
func (l *Lock) placeFor(p *Proc) (place int, ahead modeSet) {
	if l.queue[0].proc == nil {
		return 0, 0
	}
	var held, strangersAhead modeSet
	for _, member := range p.groupMembers() {
		held |= l.modesOf(member)
	}
	for ; l.queue[place].proc != nil; place++ {
		waiter := &l.queue[place]
		if waiter.proc.group() != p.group() {
			if waiter.mode.conflictsWith(held) {
				return place, strangersAhead
			}
			strangersAhead |= waiter.mode.bit()
		}
		ahead |= waiter.mode.bit()
	}
	return place, ahead
}

// procSleep waits in a lock's queue, and runs granted in the step that leaves it.
//
// PostgreSQL looks for a deadlock once, a second into the wait. Here any member of a
// cycle may look at any moment, which allows the same victims and needs no timer.
//
//mc:mirrors proc.c:ProcSleep
func procSleep(granted func()) {
	model.Waiting(explainLockWait)
	me := MyProc()
	deadlocked := func() bool { return findLockCycle(me, nil) != nil }
	for waiting := true; waiting; {
		if !withoutLatches {
			sleepInQueue(deadlocked)
		}
		procSignalled := false
		model.Atomic(func() {
			if withoutLatches {
				awaitDirectly(func() bool { return me.waitLock == nil || deadlocked() })
			}
			me.runHandlers()
			me.raisePendingError()
			procSignalled = me.mustServeInterrupt()
			checkDeadLock(me)
			if waiting = me.waitLock != nil; !waiting {
				model.Log("LOG!: process <*> acquired <*>")
				granted()
			}
		})
		if procSignalled {
			CHECK_FOR_INTERRUPTS()
		}
	}
}

func sleepInQueue(deadlocked func() bool) {
	if !slowDetector {
		PollAndResetLatch(deadlocked)
		return
	}
	model.Atomic(func() {
		if deadlocked() {
			WaitAndResetLatch(Nap)
		} else {
			WaitAndResetLatch(Forever)
		}
	})
}

func explainLockWait() model.Wait {
	me := MyProc()
	l := me.waitLock
	if l == nil {
		return model.Wait{For: "its turn to run, with the lock granted", Detectable: true}
	}
	var blockers, finishers procSet
	what := fmt.Sprintf("%v on %s", l.queue[l.placeOf(me)].mode, l.name)
	for _, edge := range edgesFrom(me, nil) {
		gxact := preparedXactOf(edge.blocker)
		if gxact == nil {
			blockers |= edge.blocker.bit()
			continue
		}
		what += ", held by " + gxact.name
		if finisher := (*gxact.finisher)(); finisher != nil {
			finishers |= finisher.bit()
			what += fmt.Sprintf(", which only %v can finish", finisher.ID)
		}
	}
	if blockers == 0 {
		// The detector's graph ends at a prepared transaction.
		return model.Wait{For: what, On: finishers.ids()}
	}
	return model.Wait{For: what, On: blockers.ids(), Detectable: true}
}
