package code

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"
)

// TypeName spells a type as %T and Go's run-time panics do.
func TypeName(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // byte is uint8
	case *types.Pointer:
		return "*" + TypeName(t.Elem())
	case *types.Slice:
		return "[]" + TypeName(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), TypeName(t.Elem()))
	case *types.Map:
		return "map[" + TypeName(t.Key()) + "]" + TypeName(t.Elem())
	case *types.Signature:
		return "func" + signatureName(t)
	case *types.Struct:
		return braced("struct", t.NumFields(), func(i int) string { return fieldName(t, i) })
	case *types.Interface:
		return braced("interface", t.NumMethods(), func(i int) string { return methodName(t.Method(i)) })
	}
	return types.TypeString(t, (*types.Package).Name)
}

func joined(n int, separator string, item func(int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

func braced(keyword string, n int, item func(int) string) string {
	if n == 0 {
		return keyword + " {}"
	}
	return keyword + " { " + joined(n, "; ", item) + " }"
}

func fieldName(t *types.Struct, i int) string {
	name := TypeName(t.Field(i).Type())
	if !t.Field(i).Embedded() {
		name = t.Field(i).Name() + " " + name
	}
	if t.Tag(i) != "" {
		name += " " + strconv.Quote(t.Tag(i))
	}
	return name
}

func methodName(method *types.Func) string {
	name := method.Name() + signatureName(method.Signature())
	if !method.Exported() {
		name = method.Pkg().Name() + "." + name
	}
	return name
}

func signatureName(s *types.Signature) string {
	params := joined(s.Params().Len(), ", ", func(i int) string {
		name := TypeName(s.Params().At(i).Type())
		if s.Variadic() && i == s.Params().Len()-1 {
			return "..." + strings.TrimPrefix(name, "[]")
		}
		return name
	})
	results := joined(s.Results().Len(), ", ", func(i int) string { return TypeName(s.Results().At(i).Type()) })
	if s.Results().Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("(" + params + ") " + results)
}
