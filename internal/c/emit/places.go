package emit

import (
	"slices"

	"github.com/mc/mc/internal/c/ir"
)

// access is what is about to be done with a place.
type access uint8

const (
	reading access = iota
	writing
	// updating is both, and also stands for taking the address.
	updating
)

// place returns e as a Go expression that can be assigned to.
func (f *function) place(e *ir.Expr, how access) string {
	switch e.Op {
	case ir.Variable:
		return f.variable(e, how)
	case ir.Deref:
		return "(*" + f.plain(f.value(e.Args[0]), e.Args[0].Type) + ")"
	case ir.Member:
		return f.member(e, how)
	case ir.Index:
		array, index := f.place(e.Args[0], how), f.value(e.Args[1])
		if i := e.Args[1]; i.Op == ir.Const && i.Value >= uint64(max(e.Args[0].Type.Len, 0)) {
			index = "cmem.Index(" + index + ")"
		}
		return array + "[" + index + "]"
	case ir.Fresh:
		f.beginLife(e.Pos, e.Var)
		for _, assignment := range e.Args {
			f.effect(assignment)
		}
		return "(*" + f.local(e.Var) + ")"
	}
	value := f.value(e)
	copied := f.keep(e.Pos, "*"+f.goType(e.Type), "new("+f.goType(e.Type)+")")
	f.emit(e.Pos, "*%s = %s", copied, value)
	return "(*" + copied + ")"
}

func (f *function) variable(e *ir.Expr, how access) string {
	v := e.Var
	switch {
	case v.Storage == ir.Shared:
		return f.globalNames[v]
	case v.Storage == ir.Private:
		if v.Volatile && f.in.BeforeVolatile != "" {
			f.emit(e.Pos, "%s()", f.in.BeforeVolatile)
		}
		return "(*" + f.globalNames[v] + ")"
	case inMemory(v):
		return "(*" + f.local(v) + ")"
	}
	name := f.local(v)
	if flag := f.setFlags[v]; flag != "" && how == writing {
		f.emit(e.Pos, "%s = true", flag)
	} else if flag != "" {
		f.emit(e.Pos, "if !%s { %s }", flag, trapCall(v.Name, "it is read before it has a value"))
	}
	return name
}

func (f *function) member(e *ir.Expr, how access) string {
	of := e.Args[0]
	whole, name := f.place(of, how), f.fieldName(of.Type, e.Field)
	if of.Type.Kind != ir.Union {
		return whole + "." + name
	}
	union, number := f.keep(e.Pos, "*"+f.goType(of.Type), "&"+whole), 1+slices.Index(of.Type.Fields, e.Field)
	if how != writing {
		f.emit(e.Pos, "cmem.Active(%s.%s, %d, %q)", union, unionTag, number, e.Field.Name)
	}
	if how != reading {
		f.emit(e.Pos, "if %s.%s != %d { *%[1]s = %[4]s{%[2]s: %[3]d} }", union, unionTag, number, f.goType(of.Type))
	}
	return union + "." + name
}

// address returns the pointer e, which is an Address or a Decay. With inArray it
// is a cmem.Ptr, whatever its type's other pointers are.
func (f *function) address(e *ir.Expr, inArray bool) string {
	array, index := e.Args[0], "0"
	switch place := e.Args[0]; {
	case e.Op == ir.Decay:
	case place.Op == ir.Index:
		array, index = place.Args[0], f.value(place.Args[1])
	case inArray:
		return "cmem.One(&" + f.place(place, updating) + ")"
	default:
		return "(&" + f.place(place, updating) + ")"
	}
	if inArray {
		return "cmem.In(" + f.place(array, updating) + "[:], " + index + ")"
	}
	return "cmem.Element(" + f.place(array, updating) + "[:], " + index + ")"
}

// span returns any typed pointer as a cmem.Ptr.
func (f *function) span(e *ir.Expr) string {
	switch {
	case e.Op == ir.Address || e.Op == ir.Decay:
		return f.address(e, true)
	case f.isStepped(e.Type):
		return f.value(e)
	}
	return "cmem.One(" + f.value(e) + ")"
}

func (f *function) assign(e *ir.Expr, wanted bool) string {
	place, dropped := e.Args[0], f.dropped(e.Args[0])
	if dropped && !wanted {
		f.effect(ir.Then(e.Pos, ir.Effects(e.Args[1]), ir.Effects(place)))
		return ""
	}
	// The value comes first, since finding the place may change a union.
	value := f.keep(e.Pos, f.goType(e.Type), f.value(e.Args[1]))
	if dropped {
		f.effect(ir.Effects(place))
	} else {
		f.emit(e.Pos, "%s = %s", f.place(place, writing), value)
	}
	return value
}

func (f *function) update(e *ir.Expr) string {
	t, place := f.goType(e.Type), f.place(e.Args[0], updating)
	if e.Args[0].Op != ir.Variable {
		place = "(*" + f.keep(e.Pos, "*"+t, "&"+place) + ")"
	}
	outer := f.old
	defer func() { f.old = outer }()
	f.old = place // read late, after any call on the right side
	if e.Op == ir.PostUpdate {
		f.old = f.keep(e.Pos, t, place)
	}
	updated := f.keep(e.Pos, t, f.value(e.Args[1]))
	f.emit(e.Pos, "%s = %s", place, updated)
	if e.Op == ir.PostUpdate {
		return f.old
	}
	return updated
}
