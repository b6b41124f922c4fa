package compile

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/mc/mc/checker/internal/code"
)

// effectless reports whether an instruction does nothing but compute its result.
func (f *ghostFinder) effectless(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call:
		return f.pureCall(instr.Common())
	case *ssa.Range, *ssa.Next:
		return false
	}
	_, computes := instr.(ssa.Value)
	return computes
}

func (f *ghostFinder) pureCall(call *ssa.CallCommon) bool {
	if call.IsInvoke() {
		return len(call.Args) == 0 && isTextMethod(call.Method) && !f.textActs
	}
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		if builtin.Name() == "append" || builtin.Name() == "copy" {
			return isFresh(call.Args[0], map[ssa.Value]bool{})
		}
		return slices.Contains([]string{"len", "cap", "min", "max", "ssa:wrapnilchk"}, builtin.Name())
	}
	if intrinsic := intrinsicOf(call); intrinsic >= 0 {
		return intrinsic == code.InSelf || intrinsic.Reflects()
	}
	callee := call.StaticCallee()
	if callee == nil {
		callee = f.heldFunction(call.Value)
	}
	if callee != nil && packagePath(callee) == "fmt" && f.textActs {
		return false
	}
	return callee != nil && (isTextFunction(callee) || f.pureFunc(callee))
}

// isTextFunction knows the standard functions that write only to buffers of their own.
func isTextFunction(fn *ssa.Function) bool {
	return slices.Contains([]string{"fmt", "strings", "strconv"}, packagePath(fn)) &&
		fn.Signature.Recv() == nil && !strings.HasPrefix(fn.Name(), "Append") && !strings.HasPrefix(fn.Name(), "Fprint") &&
		!strings.HasSuffix(fn.Name(), "Func") && fn.Name() != "Map"
}

// pureFunc reports whether fn writes only to what it allocates. Recursion counts
// as impure.
func (f *ghostFinder) pureFunc(fn *ssa.Function) bool {
	if pure, ok := f.pure[fn]; ok {
		return pure
	}
	f.pure[fn] = false
	if mayLoopForEver(fn) {
		return false
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if !f.staysInside(instr) {
				return false
			}
		}
	}
	f.pure[fn] = true
	return true
}

func (f *ghostFinder) staysInside(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Jump, *ssa.If, *ssa.Return, *ssa.Range, *ssa.Next:
		return true
	case *ssa.Store:
		return isFresh(instr.Addr, map[ssa.Value]bool{})
	case *ssa.MapUpdate:
		return isFresh(instr.Map, map[ssa.Value]bool{})
	}
	return f.effectless(instr)
}

// isFresh reports whether v refers only to memory that its function allocated.
func isFresh(v ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	switch v := base(v).(type) {
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap, *ssa.Const:
		return true
	case *ssa.Slice:
		return isFresh(v.X, seen)
	case *ssa.Phi:
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !isFresh(edge, seen) })
	case *ssa.Call:
		builtin, ok := v.Call.Value.(*ssa.Builtin)
		return ok && builtin.Name() == "append" && isFresh(v.Call.Args[0], seen)
	}
	return false
}
