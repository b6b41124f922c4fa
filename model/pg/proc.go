package pg

import "github.com/mc/mc/model"

// Proc is a server process's PGPROC: what others can see of it. A *Proc also stands
// for a pid.
type Proc struct {
	// ID is the process as package model knows it.
	ID model.ID
	// Latch is the process's MyLatch.
	Latch Latch

	life life
	// firstLife is what life is when the server starts.
	firstLife    life
	earlierLives int

	signals signalState
	// catches has the signals that the process must see to itself, since it has blocked
	// them or has a handler. firstCatches is what it is when a life begins.
	catches, firstCatches signalSet
	// diesAtOnce means that SIGTERM's handler is bgworker_die.
	diesAtOnce bool
	holdoff    int
	spinLock   *SpinLock

	cvSleepTarget *ConditionVariable
	// cvPlace counts from 1 in the target's wait list, and is 0 when not listed.
	cvPlace int

	origin *Origin

	// waitLock is the heavyweight lock in whose queue the process stands.
	waitLock        *Lock
	lockGroupLeader *Proc
}

type life int

const (
	running life = iota
	exiting
	gone
)

// maxProcs lets a set of processes fit in one integer.
const maxProcs = 64

var (
	// procs holds every Proc, and procByID the same with a nil for each plain
	// model.Process.
	procs    []*Proc
	procByID [maxProcs]*Proc
)

// Process declares a server process. When body returns, the process stays, idle,
// with all that it holds. It exits by [ProcExit], by FATAL, or by an ERROR that
// nothing catches. Set-up only.
func Process(name string, body func()) *Proc {
	return declare(name, func() {
		if end := attempt(body); end != returned {
			finishExit(end, func() { MyProc().reset(gone) })
		}
	})
}

// declare adds a process that a PANIC halts.
func declare(name string, body func()) *Proc {
	p := &Proc{}
	p.Latch.owner = p
	p.ID = model.Process(name, func() {
		defer func() {
			if r := recover(); r != nil && r != (halt{}) {
				panic(r)
			}
		}()
		model.Waiting(explainLatchWait)
		body()
	})
	model.Require(p.ID < maxProcs, "package pg supports at most 64 processes")
	procs = append(procs, p)
	procByID[p.ID] = p
	return p
}

// MyProc returns the running process. It is not a step.
func MyProc() *Proc {
	p := self()
	if p == nil {
		model.Assert(false, "this call needs a process declared with pg.Process, not model.Process")
	}
	return p
}

// self is nil in a plain model.Process.
func self() *Proc {
	if model.Self() >= maxProcs {
		return nil
	}
	return procByID[model.Self()]
}

// MyLatch returns the running process's latch. It is not a step.
func MyLatch() *Latch { return &MyProc().Latch }

// Running reports whether p has started and has not begun to exit.
func (p *Proc) Running() bool { return p.life == running }

// Gone reports whether p has ended, or is a pooled worker not yet forked.
func (p *Proc) Gone() bool { return p.life == gone }

// reset forgets one life of the process, so that the next starts from the same state.
func (p *Proc) reset(next life) {
	if p.life != gone {
		p.retirePid()
	}
	p.life = next
	p.Latch.isSet = false
	p.clearPending()
	// As in clearPending, a needless write would make steps of the reads.
	if p.signals.undelivered != 0 {
		p.signals.undelivered = 0
	}
	if p.catches != p.firstCatches || p.diesAtOnce {
		p.catches, p.diesAtOnce = p.firstCatches, false
	}
	p.holdoff = 0
	p.cvSleepTarget = nil
	p.cvPlace = 0
	p.origin = nil
	p.waitLock = nil
}

// procSet is a set of processes, one bit each.
type procSet uint64

func (p *Proc) bit() procSet { return 1 << p.ID }

func (s procSet) ids() []model.ID {
	var ids []model.ID
	for _, p := range procs {
		if s&p.bit() != 0 {
			ids = append(ids, p.ID)
		}
	}
	return ids
}
