package segments

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

const wait, nowait = false, true

func Model() {
	variant := model.Variant("stream", "dies-early", "dies-unwatched", "full-unattached", "room-comes-late",
		"leader-leaves", "endless", "no-segment", "pool-full", "mixed", "after-detach")
	if !model.Bool("latches", true, "queue waits use the latch") {
		pg.WaitWithoutLatches()
	}
	q := pg.NewShmMqForHandles[int]("q", 1)
	segments := pg.NewDSMPool("segments", 1, func(int) { pg.ShmMqDestroy(q) })
	var done, missed bool

	var lead func(seg *pg.DSMSegment)
	work := func(*pg.DSMSegment) {}
	pool := pg.NewWorkerPool("worker", 1, func(handle int) {
		if seg := pg.DSMAttach(segments, handle); seg != nil {
			work(seg)
		} else {
			missed = true
		}
	})
	launch := func(seg *pg.DSMSegment) *pg.BackgroundWorker {
		return pg.RegisterDynamicBackgroundWorker(pool, seg.Handle())
	}
	sending := func(seg *pg.DSMSegment) *pg.ShmMqHandle[int] {
		pg.ShmMqSetSender(q, pg.MyProc())
		return pg.ShmMqAttach(q, seg, nil)
	}
	receiving := func(seg *pg.DSMSegment) *pg.ShmMqHandle[int] {
		pg.ShmMqSetReceiver(q, pg.MyProc())
		return pg.ShmMqAttach(q, seg, nil)
	}
	send := func(h *pg.ShmMqHandle[int], message int, nowait bool, want pg.ShmMqResult) {
		model.Assert(h.Send(message, nowait) == want, "wrong result of a send")
	}
	receive := func(h *pg.ShmMqHandle[int], want int, nowait bool, wantResult pg.ShmMqResult) {
		message, result := h.Receive(nowait)
		model.Assert(message == want && result == wantResult, "wrong result of a receive")
	}

	switch variant {
	case "stream", "no-segment":
		work = func(seg *pg.DSMSegment) {
			if variant == "no-segment" {
				seg = nil
			}
			h := sending(seg)
			for n := 1; n <= 3; n++ {
				send(h, n, wait, pg.SHM_MQ_SUCCESS)
			}
		}
		lead = func(seg *pg.DSMSegment) {
			worker := launch(seg)
			h := receiving(seg)
			h.SetHandle(worker)
			for n := 1; n <= 3; n++ {
				receive(h, n, wait, pg.SHM_MQ_SUCCESS)
			}
			receive(h, 0, wait, pg.SHM_MQ_DETACHED)
		}
	case "dies-early", "dies-unwatched":
		lead = func(seg *pg.DSMSegment) {
			h := receiving(seg)
			receive(h, 0, nowait, pg.SHM_MQ_WOULD_BLOCK)
			worker := launch(seg)
			if variant == "dies-early" {
				h.SetHandle(worker)
			}
			model.Assert(h.WaitForAttach() == pg.SHM_MQ_DETACHED, "attached to nobody")
			receive(h, 0, wait, pg.SHM_MQ_DETACHED)
		}
	case "full-unattached":
		lead = func(seg *pg.DSMSegment) {
			h := sending(seg)
			send(h, 1, wait, pg.SHM_MQ_SUCCESS)
			send(h, 2, nowait, pg.SHM_MQ_WOULD_BLOCK)
			h.SetHandle(launch(seg))
			send(h, 2, wait, pg.SHM_MQ_DETACHED)
		}
	case "room-comes-late":
		work = func(seg *pg.DSMSegment) {
			h := receiving(seg)
			receive(h, 1, wait, pg.SHM_MQ_SUCCESS)
			model.Assert(!q.Writable(), "the room is back at once")
			h.Receive(nowait)
			model.Await(func() bool { return done })
		}
		lead = func(seg *pg.DSMSegment) {
			h := sending(seg)
			launch(seg)
			model.Assert(h.WaitForAttach() == pg.SHM_MQ_SUCCESS, "not attached")
			send(h, 1, wait, pg.SHM_MQ_SUCCESS)
			send(h, 2, wait, pg.SHM_MQ_SUCCESS)
		}
	case "leader-leaves", "endless":
		// The late worker must not find the next segment under the old handle.
		current := 0
		work = func(seg *pg.DSMSegment) { model.Assert(current != 2, "attached to a later segment") }
		lead = func(seg *pg.DSMSegment) {
			for again := true; again; again = variant == "endless" {
				worker := launch(seg)
				pg.DSMDetach(seg)
				model.Await(func() bool { return !segments.InUse(0) })
				model.Atomic(func() { seg, current = pg.DSMCreate(segments), 2 })
				pg.WaitForBackgroundWorkerShutdown(worker)
				current = 0
			}
		}
		properties.Sometimes("missed", func() bool { return missed })
	case "pool-full":
		lead = func(*pg.DSMSegment) { pg.DSMCreate(segments) }
	case "mixed":
		lead = func(*pg.DSMSegment) { pg.ShmMqSend(q, 1, wait) }
	case "after-detach":
		lead = func(seg *pg.DSMSegment) {
			h := sending(seg)
			h.Detach()
			h.Send(1, wait)
		}
	}
	pg.Process("leader", func() {
		lead(pg.DSMCreate(segments))
		done = true
		pg.ProcExit()
	})
	properties.AtRest("cleaned-up", func() bool { return done && !segments.InUse(0) && q.Sender() == nil && q.Receiver() == nil })
}
