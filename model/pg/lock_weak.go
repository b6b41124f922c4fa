package pg

import "github.com/mc/mc/model"

// The weak modes never conflict with each other, and the C takes them all the time. As
// with PostgreSQL's fast path, a process keeps such holds in a cell of its own, which
// only a stronger request reads. So the steps of two weak lockers commute.

// weakHolds counts one process's holds on a lock, in a byte for each weak mode and scope.
type weakHolds uint64

const maxWeakHolds = 0xff

func (m LockMode) isWeak() bool { return m <= RowExclusiveLock }

// conflictsWithWeak reports whether a request in this mode has to look at weak holds.
func (m LockMode) conflictsWithWeak() bool { return m.conflictsWith(RowExclusiveLock.bit()) }

// isWeak is false for a prepared transaction, which has no cell.
func (c *claim) isWeak() bool { return c.mode.isWeak() && c.proc.ID < maxProcs }

func oneWeakHold(mode LockMode, scope LockScope) weakHolds {
	return 1 << (8 * (2*int(mode-AccessShareLock) + int(scope)))
}

func (w weakHolds) count(mode LockMode, scope LockScope) int {
	return int(w / oneWeakHold(mode, scope) & maxWeakHolds)
}

func (w weakHolds) modes() (modes modeSet) {
	for mode := AccessShareLock; w != 0 && mode.isWeak(); mode++ {
		if w.count(mode, ForTransaction)+w.count(mode, ForSession) > 0 {
			modes |= mode.bit()
		}
	}
	return modes
}

func (l *Lock) grantWeak(request claim) {
	holds := &l.weak[request.proc.ID]
	if holds.count(request.mode, request.scope) == maxWeakHolds {
		model.Assert(false, "takes "+l.name+" more than 255 times without releasing it")
	}
	*holds += oneWeakHold(request.mode, request.scope)
}

// weakBlockers returns the processes whose weak holds are in a request's way.
func (l *Lock) weakBlockers(request claim) (blockers []*Proc) {
	if !request.mode.conflictsWithWeak() {
		return nil
	}
	for _, p := range procs {
		if request.mode.conflictsWith(l.weak[p.ID].modes()) && p.group() != request.proc.group() {
			blockers = append(blockers, p)
		}
	}
	return blockers
}
