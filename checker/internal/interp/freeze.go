package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// role is how an object's leaves relate to its type.
type role uint8

const (
	single   role = iota // one value of the type
	elements             // the array behind a slice of the type
	entries              // the leaf that holds the entries of a map type
)

// origin is what set-up knows of an object.
type origin struct {
	of   *code.Type
	role role
	// name is the variable that the object is, if any, declared in function in.
	name string
	in   *code.Func
	// perProcess marks a model.Static.
	perProcess bool
}

// region is a global or an object of set-up, as a run of cells.
type region struct {
	origin
	start, size int
	// path is the expression that traces name it by.
	path string
}

// freeze turns the objects that outlive set-up into cells, in order of allocation.
func (m *Machine) freeze() {
	sys := m.sys
	roots := make([]*code.Value, 0, len(m.cells))
	for i := range m.cells {
		roots = append(roots, &m.cells[i])
	}
	for i := range sys.Processes {
		roots = append(roots, &sys.Processes[i].body)
	}
	for i := range sys.Properties {
		roots = append(roots, &sys.Properties[i].Condition.fn, &sys.Properties[i].Trigger.fn)
	}
	for i := range sys.guards {
		roots = append(roots, &sys.guards[i].data, &sys.guards[i].allowed)
	}
	for _, root := range roots {
		m.publish([]code.Value{*root})
	}
	places := m.layOutObjects()
	relocate := func(v *code.Value) {
		switch v.Kind {
		case code.Ref:
			*v = code.Value{Kind: code.Static}.Window(places[v.Obj]+v.Offset(), v.Extent(), v.Length())
		case code.Box:
			v.Obj = ^int32(places[v.Obj])
		}
	}
	for _, root := range roots {
		relocate(root)
	}
	sys.cells = slices.Clone(m.cells)
	for id, o := range m.objects {
		if !o.shared {
			continue
		}
		leaves := slices.Clone(o.leaves)
		for i := range leaves {
			relocate(&leaves[i])
		}
		if m.setUp.origins[id].of == nil {
			sys.boxes = append(sys.boxes, leaves)
		} else {
			sys.cells = append(sys.cells, leaves...)
		}
	}
	for _, s := range m.strings.texts {
		sys.strings.add(s, int64(len(sys.strings.texts)))
	}
	for _, r := range sys.regions {
		for len(sys.mayRefer) < r.start+r.size {
			sys.mayRefer = appendMayRefer(sys.mayRefer, r.of)
		}
	}
	sys.markStatics()
	sys.nameRegions()
	sys.markGuarded()
}

// layOutObjects returns each surviving object's first cell, or its number as a box.
func (m *Machine) layOutObjects() []int {
	sys := m.sys
	for _, g := range sys.Program.Globals {
		sys.regions = append(sys.regions, region{origin: origin{of: g.Type, name: g.Name}, start: g.Offset, size: g.Type.Size})
	}
	places, cells, boxes := make([]int, len(m.objects)), len(m.cells), 0
	for id, o := range m.objects {
		switch from := m.setUp.origins[id]; {
		case !o.shared:
		case from.of == nil:
			places[id] = boxes
			boxes++
		default:
			places[id] = cells
			sys.regions = append(sys.regions, region{origin: from, start: cells, size: len(o.leaves)})
			cells += len(o.leaves)
		}
	}
	if cells > code.MaxLeaves {
		m.refuse("set-up leaves %d cells of shared state: the limit is %d", cells, code.MaxLeaves)
	}
	return places
}

func appendMayRefer(flags []bool, t *code.Type) []bool {
	switch {
	case t.Class == code.Struct && len(t.Fields) > 0:
		for _, field := range t.Fields {
			flags = appendMayRefer(flags, field.Type)
		}
	case t.Class == code.Array && t.Len > 0:
		for range t.Len {
			flags = appendMayRefer(flags, t.Elem)
		}
	default:
		flags = append(flags, t.Class > code.Text)
	}
	return flags
}
