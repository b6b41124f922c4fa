package pg

import "github.com/mc/mc/model"

var (
	// procSignalHooks holds what CHECK_FOR_INTERRUPTS runs for each reason.
	procSignalHooks [maxSignals]func()
	nextProcSignal  = firstNewProcSignal
)

// holdoffs counts the caller's open HOLD_INTERRUPTS, and the critical sections among
// them. Proc.holdoff is the copy that Fail looks at.
type holdoffs struct{ all, critical int }

var myHoldoffs = model.NewStatic("InterruptHoldoffCount", holdoffs{})

// NewProcSignal adds a procsignal reason, which [Kill] sends. The target's next
// CHECK_FOR_INTERRUPTS clears the reason's flag and calls process, which takes steps
// of its own and may return. Set-up only.
func NewProcSignal(process func()) Signal {
	model.Require(nextProcSignal < maxSignals, "package pg supports at most 58 procsignal reasons of a model's own")
	nextProcSignal++
	OnProcSignal(nextProcSignal-1, process)
	return nextProcSignal - 1
}

// OnProcSignal replaces what CHECK_FOR_INTERRUPTS does for a reason. Set-up only.
func OnProcSignal(reason Signal, process func()) {
	model.Require(reason.isProcSignal() && reason < nextProcSignal,
		"OnProcSignal takes a procsignal reason: for a signal, call pg.Pqsignal in the process")
	model.Require(process != nil, "a procsignal reason needs a function for CHECK_FOR_INTERRUPTS to call")
	procSignalHooks[reason] = process
}

// InterruptPending reports whether p has an interrupt to act on, or a signal whose
// handler it has yet to run. It is for properties and wait conditions.
func (p *Proc) InterruptPending() bool { return p.signals != signalState{} }

// clearPending writes only if it must: once anybody writes the field, each
// CHECK_FOR_INTERRUPTS is a step.
func (p *Proc) clearPending() {
	if p.signals.pending != 0 {
		p.signals.pending = 0
	}
}

// Interruptible reports whether p is running, holds no LWLock or spinlock, and has not
// held off interrupts.
func (p *Proc) Interruptible() bool {
	return p.life == running && p.holdoff == 0 && p.spinLock == nil && !p.holdsLWLock()
}

// heldOff is what the caller knows of its own interruptibility without a step.
func heldOff() bool {
	return myHoldoffs.Get().all > 0 || *myLWLocks.Get() != nil || ProcExitInProgress()
}

// mustServeInterrupt is for the running process's own waits.
func (p *Proc) mustServeInterrupt() bool {
	return !heldOff() && p.signals.pending != 0 && p.life == running
}

// CHECK_FOR_INTERRUPTS raises FATAL after a SIGTERM and ERROR after a SIGINT, and then
// serves each procsignal, if the caller is interruptible. It is no step in a process
// that nobody ever signals.
//
//mc:mirrors postgres.c:ProcessInterrupts
func CHECK_FOR_INTERRUPTS() {
	me := MyProc()
	if heldOff() || !me.InterruptPending() {
		return
	}
	model.Note("has an interrupt pending")
	for reason := Signal(0); reason < nextProcSignal; reason++ {
		model.Atomic(func() {
			me.runHandlers()
			me.raisePendingError()
			reason = me.takeProcSignal(reason)
		})
		if reason < nextProcSignal {
			procSignalHooks[reason]()
		}
	}
}

// raisePendingError serves the interrupts that never return.
func (p *Proc) raisePendingError() {
	if !p.mustServeInterrupt() {
		return
	}
	switch {
	case p.take(SIGTERM):
		p.take(SIGINT)
		p.leaveWaitQueue()
		model.Log("FATAL: terminating logical replication worker due to administrator command")
		Ereport(FATAL, "terminating due to administrator command")
	case p.take(SIGINT):
		p.leaveWaitQueue()
		Ereport(ERROR, "canceling statement due to user request")
	case procSignalHooks[PROCSIG_PARALLEL_APPLY_MESSAGE] == nil && p.take(PROCSIG_PARALLEL_APPLY_MESSAGE):
		p.leaveWaitQueue()
		model.Log("ERROR: logical replication parallel apply worker exited due to error")
		Ereport(ERROR, "logical replication parallel apply worker exited due to error")
	}
}

// takeProcSignal returns nextProcSignal if no reason from first on is pending.
func (p *Proc) takeProcSignal(first Signal) Signal {
	if !p.mustServeInterrupt() {
		return nextProcSignal
	}
	reason := first
	for reason < nextProcSignal && !p.take(reason) {
		reason++
	}
	return reason
}

func (p *Proc) take(interrupt Signal) (wasPending bool) {
	if p.signals.pending&interrupt.bit() == 0 {
		return false
	}
	p.signals.pending &^= interrupt.bit()
	return true
}

// HOLD_INTERRUPTS keeps the caller from being interrupted until RESUME_INTERRUPTS or
// an error. It nests. One step.
func HOLD_INTERRUPTS() {
	model.Atomic(func() {
		MyProc().holdoff++
		myHoldoffs.Get().all++
	})
}

// RESUME_INTERRUPTS undoes one HOLD_INTERRUPTS. One step.
func RESUME_INTERRUPTS() {
	model.Atomic(func() {
		model.Assert(myHoldoffs.Get().all > 0, "RESUME_INTERRUPTS without HOLD_INTERRUPTS, or after an ERROR, which resets the count")
		MyProc().holdoff--
		myHoldoffs.Get().all--
	})
}

// START_CRIT_SECTION holds interrupts off, and makes any error a PANIC. One step.
func START_CRIT_SECTION() {
	HOLD_INTERRUPTS()
	myHoldoffs.Get().critical++
}

// END_CRIT_SECTION undoes one START_CRIT_SECTION. One step.
func END_CRIT_SECTION() {
	model.Assert(myHoldoffs.Get().critical > 0, "END_CRIT_SECTION without START_CRIT_SECTION")
	RESUME_INTERRUPTS()
	myHoldoffs.Get().critical--
}

// resetHoldoffs is no step unless the caller has held interrupts off.
func resetHoldoffs() {
	if mine := myHoldoffs.Get(); mine.all > 0 {
		MyProc().holdoff = 0
		*mine = holdoffs{}
	}
}

// uninterrupted spares the two steps during an exit, which nothing interrupts.
func uninterrupted(f func()) {
	if ProcExitInProgress() {
		f()
		return
	}
	HOLD_INTERRUPTS()
	f()
	RESUME_INTERRUPTS()
}
