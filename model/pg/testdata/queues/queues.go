// Package queues has one variant for each rule of shm_mq.
package queues

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

const wait, nowait = false, true

var (
	q                *pg.ShmMq[int]
	sender, receiver *pg.Proc
	done             bool
)

func Model() {
	variant := model.Variant("in-order", "receiver-leaves", "nowait", "cancel",
		"may-fragment", "always-fragment", "never-fragment", "repeated", "hidden-by-queue")
	if !model.Bool("latches", true, "queue waits use the latch") {
		pg.WaitWithoutLatches()
	}
	q = pg.NewShmMq[int]("q", 2)
	switch variant {
	case "in-order":
		inOrder()
	case "receiver-leaves":
		receiverLeaves()
	case "nowait":
		neverWaits()
	case "cancel":
		cancel()
	case "may-fragment":
		afterWouldBlock(pg.MayFragment, 4, true, true)
	case "always-fragment":
		afterWouldBlock(pg.AlwaysFragment, 4, true, false)
	case "never-fragment":
		afterWouldBlock(pg.NeverFragment, 4, false, true)
	case "repeated":
		afterWouldBlock(pg.AlwaysFragment, 3, false, true)
	case "hidden-by-queue":
		hiddenByQueue()
	}
	pg.ShmMqCreate(q, sender, receiver)
	properties.Always("bounded", func() bool { return q.Len() <= 2 })
	properties.Sometimes("ends", func() bool { return done })
}

func send(message int, nowait bool, want pg.ShmMqResult) {
	model.Assert(pg.ShmMqSend(q, message, nowait) == want, "wrong result of a send")
}

func receive(wantMessage int, nowait bool, want pg.ShmMqResult) {
	message, result := pg.ShmMqReceive(q, nowait)
	model.Assert(result == want && message == wantMessage, "wrong result of a receive")
}

func inOrder() {
	sender = pg.Process("sender", func() {
		for n := 1; n <= 4; n++ {
			send(n, wait, pg.SHM_MQ_SUCCESS)
		}
		pg.ProcExit()
	})
	receiver = pg.Process("receiver", func() {
		for n := 1; n <= 4; n++ {
			receive(n, wait, pg.SHM_MQ_SUCCESS)
		}
		receive(0, wait, pg.SHM_MQ_DETACHED)
		done = true
	})
}

func receiverLeaves() {
	sender = pg.Process("sender", func() {
		for pg.ShmMqSend(q, 1, wait) == pg.SHM_MQ_SUCCESS {
		}
		send(1, nowait, pg.SHM_MQ_DETACHED)
		done = true
	})
	receiver = pg.Process("receiver", func() { pg.ShmMqDetach(q) })
}

func neverWaits() {
	looked := false
	sender = pg.Process("sender", func() {
		model.Await(func() bool { return looked })
		pg.SetLatch(pg.MyLatch())
		send(1, nowait, pg.SHM_MQ_SUCCESS)
		send(2, nowait, pg.SHM_MQ_SUCCESS)
		send(3, nowait, pg.SHM_MQ_WOULD_BLOCK)
		done = pg.MyLatch().IsSet()
	})
	receiver = pg.Process("receiver", func() {
		receive(0, nowait, pg.SHM_MQ_WOULD_BLOCK)
		looked = true
	})
}

func cancel() {
	sender = pg.Process("sender", func() { pg.Kill(receiver, pg.SIGINT) })
	receiver = pg.Process("receiver", func() {
		done = pg.PG_TRY(func() { pg.ShmMqReceive(q, wait) }) != nil
	})
}

// afterWouldBlock fails to send 3, and then sends next.
func afterWouldBlock(fragments pg.Fragments, next int, mayGarble, mayArrive bool) {
	q.Fragments = fragments
	var blocked, garbled, arrived bool
	sender = pg.Process("sender", func() {
		send(1, nowait, pg.SHM_MQ_SUCCESS)
		send(2, nowait, pg.SHM_MQ_SUCCESS)
		send(3, nowait, pg.SHM_MQ_WOULD_BLOCK)
		blocked = true
		send(next, wait, pg.SHM_MQ_SUCCESS)
	})
	receiver = pg.Process("receiver", func() {
		model.Await(func() bool { return blocked })
		receive(1, wait, pg.SHM_MQ_SUCCESS)
		receive(2, wait, pg.SHM_MQ_SUCCESS)
		message, result := pg.ShmMqReceive(q, wait)
		garbled, arrived, done = result == pg.SHM_MQ_GARBLED, message == next, true
	})
	possible("garbled", mayGarble, &garbled)
	possible("arrived", mayArrive, &arrived)
}

func possible(name string, may bool, flag *bool) {
	if may {
		properties.Sometimes(name, func() bool { return *flag })
	} else {
		properties.Always("never-"+name, func() bool { return !*flag })
	}
}

func hiddenByQueue() {
	x := pg.NewLock("x")
	sender = pg.Process("sender", func() {
		pg.LockAcquire(x, pg.ExclusiveLock, pg.ForTransaction)
		for n := 1; n <= 4; n++ {
			send(n, wait, pg.SHM_MQ_SUCCESS)
		}
	})
	receiver = pg.Process("receiver", func() {
		receive(1, wait, pg.SHM_MQ_SUCCESS)
		pg.LockAcquire(x, pg.ShareLock, pg.ForTransaction)
	})
}
