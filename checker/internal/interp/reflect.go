package interp

import (
	"fmt"
	"slices"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/internal/runtime/intrinsic"
)

// reflect carries out what the stand-in for fmt needs to look inside a value. It
// reports false if the instruction has to wait for the next step.
func (m *Machine) reflect(in *code.Instr, r []code.Value) bool {
	a, b := m.get(r, in.A), m.get(r, in.B)
	switch code.Intrinsic(in.N) {
	case code.InShapeOf:
		r[in.Dst] = code.Int(int(m.shapeOf(a)))
	case code.InParts:
		parts, ok := m.parts(a)
		if !ok {
			return false
		}
		slice, leaves := m.newSlice(in.Type.Elem, len(parts), len(parts))
		copy(leaves, parts)
		r[in.Dst] = slice
	case code.InFieldName:
		r[in.Dst] = m.newString(m.typeOf(a).Fields[b.N].Name)
	case code.InTypeName:
		r[in.Dst] = m.newString(typeName(m.typeOf(a)))
	case code.InFormat:
		r[in.Dst] = m.newString(m.format(m.text(a), b))
	case code.InSourceName:
		r[in.Dst] = (code.Value{})
		if m.quiet > 0 && !a.IsZero() {
			r[in.Dst] = m.newString(m.sourceName(m.unbox(a)[0], m.typeOf(a)))
		}
	}
	return true
}

func (vs *values) shapeOf(v code.Value) intrinsic.Shape {
	t := vs.typeOf(v)
	if t == nil {
		return intrinsic.ShapeNil
	}
	switch t.Class {
	case code.Boolean:
		return intrinsic.ShapeBool
	case code.Integer:
		return intrinsic.ShapeInt
	case code.Text:
		return intrinsic.ShapeString
	case code.Slice, code.Array:
		if t.Elem.Bits == 8 && !t.Elem.Signed {
			return intrinsic.ShapeBytes
		}
		return intrinsic.ShapeList
	case code.Struct:
		return intrinsic.ShapeStruct
	case code.Map:
		return intrinsic.ShapeMap
	case code.Pointer:
		composite := []code.Class{code.Struct, code.Array, code.Slice, code.Map}
		if !vs.unbox(v)[0].IsZero() && slices.Contains(composite, t.Elem.Class) {
			return intrinsic.ShapePointer
		}
	}
	return intrinsic.ShapeOpaque
}

// parts boxes the components of an interface's value.
func (m *Machine) parts(v code.Value) (parts []code.Value, ok bool) {
	t, leaves := m.typeOf(v), m.unbox(v)
	pattern := []*code.Type{t.Elem}
	switch p := leaves[0]; t.Class {
	case code.Struct:
		pattern = nil
		for _, field := range t.Fields {
			pattern = append(pattern, field.Type)
		}
	case code.Array:
		leaves = leaves[:t.Len*t.Elem.Size]
	default:
		size := p.Extent()
		if t.Class == code.Slice {
			size = p.Length()
		}
		if m.isVolatile(p, size) && !m.mayStep() {
			return nil, false
		}
		leaves = m.read(p, size)
		if t.Class == code.Map {
			leaves, pattern = m.entries(p), []*code.Type{t.Key, t.Elem}
		}
	}
	for i := 0; len(leaves) > 0 && len(pattern) > 0; i++ {
		of := pattern[i%len(pattern)]
		part := leaves[0]
		if of.Class != code.Interface {
			part = m.newBox(int64(of.ID), leaves[:of.Size]...)
		}
		parts, leaves = append(parts, part), leaves[of.Size:]
	}
	return parts, true
}

func (vs *values) format(directive string, v code.Value) string {
	t := vs.typeOf(v)
	if t == nil {
		return fmt.Sprintf(directive, nil)
	}
	switch leaf := vs.unbox(v)[0]; {
	case t.Class == code.Boolean:
		return fmt.Sprintf(directive, leaf.N != 0)
	case t.Class == code.Text:
		return fmt.Sprintf(directive, vs.text(leaf))
	case t.Class == code.Integer && t.Signed:
		return fmt.Sprintf(directive, leaf.N)
	case t.Class == code.Integer:
		return fmt.Sprintf(directive, uint64(leaf.N))
	case leaf.IsZero():
		return fmt.Sprintf(directive, (*int)(nil))
	}
	return "0xc000000000"
}

// typeName spells a type as %T does.
func typeName(t *code.Type) string {
	if t == nil {
		return "<nil>"
	}
	return code.TypeName(t.Go)
}
