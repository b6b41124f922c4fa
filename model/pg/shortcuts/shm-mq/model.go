// Package shmmq models shm_mq's ring and counters step by step, to check what the
// queue of whole messages in package pg takes for granted.
//
// The unit is one aligned word. A message is a length word and then its payload, and
// may be longer than the ring.
package shmmq

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

const (
	shipped       = "shipped"
	noFlush       = "no-flush"
	noRecheck     = "no-recheck"
	noWakeOnFull  = "no-wake-on-full"
	noGiveBack    = "no-give-back"
	giveBackEarly = "give-back-early"
	forgetPending = "forget-pending"
	abandonSend   = "abandon-send"
)

var (
	variant             string
	messages, maxLength int
	nowait              bool

	sender, receiver *pg.Proc
)

// mq is the shared part of the queue. Each counter has one writer, and only grows.
var mq struct {
	ring                    []int
	bytesRead, bytesWritten int
	detached                bool
}

// Model declares one sender and one receiver.
func Model() {
	variant = model.Variant(shipped, noFlush, noRecheck, noWakeOnFull, noGiveBack, giveBackEarly, forgetPending, abandonSend)
	model.Describe(shipped, "shm_mq.c, with force_flush")
	model.Describe(noFlush, "without force_flush, a short message waits in the ring unpublished")
	model.Describe(noRecheck, "the receiver does not read mq_bytes_written again after it sees mq_detached")
	model.Describe(noWakeOnFull, "a sender that fills the ring does not set the receiver's latch")
	model.Describe(noGiveBack, "a receiver that runs out of data does not publish what it has consumed")
	model.Describe(giveBackEarly, "the receiver publishes words as read before it has copied them")
	model.Describe(forgetPending, "the sender does not count its unpublished words as used")
	model.Describe(abandonSend, "the sender leaves a message half sent and goes on to the next")

	ring := model.Int("ring", 4, "words in the ring")
	messages = model.Int("messages", 3, "messages to send")
	maxLength = model.Int("length", 4, "most words in a payload")
	nowait = model.Bool("nowait", false, "both ends pass nowait, and wait on their latches themselves") || variant == abandonSend
	model.Require(ring >= 1 && messages >= 1, "ring and messages must be at least 1")
	model.Require(maxLength >= 1 && maxLength <= 9, "length must be from 1 to 9")
	mq.ring = make([]int, ring)

	sender = pg.Process("sender", senderMain)
	receiver = pg.Process("receiver", receiverMain)
	declareProperties(ring)
}

// payloadWord makes every word of every message recognizable.
func payloadWord(number, length, i int) int { return 100*number + 10*length + i }

//mc:mirrors shm_mq.c:shm_mq_detach_internal
func shm_mq_detach_internal(victim *pg.Proc) {
	mq.detached = true
	model.Note("detaches")
	pg.SetLatch(&victim.Latch)
}

func waitFor(what string, peer *pg.Proc) {
	model.Waiting(func() model.Wait { return model.Wait{For: what, On: []model.ID{peer.ID}} })
	pg.WaitAndResetLatch(pg.Forever)
}
