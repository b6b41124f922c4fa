package pg

import "github.com/mc/mc/model"

// ShmMqHandle is one process's end of a queue that was made by NewShmMqForHandles.
type ShmMqHandle[T comparable] struct {
	queue    *ShmMq[T]
	segment  *DSMSegment
	onDetach *detachCallback
	worker   *BackgroundWorker
}

// NewShmMqForHandles creates a queue that is used as in the C: each process makes
// itself an end, attaches, and sends or receives through its handle. Set-up only.
func NewShmMqForHandles[T comparable](name string, capacity int) *ShmMq[T] {
	q := newShmMq[T](name, capacity)
	q.forHandles = true
	OnCrash(func() { ShmMqDestroy(q) })
	return q
}

// Sender returns the process that has made itself q's sender, or nil.
func (q *ShmMq[T]) Sender() *Proc { return q.sender }

// Receiver returns the process that has made itself q's receiver, or nil.
func (q *ShmMq[T]) Receiver() *Proc { return q.receiver }

// ShmMqSetSender makes p the sender: one step, and one more to set the receiver's
// latch if there is a receiver.
func ShmMqSetSender[T comparable](q *ShmMq[T], p *Proc) {
	q.setEnd("sender", &q.sender, &q.receiver, p)
}

// ShmMqSetReceiver is ShmMqSetSender for the other end.
func ShmMqSetReceiver[T comparable](q *ShmMq[T], p *Proc) {
	q.setEnd("receiver", &q.receiver, &q.sender, p)
}

func (q *ShmMq[T]) setEnd(role string, end, other **Proc, p *Proc) {
	q.requireForHandles(true)
	var peer *Proc
	model.Atomic(func() {
		model.Assert(*end == nil, q.name+" has a "+role+" already: empty it with ShmMqCreate(q, nil, nil) before it is used again")
		*end, peer = p, *other
		model.Note("%v becomes the %s of %s", p.ID, role, q.name)
	})
	wake(peer)
}

// ShmMqAttach returns the caller's handle. If seg is not nil, leaving that segment
// detaches from the queue, and so exit does; nothing else does. If worker is not nil,
// its end before it has attached counts as a detach. It is not a step.
func ShmMqAttach[T comparable](q *ShmMq[T], seg *DSMSegment, worker *BackgroundWorker) *ShmMqHandle[T] {
	q.requireForHandles(true)
	h := &ShmMqHandle[T]{queue: q, segment: seg, worker: worker}
	if seg != nil {
		RegisterOnDSMDetach(seg, q.detach)
		h.onDetach = seg.onDetach
	}
	return h
}

// SetHandle names the worker at the other end, as ShmMqAttach can. It is not a step.
func (h *ShmMqHandle[T]) SetHandle(worker *BackgroundWorker) { h.worker = worker }

// Send is ShmMqSend. A message that fits needs no receiver yet.
//
//mc:mirrors shm_mq.c:shm_mq_sendv
func (h *ShmMqHandle[T]) Send(message T, nowait bool) ShmMqResult {
	q := h.attached()
	model.Waiting(func() model.Wait { return h.explainWait("room in ", q.receiver) })
	ready := func() bool { return q.Writable() || h.neverComes(q.receiver) }
	return transfer(nowait, ready, func() (ShmMqResult, *Proc) {
		if !q.Writable() && h.neverComes(q.receiver) {
			h.giveUp()
		}
		result, peer := q.put(message)
		q.noteTry(result, "sends a message through %s", "finds %s full")
		return result, peer
	})
}

