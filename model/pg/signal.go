package pg

import "github.com/mc/mc/model"

// Signal is a signal that one process sends to another, or a reason for SIGUSR1.
type Signal int

// What a signal does is up to its target: see [Pqsignal]. These are the defaults.
const (
	// SIGUSR1 only sets the target's latch.
	SIGUSR1 Signal = iota
	// SIGINT is a query cancel: ERROR at the next CHECK_FOR_INTERRUPTS.
	SIGINT
	// SIGTERM is FATAL at the next CHECK_FOR_INTERRUPTS.
	SIGTERM
	// PROCSIG_PARALLEL_APPLY_MESSAGE carries a parallel worker's error to its leader:
	// ERROR at the next CHECK_FOR_INTERRUPTS, unless [OnProcSignal] says otherwise.
	PROCSIG_PARALLEL_APPLY_MESSAGE
	// SIGHUP is ignored.
	SIGHUP
	// SIGUSR2 is ignored.
	SIGUSR2

	firstNewProcSignal
	maxSignals Signal = 64
)

// signalSet is a set of signals, one bit each.
type signalSet uint64

func (s Signal) bit() signalSet { return 1 << s }

func (s Signal) isProcSignal() bool {
	return s == PROCSIG_PARALLEL_APPLY_MESSAGE || s >= firstNewProcSignal
}

// signalState is one struct so that CHECK_FOR_INTERRUPTS reads it in one step.
type signalState struct {
	// pending has a flag for each interrupt that CHECK_FOR_INTERRUPTS has to act on.
	pending signalSet
	// undelivered holds the signals whose handlers the process has yet to run.
	undelivered signalSet
}

// Kill sends a signal, or with a procsignal reason does what SendProcSignal does. The
// target runs on until it checks for interrupts. A signal to a process that is gone
// is dropped. One step.
//
// A pooled worker's *Proc is used again for its successor, so look the target up in
// the same step, as the C does under a lock, or use [KillPid].
func Kill(p *Proc, signal Signal) {
	model.Assert(signal >= 0 && signal < nextProcSignal, "not a signal: write a name such as pg.SIGTERM, not its number")
	model.Atomic(func() {
		if p.life == gone {
			return
		}
		if signal.isProcSignal() {
			p.raise(signal)
			p.post(SIGUSR1)
		} else {
			p.post(signal)
		}
	})
}

// KillPid is Kill for a pid. It reports whether such a process exists. One step.
func KillPid(pid int, signal Signal) (sent bool) {
	model.Atomic(func() {
		p := ProcOfPid(pid)
		if sent = p != nil; sent {
			Kill(p, signal)
		}
	})
	return sent
}

// post acts for the target where its default handler is in force, which takes fewer
// states than leaving the signal for the target to find.
func (p *Proc) post(signal Signal) {
	switch {
	case signal == SIGTERM && p.diesAtOnce && p.life == running:
		if p == self() {
			bgworkerDie()
		}
		p.strike(bgworkerTerminated)
	case signal == SIGHUP || signal == SIGUSR2 || p.catches&signal.bit() != 0:
		p.signals.undelivered |= signal.bit()
	default:
		p.handleByDefault(signal)
	}
}

func (p *Proc) handleByDefault(signal Signal) {
	if signal != SIGUSR1 {
		p.raise(signal)
	}
	SetLatch(&p.Latch)
}

func (p *Proc) raise(interrupt Signal) {
	if p.life == running {
		p.signals.pending |= interrupt.bit()
	}
}

// Fail waits until another process is interruptible, and makes it raise FATAL where
// it stands, even in a wait. It stands for any failure that may come between any
// two steps; call it after model.Maybe in one model.Atomic. One step.
func Fail(p *Proc, message string) {
	model.Atomic(func() {
		model.Await(p.Interruptible)
		p.strike(message)
	})
}

func (p *Proc) strike(message string) {
	p.life = exiting
	model.Note("%v fails: %s", p.ID, message)
	model.Log("<pid %d> EXIT: <*>", p.ID)
	model.Interrupt(p.ID, ErrorData{Level: FATAL, Message: message})
}
