package pg

import "github.com/mc/mc/model"

// ShmMq is a bounded queue of whole messages from one process to another.
type ShmMq[T comparable] struct {
	// Fragments says what a send that finds the queue full leaves in it. Set it in set-up.
	Fragments Fragments

	name             string
	sender, receiver *Proc
	ring             []queued[T]
	used             int
	detached         bool
	forHandles       bool
	// consumed counts the messages that a handle has received, and whose room it has
	// not yet given back.
	consumed int
	// unfinished is the message that the sender has begun, if midMessage.
	midMessage bool
	unfinished T
}

type queued[T comparable] struct {
	message T
	garbled bool
}

// Fragments says whether a send that finds the queue full has written the beginning
// of its message. If it has, any other message that is sent next arrives garbled.
type Fragments int

const (
	// MayFragment tries both, as a real ring allows.
	MayFragment Fragments = iota
	// AlwaysFragment is a ring that never fills exactly at the end of a message.
	AlwaysFragment
	// NeverFragment is a ring that always does.
	NeverFragment
)

// ShmMqResult is how a send or a receive ended.
type ShmMqResult int

const (
	// SHM_MQ_SUCCESS means that a whole message has gone in, or come out.
	SHM_MQ_SUCCESS ShmMqResult = iota
	// SHM_MQ_WOULD_BLOCK is returned only with nowait.
	SHM_MQ_WOULD_BLOCK
	// SHM_MQ_DETACHED means that the other end has left. A receiver first gets all
	// whole messages.
	SHM_MQ_DETACHED
	// SHM_MQ_GARBLED is a receive of one message's tail behind another's head. The C
	// returns success, and its caller fails on the bytes.
	SHM_MQ_GARBLED
)

// anyShmMq is what exit needs of a queue, whatever its messages.
type anyShmMq interface {
	leave(p *Proc) (peer *Proc)
}

var shmMqs []anyShmMq

// NewShmMq creates a queue with room for capacity messages, which gets both of its ends
// at once, from ShmMqCreate. [NewShmMqForHandles] is closer to the C. Set-up only.
func NewShmMq[T comparable](name string, capacity int) *ShmMq[T] {
	if len(shmMqs) == 0 {
		OnDSMDetach(detachFromAllQueues)
	}
	q := newShmMq[T](name, capacity)
	shmMqs = append(shmMqs, q)
	OnCrash(q.empty)
	return q
}

func newShmMq[T comparable](name string, capacity int) *ShmMq[T] {
	model.Require(capacity >= 1, "a shm_mq needs room for at least one message")
	return &ShmMq[T]{name: name, ring: make([]queued[T], capacity)}
}

// ShmMqCreate makes q a new, empty queue between two processes, in set-up or later.
// One step.
//
//mc:mirrors shm_mq.c:shm_mq_create
func ShmMqCreate[T comparable](q *ShmMq[T], sender, receiver *Proc) {
	model.Atomic(func() {
		q.empty()
		q.sender, q.receiver = sender, receiver
	})
}

// ShmMqDestroy forgets q's ends and contents, once both processes are done with it.
// One step.
func ShmMqDestroy[T comparable](q *ShmMq[T]) { ShmMqCreate(q, nil, nil) }

// Len returns the number of whole messages in q. It is for properties and wait conditions.
func (q *ShmMq[T]) Len() int { return q.used }

// Readable reports whether a receive would not block. It is for properties and wait
// conditions.
func (q *ShmMq[T]) Readable() bool { return q.used > 0 || q.detached }

// Writable reports whether a send would not block. It is for properties and wait
// conditions.
func (q *ShmMq[T]) Writable() bool { return q.used+q.consumed < len(q.ring) || q.detached }

// ShmMqSend sends a message, as with force_flush: one step for the queue, and one to
// set the receiver's latch. Unless nowait, it waits for room on MyLatch, where it can
// be interrupted and the deadlock detector does not see it.
//
//mc:mirrors shm_mq.c:shm_mq_sendv
func ShmMqSend[T comparable](q *ShmMq[T], message T, nowait bool) (result ShmMqResult) {
	q.requireForHandles(false)
	model.Waiting(func() model.Wait { return waitOnPeer("room in "+q.name, q.receiver) })
	return transfer(nowait, q.Writable, func() (ShmMqResult, *Proc) { return q.put(message) })
}

