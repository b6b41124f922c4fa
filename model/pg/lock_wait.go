package pg

import (
	"fmt"

	"github.com/mc/mc/model"
)

var withoutLatches bool

// WaitWithoutLatches makes waits for heavyweight locks and on shm_mq block on what
// they wait for, and neither set nor reset any latch. That saves many states, and
// hides the wakeups that such a wait swallows. Set-up only.
func WaitWithoutLatches() { withoutLatches = true }

func wake(p *Proc) {
	if !withoutLatches {
		SetLatch(&p.Latch)
	}
}

func (p *Proc) mustServeInterrupt() bool { return p.InterruptPending() && p.Interruptible() }

// request grants a request if it can. Otherwise, if mayWait, the caller is queued.
//
//mc:mirrors proc.c:JoinWaitQueue
func (l *Lock) request(request claim, mayWait bool) (granted bool) {
	model.Assert(request.mode >= AccessShareLock && request.mode <= AccessExclusiveLock, "not a lock mode")
	held := l.modesOf(request.proc)
	if held&request.mode.bit() != 0 {
		l.grant(request)
		return true
	}
	// The request goes to the tail, or in front of the first that its maker blocks.
	place := 0
	var ahead modeSet
	for ; l.queue[place].proc != nil && !l.queue[place].mode.conflictsWith(held); place++ {
		ahead |= l.queue[place].mode.bit()
	}
	if !request.mode.conflictsWith(ahead) && !l.heldAgainst(request) {
		l.grant(request)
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
	request.proc.waitLock = l
	model.Log("LOG?: process <*> still waiting for %v on <* %s> after <*>", request.mode, l.name)
	model.Narrate(func() { model.Note("waits for %s", explainLockWait().For) })
	return false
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
			PollAndResetLatch(deadlocked)
		}
		model.Atomic(func() {
			if withoutLatches {
				model.Await(func() bool { return me.waitLock == nil || me.mustServeInterrupt() || deadlocked() })
			}
			if me.mustServeInterrupt() {
				me.leaveWaitQueue()
				CHECK_FOR_INTERRUPTS()
			}
			checkDeadLock(me)
			if waiting = me.waitLock != nil; !waiting {
				model.Log("LOG!: process <*> acquired <*>")
				granted()
			}
		})
	}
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
		what += ", which is held by " + gxact.name
		if gxact.finisher != nil {
			finishers |= gxact.finisher.bit()
		}
	}
	if blockers == 0 {
		// The detector's graph ends at a prepared transaction.
		return model.Wait{For: what, On: finishers.ids()}
	}
	return model.Wait{For: what, On: blockers.ids(), Detectable: true}
}
