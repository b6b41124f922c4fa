package emit

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/c/ir"
)

// unionTag is the field that says which of a union's members was written last, counting from 1.
const unionTag = "_member"

func (p *program) goType(t *ir.Type) string {
	switch {
	case t.Kind == ir.Bool:
		return "bool"
	case t.Kind == ir.Word:
		return "cmem.Word"
	case t.Kind == ir.Int && t.Name == "":
		return plainInteger(t)
	case t.Kind == ir.Int, t.IsRecord():
		return p.named(t)
	case t.IsUntyped():
		return "cmem.Void"
	case p.isStepped(t):
		return "cmem.Ptr[" + p.goType(t.Elem) + "]"
	case t.Kind == ir.Pointer:
		return "*" + p.goType(t.Elem)
	case t.Kind == ir.Array && t.Len == ir.Flexible:
		return "[]" + p.goType(t.Elem)
	case t.Kind == ir.Array:
		return fmt.Sprintf("[%d]%s", t.Len, p.goType(t.Elem))
	case t.Kind == ir.Function:
		var params []string
		for _, param := range t.Params {
			params = append(params, p.goType(param))
		}
		return "func(" + strings.Join(params, ", ") + ")" + p.result(t)
	}
	return "struct{}"
}

func (p *program) result(function *ir.Type) string {
	if function.Elem == ir.VoidType {
		return ""
	}
	return " " + p.goType(function.Elem)
}

func plainInteger(t *ir.Type) string {
	if t.Signed {
		return fmt.Sprint("int", 8*t.Size)
	}
	return fmt.Sprint("uint", 8*t.Size)
}

// isStepped reports whether t is a pointer that knows its array.
func (p *program) isStepped(t *ir.Type) bool {
	return t.Kind == ir.Pointer && !t.IsUntyped() && p.stepped[t.Elem]
}

func (p *program) named(t *ir.Type) string {
	if p.typeNames[t] != "" {
		return p.typeNames[t]
	}
	p.typeNames[t] = p.global(t.Name)
	if t.Kind == ir.Int {
		p.pending = append(p.pending, func() { p.declareEnum(t) })
		return p.typeNames[t]
	}
	fields := newScope(nil)
	fields.taken[unionTag] = true
	for _, field := range t.Fields {
		name := identifier(field.Name)
		for fields.has(name) {
			name += "_"
		}
		fields.taken[name] = true
		p.fieldNames[field] = name
	}
	p.pending = append(p.pending, func() { p.declareRecord(t) })
	return p.typeNames[t]
}

func (p *program) fieldName(of *ir.Type, field *ir.Field) string {
	p.named(of)
	return p.fieldNames[field]
}

// declareEnum gives traces the names of the values.
func (p *program) declareEnum(t *ir.Type) {
	p.printf("type %s %s\n", p.typeNames[t], plainInteger(t))
	for _, e := range t.Enumerators {
		p.printf("const %s = %s\n", p.names.claim(e.Name, nil), p.constant(t, e.Value))
	}
}

func (p *program) declareRecord(t *ir.Type) {
	var fields []string
	for _, field := range t.Fields {
		if p.readFields[field] {
			fields = append(fields, p.fieldNames[field]+" "+p.goType(field.Type))
		}
	}
	// Objects of no size would have no addresses of their own.
	if t.Kind == ir.Union || len(fields) == 0 {
		fields = append(fields, unionTag+" int32")
	}
	p.printf("type %s struct { %s }\n", p.typeNames[t], strings.Join(fields, "; "))
}

func (p *program) constant(t *ir.Type, value uint64) string {
	switch {
	case t.Kind == ir.Bool:
		return strconv.FormatBool(value != 0)
	case t.Kind == ir.Word && value != 0:
		return fmt.Sprintf("cmem.WordOf(%d)", value)
	case t.Kind == ir.Int && t.Signed:
		return fmt.Sprintf("%s(%d)", p.goType(t), int64(value))
	case t.Kind == ir.Int:
		return fmt.Sprintf("%s(%d)", p.goType(t), value)
	case t.Kind == ir.Pointer && !p.isStepped(t):
		return "(" + p.goType(t) + ")(nil)"
	}
	return "(" + p.goType(t) + "{})"
}

func (p *program) zero(t *ir.Type) string { return p.constant(t, 0) }
