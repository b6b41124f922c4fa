// Package ir is C after parsing: every conversion is explicit, constants are
// folded, names are linked, and a function's body is a flat list with jumps.
// Whatever has no meaning here is a Trap, at the smallest expression.
package ir

import (
	"fmt"
	"strings"
)

// Kind is what sort of value a type has.
type Kind uint8

// The kinds of type.
const (
	Void Kind = iota
	Bool
	Int
	// Word is an integer type that may also carry a pointer, such as uintptr_t.
	Word
	Pointer
	Array
	Struct
	Union
	Function
	// Unsupported types, such as floats, can be declared but have no values.
	Unsupported
)

// Flexible is the Len of an array whose length comes from its allocation.
const Flexible = -1

// Type is a C type without its qualifiers. Equal types are the same pointer.
type Type struct {
	Kind Kind
	// Name is a record's, an enum's or an unsupported type's.
	Name string
	Size int64

	Signed      bool
	Enumerators []Enumerator

	// Elem is what a pointer points at, what an array holds, or a function's result.
	Elem *Type
	Len  int64
	// Fields is nil for a record that is opaque.
	Fields []*Field
	Params []*Type
}

// Enumerator is a named value of an enum.
type Enumerator struct {
	Name  string
	Value uint64
}

// Field is a member of a struct or a union. An anonymous member has no name.
type Field struct {
	Name   string
	Type   *Type
	Offset int64
}

// The types that need no table.
var (
	VoidType   = &Type{Kind: Void, Size: 1}
	BoolType   = &Type{Kind: Bool, Size: 1}
	WordType   = &Type{Kind: Word, Size: 8}
	SignedWord = &Type{Kind: Word, Size: 8, Signed: true}

	Int8, Uint8   = integer(1, true), integer(1, false)
	Int16, Uint16 = integer(2, true), integer(2, false)
	Int32, Uint32 = integer(4, true), integer(4, false)
	Int64, Uint64 = integer(8, true), integer(8, false)
)

func integer(size int64, signed bool) *Type { return &Type{Kind: Int, Size: size, Signed: signed} }

// Integer returns the plain integer type of a size, or nil if there is none.
func Integer(size int64, signed bool) *Type {
	for _, t := range []*Type{Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64} {
		if t.Size == size && t.Signed == signed {
			return t
		}
	}
	return nil
}

// IsInteger reports whether arithmetic applies.
func (t *Type) IsInteger() bool { return t.Kind == Bool || t.Kind == Int || t.Kind == Word }

// IsScalar reports whether a value can be tested for truth.
func (t *Type) IsScalar() bool { return t.IsInteger() || t.Kind == Pointer }

// IsRecord reports whether t is a struct or a union.
func (t *Type) IsRecord() bool { return t.Kind == Struct || t.Kind == Union }

// IsByte reports whether t is one of the char types.
func (t *Type) IsByte() bool { return t.Kind == Int && t.Size == 1 }

// IsUntyped reports whether t is a pointer that can hold the address of anything.
func (t *Type) IsUntyped() bool {
	return t.Kind == Pointer && (t.Elem.Kind == Void || t.Elem.Kind == Unsupported || t.Elem.IsRecord() && t.Elem.Fields == nil)
}

// Tail returns a struct's flexible array member, or nil.
func (t *Type) Tail() *Field {
	if t.Kind != Struct || len(t.Fields) == 0 {
		return nil
	}
	if last := t.Fields[len(t.Fields)-1]; last.Type.Kind == Array && last.Type.Len == Flexible {
		return last
	}
	return nil
}

// Leading returns the chain of first members that leads from t to a member of
// type want, which has the same address. It is nil if there is none.
func (t *Type) Leading(want *Type) []*Field {
	var chain []*Field
	for t.Kind == Struct && len(t.Fields) > 0 {
		chain = append(chain, t.Fields[0])
		if t = t.Fields[0].Type; t == want {
			return chain
		}
	}
	return nil
}

// Wrap cuts a value to an integer type, and extends its sign to 64 bits.
func (t *Type) Wrap(value uint64) uint64 {
	spare := 64 - 8*t.Size
	switch {
	case t.Kind == Bool && value != 0:
		return 1
	case t.Signed:
		return uint64(int64(value<<spare) >> spare)
	}
	return value << spare >> spare
}

func (t *Type) String() string {
	switch {
	case t.Name != "":
		return t.Name
	case t.Kind == Bool:
		return "bool"
	case t.Kind == Word:
		return "uintptr_t"
	case t == Int8:
		return "char"
	case t.Kind == Int && t.Signed:
		return fmt.Sprint("int", 8*t.Size)
	case t.Kind == Int:
		return fmt.Sprint("uint", 8*t.Size)
	case t.Kind == Pointer:
		return t.Elem.String() + " *"
	case t.Kind == Array:
		return fmt.Sprintf("%s[%d]", t.Elem, max(t.Len, 0))
	case t.Kind == Function:
		var params []string
		for _, param := range t.Params {
			params = append(params, param.String())
		}
		return t.Elem.String() + " (" + strings.Join(params, ", ") + ")"
	}
	return "void"
}

// Types makes derived types, one of each.
type Types struct {
	derived   map[derivation]*Type
	functions map[string]*Type
}

type derivation struct {
	kind Kind
	elem *Type
	len  int64
}

func (ts *Types) derive(d derivation, size int64) *Type {
	if ts.derived == nil {
		ts.derived = map[derivation]*Type{}
	}
	if ts.derived[d] == nil {
		ts.derived[d] = &Type{Kind: d.kind, Elem: d.elem, Len: d.len, Size: size}
	}
	return ts.derived[d]
}

// PointerTo returns the type elem *.
func (ts *Types) PointerTo(elem *Type) *Type { return ts.derive(derivation{Pointer, elem, 0}, 8) }

// ArrayOf returns the type elem[n].
func (ts *Types) ArrayOf(elem *Type, n int64) *Type {
	return ts.derive(derivation{Array, elem, n}, max(n, 0)*elem.Size)
}

// FunctionOf returns a function's type.
func (ts *Types) FunctionOf(result *Type, params []*Type) *Type {
	key := fmt.Sprintf("%p", result)
	for _, param := range params {
		key += fmt.Sprintf(" %p", param)
	}
	if ts.functions == nil {
		ts.functions = map[string]*Type{}
	}
	if ts.functions[key] == nil {
		ts.functions[key] = &Type{Kind: Function, Elem: result, Params: params, Size: 1}
	}
	return ts.functions[key]
}
