package shmmq

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// receiveHandle is the receiver's shm_mq_handle.
type receiveHandle struct {
	// expected is the current message's length word, or 0 until that has been read.
	expected       int
	buffer         []int
	consumePending int
}

func receiverMain() {
	h := &receiveHandle{}
	for {
		sentBefore := lastSent
		payload, result := h.shm_mq_receive()
		observeReceive(payload, result, sentBefore)
		switch {
		case result == pg.SHM_MQ_DETACHED:
			return
		case result == pg.SHM_MQ_WOULD_BLOCK:
			waitForData()
		case model.Choose(2) == 1:
			shm_mq_detach_internal(sender)
			return
		}
	}
}

// waitForData is an idle wait: the sender need not send or detach.
func waitForData() {
	model.Waiting(func() model.Wait { return model.Wait{For: "data", On: []model.ID{sender.ID}} })
	pg.WaitAndResetLatch(pg.Idle)
}

//mc:mirrors shm_mq.c:shm_mq_receive
func (h *receiveHandle) shm_mq_receive() (payload []int, result pg.ShmMqResult) {
	if h.consumePending > len(mq.ring)/4 {
		h.shm_mq_inc_bytes_read()
	}
	for h.expected == 0 || len(h.buffer) < h.expected {
		offset, count, result := h.shm_mq_receive_bytes(max(1, h.expected-len(h.buffer)))
		if result != pg.SHM_MQ_SUCCESS {
			return nil, result
		}
		h.consumePending += count
		if variant == giveBackEarly {
			h.shm_mq_inc_bytes_read()
		}
		for i := range count {
			if word := mq.ring[offset+i]; h.expected == 0 {
				h.expected = word
			} else {
				h.buffer = append(h.buffer, word)
			}
		}
	}
	payload, h.buffer, h.expected = h.buffer, nil, 0
	return payload, pg.SHM_MQ_SUCCESS
}

// shm_mq_receive_bytes finds needed words in the ring, or as many as lie before its end.
//
//mc:mirrors shm_mq.c:shm_mq_receive_bytes
func (h *receiveHandle) shm_mq_receive_bytes(needed int) (offset, count int, result pg.ShmMqResult) {
	size := len(mq.ring)
	for {
		written := mq.bytesWritten
		read := mq.bytesRead + h.consumePending
		used, offset := written-read, read%size
		if used >= needed || offset+used >= size {
			return offset, min(needed, size-offset), pg.SHM_MQ_SUCCESS
		}
		if mq.detached {
			if variant != noRecheck && written != mq.bytesWritten {
				continue
			}
			return 0, 0, pg.SHM_MQ_DETACHED
		}
		if h.consumePending > 0 && variant != noGiveBack {
			h.shm_mq_inc_bytes_read()
		}
		if nowait {
			return 0, 0, pg.SHM_MQ_WOULD_BLOCK
		}
		waitForData()
	}
}

//mc:mirrors shm_mq.c:shm_mq_inc_bytes_read
func (h *receiveHandle) shm_mq_inc_bytes_read() {
	mq.bytesRead += h.consumePending
	h.consumePending = 0
	pg.SetLatch(&sender.Latch)
}
