package parallel

import (
	"strconv"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
)

// A segment has the worker's queue and then its error queue.
const queuesEach = 2

type queueEnd = pg.ShmMqHandle[string]

// errorRoute is where a worker's error goes.
type errorRoute struct {
	queue  *queueEnd
	leader int
}

var (
	//mc:c mc_clear_segment
	ClearSegment func(index int)

	segments     *pg.DSMPool
	queues       []*pg.ShmMq[string]
	myErrorRoute = model.NewStatic("error queue", errorRoute{})
)

func startSegments(options Options) {
	for i := range options.Segments {
		queues = append(queues,
			pg.NewShmMqForHandles[string]("the queue of segment "+strconv.Itoa(i), options.QueueCapacity+1),
			pg.NewShmMqForHandles[string]("the error queue of segment "+strconv.Itoa(i), 1))
	}
	segments = pg.NewDSMPool("parallel apply", options.Segments, func(index int) {
		adapters.Observe(func() { ClearSegment(index) })
		for _, q := range queues[index*queuesEach:][:queuesEach] {
			pg.ShmMqDestroy(q)
		}
	})
}

func segment(mapping adapters.Opaque) *pg.DSMSegment {
	seg, _ := mapping.(*pg.DSMSegment) // nil for NULL
	return seg
}

// CreateSegment returns the caller's mapping.
//
//mc:c mc_create_segment
func CreateSegment() adapters.Opaque { return pg.DSMCreate(segments) }

// AttachSegment returns nil if everybody has left it.
//
//mc:c mc_attach_segment
func AttachSegment(handle int) adapters.Opaque {
	if seg := pg.DSMAttach(segments, handle); seg != nil {
		return seg
	}
	return nil
}

// DetachSegment also detaches from its queues.
//
//mc:c dsm_detach
func DetachSegment(mapping adapters.Opaque) { pg.DSMDetach(segment(mapping)) }

// PinMapping keeps it past the transaction's end.
//
//mc:c dsm_pin_mapping
func PinMapping(mapping adapters.Opaque) { pg.DSMPinMapping(segment(mapping)) }

// SegmentHandle is what another process attaches by.
//
//mc:c mc_segment_handle
func SegmentHandle(mapping adapters.Opaque) int { return segment(mapping).Handle() }

// SegmentIndex says which contents are the segment's.
//
//mc:c mc_segment_index
func SegmentIndex(mapping adapters.Opaque) int { return segment(mapping).Index() }

// SetEnd makes the caller a queue's sender or receiver.
//
//mc:c mc_set_queue_end
func SetEnd(queue int, sender bool) {
	if sender {
		pg.ShmMqSetSender(queues[queue], pg.MyProc())
	} else {
		pg.ShmMqSetReceiver(queues[queue], pg.MyProc())
	}
}

// AttachQueue returns the caller's handle.
//
//mc:c mc_attach_queue
func AttachQueue(queue int, mapping, worker adapters.Opaque) adapters.Opaque {
	handle, _ := worker.(*pg.BackgroundWorker) // nil for NULL
	return pg.ShmMqAttach(queues[queue], segment(mapping), handle)
}

// DetachQueue gives a handle up.
//
//mc:c shm_mq_detach
func DetachQueue(end adapters.Opaque) { end.(*queueEnd).Detach() }

// Send returns a pg.ShmMqResult, whose first three values are the C's.
//
//mc:c mc_send
func Send(end adapters.Opaque, message string, nowait bool) int {
	return int(end.(*queueEnd).Send(message, nowait))
}

// Receive returns the result as a digit, and then the message. One that is garbled is nonsense to the C.
//
//mc:c mc_receive_from_queue
func Receive(end adapters.Opaque, nowait bool) string {
	message, result := end.(*queueEnd).Receive(nowait)
	if result == pg.SHM_MQ_GARBLED {
		message, result = "?", pg.SHM_MQ_SUCCESS
	}
	return strconv.Itoa(int(result)) + message
}

// RedirectErrors sends the caller's errors to a queue until it leaves the segment.
//
//mc:c pq_redirect_to_shm_mq
func RedirectErrors(mapping, end adapters.Opaque) {
	myErrorRoute.Get().queue = end.(*queueEnd)
	pg.RegisterOnDSMDetach(segment(mapping), func() { *myErrorRoute.Get() = errorRoute{} })
}

// SetLeader says whom to signal after each of them.
//
//mc:c pq_set_parallel_leader
func SetLeader(pid int) { myErrorRoute.Get().leader = pid }

// reportError does what pqmq.c does with an ErrorResponse. It is the queue's only message, so it fits.
func reportError() {
	route := *myErrorRoute.Get()
	if route.queue == nil {
		return
	}
	route.queue.Send("E", true)
	if route.leader != 0 {
		SignalLeader(route.leader)
	}
}

// SegmentsInUse counts those that somebody is attached to. It is for properties.
func SegmentsInUse() (count int) {
	for index := range len(queues) / queuesEach {
		if segments.InUse(index) {
			count++
		}
	}
	return count
}
