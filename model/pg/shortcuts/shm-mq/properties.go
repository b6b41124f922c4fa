package shmmq

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

// lastSent and lastReceived number the last message for which a call returned success.
var lastSent, lastReceived int

var intact, visible, drained func(ok bool)

func declareProperties(ring int) {
	intact = properties.Assertion("intact")
	model.Describe("intact", "messages arrive whole, unchanged and in order")
	visible = properties.Assertion("visible")
	model.Describe("visible", "a receive that begins after a send has succeeded does not say WOULD_BLOCK")
	drained = properties.Assertion("drained")
	model.Describe("drained", "DETACHED comes only after every message that was sent")
	properties.Always("bounded", func() bool {
		used := mq.bytesWritten - mq.bytesRead
		return used >= 0 && used <= ring
	})
	model.Describe("bounded", "what is written and not read fits in the ring")
	properties.AtRest("no-lost-wakeup", func() bool { return mq.detached || lastReceived >= lastSent })
	model.Describe("no-lost-wakeup", "the receiver does not sleep on with a message waiting")
	properties.Sometimes("all-arrive", func() bool { return lastReceived == messages })
	model.Describe("all-arrive", "some run delivers the last message")
	if messages*(maxLength+1) > ring {
		properties.Sometimes("wraps", func() bool { return mq.bytesWritten > ring })
		model.Describe("wraps", "the sender goes round the end of the ring")
	}
}

func observeReceive(payload []int, result pg.ShmMqResult, sentBefore int) {
	model.Atomic(func() {
		switch result {
		case pg.SHM_MQ_SUCCESS:
			model.Note("receives the payload %v", payload)
			lastReceived++
			for i, word := range payload {
				intact(word == payloadWord(lastReceived, len(payload), i))
			}
		case pg.SHM_MQ_WOULD_BLOCK:
			model.Note("is told WOULD_BLOCK")
			visible(lastReceived >= sentBefore)
		default:
			model.Note("is told DETACHED")
			drained(lastReceived >= lastSent)
		}
	})
}
