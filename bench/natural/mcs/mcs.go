// Package mcs is the queue lock of Mellor-Crummey and Scott, with a node allocated for
// each attempt and a step for each access. The nodes form a linked list, into which
// every process points.
package mcs

import (
	"github.com/mc/mc/model"
)

type node struct {
	next    *node
	waiting bool
}

var (
	tail   *node
	inside bool
)

func swap(mine *node) (last *node) {
	model.Atomic(func() { last, tail = tail, mine })
	return last
}

func dropIfLast(mine *node) (dropped bool) {
	model.Atomic(func() {
		if dropped = tail == mine; dropped {
			tail = nil
		}
	})
	return dropped
}

func lock() *node {
	mine := &node{}
	if last := swap(mine); last != nil {
		mine.waiting = true
		last.next = mine
		model.Await(func() bool { return !mine.waiting })
	}
	return mine
}

func unlock(mine *node) {
	if dropIfLast(mine) {
		return
	}
	model.Await(func() bool { return mine.next != nil })
	mine.next.waiting = false
}

// Model declares the processes.
func Model() {
	for range model.Int("n", 4, "processes") {
		model.Process("p", func() {
			for {
				mine := lock()
				model.Atomic(func() {
					model.Assert(!inside, "one process at a time holds the lock")
					inside = true
				})
				inside = false
				unlock(mine)
			}
		})
	}
}
