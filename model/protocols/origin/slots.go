package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

type slotState int

const (
	free slotState = iota
	launched
	attached
)

// workerSlot is a parallel worker's slot, with what it shares with its leader.
type workerSlot struct {
	// proc runs the slot's workers, one after another. origin indexes origins.
	proc   *pg.Proc
	origin int

	state     slotState
	leaderPid *pg.Proc
	// connected is true while both ends are attached to the queues.
	connected bool
	// txn is the transaction that the worker has been handed and not finished, or 0.
	txn int
}

var (
	workers []workerSlot
	// formerLeader stands for the pid of any leader before the present one.
	formerLeader = &pg.Proc{}
)

func (w *workerSlot) cleanup() { w.state, w.leaderPid, w.connected, w.txn = free, nil, false, 0 }

func (w *workerSlot) wait(what string) model.Wait {
	return model.Wait{For: what, On: []model.ID{w.proc.ID}}
}

func firstFreeSlot() *workerSlot {
	for i := range workers {
		if w := &workers[i]; w.state == free {
			return w
		}
	}
	return nil
}

// idleWorkers lists the present leader's workers that have no transaction.
func idleWorkers() (idle []*workerSlot) {
	for i := range workers {
		if w := &workers[i]; w.connected && w.txn == 0 {
			idle = append(idle, w)
		}
	}
	return idle
}

func workersBusy() bool {
	for i := range workers {
		if w := &workers[i]; w.connected && w.txn != 0 {
			return true
		}
	}
	return false
}

func oneOrNone(candidates []*workerSlot) *workerSlot {
	if n := model.Choose(len(candidates) + 1); n > 0 {
		return candidates[n-1]
	}
	return nil
}
