package pg

import "github.com/mc/mc/model"

// DSMPool is a fixed number of dynamic shared memory segments. What they contain is
// the model's own: an array, indexed by DSMSegment.Index.
type DSMPool struct {
	name      string
	segments  []dsmControl
	destroyed func(index int)
}

// dsmControl is a segment as all see it. It exists while anybody is attached.
type dsmControl struct {
	handle   int
	attached procSet
}

// DSMSegment is one process's mapping of a segment. Do not share it: pass its Handle.
type DSMSegment struct {
	pool          *DSMPool
	index, handle int
	// inTransaction means that the end of the transaction detaches it.
	inTransaction bool
	onDetach      *detachCallback
	older         *DSMSegment
}

type detachCallback struct {
	call  func()
	older *detachCallback
}

// handleSet is a set of segments' handles, one bit each.
type handleSet uint64

const maxDSMHandle = 63

var (
	dsmPools   []*DSMPool
	myMappings = model.NewStatic[*DSMSegment]("DSM segments", nil)
)

// NewDSMPool makes room for size segments at a time. destroyed, unless nil, runs in the
// step in which the last process leaves a segment: zero its contents there, so that a
// finished segment adds no states. Set-up only.
func NewDSMPool(name string, size int, destroyed func(index int)) *DSMPool {
	model.Require(size >= 0, "a DSM pool cannot have a negative size")
	pool := &DSMPool{name: name, segments: make([]dsmControl, size), destroyed: destroyed}
	dsmPools = append(dsmPools, pool)
	OnCrash(func() {
		for i := range pool.segments {
			pool.destroy(i)
		}
	})
	return pool
}

// InUse reports whether the segment at index exists. It is for properties.
func (pool *DSMPool) InUse(index int) bool { return pool.segments[index].attached != 0 }

// Handle returns the number, from 1 to 63, by which another process can attach.
func (seg *DSMSegment) Handle() int { return seg.handle }

// Index returns the segment's place in its pool.
func (seg *DSMSegment) Index() int { return seg.index }

// DSMCreate makes a segment and attaches to it. If the pool is full the run is left
// unchecked, since a server would have had room. One step.
func DSMCreate(pool *DSMPool) (seg *DSMSegment) {
	model.Atomic(func() {
		index, handle := pool.indexOf(0), unusedHandle()
		if index < 0 || handle > maxDSMHandle {
			model.Unchecked("dsm_create", "every segment of "+pool.name+" is in use: give pg.NewDSMPool a larger size")
		}
		pool.segments[index].handle = handle
		seg = pool.attach(index)
		model.Note("creates segment %d of %s", index, pool.name)
	})
	return seg
}

// DSMAttach maps a segment, or returns nil if everybody has left it. A handle that
// reached a background worker at its launch never names a later segment. One step.
func DSMAttach(pool *DSMPool, handle int) (seg *DSMSegment) {
	model.Atomic(func() {
		index := pool.indexOf(handle)
		if handle == 0 || index < 0 {
			model.Note("finds that its segment of %s is gone", pool.name)
			return
		}
		if pool.segments[index].attached&MyProc().bit() != 0 {
			misuse("attaches twice to one segment of " + pool.name)
		}
		seg = pool.attach(index)
		model.Note("attaches to segment %d of %s", index, pool.name)
	})
	return seg
}

// DSMPinMapping keeps a mapping that was made in a transaction past that transaction's
// end. It is not a step.
func DSMPinMapping(seg *DSMSegment) { seg.inTransaction = false }

// RegisterOnDSMDetach registers a callback that runs, newest first, when the caller
// leaves seg. It is not a step.
func RegisterOnDSMDetach(seg *DSMSegment, callback func()) {
	seg.onDetach = &detachCallback{call: callback, older: seg.onDetach}
}

// DSMDetach runs seg's callbacks, and then leaves it in one step. Exit does the same.
func DSMDetach(seg *DSMSegment) {
	model.Assert(seg.link() != nil, "DSMDetach of a segment that the caller has not mapped, or has left already")
	if seg.onDetach != nil {
		uninterrupted(seg.runCallbacks)
	}
	model.Atomic(func() {
		*seg.link() = seg.older
		seg.older = nil
		control := &seg.pool.segments[seg.index]
		control.attached &^= MyProc().bit()
		model.Note("leaves segment %d of %s", seg.index, seg.pool.name)
		if control.attached == 0 {
			seg.pool.destroy(seg.index)
			model.Note("it was the last, so the segment is destroyed")
		}
	})
}

func (seg *DSMSegment) runCallbacks() {
	for seg.onDetach != nil {
		call := seg.onDetach.call
		seg.onDetach = seg.onDetach.older
		call()
	}
}

func (seg *DSMSegment) cancel(callback *detachCallback) {
	for link := &seg.onDetach; *link != nil; link = &(*link).older {
		if *link == callback {
			*link = callback.older
			return
		}
	}
}

// link returns what points to seg in the caller's list, or nil.
func (seg *DSMSegment) link() **DSMSegment {
	for link := myMappings.Get(); *link != nil; link = &(*link).older {
		if *link == seg {
			return link
		}
	}
	return nil
}

func detachUnpinned() {
	for seg := *myMappings.Get(); seg != nil; {
		if seg.inTransaction {
			DSMDetach(seg)
			seg = *myMappings.Get()
		} else {
			seg = seg.older
		}
	}
}

func (pool *DSMPool) indexOf(handle int) int {
	for i := range pool.segments {
		if pool.segments[i].handle == handle {
			return i
		}
	}
	return -1
}

func (pool *DSMPool) attach(index int) *DSMSegment {
	control, mine := &pool.segments[index], myMappings.Get()
	control.attached |= MyProc().bit()
	*mine = &DSMSegment{pool: pool, index: index, handle: control.handle, inTransaction: IsTransactionState(), older: *mine}
	return *mine
}

func (pool *DSMPool) destroy(index int) {
	pool.segments[index] = dsmControl{}
	if pool.destroyed != nil {
		Unguarded(func() { pool.destroyed(index) })
	}
}

func myDSMHandles() (handles handleSet) {
	for seg := *myMappings.Get(); seg != nil; seg = seg.older {
		handles |= 1 << seg.handle
	}
	return handles
}

// unusedHandle is the smallest that no segment has and no worker may have been told.
// Unlike a counter, it lets endless restarts come back to the same state.
func unusedHandle() int {
	var used handleSet
	for _, pool := range dsmPools {
		for i := range pool.segments {
			used |= 1 << pool.segments[i].handle
		}
	}
	for _, pool := range pools {
		for i := range pool.Workers {
			used |= pool.Workers[i].dsmHandles
		}
	}
	handle := 1
	for used&(1<<handle) != 0 {
		handle++
	}
	return handle
}
