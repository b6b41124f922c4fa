package interp

import (
	"fmt"
	"go/token"
	"go/types"
	"sort"
	"strings"

	"github.com/mc/mc/checker/internal/code"
)

// namer gives each region the shortest path to it from the most telling root:
// Model's variables and its package's, then what processes and properties
// capture, and only then a library's variables.
type namer struct {
	*System
	printer *Machine
	taken   map[string]bool
	queue   []*region
	// closures holds those met in cells, whose captures are named last.
	closures []code.Value
	opened   map[int32]bool
	// inLibrary is true once the model has named all that it can.
	inLibrary bool
}

func (s *System) nameRegions() {
	n := &namer{System: s, printer: s.NewMachine(make([]bool, len(s.cells)), false), taken: map[string]bool{}, opened: map[int32]bool{}}
	globals := s.Program.Globals
	for i := range s.regions {
		if r := &s.regions[i]; r.perProcess {
			n.name(r, r.name)
		}
	}
	for i := range s.regions {
		if r := &s.regions[i]; i < len(globals) && globals[i].Own || r.in == s.Program.Model && r.name != "" {
			n.name(r, r.name)
		}
	}
	n.spread()
	for _, p := range s.Processes {
		n.open(p.body, p.Name, code.Own)
	}
	for _, p := range s.Properties {
		n.open(p.Condition.fn, p.Name, code.Own)
		n.open(p.Trigger.fn, p.Name, code.Own)
	}
	n.openClosures(code.Own)
	n.nameAfterProcesses()
	n.inLibrary = true
	for i := range globals {
		n.name(&s.regions[i], globals[i].Name)
	}
	n.spread()
	for _, p := range s.Processes {
		n.open(p.body, p.Name, code.Wrapper)
	}
	n.openClosures(code.Wrapper)
	for i := range s.regions {
		if label := n.label(&s.regions[i]); label != "" {
			n.name(&s.regions[i], "*"+label)
		}
	}
	n.spread()
	for i := range s.regions {
		r := &s.regions[i]
		if r.name == "" {
			r.name = types.TypeString(r.of.Go, func(*types.Package) string { return "" })
		}
		n.name(r, r.name)
		n.spread()
	}
}

// nameAfterProcesses gives a struct that begins with a process's ID, and that the
// model has not named, the name of that process.
func (n *namer) nameAfterProcesses() {
	for i := range n.regions {
		r := &n.regions[i]
		if r.role != single || r.of.Class != code.Struct || len(r.of.Fields) == 0 || !r.of.Fields[0].Type.IsProcess {
			continue
		}
		if id := n.cells[r.start].N; id >= 0 && id < int64(len(n.Processes)) && !n.taken[n.Processes[id].Name] {
			n.name(r, "*"+n.Processes[id].Name)
		}
	}
	n.spread()
}

// label is what a struct whose first field is "name" calls itself: that string, or
// the name of what that pointer leads to. It is "" for any other region.
func (n *namer) label(r *region) string {
	if r.role != single || r.of.Class != code.Struct || len(r.of.Fields) == 0 || r.of.Fields[0].Name != "name" {
		return ""
	}
	switch v, t := n.cells[r.start], r.of.Fields[0].Type; t.Class {
	case code.Text:
		text := n.printer.text(v)
		if text != "" && !token.IsIdentifier(text) {
			return "(" + text + ")"
		}
		return text
	case code.Pointer:
		if v.Kind == code.Static && n.regionOf(v.Offset()).path != "" {
			path, _ := n.regionOf(v.Offset()).locate(v.Offset(), t.Elem)
			return strings.TrimLeft(path, "*")
		}
	default:
	}
	return ""
}

func (n *namer) name(r *region, path string) { n.assign(r, path, false) }

func (n *namer) assign(r *region, path string, borrowed bool) {
	if r.path != "" {
		return
	}
	r.path = path
	// A slice's elements and a map's entries go by the name of what holds them.
	for i := 2; n.taken[r.path] && !borrowed; i++ {
		r.path = fmt.Sprintf("%s#%d", path, i)
		if i > 100 { // beyond a reader's counting, any unique number will do
			r.path = fmt.Sprintf("%s@%d", path, r.start)
		}
	}
	n.taken[r.path] = true
	n.queue = append(n.queue, r)
}

// spread names what the newly named regions refer to, breadth first.
func (n *namer) spread() {
	for ; len(n.queue) > 0; n.queue = n.queue[1:] {
		r := n.queue[0]
		if r.role == entries {
			width := r.of.Key.Size + r.of.Elem.Size
			for all := n.printer.unbox(n.cells[r.start]); len(all) > 0; all = all[width:] {
				n.follow(all[r.of.Key.Size:], r.of.Elem, r.path+"["+n.printer.show(all, r.of.Key)+"]")
			}
			continue
		}
		for cell := r.start; cell < r.start+r.size; cell++ {
			if kind := n.cells[cell].Kind; kind == code.Static || kind == code.Box {
				path, t := r.locate(cell, nil)
				n.follow(n.cells[cell:], t, path)
			}
		}
	}
}

