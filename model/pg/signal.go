package pg

import "github.com/mc/mc/model"

// Signal is a signal that one process sends to another.
type Signal int

const (
	// SIGUSR1 only sets the target's latch.
	SIGUSR1 Signal = iota
	// SIGINT is a query cancel: ERROR at the next CHECK_FOR_INTERRUPTS.
	SIGINT
	// SIGTERM is FATAL at the next CHECK_FOR_INTERRUPTS.
	SIGTERM
	// PROCSIG_PARALLEL_APPLY_MESSAGE carries a parallel worker's error to its leader:
	// ERROR at the next CHECK_FOR_INTERRUPTS.
	PROCSIG_PARALLEL_APPLY_MESSAGE
)

// interrupt is what CHECK_FOR_INTERRUPTS has to act on. A later value overrides an
// earlier one.
type interrupt int

const (
	noInterrupt interrupt = iota
	queryCancelPending
	parallelApplyMessagePending
	procDiePending
)

// Kill sends a signal, which sets p's latch. The target runs on until it checks for
// interrupts. A signal to a process that is gone is dropped. One step.
//
// A pooled worker's *Proc is used again for its successor, so look the target up in
// the same step, as the C does under a lock.
func Kill(p *Proc, signal Signal) {
	model.Atomic(func() {
		if p.life == gone {
			return
		}
		if p.life == running {
			switch signal {
			case SIGINT:
				p.pending = max(p.pending, queryCancelPending)
			case PROCSIG_PARALLEL_APPLY_MESSAGE:
				p.pending = max(p.pending, parallelApplyMessagePending)
			case SIGTERM:
				p.pending = procDiePending
			case SIGUSR1:
			}
		}
		SetLatch(&p.Latch)
	})
}

// InterruptPending reports whether p has had a signal, other than SIGUSR1, that it has
// not acted on. It is for properties and wait conditions.
func (p *Proc) InterruptPending() bool { return p.pending != noInterrupt }

// clearPending writes only if it must: once anybody writes the field, each
// CHECK_FOR_INTERRUPTS is a step.
func (p *Proc) clearPending() {
	if p.pending != noInterrupt {
		p.pending = noInterrupt
	}
}

// Interruptible reports whether p is running, holds no LWLock and has not held off
// interrupts.
func (p *Proc) Interruptible() bool {
	return p.life == running && p.holdoff == 0 && !p.holdsLWLock()
}

// CHECK_FOR_INTERRUPTS raises FATAL after a SIGTERM and ERROR after a SIGINT, if the
// caller is interruptible. It is no step in a process that nobody ever signals.
//
//mc:mirrors postgres.c:ProcessInterrupts
func CHECK_FOR_INTERRUPTS() {
	me := MyProc()
	if me.pending == noInterrupt {
		return
	}
	model.Note("has an interrupt pending")
	model.Atomic(func() {
		if !me.Interruptible() {
			return
		}
		pending := me.pending
		me.pending = noInterrupt
		if pending == procDiePending {
			model.Log("FATAL: terminating logical replication worker due to administrator command")
			Ereport(FATAL, "terminating due to administrator command")
		}
		if pending == parallelApplyMessagePending {
			model.Log("ERROR: logical replication parallel apply worker exited due to error")
			Ereport(ERROR, "logical replication parallel apply worker exited due to error")
		}
		Ereport(ERROR, "canceling statement due to user request")
	})
}

// HOLD_INTERRUPTS keeps the caller from being interrupted until RESUME_INTERRUPTS or
// an abort. It nests. One step.
func HOLD_INTERRUPTS() { model.Atomic(func() { MyProc().holdoff++ }) }

// RESUME_INTERRUPTS undoes one HOLD_INTERRUPTS. One step.
func RESUME_INTERRUPTS() {
	model.Atomic(func() {
		model.Assert(MyProc().holdoff > 0, "RESUME_INTERRUPTS without HOLD_INTERRUPTS")
		MyProc().holdoff--
	})
}

// Fail waits until another process is interruptible, and makes it raise FATAL where
// it stands, even in a wait. It stands for any failure that may come between any
// two steps; call it after model.Maybe in one model.Atomic. One step.
func Fail(p *Proc, message string) {
	model.Atomic(func() {
		model.Await(p.Interruptible)
		p.life = exiting
		model.Note("%v fails: %s", p.ID, message)
		model.Log("<pid %d> EXIT: <*>", p.ID)
		model.Interrupt(p.ID, ErrorData{Level: FATAL, Message: message})
	})
}