// Receive takes the oldest message. Its room goes back to the sender, whose latch is
// then set, only in a later Receive: one that finds the queue empty, or finds that over
// a quarter of it has been read.
//
//mc:mirrors shm_mq.c:shm_mq_receive
func (h *ShmMqHandle[T]) Receive(nowait bool) (message T, result ShmMqResult) {
	q := h.attached()
	model.Waiting(func() model.Wait { return h.explainWait("a message in ", q.sender) })
	ready := func() bool { return q.Readable() || q.consumed > 0 || h.neverComes(q.sender) }
	// The C gives room back before it looks, so the sender may use it in between.
	lookAgain := false
	try := func() (result ShmMqResult, peer *Proc) {
		if h.neverComes(q.sender) {
			h.giveUp()
		}
		early := q.consumed*4 > len(q.ring)
		if early || q.consumed > 0 && !q.Readable() {
			q.consumed, peer = 0, q.sender
			model.Note("gives back the room of what it has read")
		}
		result, _ = q.take(&message)
		q.noteTry(result, "receives a message from %s", "finds %s empty")
		if result == SHM_MQ_SUCCESS || result == SHM_MQ_GARBLED {
			q.consumed++
		}
		lookAgain = nowait && early && result == SHM_MQ_WOULD_BLOCK
		return result, peer
	}
	result = transfer(nowait, ready, try)
	if lookAgain {
		result = transfer(nowait, ready, try)
	}
	return message, result
}

// WaitForAttach waits until the queue has its other end, or never will.
func (h *ShmMqHandle[T]) WaitForAttach() ShmMqResult {
	q := h.attached()
	model.Waiting(func() model.Wait { return h.explainWait("the other end of ", nil) })
	settled := func() bool { return q.detached || q.peer() != nil || h.neverComes(nil) }
	return transfer(false, settled, func() (ShmMqResult, *Proc) {
		switch {
		case !settled():
			return SHM_MQ_WOULD_BLOCK, nil
		case q.detached || q.peer() == nil:
			return SHM_MQ_DETACHED, nil
		}
		return SHM_MQ_SUCCESS, nil
	})
}

// Detach gives the handle up: one step for the flag, and one to set the other's latch.
//
//mc:mirrors shm_mq.c:shm_mq_detach
func (h *ShmMqHandle[T]) Detach() {
	h.attached().detach()
	if h.segment != nil {
		h.segment.cancel(h.onDetach)
	}
	*h = ShmMqHandle[T]{}
}

func (h *ShmMqHandle[T]) attached() *ShmMq[T] {
	model.Assert(h.queue != nil, "a shm_mq handle is used after its Detach")
	model.Assert(h.segment == nil || h.segment.link() != nil, "a shm_mq handle is used after the caller has left its segment")
	return h.queue
}

func (h *ShmMqHandle[T]) neverComes(peer *Proc) bool {
	return peer == nil && h.worker != nil && h.worker.Stopped()
}

func (h *ShmMqHandle[T]) giveUp() {
	h.queue.detached = true
	model.Note("finds that %v has ended without attaching to %s", h.worker.Proc.ID, h.queue.name)
}

func (h *ShmMqHandle[T]) explainWait(what string, peer *Proc) model.Wait {
	if peer != nil {
		return waitOnPeer(what+h.queue.name, peer)
	}
	if h.worker != nil {
		peer = h.worker.Proc
	}
	return waitOnPeer(what+h.queue.name+", to which nobody else has attached", peer)
}

//mc:mirrors shm_mq.c:shm_mq_detach_internal
func (q *ShmMq[T]) detach() {
	var peer *Proc
	model.Atomic(func() {
		q.detached, peer = true, q.peer()
		model.Note("detaches from %s", q.name)
	})
	wake(peer)
}

func (q *ShmMq[T]) noteTry(result ShmMqResult, success, wouldBlock string) {
	model.Narrate(func() {
		format := success
		switch result {
		case SHM_MQ_WOULD_BLOCK:
			format = wouldBlock
		case SHM_MQ_DETACHED:
			format = "finds that the other end has left %s"
		case SHM_MQ_SUCCESS, SHM_MQ_GARBLED:
		}
		model.Note(format, q.name)
	})
}

func (q *ShmMq[T]) peer() *Proc {
	if q.sender == MyProc() {
		return q.receiver
	}
	model.Assert(q.receiver == MyProc(), "the caller is neither end of "+q.name+": call ShmMqSetSender or ShmMqSetReceiver first")
	return q.sender
}

func (q *ShmMq[T]) requireForHandles(want bool) {
	switch {
	case want && !q.forHandles:
		model.Assert(false, q.name+" has both ends from its creation: make it with pg.NewShmMqForHandles")
	case !want && q.forHandles:
		model.Assert(false, q.name+" is used through handles: call the methods of what pg.ShmMqAttach returns")
	}
}
