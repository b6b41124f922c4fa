package adapters

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

var (
	//mc:c mc_start_server
	StartServer func()
	//mc:c mc_add_process
	AddProcess func(id, pid, latch int)
	//mc:c mc_start_process
	StartProcess func(id int)

	// OnKill, if set, is called in the step in which the C sends a signal.
	OnKill func(target *pg.Proc, signal pg.Signal)
)

// Adopt gives a process its PGPROC. Set-up only.
func Adopt(p *pg.Proc) *pg.Proc {
	latches = append(latches, &p.Latch)
	AddProcess(int(p.ID), p.Pid(), len(latches))
	return p
}

// BeginLife sets MyProc, MyProcPid and MyLatch.
func BeginLife() { StartProcess(int(model.Self())) }

// RequireSetUp is called where the C has no MyProc, and is refused in a process.
//
//mc:c mc_require_set_up
func RequireSetUp() bool {
	model.Require(true, "declare a process that runs C with server.Backend or server.Worker")
	return true
}

// signals has Linux's numbers, which are the translator's.
var signals = [...]struct {
	number int
	signal pg.Signal
}{{1, pg.SIGHUP}, {2, pg.SIGINT}, {10, pg.SIGUSR1}, {12, pg.SIGUSR2}, {15, pg.SIGTERM}}

func signalNumbered(number int) (_ pg.Signal, known bool) {
	for _, s := range signals {
		if s.number == number {
			return s.signal, true
		}
	}
	return 0, false
}

// Kill sends a signal.
//
//mc:c kill
func Kill(pid, number int) (result int) {
	model.Assert(pid >= 0, "kill() of a negative pid signals many processes")
	if pid == 0 { // the caller's process group, in which a server process is alone
		pid = pg.MyProc().Pid()
	}
	signal, known := signalNumbered(number)
	if !known && number != 0 {
		model.Unchecked("kill", "mc does not know this signal")
	}
	model.Atomic(func() {
		target := pg.ProcOfPid(pid)
		if target == nil {
			result = -1
		} else if known {
			if OnKill != nil {
				OnKill(target, signal)
			}
			model.Note("sends %v to %v", signal, target.ID)
			pg.Kill(target, signal)
		}
	})
	return result
}

// InstallHandler is pqsignal. A nil handler is SIG_IGN. Signals that nothing can send need none.
//
//mc:c mc_install_handler
func InstallHandler(number int, handler *func(int32)) {
	signal, known := signalNumbered(number)
	if known && handler == nil {
		pg.Pqsignal(signal, nil)
	} else if known {
		pg.Pqsignal(signal, func() { (*handler)(int32(number)) })
	}
}

// DeliverSignals lets handlers run before the C touches a flag that they may set.
//
//mc:c __mc_before_volatile
func DeliverSignals() { pg.DeliverSignals() }

// Die is the usual handler for SIGTERM.
//
//mc:c die
func Die() { pg.Die() }

// StatementCancelHandler is the usual handler for SIGINT.
//
//mc:c
func StatementCancelHandler() { pg.StatementCancelHandler() }

// ProcsignalSigusr1Handler is the usual handler for SIGUSR1.
//
//mc:c procsignal_sigusr1_handler
func ProcsignalSigusr1Handler() { pg.ProcsignalSigusr1Handler() }

// CheckForInterrupts may not return.
//
//mc:c CHECK_FOR_INTERRUPTS ProcessInterrupts
func CheckForInterrupts() { pg.CHECK_FOR_INTERRUPTS() }

// HoldInterrupts nests.
//
//mc:c HOLD_INTERRUPTS
func HoldInterrupts() { pg.HOLD_INTERRUPTS() }

// ResumeInterrupts undoes one HoldInterrupts.
//
//mc:c RESUME_INTERRUPTS
func ResumeInterrupts() { pg.RESUME_INTERRUPTS() }

// StartCriticalSection makes any error a PANIC.
//
//mc:c START_CRIT_SECTION
func StartCriticalSection() { pg.START_CRIT_SECTION() }

// EndCriticalSection undoes one StartCriticalSection.
//
//mc:c END_CRIT_SECTION
func EndCriticalSection() { pg.END_CRIT_SECTION() }

// ProcExit does not return.
//
//mc:c proc_exit
func ProcExit(code int) { pg.ProcExitWith(code) }

// BeforeShmemExit registers a callback.
//
//mc:c before_shmem_exit
func BeforeShmemExit[Datum any](callback *func(int32, Datum), arg Datum) {
	pg.RegisterBeforeShmemExit(func(code int) { (*callback)(int32(code), arg) })
}

// CancelBeforeShmemExit takes back the newest callback.
//
//mc:c cancel_before_shmem_exit
func CancelBeforeShmemExit() { pg.CancelBeforeShmemExit() }

// OnShmemExit registers a callback.
//
//mc:c on_shmem_exit
func OnShmemExit[Datum any](callback *func(int32, Datum), arg Datum) {
	pg.RegisterOnShmemExit(func(code int) { (*callback)(int32(code), arg) })
}
