package emit

import (
	"fmt"
	"strings"

	"github.com/mc/mc/internal/c/ir"
)

// converted turns a value of one scalar type into another.
func (p *program) converted(value string, from, to *ir.Type) string {
	switch {
	case from == to, from.Kind == ir.Word && to.Kind == ir.Word:
		return value
	case to.Kind == ir.Pointer && from.Kind == ir.Word:
		return value + ".Pointer()"
	case to.Kind == ir.Pointer && to.IsUntyped():
		return p.boxedValue(value, from)
	case to.Kind == ir.Pointer:
		return p.unboxer(to) + "(" + p.boxedValue(value, from) + ")"
	case from.Kind == ir.Pointer:
		return "cmem.WordAt(" + value + ")"
	case from.Kind == ir.Word:
		return p.converted(value+".Number()", ir.Uint64, to)
	case to.Kind == ir.Word:
		return "cmem.WordOf(" + p.converted(value, from, ir.Uint64) + ")"
	case to.Kind == ir.Bool:
		return "(" + value + " != 0)"
	case from.Kind == ir.Bool:
		return "cmem.FromBool[" + p.goType(to) + "](" + value + ")"
	}
	return p.goType(to) + "(" + value + ")"
}

func (p *program) boxedValue(value string, t *ir.Type) string {
	switch {
	case t.IsUntyped():
		return value
	case p.isStepped(t):
		return value + ".Box()"
	}
	return "cmem.Box(" + value + ")"
}

func pointerTo(elem *ir.Type) *ir.Type { return &ir.Type{Kind: ir.Pointer, Elem: elem} }

// plain is a pointer as Go's own.
func (p *program) plain(value string, t *ir.Type) string {
	if p.isStepped(t) {
		return value + ".At()"
	}
	return value
}

// pointing is the pointer of type t for a Go pointer to an object that is in no array.
func (p *program) pointing(value string, t *ir.Type) string {
	if p.isStepped(t) {
		return "cmem.One(" + value + ")"
	}
	return value
}

// leading selects, from a pointer to a struct, the first member that has a type.
func (p *program) leading(value string, outer *ir.Type, chain []*ir.Field) string {
	value = p.plain(value, pointerTo(outer))
	for _, field := range chain {
		value, outer = value+"."+p.fieldName(outer, field), field.Type
	}
	return value
}

// unboxer names the function that makes a typed pointer of a void *, or traps.
func (p *program) unboxer(t *ir.Type) string {
	if p.unboxers[t.Elem] != "" {
		return p.unboxers[t.Elem]
	}
	name := p.global("_as_" + t.Elem.String())
	p.unboxers[t.Elem] = name
	p.pending = append(p.pending, func() {
		cases := []string{
			"case nil: return " + p.zero(t),
			"case " + p.goType(t) + ": return _v",
			fmt.Sprintf("case *cmem.Block: if _v.Typed == nil { %s; _v.Typed, _v.Old = %s, nil }; return %s(_v.Typed)", p.allocation(t, name), p.boxedValue("_p", t), name),
		}
		for _, outer := range p.boxed {
			if chain := outer.Leading(t.Elem); chain != nil {
				cases = append(cases, fmt.Sprintf("case %s: return %s", p.goType(pointerTo(outer)), p.pointing("&"+p.leading("_v", outer, chain), t)))
			}
		}
		p.printf("func %s(_v cmem.Void) %s {\nswitch _v := _v.(type) {\n%s\n}\n%s\n}\n", name, p.goType(t), strings.Join(cases, "\n"),
			trapCall("a cast to "+t.String(), "what it points at has another type"))
	})
	return name
}

// allocation declares _p, the object or array that the block _v becomes.
func (p *program) allocation(t *ir.Type, unboxer string) string {
	elem, tail := p.goType(t.Elem), t.Elem.Tail()
	var lines []string
	switch {
	case t.Elem.Size == 0 && tail == nil || t.Elem.Kind == ir.Function:
		lines = []string{"var _p " + p.goType(t), trapCall("an allocation", "its type has no size")}
	case tail != nil:
		lines = []string{"_p := " + p.pointing("new("+elem+")", t), "if _v.Old != nil { " + trapCall("realloc", "mc does not resize a flexible array") + " }"}
		if p.readFields[tail] {
			lines = append(lines, fmt.Sprintf("%s = make(%s, _v.Elements(%d, %d))",
				p.leading("_p", t.Elem, []*ir.Field{tail}), p.goType(tail.Type), tail.Offset, max(tail.Type.Elem.Size, 1)))
		}
	case p.isStepped(t):
		lines = []string{fmt.Sprintf("_p := cmem.Grown(%s(_v.Old), _v.Elements(0, %d))", unboxer, t.Elem.Size)}
	default:
		lines = []string{fmt.Sprintf("_v.Elements(%d, 1<<62)", t.Elem.Size), "_p := new(" + elem + ")", "if _v.Old != nil { *_p = *" + unboxer + "(_v.Old) }"}
	}
	key := trapCall("a key", t.Elem.String()+" does not begin with an integer")
	if t.Elem.Kind == ir.Int {
		key = fmt.Sprintf("*%s = %s(_v.Key)", p.plain("_p", t), elem)
	} else if t.Elem.Kind == ir.Struct && len(t.Elem.Fields) > 0 && t.Elem.Fields[0].Type.Kind == ir.Int {
		key = ""
		if first := t.Elem.Fields[0]; p.readFields[first] {
			key = fmt.Sprintf("%s = %s(_v.Key)", p.leading("_p", t.Elem, t.Elem.Fields[:1]), p.goType(first.Type))
		}
	}
	return strings.Join(append(lines, "if _v.Keyed { "+key+" }"), "; ")
}

// innermost is the function that gives every void * with one address the same form.
const innermost = "_innermost"

func (p *program) declareInnermost() {
	if !p.comparesUntyped {
		return
	}
	var cases []string
	for _, outer := range p.boxed {
		var deepest []*ir.Field
		for _, inner := range p.boxed {
			if chain := outer.Leading(inner); len(chain) > len(deepest) {
				deepest = chain
			}
		}
		if deepest != nil {
			member := p.pointing("&"+p.leading("_v.("+p.goType(pointerTo(outer))+")", outer, deepest), pointerTo(deepest[len(deepest)-1].Type))
			cases = append(cases, fmt.Sprintf("case %s: return %s\n", p.goType(pointerTo(outer)), member))
		}
	}
	p.printf("func %s(_v cmem.Void) cmem.Void {\n_v = cmem.Resolve(_v)\nswitch _v.(type) {\n%s}\nreturn _v\n}\n", innermost, strings.Join(cases, ""))
}