// follow names the regions that a value, itself called path, refers to as a whole.
func (n *namer) follow(leaves []code.Value, t *code.Type, path string) {
	const longestPath = 200
	switch v := leaves[0]; {
	case len(path) > longestPath:
	case t.Class == code.Struct:
		for _, field := range t.Fields {
			n.follow(leaves[field.Offset:], field.Type, selector(path, "."+field.Name))
		}
	case t.Class == code.Function:
		n.closures = append(n.closures, v)
	case t.Class == code.Interface && !v.IsZero() && !n.opened[v.Obj]:
		n.opened[v.Obj] = true
		n.follow(n.printer.unbox(v), n.printer.typeOf(v), path)
	case v.Kind == code.Static && t.Class != code.Array:
		r := n.regionOf(v.Offset())
		if t.Class == code.Pointer && r.of == t.Elem && r.role == single {
			if label := n.label(r); label != "" && n.inLibrary && strings.HasSuffix(path, "]") {
				path = label // its place in a library's list means nothing to a reader
			}
			n.name(r, "*"+path)
		} else if t.Class != code.Pointer && r.start == v.Offset() && (r.role != single || r.of.Elem == t.Elem) {
			n.assign(r, path, true)
		}
	}
}

// open names the variables that a closure captures, if its code is at least as
// near to the model as origin.
func (n *namer) open(closure code.Value, owner string, origin code.Origin) {
	if closure.Kind != code.Box || n.opened[closure.Obj] {
		return
	}
	fn, leaves := n.Program.Funcs[closure.N], n.printer.unbox(closure)
	if fn.Origin > origin && fn.Origin != code.Wrapper {
		// A library's closure may wrap one of the model's.
		for _, capture := range fn.Captures {
			if v := leaves[capture.Offset]; v.Kind == code.Static && capture.Type.Elem != nil && capture.Type.Elem.Class == code.Function && owner != "" {
				n.closures = append(n.closures, n.cells[v.Offset()])
			}
		}
		return
	}
	n.opened[closure.Obj] = true
	for _, capture := range fn.Captures {
		name, v := capture.Name, leaves[capture.Offset]
		if owner != "" && (strings.HasSuffix(owner, "]") || n.taken[name] || n.taken["*"+name]) {
			name = owner + "." + name
		}
		if fn.Origin == code.Wrapper {
			n.follow(leaves[capture.Offset:], capture.Type, name)
		} else if v.Kind == code.Static {
			n.name(n.regionOf(v.Offset()), name)
		}
	}
	n.spread()
}

func (n *namer) openClosures(origin code.Origin) {
	for i := 0; i < len(n.closures); i++ {
		n.open(n.closures[i], "", origin)
	}
}

func (s *System) regionOf(cell int) *region {
	return &s.regions[sort.Search(len(s.regions), func(i int) bool { return s.regions[i].start > cell })-1]
}

// selector extends a path as Go does, following a pointer silently.
func selector(path, suffix string) string { return strings.TrimLeft(path, "*") + suffix }

// locate descends to the value of type want that starts at a cell, or else to the cell.
func (r *region) locate(cell int, want *code.Type) (string, *code.Type) {
	path, t, offset := r.path, r.of, cell-r.start
	if r.role == elements {
		path, offset = selector(path, fmt.Sprintf("[%d]", offset/t.Size)), offset%t.Size
	}
	for t != want || offset > 0 {
		switch {
		case t.Class == code.Array && t.Len > 0:
			t = t.Elem
			path, offset = selector(path, fmt.Sprintf("[%d]", offset/t.Size)), offset%t.Size
		case t.Class == code.Struct && len(t.Fields) > 0:
			i := sort.Search(len(t.Fields), func(i int) bool { return t.Fields[i].Offset > offset }) - 1
			field := t.Fields[i]
			if !t.Go.Underlying().(*types.Struct).Field(i).Embedded() || field.Type.Class != code.Struct || field.Type == want || shadows(t, field.Type) {
				path = selector(path, "."+field.Name)
			}
			t, offset = field.Type, offset-field.Offset
		default:
			return path, t
		}
	}
	return path, t
}

// shadows reports whether promoting an embedded struct's fields could give two
// cells one name.
func shadows(outer, embedded *code.Type) bool {
	for _, field := range embedded.Fields {
		if _, index, _ := types.LookupFieldOrMethod(outer.Go, false, fieldPackage(embedded), field.Name); len(index) != 2 {
			return true
		}
	}
	return len(embedded.Fields) == 0
}

func fieldPackage(t *code.Type) *types.Package {
	return t.Go.Underlying().(*types.Struct).Field(0).Pkg()
}

// CellName returns the source expression for a cell, such as slots[0].inUse.
func (s *System) CellName(cell int) string {
	cell = s.plainCell(cell)
	r := s.regionOf(cell)
	path, _ := r.locate(cell, nil)
	return path
}

// IsMapEntries reports whether a cell holds a map's entries. It has the same name
// as the variable that holds the map.
func (s *System) IsMapEntries(cell int) bool { return s.regionOf(cell).role == entries }
