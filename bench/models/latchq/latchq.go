// Package latchq is a locked ring between producers and a consumer who wake one
// another with latches, a benchmark.
package latchq

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

const consumer = 0

// Model runs the consumer and n-1 producers.
func Model() {
	n := model.Int("n", 3, "processes, the consumer among them")
	q := model.Int("q", 1, "slots in the ring")
	liveness := model.Bool("liveness", false, "declare the liveness properties")
	model.Require(n >= 2 && q >= 1, "n must be at least 2, and q at least 1")
	r := &ring{slots: make([]int, q), waiting: make([]bool, n)}
	latches := make([]latch, n)

	model.Process("consumer", func() {
		for {
			r.lock()
			waiter, ok := r.take()
			if !ok {
				r.unlock()
				latches[consumer].wait()
				continue
			}
			r.unlock()
			if waiter != consumer {
				latches[waiter].set()
			}
		}
	})
	for i := 1; i < n; i++ {
		model.Process("producer", func() {
			for {
				r.lock()
				if !r.put(i) {
					r.unlock()
					latches[i].wait()
					continue
				}
				r.unlock()
				latches[consumer].set()
			}
		})
	}

	if liveness {
		properties.LeadsTo("room-is-made", func() bool { return r.count == q }, func() bool { return r.count < q })
		properties.Recoverable("drains", func() bool { return r.count == 0 })
		properties.NeverStuck("never-stuck")
		properties.NoSpin("no-spin")
	}
}

type ring struct {
	locked      bool
	head, count int
	slots       []int  // who filled each; 0 if it is empty
	waiting     []bool // which producers found the ring full
}

func (r *ring) lock() {
	model.Atomic(func() {
		model.Await(func() bool { return !r.locked })
		r.locked = true
	})
}

func (r *ring) unlock() { r.locked = false }

func (r *ring) put(producer int) (ok bool) {
	model.Atomic(func() {
		ok = r.count < len(r.slots)
		r.waiting[producer] = !ok
		if ok {
			r.slots[(r.head+r.count)%len(r.slots)] = producer
			r.count++
		}
	})
	return ok
}

// take empties the oldest slot, and picks a waiting producer to wake, if any.
func (r *ring) take() (waiter int, ok bool) {
	model.Atomic(func() {
		if ok = r.count > 0; !ok {
			return
		}
		model.Assert(r.slots[r.head] != 0, "the oldest slot is empty")
		r.slots[r.head] = 0
		r.head = (r.head + 1) % len(r.slots)
		r.count--
		for producer := 1; producer < len(r.waiting); producer++ {
			if r.waiting[producer] {
				r.waiting[producer] = false
				waiter = producer
				return
			}
		}
	})
	return waiter, ok
}

type latch struct {
	isSet, sleeping, signalled bool
}

func (l *latch) set() {
	if l.isSet {
		return
	}
	l.isSet = true
	model.Atomic(func() {
		if l.sleeping {
			l.signalled = true
		}
	})
}

// wait returns once the latch is set, and resets it.
func (l *latch) wait() {
	l.sleeping = true
	for !l.wakeIfSet() {
		model.Atomic(func() {
			model.Await(func() bool { return l.signalled })
			l.signalled = false
		})
	}
	l.isSet = false
}

func (l *latch) wakeIfSet() (set bool) {
	model.Atomic(func() {
		if set = l.isSet; set {
			l.sleeping = false
		}
	})
	return set
}
