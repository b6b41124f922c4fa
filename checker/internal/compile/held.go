package compile

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// heldFunction knows the function in a captured variable that is assigned once,
// as the helpers that Model declares with := are. Otherwise it returns nil.
func (f *ghostFinder) heldFunction(v ssa.Value) *ssa.Function {
	read, ok := v.(*ssa.UnOp)
	if !ok || read.Op != token.MUL {
		return nil
	}
	fn, known := f.held[read.X]
	if known {
		return fn
	}
	fn = (&ssa.CallCommon{Value: heldValue(v)}).StaticCallee()
	f.held[read.X] = fn
	return fn
}

// heldValue sees through the read of a local variable that is assigned once.
func heldValue(v ssa.Value) ssa.Value {
	read, ok := v.(*ssa.UnOp)
	if !ok || read.Op != token.MUL {
		return v
	}
	if variable, ok := declaration(read.X).(*ssa.Alloc); ok {
		if values, all := assigned(variable); all && len(values) == 1 {
			return values[0]
		}
	}
	return v
}

// declaration follows a captured variable out to the function that declares it.
func declaration(v ssa.Value) ssa.Value {
	captured, ok := v.(*ssa.FreeVar)
	if !ok {
		return v
	}
	fn := captured.Parent()
	if fn.Parent() == nil || len(*fn.Referrers()) != 1 {
		return nil
	}
	closure, ok := (*fn.Referrers())[0].(*ssa.MakeClosure)
	if !ok {
		return nil
	}
	return declaration(closure.Bindings[slices.Index(fn.FreeVars, captured)])
}

// assigned lists what is stored in a variable. That is all only if its address
// goes nowhere but into closures.
func assigned(variable ssa.Value) (values []ssa.Value, all bool) {
	for _, user := range *variable.Referrers() {
		switch user := user.(type) {
		case *ssa.UnOp:
		case *ssa.Store:
			if user.Val == variable {
				return nil, false
			}
			values = append(values, user.Val)
		case *ssa.MakeClosure:
			fn := user.Fn.(*ssa.Function)
			inner, all := assigned(fn.FreeVars[slices.Index(user.Bindings, variable)])
			if !all {
				return nil, false
			}
			values = append(values, inner...)
		default:
			return nil, false
		}
	}
	return values, true
}
