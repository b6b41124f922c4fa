package shmmq

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// sendHandle is the sender's shm_mq_handle.
type sendHandle struct {
	// partial counts the words of the current message that are in the ring.
	partial     int
	sendPending int
}

func senderMain() {
	h := &sendHandle{}
	for number := 1; number <= messages; number++ {
		length := 1 + model.Choose(maxLength)
		words := []int{length}
		for i := range length {
			words = append(words, payloadWord(number, length, i))
		}
		result := h.shm_mq_send(words)
		for result == pg.SHM_MQ_WOULD_BLOCK {
			waitFor("room", receiver)
			if variant == abandonSend && h.partial > 0 {
				model.Note("gives up message %d", number)
				break
			}
			result = h.shm_mq_send(words)
		}
		if result == pg.SHM_MQ_DETACHED {
			return
		}
		if result == pg.SHM_MQ_SUCCESS {
			lastSent = number
			model.Note("has sent message %d", number)
		}
	}
	model.Maybe()
	h.shm_mq_inc_bytes_written()
	shm_mq_detach_internal(receiver)
}

//mc:mirrors shm_mq.c:shm_mq_sendv
func (h *sendHandle) shm_mq_send(words []int) pg.ShmMqResult {
	if result := h.shm_mq_send_bytes(words); result != pg.SHM_MQ_SUCCESS {
		return result
	}
	h.partial = 0
	if mq.detached {
		return pg.SHM_MQ_DETACHED
	}
	if variant != noFlush || h.sendPending > len(mq.ring)/4 {
		h.shm_mq_inc_bytes_written()
		pg.SetLatch(&receiver.Latch)
	}
	return pg.SHM_MQ_SUCCESS
}

//mc:mirrors shm_mq.c:shm_mq_send_bytes
func (h *sendHandle) shm_mq_send_bytes(words []int) pg.ShmMqResult {
	size := len(mq.ring)
	for h.partial < len(words) {
		read := mq.bytesRead
		written := mq.bytesWritten + h.sendPending
		used := written - read
		if variant == forgetPending {
			used -= h.sendPending
		}
		if mq.detached {
			return pg.SHM_MQ_DETACHED
		}
		if used < size {
			offset := written % size
			for i := range min(size-used, size-offset, len(words)-h.partial) {
				mq.ring[offset+i] = words[h.partial]
				h.partial++
				h.sendPending++
			}
			continue
		}
		model.Note("finds the ring full")
		h.shm_mq_inc_bytes_written()
		if variant != noWakeOnFull {
			pg.SetLatch(&receiver.Latch)
		}
		if nowait {
			return pg.SHM_MQ_WOULD_BLOCK
		}
		waitFor("room", receiver)
	}
	return pg.SHM_MQ_SUCCESS
}

//mc:mirrors shm_mq.c:shm_mq_inc_bytes_written
func (h *sendHandle) shm_mq_inc_bytes_written() {
	mq.bytesWritten += h.sendPending
	h.sendPending = 0
}
