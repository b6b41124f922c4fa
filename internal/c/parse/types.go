package parse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/mc/mc/internal/c/ir"
)

// record is what structs and unions have in common.
type record interface {
	cc.Type
	Tag() cc.Token
	NumFields() int
	FieldByIndex(int) *cc.Field
}

func tagOf(r record) string {
	tag := r.Tag()
	return tag.SrcStr()
}

// identity is the same for one definition in every unit that includes it.
func identity(r record) string {
	var key strings.Builder
	fmt.Fprint(&key, r.Kind(), " ", tagOf(r), " ", r.Size())
	for i := range r.NumFields() {
		field := r.FieldByIndex(i)
		key.WriteString(" " + field.Name())
		if i == 0 && field.Declarator() != nil {
			key.WriteString(" " + field.Declarator().Position().String())
		}
	}
	return key.String()
}

// noteRecords lets a unit that only names a struct share it with the one that defines it.
func (p *Program) noteRecords(ast *cc.AST) {
	for s := range ast.Structs {
		tag := tagOf(s)
		if tag == "" || s.IsIncomplete() || s.LexicalScope() != ast.Scope {
			continue
		}
		if other, seen := p.complete[tag]; !seen {
			p.complete[tag] = s
		} else if other != nil && identity(other.(record)) != identity(s) {
			p.complete[tag] = nil
		}
	}
}

func hasAttribute(t cc.Type, name string) bool {
	return t.Attributes() != nil && t.Attributes().IsAttrSet(name)
}

func typedefName(t cc.Type) string { return t.Typedef().Name() }

func (p *Program) typeOf(t cc.Type) *ir.Type {
	if t == nil {
		return p.unsupported("an unknown type", 0)
	}
	// Undecay forgets a pointer's typedef name.
	if t.Undecay().Kind() == cc.Ptr && slices.Contains(p.linkage.Opaque, typedefName(t)) {
		return p.PointerTo(ir.VoidType)
	}
	t = t.Undecay()
	if p.converted[t] == nil {
		p.converted[t] = p.convertType(t)
	}
	return p.converted[t]
}

func (p *Program) convertType(t cc.Type) *ir.Type {
	switch t := t.(type) {
	case *cc.PointerType:
		return p.PointerTo(p.typeOf(t.Elem()))
	case *cc.ArrayType:
		switch {
		case t.IsVLA():
			return p.unsupported("an array of variable length", 0)
		case t.Len() <= 0:
			return p.ArrayOf(p.typeOf(t.Elem()), ir.Flexible)
		}
		return p.ArrayOf(p.typeOf(t.Elem()), t.Len())
	case *cc.FunctionType:
		var params []*ir.Type
		for _, param := range t.Parameters() {
			if param.Type().Kind() != cc.Void {
				params = append(params, p.decayed(p.typeOf(param.Type())))
			}
		}
		return p.FunctionOf(p.typeOf(t.Result()), params)
	case *cc.EnumType:
		return p.enum(t)
	case record:
		return p.record(t)
	}
	name := typedefName(t)
	switch plain := ir.Integer(t.Size(), cc.IsSignedInteger(t)); {
	case t.Kind() == cc.Void:
		return ir.VoidType
	case t.Kind() == cc.Bool:
		return ir.BoolType
	case !cc.IsIntegerType(t) || plain == nil || t.VectorSize() > 0:
		return p.unsupported(t.Kind().String(), t.Size())
	case name == "intptr_t":
		return ir.SignedWord
	case name == "uintptr_t" || slices.Contains(p.linkage.Words, name):
		return ir.WordType
	default:
		return plain
	}
}

// decayed is the type of a value, where t is that of an array or a function.
func (p *Program) decayed(t *ir.Type) *ir.Type {
	switch t.Kind {
	case ir.Array:
		return p.PointerTo(t.Elem)
	case ir.Function:
		return p.PointerTo(t)
	}
	return t
}

func (p *Program) unsupported(name string, size int64) *ir.Type {
	key := "unsupported " + name
	if p.named[key] == nil {
		p.named[key] = &ir.Type{Kind: ir.Unsupported, Name: name, Size: size}
	}
	return p.named[key]
}

func (p *Program) enum(t *cc.EnumType) *ir.Type {
	values := t.Enumerators()
	if len(values) == 0 {
		return p.unsupported("an enum with no values", 4)
	}
	key := "enum " + values[0].Position().String() + values[0].Token.SrcStr()
	if p.named[key] == nil {
		tag := t.Tag()
		made := &ir.Type{Kind: ir.Int, Name: cmp.Or(tag.SrcStr(), typedefName(t), "enum"), Size: t.Size(), Signed: cc.IsSignedInteger(t.UnderlyingType())}
		for _, e := range values {
			if value, ok := integerValue(e.Value()); ok {
				made.Enumerators = append(made.Enumerators, ir.Enumerator{Name: e.Token.SrcStr(), Value: made.Wrap(value)})
			}
		}
		p.named[key] = made
	}
	return p.named[key]
}

func integerValue(v cc.Value) (uint64, bool) {
	switch v := v.(type) {
	case cc.Int64Value:
		return uint64(v), true
	case cc.UInt64Value:
		return uint64(v), true
	}
	return 0, false
}

func (p *Program) record(r record) *ir.Type {
	tag := tagOf(r)
	name := cmp.Or(tag, typedefName(r), "anonymous")
	if r.IsIncomplete() && r.NumFields() <= 0 && p.complete[tag] != nil {
		r = p.complete[tag].(record)
	}
	opaque := r.IsIncomplete() && r.NumFields() <= 0 || slices.Contains(p.linkage.Opaque, name)
	key := "opaque " + name
	if !opaque {
		key = identity(r)
	}
	if t := p.named[key]; t != nil {
		return t
	}
	t := &ir.Type{Kind: ir.Struct, Name: name, Size: max(r.Size(), 0)}
	p.named[key] = t
	if r.Kind() == cc.Union {
		t.Kind = ir.Union
	}
	if opaque {
		return t
	}
	t.Fields = make([]*ir.Field, 0, r.NumFields())
	for i := range r.NumFields() {
		member := r.FieldByIndex(i)
		field := &ir.Field{Name: member.Name(), Offset: member.Offset(), Type: p.unsupported("a bit-field", member.Type().Size())}
		if !member.IsBitfield() {
			field.Type = p.typeOf(member.Type())
		}
		t.Fields = append(t.Fields, field)
	}
	return t
}

// pathTo finds a member by name, through anonymous ones.
func pathTo(t *ir.Type, name string) []*ir.Field {
	for _, field := range t.Fields {
		if field.Name == name {
			return []*ir.Field{field}
		}
		if field.Name == "" && field.Type.IsRecord() {
			if rest := pathTo(field.Type, name); rest != nil {
				return append([]*ir.Field{field}, rest...)
			}
		}
	}
	return nil
}
