package interp

import (
	"github.com/mc/mc/checker/internal/code"
)

// values is the lowest layer of a machine: the objects and strings of one run, and
// what can be done with them alone. It knows nothing of states, processes or steps.
type values struct {
	sys       *System
	constants []code.Value
	// setUp is non-nil while set-up runs.
	setUp *setUp
	// run is told when a limit is passed, since only it knows where that was.
	run interface {
		refuse(format string, args ...any)
		activity() string
	}
	// fuel is the number of instructions left.
	fuel int

	objects   []object
	arena     []code.Value
	free      int
	allocated int
	strings   stringTable
	// lastFound is where a key was last found in some map: a hint, which is checked.
	lastFound int
}

// object is a run of leaves made since set-up.
type object struct {
	leaves []code.Value
	shared bool
	// absent is set until the annex that holds its leaves is opened.
	absent bool
	// home is the slot in whose annex it was found, or 0, and ordinal its number there.
	home, ordinal int32
	// The rest belongs to the encoder.
	mark      uint64
	low, high int32
	number    int32
	owner     int32
}

const arenaLeaves = 1 << 13

func (vs *values) dropObjects() {
	vs.objects, vs.free, vs.allocated = vs.objects[:0], 0, 0
	vs.strings.reset()
}

// allocate makes an object of zero leaves, which never move.
func (vs *values) allocate(size int) (int32, []code.Value) {
	leaves := vs.newLeaves(size)
	if vs.setUp != nil {
		vs.setUp.origins = append(vs.setUp.origins, origin{})
	}
	vs.objects = append(vs.objects, object{leaves: leaves})
	return int32(len(vs.objects) - 1), leaves
}

func (vs *values) newLeaves(size int) []code.Value {
	if size > code.MaxLeaves {
		vs.run.refuse("this allocation is too large: one value is limited to %d cells", code.MaxLeaves)
	}
	vs.charge(size + 3)
	var leaves []code.Value
	if size > arenaLeaves/4 {
		leaves = make([]code.Value, size)
	} else {
		if vs.free+size > len(vs.arena) {
			vs.arena, vs.free = make([]code.Value, min(2*len(vs.arena)+size+64, arenaLeaves)), 0
		}
		leaves = vs.arena[vs.free : vs.free+size : vs.free+size]
		vs.free += size
		clear(leaves)
	}
	return leaves
}

func (vs *values) charge(leaves int) {
	vs.allocated += leaves
	if vs.allocated > maxAllocated {
		vs.run.refuse("%s allocates more than %d cells: is there a loop that never ends?", vs.run.activity(), maxAllocated)
	}
}

// newObject returns a window on all of a new object, made of elements of type t.
func (vs *values) newObject(size int, t *code.Type, role role) (code.Value, []code.Value) {
	id, leaves := vs.allocate(size)
	if vs.setUp != nil {
		vs.setUp.origins[id] = origin{of: t, role: role}
	}
	return code.Value{Kind: code.Ref, Obj: id}.Window(0, size, 0), leaves
}

func (vs *values) newBox(n int64, leaves ...code.Value) code.Value {
	id, contents := vs.allocate(len(leaves))
	copy(contents, leaves)
	return code.Value{Kind: code.Box, N: n, Obj: id}
}

// unbox returns a box's leaves, and none for any other value.
func (vs *values) unbox(v code.Value) []code.Value {
	switch {
	case v.Kind != code.Box:
		return nil
	case v.Obj < 0:
		return vs.sys.boxes[^v.Obj]
	}
	return vs.objects[v.Obj].leaves
}

func (vs *values) isShared(p code.Value) bool {
	return p.Kind == code.Static && !vs.sys.isStatic(p.Offset()) || p.Kind == code.Ref && vs.objects[p.Obj].shared
}

// publish makes every object that values reach shared, for good.
func (vs *values) publish(values []code.Value) {
	for _, v := range values {
		if (v.Kind == code.Ref || v.Kind == code.Box && v.Obj >= 0) && !vs.objects[v.Obj].shared {
			vs.objects[v.Obj].shared = true
			vs.publish(vs.objects[v.Obj].leaves)
		}
	}
}