// ShmMqReceive takes the oldest message: one step for the queue, and one to set the
// sender's latch. Unless nowait, it waits for a message as ShmMqSend does for room.
//
//mc:mirrors shm_mq.c:shm_mq_receive
func ShmMqReceive[T comparable](q *ShmMq[T], nowait bool) (message T, result ShmMqResult) {
	q.requireForHandles(false)
	model.Waiting(func() model.Wait { return waitOnPeer("a message in "+q.name, q.sender) })
	result = transfer(nowait, q.Readable, func() (ShmMqResult, *Proc) { return q.take(&message) })
	return message, result
}

// ShmMqDetach tells the other end that the caller is done with q: one step for the
// flag, and one to set the other's latch. Exit does the same.
//
//mc:mirrors shm_mq.c:shm_mq_detach
func ShmMqDetach[T comparable](q *ShmMq[T]) {
	q.requireForHandles(false)
	var peer *Proc
	model.Atomic(func() {
		model.Assert(q.sender == MyProc() || q.receiver == MyProc(), "ShmMqDetach by neither end of "+q.name)
		peer = q.leave(MyProc())
	})
	wake(peer)
}

// transfer is the loop around one try to send or receive, which says whom to wake.
func transfer(nowait bool, ready func() bool, try func() (ShmMqResult, *Proc)) ShmMqResult {
	for {
		var result ShmMqResult
		var peer *Proc
		model.Atomic(func() {
			if withoutLatches && !nowait {
				awaitDirectly(ready)
			}
			result, peer = try()
		})
		wake(peer)
		if nowait || result != SHM_MQ_WOULD_BLOCK {
			return result
		}
		if !withoutLatches {
			WaitAndResetLatch(Forever)
		}
		CHECK_FOR_INTERRUPTS()
	}
}

func (q *ShmMq[T]) put(message T) (ShmMqResult, *Proc) {
	model.Assert(q.sender == MyProc(), "ShmMqSend by a process that is not the sender of "+q.name)
	if q.detached {
		return SHM_MQ_DETACHED, nil
	}
	if !q.Writable() {
		if q.Fragments != NeverFragment && !q.midMessage {
			q.midMessage, q.unfinished = true, message
		}
		return SHM_MQ_WOULD_BLOCK, q.receiver
	}
	slot := &q.ring[q.used]
	slot.message = message
	q.used++
	if q.midMessage {
		// Choosing only now, when it matters, keeps the two cases in one state until then.
		if q.unfinished != message && (q.Fragments == AlwaysFragment || model.Choose(2) == 1) {
			slot.garbled = true
			model.Note("the message is spliced onto the fragment that an abandoned send left in %s", q.name)
		}
		q.forgetFragment()
	}
	return SHM_MQ_SUCCESS, q.receiver
}

func (q *ShmMq[T]) take(message *T) (ShmMqResult, *Proc) {
	model.Assert(q.receiver == MyProc(), "ShmMqReceive by a process that is not the receiver of "+q.name)
	if q.used == 0 && q.detached {
		return SHM_MQ_DETACHED, nil
	}
	if q.used == 0 {
		return SHM_MQ_WOULD_BLOCK, nil
	}
	oldest := q.ring[0]
	q.used--
	copy(q.ring[:q.used], q.ring[1:q.used+1])
	q.ring[q.used] = queued[T]{}
	if oldest.garbled {
		return SHM_MQ_GARBLED, q.sender
	}
	*message = oldest.message
	return SHM_MQ_SUCCESS, q.sender
}

func (q *ShmMq[T]) forgetFragment() {
	var none T
	q.midMessage, q.unfinished = false, none
}

func (q *ShmMq[T]) empty() {
	for i := range q.used {
		q.ring[i] = queued[T]{}
	}
	q.used, q.consumed, q.detached = 0, 0, false
	q.forgetFragment()
}

func (q *ShmMq[T]) leave(p *Proc) (peer *Proc) {
	switch p {
	case q.sender:
		peer = q.receiver
	case q.receiver:
		peer = q.sender
	default:
		return nil
	}
	if q.detached {
		return nil
	}
	q.detached = true
	model.Note("detaches from %s", q.name)
	return peer
}

func detachFromAllQueues() {
	var peers procSet
	model.Atomic(func() {
		for _, q := range shmMqs {
			if peer := q.leave(MyProc()); peer != nil {
				peers |= peer.bit()
			}
		}
	})
	for _, p := range procs {
		if peers&p.bit() != 0 {
			wake(p)
		}
	}
}

func waitOnPeer(what string, peer *Proc) model.Wait {
	if peer == nil {
		return model.Wait{For: what}
	}
	return model.Wait{For: what, On: []model.ID{peer.ID}}
}
