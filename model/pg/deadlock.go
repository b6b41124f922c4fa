package pg

import "github.com/mc/mc/model"

// DeadlockDetected is the message of the ERROR that a deadlock's victim gets.
const DeadlockDetected = "deadlock detected"

// waitEdge is an edge of the detector's graph. Only a process in a lock's queue has any.
type waitEdge struct {
	waiter, blocker *Proc
	lock            *Lock
	mode            LockMode
	// soft means that the blocker holds nothing in the way and is only ahead in the queue.
	soft bool
}

// waitOrders holds, by lock index, the queues that a trial has rearranged.
type waitOrders [][]claim

func (orders waitOrders) queueOf(l *Lock) []claim {
	if orders != nil && orders[l.index] != nil {
		return orders[l.index]
	}
	var queue []claim
	for i := 0; l.queue[i].proc != nil; i++ {
		queue = append(queue, l.queue[i])
	}
	return queue
}

// checkDeadLock breaks a cycle through the caller, if there is one: by rearranging
// queues if that will do, and otherwise with the caller as the victim.
//
//mc:mirrors proc.c:CheckDeadLock
//mc:mirrors deadlock.c:DeadLockCheck
func checkDeadLock(me *Proc) {
	cycle := findLockCycle(me, nil)
	if cycle == nil {
		return
	}
	orders := untangle(me, nil)
	if orders == nil {
		me.leaveWaitQueue()
		reportDeadlock(cycle)
	}
	for _, l := range locks {
		if order := orders[l.index]; order != nil {
			model.Note("avoids a deadlock by rearranging the queue of %s", l.name)
			copy(l.queue[:], order)
			l.wakeWaiters()
		}
	}
}

//mc:mirrors deadlock.c:DeadLockReport
func reportDeadlock(cycle []waitEdge) {
	model.Log("ERROR: deadlock detected")
	model.Narrate(func() {
		for _, edge := range cycle {
			model.Note("%v waits for %v on %s, blocked by %v", edge.waiter.ID, edge.mode, edge.lock.name, edge.blocker.ID)
			model.Log("DETAIL: Process <pid %d> waits for %v on <* %s>; blocked by process <pid %d>.",
				edge.waiter.ID, edge.mode, edge.lock.name, edge.blocker.ID)
		}
	})
	Ereport(ERROR, DeadlockDetected)
}

// edgesFrom lists p's hard edges, and then its soft ones.
func edgesFrom(p *Proc, orders waitOrders) (edges []waitEdge) {
	l := p.waitLock
	if l == nil {
		return nil
	}
	request := l.queue[l.placeOf(p)]
	add := func(blocker *Proc, soft bool) {
		for _, edge := range edges {
			if edge.blocker == blocker {
				return
			}
		}
		edges = append(edges, waitEdge{waiter: p, blocker: blocker, lock: l, mode: request.mode, soft: soft})
	}
	for i := 0; l.granted[i].proc != nil; i++ {
		if l.granted[i].blocks(request) {
			add(l.granted[i].proc, false)
		}
	}
	for _, blocker := range l.weakBlockers(request) {
		add(blocker, false)
	}
	queue := orders.queueOf(l)
	for i := 0; queue[i].proc != p; i++ {
		if queue[i].blocks(request) {
			add(queue[i].proc, true)
		}
	}
	return edges
}

// findLockCycle returns a cycle through start's lock group, or nil. Waiting behind a
// cycle of others does not count.
//
//mc:mirrors deadlock.c:FindLockCycle
func findLockCycle(start *Proc, orders waitOrders) []waitEdge {
	var visited procSet
	return pathBack(start, start, orders, &visited)
}

//mc:mirrors deadlock.c:FindLockCycleRecurse
func pathBack(from, start *Proc, orders waitOrders, visited *procSet) []waitEdge {
	if *visited&from.group().bit() != 0 {
		return nil
	}
	*visited |= from.group().bit()
	var edges []waitEdge
	for _, member := range from.groupMembers() {
		edges = append(edges, edgesFrom(member, orders)...)
	}
	for _, edge := range edges {
		if edge.blocker.group() == start.group() {
			return []waitEdge{edge}
		}
		if rest := pathBack(edge.blocker, start, orders, visited); rest != nil {
			return append([]waitEdge{edge}, rest...)
		}
	}
	return nil
}

// untangle looks for more soft edges to reverse, so that no cycle runs through me or
// through an end of a reversed edge. It returns nil if there are none.
//
//mc:mirrors deadlock.c:DeadLockCheckRecurse
//mc:mirrors deadlock.c:TestConfiguration
func untangle(me *Proc, reversed []waitEdge) waitOrders {
	orders := make(waitOrders, len(locks))
	var suspects []*Proc
	for _, edge := range reversed {
		orders[edge.lock.index] = sortQueue(edge.lock, reversed)
		if orders[edge.lock.index] == nil {
			return nil
		}
		suspects = append(suspects, edge.waiter, edge.blocker)
	}
	var candidates []waitEdge
	for _, p := range append(suspects, me) {
		cycle := findLockCycle(p, orders)
		if cycle == nil {
			continue
		}
		candidates = nil
		for _, edge := range cycle {
			if edge.soft {
				candidates = append(candidates, edge)
			}
		}
		if candidates == nil {
			return nil
		}
	}
	if candidates == nil {
		return orders
	}
	for i := len(candidates) - 1; i >= 0; i-- {
		if solved := untangle(me, append([]waitEdge{candidates[i]}, reversed...)); solved != nil {
			return solved
		}
	}
	return nil
}

// sortQueue returns l's queue with the waiter of each reversed edge before its
// blocker and little else moved, or nil if the edges contradict each other.
//
//mc:mirrors deadlock.c:TopoSort
func sortQueue(l *Lock, reversed []waitEdge) []claim {
	queue := waitOrders(nil).queueOf(l)
	sorted := make([]claim, len(queue))
	var placed procSet
	mayGoLast := func(p *Proc) bool {
		for _, edge := range reversed {
			if edge.waiter == p && placed&edge.blocker.bit() == 0 {
				return false
			}
		}
		return placed&p.bit() == 0
	}
	for to := len(queue) - 1; to >= 0; to-- {
		from := len(queue) - 1
		for from >= 0 && !mayGoLast(queue[from].proc) {
			from--
		}
		if from < 0 {
			return nil
		}
		sorted[to] = queue[from]
		placed |= queue[from].proc.bit()
	}
	return sorted
}
