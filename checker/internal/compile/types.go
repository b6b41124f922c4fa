package compile

import (
	"go/constant"
	"go/types"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/load"
)

var sizes = types.SizesFor("gc", "amd64")

// typeOf lays a type out, with every type that it refers to.
func (c *compiler) typeOf(goType types.Type) *code.Type {
	var referring []*code.Type
	t := c.layOut(goType, &referring)
	// Referents come last: they may contain a struct whose size was not yet known.
	for i := 0; i < len(referring); i++ {
		r := referring[i]
		switch u := r.Go.Underlying().(type) {
		case *types.Pointer:
			r.Elem = c.layOut(u.Elem(), &referring)
		case *types.Slice:
			r.Elem = c.layOut(u.Elem(), &referring)
		case *types.Map:
			r.Key, r.Elem = c.layOut(u.Key(), &referring), c.layOut(u.Elem(), &referring)
		}
	}
	return t
}

func (c *compiler) layOut(goType types.Type, referring *[]*code.Type) *code.Type {
	goType = types.Default(types.Unalias(goType))
	if t, ok := c.types.At(goType).(*code.Type); ok {
		return t
	}
	t := &code.Type{ID: int32(len(c.program.Types)), Go: goType, Size: 1, Comparable: true}
	c.types.Set(goType, t)
	c.program.Types = append(c.program.Types, t)
	switch u := goType.Underlying().(type) {
	case *types.Basic:
		c.layOutBasic(t, u)
	case *types.Pointer:
		t.Class = code.Pointer
		*referring = append(*referring, t)
	case *types.Slice:
		t.Class, t.Comparable = code.Slice, false
		*referring = append(*referring, t)
	case *types.Map:
		t.Class, t.Comparable = code.Map, false
		*referring = append(*referring, t)
	case *types.Array:
		t.Class, t.Elem = code.Array, c.layOut(u.Elem(), referring)
		t.Len = int(min(u.Len(), code.MaxLeaves+1))
		t.Size, t.Comparable = max(1, t.Len*t.Elem.Size), t.Elem.Comparable
	case *types.Struct:
		t.Class, t.Size = code.Struct, 0
		for field := range u.Fields() {
			part := c.layOut(field.Type(), referring)
			t.Fields = append(t.Fields, code.Field{Name: c.sourceName(field.Name()), Type: part, Offset: t.Size})
			t.Size += part.Size
			t.Comparable = t.Comparable && part.Comparable
		}
		t.Size = max(1, t.Size)
	case *types.Signature:
		t.Class, t.Comparable = code.Function, false
	case *types.Interface:
		t.Class, t.Methods = code.Interface, map[int32]*code.Func{}
		for method := range u.Methods() {
			t.Methods[c.methodKey(method)] = nil
		}
	default:
		c.refuse("type %s is not supported", goType)
	}
	if t.Size > code.MaxLeaves {
		c.refuse("type %s is too large: one value is limited to %d cells", types.TypeString(goType, (*types.Package).Name), code.MaxLeaves)
	}
	return t
}

func (c *compiler) layOutBasic(t *code.Type, basic *types.Basic) {
	switch info := basic.Info(); {
	case info&types.IsString != 0:
		t.Class = code.Text
	case info&types.IsInteger != 0:
		t.Class, t.Bits, t.Signed = code.Integer, uint8(8*sizes.Sizeof(basic)), info&types.IsUnsigned == 0
		if named, ok := t.Go.(*types.Named); ok {
			nameConstants(t, named)
		}
	case info&(types.IsFloat|types.IsComplex) != 0:
		c.refuse("floats and complex numbers are not supported: use an integer")
	default: // bools, and the placeholders that SSA gives unused results
		t.Class = code.Boolean
	}
}

// nameConstants finds the constants of a type; the first declared names a value.
func nameConstants(t *code.Type, named *types.Named) {
	object := named.Obj()
	t.IsProcess = object.Name() == "ID" && object.Pkg().Path() == load.ModelPath
	scope := object.Parent()
	if scope == nil {
		return
	}
	first := map[int64]*types.Const{}
	for _, name := range scope.Names() {
		if k, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(k.Type(), named) {
			if n := integer(k.Val()); first[n] == nil || k.Pos() < first[n].Pos() {
				first[n] = k
			}
		}
	}
	t.Constants = map[int64]string{}
	for n, k := range first {
		t.Constants[n] = k.Name()
	}
}

func integer(value constant.Value) int64 {
	value = constant.ToInt(value)
	if n, exact := constant.Int64Val(value); exact {
		return n
	}
	n, _ := constant.Uint64Val(value) // the type checker has seen that it fits
	return int64(n)
}

// sizeOf is the number of registers that a result of this type takes.
func (c *compiler) sizeOf(goType types.Type) int {
	tuple, ok := goType.(*types.Tuple)
	if !ok {
		return c.typeOf(goType).Size
	}
	size := 0
	for v := range tuple.Variables() {
		size += c.sizeOf(v.Type())
	}
	return size
}

// boxedType lays out a type that an interface may hold, and compiles its methods.
func (c *compiler) boxedType(goType types.Type) *code.Type {
	t := c.typeOf(goType)
	c.compileMethods(t)
	return t
}

// compileMethods covers t's parts too, because formatting boxes them.
func (c *compiler) compileMethods(t *code.Type) {
	if t == nil || t.Class == code.Interface || c.boxed[t] {
		return
	}
	c.boxed[t] = true
	t.Methods = map[int32]*code.Func{}
	for selection := range c.source.SSA.MethodSets.MethodSet(t.Go).Methods() {
		if fn := c.source.SSA.MethodValue(selection); fn != nil {
			t.Methods[c.methodKey(selection.Obj())] = c.function(fn)
		}
	}
	c.compileMethods(t.Key)
	c.compileMethods(t.Elem)
	for _, field := range t.Fields {
		c.compileMethods(field.Type)
	}
}

// methodKey numbers a method by its name and signature.
func (c *compiler) methodKey(method types.Object) int32 {
	byName, ok := c.signatures.At(method.Type()).(map[string]int32)
	if !ok {
		byName = map[string]int32{}
		c.signatures.Set(method.Type(), byName)
	}
	if byName[method.Id()] == 0 {
		c.methods++
		byName[method.Id()] = c.methods
	}
	return byName[method.Id()]
}
