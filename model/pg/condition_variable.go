package pg

import "github.com/mc/mc/model"

// ConditionVariable is a list of sleeping processes, oldest first. The zero value
// is ready for use. A sleeper waits on MyLatch and resets it, so it swallows
// wakeups that were meant for something else.
type ConditionVariable struct {
	waiters int
}

// cvDescription is kept apart from its condition variable, which a model may zero.
type cvDescription struct {
	cv     *ConditionVariable
	what   string
	wakers func() []*Proc
}

var cvDescriptions []cvDescription

// DescribeConditionVariable says, for the wait-for graph, what cv's sleepers wait for
// and which processes could end their wait. wakers only reads. Set-up only.
func DescribeConditionVariable(cv *ConditionVariable, what string, wakers func() []*Proc) {
	cvDescriptions = append(cvDescriptions, cvDescription{cv: cv, what: what, wakers: wakers})
}

func (d *cvDescription) explain() model.Wait {
	var on procSet
	if d.wakers != nil {
		for _, p := range d.wakers() {
			if p != nil {
				on |= p.bit()
			}
		}
	}
	return model.Wait{For: d.what, On: on.ids()}
}

// ConditionVariablePrepareToSleep joins cv's list, and leaves any other. One step.
//
//mc:mirrors condition_variable.c:ConditionVariablePrepareToSleep
func ConditionVariablePrepareToSleep(cv *ConditionVariable) {
	model.Atomic(func() {
		me := MyProc()
		me.cancelSleep()
		me.cvSleepTarget = cv
		cv.add(me)
	})
}

// ConditionVariableSleep sleeps until cv is signalled. If the caller has not
// prepared to sleep on cv, it only does that, so call it in a loop that tests the
// condition.
func ConditionVariableSleep(cv *ConditionVariable) { ConditionVariableTimedSleep(cv, Forever) }

// ConditionVariableTimedSleep is ConditionVariableSleep with a timeout, and reports
// whether that has ended it.
//
//mc:mirrors condition_variable.c:ConditionVariableTimedSleep
func ConditionVariableTimedSleep(cv *ConditionVariable, timeout Timeout) (timedOut bool) {
	for i := range cvDescriptions {
		if d := &cvDescriptions[i]; d.cv == cv {
			model.Waiting(d.explain)
		}
	}
	me := MyProc()
	prepared := false
	model.Atomic(func() {
		if prepared = me.cvSleepTarget == cv; !prepared {
			ConditionVariablePrepareToSleep(cv)
		}
	})
	if !prepared {
		return false
	}
	for {
		woken := latchWait{latch: &me.Latch, timeout: timeout, reset: true, forCV: true}.sleep()
		signalled := false
		model.Atomic(func() {
			if signalled = me.cvPlace == 0; signalled {
				cv.add(me)
			}
		})
		CHECK_FOR_INTERRUPTS()
		if signalled || !woken {
			return !signalled
		}
	}
}

// ConditionVariableCancelSleep leaves the list, if the caller is on one. Abort and
// exit do so too. One step.
//
//mc:mirrors condition_variable.c:ConditionVariableCancelSleep
func ConditionVariableCancelSleep() { model.Atomic(MyProc().cancelSleep) }

// ConditionVariableSignal wakes the oldest sleeper, if any: one step to take it off
// the list and one to set its latch.
//
//mc:mirrors condition_variable.c:ConditionVariableSignal
func ConditionVariableSignal(cv *ConditionVariable) {
	var hold failureHold
	var p *Proc
	model.Atomic(func() {
		p = cv.pop(cv.listed())
		hold.set(p != nil)
	})
	if p != nil {
		hold.wake(p, false)
	}
}

// ConditionVariableBroadcast wakes, one at a time, all who are listed when it begins.
//
//mc:mirrors condition_variable.c:ConditionVariableBroadcast
func ConditionVariableBroadcast(cv *ConditionVariable) { cv.broadcast(false) }

func (cv *ConditionVariable) broadcast(hold failureHold) {
	for left := ^procSet(0); left != 0; {
		var p *Proc
		model.Atomic(func() {
			left &= cv.listed()
			p = cv.pop(left)
			hold.set(p != nil)
		})
		if p != nil {
			left &^= p.bit()
			hold.wake(p, left != 0)
		}
	}
}

// failureHold keeps Fail from striking while the caller owes a wakeup. The C has no
// point of error there, and the sleeper would be stranded.
type failureHold bool

func (h *failureHold) set(on bool) {
	me := self()
	if me == nil || bool(*h) == on {
		return
	}
	*h = failureHold(on)
	if on {
		me.holdoff++
	} else {
		me.holdoff--
	}
}

func (h *failureHold) wake(p *Proc, owesMore bool) {
	model.Atomic(func() {
		SetLatch(&p.Latch)
		h.set(owesMore)
	})
}

func (p *Proc) cancelSleep() {
	if cv := p.cvSleepTarget; cv != nil {
		cv.remove(p)
		p.cvSleepTarget = nil
	}
}

func (cv *ConditionVariable) has(p *Proc) bool { return p.cvSleepTarget == cv && p.cvPlace > 0 }

func (cv *ConditionVariable) listed() (set procSet) {
	if cv.waiters == 0 {
		return 0
	}
	for _, p := range procs {
		if cv.has(p) {
			set |= p.bit()
		}
	}
	return set
}

func (cv *ConditionVariable) add(p *Proc) {
	cv.waiters++
	p.cvPlace = cv.waiters
}

func (cv *ConditionVariable) remove(p *Proc) {
	if p.cvPlace == 0 {
		return
	}
	for _, other := range procs {
		if cv.has(other) && other.cvPlace > p.cvPlace {
			other.cvPlace--
		}
	}
	p.cvPlace = 0
	cv.waiters--
}

// pop removes and returns the oldest of some listed processes, or nil if none.
func (cv *ConditionVariable) pop(among procSet) (oldest *Proc) {
	for _, p := range procs {
		if among&p.bit() != 0 && (oldest == nil || p.cvPlace < oldest.cvPlace) {
			oldest = p
		}
	}
	if oldest != nil {
		cv.remove(oldest)
	}
	return oldest
}
